//! What a script's text shows without parsing it. Most calls are right, and most parsers are simple enough to see that
//! in. A glance only ever clears a call: any other goes to the parsed script.

use super::Language;
use super::interface::{is_a_flag, may_be_a_subcommand};
use super::outline::long_quote_after;
use crate::text::lines::{line_start, lines};
use crate::text::{Span, finder, pattern};

/// Whether the script plainly takes each word of each call.
pub(super) fn takes(language: Language, text: &str, calls: &[Vec<&str>]) -> bool {
    let words = || calls.iter().flatten().map(|word| word.split('=').next().unwrap_or(word));
    let are_among = |names: &[&str], is_checked: fn(&str) -> bool| {
        words().filter(|word| is_checked(word)).all(|word| names.contains(&word))
    };
    let is_flag_or_subcommand = |word: &str| is_a_flag(word) || may_be_a_subcommand(word);

    match language {
        _ if are_among(&[], is_flag_or_subcommand) => true,
        Language::Python => argparse_flags(text).is_some_and(|flags| are_among(&flags, is_a_flag)),
        Language::Shell => case_labels(text).is_some_and(|(labels, is_in_a_loop)| {
            are_among(&labels, if is_in_a_loop { is_a_flag } else { is_flag_or_subcommand })
        }),
        Language::JavaScript | Language::TypeScript => false,
    }
}

/// Whether a Python script plainly defines a function or a class.
pub(super) fn defines(text: &str, name: &str) -> bool {
    let mut definitions = python_lines(text)
        .filter_map(|line| ["def ", "async def ", "class "].iter().find_map(|it| line.strip_prefix(it)));
    definitions.any(|rest| rest.strip_prefix(name).is_some_and(|after| after.starts_with(['(', ':'])))
}

/// Those that do not start inside a long string.
fn python_lines(text: &str) -> impl Iterator<Item = &str> {
    let mut quote = None;
    lines(text).filter(move |line| {
        let is_code = quote.is_none();
        quote = long_quote_after(line, quote);
        is_code
    })
}

/// `None` unless there is one parser, with no subcommands.
fn argparse_flags(text: &str) -> Option<Vec<&str>> {
    let bytes = text.as_bytes();
    (finder!("ArgumentParser(").find_iter(bytes).count() == 1 && !text.contains("add_parser"))
        .then_some(())?;

    let calls = python_lines(text).filter_map(|line| pattern!(r"(?-u)^\s*\w+\.add_argument\(").find(line));
    let names = calls.filter_map(|call| {
        pattern!(r#"(?-u)^(?:\s*["'][\w-]+["']\s*,?)+"#).find(&text[Span::of(call.as_str(), text).end()..])
    });
    Some(
        names
            .flat_map(|names| names.as_str().split(['"', '\'']).skip(1).step_by(2))
            .chain(["--help"])
            .collect(),
    )
}

/// Those of the one `case` over the script's words, and whether that is the body of a loop.
fn case_labels(text: &str) -> Option<(Vec<&str>, bool)> {
    let has_other_loop =
        text.contains("getopts") || pattern!(r#"(?m-u)\bfor \w+(?: in "\$@"|;|\r?$)"#).is_match(text);
    let mut cases = pattern!(r#"case\s+"?\$\{?1"#).find_iter(text);
    let case = cases.next().filter(|_| cases.next().is_none() && !has_other_loop)?;

    // An inner `case` has labels of its own, and a here-document may seem to.
    let (items, _) = text[case.end()..].split_once("esac")?;
    (!items.contains("case ") && !items.contains("<<")).then_some(())?;

    let labels = lines(items).filter_map(|line| pattern!(r#"(?-u)^[\w\s"'|=*-]+\)"#).find(line));
    let labels =
        labels.flat_map(|it| it.as_str().split('|')).map(|it| it.trim_matches([' ', '\t', '"', '\'', ')']));

    // Nothing after the default is reached.
    let labels = labels.take_while(|label| !["*", "-*"].contains(label));

    let above = text[..case.start()].trim_end();
    let is_in_a_loop =
        above.ends_with("do") && above[line_start(above, above.len())..].trim_start().starts_with("while ");
    Some((labels.map(|label| label.trim_end_matches("=*")).collect(), is_in_a_loop))
}

#[cfg(test)]
mod tests {
    use super::super::Script;
    use super::Language::{Python, Shell};
    use super::*;

    const ARGPARSE: &str = "p = argparse.ArgumentParser()\np.add_argument(\n  '-p', \"--port\", help='--host')\n\
                            # p.add_argument('--old')\n'''\np.add_argument('--older')\n'''\np.parse_args()\n";
    const LOOP: &str = "while [ $# -gt 0 ]; do\n  case \"$1\" in\n    -p|--port) shift ;;\n    # --old) ;;\n    *) exit 1 ;;\n    --late) ;;\n  esac\ndone\n";
    const FIRST: &str =
        "case \"${1:-}\" in\n  start) ;;\n  *) exit 1 ;;\nesac\ncase $mode in\n  stop) ;;\nesac\n";

    #[test]
    fn it_clears_the_calls_that_the_parser_takes_and_no_other() {
        for (language, text, call, is_taken) in [
            (Python, ARGPARSE, "in.txt -p 1 --port=2 word", true),
            (Python, ARGPARSE, "--host", false),
            (Python, ARGPARSE, "--old", false),
            (Python, ARGPARSE, "--older", false),
            (Shell, LOOP, "--port 1 word", true),
            (Shell, LOOP, "--old", false),
            (Shell, LOOP, "--late", false),
            (Shell, FIRST, "start", true),
            (Shell, FIRST, "<command>", true),
            (Shell, FIRST, "stop", false),
        ] {
            let (words, script) = (Vec::from_iter(call.split(' ')), Script::new(language, text.into()));
            assert_eq!(script.interface().unwrap().refusals(&words).is_empty(), is_taken, "{call}");
            assert_eq!(takes(language, &text.replace('\n', "\r\n"), &[words]), is_taken, "{call}");
        }
    }

    #[test]
    fn only_a_whole_name_at_the_margin_is_plainly_defined() {
        let text = "def tides(port): ...\n# def old(): ...\n'''\ndef old(): ...\n'''\nclass Chart:\n    def draw(self): ...\n";
        let names = ["tides", "Chart", "tide", "old", "draw"];
        assert_eq!(names.map(|name| defines(text, name)), [true, true, false, false, false]);
    }
}
