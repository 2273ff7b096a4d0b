//! Carries the lines of `.gitignore` and `.gitattributes` along with what they match. That is done even if no file
//! here matches a line, since a teammate's may.

use std::collections::BTreeSet;

use super::Move;
use crate::fixes::edit::Operation;
use analysis::disk::{EntryKind, ignores};
use analysis::workspace::Workspace;
use syntax::text::lines::{line_at, lines};
use syntax::text::{Span, WorkspacePath, pattern};

const IGNORES: &str = ".gitignore";
const ATTRIBUTES: &str = ".gitattributes";

/// A move, by paths from the folder of a file of patterns.
struct Seen<'a> {
    from: &'a str,
    to: &'a str,
    is_folder: bool,
}

enum Carried {
    /// The pattern named the old place and no other.
    Instead(String),
    /// The pattern may match other things too, so it stays.
    Besides(String),
}

/// Whether a word is git's pattern, and so must not be rewritten like any other path.
pub fn is_pattern(workspace: &Workspace, file: &WorkspacePath, word: Span) -> bool {
    let is_it = |text: &str| pattern_in(file, line_at(text, word.start()).slice(text)).is_some();
    [IGNORES, ATTRIBUTES].contains(&file.file_name())
        && workspace.source(file).is_some_and(|it| is_it(&it.text))
}

pub fn edits(workspace: &Workspace, moves: &[Move]) -> Vec<Operation> {
    let disk = workspace.disk();
    let above = moves.iter().flat_map(|(from, _)| from.parent().ancestors());
    let files: BTreeSet<_> =
        above.flat_map(|folder| [IGNORES, ATTRIBUTES].map(|it| folder.child(it))).collect();

    let mut edits = Vec::new();
    // Git follows no link to such a file.
    for file in files.iter().filter(|file| disk.kind_at(file) == Some(EntryKind::File)) {
        let Some(source) = workspace.source(file) else { continue };
        let seen = moves.iter().filter_map(|(from, to)| {
            let is_folder = disk.files().is_folder(&disk.root().join(from));
            Some(Seen { from: from.below(file.parent())?, to: to.below(file.parent())?, is_folder })
        });

        for seen in seen {
            edits.extend(lines(&source.text).flat_map(|line| line_edits(file, &source.text, line, &seen)));
        }
    }
    edits
}

fn line_edits(file: &WorkspacePath, text: &str, line: &str, seen: &Seen) -> Vec<Operation> {
    let Some(written) = pattern_in(file, line) else { return Vec::new() };
    let (whole, span) = (Span::of(line.trim_end_matches(['\r', '\n']), text), Span::of(written, text));
    let (before, after) = (&text[whole.start()..span.start()], &text[span.end()..whole.end()]);

    let edit = |carried| match carried {
        Carried::Instead(new) => Operation::edit(file, text, span, &new),
        // Right behind the old line, so that it outranks and yields to the same lines.
        Carried::Besides(new) => {
            Operation::edit(file, text, Span::at(whole.end()), &format!("\n{before}{new}{after}"))
        }
    };
    carried(written, seen).into_iter().map(edit).collect()
}

/// Without the `!` of an exception.
fn pattern_in<'a>(file: &WorkspacePath, line: &'a str) -> Option<&'a str> {
    let found = match file.file_name() {
        IGNORES => pattern!(r"^(?:!|\#.*)?((?:\\.|[^\s\\]| +[^\s\\]| +\\.)*)").captures(line),
        _ => pattern!(r#"^\s*(?:"([^"\\]+)"|([^\s\#"]\S*))"#).captures(line),
    };
    found?.iter().skip(1).flatten().map(|part| part.as_str()).find(|written| !written.is_empty())
}

/// A pattern for the new place, for each way in which the start of `written` leads to the old place only.
fn carried(written: &str, seen: &Seen) -> Vec<Carried> {
    let path = written.strip_prefix('/').unwrap_or(written);
    let is_anchored = written.trim_end_matches('/').contains('/');
    let ends = path.match_indices('/').map(|(at, _)| at).chain((!path.ends_with('/')).then_some(path.len()));

    let for_start = |end: usize| {
        let (start, rest) = path.split_at(end);
        let to = escaped(seen.to);
        if is_anchored && (start == seen.from || start == escaped(seen.from)) {
            let needs_slash = path != written || !format!("{to}{}", rest.trim_end_matches('/')).contains('/');
            return Some(Carried::Instead(format!("{}{to}{rest}", if needs_slash { "/" } else { "" })));
        }

        let lead = if is_anchored { format!("/{start}") } else { start.into() };
        let leads_to = |place: &str| ignores::matches(&lead, place, true);

        // A wildcard that takes in the whole of what moves is about its kind, as `*.log` is, and not about it.
        let is_named = start.rsplit('/').next() == seen.from.rsplit('/').next();
        let is_about_it = seen.is_folder && (is_named || rest.len() > 1);

        let any_depth = if start.ends_with("**") { "/**" } else { "" };
        (is_about_it && leads_to(seen.from) && !leads_to(seen.to))
            .then(|| Carried::Besides(format!("/{to}{any_depth}{rest}")))
    };
    ends.filter_map(for_start).collect()
}

/// A space would end a pattern in `.gitattributes`.
fn escaped(path: &str) -> String {
    pattern!(r"[\\*?\[]|^[!\#]").replace_all(path, r"\$0").replace(' ', "[[:space:]]")
}
