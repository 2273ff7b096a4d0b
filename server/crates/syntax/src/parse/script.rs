//! What a script offers to its callers, read without running it.
//!
//! A script is parsed only when a document calls it or imports from it. Code that does not parse is never faulted.

mod exports;
mod glance;
mod grammar;
pub mod interface;
mod outline;
pub mod shell;

use std::sync::{Arc, OnceLock};

pub use exports::Exports;
use grammar::Parsed;
use interface::Interface;
use outline::Outline;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Python,
    JavaScript,
    TypeScript,
    Shell,
}

/// Parsed when first asked about, and no further than the question needs.
pub struct Script {
    language: Language,
    text: Arc<str>,
    exports: OnceLock<Exports>,
    interface: OnceLock<Option<Arc<Interface>>>,
    outline: OnceLock<Option<Outline>>,
}

impl Script {
    pub fn new(language: Language, text: Arc<str>) -> Self {
        Script {
            language,
            text,
            exports: OnceLock::new(),
            interface: OnceLock::new(),
            outline: OnceLock::new(),
        }
    }

    pub fn exports(&self) -> &Exports {
        self.exports.get_or_init(|| Exports::read(self.language, self.parse().as_ref()))
    }

    /// `None` unless the script has one parser, and it is understood.
    pub fn interface(&self) -> Option<Arc<Interface>> {
        let read = || {
            let parsed = Interface::may_be_in(self.language, &self.text).then(|| self.parse())?;
            Interface::read(self.language, parsed.filter(Parsed::is_whole)?.root()).map(Arc::new)
        };
        self.interface.get_or_init(read).clone()
    }

    /// As [`Exports::may_include`], which a glance or the outline can often answer.
    pub fn may_provide(&self, name: &str) -> bool {
        (self.language == Language::Python && glance::defines(&self.text, name))
            || self.outline().is_some_and(|it| it.exports().may_include(name))
            || self.exports().may_include(name)
    }

    /// [`Script::interface`] for the least parsing, and with spans that may be wrong. `None` also where the script is
    /// sure to take each of the calls.
    pub fn interface_for(&self, calls: &[Vec<&str>]) -> Option<Arc<Interface>> {
        if !Interface::may_be_in(self.language, &self.text) || glance::takes(self.language, &self.text, calls)
        {
            return None;
        }

        let Some(outline) = self.outline() else { return self.interface() };
        let outlined = outline.interface()?;
        if outlined.is_whole_in_an_outline() {
            return Some(outlined);
        }
        calls.iter().any(|words| !outlined.refusals(words).is_empty()).then(|| self.interface())?
    }

    fn outline(&self) -> Option<&Outline> {
        self.outline
            .get_or_init(|| (self.language == Language::Python).then(|| Outline::of(&self.text))?)
            .as_ref()
    }

    fn parse(&self) -> Option<Parsed> {
        Parsed::new(self.language, &self.text)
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
    fn a_broken_script_keeps_its_functions_and_may_define_anything() {
        for (language, text) in [
            (Python, "def a(): 0\n\nx = ['é"),
            (JavaScript, "export function a() {}\nconst x = { é: `${"),
            (Shell, "a() { :; }\necho \"$(é"),
        ] {
            let script = Script::new(language, text.into());
            assert_eq!(script.exports().functions, ["a"]);
            assert!(script.exports().may_include("b"));
        }
    }

    #[test]
    fn a_script_that_nests_too_deeply_is_not_judged() {
        let nested =
            |depth| Script::new(Python, format!("x = {}{}", "[".repeat(depth), "]".repeat(depth)).into());
        assert_eq!([50, 500].map(|depth| nested(depth).exports().may_include("b")), [false, true]);
    }

    #[test]
    fn a_flag_has_its_place_and_its_help_whatever_the_line_endings() {
        for (language, text, place) in [
            (
                Python,
                "p = argparse.ArgumentParser()\np.add_argument('--port', help='Where ' 'to.')\np.parse_args()",
                "'--port'",
            ),
            (
                Python,
                "import typer\ndef main(port: int = typer.Option(1, help='Where to.')): 0\ntyper.run(main)",
                "port",
            ),
            (
                JavaScript,
                "import { program } from 'commander'\nprogram.option('--port <n>', 'Where to.').parse()",
                "'--port <n>'",
            ),
            (
                TypeScript,
                "import yargs from 'yargs'\nyargs(a).options({ port: { describe: `Where to.` } }).strict().parse()",
                "port",
            ),
        ] {
            for text in [text.to_owned(), format!("\u{feff}{}", text.replace('\n', "\r\n"))] {
                let interface = Script::new(language, text.as_str().into()).interface().unwrap();
                let flag = interface.terms_after(&[]).find(|it| it.name == "--port").unwrap();
                assert_eq!((flag.span.slice(&text), flag.help.as_deref()), (place, Some("Where to.")));
            }
        }
    }
}
