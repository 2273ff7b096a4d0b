//! Finds short runs of bytes that are frequent, or that come in several spellings. A library's search starts afresh
//! after each one, which costs more than the looking.

pub use wide::u8x16;

const BLOCK: usize = 64;
/// With room to look ahead from a block's last byte.
const WINDOW: usize = BLOCK + 8;

/// Each offset at which `fit` is true of the next few bytes. It is asked of sixteen offsets at once, and sees zeros
/// past the end.
#[inline]
pub fn places<const LENGTH: usize>(
    text: &str,
    fit: impl Fn([u8x16; LENGTH]) -> u8x16,
) -> impl Iterator<Item = usize> {
    let (mut next, mut found) = (0, 0u64);

    std::iter::from_fn(move || {
        while found == 0 {
            let rest = text.as_bytes().get(next..).filter(|rest| !rest.is_empty())?;
            next += BLOCK;

            found = match rest.first_chunk() {
                Some(window) => in_block(window, &fit),
                None => in_block(&padded(rest), &fit) & u64::MAX >> BLOCK.saturating_sub(rest.len()),
            };
        }

        let at = next - BLOCK + found.trailing_zeros() as usize;
        found &= found - 1;
        Some(at)
    })
}

/// The first place of any of these bytes, for one that is seldom more than a line away.
#[inline(always)]
pub fn first_of<const COUNT: usize>(wanted: [u8; COUNT], bytes: &[u8]) -> Option<usize> {
    let (blocks, rest) = bytes.as_chunks::<16>();

    for (number, block) in blocks.iter().enumerate() {
        let block = u8x16::from_array(*block);
        let found = wanted.iter().fold(u8x16::splat(0), |found, &byte| found | is(block, byte)).to_bitmask();
        if found != 0 {
            return Some(number * 16 + found.trailing_zeros() as usize);
        }
    }

    let is_wanted = |byte: &u8| wanted.iter().fold(false, |is_one, other| is_one | (other == byte));
    Some(blocks.len() * 16 + rest.iter().position(is_wanted)?)
}

/// Each place of a few ASCII letters, which are given in lower case.
#[inline]
pub fn in_any_case<const LENGTH: usize>(text: &str, word: &[u8; LENGTH]) -> impl Iterator<Item = usize> {
    let fit = move |bytes: [u8x16; LENGTH]| {
        let letters = bytes.iter().zip(word).map(|(&byte, &letter)| is(byte | u8x16::splat(0x20), letter));
        letters.fold(u8x16::splat(0xff), |all, fits| all & fits)
    };
    places(text, fit)
}

#[inline(always)]
fn in_block<const LENGTH: usize>(window: &[u8; WINDOW], fit: &impl Fn([u8x16; LENGTH]) -> u8x16) -> u64 {
    let sixteen = |at: usize| u8x16::from_array(padded(&window[at..at + 16]));
    let part =
        |at: usize| u64::from(fit(std::array::from_fn(|ahead| sixteen(at + ahead))).to_bitmask()) << at;
    part(0) | part(16) | part(32) | part(48)
}

#[inline(always)]
pub fn is(bytes: u8x16, wanted: u8) -> u8x16 {
    bytes.simd_eq(u8x16::splat(wanted))
}

#[inline(always)]
pub fn is_between(bytes: u8x16, first: u8, last: u8) -> u8x16 {
    (bytes - u8x16::splat(first)).simd_lt(u8x16::splat(last - first + 1))
}

/// The first bytes, filled up with zeros.
#[inline(always)]
pub fn padded<const LENGTH: usize>(bytes: &[u8]) -> [u8; LENGTH] {
    bytes.first_chunk().copied().unwrap_or_else(|| {
        let mut padded = [0; LENGTH];
        padded[..bytes.len()].copy_from_slice(bytes);
        padded
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn places_are_the_same_wherever_a_block_or_the_text_ends() {
        for (before, after) in (0..140).flat_map(|before| (0..80).map(move |after| (before, after))) {
            let text = format!("{}.A.é.a{}.", "-".repeat(before), "-".repeat(after));

            let found = places(&text, |[dot, next]| is(dot, b'.') & is_between(next, b'A', b'z'));
            assert_eq!(Vec::from_iter(found), [before, before + 5]);
            assert_eq!(places(&text, |[byte]| is_between(byte, 0, b' ')).next(), None);

            assert_eq!(Vec::from_iter(in_any_case(&text, b"a")), [before + 1, before + 6]);
            assert_eq!(first_of(*b"aA", text.as_bytes()), Some(before + 1));
            assert_eq!(first_of(*b"\0 ", text.as_bytes()), None);
        }
    }
}
