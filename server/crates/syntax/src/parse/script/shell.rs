//! How a shell reads a script: what it calls, and where it takes a `$` for an ordinary character.

use super::Language;
use super::grammar::{Node, Parsed};
use crate::text::{Span, path};

/// The programs that a script calls, in any branch or substitution.
#[derive(Default)]
pub struct Calls {
    /// The words of each, without their quotes.
    pub all: Vec<Vec<String>>,
    /// It sends output to a file, or some of it could not be read.
    pub may_write: bool,
}

impl Calls {
    pub fn of(script: &str) -> Calls {
        let Some(parsed) = Parsed::new(Language::Shell, script) else {
            return Calls { all: Vec::new(), may_write: true };
        };

        let writes = |redirect: &Node| {
            let (text, target) = (redirect.text(), redirect.text_of("destination"));
            let is_stream = text.contains(">&") && target.bytes().all(|byte| byte.is_ascii_digit());
            text.contains('>') && !is_stream && target != "/dev/null"
        };
        let may_write = !parsed.is_whole() || parsed.root().all(&["file_redirect"]).iter().any(writes);
        let mut calls = Calls { all: Vec::new(), may_write };

        let unquoted = |word: Node| {
            shell_words::split(word.text()).map_or_else(|_| word.text().into(), |parts| parts.join(" "))
        };
        for command in parsed.root().all(&["command"]) {
            let words = command.field("name").into_iter().chain(command.fields("argument"));
            calls.add(words.map(unquoted).collect());
        }
        calls
    }

    fn add(&mut self, words: Vec<String>) {
        match &words[..] {
            [shell, flag, script]
                if ["sh", "bash", "zsh"].contains(&path::file_name(shell))
                    && ["-c", "-lc"].contains(&flag.as_str()) =>
            {
                let inner = Calls::of(script);
                self.all.extend(inner.all);
                self.may_write |= inner.may_write;
            }
            _ => self.all.push(words),
        }
    }
}

/// Comments, single-quoted strings, and here-documents whose marker is quoted.
pub fn literal_parts(script: &str) -> Vec<Span> {
    let Some(parsed) = Parsed::new(Language::Shell, script) else { return vec![Span::new(0, script.len())] };
    let is_quoted = |it: &Node| it.kind() == "heredoc_start" && it.text().contains(['\'', '"', '\\']);
    let is_literal = |part: &Node| {
        part.kind() != "heredoc_body" || part.parent().is_some_and(|it| it.children().iter().any(is_quoted))
    };

    let parts = parsed.root().all(&["comment", "raw_string", "ansi_c_string", "heredoc_body"]);
    parts.into_iter().filter(is_literal).map(Node::span).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn quotes_comments_and_quoted_here_documents_are_literal() {
        let script =
            "f() {\r\n  awk '{print $1}' \"$2\" # $3\r\ncat <<'A'\r\n$4\r\nA\r\ncat <<B\r\n$5\r\nB\r\n}\r\n";
        let parts: String = super::literal_parts(script).iter().map(|part| part.slice(script)).collect();
        assert_eq!(parts.matches(char::is_numeric).collect::<String>(), "134");
    }
}
