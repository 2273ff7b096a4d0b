//! The long paragraphs, lists and tables of a file, each with a sketch that survives re-wrapping and light edits.

use crate::parse::markdown::Markdown;
use crate::text::lines::lines;
use crate::text::phrase::normalize;
use crate::text::{Span, path};

const MIN_WORDS: usize = 40;
/// Runs of this many words are what two passages share.
const SHINGLE: usize = 4;
const BINS: usize = 64;
const KEYS: usize = 4;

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
pub fn is_conventions(file: &str) -> bool {
    let (name, folder) = (path::file_name(file), path::file_name(path::parent(file)));
    let is_shared = ["conventions", "_conventions", "shared", "_shared"]
        .iter()
        .any(|shared| folder.eq_ignore_ascii_case(shared));
    path::extension(file).is_some_and(|extension| extension.eq_ignore_ascii_case("md"))
        && (is_shared || (name.starts_with('_') && folder == "skills") || name == "CONVENTIONS.md")
}

pub fn find(text: &str, start: usize, body: &Markdown) -> Vec<Passage> {
    let (mut passages, mut open) = (Vec::new(), None::<(Span, Span)>);
    let rest = crate::text::without_bom(&text[start..]);
    for line in lines(rest).map(str::trim_ascii).chain([&text[text.len()..]]) {
        let span = Span::of(line, text);
        let is_prose = !line.is_empty()
            && !line.starts_with('#')
 // The host runs such a line, so it cannot move to another file.
&& !line.starts_with("!`")
            && body.code_block_at(span.start()).is_none()
            && !body.in_comment(span.start());
        if is_prose {
            open = Some((open.map_or(span, |(first, _)| first), span));
        } else if let Some((first_line, last)) = open.take() {
            let span = Span::new(first_line.start(), last.end());
            passages.extend(Sketch::of(span.slice(text)).map(|sketch| Passage { span, first_line, sketch }));
        }
    }
    passages.shrink_to_fit();
    passages
}

impl Sketch {
    fn of(text: &str) -> Option<Sketch> {
        if text.len() < MIN_WORDS * 4 {
            return None;
        }
        let normal = (!text.is_ascii()).then(|| normalize(text));
        let (mut least, mut words, mut word, mut window) = ([u32::MAX; BINS], 0, 0u64, 0u64);
        for &byte in normal.as_deref().unwrap_or(text).as_bytes().iter().chain(b" ") {
            if byte.is_ascii_alphanumeric() || !byte.is_ascii() {
                word = (word ^ u64::from(byte | 0x20)).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(5);
            } else if word != 0 && byte != b'\'' {
                window = window << (64 / SHINGLE)
                    | std::mem::take(&mut word).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> (64 - 64 / SHINGLE);
                words += 1;
                if words < SHINGLE {
                    continue;
                }
                let shingle = (window ^ window >> 31).wrapping_mul(0x94d0_49bb_1331_11eb);
                let bin = &mut least[(shingle >> 58) as usize];
                *bin = (*bin).min((shingle >> 26) as u32);
            }
        }
        // A character of Chinese or Japanese is about half a word.
        let needed = if normal.is_some_and(|normal| normal.chars().count() < words * 3) {
            MIN_WORDS * 2
        } else {
            MIN_WORDS
        };
        (words >= needed).then(|| Sketch {
            bins: least.map(|least| if least == u32::MAX { 0 } else { (least % 255) as u8 + 1 }),
            keys: std::array::from_fn(|key| least.iter().skip(key).step_by(KEYS).copied().min().unwrap_or(0)),
        })
    }

    /// Whether about half of their shingles or more are shared, as with one word in twelve changed.
    pub fn resembles(&self, other: &Sketch) -> bool {
        let filled = self.bins.iter().zip(&other.bins).filter(|(a, b)| **a != 0 || **b != 0);
        filled.clone().filter(|(a, b)| a == b).count() * 100 >= filled.count() * 55
    }
}
