//! The words that carry a text's meaning, reduced to their stems.

use std::sync::atomic::{AtomicU64, Ordering};

use rust_stemmers::{Algorithm, Stemmer};
use xxhash_rust::xxh3::xxh3_64;

use super::phrase::{is_unspaced, normalize};

/// English and Chinese function words, and those with which any description addresses the agent.
#[rustfmt::skip]
pub fn is_filler(word: &str) -> bool {
    matches!(word,
        "a" | "about" | "across" | "after" | "again" | "all" | "also" | "an" | "and" | "any" | "are" | "as" | "ask"
        | "asked" | "asks" | "at" | "be" | "before" | "but" | "by" | "can" | "could" | "do" | "does" | "each" | "e"
        | "etc" | "even" | "every" | "for" | "from" | "g" | "get" | "has" | "have" | "help" | "helps" | "how" | "i"
        | "if" | "in" | "including" | "into" | "is" | "it" | "its" | "just" | "like" | "me" | "mentions" | "more"
        | "my" | "need" | "needs" | "no" | "not" | "now" | "of" | "on" | "or" | "other" | "our" | "out" | "please"
        | "says" | "should" | "skill" | "so" | "some" | "such" | "than" | "that" | "the" | "their" | "them" | "then"
        | "there" | "these" | "they" | "this" | "to" | "trigger" | "triggers" | "up" | "use" | "used" | "user"
        | "users" | "uses" | "using" | "via" | "want" | "wants" | "was" | "we" | "what" | "when" | "whenever"
        | "where" | "which" | "who" | "why" | "will" | "with" | "would" | "you" | "your"
        | "帮" | "我" | "你" | "请" | "这" | "那" | "个" | "的" | "了" | "吗" | "呢" | "吧"
    )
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
    for word in normal.split(' ').filter(|word| !word.is_empty()) {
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
fn stem_digest(word: &str) -> u32 {
    static RECENT: [AtomicU64; 1 << 16] = [const { AtomicU64::new(0) }; 1 << 16];
    let hash = xxh3_64(word.as_bytes());
    if !may_have_suffix(word) {
        return hash as u32;
    }
    let slot = &RECENT[hash as usize % RECENT.len()];
    let known = slot.load(Ordering::Relaxed);
    if known >> 32 == hash >> 32 {
        return known as u32;
    }
    let digest = xxh3_64(Stemmer::create(Algorithm::English).stem(word).as_bytes()) as u32;
    slot.store(hash >> 32 << 32 | u64::from(digest), Ordering::Relaxed);
    digest
}

/// Each ending that the stemmer changes closes with one of these letters.
fn may_have_suffix(word: &str) -> bool {
    matches!(
        word.as_bytes(),
        [.., b'c' | b'd' | b'e' | b'g' | b'i' | b'l' | b'm' | b'n' | b'r' | b's' | b't' | b'y']
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_short_cuts_give_the_stemmers_digest() {
        let stemmer = Stemmer::create(Algorithm::English);
        let words = normalize(include_str!("../facts/fields.rs"));
        for word in words.split(' ') {
            for word in ('a'..='z').chain(['é', '7']).map(|last| format!("{word}{last}")) {
                assert_eq!(stem_digest(&word), xxh3_64(stemmer.stem(&word).as_bytes()) as u32, "{word}");
            }
        }
    }
}
