//! The long paragraphs, lists and tables of a file, each with a sketch that survives re-wrapping and light edits.

use smallvec::SmallVec;

use syntax::parse::markdown::Markdown;
use syntax::text::lines::lines;
use syntax::text::phrase::normalize;
use syntax::text::places::{is_between, padded, u8x16};
use syntax::text::{Span, WorkspacePath};

const MIN_WORDS: usize = 40;
/// Runs of this many words are what two passages share.
const SHINGLE: usize = 4;
const BINS: usize = 64;
pub const KEYS: usize = 4;

#[derive(Debug)]
pub struct Passage {
    pub span: Span,
    pub first_line: Span,
    pub sketch: Sketch,
}

/// One-permutation MinHash: the least shingle of each bin.
#[derive(Debug, Hash)]
pub struct Sketch {
    /// Zero is an empty bin.
    bins: [u8; BINS],
    /// The least shingle of each quarter. A copy very likely has one of them too.
    pub keys: [u32; KEYS],
}

/// Whether skills are meant to refer to this file for what they share.
pub fn is_conventions(file: &WorkspacePath) -> bool {
    let (name, folder) = (file.file_name(), file.parent().file_name());
    let is_shared = ["conventions", "_conventions", "shared", "_shared"]
        .iter()
        .any(|shared| folder.eq_ignore_ascii_case(shared));
    file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("md"))
        && (is_shared || (name.starts_with('_') && folder == "skills") || name == "CONVENTIONS.md")
}

pub fn find(text: &str, start: usize, body: &Markdown) -> Vec<Passage> {
    let (mut passages, mut open) = (SmallVec::<[Passage; 32]>::new(), None::<(Span, Span)>);
    let rest = syntax::text::without_bom(&text[start..]);
    lines(rest).map(str::trim_ascii).chain([&text[text.len()..]]).for_each(|line| {
        let span = Span::of(line, text);

        // The host runs a line that opens with "!`", so it cannot move to another file.
        let is_prose = !line.is_empty()
            && !line.starts_with('#')
            && !line.starts_with("!`")
            && body.code_block_at(span.start()).is_none()
            && !body.in_comment(span.start());

        if is_prose {
            open = Some((open.map_or(span, |(first, _)| first), span));
        } else if let Some((first_line, last)) = open.take() {
            let span = Span::new(first_line.start(), last.end());
            passages.extend(Sketch::of(span.slice(text)).map(|sketch| Passage { span, first_line, sketch }));
        }
    });

    passages.into_boxed_slice().into()
}

impl Sketch {
    fn of(text: &str) -> Option<Sketch> {
        if text.len() < MIN_WORDS * 4 {
            return None;
        }

        let has_other_letters =
            !text.is_ascii() && text.chars().any(|c| !c.is_ascii() && c.is_alphanumeric());
        let normal = has_other_letters.then(|| normalize(text));
        let (mut least, mut words, mut window) = ([u32::MAX; BINS], 0, 0u64);
        each_word(normal.as_deref().unwrap_or(text).as_bytes(), has_other_letters, |word| {
            window = (window << (64 / SHINGLE))
                + (word.wrapping_mul(0xbf58_476d_1ce4_e5b9) >> (64 - 64 / SHINGLE));
            words += 1;

            if words >= SHINGLE {
                let shingle = (window ^ window >> 31).wrapping_mul(0x94d0_49bb_1331_11eb);
                let bin = &mut least[(shingle >> 58) as usize];
                *bin = (*bin).min((shingle >> 26) as u32);
            }
        });

        // A character of Chinese or Japanese is about half a word.
        let needed = if normal.is_some_and(|normal| normal.chars().count() < words * 3) {
            MIN_WORDS * 2
        } else {
            MIN_WORDS
        };
        if words < needed {
            return None;
        }

        let keys = least
            .as_chunks::<KEYS>()
            .0
            .iter()
            .fold([u32::MAX; KEYS], |keys, next| std::array::from_fn(|at| keys[at].min(next[at])));

        let bins = least.map(|least| (least as u8).max(1) * u8::from(least != u32::MAX));
        Some(Sketch { bins, keys })
    }

    /// Whether about half of their shingles or more are shared, as with one word in twelve changed.
    pub fn resembles(&self, other: &Sketch) -> bool {
        let (mut filled, mut same) = (0u8, 0u8);
        for (&a, &b) in self.bins.iter().zip(&other.bins) {
            filled += u8::from(a | b != 0);
            same += u8::from((a == b) & (a != 0));
        }
        u32::from(same) * 100 >= u32::from(filled) * 55
    }
}

/// Visits the first eight bytes of each word, without case. Words are found a block at a time, with no
/// branch for each byte, which saves 14% of a cold check.
#[inline(always)]
fn each_word(text: &[u8], has_other_letters: bool, mut visit: impl FnMut(u64)) {
    // A word that starts within the stride has its first eight bytes in the block.
    const STRIDE: usize = 56;
    const LOWER_CASE: u64 = u64::from_le_bytes([0x20; 8]);
    let mut is_in_word = 0;

    for base in (0..text.len()).step_by(STRIDE) {
        let block: &[u8; 72] = match text[base..].first_chunk() {
            Some(block) => block,
            None => &padded(&text[base..]),
        };

        let mut letters = 0;
        for (at, sixteen) in block.as_chunks::<16>().0.iter().enumerate() {
            let bytes = u8x16::from_array(*sixteen);
            let lower = bytes | u8x16::splat(0x20);
            let ascii = (is_between(lower, b'a', b'z') | is_between(bytes, b'0', b'9')).to_bitmask();
            let other = if has_other_letters { bytes.simd_gt(u8x16::splat(0x7f)).to_bitmask() } else { 0 };

            letters |= u64::from(ascii | other) << (at * 16);
        }

        let mut starts = letters & !(letters << 1 | is_in_word) & ((1 << STRIDE) - 1);
        while starts != 0 {
            let at = starts.trailing_zeros() as usize % 64;
            starts &= starts - 1;
            let eight = u64::from_le_bytes(padded(&block[at..at + 8]));
            visit((eight | LOWER_CASE) & WORD_MASKS[(letters >> at) as u8 as usize]);
        }

        is_in_word = letters >> (STRIDE - 1) & 1;
    }
}

/// By which of eight bytes are letters, the bytes before the first that is none.
static WORD_MASKS: [u64; 256] = {
    let (mut masks, mut letters) = ([0; 256], 0);
    while letters < masks.len() {
        masks[letters] = ((1u128 << (8 * letters.trailing_ones())) - 1) as u64;
        letters += 1;
    }
    masks
};

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_the_same_wherever_a_block_ends() {
        for indent in 0..130 {
            let text = format!("{}Steep, 3 min: rooibos-INFUSIONS é", " ".repeat(indent));
            let mut words = Vec::new();
            each_word(text.as_bytes(), true, |word| words.push(word));
            let wanted = [&b"steep"[..], b"3", b"min", b"rooibos", b"infusion", b"\xe3\xa9"];
            assert_eq!(words, wanted.map(|word| u64::from_le_bytes(padded(word))), "after {indent}");
        }
    }
}
