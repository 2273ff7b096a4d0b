//! Shell commands, as agents run them and as skills document them.

use super::lines::lines;
use super::{Span, path, pattern};

/// One program of a command line.
#[derive(Debug)]
pub struct Invocation {
    /// As written. Where an interpreter runs a script, the script.
    pub program: String,
    pub arguments: Vec<String>,
}

impl Invocation {
    pub fn name(&self) -> &str {
        path::file_name(&self.program)
    }

    /// The arguments, with `--flag=value` as its flag.
    pub fn words(&self) -> Vec<&str> {
        self.arguments
            .iter()
            .map(|word| if word.starts_with('-') { word.split('=').next().unwrap_or(word) } else { word })
            .collect()
    }
}

/// Those of the first line, in order. What follows may be a here-document.
pub fn invocations(command: &str) -> Vec<Invocation> {
    let end = if command.contains("<<") { command.find('\n') } else { None };
    let command = command[..end.unwrap_or(command.len())].replace("\\\n", " ");
    let unquoted =
        |word: &str| shell_words::split(word).map_or_else(|_| word.into(), |parts| parts.join(" "));

    let is_lead = |word: &String| {
        pattern!(r"^(?:\w+=.*|-.*|\d+[sm]?|env|sudo|time|timeout|exec|run|uvx?|npx|bunx?|deno|node|tsx|python[\d.]*|(?:ba|z)?sh|ruby|perl)$")
            .is_match(if word.contains('=') { word } else { path::file_name(word) })
    };

    let invocation = |stage: Vec<&str>| {
        let mut words =
            stage.into_iter().take_while(|word| !word.starts_with('<')).map(unquoted).skip_while(is_lead);
        Some(Invocation { program: words.next()?, arguments: words.collect() })
    };
    lines(&command).flat_map(stages).filter_map(invocation).collect()
}

/// The words of each command in a line, as written, up to any redirection or comment. A `<placeholder>` is one word.
pub fn stages(line: &str) -> Vec<Vec<&str>> {
    let token = pattern!(
        r#"(?s)^(?:[0-9]?>&|(?:"(?:[^"\\]|\\.)*"|'[^']*'|\$\([^)]*\)|<[a-zA-Z][^<>]*>|\\[^\r\n]|[^\s;&|\\])+|[;&|]+)"#
    );

    // Only spaces and the backslash that ends a line are part of no word.
    let mut rest = line;
    let words = std::iter::from_fn(|| {
        loop {
            rest = rest.trim_start();
            let Some(length) = plain_word(rest).or_else(|| Some(token.find(rest)?.end())) else {
                rest = rest.strip_prefix('\\')?;
                continue;
            };

            let word;
            (word, rest) = rest.split_at(length);
            return Some(word);
        }
    });

    let (mut stages, mut is_over) = (vec![Vec::new()], false);
    for word in words.take_while(|it| !it.starts_with('#')) {
        if word.starts_with([';', '&', '|']) {
            stages.push(Vec::new());
            is_over = false;
        } else if pattern!(r"^[0-9]?>|^<[^>]*$").is_match(word) {
            is_over = true;
        } else if let Some(stage) = stages.last_mut().filter(|_| !is_over) {
            stage.push(word);
        }
    }
    stages
}

/// The length of the first word, if nothing in it means more to a shell.
fn plain_word(text: &str) -> Option<usize> {
    let is_plain =
        |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_' | b'.' | b'/' | b'=');
    let length = text.bytes().take_while(is_plain).count();
    (length > 0 && text.as_bytes().get(length).is_none_or(|&next| next == b' ')).then_some(length)
}

/// Lines, with those that a backslash continues taken together.
pub fn logical_lines(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = lines(text);
    std::iter::from_fn(move || {
        let first = rest.next()?;
        let mut last = first;
        while last.ends_with('\\')
            && let Some(next) = rest.next()
        {
            last = next;
        }
        Some(Span::new(Span::of(first, text).start(), Span::of(last, text).end()).slice(text))
    })
}

/// The first place where `word` is not part of a longer flag, name or file name.
pub fn word_in<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    let is_part = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
    let is_whole = |&(at, _): &(usize, &str)| {
        let after = &text[at + word.len()..];
        !text[..at].ends_with(is_part) && !after.strip_prefix('.').unwrap_or(after).starts_with(is_part)
    };
    text.match_indices(word).find(is_whole).map(|(_, found)| found).filter(|_| !word.is_empty())
}

/// Where a line gives `word` to `program`, in the same code span; or, if `word` is the program's own path, that path.
pub fn given<'a>(line: &'a str, program: &str, word: &str) -> Option<&'a str> {
    line.split('`').find_map(|code| {
        let end = Span::of(word_in(code, program)?, code).end();
        if path::file_name(word) != program {
            return word_in(&code[end..], word);
        }

        let before = code[..end].strip_suffix(word)?;
        let is_in_a_folder = before
            .strip_suffix('/')
            .is_some_and(|folder| folder.ends_with(|c: char| c.is_lowercase() || c.is_ascii_digit()));
        (!is_in_a_folder).then(|| &code[before.len()..end])
    })
}
