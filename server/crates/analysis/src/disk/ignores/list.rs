//! The patterns of one ignore file.

use std::path::{Path, PathBuf};

use gix_glob::Pattern;
use gix_glob::pattern::Case;
use gix_glob::wildmatch::Mode;

use crate::disk::FileSystem;
use syntax::text::path;

#[derive(Clone)]
pub(super) struct List {
    pub file: PathBuf,
    /// The folder that the patterns start from, as a path from the repository's top.
    pub base: String,
    case: Case,
    lines: Vec<Line>,
    /// For each line, the last of the letters that a path must end with, or zero. Most paths fit few.
    last_letters: Vec<u8>,
}

#[derive(Clone)]
pub(super) struct Line {
    pub number: usize,
    pub written: String,
    pub pattern: Pattern,
    /// The letters that a path must end with, in lower case. Most fail this, and are spared the matching.
    ending: Box<[u8]>,
}

impl List {
    pub fn read(files: &dyn FileSystem, file: &Path, base: &str, ignores_case: bool) -> Option<List> {
        let (text, _) = files.read_text(file).ok()?;
        let lines = text.lines().zip(1..).filter(|(line, _)| !line.starts_with('#'));
        let lines = lines.filter_map(|(line, number)| {
            let written = without_trailing_spaces(line);
            let pattern = gix_glob::parse(written)?;
            let letters = pattern.text.iter().rev().take_while(|it| it.is_ascii_alphanumeric()).count();
            let ending = pattern.text[pattern.text.len() - letters..].to_ascii_lowercase().into();
            Some(Line { number, written: written.into(), pattern, ending })
        });

        let case = if ignores_case { Case::Fold } else { Case::Sensitive };
        let lines: Vec<Line> = lines.collect();
        Some(List { file: file.into(), base: base.into(), case, last_letters: last_letters(&lines), lines })
    }

    /// The last line that matches a path from the top. The folders above the path are not looked at.
    pub fn opinion(&self, path: &str, is_folder: bool) -> Option<&Line> {
        let likely = memchr::memrchr2_iter(0, path.bytes().last()? | 0x20, &self.last_letters);
        likely.map(|at| &self.lines[at]).find(self.matcher(path, is_folder)?)
    }

    /// Drops the lines that ignore a path from the top.
    pub fn spare(&mut self, path: &str, is_folder: bool) {
        let Some(matches) = self.matcher(path, is_folder) else { return };
        self.lines.retain(|line| line.pattern.is_negative() || !matches(&line));
        self.last_letters = last_letters(&self.lines);
    }

    fn matcher<'a>(&self, path: &'a str, is_folder: bool) -> Option<impl Fn(&&Line) -> bool + use<'a>> {
        let rest = path::below(path, &self.base).filter(|rest| !rest.is_empty())?;
        let (name, case) = (rest.rfind('/').map(|slash| slash + 1), self.case);

        Some(move |line: &&Line| {
            let mode = Mode::NO_MATCH_SLASH_LITERAL;
            let mut endings = line.ending.iter().rev().zip(rest.bytes().rev());
            endings.all(|(wanted, letter)| *wanted == letter | 0x20)
                && line.pattern.matches_repo_relative_path(rest.into(), name, Some(is_folder), case, mode)
        })
    }
}

fn last_letters(lines: &[Line]) -> Vec<u8> {
    lines.iter().map(|line| line.ending.last().copied().unwrap_or(0)).collect()
}

/// Whether one pattern matches a path from the pattern's folder. The folders above the path are not looked at.
pub fn matches(written: &str, path: &str, is_folder: bool) -> bool {
    let (name, mode) = (path.rfind('/').map(|slash| slash + 1), Mode::NO_MATCH_SLASH_LITERAL);
    gix_glob::parse(written).is_some_and(|it| {
        it.matches_repo_relative_path(path.into(), name, Some(is_folder), Case::Sensitive, mode)
    })
}

/// A space after a backslash stays.
fn without_trailing_spaces(line: &str) -> &str {
    let kept = line.trim_end_matches([' ', '\r']);
    let is_escaped = (kept.len() - kept.trim_end_matches('\\').len()) % 2 == 1;
    &line[..line.len().min(kept.len() + usize::from(is_escaped))]
}
