//! Which copy of a skill a host loads, or what keeps it from loading any.

use super::{FileId, View};
use crate::hosts::{self, Host, Skip};
use syntax::text::WorkspacePath;
use syntax::text::decode::Encoding;

pub enum Hosting<'a> {
    Loads(FileId),
    Skips(FileId, Skip),
    /// The copy lies too far below this root.
    TooDeep(FileId, &'a WorkspacePath),
    /// The skill is only in other hosts' roots, such as this one.
    Elsewhere(&'a WorkspacePath),
    /// The host's root has its own version of the skill.
    Replaced,
}

impl<'a> View<'a> {
    /// The same for every copy of a skill.
    pub fn hosting(&self, host: &Host, id: FileId) -> Hosting<'a> {
        let copies = self.copies(id);
        let is_rooted = |id: &FileId| host.root_of(self.path(*id)).is_some();
        let mut candidates: Vec<FileId> = copies.iter().copied().filter(is_rooted).collect();

        if host.roots.is_empty() {
            candidates.extend(&copies);
        } else if candidates.is_empty() {
            let names = copies.iter().filter_map(|&copy| self.document(copy)).flat_map(|copy| copy.names());
            if names.flat_map(|name| self.named(name)).any(|namesake| is_rooted(&namesake)) {
                return Hosting::Replaced;
            }
            candidates.extend(copies.iter().filter(|&&copy| self.agent_root(copy).is_none()));
        }

        let outcomes = candidates.into_iter().map(|copy| self.load(host, copy));
        let best = outcomes.min_by_key(|outcome| !matches!(outcome, Hosting::Loads(_)));
        best.unwrap_or_else(|| Hosting::Elsewhere(self.agent_root(copies[0]).unwrap_or_default()))
    }

    /// The name and text by which a model picks this copy; `None` if the host does not list it.
    pub fn listed(&self, host: &Host, id: FileId) -> Option<(&'a str, String)> {
        let (document, skill) = self.skill(id)?;
        let hides = |key| host.reads(key) && skill.frontmatter.is_true(key);
        if hides("disable-model-invocation")
            || !matches!(self.hosting(host, id), Hosting::Loads(copy) if copy == id)
        {
            return None;
        }

        let text = skill.listed_text(host).chars().take(host.shown.unwrap_or(usize::MAX)).collect();
        Some((skill.name().unwrap_or(&document.folder_name), text))
    }

    /// The root around a skill that is some host's own, and so no source folder.
    fn agent_root(&self, id: FileId) -> Option<&'a WorkspacePath> {
        hosts::ALL.iter().filter_map(|host| host.root_of(self.path(id))).find(|root| root.contains('/'))
    }

    fn load(&self, host: &Host, id: FileId) -> Hosting<'a> {
        let file = self.path(id);
        let root = host.root_of(file);
        let folders = root.and_then(|root| file.below(root)).map(|below| below.matches('/').count());
        if let Some(root) = root.filter(|_| host.depth.is_some() && folders > host.depth) {
            return Hosting::TooDeep(id, root);
        }

        let root = root.or(host.roots.is_empty().then(|| self.catalog_of(id)));
        let skip = host.skips.iter().find(|&&skip| self.is_skipped(id, root, skip));
        skip.map_or(Hosting::Loads(id), |&skip| Hosting::Skips(id, skip))
    }

    /// Outside a root only the bytes count, since nobody knows how the skill will be installed.
    fn is_skipped(&self, id: FileId, root: Option<&WorkspacePath>, skip: Skip) -> bool {
        let Some((document, skill)) = self.skill(id) else { return false };
        let below_root =
            |folder: &&WorkspacePath| root.is_some_and(|root| *folder != root && folder.is_within(root));
        let mut folders = document.folder().ancestors().take_while(below_root);

        match skip {
            Skip::ByteOrderMark => document.encoding == Encoding::Utf8Bom,
            Skip::BytesOver(limit) => skill.portability.bytes > limit,
            Skip::LinkedFile => root.is_some() && document.link.is_some() && self.is_link(&document.path),
            Skip::LinkOutOfRoot => root.is_some_and(|root| {
                // A root that is itself behind a link takes its skills along.
                document.link.is_some()
                    && !document.real_path().starts_with(root)
                    && !root.ancestors().any(|above| self.is_link(above))
            }),
            Skip::HiddenFolder => folders.any(|folder| folder.file_name().starts_with('.')),
            Skip::ReservedFolder(name) => {
                folders.last().is_some_and(|top| top.file_name().eq_ignore_ascii_case(name))
            }
            Skip::Nested => folders.skip(1).any(|folder| self.skill_in(folder).is_some()),
            Skip::NestedIn(names) => folders.any(|folder| {
                names.contains(&folder.file_name()) && self.skill_in(folder.parent()).is_some()
            }),
        }
    }

    fn is_link(&self, file: &WorkspacePath) -> bool {
        // The probe is what records the read.
        self.exists(file) && self.index.disk.is_link(file)
    }
}
