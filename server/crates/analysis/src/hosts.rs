//! The programs that load skills: where each looks, what it reads and how much it shows a model.

use syntax::text::WorkspacePath;

pub mod claude_code;
pub mod entities;
pub mod homes;
#[cfg(test)]
mod page;
pub mod platforms;
mod table;

pub use table::{ALL, CLAUDE_CODE};

/// A field is empty where the host has no such limit, and also where no source confirms one.
#[derive(Debug)]
pub struct Host {
    /// As written in the settings.
    pub id: &'static str,
    pub name: &'static str,
    /// The release that the facts describe.
    pub release: &'static str,
    /// Whether `tests/run hosts` has held these facts against that release. Otherwise they were only read.
    pub is_observed: bool,
    /// The roots and plugin manifests that nobody would use except for this host.
    pub marks: &'static [&'static str],
    /// The project folders that it searches, the usual one first.
    pub roots: &'static [&'static str],
    /// Its settings can name any folder, and people commonly do that.
    pub takes_any_folder: bool,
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
    /// The skills that come with it, each with the length of its description.
    pub bundled: &'static [(&'static str, usize)],
}

/// What keeps a host from loading a skill.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Skip {
    ByteOrderMark,
    /// It lies in the root itself.
    NoFolder,
    LinkedFile,
    LinkOutOfRoot,
    HiddenFolder,
    ReservedFolder(&'static str),
    Nested,
    /// Nested in one of these folders of another skill.
    NestedIn(&'static [&'static str]),
    /// Anywhere below a folder of this name.
    Below(&'static str),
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
    /// With the host's default model.
    pub usual: usize,
    pub overflow: Overflow,
    /// Where the room grows with the context window, its share; `characters` is then the fallback.
    pub window_percent: Option<usize>,
    pub skills: Option<usize>,
    /// What an entry costs beyond its own text.
    pub overhead: usize,
    pub has_paths: bool,
}

/// What a host does with descriptions that do not all fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overflow {
    DropsWhole,
    DealsOutEvenly,
    CutsToOneLength,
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

pub fn with_id(id: &str) -> Option<&'static Host> {
    ALL.iter().find(|host| host.id == id)
}

/// Those that show skills to a model.
pub fn agents() -> impl Iterator<Item = &'static Host> {
    ALL.iter().filter(|host| !host.is_validator())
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

impl Skip {
    /// Why the host passes over the file, to follow "because", and what to do about it.
    pub fn cause_and_fix(self) -> (String, &'static str) {
        match self {
            Skip::ByteOrderMark => ("it starts with a byte order mark".into(), "Save it as plain UTF-8."),
            Skip::NoFolder => {
                ("it is not in a folder of its own".into(), "Move it into a folder with the skill's name.")
            }
            Skip::LinkedFile => {
                ("it is a symbolic link".into(), "Link the skill's folder instead, or copy the file.")
            }
            Skip::LinkOutOfRoot => (
                "a link leads out of the skills folder".into(),
                "Copy the skill in, or list the target under `skills.load.allowSymlinkTargets`.",
            ),
            Skip::HiddenFolder => ("it is in a hidden folder".into(), "Drop the dot from the folder's name."),
            Skip::ReservedFolder(name) => {
                (format!("the folder name `{name}` is reserved"), "Rename the folder.")
            }
            Skip::Nested | Skip::NestedIn(_) => {
                ("it is inside another skill".into(), "Move it beside that skill.")
            }
            Skip::Below(name) => (format!("it is below `{name}`"), "Move it out of that folder."),
            Skip::BytesOver(limit) => {
                (format!("it is larger than {limit} bytes"), "Move detail into `references/`.")
            }
        }
    }
}

impl Host {
    /// Why it passes over a file that lies too far below `root`, to follow "because".
    pub fn too_deep(&self, root: &str) -> String {
        let limit = match self.depth {
            Some(depth @ 2..) => format!("{depth} folders"),
            _ => "one folder".into(),
        };
        format!("it is more than {limit} below {root}")
    }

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
            let mut roots = self.roots.iter().filter(|root| root.bytes().last() == folder.bytes().last());
            roots.any(|root| match folder.strip_suffix(root) {
                Some(base) => base.is_empty() || (base.ends_with('/') && root.starts_with('.')),
                None => false,
            })
        })
    }
}
