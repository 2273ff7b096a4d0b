//! A Python script without the bodies of the functions that have no part in its parser.
//!
//! It shows what a script takes for a fraction of the parsing. What it cannot tell is put to the whole script.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::grammar::{MAX_BYTES, Parsed};
use super::interface::{Interface, LEFT_OUT};
use super::{Exports, Language};
use crate::text::lines::line_start;
use crate::text::{Match, finder, pattern};

/// A parser that is made in more functions than this is most of the script.
const MAX_BUILDERS: usize = 100;

pub(super) struct Outline {
    parsed: Parsed,
    exports: OnceLock<Exports>,
    interface: OnceLock<Option<Arc<Interface>>>,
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

    pub fn interface(&self) -> Option<Arc<Interface>> {
        self.interface
            .get_or_init(|| Interface::read(Language::Python, self.parsed.root()).map(Arc::new))
            .clone()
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
        r"(?-u)ArgumentParser|add_(?:argument|parser|subparsers|mutually|command|typer)|parse_\w*args|sys\.argv|Typer|typer\.run|@[\w.]*(?:command|group|callback)"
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
        short.extend([&text[from..function.body.start], function.indent, " ", LEFT_OUT, "\n"]);
        from = function.body.end;
    }
    Some(without_help(short + &text[from..]))
}

/// Half of a usual parser is arguments that have no bearing on which names argparse takes.
fn without_help(code: String) -> String {
    if !code.contains("ArgumentParser(") {
        return code;
    }

    let argument = pattern!(
        r#",\s*(?:help|description|epilog|metavar|dest|default|type|required)=(?:"[^"\\\n]*"|'[^'\\\n]*'|[0-9]+|int|float|str|True|False|None)"#
    );
    let (mut short, mut from) = (String::with_capacity(code.len()), 0);

    let is_whole = |it: &Match| code[it.end()..].trim_start().starts_with([',', ')']);
    let is_code = |it: &Match| !code[line_start(&code, it.start())..it.start()].contains('#');

    for found in argument.find_iter(&code).filter(is_whole).filter(is_code) {
        short += &code[from..found.start()];
        from = found.end();
    }
    short + &code[from..]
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
pub(super) fn long_quote_after(line: &str, mut open: Option<u8>) -> Option<u8> {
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
        let expected = "async def work(\n    a,\n) -> int:\n __left_out__\nclass A:\n\tdef a(self):\n\t __left_out__\n\tdef b(self): return 2\n";

        assert_eq!(abridged(&[WORK, class, PARSER].concat()).unwrap(), [expected, PARSER].concat());
    }

    #[test]
    fn only_a_whole_and_plain_argument_is_left_out() {
        let code = "ArgumentParser(prog='a', epilog=\"b\")\np.add_argument('-p',\n  type=int, help='c' 'd', nargs=2, default=int(e))";
        let expected =
            "ArgumentParser(prog='a')\np.add_argument('-p', help='c' 'd', nargs=2, default=int(e))";
        assert_eq!(without_help(code.into()), expected);

        let after_a_comment =
            "ArgumentParser().add_argument(\n  '-p',  # unless piped,\n  default=True, nargs=2\n)";
        assert_eq!(without_help(after_a_comment.into()), after_a_comment);
    }

    fn refused(script: &Script, flag: &str) -> bool {
        script.interface_for(&[vec![flag]]).is_some_and(|it| !it.refusals(&[flag]).is_empty())
    }

    #[test]
    fn an_outline_tells_what_argparse_takes_and_leaves_other_names_to_the_script() {
        let text = [WORK, &"    a += 1\n".repeat(50), PARSER].concat();
        for text in [text.clone(), text.replace('\n', "\r\n")] {
            let script = Script::new(Language::Python, text.into());
            assert_eq!(["--po", "--host"].map(|flag| refused(&script, flag)), [false, true]);
            assert!(script.may_provide("work"));
            assert!(script.exports.get().is_none() && script.interface.get().is_none());

            assert_eq!(["inner", "other"].map(|name| script.may_provide(name)), [true, false]);
        }
    }

    #[test]
    fn what_a_function_does_to_the_parser_or_the_words_counts_as_in_the_whole_script() {
        let parser = PARSER.replace("    common(p)\n", "    common(p)\n    helper(p)\n");
        for (body, is_refused) in [
            ("p.print_help()", true),
            ("plugins.extend(p)", false),
            ("sys.argv.remove('--host')", false),
            ("other.parse_known_args()", false),
        ] {
            let text =
                [WORK, &"    a += 1\n".repeat(50), "def helper(p):\n    ", body, "\n", &parser].concat();
            assert!(Outline::of(&text).is_some());
            assert_eq!(refused(&Script::new(Language::Python, text.into()), "--host"), is_refused, "{body}");
        }
    }
}
