//! One file that skillsight reads: where it is, and its facts.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::digest::hash;
use crate::disk::{Disk, MAX_FILE_BYTES, ReadError};
use crate::facts::anchors::Anchors;
use crate::facts::resolver::retyped::Earlier;
use crate::facts::skill::Skill;
use crate::facts::{Facts, Kind};
use crate::hosts;
use crate::listing::Entry;
use syntax::parse::markdown::Markdown;
use syntax::text::accents::are_same;
use syntax::text::decode::Encoding;
use syntax::text::lines::Source;
use syntax::text::without_line_breaks;
use syntax::text::{WorkspacePath, WorkspacePathBuf, path, without_bom};

/// Where a file really is, when a link leads to it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum LinkTarget {
    Inside(WorkspacePathBuf),
    /// Such a file is checked, but never written or quoted.
    Outside(PathBuf),
}

impl LinkTarget {
    pub fn new(root: &Path, real: PathBuf) -> LinkTarget {
        WorkspacePath::from_root(root, &real).map_or(LinkTarget::Outside(real), LinkTarget::Inside)
    }
}

#[derive(Debug)]
pub struct Document {
    pub path: WorkspacePathBuf,
    pub kind: Kind,
    pub link: Option<LinkTarget>,
    /// As saved on disk, whatever an open buffer holds.
    pub encoding: Encoding,
    pub facts: Facts,
    text_hash: u64,
    /// The same for texts that differ only in their line endings.
    pub copy_hash: u64,
    pub text_length: usize,
    /// The name of its folder; for a file at the root, the root's.
    pub folder_name: Box<str>,
    catalog_length: usize,
    /// Closed files keep no text until a finding or a fix needs it.
    source: OnceLock<Arc<Source>>,
    /// Kept along with `source`, for the many fixes that each read the words round one reference.
    body: OnceLock<Arc<Markdown>>,
    /// The anchors of its headings, once a link leads to one.
    pub(super) anchors: OnceLock<Arc<Anchors>>,
    /// What each host makes of it, in the table's order, once somebody asks.
    pub(super) readings: OnceLock<Box<[OnceLock<Box<Entry>>; hosts::IDS.len()]>>,
}

pub enum Content<'a> {
    Saved(&'a str, Encoding),
    /// For a resolver, with what it was before this edit.
    Buffer(Arc<str>, Encoding, Option<Box<Earlier>>),
    Unreadable(String),
}

impl Document {
    pub fn new(
        root: &Path,
        path: WorkspacePathBuf,
        kind: Kind,
        link: Option<LinkTarget>,
        content: Content,
    ) -> Document {
        let file = &*path;
        let read = |text: &str, earlier: Option<Box<Earlier>>| {
            let facts = catch_unwind(AssertUnwindSafe(|| {
                #[cfg(test)]
                assert!(!file.contains("panics-in-reading"), "as the test asks");
                match earlier {
                    Some(earlier) => earlier.edited(file, kind, text),
                    None => Facts::read(file, kind, text, Vec::new()),
                }
            }));

            let facts = facts
                .unwrap_or_else(|_| Facts::unreadable(kind, "reading it hit a bug in skillsight".into()));
            (facts, hashes(text))
        };

        let text_length = match &content {
            Content::Saved(text, _) => text.len(),
            Content::Buffer(text, ..) => text.len(),
            Content::Unreadable(_) => 0,
        };

        let source = OnceLock::new();
        let ((facts, (text_hash, copy_hash)), encoding) = match content {
            Content::Saved(text, encoding) => (read(text, None), encoding),
            Content::Buffer(text, encoding, earlier) => {
                let source = source.get_or_init(|| Arc::new(Source::new(text)));
                let is_too_large = source.text.len() > MAX_FILE_BYTES;
                (
                    if is_too_large {
                        (Facts::unreadable(kind, ReadError::TooLarge.to_string()), (0, 0))
                    } else {
                        read(&source.text, earlier)
                    },
                    encoding,
                )
            }
            Content::Unreadable(cause) => ((Facts::unreadable(kind, cause), (0, 0)), Encoding::Utf8),
        };

        let folder_name = match file.parent().as_str() {
            "" => root.file_name().unwrap_or_default().to_string_lossy().into(),
            folder => without_line_breaks(path::file_name(folder)).into(),
        };

        let catalog_length = super::catalog::around(file.parent().parent()).len();
        Document {
            path,
            kind,
            link,
            encoding,
            facts,
            text_hash,
            copy_hash,
            text_length,
            folder_name,
            catalog_length,
            source,
            body: OnceLock::new(),
            anchors: OnceLock::new(),
            readings: OnceLock::new(),
        }
    }

