//! The names that other code can get from a script.

mod javascript;
mod python;
mod shell;

use std::collections::HashSet;

use super::Language;
use super::grammar::Parsed;

#[derive(Default)]
pub struct Exports {
    /// Those that are meant for others, in source order, each once.
    pub functions: Vec<String>,
    /// Of any kind, and private ones too.
    names: HashSet<String>,
    /// There may be more than can be read.
    is_open: bool,
}

impl Exports {
    pub(super) fn read(language: Language, parsed: Option<&Parsed>) -> Self {
        let Some(parsed) = parsed else { return Exports { is_open: true, ..Exports::default() } };
        let mut exports = match language {
            Language::Python => python::read(parsed.root()),
            Language::JavaScript | Language::TypeScript => javascript::read(parsed.root()),
            Language::Shell => shell::read(parsed.root()),
        };

        let mut seen = HashSet::new();
        exports.functions.retain(|name| seen.insert(name.clone()));
        exports.names.extend(seen);
        exports.is_open |= !parsed.is_whole();
        exports
    }

    /// True wherever the answer depends on running the script.
    pub fn may_include(&self, name: &str) -> bool {
        self.is_open || self.names.contains(name)
    }
}

#[cfg(test)]
fn exported_functions(language: Language, text: &str) -> Vec<String> {
    Exports::read(language, Parsed::new(language, text).as_ref()).functions
}
