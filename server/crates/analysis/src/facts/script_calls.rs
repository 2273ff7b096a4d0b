//! The words that a document's commands give to scripts.

use super::references::after_skill_variable;
use super::scripts::{Need, SHELLS, Use, extensions, inline_code};
use crate::cues::excuses::SHOWN_AS_WRONG;
use syntax::parse::markdown::Markdown;
use syntax::parse::script::Language;
use syntax::text::commands::{logical_lines, stages};
use syntax::text::lines::line_start;
use syntax::text::{Span, path, pattern};

pub fn find(text: &str, body: &Markdown) -> Vec<Use> {
    // A command that starts Python is often labelled as Python.
    let blocks = body
        .code_blocks
        .iter()
        .filter(|block| SHELLS.contains(&&*block.language) || &*block.language == "python");
    let blocks = blocks.map(|block| block.span.slice(text)).filter(|code| may_call(code));

    let lines = blocks.flat_map(logical_lines).chain(inline_code(text, body));
    let lines = lines.filter(|line| may_call(line) && !is_shown_as_wrong(line, text));
    lines.flat_map(stages).filter_map(|words| call(before_remark(&words), text)).take(500).collect()
}

/// Whether a word follows a script's name.
fn may_call(code: &str) -> bool {
    extensions(code).any(|dot| {
        let after = code[dot + 1..].trim_start_matches(|c: char| c.is_ascii_lowercase());
        after.strip_prefix(['"', '\'']).unwrap_or(after).starts_with(' ')
    })
}

/// By its own line, or by a comment just above.
fn is_shown_as_wrong(code: &str, text: &str) -> bool {
    let span = Span::of(code, text);
    let start = line_start(text, span.start());
    let above = text[..start].lines().next_back().filter(|line| line.trim_start().starts_with('#'));
    let after = text[span.end()..].lines().next();
    let comment = code.split_once(" #").map(|(_, comment)| comment);

    let mut around = [above, Some(&text[start..span.start()]), after, comment].into_iter().flatten();
    around.any(|it| SHOWN_AS_WRONG.is_match(it))
}

/// A document may follow a command with a note on the same line.
fn before_remark<'a, 'b>(words: &'b [&'a str]) -> &'b [&'a str] {
    let is_remark = |word: &&str| {
        let is_unclosed = |quote: char| word.matches(quote).count() == 1 && !word.ends_with(['"', '\'']);
        pattern!(r"^\(|`|^[-–—→]$|^->|^=>").is_match(word) || is_unclosed('"') || is_unclosed('\'')
    };
    &words[..words.iter().position(is_remark).unwrap_or(words.len())]
}

fn call(words: &[&str], text: &str) -> Option<Use> {
    let leads = pattern!(
        r"^(?:\$|[A-Z_0-9]+=.*|-u|env|time|exec|run|uv|poetry|npx|bun|node|tsx|python[0-9.]*|(?:ba|z)?sh)$"
    );
    let at = words.iter().position(|word| !leads.is_match(word) && !leads.is_match(path::file_name(word)))?;
    let written = words[at].trim_matches(['"', '\'']);
    let root = pattern!(r#"^\$\{?CLAUDE_(?:PLUGIN_ROOT|PROJECT_DIR)\}?"?/"#).find(written);
    let written = &written[root.map_or(0, |root| root.end())..];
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
