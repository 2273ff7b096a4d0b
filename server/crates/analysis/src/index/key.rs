//! The keys by which facts are joined and readers are found.
//!
//! A key is a topic and a subject. Subjects are interned: each distinct one gets a number, so two keys
//! are equal exactly when what they stand for is. Names and paths are the same however their accents are encoded.

mod by_key;
mod numbers;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::FileId;
use crate::facts::resolver::Word;
pub use by_key::ByKey;
use numbers::Numbers;
use syntax::text::WorkspacePath;
use syntax::text::accents::composed;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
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
    /// The `SKILL.md` in a folder, however it is spelled.
    SkillFile,
    /// The skills that answer to a name.
    Name,
    /// The documents with one text or one real path.
    Content,
    /// A skill's group of copies.
    Copies,
    /// Within a catalog, the skills that have a trigger of several words.
    Phrase,
    /// The same for one word.
    OneWord,
    /// Whether a skill has ever shared a trigger or a name with another.
    Contested,
    /// Within a catalog, the files that assign a lane.
    Lane,
    /// Within a catalog, the files that assign a lane with this likeness.
    LaneLikeness,
    /// Within a catalog, the files whose lane matrix names a skill.
    Matrix,
    /// One resolver's resolved targets.
    Links,
    /// The resolvers that route or name a skill.
    Routes,
    /// The resolvers whose prose has the words of one pile.
    Word,
    /// The resolvers that govern a catalog.
    Resolvers,
    /// The files with a reference that is spelled like a skill's name.
    Referrers,
    /// The pages that may be a subagent or a command of this name.
    Entity,
    /// The pages that may be a subagent or a command.
    Entities,
    /// The manifests with a plugin of this name.
    Plugin,
    /// The manifests with a plugin in this folder.
    PluginFolder,
    /// The lock files that record a skill as installed.
    Locked,
    /// The resolvers that lead to a folder of skills, or to a page that lists some.
    LedTo,
    /// The files that share a hash of a description or passage with one file.
    Similarity,
    /// The files at or below a folder.
    Listing,
    /// The proposals about a skill.
    Reports,
    /// The crontabs and workflows.
    Schedules,
    /// The files that may define an agent.
    Agents,
    /// The files that name a script with this stem.
    ScriptMentions,
    /// A catalog's counts.
    Catalog,
}

impl Topic {
    pub fn of_trigger(normal: &str) -> Topic {
        if normal.bytes().any(|byte| byte == b' ') { Topic::Phrase } else { Topic::OneWord }
    }

