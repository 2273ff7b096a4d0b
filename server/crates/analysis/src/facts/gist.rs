//! What a skill is about, in a form by which similar skills can be looked up (MinHash).

use super::triggers::exclusions;
use syntax::text::{abbreviations, stems};

/// Two skills that share half their stems share one of these bands 93 times in 100.
pub const BANDS: usize = 20;
const ROWS: usize = 3;
const MIN_SHARED: usize = 4;

#[derive(Debug, Default, Hash)]
pub struct Gist {
    /// Of its name and description, sorted.
    pub stems: Box<[u32]>,
    /// Of its name alone, if that has several or can be abbreviated.
    named: Box<[u32]>,
}

/// Enough of a gist to rule out most others, and small enough that those of all skills stay in the processor's cache.
#[derive(Clone, Copy, Default)]
pub struct Silhouette {
    /// A bit for each stem. Some share one.
    stems: [u64; 3],
    count: u32,
    name: u32,
}

impl Silhouette {
    /// Whether their gists may resemble each other, or have one name.
    pub fn may_be_like(&self, other: &Silhouette) -> bool {
        let own =
            |a: &Self, b: &Self| a.stems.iter().zip(b.stems).map(|(a, b)| (a & !b).count_ones()).sum::<u32>();
        let most_shared = (self.count - own(self, other)).min(other.count - own(other, self));

        share_half(most_shared as usize, (self.count + other.count) as usize)
            || (self.name != 0 && self.name == other.name)
    }
}

impl Gist {
    pub fn new(name: &str, description: &str) -> Gist {
        let name = abbreviations::written_out(name);
        let description = &description[..description.floor_char_boundary(4096)];
        let (mut wanted, mut from) = (format!("{name} "), 0);
        for clause in exclusions(description) {
            wanted += &description[from..clause.start()];
            from = clause.end();
        }

        let named = stems::digests(&name);
        let is_telling = (named.len() > 1 && named.len() == name.split(' ').count())
            || abbreviations::has_short_form(&name);
        Gist {
            stems: stems::digests(&(wanted + &description[from..])).into(),
            named: if is_telling { named.into() } else { Box::default() },
        }
    }

    pub fn silhouette(&self) -> Silhouette {
        let mut stems = [0; 3];
        self.stems.iter().for_each(|stem| stems[(stem >> 6) as usize % 3] |= 1 << (stem % 64));

        let name = self.named.first().map_or(0, |_| (joined(self.named.iter().copied()) >> 32) as u32 | 1);
        Silhouette { stems, count: self.stems.len() as u32, name }
    }

    pub fn resembles(&self, other: &Gist) -> bool {
        let shared = stems::shared(&self.stems, &other.stems);
        shared >= MIN_SHARED && share_half(shared, self.stems.len() + other.stems.len())
    }

    pub fn has_the_name_of(&self, other: &Gist) -> bool {
        !self.named.is_empty() && self.named == other.named
    }

    /// Similar skills are likely to share one, and others are not.
    pub fn bands(&self) -> impl Iterator<Item = u64> {
        // Sixteen signed bits are what every processor can take eight at a time.
        let mut least = [i16::MAX; BANDS * ROWS];
        for &stem in &self.stems {
            for (least, multiplier) in least.iter_mut().zip(&MULTIPLIERS) {
                *least = (*least).min((stem as i16 ^ multiplier.rotate_left(7)).wrapping_mul(*multiplier));
            }
        }

        let count = if self.stems.len() < MIN_SHARED { 0 } else { BANDS };
        let described = (0..count).map(move |band| {
            joined(least[band * ROWS..][..ROWS].iter().map(|&row| row as u32).chain([band as u32]))
        });
        described.chain((!self.named.is_empty()).then(|| joined(self.named.iter().copied())))
    }
}

/// Whether two gists share half of their distinct stems. `total` counts a shared one twice.
fn share_half(shared: usize, total: usize) -> bool {
    shared * 2 >= total - shared
}

const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

/// Odd and unrelated, so that each orders the stems in another way.
const MULTIPLIERS: [i16; BANDS * ROWS] = {
    let (mut multipliers, mut at, mut state) = ([0; BANDS * ROWS], 0, GOLDEN);
    while at < multipliers.len() {
        state = (state ^ (state >> 29)).wrapping_mul(GOLDEN);
        multipliers[at] = (state >> 48) as i16 | 1;
        at += 1;
    }
    multipliers
};

fn joined(parts: impl Iterator<Item = u32>) -> u64 {
    parts.fold(0, |joined: u64, part| (joined.rotate_left(23) ^ u64::from(part)).wrapping_mul(GOLDEN))
}

#[cfg(test)]
mod tests {
    use proptest::collection::btree_set;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn a_silhouette_rules_out_no_gist_that_is_alike(
            shared in btree_set(0..2000u32, 0..40),
            own in [btree_set(0..2000u32, 0..20), btree_set(0..2000u32, 0..20)],
            names in [0..3u32, 0..3u32],
        ) {
            let [one, other] =
                [0, 1].map(|at| Gist { stems: shared.union(&own[at]).copied().collect(), named: (0..names[at]).collect() });

            let is_alike = one.resembles(&other) || one.has_the_name_of(&other);
            prop_assert!(!is_alike || one.silhouette().may_be_like(&other.silhouette()));
        }
    }

    #[test]
    fn a_silhouette_rules_out_a_gist_about_something_else() {
        let [tides, tea] =
            [("tides", "Reads the tide tables of a harbour."), ("tea", "Steeps green leaves in hot water.")]
                .map(|(name, description)| Gist::new(name, description).silhouette());
        assert!(!tides.may_be_like(&tea));
    }
}