    /// For a resolver that is about to be replaced by its edited self. What the index must still withdraw stays.
    pub(super) fn take_earlier(&mut self) -> Option<Box<Earlier>> {
        let text = self.source.get().filter(|_| matches!(self.kind, Kind::Resolver(_)))?.text.clone();
        let posted = Facts { references: self.facts.references.clone(), ..Facts::default() };
        Some(Box::new(Earlier { text, facts: std::mem::replace(&mut self.facts, posted) }))
    }

    pub fn skill(&self) -> Option<&Skill> {
        self.facts.skill()
    }

    pub fn folder(&self) -> &WorkspacePath {
        self.path.parent()
    }

    /// The folder of the catalog that this skill is in.
    pub fn catalog(&self) -> &WorkspacePath {
        WorkspacePath::new(&self.path[..self.catalog_length])
    }

    /// What a skill answers to: its folder's name, then its `name` if that differs.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let declared = self.skill().and_then(Skill::name).filter(|name| !are_same(name, &self.folder_name));
        std::iter::once(&*self.folder_name).chain(declared)
    }

    pub fn is_among(&self, names: &[String]) -> bool {
        self.names().any(|name| names.iter().any(|listed| are_same(listed, name)))
    }

    pub fn is_outside(&self) -> bool {
        matches!(self.link, Some(LinkTarget::Outside(_)))
    }

    /// The path that holds the bytes, which tells links from true copies.
    pub fn real_path(&self) -> &Path {
        match &self.link {
            Some(LinkTarget::Outside(real)) => real,
            Some(LinkTarget::Inside(real)) => real.as_ref(),
            None => self.path.as_ref(),
        }
    }

    /// The same, if that is inside the root.
    pub fn real_inside(&self) -> Option<&WorkspacePath> {
        match &self.link {
            Some(LinkTarget::Outside(_)) => None,
            Some(LinkTarget::Inside(real)) => Some(real),
            None => Some(&self.path),
        }
    }

    /// Shared by the skills that could be copies of each other, and by the links to one other file. Two empty files
    /// are no copies.
    pub fn identity(&self) -> Option<Vec<u8>> {
        let real = || self.real_path().as_os_str().as_encoded_bytes();

        match self.skill() {
            Some(skill) if skill.anchor.end() > 0 => {
                Some([b"text ", &self.copy_hash.to_le_bytes()[..]].concat())
            }
            Some(_) => Some([b"skill ", real()].concat()),
            None => self.link.as_ref().map(|_| [b"file ", real()].concat()),
        }
    }

    /// The text that the facts were read from; `None` if the file has changed since.
    pub fn source(&self, disk: &Disk) -> Option<Arc<Source>> {
        if self.source.get().is_none() {
            let text = self.text(disk)?;
            self.source.get_or_init(|| Arc::new(Source::new(text)));
        }
        self.source.get().cloned()
    }

    /// The same for one reading, after which a closed file still keeps no text.
    pub fn text(&self, disk: &Disk) -> Option<Arc<str>> {
        self.source.get().map(|source| source.text.clone()).or_else(|| {
            let (text, _) = disk.read_as::<Arc<str>>(&self.path).ok()?;
            (hash(without_bom(&text)) == self.text_hash).then_some(text)
        })
    }

    /// What `scan` makes of `text`, which is kept if that is the text that this keeps.
    pub(super) fn body(&self, text: &Arc<str>, scan: impl FnOnce() -> Arc<Markdown>) -> Arc<Markdown> {
        let is_kept = self.source.get().is_some_and(|source| Arc::ptr_eq(&source.text, text));
        if is_kept { self.body.get_or_init(scan).clone() } else { scan() }
    }
}

/// Of a text as it is, and as it would be with LF endings.
fn hashes(text: &str) -> (u64, u64) {
    let text = without_bom(text);
    let exact = hash(text);
    (
        exact,
        if memchr::memchr(b'\r', text.as_bytes()).is_some() {
            hash(text.replace("\r\n", "\n").as_str())
        } else {
            exact
        },
    )
}

/// The folder and short name under which a file is looked up: `references/…` and `scripts/…` by those
/// paths, and commands and other prompt files by their own name.
pub fn bundlings(file: &WorkspacePath) -> impl Iterator<Item = (&WorkspacePath, &str)> {
    let folder = file.parent();
    let holders = folder.ancestors().filter(|folder| matches!(folder.file_name(), "references" | "scripts"));
    let is_prompt = file.ends_with(".md")
        && (folder.file_name() == "skills"
            || folder.split('/').any(|part| matches!(part, "commands" | "agents" | "workflows")));
    let bundled = holders.filter_map(move |holder| Some((holder.parent(), file.below(holder.parent())?)));
    bundled.chain(is_prompt.then(|| (folder, file.file_name())))
}
