//! What a pattern has found.

use std::ops::{Index, Range};

use regex_automata::util::captures;

#[derive(Clone, Copy, Debug)]
pub struct Match<'t> {
    text: &'t str,
    start: usize,
}

pub struct Captures<'t> {
    text: &'t str,
    groups: captures::Captures,
}

impl<'t> Match<'t> {
    pub(super) fn new(searched: &'t str, range: Range<usize>) -> Self {
        Match { start: range.start, text: &searched[range] }
    }

    pub fn as_str(&self) -> &'t str {
        self.text
    }

    pub fn start(&self) -> usize {
        self.start
    }

    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn range(&self) -> Range<usize> {
        self.start..self.end()
    }
}

impl<'t> Captures<'t> {
    pub(super) fn new(text: &'t str, groups: captures::Captures) -> Self {
        Captures { text, groups }
    }

    pub fn get_match(&self) -> Match<'t> {
        self.get(0).expect("a match has a place")
    }

    pub fn get(&self, group: usize) -> Option<Match<'t>> {
        Some(Match::new(self.text, self.groups.get_group(group)?.range()))
    }

    pub fn name(&self, name: &str) -> Option<Match<'t>> {
        Some(Match::new(self.text, self.groups.get_group_by_name(name)?.range()))
    }

    pub fn iter(&self) -> impl Iterator<Item = Option<Match<'t>>> {
        (0..self.groups.group_len()).map(|group| self.get(group))
    }

    /// The whole match, and the groups that took part in it.
    pub fn extract<const N: usize>(&self) -> (&'t str, [&'t str; N]) {
        let mut groups = self.iter().skip(1).flatten();
        (self.get_match().as_str(), [(); N].map(|()| groups.next().expect("a group that matched").as_str()))
    }

    pub(super) fn expanded(&self, template: &str) -> String {
        self.groups.interpolate_string(self.text, template)
    }
}

impl Index<usize> for Captures<'_> {
    type Output = str;

    fn index(&self, group: usize) -> &str {
        self.get(group).expect("a group that matched").as_str()
    }
}

impl Index<&str> for Captures<'_> {
    type Output = str;

    fn index(&self, name: &str) -> &str {
        self.name(name).expect("a group that matched").as_str()
    }
}
