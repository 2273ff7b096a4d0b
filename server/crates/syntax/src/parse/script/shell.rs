//! Where a shell takes a `$` for an ordinary character.

use super::Language;
use super::grammar::{Node, Parsed};
use crate::text::Span;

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
