//! The program's own regular expressions. Compiling them all in full takes longer than checking most trees, so each
//! starts on an engine that is quick to build, and moves to a faster one as it earns that.

mod found;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use regex_automata::{Input, meta};

pub use found::{Captures, Match};

/// How many bytes a pattern searches before the next engine is worth building.
const WARM: usize = 1 << 11;
const HOT: usize = 1 << 21;
/// A call costs about as much as searching this many bytes.
const CALL: usize = 24;
/// A longer text would cost too much to look over on each call.
const MAX_PLAIN_BYTES: usize = 1 << 16;

/// It has the meaning, and the methods, of a [`regex::Regex`].
pub struct Pattern {
    source: &'static str,
    searched: AtomicUsize,
    /// `None` if the source uses Unicode's tables.
    lite: OnceLock<Option<regex_lite::Regex>>,
    plain: OnceLock<meta::Regex>,
    full: OnceLock<meta::Regex>,
    is_wide: OnceLock<bool>,
    names: OnceLock<Vec<Option<Box<str>>>>,
}

#[derive(Clone, Copy)]
enum Engine<'p> {
    Lite(&'p regex_lite::Regex),
    Automata(&'p meta::Regex),
}

impl Pattern {
    pub const fn new(source: &'static str) -> Pattern {
        Pattern {
            source,
            searched: AtomicUsize::new(0),
            lite: OnceLock::new(),
            plain: OnceLock::new(),
            full: OnceLock::new(),
            is_wide: OnceLock::new(),
            names: OnceLock::new(),
        }
    }

    pub fn is_match(&self, text: &str) -> bool {
        match self.engine(text) {
            Engine::Lite(regex) => regex.is_match(text),
            Engine::Automata(regex) => regex.is_match(text),
        }
    }

    pub fn find<'t>(&self, text: &'t str) -> Option<Match<'t>> {
        self.find_at(text, 0)
    }

    pub fn find_at<'t>(&self, text: &'t str, start: usize) -> Option<Match<'t>> {
        self.engine(text).find(text, start).map(|range| Match::new(text, range))
    }

    pub fn find_iter<'t>(&self, text: &'t str) -> impl Iterator<Item = Match<'t>> {
        let engine = self.engine(text);
        successive(text, move |start| Some(Match::new(text, engine.find(text, start)?)), Match::range)
    }

    pub fn captures<'t>(&'static self, text: &'t str) -> Option<Captures<'t>> {
        self.captures_with(self.engine(text), text, 0)
    }

    pub fn captures_iter<'t>(&'static self, text: &'t str) -> impl Iterator<Item = Captures<'t>> {
        let engine = self.engine(text);
        successive(text, move |start| self.captures_with(engine, text, start), |it| it.get_match().range())
    }

    pub fn split<'t>(&self, text: &'t str) -> impl Iterator<Item = &'t str> {
        let mut start = 0;
        let gaps =
            self.find_iter(text).map(|found| found.range()).chain(std::iter::once(text.len()..text.len()));
        gaps.map(move |gap| &text[std::mem::replace(&mut start, gap.end)..gap.start])
    }

    /// In `with`, `$1` and `${name}` stand for a group.
    pub fn replace<'t>(&'static self, text: &'t str, with: impl AsRef<str>) -> Cow<'t, str> {
        spliced(text, self.captures(text), |found| found.expanded(with.as_ref()))
    }

    pub fn replace_all<'t>(&'static self, text: &'t str, with: impl AsRef<str>) -> Cow<'t, str> {
        self.rewrite(text, |found| found.expanded(with.as_ref()))
    }

    /// Puts what `new` makes of each match in its place.
    pub fn rewrite<'t, T: AsRef<str>>(
        &'static self,
        text: &'t str,
        new: impl FnMut(&Captures<'t>) -> T,
    ) -> Cow<'t, str> {
        spliced(text, self.captures_iter(text), new)
    }

    fn captures_with<'t>(&'static self, engine: Engine, text: &'t str, start: usize) -> Option<Captures<'t>> {
        let groups = match engine {
            Engine::Lite(regex) => {
                regex.captures_at(text, start)?.iter().map(|it| Some(it?.range())).collect()
            }
            Engine::Automata(regex) => {
                let mut found = regex.create_captures();
                regex.search_captures(&Input::new(text).range(start..), &mut found);
                found.is_match().then(|| found.iter().map(|it| Some(it?.range())).collect())?
            }
        };

        let names = self.names.get_or_init(|| match engine {
            Engine::Lite(regex) => regex.capture_names().map(|it| it.map(Box::from)).collect(),
            Engine::Automata(regex) => regex.group_info().all_names().map(|it| it.2.map(Box::from)).collect(),
        });
        Some(Captures::new(text, groups, names))
    }

    fn engine(&self, text: &str) -> Engine<'_> {
        let full = || {
            Engine::Automata(
                self.full.get_or_init(|| meta::Regex::new(self.source).expect("a valid pattern")),
            )
        };
        if self.full.get().is_some() {
            return full();
        }

        let searched = self.searched.fetch_add(CALL + text.len(), Ordering::Relaxed) + text.len();
        let is_plain = || text.len() <= MAX_PLAIN_BYTES && is_plain(text);
        let lite = || self.lite.get_or_init(|| regex_lite::Regex::new(self.source).ok()).as_ref();

        match (searched < WARM && is_plain()).then(lite).flatten() {
            Some(regex) => Engine::Lite(regex),
            None if searched < HOT && (!self.has_wide_classes() || is_plain()) => {
                Engine::Automata(self.plain.get_or_init(|| for_plain_text(self.source)))
            }
            None => full(),
        }
    }

    /// Whether [`for_plain_text`] changes what it means.
    fn has_wide_classes(&self) -> bool {
        let holds = |parts: &[&str]| parts.iter().any(|part| self.source.contains(part));
        let is_ascii =
            || ["(?-u)", "(?i-u)"].iter().any(|flags| self.source.starts_with(flags)) && !holds(&["(?u"]);
        *self.is_wide.get_or_init(|| holds(&[r"\w", r"\d", r"\b"]) && !is_ascii())
    }
}

