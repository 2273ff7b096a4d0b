//! The programs that load skills: where each looks, what it reads and how much it shows a model.

use syntax::text::WorkspacePath;

#[cfg(test)]
mod page;
mod table;

pub use table::ALL;

/// A field is empty where the host has no such limit, and also where no source confirms one.
#[derive(Debug)]
pub struct Host {
    /// As written in the settings.
    pub id: &'static str,
    pub name: &'static str,
    /// The release that the facts describe.
    pub release: &'static str,
    /// The project folders that it searches, the usual one first.
    pub roots: &'static [&'static str],
    /// How many folders below a root a `SKILL.md` may be.
    pub depth: Option<usize>,
    pub skips: &'static [Skip],
    /// The top-level frontmatter keys that it reads.
    pub keys: &'static [&'static str],
    pub other_keys: OtherKeys,
    /// What it replaces with the skill's folder.
    pub variable: Option<&'static str>,
    /// How many characters of a description the model sees.
    pub shown: Option<usize>,
    pub listing: Option<Listing>,
}

/// What keeps a host from loading a skill.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Skip {
    ByteOrderMark,
    LinkedFile,
    LinkOutOfRoot,
    HiddenFolder,
    ReservedFolder(&'static str),
    Nested,
    /// Nested in one of these folders of another skill.
    NestedIn(&'static [&'static str]),
    BytesOver(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OtherKeys {
    Unconfirmed,
    Ignored,
    Rejected,
}

/// The room for all names and descriptions in the model's prompt.
#[derive(Clone, Copy, Debug)]
pub struct Listing {
    pub characters: usize,
    /// Where the room grows with the context window, its share; `characters` is then the fallback.
    pub window_percent: Option<usize>,
    pub skills: Option<usize>,
    /// What an entry costs beyond its own text.
    pub overhead: usize,
    pub has_paths: bool,
}

pub const IDS: [&str; ALL.len()] = {
    let mut ids = [""; ALL.len()];
    let mut at = 0;
    while at < ids.len() {
        ids[at] = ALL[at].id;
        at += 1;
    }
    ids
};

/// The hosts with these ids, in the table's order.
pub fn named(ids: &[String]) -> impl Iterator<Item = &'static Host> {
    ALL.iter().filter(|host| ids.iter().any(|id| id == host.id))
}

/// The hosts and tools that are confirmed to read a frontmatter key.
pub fn readers_of(key: &str) -> Vec<&'static str> {
    let hosts = ALL.iter().filter(|host| !host.is_validator()).map(|host| (host.name, host.keys));
    hosts.chain(table::TOOLS).filter(|(_, keys)| keys.contains(&key)).map(|(name, _)| name).collect()
}

/// Whether a folder is one that some host loads skills from by itself, such as `.claude/skills`.
pub fn is_agents_root(folder: &WorkspacePath) -> bool {
    let own = || ALL.iter().flat_map(|host| host.roots).filter(|root| root.starts_with('.'));
    folder.file_name().starts_with("skill")
        && own()
            .any(|root| folder.strip_suffix(root).is_some_and(|base| base.is_empty() || base.ends_with('/')))
}

impl Host {
    pub fn reads(&self, key: &str) -> bool {
        self.keys.contains(&key)
    }

    /// It judges a file, and shows nothing to a model.
    pub fn is_validator(&self) -> bool {
        self.other_keys == OtherKeys::Rejected
    }

    /// The innermost of its roots that holds a file. A plain `skills` is a root only at the top, since
    /// deeper down it is somebody's source folder.
    pub fn root_of<'a>(&self, file: &'a WorkspacePath) -> Option<&'a WorkspacePath> {
        file.parent().ancestors().find(|folder| {
            self.roots.iter().any(|root| match folder.strip_suffix(root) {
                Some(base) => base.is_empty() || (base.ends_with('/') && root.starts_with('.')),
                None => false,
            })
        })
    }
}
