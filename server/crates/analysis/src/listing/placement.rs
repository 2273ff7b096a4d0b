//! Whether a host opens a file at all, by where it lies.

use super::obstacle::Cause;
use crate::hosts::{Host, Skip};
use syntax::text::decode::Encoding;

/// The disk answers for a listing, and the index for a finding.
pub struct Placement<'a> {
    /// From the file's own folder up to the root, which is not among them. Outside a root only the bytes count,
    /// since nobody knows how the skill will be installed.
    pub folders: Option<Vec<&'a str>>,
    /// The name of the folder that holds the root, such as `.claude`.
    pub home: &'a str,
    pub encoding: Encoding,
    pub bytes: usize,
    pub is_linked_file: &'a dyn Fn() -> bool,
    pub leaves_root: &'a dyn Fn() -> bool,
    /// Whether the folder so many levels above the file's own is a skill.
    pub is_skill: &'a dyn Fn(usize) -> bool,
}

impl Placement<'_> {
    pub fn bar(&self, host: &Host) -> Option<Cause> {
        if host.depth.zip(self.folders.as_ref()).is_some_and(|(depth, folders)| folders.len() > depth) {
            return Some(Cause::TooDeep);
        }
        host.skips.iter().find(|&&skip| self.is_skipped(host, skip)).map(|&skip| Cause::Skip(skip))
    }

    fn is_skipped(&self, host: &Host, skip: Skip) -> bool {
        match (skip, &self.folders) {
            (Skip::ByteOrderMark, _) => self.encoding == Encoding::Utf8Bom,
            (Skip::BytesOver(limit), _) => self.bytes > limit,
            (_, None) => false,
            (Skip::NoFolder, Some(folders)) => folders.is_empty(),
            (Skip::LinkedFile, _) => (self.is_linked_file)(),
            (Skip::LinkOutOfRoot, _) => (self.leaves_root)(),
            // OpenCode searches other hosts' roots by another pattern than its own.
            (Skip::HiddenFolder, _)
                if host.id == "opencode" && [".agents", ".claude"].contains(&self.home) =>
            {
                false
            }
            (Skip::HiddenFolder, Some(folders)) => folders.iter().any(|name| name.starts_with('.')),
            (Skip::ReservedFolder(name), Some(folders)) => {
                folders.last().is_some_and(|top| top.eq_ignore_ascii_case(name))
            }
            (Skip::Below(name), Some(folders)) => folders.contains(&name),
            (Skip::Nested, Some(folders)) => (1..folders.len()).any(self.is_skill),
            (Skip::NestedIn(names), Some(folders)) => {
                folders.iter().enumerate().any(|(up, name)| names.contains(name) && (self.is_skill)(up + 1))
            }
        }
    }
}
