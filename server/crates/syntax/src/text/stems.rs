//! The words that carry a text's meaning, reduced to their stems.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering};

use rust_stemmers::{Algorithm, Stemmer};
use xxhash_rust::xxh3::xxh3_64;

use super::phrase::{is_unspaced, normalize};

/// The words that say little of what a text is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Common {
    Grammar,
    /// Grammar that people use in requests, and that descriptions seldom have.
    Spoken,
    /// What any description says to the agent. A request can still be about a "skill" or a "user".
    Boilerplate,
}

/// `word` must be normalized. The words are English, and a few Chinese.
#[rustfmt::skip]
fn common(word: &str) -> Option<Common> {
    Some(match word {
        "a" | "about" | "an" | "and" | "are" | "as" | "at" | "be" | "but" | "by" | "can" | "could" | "do"
        | "does" | "for" | "from" | "has" | "have" | "how" | "i" | "if" | "in" | "into" | "is" | "it"
        | "its" | "just" | "me" | "my" | "no" | "not" | "of" | "on" | "or" | "our" | "please" | "should"
        | "so" | "than" | "that" | "the" | "their" | "them" | "then" | "there" | "these" | "they" | "this"
        | "to" | "was" | "we" | "what" | "when" | "where" | "which" | "who" | "why" | "will" | "with"
        | "would" | "you" | "your" => Common::Grammar,
        "am" | "been" | "being" | "did" | "dont" | "had" | "he" | "im" | "ive" | "may" | "might" | "must"
        | "shall" | "she" | "those" | "too" | "us" | "very" | "were" | "weve" | "whats" => Common::Spoken,
        "across" | "after" | "again" | "all" | "also" | "any" | "ask" | "asked" | "asks" | "before" | "e"
        | "each" | "etc" | "even" | "every" | "g" | "get" | "help" | "helps" | "including" | "like"
        | "mentions" | "more" | "need" | "needs" | "now" | "other" | "out" | "says" | "skill" | "some"
        | "such" | "trigger" | "triggers" | "up" | "use" | "used" | "user" | "users" | "uses" | "using"
        | "via" | "want" | "wants" | "whenever" | "个" | "了" | "你" | "吗" | "吧" | "呢" | "帮" | "我" | "的" | "请"
        | "这" | "那" => Common::Boilerplate,
        _ => return None,
    })
}

/// Whether a word says nothing in a description or a trigger.
pub fn is_filler(word: &str) -> bool {
    matches!(common(word), Some(Common::Grammar | Common::Boilerplate))
}

/// Whether a word says nothing in a request.
pub fn is_grammar(word: &str) -> bool {
    matches!(common(word), Some(Common::Grammar | Common::Spoken))
}

/// Sorted, each once.
pub fn digests(text: &str) -> Vec<u32> {
    let mut digests = Vec::with_capacity(text.len() / 6);
    each_term(&normalize(text), |_, digest| digests.push(digest));
    digests.sort_unstable();
    digests.dedup();
    digests
}

/// How many digests two sorted lists share.
pub fn shared(ours: &[u32], theirs: &[u32]) -> usize {
    let (mut at, mut other, mut count) = (0, 0, 0);
    while let (Some(a), Some(b)) = (ours.get(at), theirs.get(other)) {
        count += usize::from(a == b);
        at += usize::from(a <= b);
        other += usize::from(b <= a);
    }
    count
}

/// The words of `text` whose stems are among the sorted `digests`, one for each stem.
pub fn words_among(text: &str, digests: &[u32]) -> Vec<String> {
    let (mut words, mut seen) = (Vec::new(), Vec::new());
    each_term(&normalize(text), |word, digest| {
        if digests.binary_search(&digest).is_ok() && !seen.contains(&digest) {
            seen.push(digest);
            words.push(word.replace(' ', ""));
        }
    });
    words
}

/// In scripts without spaces, a term is two neighbouring characters.
fn each_term(normal: &str, mut visit: impl FnMut(&str, u32)) {
    let mut previous = None;
    for word in normal.split_ascii_whitespace() {
        let is_character = word.starts_with(is_unspaced);
        if let Some(previous) = previous.filter(|_| is_character) {
            let pair = format!("{previous} {word}");
            visit(&pair, xxh3_64(pair.as_bytes()) as u32);
        } else if !is_character && !is_filler(word) {
            visit(word, stem_digest(word));
        }

        previous = is_character.then_some(word);
    }
}

/// Stemming is slow and words recur, so each slot remembers half of a word's hash beside its digest.
/// That saves 10% of a cold check.
pub fn stem_digest(word: &str) -> u32 {
    // A page of zeros that is read and then written costs two faults, and the second stops every other thread.
    static RECENT: LazyLock<Box<[AtomicU64]>> =
        LazyLock::new(|| (0..SLOTS).map(|_| AtomicU64::new(u64::MAX)).collect());
    const SLOTS: usize = 1 << 14;

    let hash = xxh3_64(word.as_bytes());
    if !may_have_suffix(word) {
        return hash as u32;
    }

    let slot = &RECENT[hash as usize % SLOTS];
    let known = slot.load(Ordering::Relaxed);
    if known >> 32 == hash >> 32 {
        return known as u32;
    }

    let digest = xxh3_64(Stemmer::create(Algorithm::English).stem(word).as_bytes()) as u32;
    slot.store(hash >> 32 << 32 | u64::from(digest), Ordering::Relaxed);
    digest
}

/// Each ending that the stemmer changes closes in one of these ways.
fn may_have_suffix(word: &str) -> bool {
    matches!(
        word.as_bytes(),
        [.., b'e' | b's' | b'y']
            | [.., b'i', b'c']
            | [.., b'e', b'd']
            | [.., b'n', b'g' | b't']
            | [.., b'c' | b'g' | b'l' | b't', b'i']
            | [.., b'a' | b'l' | b'u', b'l']
            | [.., b's', b'm']
            | [.., b'o', b'n']
            | [.., b'e' | b'o', b'r']
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_short_cuts_give_the_stemmers_digest() {
        let stemmer = Stemmer::create(Algorithm::English);
        let letters = || ('a'..='z').chain(['é', '7']);
        let endings =
            Vec::from_iter(letters().flat_map(|one| letters().map(move |last| format!("{one}{last}"))));

        // The start of each of the stemmer's endings, of its exceptions, and of no ending at all.
        let starts =
            "tion ti en an ab ent iz izat at al alis ali fuln ous ousn iv ivi bili b lo ful less ica ici ne \
                      ati eme ed ing i e sk dyi new "
                .split(' ');
        for start in starts.flat_map(|start| [start.to_owned(), format!("generat{start}")]) {
            for word in endings.iter().map(|ending| format!("{start}{ending}")) {
                assert_eq!(stem_digest(&word), xxh3_64(stemmer.stem(&word).as_bytes()) as u32, "{word}");
            }
        }
    }
}
