//! Text as a row of stems, and the terms that a row holds.

use syntax::text::phrase::is_unspaced;
use syntax::text::stems::{is_grammar, stem_digest};

/// How far apart two words may be, fillers aside, and still be near.
const WINDOW: usize = 3;

/// A stem's hash, with its class in the low bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Word(u32);

impl Word {
    /// Ends a line or a phrase. No term reaches across it.
    pub const BREAK: Word = Word(1);

    /// `written` must be normalized.
    pub fn new(written: &str) -> Word {
        let class = u32::from(is_grammar(written)) | u32::from(written.starts_with(is_unspaced)) << 1;
        Word(stem_digest(written) << 2 | class)
    }

    /// Such a word counts only beside another.
    pub fn is_filler(self) -> bool {
        self.0 & 1 != 0
    }

    /// One character of a script written without spaces.
    pub fn is_character(self) -> bool {
        self.0 & 2 != 0
    }
}

/// A set of words, as one bit for each. It may also hold a few that were never put in.
pub struct Sieve(Box<[u64; 4096]>);

impl Default for Sieve {
    fn default() -> Self {
        Sieve(Box::new([0; 4096]))
    }
}

impl Sieve {
    pub fn insert(&mut self, word: Word) {
        self.0[word.0 as usize >> 8 & 4095] |= 1 << (word.0 >> 2 & 63);
    }

    pub fn may_hold(&self, word: Word) -> bool {
        self.0[word.0 as usize >> 8 & 4095] & 1 << (word.0 >> 2 & 63) != 0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Term {
    Word(Word),
    /// In this order, with only fillers between. For unspaced scripts these are the bigrams.
    Pair(Word, Word),
    /// In either order, within the window.
    Near(Word, Word),
    /// Side by side, fillers included: "set up", "how much".
    Run(Word, Word),
}

impl Term {
    /// A lone character of an unspaced script says too little; a bigram stands for a word.
    pub fn is_a_word(self) -> bool {
        match self {
            Term::Word(word) => !word.is_character(),
            Term::Pair(first, second) => first.is_character() && second.is_character(),
            Term::Near(..) | Term::Run(..) => false,
        }
    }

    pub fn weight(self) -> f32 {
        match self {
            Term::Word(word) if word.is_character() => 0.25,
            Term::Word(_) | Term::Pair(..) => 1.0,
            Term::Near(..) | Term::Run(..) => 0.5,
        }
    }
}

/// Visits each term that ends in a wanted word, with the places of its first and last word.
pub fn each_term(
    words: &[Word],
    is_wanted: impl Fn(Word) -> bool,
    mut visit: impl FnMut(Term, usize, usize),
) {
    // The places of the last few words that are no fillers, the latest first.
    let mut recent = [None; WINDOW];
    for (at, &word) in words.iter().enumerate() {
        if word == Word::BREAK {
            recent = [None; WINDOW];
            continue;
        }

        if is_wanted(word) {
            if at > 0 && words[at - 1] != Word::BREAK {
                visit(Term::Run(words[at - 1], word), at - 1, at);
            }

            if !word.is_filler() {
                visit(Term::Word(word), at, at);
                if let Some(from) = recent[0] {
                    visit(Term::Pair(words[from], word), from, at);
                }

                for from in recent.into_iter().flatten().filter(|_| !word.is_character()) {
                    let other: Word = words[from];
                    visit(Term::Near(other.min(word), other.max(word)), from, at);
                }
            }
        }

        if !word.is_filler() {
            recent = [Some(at), recent[0], recent[1]];
        }
    }
}
