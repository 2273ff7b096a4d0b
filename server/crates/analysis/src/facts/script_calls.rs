//! The words that a document's commands give to scripts.

use super::references::after_skill_variable;
use super::scripts::{Need, SHELLS, Use};
use syntax::parse::markdown::Markdown;
use syntax::parse::script::Language;
use syntax::text::commands::logical_lines;
use syntax::text::lines::line_start;
use syntax::text::{Span, path, pattern};

pub fn find(text: &str, body: &Markdown) -> Vec<Use> {
    // A command that starts Python is often labelled as Python.
    let blocks = body
        .code_blocks
        .iter()
        .filter(|block| SHELLS.contains(&&*block.language) || &*block.language == "python");
    let lines = blocks.flat_map(|block| logical_lines(block.span.slice(text)));
    let spans = body.code_spans.iter().map(|span| span.slice(text).trim_matches('`'));

    let may_call = |line: &&str| pattern!(r#"(?-u)\.(?:py|sh|bash|[cm]?[jt]s)["']? "#).is_match(line);
    let lines = lines.chain(spans).filter(may_call).filter(|line| !is_shown_as_wrong(line, text));
    lines.flat_map(commands).filter_map(|words| call(&words, text)).take(500).collect()
}

/// By its own line, or by a comment just above.
fn is_shown_as_wrong(code: &str, text: &str) -> bool {
    let span = Span::of(code, text);
    let start = line_start(text, span.start());
    let above = text[..start].lines().next_back().filter(|line| line.trim_start().starts_with('#'));
    let after = text[span.end()..].lines().next();
    let comment = code.split_once(" #").map(|(_, comment)| comment);

    let warns = pattern!(
        r"(?i-u)\b(?:wrong|bad|incorrect|never|don't|do not|does not|doesn't|no longer|fails|deprecated|removed|planned|future)\b"
    );
    let mut around = [above, Some(&text[start..span.start()]), after, comment].into_iter().flatten();
    around.any(|it| it.contains(['❌', '✗']) || warns.is_match(it))
}

/// The words of each command, as written, up to any redirection or comment.
fn commands(line: &str) -> Vec<Vec<&str>> {
    let tokens = pattern!(
        r#"(?s)(?:"(?:[^"\\]|\\.)*"|'[^']*'|\$\([^)]*\)|<[a-zA-Z][^<>]*>|\\[^\r\n]|[^\s;&|\\])+|[;&|]+"#
    );
    let (mut commands, mut is_over) = (vec![Vec::new()], false);
    for word in tokens.find_iter(line).map(|it| it.as_str()).take_while(|it| !it.starts_with('#')) {
        let is_unclosed = |quote: char| word.matches(quote).count() == 1 && !word.ends_with(['"', '\'']);
        if word.starts_with([';', '&', '|']) {
            commands.push(Vec::new());
            is_over = false;
        } else if pattern!(r"^[0-9]?>|^<[^>]*$|^\(|`|^[-–—→]$|^->|^=>").is_match(word)
            || is_unclosed('"')
            || is_unclosed('\'')
        {
            is_over = true;
        } else if let Some(command) = commands.last_mut().filter(|_| !is_over) {
            command.push(word);
        }
    }
    commands
}

fn call(words: &[&str], text: &str) -> Option<Use> {
    let leads = pattern!(
        r"^(?:\$|[A-Z_0-9]+=.*|-u|env|time|exec|run|uv|poetry|npx|bun|node|tsx|python[0-9.]*|(?:ba|z)?sh)$"
    );
    let at = words.iter().position(|word| !leads.is_match(word) && !leads.is_match(path::file_name(word)))?;
    let written = words[at].trim_matches(['"', '\'']);
    let written = written.strip_prefix("${CLAUDE_PLUGIN_ROOT}/").unwrap_or(written);
    let script = after_skill_variable(written).unwrap_or(written).trim_start_matches("./");
    Language::from_file_name(script)?;

    // A path with several spaces after it is a row of a listing.
    let arguments = &words[at + 1..];
    let first = arguments.first()?;
    if at == 0 && !first.starts_with('-') && text[..Span::of(first, text).start()].ends_with("  ") {
        return None;
    }

    let word = |&word: &&str| {
        // `[--flag]` promises that flag, but `[name]` stands for any word.
        let word = if word.starts_with("[-") { word[1..].trim_end_matches(']') } else { word };
        let is_generic = pattern!(r"^(?:--)?(?:flags?|options?|args|(?:sub)?command)$").is_match(word);
        (if is_generic { "<any>" } else { word }.into(), Span::of(word, text))
    };
    let need = Need::Accepts(arguments.iter().map(word).collect());
    Some(Use { path: script.into(), span: Span::of(script, text), need })
}