impl Engine<'_> {
    fn find(self, text: &str, start: usize) -> Option<Range<usize>> {
        match self {
            Engine::Lite(regex) => regex.find_at(text, start).map(|found| found.range()),
            Engine::Automata(regex) => regex.search(&Input::new(text).range(start..)).map(|it| it.range()),
        }
    }
}

/// Whether all its letters, digits and spaces are ASCII. Unicode's classes then match just what ASCII's do.
fn is_plain(text: &str) -> bool {
    let is_neutral = |c: char| c.is_ascii() || !(c.is_whitespace() || regex_syntax::is_word_character(c));
    let mut at = 0;

    while at < text.len() {
        let part = &text[at..text.ceil_char_boundary(at + 128)];
        if !part.is_ascii() && !part.chars().all(is_neutral) {
            return false;
        }
        at += part.len();
    }
    true
}

/// Without Unicode's large classes, and without the aids that pay only on much text.
fn for_plain_text(source: &str) -> meta::Regex {
    let (mut narrowed, mut rest) = (String::new(), source);
    while let Some((before, escaped)) = rest.split_once('\\') {
        let (letter, after) = escaped.split_at(escaped.ceil_char_boundary(1));
        narrowed += before;
        match letter {
            "w" => narrowed += "[[:word:]]",
            "d" => narrowed += "[0-9]",
            "b" => narrowed += r"(?-u:\b)",
            _ => narrowed.extend(["\\", letter]),
        }
        rest = after;
    }

    let settings = meta::Config::new().auto_prefilter(false).onepass(false).dfa(false);
    meta::Regex::builder().configure(settings).build(&(narrowed + rest)).expect("a valid pattern")
}

fn spliced<'t, T: AsRef<str>>(
    text: &'t str,
    all: impl IntoIterator<Item = Captures<'t>>,
    mut new: impl FnMut(&Captures<'t>) -> T,
) -> Cow<'t, str> {
    let (mut spliced, mut end) = (None::<String>, 0);
    for found in all {
        spliced.get_or_insert_default().extend([&text[end..found.get_match().start()], new(&found).as_ref()]);
        end = found.get_match().end();
    }
    spliced.map_or(text.into(), |start| (start + &text[end..]).into())
}

/// The matches that do not overlap. An empty one does not count just after another.
fn successive<T>(
    text: &str,
    search: impl Fn(usize) -> Option<T>,
    range_of: impl Fn(&T) -> Range<usize>,
) -> impl Iterator<Item = T> {
    let mut end = None;
    let next = move || {
        let mut found = search(end.unwrap_or(0))?;
        if let Some(end) = end.filter(|&end| range_of(&found).end == end) {
            found = search(end + text[end..].chars().next()?.len_utf8())?;
        }
        end = Some(range_of(&found).end);
        Some(found)
    };
    std::iter::from_fn(next).fuse()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;

    use super::*;

    const SOURCES: [&str; 10] = [
        r"(?i-u)\b\w+(?u:\w)",
        r"(?i-u)\bk\w*\b",
        r"(?i)\b(?<verb>seek|use)s?\b\s*(\w+)?",
        r"[\w.-]+(\d)|\W",
        r"(?mR)^\s*(\S*)$",
        r"(?i)[^\w\s]+|K\\w",
        r"\p{Alphabetic}*",
        r"(?-u:\b)a*",
        r"(?x) \d+ \# → | é",
        r"(?s)<(.*?)>",
    ];
    const PIECES: [&str; 20] = [
        "seek", "USES", "a", "k", "7", "_", " ", "\n", "\r\n", "\u{b}", "<", ">", "—", "→", "#", r"\w", "é",
        "\u{a0}", "\u{212a}", "٣",
    ];

    proptest! {
        #[test]
        fn every_engine_finds_what_the_regex_crate_does(
            source in select(&SOURCES[..]),
            searched in select(&[0, WARM, HOT][..]),
            pieces in prop::collection::vec(prop_oneof![9 => select(&PIECES[..16]), 1 => select(&PIECES[16..])], 0..8),
        ) {
            let (text, regex) = (pieces.concat(), regex::Regex::new(source).unwrap());
            let ours: &'static Pattern = Box::leak(Box::new(Pattern { searched: searched.into(), ..Pattern::new(source) }));

            let groups = Vec::from_iter(ours.captures_iter(&text).map(|all| Vec::from_iter(all.iter().map(|it| it.map(|it| it.range())))));
            let expected = Vec::from_iter(regex.captures_iter(&text).map(|all| Vec::from_iter(all.iter().map(|it| it.map(|it| it.range())))));
            prop_assert_eq!(groups, expected);
            prop_assert_eq!(Vec::from_iter(ours.split(&text)), Vec::from_iter(regex.split(&text)));
            prop_assert_eq!(ours.replace_all(&text, "|$1${verb}"), regex.replace_all(&text, "|$1${verb}"));
            prop_assert_eq!(ours.is_match(&text), regex.is_match(&text));
        }
    }
}