    /// Which table numbers its subjects. Some topics are asked about for every skill and posted under by few. Their
    /// table stays in the processor's cache, where each look into the other waits for memory.
    fn table(self) -> usize {
        use Topic::*;
        usize::from(matches!(
            self,
            OneWord
                | Lane
                | LaneLikeness
                | Matrix
                | Entity
                | Plugin
                | PluginFolder
                | Locked
                | LedTo
                | Reports
        ))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key {
    pub topic: Topic,
    subject: u32,
    is_head: bool,
}

impl Key {
    /// How many postings a key's head has: room for those that a finding names, and for some that it passes over.
    pub const HEAD: usize = 32;

    /// Stands for the first of this key's postings only.
    pub fn head(self) -> Key {
        Key { is_head: true, ..self }
    }

    /// A file has its number already.
    pub fn of_file(topic: Topic, file: FileId) -> Key {
        Key { topic, subject: file.0, is_head: false }
    }
}

type Spelling = SmallVec<[u8; 128]>;

/// What a key can be about. Within one topic, all subjects are of one type.
pub trait Subject {
    /// Its number if it has one of its own, and else the bytes to intern.
    fn identify<T>(&self, by_number: impl FnOnce(u32) -> T, by_bytes: impl FnOnce(&[u8]) -> T) -> T;
}

impl Subject for FileId {
    fn identify<T>(&self, by_number: impl FnOnce(u32) -> T, _: impl FnOnce(&[u8]) -> T) -> T {
        by_number(self.0)
    }
}

impl Subject for () {
    fn identify<T>(&self, by_number: impl FnOnce(u32) -> T, _: impl FnOnce(&[u8]) -> T) -> T {
        by_number(0)
    }
}

/// A resolver has thousands, and next to none is ever asked for. So they share keys, and their marks tell them apart.
impl Subject for Word {
    fn identify<T>(&self, by_number: impl FnOnce(u32) -> T, _: impl FnOnce(&[u8]) -> T) -> T {
        by_number(self.pile())
    }
}

impl Subject for &[u8] {
    fn identify<T>(&self, _: impl FnOnce(u32) -> T, by_bytes: impl FnOnce(&[u8]) -> T) -> T {
        by_bytes(self)
    }
}

impl Subject for &str {
    fn identify<T>(&self, _: impl FnOnce(u32) -> T, by_bytes: impl FnOnce(&[u8]) -> T) -> T {
        by_bytes(composed(self).as_bytes())
    }
}

impl Subject for &WorkspacePath {
    fn identify<T>(&self, _: impl FnOnce(u32) -> T, by_bytes: impl FnOnce(&[u8]) -> T) -> T {
        by_bytes(composed(self).as_bytes())
    }
}

/// Some words within a catalog.
impl Subject for (&WorkspacePath, &str) {
    fn identify<T>(&self, _: impl FnOnce(u32) -> T, by_bytes: impl FnOnce(&[u8]) -> T) -> T {
        // No text has this byte, so the two parts cannot run into each other.
        let mut spelling = Spelling::from_slice(composed(self.0).as_bytes());
        spelling.push(0xff);
        spelling.extend_from_slice(composed(self.1).as_bytes());
        by_bytes(&spelling)
    }
}

/// Gives each subject its number.
#[derive(Default)]
pub struct Keys {
    tables: [Numbers; 2],
    /// How many subjects the last sweep left.
    kept: usize,
}

impl Keys {
    /// For a first scan.
    pub fn reserve(&mut self, subjects: usize) {
        self.tables[0].reserve(subjects);
    }

    /// Checks call this from several threads. Nothing may be posted under the key before [`Keys::settle`].
    pub fn key(&self, topic: Topic, subject: impl Subject) -> Key {
        let subject = subject.identify(|number| number, |bytes| self.tables[topic.table()].of(bytes));
        Key { topic, subject, is_head: false }
    }

    /// A key to post under at once.
    pub fn settled(&mut self, topic: Topic, subject: impl Subject) -> Key {
        let subject = subject.identify(|number| number, |bytes| self.tables[topic.table()].settled(bytes));
        Key { topic, subject, is_head: false }
    }

    pub fn settle(&mut self) {
        self.tables.iter_mut().for_each(Numbers::settle);
    }

    /// `None` for a subject that is not settled, and so has nothing posted under it.
    pub fn find(&self, topic: Topic, subject: impl Subject) -> Option<Key> {
        let subject = subject.identify(Some, |bytes| self.tables[topic.table()].find(bytes))?;
        Some(Key { topic, subject, is_head: false })
    }

    /// Each half-typed word leaves a subject behind. Once they have doubled, those not in use are forgotten.
    pub fn sweep<I: Iterator<Item = Key>>(&mut self, in_use: impl FnOnce() -> I) {
        const LEAST: usize = 4096;

        self.settle();
        if self.kept > 0 && self.count() > 2 * self.kept + LEAST {
            let in_use: FxHashSet<_> = in_use().map(|key| (key.topic.table(), key.subject)).collect();
            for (table, numbers) in self.tables.iter_mut().enumerate() {
                numbers.retain(|number| in_use.contains(&(table, number)));
            }
        } else if self.kept > 0 {
            return;
        }
        self.kept = self.count();
    }

    fn count(&self) -> usize {
        self.tables.iter().map(Numbers::count).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_parts_of_a_subject_are_kept_apart() {
        let keys = Keys::default();

        assert_eq!(
            keys.key(Topic::Phrase, (WorkspacePath::new("a"), "bc")),
            keys.key(Topic::Phrase, (WorkspacePath::new("a"), "bc"))
        );
        assert_ne!(
            keys.key(Topic::Phrase, (WorkspacePath::new("a"), "bc")),
            keys.key(Topic::Phrase, (WorkspacePath::new("ab"), "c"))
        );
    }

    #[test]
    fn a_subject_keeps_its_number_when_it_is_settled() {
        let mut keys = Keys::default();
        let read = keys.key(Topic::Name, "tides");

        assert_ne!(keys.settled(Topic::Name, "charts"), read);
        assert_eq!(keys.settled(Topic::Name, "tides"), read);
        assert_eq!(keys.key(Topic::Name, "tides"), read);
        assert_eq!(keys.find(Topic::Name, "tides"), Some(read));
    }

    #[test]
    fn a_sweep_forgets_only_what_is_unused() {
        let mut keys = Keys::default();
        let kept = keys.key(Topic::Name, "kept");
        keys.sweep(std::iter::empty);

        (0..5000).for_each(|number| _ = keys.key(Topic::Name, &*number.to_string()));
        keys.sweep(|| std::iter::once(kept));

        assert_eq!(keys.find(Topic::Name, "kept"), Some(kept));
        assert_eq!(keys.find(Topic::Name, "4999"), None);
    }
}
