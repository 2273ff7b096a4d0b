//! The files that a skill's text sends the agent to. Most paths in a skill are something else (the
//! user's project, an output, an example), so only the forms that proved reliable count.

use percent_encoding::percent_decode_str;

use super::resolver::lists::item_text;
use crate::cues;
use syntax::parse::markdown::{Link, Markdown};
use syntax::text::lines::{line_at, lines};
use syntax::text::{Span, path, pattern};

#[derive(Debug)]
pub struct Reference {
    pub path: Box<str>,
    pub span: Span,
    pub form: Form,
    /// The text shows that the file need not be there: an output, an example or an option.
    pub is_optional: bool,
}

/// From the surest sign of a bundled file to the weakest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    Link,
    /// After `${CLAUDE_SKILL_DIR}/` or one of its other spellings.
    Variable,
    References,
    Scripts,
    Assets,
}

pub fn find(text: &str, start: usize, body: &Markdown) -> Vec<Reference> {
    let mut references: Vec<Reference> =
        body.links.iter().filter_map(|link| from_link(text, link, body)).collect();
    let mut from = start;

    while let Some(slash) = memchr::memchr(b'/', &text.as_bytes()[from..]).map(|at| from + at) {
        let word = word_around(text, from, slash);
        from = word.end();
        let after = body.links.partition_point(|link| link.destination_span.end() <= slash);
        let is_link = body.links.get(after).is_some_and(|link| link.destination_span.contains(slash));
        if !is_link && !body.in_comment(slash) {
            references.extend(from_word(text, word.slice(text), body));
        }
    }

    references.sort_by_key(|reference| reference.span);
    references.shrink_to_fit();
    references
}

/// The path-like word around a slash, reaching no further back than `floor`.
pub fn word_around(text: &str, floor: usize, at: usize) -> Span {
    let is_break =
        |c: char| c.is_whitespace() || "`\"'()|,;=".contains(c) || !(c.is_ascii() || c.is_alphanumeric());
    let start = floor + text[floor..at].trim_end_matches(|c| !is_break(c)).len();
    Span::new(start, text[at..].find(is_break).map_or(text.len(), |length| at + length))
}

/// What follows a spelling of "this skill's folder".
pub fn after_skill_variable(word: &str) -> Option<&str> {
    let variable = pattern!(
        r"(?i-u)^(?:\$\{?|\{\{?|<)?(?:(?:claude|hermes|this)[-_])?(?:skill[-_]?(?:dir|directory|root|path|folder|base[-_]?dir)|path[-_]to[-_](?:this[-_])?skill)(?:\}\}?|>)?/|^\{baseDir\}/"
    );
    variable.find(word).map(|found| &word[found.end()..])
}

fn from_link(text: &str, link: &Link, body: &Markdown) -> Option<Reference> {
    let written = link.destination.split(['#', '?']).next()?;
    let local = after_skill_variable(written).unwrap_or(written);
    let decoded = percent_decode_str(local).decode_utf8().ok()?;
    let is_file = decoded.ends_with('/')
        || path_is_bundled(&decoded)
        || path::extension(&decoded).is_some_and(|ext| ext.len() <= 5);

    let is_remote = decoded.contains([':', '@'])
        || pattern!(r"^www\.|^[\w.-]+\.(?:com|org|net|io|dev|ai)(?:/|$)").is_match(&decoded);
    if !is_file || is_remote || decoded.starts_with(['/', '~', '\\']) || path::is_placeholder(&decoded) {
        return None;
    }

    let whole = link.destination_span;
    let span = whole
        .slice(text)
        .find(local)
        .map_or(whole, |at| Span::new(at, at + local.len()).shifted(whole.start()));

    let (before, after) = context(text, span);
    let is_output = pattern!(r"^(?:\./)?(?:outputs?|out|dist|build|te?mp|reports?)/").is_match(&decoded);
    let shows_syntax = cues::paths::SHOWS_SYNTAX.is_match(before);
    let is_optional = !path_is_bundled(&decoded)
        && (is_output
            || shows_syntax
            || has_cue(before, after.trim_start_matches(')'))
            || under_sample_heading(text, span, body));
    Some(Reference { path: decoded.into(), span, form: Form::Link, is_optional })
}

fn path_is_bundled(path: &str) -> bool {
    pattern!(r"^(?:\./)?(?:references?|scripts|assets|templates|examples|resources)/|SKILL\.md$")
        .is_match(path)
}

