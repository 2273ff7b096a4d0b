//! Makes a failing routing fixture pass. Triggers are the author's words, so none of this is done in bulk.

use super::edit::Operation;
use super::{Fix, Safety, Site, proof, yaml};
use analysis::index::FileId;
use syntax::parse::frontmatter::Frontmatter;
use syntax::parse::yaml::Value;
use syntax::text::lines::{line_at, line_end, line_start};
use syntax::text::phrase::{is_unspaced, normalize};
use syntax::text::{Span, WorkspacePath, excerpt, pattern, stems};

const MAX_TRIGGER_WORDS: usize = 4;

pub(super) fn add_trigger(site: &Site, intent: &str) -> Option<Fix> {
    let id = site.finding.skill?;
    let (document, skill) = site.view.skill(id).filter(|(_, skill)| skill.has_frontmatter())?;
    let text = &site.workspace.source(&document.path)?.text;
    let about = stems::digests(&format!("{} {}", document.folder_name, skill.description()));
    let is_free = |phrase: &str| site.view.triggers().firing(document.catalog(), phrase).is_empty();
    let phrase = telling_words(intent, &about, is_free)?;

    let edit = trigger_edit(&document.path, text, &skill.frontmatter, &phrase)?;
    let title = format!("Add the trigger \"{}\" to `{}`", excerpt(&phrase), document.folder_name);
    Some(Fix::new(title, Safety::Manual, vec![edit]))
}

/// The few words in a row that say most about a skill. Never the whole request: that would test nothing.
pub fn telling_words(intent: &str, about: &[u32], is_free: impl Fn(&str) -> bool) -> Option<String> {
    let word = pattern!(
        r"[\p{Han}\p{Hiragana}\p{Katakana}]|[\w&&[^\p{Han}\p{Hiragana}\p{Katakana}]]+(?:['’.+#-]+\w+)*[+#]*"
    );
    let words: Vec<Span> = word.find_iter(intent).take(80).map(|word| word.range().into()).collect();

    // Where words cannot be told apart, the longest clause is the least likely to be cut in one.
    let (longest, enough) = if intent.contains(is_unspaced) { (12, 12) } else { (MAX_TRIGGER_WORDS, 3) };
    let runs = (1..=longest.min(words.len().saturating_sub(1))).flat_map(|length| words.windows(length));
    let is_filler = |word: &Span| stems::is_filler(&normalize(word.slice(intent)));
    let runs = runs.map(|run| {
        let phrase = Span::new(run[0].start(), run[run.len() - 1].end()).slice(intent);
        let digests = stems::digests(phrase);
        let is_one_clause = !pattern!(r"[^\w\s'’.+#-]|\. |\s#|\n").is_match(phrase);
        let is_trim = !is_filler(&run[0]) && !is_filler(&run[run.len() - 1]);
        (
            (
                is_one_clause,
                is_trim,
                run.len() > 1,
                stems::shared(&digests, about),
                digests.len().min(enough),
            ),
            phrase,
        )
    });

    let mut runs: Vec<_> = runs.collect();
    runs.sort_by_key(|(worth, _)| std::cmp::Reverse(*worth));
    runs.into_iter().map(|(_, phrase)| phrase).find(|phrase| is_free(phrase)).map(str::to_lowercase)
}

/// Adds to `triggers`, in the style that it has.
pub fn trigger_edit(
    file: &WorkspacePath,
    text: &str,
    frontmatter: &Frontmatter,
    phrase: &str,
) -> Option<Operation> {
    let insert = |at: usize, new: String| Operation::edit(file, text, Span::at(at), &new);
    let Some(field) = frontmatter.field("triggers") else {
        let edit = insert(frontmatter.span.end(), format!("triggers:\n  - {}\n", yaml::scalar(phrase)));
        return proof::changes_only("triggers", text, &edit).then_some(edit);
    };

    let (value, last) = (&field.value, field.value.items().last());
    let is_quoted = last.is_some_and(|last| last.span.slice(text).starts_with('"'));
    let item = if is_quoted { yaml::quoted(phrase) } else { yaml::scalar(phrase) };
    let edit = match (&value.value, last) {
        (Value::List(_), Some(last)) if value.span.slice(text).starts_with('[') => {
            insert(last.span.end(), format!(", {item}"))
        }
        (Value::List(items), Some(last)) => {
            let first = items[0].span.start();
            let dash = Some(&text[line_start(text, first)..first]).filter(|lead| lead.trim() == "-")?;
            insert(line_end(text, last.span.end()), format!("\n{dash}{item}"))
        }
        (_, None) => Operation::edit(
            file,
            text,
            Span::new(field.key_span.end(), value.span.end()),
            &format!(": [{item}]"),
        ),
        _ => {
            let mut all: Vec<String> = analysis::facts::triggers::of_skill(text, frontmatter)
                .into_iter()
                .filter(|trigger| value.span.touches(trigger.span))
                .map(|trigger| trigger.text.into())
                .collect();
            all.push(phrase.into());
            Operation::edit(file, text, value.span, &yaml::flow_list(&all))
        }
    };
    (!field.recovered && proof::changes_only("triggers", text, &edit)).then_some(edit)
}

pub(super) fn allow_ambiguity(site: &Site, others: &[FileId]) -> Option<Fix> {
    let line = line_at(site.text, site.finding.span.start());
    let written = line.slice(site.text);
    let names: Vec<&str> = others.iter().map(|&other| site.view.label(other)).collect();
    let listed =
        names.iter().map(|name| serde_json::Value::from(*name).to_string()).collect::<Vec<_>>().join(", ");
    let (span, new) = match pattern!(r#"[{,]\s*"ambiguous_with"\s*:\s*(\[\s*\]|null|\[|"[^"]*")"#)
        .captures(written)
        .and_then(|found| found.get(1))
    {
        Some(open) if open.as_str() == "[" => (open.range().into(), format!("[{listed}, ")),
        Some(name) if name.as_str().starts_with('"') => {
            (name.range().into(), format!("[{listed}, {}]", name.as_str()))
        }
        Some(empty) => (empty.range().into(), format!("[{listed}]")),
        None => (
            Span::at(written[..written.rfind('}')?].trim_end().len()),
            format!(", \"ambiguous_with\": [{listed}]"),
        ),
    };

    let title = format!("Allow `{}` to fire on this request too", names.join("`, `"));
    Some(Fix::new(title, Safety::Manual, vec![site.edit(Span::shifted(span, line.start()), &new)]))
}
