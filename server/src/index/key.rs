//! The keys by which facts are joined and readers are found.

use std::hash::{Hash, Hasher};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Topic {
    /// Anything in one file.
    File,
    /// The existence of a path on disk.
    Path,
    /// Who has `scripts/x`.
    Bundled,
    /// The set of all skills' paths.
    Skills,
    /// The skills of a catalog, marked with what the catalog's counts depend on.
    Member,
    /// The document at a path.
    Document,
    /// The skills that answer to a name.
    Name,
    /// The documents with one text or one real path.
    Content,
    /// A skill's group of copies.
    Copies,
    /// Within a catalog, the skills that have a trigger.
    Phrase,
    /// Within a catalog, the files that assign a lane.
    Lane,
    /// Within a catalog, the files whose lane matrix names a skill.
    Matrix,
    /// One resolver's resolved targets.
    Links,
    /// The resolvers that route or name a skill.
    Routes,
    /// The resolvers whose prose has a word.
    Word,
    /// The resolvers that govern a catalog.
    Governor,
    /// The files that share a hash of a description or passage with one file.
    Likeness,
    /// The files at or below a folder.
    Listing,
    /// The proposals about a skill.
    Reports,
    /// The crontabs and workflows.
    Schedules,
    /// A catalog's counts.
    Catalog,
}

/// A topic in the top byte over a hash of the subject.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key(u64);

impl Key {
    pub fn new(topic: Topic, subject: impl Hash) -> Key {
        Key((topic as u64) << 56 | hash(subject) >> 8)
    }

    pub fn is(self, topic: Topic) -> bool {
        self.0 >> 56 == topic as u64
    }
}

pub fn hash(subject: impl Hash) -> u64 {
    let mut hasher = Chained(0);
    subject.hash(&mut hasher);
    hasher.0
}

/// Keys are compared by hash alone, so a weak hash would join unrelated facts.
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
