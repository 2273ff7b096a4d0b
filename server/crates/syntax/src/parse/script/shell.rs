//! Shell: every function, since sourcing a script defines them all, less those marked `_private`.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::{blank, line_end, string_end};

static FUNCTION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)(?:^|;)[ \t]*(?:function[ \t]+(\w[\w:.-]*)|(\w[\w:.-]*)[ \t]*\([ \t]*\))").unwrap()
});
static HERE_DOCUMENT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"^<<-?[ \t]*(?:'([^'\n]+)'|"([^"\n]+)"|\\?([\p{L}_][\w.-]*))"#).unwrap());

pub(super) fn exported_functions(text: &str) -> Vec<String> {
    FUNCTION
        .captures_iter(&code_only(text))
        .map(|found| found.extract::<1>().1[0].to_owned())
        .filter(|name| !name.starts_with('_'))
        .collect()
}

pub(super) fn may_define(text: &str, name: &str) -> bool {
    let code = code_only(text);
    FUNCTION.captures_iter(&code).any(|found| found.extract::<1>().1[0] == name)
        || crate::text::pattern!(r"(?m)^\s*(?:source|\.|eval)\s").is_match(&code)
}

#[derive(Clone, Copy, PartialEq)]
enum Open {
    Quote,
    Parenthesis,
    /// Inside `(( ))`, where `<<` is a shift.
    Arithmetic,
}

/// Whether the shell would expand a `$` that followed `text`.
pub fn expands_after(text: &str) -> bool {
    let probe = format!("{text}$");
    !parts(&probe).literal.iter().any(|part| part.contains(&text.len()))
}

fn code_only(text: &str) -> String {
    blank(text, &parts(text).hidden)
}

struct Parts {
    /// Comments, strings and here-documents.
    hidden: Vec<Range<usize>>,
    /// Those of them in which a `$` is only a character.
    literal: Vec<Range<usize>>,
}

fn parts(text: &str) -> Parts {
    let bytes = text.as_bytes();
    let (mut hidden, mut literal, mut at) = (Vec::new(), Vec::new(), 0);

    // Quotes start afresh inside `"$( )"`, so they nest.
    let mut open = Vec::new();
    let mut terminators = Vec::new();

    while at < bytes.len() {
        let inside = open.last().copied();
        let quoted = inside == Some(Open::Quote);
        let mut end = at + 1;
        let mut hide = quoted;

        match bytes[at..] {
            [b'\\', ..] => end += 1,
            [b'"', ..] if quoted => drop(open.pop()),
            [b'"', ..] => open.push(Open::Quote),
            [b'$', b'(', next, ..] if quoted => {
                open.push(if next == b'(' { Open::Arithmetic } else { Open::Parenthesis });
                end += 1;
            }
            _ if quoted => {}
            [b'(', b'(', ..] => open.push(Open::Arithmetic),
            [b'(', ..] => open.push(inside.unwrap_or(Open::Parenthesis)),
            [b')', ..] => drop(open.pop()),
            [b'$', b'\'', ..] => (end, hide) = (string_end(bytes, at + 2, b"'", true) + 1, true),
            [b'\'', ..] => {
                end = text[end..].find('\'').map_or(bytes.len(), |length| end + length + 1);
                hide = true;
            }
            [b'#', ..] if at == 0 || b" \t\n;(".contains(&bytes[at - 1]) => {
                (end, hide) = (line_end(bytes, at), true);
            }
            [b'<', b'<', b'<', ..] => end += 2,
            [b'<', b'<', ..] if inside != Some(Open::Arithmetic) => {
                if let Some((whole, [word])) =
                    HERE_DOCUMENT.captures(&text[at..]).map(|found| found.extract())
                {
                    terminators.push((word, whole.contains(['\'', '"', '\\'])));
                    end = at + whole.len();
                }
            }
            [b'\n', ..] if !terminators.is_empty() => {
                end = terminators.drain(..).fold(at, |from, (word, is_quoted)| {
                    let end = here_document_end(text, from, word);
                    literal.extend(is_quoted.then_some(from..end));
                    end
                });
                hide = true;
            }
            _ => {}
        }

        if hide {
            hidden.push(at..end);
        }
        if hide && !quoted && bytes[at] != b'\n' {
            literal.push(at..end);
        }
        at = end;
    }

    Parts { hidden, literal }
}

/// The end of the line that holds only `terminator`, looking on from the line break at `from`.
fn here_document_end(text: &str, from: usize, terminator: &str) -> usize {
    let mut end = from;
    while end < text.len() {
        let start = end + 1;
        end = line_end(text.as_bytes(), start);
        if text[start..end].trim() == terminator {
            break;
        }
    }

    end
}

#[cfg(test)]
mod tests {
    use crate::parse::script::{Language, exported_functions};

    #[test]
    fn functions_are_found_outside_comments_strings_and_here_documents() {
        let text = r#"
# it's not() {
high() { echo "${#1} $# $(echo "it's")" $((1 << n)) "$((1 << n))"; }
function tide::low { cat <<-'END' <<<word
inner() { don't
	END
}
awk '
function quoted(a) {}'
list=()
_own() { :; }; slack-water () { :; }
"#;

        for text in [text.to_owned(), text.replace('\n', "\r\n")] {
            assert_eq!(exported_functions(Language::Shell, &text), ["high", "tide::low", "slack-water"]);
        }
    }
}
