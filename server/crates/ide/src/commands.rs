//! What the words of a documented command name: a project's task, or a script's flag or subcommand.

use std::sync::Arc;

use super::Place;
use analysis::facts::references::tasks::{self, Wanted};
use analysis::facts::references::{Form, Reference};
use analysis::facts::scripts::Need;
use analysis::facts::{script_calls, task_files};
use analysis::index::View;
use syntax::parse::frontmatter;
use syntax::parse::markdown::{self, Markdown};
use syntax::parse::script::interface::Term;
use syntax::text::{Span, WorkspacePath};

#[derive(Clone)]
pub struct Definition {
    pub name: String,
    pub role: Role,
    pub place: Place,
    /// A task's command, or the help text of a flag or a subcommand.
    pub about: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Task(Form),
    Flag,
    Subcommand,
}

impl Role {
    pub fn noun(self) -> &'static str {
        match self {
            Role::Task(form) => task_files::noun(form),
            Role::Flag => "flag",
            Role::Subcommand => "subcommand",
        }
    }
}

pub fn named_at(
    view: &View,
    file: &WorkspacePath,
    text: &Arc<str>,
    offset: usize,
) -> Option<(Span, Definition)> {
    let (word, choices) = choices_at(view, file, text, offset)?;
    Some((word, choices.into_iter().find(|choice| choice.name == word.slice(text))?))
}

/// The word at an offset, and all that the command could take in its place.
pub fn choices_at(
    view: &View,
    file: &WorkspacePath,
    text: &Arc<str>,
    offset: usize,
) -> Option<(Span, Vec<Definition>)> {
    let document = view.document(view.document_at(file)?)?;
    if document.facts.limit.is_some() || !file.to_ascii_lowercase().ends_with(".md") {
        return None;
    }

    let start = frontmatter::parse(text).body_start;
    let body = markdown::scan(text, start);
    let calls = tasks::find(text, start, &body, Wanted::Possible);

    match calls.into_iter().find(|call| call.span.touches(Span::at(offset))) {
        Some(call) => Some((call.span, tasks_for(view, file, text, &call))),
        None => arguments_at(view, file, text, &body, offset),
    }
}

fn tasks_for(view: &View, file: &WorkspacePath, text: &Arc<str>, call: &Reference) -> Vec<Definition> {
    let mut all = view.referrer_at(file, text.clone()).tasks_for(call);
    all.retain(|(_, task)| !task.name.starts_with('.') && !task.name.contains(['%', '$']));

    // A make target may have several rules, of which one has the commands.
    all.sort_by_cached_key(|(_, task)| (task.name.clone(), !task.command.contains('\n')));
    all.dedup_by(|(_, next), (_, kept)| next.name == kept.name);

    all.into_iter()
        .map(|(file, task)| Definition {
            name: task.name,
            role: Role::Task(call.form),
            place: Place { file, span: task.span },
            about: task.command,
        })
        .collect()
}

fn arguments_at(
    view: &View,
    file: &WorkspacePath,
    text: &str,
    body: &Markdown,
    offset: usize,
) -> Option<(Span, Vec<Definition>)> {
    let calls = script_calls::find(text, body);
    let (path, words, at) = calls.iter().find_map(|call| {
        let Need::Accepts(words) = &call.need else { return None };
        Some((&call.path, words, words.iter().position(|(_, span)| span.touches(Span::at(offset)))?))
    })?;

    let script = view.scripts().called(view.document_at(file)?, path)?;
    let interface = view.scripts().interface(&script)?;
    let before: Vec<&str> = words[..at].iter().map(|(word, _)| &**word).collect();

    let definition = |term: &Term| Definition {
        name: term.name.clone(),
        role: if term.name.starts_with('-') { Role::Flag } else { Role::Subcommand },
        place: Place::new(&script, term.span),
        about: term.help.clone().unwrap_or_default(),
    };
    let name = words[at].1.slice(text).split('=').next()?;
    Some((Span::of(name, text), interface.terms_after(&before).map(definition).collect()))
}
