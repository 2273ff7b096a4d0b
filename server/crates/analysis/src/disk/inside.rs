//! Bounded reading of files that the index does not hold, such as a skill's tests. Nothing whose real
//! path is outside the root is read.

use std::collections::VecDeque;
use std::path::PathBuf;

use super::folders::Search;
use super::{Disk, EntryKind};
use syntax::text::decode::decode;
use syntax::text::{WorkspacePath, path};

/// Longer files are bundles or data; their start is all that is read.
const READ_LIMIT: usize = 1 << 20;
/// How many folders one walk may list, since it runs while the author waits for a menu.
const FOLDER_LIMIT: usize = 64;

impl Disk {
    /// Whether `folder` is a folder inside the root, or can be created as one.
    pub fn can_hold_files(&self, folder: &WorkspacePath) -> bool {
        let nearest = folder.ancestors().find(|path| self.kind_at(path).is_some());
        nearest.and_then(|path| self.inside(path)).is_some_and(|real| self.files.is_folder(&real))
    }

    pub fn has_file(&self, file: &WorkspacePath) -> bool {
        self.inside(file).is_some_and(|real| self.files.is_file(&real))
    }

    pub fn text_inside(&self, file: &WorkspacePath) -> Option<String> {
        self.start_inside(file, READ_LIMIT)
    }

    pub fn start_inside(&self, file: &WorkspacePath, limit: usize) -> Option<String> {
        decode(&self.bytes_inside(file, limit)?).map(|(text, _)| text)
    }

    pub fn bytes_inside(&self, file: &WorkspacePath, limit: usize) -> Option<Vec<u8>> {
        let real = self.inside(file).filter(|real| self.files.is_file(real))?;
        self.files.read_start(&real, limit).ok()
    }

    /// The files under `folder`, relative to it, shallowest first. Subfolders are entered if `enter`
    /// accepts their relative path, and never if they are hidden, links, dependencies or other skills.
    pub fn walk(&self, folder: &WorkspacePath, enter: impl Fn(&str) -> bool) -> Vec<String> {
        let mut files = Vec::new();
        let mut queue = VecDeque::from([String::new()]);

        for _ in 0..FOLDER_LIMIT {
            let Some(current) = queue.pop_front() else { break };
            let entries = self.visible_entries(&folder.child(&current));
            if !current.is_empty() && entries.iter().any(|(name, _)| name == "SKILL.md") {
                continue;
            }

            for (name, kind) in entries {
                let path = path::child(&current, &name);
                if kind != EntryKind::Folder {
                    files.push(path);
                } else if !Search::Code.passes_over(&name) && enter(&path) {
                    queue.push_back(path);
                }
            }
        }
        files
    }

    /// Sorted by name.
    fn visible_entries(&self, folder: &WorkspacePath) -> Vec<(String, EntryKind)> {
        let entries = self.inside(folder).and_then(|real| self.files.entries(&real).ok()).unwrap_or_default();
        let mut named: Vec<_> = entries
            .into_iter()
            .filter_map(|(name, kind)| Some((name.into_string().ok()?, kind)))
            .filter(|(name, _)| !name.starts_with('.') && !name.contains(char::is_control))
            .collect();

        named.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        named
    }

    fn inside(&self, path: &WorkspacePath) -> Option<PathBuf> {
        self.files.canonicalize(&self.root.join(path)).ok().filter(|real| real.starts_with(&self.root))
    }
}
