//! The paths in a text. Most are something else (the user's project, an output, an example), so only the
//! forms that proved reliable count.

use percent_encoding::percent_decode_str;

use super::context::{
    has_cue, is_in_a_table_of_changes, is_in_an_optional_list, sentence_around, under_absent_heading,
    under_sample_heading,
};
use super::{Anchor, Form, PathReference, References};
use crate::cues;
use syntax::parse::markdown::{Link, Markdown};
use syntax::text::accents::is_in_word;
use syntax::text::{Span, finder, path, pattern};

const SHELLS: [&str; 8] = ["", "bash", "sh", "shell", "zsh", "console", "powershell", "!"];

/// `is_wanted` is asked about an offset in each path.
pub fn find(text: &str, start: usize, body: &Markdown, is_wanted: impl Fn(usize) -> bool) -> References {
    let links = || body.links.iter().filter(|link| is_wanted(link.destination_span.start()));
    let mut found = References {
        paths: links().filter_map(|link| from_link(text, link, body)).collect(),
        anchors: links().filter_map(|link| anchor(text, link)).collect(),
        ..References::default()
    };

    let is_free = |at: usize| {
        let after = body.links.partition_point(|link| link.destination_span.end() <= at);
        let is_link = body.links.get(after).is_some_and(|link| link.destination_span.contains(at));
        !is_link && !body.in_comment(at)
    };

    let mut from = start;
    while let Some(slash) = memchr::memchr(b'/', &text.as_bytes()[from..]).map(|at| from + at) {
        if !is_wanted(slash) {
            from = slash + 1;
            continue;
        }

        let word = word_around(text, from, slash);
        from = word.end();
        if is_free(slash) {
            found.paths.extend(from_word(text, word.slice(text), body));
            found.homes.extend(home(text, word, body));
        }
    }

    let endings = finder!(".md").find_iter(&text.as_bytes()[start..]).map(|at| start + at);
    let endings = endings.filter(|&at| is_wanted(at) && is_free(at) && body.code_block_at(at).is_none());
    found.paths.extend(endings.take(500).filter_map(|at| bare_name(text, at)));

    found.paths.sort_by_key(|reference| reference.span);
    found.paths.shrink_to_fit();
    found
}

