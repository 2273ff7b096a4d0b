//! What a script offers to its callers, read without running it.
//!
//! Each reader sets comments and strings aside, and then looks for declarations in what is left.
//! Broken code yields whatever declarations survive.

mod grammar;
pub mod interface;
mod javascript;
mod python;
pub mod shell;

use std::collections::HashSet;
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Python,
    JavaScript,
    TypeScript,
    Shell,
}

/// The functions that other code can call, in source order, each once.
pub fn exported_functions(language: Language, text: &str) -> Vec<String> {
    let text = text.trim_start_matches('\u{feff}');
    let mut names = match language {
        Language::Python => python::exported_functions(text),
        Language::JavaScript | Language::TypeScript => javascript::exported_functions(text),
        Language::Shell => shell::exported_functions(text),
    };

    let mut seen = HashSet::new();
    names.retain(|name| seen.insert(name.clone()));
    names
}

/// Whether other code could get `name` from the script. True wherever that depends on running it.
pub fn may_define(language: Language, text: &str, name: &str) -> bool {
    let text = text.trim_start_matches('\u{feff}');
    match language {
        Language::Python => python::may_define(text, name),
        Language::JavaScript | Language::TypeScript => javascript::may_define(text, name),
        Language::Shell => shell::may_define(text, name),
    }
}

impl Language {
    pub fn from_file_name(name: &str) -> Option<Self> {
        let (stem, extension) = name.rsplit_once('.')?;
        match extension.to_ascii_lowercase().as_str() {
            "py" => Some(Self::Python),
            "js" | "mjs" | "cjs" | "jsx" => Some(Self::JavaScript),
            // A declaration file holds no code.
            "ts" | "mts" | "cts" | "tsx" if !stem.ends_with(".d") => Some(Self::TypeScript),
            "sh" | "bash" | "zsh" => Some(Self::Shell),
            _ => None,
        }
    }

    pub fn from_shebang(text: &str) -> Option<Self> {
        let line = text.trim_start_matches('\u{feff}').strip_prefix("#!")?.lines().next()?;
        line.split_whitespace().find_map(|word| {
            let program = word.rsplit('/').next()?;
            match program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.') {
                "python" | "pypy" | "uv" => Some(Self::Python),
                "node" | "nodejs" => Some(Self::JavaScript),
                "bun" | "deno" | "tsx" | "ts-node" => Some(Self::TypeScript),
                "sh" | "bash" | "zsh" | "dash" | "ksh" => Some(Self::Shell),
                _ => None,
            }
        })
    }
}

/// `text` with spaces over the given ranges. Line breaks go too, so that
/// what follows a long string does not seem to open a line.
fn blank(text: &str, ranges: &[Range<usize>]) -> String {
    let mut bytes = text.as_bytes().to_vec();
    for range in ranges {
        if let Some(part) = bytes.get_mut(range.start..range.end.min(text.len())) {
            part.fill(b' ');
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

fn line_end(bytes: &[u8], from: usize) -> usize {
    (from..bytes.len()).find(|&at| bytes[at] == b'\n').unwrap_or(bytes.len())
}

/// Where the string whose text starts at `from` stops: at its closing `quote`, or where it must have.
fn string_end(bytes: &[u8], from: usize, quote: &[u8], spans_lines: bool) -> usize {
    let mut at = from;
    while at < bytes.len() && !bytes[at..].starts_with(quote) && (spans_lines || bytes[at] != b'\n') {
        at += match bytes[at..] {
            [b'\\', b'\r', b'\n', ..] => 3,
            [b'\\', _, ..] => 2,
            _ => 1,
        };
    }

    at
}

#[cfg(test)]
mod tests {
    use super::Language::*;
    use super::*;

    #[test]
    fn language_comes_from_the_name_or_the_shebang() {
        let names = ["a.PY", "a.cjs", "a.mts", "a.d.ts", "a.bash", "py"];
        let expected = [Some(Python), Some(JavaScript), Some(TypeScript), None, Some(Shell), None];
        assert_eq!(names.map(Language::from_file_name), expected);
        let lines = ["\u{feff}#!/usr/bin/python3.12\r\n", "#!/usr/bin/env -S bash -e", "#!/bin/perl", "# sh"];
        assert_eq!(lines.map(Language::from_shebang), [Some(Python), Some(Shell), None, None]);
    }

    #[test]
    fn a_script_cut_off_anywhere_is_still_read() {
        let text = "def a():\nb() {\nexport function c() {}\n__all__ = ['a', \"\\é\"]\n'''é''' /[é/]\\é/ \
                    module.exports = { é: (x) => `\\é${ \"$(é)\" }` } /* é */ $'\\é' <<-'é'\né\n\\";
        for (end, _) in text.char_indices().filter(|&(end, _)| end > 40) {
            for (language, first) in [(Shell, "b"), (JavaScript, "c")] {
                assert_eq!(exported_functions(language, &text[..end])[0], first);
            }
            assert!(exported_functions(Python, &text[..end]).iter().all(|name| name == "a"));
        }
    }
}
