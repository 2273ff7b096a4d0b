//! What a project's own skill, subagent or command says of that project: its paths and its tasks.

use super::paths::{is_a_label, word_around};
use super::{Form, Reference, References, tasks};
use crate::{cues, hosts};
use syntax::parse::markdown::Markdown;
use syntax::text::{Span, WorkspacePath, path, pattern};

/// Each is looked for on the disk.
const MAX_PATHS: usize = 500;

/// The project whose host's folder holds a file. A skill that is shipped to others speaks of theirs, and has none.
pub fn around(file: &WorkspacePath) -> Option<&WorkspacePath> {
    let is_a_hosts = |folder: &&WorkspacePath| {
        folder.parent().file_name().starts_with('.')
            && (hosts::is_agents_root(folder)
                || ["agents", "commands", "prompts"].contains(&folder.file_name()))
    };
    let folder = Some(file.parent()).filter(|folder| folder.contains('.'))?;
    folder.ancestors().find(is_a_hosts).map(|folder| folder.parent().parent())
}

impl References {
    pub fn add_those_to_the_project(&mut self, text: &str, start: usize, body: &Markdown) {
        let (mut found, mut from) = (Vec::new(), start);
        let known: Vec<_> = self.paths().map(|it| it.span).collect();

        while let Some(slash) = memchr::memchr(b'/', &text.as_bytes()[from..]).map(|at| from + at) {
            let word = word_around(text, from, slash);
            from = word.end();

            let next = known.partition_point(|span| span.end() <= word.start());
            let is_new =
                known.get(next).is_none_or(|span| span.start() >= word.end()) && !body.in_comment(slash);
            found.extend(is_new.then(|| path_in(word.slice(text), text)).flatten());
        }

        found.truncate(MAX_PATHS);
        self.all.append(&mut found);
        self.all.sort_by_key(|it| (it.form.is_name(), it.form.is_path().then_some(it.span)));
        self.all.append(&mut tasks::find(text, start, body, tasks::Wanted::Certain));
    }
}

/// "and/or" is no path, so one with no ending must stand in code.
fn path_in(word: &str, text: &str) -> Option<Reference> {
    let word =
        word.trim_start_matches(['*', '[', '@']).split(['#', ':']).next()?.trim_end_matches(['.', '*', ']']);
    let word = ["$CLAUDE_PROJECT_DIR/", "${CLAUDE_PROJECT_DIR}/"]
        .iter()
        .find_map(|it| word.strip_prefix(it))
        .unwrap_or(word);

    // Of `src/api/*.ts`, the folder can be looked for.
    let word = word.find(['*', '{', '<']).map_or(Some(word), |at| Some(&word[..=word[..at].rfind('/')?]))?;
    if !pattern!(r"^(?:\./)?\.?[\w-][\w.@+-]*/[\w./@+-]*$").is_match(word) {
        return None;
    }

    let span = Span::of(word, text);
    let before =
        text[text.ceil_char_boundary(span.start().saturating_sub(200))..span.start()].rsplit('\n').next()?;

    let is_shaped = path::extension(word).is_some()
        || word.ends_with('/')
        || before.ends_with('`')
        || before.ends_with("cd ");
    let is_from_the_project = || !is_a_branch(before) && !cues::paths::ANOTHER_PLACE.is_match(before);
    (is_shaped && !path::is_placeholder(word) && !is_a_label(text, span) && is_from_the_project())
        .then(|| Reference::at(span, word, Form::Project))
}

/// In a drawn tree, a name leads from the folder above it and not from the project.
fn is_a_branch(before: &str) -> bool {
    let before = before.trim_end_matches(' ');
    before.ends_with('─') || ["|--", "`--", "+--"].iter().any(|twig| before.ends_with(twig))
}
