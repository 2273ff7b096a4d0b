//! The program's own regular expressions, which [`pattern!`](crate::pattern) makes.

mod alphabet;
mod engine;
mod found;
mod table;

use std::borrow::Cow;
use std::ops::Range;

pub use alphabet::Alphabet;
use engine::Engine;
pub use engine::Tables;
pub use found::{Captures, Match};
pub use table::Table;

/// It has the meaning, and the methods, of a `regex::Regex`.
pub struct Pattern(Engine);

impl Pattern {
    pub const fn new(tables: &'static Tables) -> Pattern {
        Pattern(Engine::new(tables))
    }

    pub fn is_match(&self, text: &str) -> bool {
        self.0.is_match(text)
    }

    pub fn find<'t>(&self, text: &'t str) -> Option<Match<'t>> {
        self.find_at(text, 0)
    }

    /// `start` must not be inside a character.
    pub fn find_at<'t>(&self, text: &'t str, start: usize) -> Option<Match<'t>> {
        self.0.find(text, start).map(|range| Match::new(text, range))
    }

    pub fn find_iter<'t>(&self, text: &'t str) -> impl Iterator<Item = Match<'t>> {
        successive(text, move |start| self.find_at(text, start), Match::range)
    }

    pub fn captures<'t>(&self, text: &'t str) -> Option<Captures<'t>> {
        Some(Captures::new(text, self.0.captures(text, 0)?))
    }

    pub fn captures_iter<'t>(&self, text: &'t str) -> impl Iterator<Item = Captures<'t>> {
        let search = move |start| Some(Captures::new(text, self.0.captures(text, start)?));
        successive(text, search, |it| it.get_match().range())
    }

    pub fn split<'t>(&self, text: &'t str) -> impl Iterator<Item = &'t str> {
        let mut start = 0;
        let gaps =
            self.find_iter(text).map(|found| found.range()).chain(std::iter::once(text.len()..text.len()));
        gaps.map(move |gap| &text[std::mem::replace(&mut start, gap.end)..gap.start])
    }

    /// In `with`, `$1` and `${name}` stand for a group.
    pub fn replace<'t>(&self, text: &'t str, with: impl AsRef<str>) -> Cow<'t, str> {
        spliced(text, self.captures(text), |found| found.expanded(with.as_ref()))
    }

    pub fn replace_all<'t>(&self, text: &'t str, with: impl AsRef<str>) -> Cow<'t, str> {
        self.rewrite(text, |found| found.expanded(with.as_ref()))
    }

    /// Puts what `new` makes of each match in its place.
    pub fn rewrite<'t, T: AsRef<str>>(
        &self,
        text: &'t str,
        new: impl FnMut(&Captures<'t>) -> T,
    ) -> Cow<'t, str> {
        spliced(text, self.captures_iter(text), new)
    }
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

    macro_rules! with_sources {
        ($($source:literal,)*) => { [$(($source, crate::pattern!($source))),*] };
    }

    static PATTERNS: [(&str, &Pattern); 25] = with_sources![
        r"(?i-u)\b\w+(?u:\w)",
        r"\B(茶|🌊)?(é*)\b",
        r"(?m)(^|茶)\W*$",
        r"(?i-u)\bk\w*\b",
        r"(?i)\b(?<verb>seek|use)s?\b\s*(\w+)?",
        r"[\w.-]+(\d)|\W",
        r"(?mR)^\s*(\S*)$",
        r"(?i)[^\w\s]+|K\\w",
        r"\p{Alphabetic}*",
        r"(?-u:\b)a*",
        r"(?x) \d+ \# → | é",
        r"(?s)<(.*?)>",
        r"a(?:\s+)?(k*)",
        r"(?:\w{2})?(.)",
        r"^[^\w—]*(a|ak|\s)+?",
        r"(?:a|\b7) ?(\S*?)$",
        r"a*$",
        r"(.)(?-u:\B)",
        r"([^a]?)[^k]{2}",
        r"^(?:(é)|([\w—]+)\b)",
        r"(?i)[ak<](.{0,6})\b[7>]",
        // Some tables of these would be too large.
        r"[ak<](.{0,20})[7>]",
        r"(?s)^.*a.{0,20}7",
        r"(?s)(.{0,20})a.*",
        r"(.{0,20})a.*$",
    ];
    static REGEXES: std::sync::LazyLock<[regex::Regex; 25]> =
        std::sync::LazyLock::new(|| PATTERNS.map(|(source, _)| regex::Regex::new(source).unwrap()));
    const PIECES: [&str; 23] = [
        "seek", "USES", "a", "k", "7", "_", " ", "\n", "\r\n", "\u{b}", "<", ">", "—", "→", "#", r"\w", "é",
        "\u{a0}", "\u{212a}", "٣", "茶", "🌊", "\r",
    ];

    /// Otherwise the property below would not try the ways round a missing table.
    #[test]
    fn each_table_is_too_large_for_some_pattern() {
        let all = PATTERNS.map(|(_, pattern)| pattern.0.tables);

        assert!(all.iter().any(|it| it.forward.is_none() && !it.is_at_end));
        assert!(all.iter().any(|it| it.backward.is_none() && !it.is_at_start && it.forward.is_some()));
        assert!(all.iter().any(|it| it.backward.is_none() && it.is_at_end));
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(10_000))]

        #[test]
        fn every_engine_finds_what_the_regex_crate_does(
            chosen in 0..PATTERNS.len(),
            pieces in prop::collection::vec(select(&PIECES[..]), 0..8),
        ) {
            let (_, ours) = PATTERNS[chosen];
            let (text, regex) = (pieces.concat(), &REGEXES[chosen]);

            let groups = Vec::from_iter(ours.captures_iter(&text).map(|all| Vec::from_iter(all.iter().map(|it| it.map(|it| it.range())))));
            let expected = Vec::from_iter(regex.captures_iter(&text).map(|all| Vec::from_iter(all.iter().map(|it| it.map(|it| it.range())))));
            prop_assert_eq!(groups, expected);
            prop_assert_eq!(Vec::from_iter(ours.split(&text)), Vec::from_iter(regex.split(&text)));
            prop_assert_eq!(ours.replace_all(&text, "|$1${verb}"), regex.replace_all(&text, "|$1${verb}"));
            prop_assert_eq!(ours.is_match(&text), regex.is_match(&text));
        }
    }
}