/// Whether an offset of a JSON file is in the value of a `command`.
pub fn is_in_a_command(text: &str, at: usize) -> bool {
    let before = &text[text.ceil_char_boundary(at.saturating_sub(1000))..at];
    pattern!(r#""command"\s*:\s*"(?:[^"\\]|\\.)*$"#).is_match(before)
}

/// The path-like word around a slash, reaching no further back than `floor`.
pub fn word_around(text: &str, floor: usize, at: usize) -> Span {
    let is_break =
        |c: char| c.is_whitespace() || "`\"'()|,;=".contains(c) || !(c.is_ascii() || is_in_word(c));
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

fn from_link(text: &str, link: &Link, body: &Markdown) -> Option<PathReference> {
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

    let (before, after) = sentence_around(text, span);
    let is_output = pattern!(r"^(?:\./)?(?:outputs?|out|dist|build|te?mp|reports?)/").is_match(&decoded);
    let shows_syntax = cues::paths::SHOWS_SYNTAX.is_match(before);
    let is_optional = !path_is_bundled(&decoded)
        && (is_output
            || shows_syntax
            || has_cue(before, after.trim_start_matches(')'))
            || under_sample_heading(text, span, body));
    Some(PathReference { path: decoded.into(), span, form: Form::Link, is_optional })
}

fn path_is_bundled(path: &str) -> bool {
    pattern!(r"^(?:\./)?(?:references?|scripts|assets|templates|examples|resources)/|SKILL\.md$")
        .is_match(path)
}

fn anchor(text: &str, link: &Link) -> Option<Anchor> {
    let (file, part) = link.destination.split_once('#')?;
    let is_local =
        file.is_empty() || (file.ends_with(".md") && !file.contains(':') && !file.starts_with('/'));

    // `#L12` is a line, and `#top` needs no heading.
    if !is_local || path::is_placeholder(part) || pattern!(r"^(?:L\d.*|top|readme|)$").is_match(part) {
        return None;
    }

    let whole = link.destination_span;
    let at = whole.slice(text).rfind('#')? + 1;
    let decoded = |written| percent_decode_str(written).decode_utf8_lossy().into();
    Some(Anchor {
        path: decoded(file),
        part: decoded(part),
        span: Span::new(whole.start() + at, whole.end()),
    })
}

fn from_word<'a>(text: &'a str, word: &'a str, body: &Markdown) -> Option<PathReference> {
    let word = word.trim_start_matches(['*', '[', '@']);
    let word = word.split('#').next()?.trim_end_matches(['.', ':', '*', ']', '!', '?', '\\']);
    let from_root = word.strip_prefix('/').filter(|_| follows_quoted_root(text, word));
    let (written, form) =
        bundled_path(text, word).or_else(|| path_into_a_skill(from_root.unwrap_or(word)))?;

    let span = Span::of(written, text);
    let (before, after) = sentence_around(text, span);

    // The label of a link says nothing about where the link goes.
    if pattern!(r"^[`*]*\][(\[]").is_match(after) {
        return None;
    }

    let is_own = form <= Form::Assets;
    let is_optional = match body.code_block_at(span.start()) {
        Some(block) => {
            let is_run = SHELLS.contains(&&*block.language);
            let is_read = match form {
                Form::Variable => true,
                Form::References | Form::Assets => false,
                _ => is_run && (is_own || !cues::paths::MAKES_FILES.is_match(before)),
            };
            !is_read || cues::paths::NOT_READ.is_match(before)
        }
        None => {
            has_cue(before, after)
                || is_in_an_optional_list(text, span)
                || is_in_a_table_of_changes(text, span)
        }
    };

    let is_sample = form != Form::Variable && under_sample_heading(text, span, body);
    // What follows the next path in the sentence is said of that one.
    let note = after
        .split_once("/skills/")
        .filter(|_| form == Form::Installed)
        .map_or(after, |(note, _)| note.trim_end_matches(|c| c != ' '));
    let is_absent =
        || !is_own && (under_absent_heading(text, span, body) || cues::absence::IN_NOTE.is_match(note));
    Some(PathReference {
        path: written.into(),
        span,
        form,
        is_optional: is_optional || is_sample || is_absent(),
    })
}

fn bundled_path<'a>(text: &str, word: &'a str) -> Option<(&'a str, Form)> {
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

    (!path::is_placeholder(written) && (is_code || path_is_bundled(written))).then_some((written, form))
}

fn path_into_a_skill(word: &str) -> Option<(&str, Form)> {
    if word.starts_with("../") && !word.contains("skills/") {
        let is_into_a_skill =
            pattern!(r"^(?:\.\./)+[\w-]+/(?:SKILL\.md|(?:references|scripts)/[\w./-]+\.\w+)$").is_match(word);
        return (is_into_a_skill && !path::is_placeholder(word)).then_some((word, Form::Sibling));
    }

    let start =
        word.match_indices("skills/").map(|(at, _)| at).find(|&at| at == 0 || word[..at].ends_with('/'))?;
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
fn bare_name(text: &str, at: usize) -> Option<PathReference> {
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
    let (before, after) = sentence_around(text, span);
    let is_read =
        cues::paths::READING_VERB.is_match(before) && !after.trim_start_matches(['`', '*']).starts_with("](");
    is_read.then(|| PathReference {
        path: name.into(),
        span,
        form: Form::Bare,
        is_optional: has_cue(before, after),
    })
}

fn home(text: &str, word: Span, body: &Markdown) -> Option<(Span, usize)> {
    let written = word.slice(text).trim_end_matches(['.', ':', '*', '\\']);
    let folder = written.strip_prefix("/Users/").or_else(|| written.strip_prefix("/home/"))?;
    let (person, rest) = folder.split_once('/')?;

    let span = Span::of(written, text);
    let (before, after) = sentence_around(text, span);
    let is_used = match body.code_block_at(span.start()) {
        Some(block) => SHELLS.contains(&&*block.language) && !before.trim_start().starts_with('#'),
        None => !has_cue(before, after) && !cues::filing::NEGATION.is_match(before),
    };

    let is_somebodys =
        !cues::paths::NOBODY.is_match(person) && !path::is_placeholder(written) && !rest.is_empty();
    (is_used && is_somebodys && !under_sample_heading(text, span, body))
        .then(|| (span, written.len() - rest.len() - 1))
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
