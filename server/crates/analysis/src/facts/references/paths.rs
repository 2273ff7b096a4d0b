//! The paths in a text. Most are something else (the user's project, an output, an example), so only the
//! forms that proved reliable count.

use super::{Form, Reference, References, homes, links};
use crate::cues;
use syntax::parse::markdown::Markdown;
use syntax::text::accents::is_in_word;
use syntax::text::{Span, finder, path, pattern};

const MAX_BARE_NAMES: usize = 500;

/// A path that counts has one of these before a slash, if only as the end of a variable's name. Or else it has `..`, or
/// the end of a variable's braces or quotes.
#[rustfmt::skip]
const FOLDERS_AND_VARIABLES: [&str; 12] = [
    "references", "scripts", "assets", "skills", "users", "home", "dir", "directory", "root", "path", "folder", "skill",
];

/// `is_wanted` is asked about an offset in each path.
pub fn find(text: &str, start: usize, body: &Markdown, is_wanted: impl Fn(usize) -> bool) -> References {
    let mut found = References::default();
    for link in body.links.iter().filter(|link| is_wanted(link.destination_span.start())) {
        found.all.extend(links::path(text, link).into_iter().chain(links::anchor(text, link)));
    }

    let is_free = |at: usize| {
        let after = body.links.partition_point(|link| link.destination_span.end() <= at);
        let is_link = body.links.get(after).is_some_and(|link| link.destination_span.contains(at));
        !is_link && !body.in_comment(at)
    };

    let mut from = start;
    let slashes = memchr::memchr_iter(b'/', &text.as_bytes()[start..]).map(|at| start + at);
    for slash in slashes.filter(|&at| may_be_telling(&text.as_bytes()[..at])) {
        if slash < from || !is_wanted(slash) {
            from = from.max(slash + 1);
            continue;
        }

        let word = word_around(text, from, slash);
        from = word.end();
        if is_free(slash) {
            found.all.extend(from_word(text, word.slice(text)));
            found.homes.extend(homes::find(text, word, body));
        }
    }

    let endings = finder!(".md").find_iter(&text.as_bytes()[start..]).map(|at| start + at);
    let endings = endings.filter(|&at| is_wanted(at) && is_free(at) && body.code_block_at(at).is_none());
    found.all.extend(endings.take(MAX_BARE_NAMES).filter_map(|at| bare_name(text, at)));

    found.all.sort_by_key(|reference| reference.span);
    found
}

/// Whether what stands before a slash could be a folder or a variable that [`from_word`] or [`homes`] looks for. Most
/// slashes are in addresses and code. Comparing the last three letters is enough to pass over those.
fn may_be_telling(before: &[u8]) -> bool {
    match before.last_chunk().map(|ending: &[u8; 3]| ending.map(|byte| byte.to_ascii_lowercase())) {
        Some([.., b'.' | b'}' | b'>' | b'"']) | None => true,
        Some(ending) => {
            FOLDERS_AND_VARIABLES.iter().any(|word| word.as_bytes().last_chunk() == Some(&ending))
        }
    }
}

