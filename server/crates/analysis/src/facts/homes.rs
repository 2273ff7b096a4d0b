//! The paths in a script that lead into one person's home folder.

use crate::cues;
use syntax::text::lines::line_start;
use syntax::text::{Span, finder, path};

/// The users of common containers and hosted machines.
const MACHINES: [&str; 12] = [
    "vscode",
    "node",
    "runner",
    "ubuntu",
    "linuxbrew",
    "claude",
    "agent",
    "sandbox",
    "jovyan",
    "app",
    "appuser",
    "Shared",
];

/// Each with the length of that folder's own path.
pub fn in_script(text: &str) -> Vec<(Span, usize)> {
    let starts =
        finder!("/Users/").find_iter(text.as_bytes()).chain(finder!("/home/").find_iter(text.as_bytes()));
    let mut homes: Vec<_> = starts.take(200).filter_map(|at| home_at(text, at)).collect();
    homes.sort_unstable();
    homes
}

fn home_at(text: &str, at: usize) -> Option<(Span, usize)> {
    // After anything else it is part of an address, or of a sentence.
    let before = text[line_start(text, at)..at].trim_start();
    let is_used =
        before.ends_with(['"', '\'', '=']) || before.ends_with(":-") || ["cd ", "source "].contains(&before);
    let is_remark =
        before.starts_with(['#', '*', '>']) || before.starts_with("//") || before.contains("e.g.");
    if !is_used || is_remark {
        return None;
    }

    let written = text[at..].split(|c: char| c.is_whitespace() || "\"'`;)}".contains(c)).next()?;
    let (person, rest) = written[1..].split_once('/')?.1.split_once('/')?;
    let is_somebodys = !person.is_empty()
        && person.chars().all(|c| c.is_alphanumeric() || "._-".contains(c))
        && !MACHINES.contains(&person)
        && !cues::paths::NOBODY.is_match(person)
        && !path::is_placeholder(person);
    (is_somebodys && !rest.is_empty()).then(|| (Span::of(written, text), written.len() - rest.len() - 1))
}