fn from_word<'a>(text: &'a str, word: &'a str, body: &Markdown) -> Option<Reference> {
    let word = word.trim_start_matches(['*', '[', '@']);
    let word = word.split('#').next()?.trim_end_matches(['.', ':', '*', ']', '!', '?', '\\']);
    let (written, form) = match word.trim_start_matches("./").split_once('/')?.0 {
        "references" => (word, Form::References),
        "scripts" => (word, Form::Scripts),
        "assets" => (word, Form::Assets),
        "" if follows_quoted_variable(text, word) => (&word[1..], Form::Variable),
        _ => (after_skill_variable(word)?, Form::Variable),
    };

    let written = written.split(':').next()?.trim_start_matches("./");
    let extension =
        path::extension(written).filter(|ext| ext.bytes().all(|byte| byte.is_ascii_alphanumeric()))?;
    let is_code = ["py", "sh", "js", "mjs", "ts"].contains(&extension);
    if path::is_placeholder(written) || !(is_code || path_is_bundled(written)) {
        return None;
    }

    let span = Span::of(written, text);
    let (before, after) = context(text, span);

    // The label of a link says nothing about where the link goes.
    if pattern!(r"^[`*]*\][(\[]").is_match(after) {
        return None;
    }

    let is_optional = match body.code_block_at(span.start()) {
        Some(block) => {
            let is_run =
                ["", "bash", "sh", "shell", "zsh", "console", "powershell", "!"].contains(&&*block.language);
            let is_output =
                pattern!(r"(?:>|\s-o|--out\w*|\btee|\btouch|\s-[fex])[ =]*\S*$|[├└│]|^\s*#").is_match(before);
            is_output || (form != Form::Variable && (form != Form::Scripts || !is_run))
        }
        None => has_cue(before, after) || lead_in(text, span).is_some_and(|lead_in| has_cue(lead_in, "")),
    } || (form != Form::Variable && under_sample_heading(text, span, body));
    Some(Reference { path: written.into(), span, form, is_optional })
}

/// `"$SKILL_DIR"/scripts/x`
fn follows_quoted_variable(text: &str, word: &str) -> bool {
    let before = text[..Span::of(word, text).start()].strip_suffix('"');
    let variable = before.map(|before| {
        word_around(before, before.ceil_char_boundary(before.len().saturating_sub(40)), before.len())
    });
    variable.is_some_and(|variable| after_skill_variable(&format!("{}/", variable.slice(text))).is_some())
}

/// The sentence around a span, as the text before it and the text after it.
fn context(text: &str, span: Span) -> (&str, &str) {
    const REACH: usize = 300;
    let from = text.ceil_char_boundary(span.start().saturating_sub(REACH));
    let near = &text[from..text.floor_char_boundary(span.end() + REACH)];
    let line = line_at(near, span.start() - from).shifted(from);
    let before = &text[line.start()..span.start()];
    let sentence = pattern!(r"[a-z`)]{2}[.!?] ").find_iter(before).last().map_or(0, |end| end.end());

    let after = &text[span.end()..line.end().max(span.end())];
    (&before[sentence..], after.split(". ").next().unwrap_or(after))
}

/// The sentence that introduces the list which a span is in, such as "Create these files:".
fn lead_in(text: &str, span: Span) -> Option<&str> {
    let from = text.ceil_char_boundary(span.start().saturating_sub(1000));
    let above: Vec<&str> = lines(&text[from..span.start()]).collect();
    let is_item = |line: &&str| item_text(line).is_some() || line.trim() == "-";
    let line = above.iter().rev().find(|line| !is_item(line) && !line.trim().is_empty())?;
    let is_lead_in = above.last().is_some_and(is_item) && line.trim_end_matches([' ', '*']).ends_with(':');
    line.rsplit(". ").next().filter(|_| is_lead_in)
}

/// Whether the sentence around a path makes it an example, an output, an option or somebody else's.
fn has_cue(before: &str, after: &str) -> bool {
    let anywhere = &*cues::paths::EXAMPLE_BEFORE;
    let verb = &*cues::paths::WRITING_VERB;
    let trailing = &*cues::paths::OPTIONAL_AFTER;

    // In "before writing, read X", the nearer verb is the one that takes the path.
    let reading = cues::paths::READING_VERB.find_iter(before).last();
    anywhere.is_match(before)
        || verb.is_match(&before[reading.map_or(0, |found| found.end())..])
        || trailing.is_match(after)
}

fn under_sample_heading(text: &str, span: Span, body: &Markdown) -> bool {
    let sample = &*cues::paths::SAMPLE_HEADING;
    let mut sections = body.headings_over(span.start()).filter(|heading| heading.level > 1);
    sections.any(|heading| sample.is_match(heading.title.slice(text)))
}