/// Whether an offset of a JSON file is in the value of a `command`.
pub fn is_in_a_command(text: &str, at: usize) -> bool {
    let before = &text[text.ceil_char_boundary(at.saturating_sub(1000))..at];
    pattern!(r#""command"\s*:\s*"(?:[^"\\]|\\.)*$"#).is_match(before)
}

/// The path-like word around a slash, reaching no further back than `floor`.
pub fn word_around(text: &str, floor: usize, at: usize) -> Span {
    let is_break = |c: char| match c {
        '\t'..='\r' | ' ' | '`' | '"' | '\'' | '(' | ')' | '|' | ',' | ';' | '=' => true,
        _ => !c.is_ascii() && !is_in_word(c),
    };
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

pub fn is_in_a_usual_folder(path: &str) -> bool {
    pattern!(r"^(?:\./)?(?:references?|scripts|assets|templates|examples|resources)/|SKILL\.md$")
        .is_match(path)
}

fn from_word(text: &str, word: &str) -> Option<Reference> {
    let word = word.trim_start_matches(['*', '[', '@']);
    let word = word.split('#').next()?.trim_end_matches(['.', ':', '*', ']', '!', '?', '\\']);
    let from_root = word.strip_prefix('/').filter(|_| follows_quoted_root(text, word));
    let (written, form) =
        bundled_path(text, word).or_else(|| path_into_a_skill(from_root.unwrap_or(word)))?;

    let reference = Reference::new(written, text, form);
    (!is_a_label(text, reference.span)).then_some(reference)
}

/// The label of a link says nothing about where the link goes.
pub fn is_a_label(text: &str, span: Span) -> bool {
    let after = text[span.end()..].trim_start_matches(['`', '*']);
    after.starts_with("](") || after.starts_with("][")
}

fn bundled_path<'a>(text: &str, word: &'a str) -> Option<(&'a str, Form)> {
    let (written, form) = match path::without_dot(word).split_once('/')?.0 {
        "references" => (word, Form::References),
        "scripts" => (word, Form::Scripts),
        "assets" => (word, Form::Assets),
        "" if follows_quoted_variable(text, word) => (&word[1..], Form::Variable),
        _ => (after_skill_variable(word)?, Form::Variable),
    };

    let written = path::without_dot(written.split(':').next()?);
    let extension =
        path::extension(written).filter(|ext| ext.bytes().all(|byte| byte.is_ascii_alphanumeric()))?;
    let is_code = ["py", "sh", "js", "mjs", "ts"].contains(&extension);

    (!path::is_placeholder(written) && (is_code || is_in_a_usual_folder(written))).then_some((written, form))
}

pub fn path_into_a_skill(word: &str) -> Option<(&str, Form)> {
    if word.starts_with("../") && !word.contains("skills/") {
        let is_into_a_skill =
            pattern!(r"^(?:\.\./)+[\w-]+/(?:SKILL\.md|(?:references|scripts)/[\w./-]+\.\w+)$").is_match(word);
        return (is_into_a_skill && !path::is_placeholder(word)).then_some((word, Form::Sibling));
    }

    let start =
        finder!("skills/").find_iter(word.as_bytes()).find(|&at| at == 0 || word[..at].ends_with('/'))?;
    let (prefix, below) = (&word[..start], word[start + "skills/".len()..].split(':').next()?);
    // A glob loses its star along with the markup, and ends in a hyphen.
    if below.is_empty()
        || below == "SKILL.md"
        || below.ends_with(['-', '_'])
        || prefix.contains("//")
        || path::is_placeholder(below)
        || !below.starts_with(char::is_alphanumeric)
    {
        return None;
    }

    let from_root =
        word.split_once('/').filter(|(first, _)| is_root_variable(first)).map_or(word, |(_, rest)| rest);
    let whole = &from_root[..Span::of(below, from_root).end()];
    match whole.chars().next()? {
        '~' | '$' | '/' | '%' | '{' | '<' => Some((below, Form::Installed)),
        _ => (!path::is_placeholder(whole) && !whole.contains(':')).then_some((whole, Form::Catalog)),
    }
}

/// The name around the `.md` at an offset, unless it ends a longer path or is one that any project has.
fn bare_name(text: &str, at: usize) -> Option<Reference> {
    let word = word_around(text, text.ceil_char_boundary(at.saturating_sub(100)), at).slice(text);
    let name = word.trim_matches(['*', '.', ':']);

    let stem = name.strip_suffix(".md")?;
    let is_plain = !stem.is_empty() && stem.chars().all(|c| is_in_word(c) || c == '-' || c == '_');
    let is_anybodys = ["skill", "readme", "claude", "agents", "changelog"]
        .iter()
        .any(|usual| stem.eq_ignore_ascii_case(usual));
    if !is_plain || is_anybodys {
        return None;
    }

    let span = Span::of(name, text);
    let near = &text[text.ceil_char_boundary(span.start().saturating_sub(100))..span.start()];
    let sentence = near.rsplit('\n').next()?.rsplit(". ").next()?;

    let is_read = cues::paths::READING_VERB.is_match(sentence) && !is_a_label(text, span);
    is_read.then(|| Reference::new(name, text, Form::Bare))
}

fn is_root_variable(word: &str) -> bool {
    pattern!(r"^\$\{?(?:\w+_)?(?:PLUGIN_ROOT|PROJECT_DIR|REPO_ROOT|PROJECT_ROOT)\}?$").is_match(word)
}

/// `"$SKILL_DIR"/scripts/x`
fn follows_quoted_variable(text: &str, word: &str) -> bool {
    quoted_before(text, word).is_some_and(|variable| after_skill_variable(&format!("{variable}/")).is_some())
}

/// `"$CLAUDE_PROJECT_DIR"/skills/x`
fn follows_quoted_root(text: &str, word: &str) -> bool {
    quoted_before(text, word).is_some_and(is_root_variable)
}

/// The quoted word that `word` is joined to. In JSON, its quotes are escaped.
fn quoted_before<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    let before = text[..Span::of(word, text).start()].strip_suffix('"')?.trim_end_matches('\\');
    Some(
        word_around(before, before.ceil_char_boundary(before.len().saturating_sub(40)), before.len())
            .slice(before),
    )
}
