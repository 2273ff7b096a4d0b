//! A Python script without the bodies of the functions that have no part in its parser.
//!
//! Most calls are right, and an outline shows that for a fraction of the parsing. What it would refuse, or does not
//! define, is put to the whole script.

use std::ops::Range;
use std::sync::OnceLock;

use super::grammar::{MAX_BYTES, Parsed};
use super::interface::Interface;
use super::{Exports, Language};
use crate::text::{finder, pattern};

/// A parser that is made in more functions than this is most of the script.
const MAX_BUILDERS: usize = 100;

pub(super) struct Outline {
    parsed: Parsed,
    exports: OnceLock<Exports>,
    interface: OnceLock<Option<Interface>>,
}

impl Outline {
    /// `None` if little would be left out, or if the cuts broke the code.
    pub fn of(text: &str) -> Option<Self> {
        let short = (text.len() <= MAX_BYTES).then(|| abridged(text))??;
        let parsed = (short.len() * 4 < text.len() * 3).then(|| Parsed::new(Language::Python, &short))?;
        Some(Outline {
            parsed: parsed.filter(Parsed::is_whole)?,
            exports: OnceLock::new(),
            interface: OnceLock::new(),
        })
    }

    pub fn exports(&self) -> &Exports {
        self.exports.get_or_init(|| Exports::read(Language::Python, Some(&self.parsed)))
    }

    pub fn interface(&self) -> Option<&Interface> {
        self.interface.get_or_init(|| Interface::read(Language::Python, self.parsed.root())).as_ref()
    }
}

struct Function<'a> {
    name: &'a str,
    indent: &'a str,
    start: usize,
    body: Range<usize>,
}

fn abridged(text: &str) -> Option<String> {
    let builds = pattern!(
        r"(?-u)ArgumentParser|add_(?:argument|parser|subparsers|mutually|command|typer)|parse_args|Typer|typer\.run|@[\w.]*(?:command|group|callback)"
    );
    let (mut kept, mut left): (Vec<_>, Vec<_>) = functions(text).into_iter().partition(|it| {
        text[it.start..it.body.start].contains("parser") || builds.is_match(&text[it.body.clone()])
    });

    // A function may hand the parser on to one that adds to it.
    let mut done = 0;
    while let Some(builder) = kept.get(done) {
        let call = format!("{}(", builder.name);
        kept.extend(left.extract_if(.., |it| text[it.body.clone()].contains(&call)));
        done = Some(done + 1).filter(|&done| done <= MAX_BUILDERS)?;
    }

    let (mut short, mut from) = (String::new(), 0);
    for function in left {
        short.extend([&text[from..function.body.start], function.indent, " pass\n"]);
        from = function.body.end;
    }
    Some(short + &text[from..])
}

/// Those that are in no other function, going by how the lines are indented.
fn functions(text: &str) -> Vec<Function<'_>> {
    let mut functions: Vec<Function> = Vec::new();
    for at in finder!("def ").find_iter(text.as_bytes()) {
        if functions.last().is_none_or(|last| at >= last.body.end) {
            functions.extend(function_at(text, at));
        }
    }
    functions
}

fn function_at(text: &str, at: usize) -> Option<Function<'_>> {
    let before = text[..at].strip_suffix("async ").unwrap_or(&text[..at]);
    let start = before.trim_end_matches([' ', '\t']);
    let indent = (start.is_empty() || start.ends_with('\n')).then(|| &before[start.len()..])?;

    // The signature ends with the line that closes its brackets.
    let (mut end, mut open) = (at, 0);
    let last = text[at..].split_inclusive('\n').take(100).find(|line| {
        end += line.len();
        open += line.bytes().map(|it| isize::from(it == b'(') - isize::from(it == b')')).sum::<isize>();
        open <= 0
    })?;
    let name =
        text[at + "def ".len()..end].split_once('(').filter(|_| last.trim_end().ends_with(':'))?.0.trim();

    let (body_start, mut quote) = (end, None);
    for line in text[end..].split_inclusive('\n') {
        let code = line.trim_start();
        if quote.is_none()
            && !code.is_empty()
            && !code.starts_with('#')
            && line.len() - code.len() <= indent.len()
        {
            break;
        }

        quote = long_quote_after(line, quote);
        end += line.len();
    }
    Some(Function { name, indent, start: at, body: body_start..end })
}

/// The mark of the triple-quoted string that is open at the end of a line.
fn long_quote_after(line: &str, mut open: Option<u8>) -> Option<u8> {
    let (bytes, mut from) = (line.as_bytes(), 0);
    for at in memchr::memchr2_iter(b'"', b'\'', bytes) {
        let mark = bytes[at];
        if at >= from && bytes[at..].starts_with(&[mark; 3]) && open.is_none_or(|it| it == mark) {
            (open, from) = (open.xor(Some(mark)), at + 3);
        }
    }
    open
}

#[cfg(test)]
mod tests {
    use super::super::Script;
    use super::*;

    const WORK: &str = "async def work(\n    a,\n) -> int:\n    text = '''\nin \"\"\" column one\n'''\n# note\n\n    inner = 1\n";
    const PARSER: &str = "def port(p):\n    p.add_argument('--port')\ndef common(p):\n    port(p)\n\
                          def main():\n    p = ArgumentParser()\n    common(p)\n    p.parse_args()\n";

    #[test]
    fn only_the_functions_that_lead_to_the_parser_keep_their_bodies() {
        let class = "class A:\n\tdef a(self):\n\t\treturn 1\n\tdef b(self): return 2\n";
        let expected = "async def work(\n    a,\n) -> int:\n pass\nclass A:\n\tdef a(self):\n\t pass\n\tdef b(self): return 2\n";

        assert_eq!(abridged(&[WORK, class, PARSER].concat()).unwrap(), [expected, PARSER].concat());
    }

    #[test]
    fn an_outline_clears_what_is_right_and_leaves_the_rest_to_the_script() {
        let text = [WORK, &"    a += 1\n".repeat(50), PARSER].concat();
        for text in [text.clone(), text.replace('\n', "\r\n")] {
            let script = Script::new(Language::Python, text.into());
            assert!(!script.may_refuse(&[vec!["--po", "1"]]) && script.may_provide("work"));
            assert!(script.exports.get().is_none() && script.interface.get().is_none());

            assert!(script.may_refuse(&[vec!["--port", "1"], vec!["--host"]]));
            assert_eq!(["inner", "other"].map(|name| script.may_provide(name)), [true, false]);
        }
    }
}
