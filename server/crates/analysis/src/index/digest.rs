//! Short stand-ins for values that are only ever compared with their earlier selves.

use std::hash::{Hash, Hasher};

pub fn hash(subject: impl Hash) -> u64 {
    let mut hasher = Chained(0);
    subject.hash(&mut hasher);
    hasher.0
}

/// A weak hash would let an edit pass for no change.
struct Chained(u64);

impl Hasher for Chained {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = xxhash_rust::xxh3::xxh3_64_with_seed(bytes, self.0);
    }

    /// Ends every string, so it must be cheap.
    fn write_u8(&mut self, byte: u8) {
        self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(32);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
