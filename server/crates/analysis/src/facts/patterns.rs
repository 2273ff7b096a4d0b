//! The ways in which a request can contain a trigger.

use super::triggers::{Origin, SEPARATORS, Trigger};
use syntax::text::pattern;
use syntax::text::phrase::{self, normalize};

/// A pattern is looked up by this many of its words at most.
pub const OPENING_WORDS: usize = 3;

/// Normalized runs of words, which a request must have in this order.
struct Pattern {
    runs: Vec<String>,
    /// The author wrote it as one phrase. A piece cut from prose may match, but is nobody's rival.
    is_whole: bool,
}

/// How a request has a trigger in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    /// A keyword, or a piece of a row.
    Loose,
    Firm,
}

impl Trigger {
    /// `request` must be normalized. A description's phrases are hints to a model, and never fit.
    pub fn fit(&self, request: &str) -> Option<Fit> {
        let is_whole = match self.origin {
            Origin::Description => return None,
            _ if after_words(request, &self.normal).is_some() => true,
            _ => self
                .variants()
                .into_iter()
                .filter(|pattern| pattern.is_in(request))
                .map(|pattern| pattern.is_whole)
                .max()?,
        };

        Some(if is_whole && !self.origin.is_loose() && self.command().is_none() {
            Fit::Firm
        } else {
            Fit::Loose
        })
    }

    /// `/name`, if the trigger is a slash command. Its bare word is nobody's rival.
    pub fn command(&self) -> Option<&str> {
        self.text.trim_start_matches('`').split([' ', '`']).next().filter(|word| word.starts_with('/'))
    }

    /// Words that every fitting request has, where those are not simply the whole trigger.
    pub fn each_opening(&self, visit: impl FnMut(&str)) {
        if self.origin == Origin::Description {
            return;
        }

        let variants = self.variants();
        let longest = variants.iter().filter_map(|pattern| pattern.runs.iter().max_by_key(|run| run.len()));
        let runs = longest.map(String::as_str).chain([&*self.normal]);
        runs.map(opening).filter(|opening| opening.len() < self.normal.len()).for_each(visit);
    }

    /// The trigger with its slots left open, and the pieces of a row's cell.
    fn variants(&self) -> Vec<Pattern> {
        let is_plain = |byte: u8| byte.is_ascii() && !b"[<{X.,;\"".contains(&byte);
        if self.text.bytes().all(is_plain) {
            return Vec::new();
        }

        let mut pieces = Vec::new();
        if self.origin == Origin::Route {
            pieces = phrase::quoted(&self.text);
            pieces.extend(self.text.split(SEPARATORS).filter(|piece| piece.len() < self.text.len()));
        }

        let slot = pattern!(r"\[[^\[\]]*\]|<[^<>]*>|\{+[^{}]*\}+|(?-u:\bX\b)|\.\.\.|…");
        let pattern = |text: &str, is_whole: bool| {
            let runs: Vec<String> = slot.split(text).map(normalize).filter(|run| !run.is_empty()).collect();
            // One word beside a slot is too little to go by, and a last `X` may be the network.
            let has_several_words = runs.len() > 1 || runs.iter().any(|run| run.contains(' '));
            let is_whole = is_whole && has_several_words && !text.ends_with(" X");
            (!runs.is_empty()).then_some(Pattern { runs, is_whole })
        };

        let slotted = slot.is_match(&self.text).then(|| pattern(&self.text, true)).flatten();
        slotted.into_iter().chain(pieces.into_iter().filter_map(|piece| pattern(piece, false))).collect()
    }
}

impl Pattern {
    fn is_in(&self, request: &str) -> bool {
        self.runs.iter().try_fold(request, |rest, run| after_words(rest, run)).is_some()
    }
}

/// What follows the first place where `text` has these whole words.
fn after_words<'a>(text: &'a str, words: &str) -> Option<&'a str> {
    let starts = std::iter::once(0).chain(text.match_indices(' ').map(|(at, _)| at + 1));
    let mut rests = starts.filter_map(|start| text[start..].strip_prefix(words));
    rests.find(|rest| rest.is_empty() || rest.starts_with(' '))
}

fn opening(run: &str) -> &str {
    run.match_indices([' ']).nth(OPENING_WORDS - 1).map_or(run, |(end, _)| &run[..end])
}

/// Each run of up to [`OPENING_WORDS`] words in a normalized request.
pub fn short_runs(request: &str) -> impl Iterator<Item = &str> {
    let starts = std::iter::once(0).chain(request.match_indices(' ').map(|(at, _)| at + 1));
    starts.map(|start| &request[start..]).flat_map(|rest| {
        let ends = rest.match_indices(' ').map(|(end, _)| end).chain([rest.len()]);
        ends.take(OPENING_WORDS).map(move |end| &rest[..end])
    })
}
