//! `stale-path`: a project's own skill names a path that git shows was moved or deleted.

use super::context::{Context, code};
use super::{Check, FixHint, Rule, RuleId};
use crate::disk::history::Gone;
use crate::facts::references::{Reference, project};
use crate::index::references::{Evidence, Verdict};
use crate::settings::Severity;
use syntax::text::{WorkspacePath, counted, path};

pub const RULE: Rule = Rule {
    id: RuleId::StalePath,
    severity: Severity::Warning,
    summary: "A project's own skill, subagent or command names a path that was moved or deleted.",
    explanation: "\
The code has moved on, and the agent follows the old instructions. A path is reported only if git shows that it was there
while this file named it, so examples are left alone in any language. Changes that are not committed yet count too.

Only files in a host's own folder, such as `.claude/skills`, are checked, since a skill that you ship speaks of its user's
project. Nothing is said of a path that git ignores or that the sentence puts in the past, and nothing at all in a shallow
clone.",
    example: None,
    check: Check::File(check),
};

fn check(cx: &mut Context) {
    let (id, Some(project)) = (cx.id, project::around(&cx.document.path)) else { return };
    let followed = cx.view.referrer(id).followed_paths();

    let stale = followed.iter().filter_map(|path| match &path.verdict {
        Verdict::Missing(Evidence::Gone(gone)) => Some((&*path.reference, &**gone)),
        _ => None,
    });
    let mut stale: Vec<_> = stale.map(|(path, gone)| (cause(path, gone, project), path, gone)).collect();
    stale.sort_by(|a, b| (&a.0, a.1.span).cmp(&(&b.0, b.1.span)));

    for same in stale.chunk_by(|a, b| a.0 == b.0) {
        let (_, first, gone) = same[0];
        let (fate, advice) = match new_spelling(first, gone, project) {
            Some(new) => (format!("moved to {}", code(&new)), "Write the new path"),
            None => ("was deleted".into(), "Name what took its place, or remove it"),
        };
        let more = match same.len() - 1 {
            0 => String::new(),
            count => format!(", here and in {}", counted(count, "other place")),
        };
        let message = format!(
            "{} names {}, which {fate} {}. {advice}{more}.",
            cx.source(),
            code(&first.text),
            gone.when()
        );

        let edits = same.iter().map(|(_, path, gone)| Some((path.span, new_spelling(path, gone, project)?)));
        cx.report(first.span, message)
            .with_fix(edits.collect::<Option<_>>().map(FixHint::NewPaths))
            .also(same[1..].iter().map(|(_, path, _)| (id, path.span)), "also here");
    }
}

/// The same for the paths that one moved folder took along, or that one commit deleted from one folder.
fn cause(path: &Reference, gone: &Gone, project: &WorkspacePath) -> (String, String) {
    let mut old = path.plain().trim_end_matches('/');
    let Some(new) = gone.to.as_ref().map(|to| to.relative_to(project)) else {
        return (path::parent(old).into(), gone.when());
    };

    let mut new = &*new;
    while old.contains('/') && path::file_name(old) == path::file_name(new) {
        (old, new) = (path::parent(old), path::parent(new));
    }
    (old.into(), new.into())
}

fn new_spelling(path: &Reference, gone: &Gone, project: &WorkspacePath) -> Option<String> {
    let lead = if path.text.starts_with("./") { "./" } else { "" };
    let end = if path.text.ends_with('/') { "/" } else { "" };
    Some(format!("{lead}{}{end}", gone.to.as_ref()?.relative_to(project)))
}
