//! Changes a skill's description, and nothing else of its file.

use super::edit::{Operation, edited};
use super::proof::changes_only;
use super::{Fix, Safety, copies, yaml};
use analysis::index::FileId;
use analysis::routing::rivals::Pair;
use analysis::workspace::Workspace;
use syntax::parse::frontmatter;
use syntax::text::{Span, WorkspacePath, one_line};

const KEY: &str = "description";
const MAX_EXAMPLE_WORDS: usize = 10;

/// `text` is the whole file. `None` if it has no description, or YAML too broken to edit safely.
pub fn replace(file: &WorkspacePath, text: &str, new: &str) -> Option<Operation> {
    let frontmatter = frontmatter::parse(text);
    let field = frontmatter.field(KEY)?;

    let colon = field.key_span.end() + text[field.key_span.end()..].find(':')? + 1;
    let end = text[..field.value.span.end()].trim_end().len().max(colon);

    // Commas need quotes only inside brackets.
    let spellings = [new.to_owned(), yaml::quoted(new)];
    let is_plain_safe =
        !new.contains([':', '#']) && new.starts_with(char::is_alphabetic) && new.contains(' ');
    let mut edits = spellings[usize::from(!is_plain_safe)..]
        .iter()
        .map(|value| Operation::edit(file, text, Span::new(colon, end), &format!(" {value}")));
    edits.find(|edit| gives(text, edit, new))
}

/// Keeps the value's style where the sentence fits into it.
fn append(file: &WorkspacePath, text: &str, sentence: &str) -> Option<Operation> {
    let frontmatter = frontmatter::parse(text);
    let value = frontmatter.get(KEY)?;
    let old = value.text()?.trim();

    let is_ended = old.trim_end_matches(['"', '\'', '”', ')']).ends_with(['.', '!', '?', '。']);
    let added = format!("{} {sentence}", if is_ended { "" } else { "." });
    let new = format!("{old}{added}");

    let end = text[..value.span.end()].trim_end().len();
    let (at, written) = match value.span.slice(text).chars().next() {
        Some('"') => (end - 1, added.replace('"', "\\\"")),
        Some('\'') => (end - 1, added.replace('\'', "''")),
        _ => (end, added),
    };

    let in_place = text.is_char_boundary(at).then(|| Operation::edit(file, text, Span::at(at), &written));
    in_place.filter(|edit| gives(text, edit, &new)).or_else(|| replace(file, text, &one_line(&new)))
}

fn gives(text: &str, edit: &Operation, wanted: &str) -> bool {
    let after = frontmatter::parse(&edited(edit.file(), text, [edit]));
    changes_only(KEY, text, edit) && after.text(KEY).is_some_and(|new| one_line(new) == one_line(wanted))
}

/// Has a skill's description send its rival's requests to the rival.
pub fn not_for(workspace: &Workspace, id: FileId, pair: &Pair) -> Option<Fix> {
    let (view, rival) = (workspace.view(), pair.other_than(id));
    let name = view.label(rival);

    let theirs = pair.evidence.iter().filter(|challenge| challenge.owner == rival);
    let mut examples = theirs.map(|challenge| challenge.request.intent.replace(['"', '\\'], ""));
    let is_short =
        |example: &String| example.split(' ').count() <= MAX_EXAMPLE_WORDS && !example.contains(". ");
    let topic =
        examples.find(is_short).map_or(name.replace(['-', '_'], " "), |it| format!("requests like \"{it}\""));

    let (file, source) = (view.path(id), workspace.source(view.path(id))?);
    let edit = append(file, &source.text, &format!("Not for {topic}; see {name}."))?;

    let title = format!("Add a \"Not for …\" clause that points to {name}");
    Some(Fix {
        placeholder: Some(topic),
        ..Fix::new(title, Safety::Manual, copies::spread(workspace, vec![edit])?)
    })
}
