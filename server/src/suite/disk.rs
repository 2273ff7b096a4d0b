//! Bounded reading of the workspace. Nothing whose real path is outside the root is read.

use std::collections::VecDeque;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::text::decode::decode;
use crate::text::path::{ancestors, child};

/// Longer files are bundles or data; their start is all that is read.
const READ_LIMIT: u64 = 1 << 20;
/// How many folders one walk may list, since it runs while the author waits for a menu.
const FOLDER_LIMIT: usize = 64;
const NOT_THE_AUTHORS: [&str; 9] =
    ["node_modules", "__pycache__", "venv", "site-packages", "vendor", "dist", "build", "target", "fixtures"];

/// All paths are relative to the root, with forward slashes.
pub struct Disk {
    root: PathBuf,
}

impl Disk {
    pub fn new(root: &Path) -> Option<Self> {
        Some(Self { root: root.canonicalize().ok()? })
    }

    /// Whether `folder` is a folder inside the root, or can be created as one.
    pub fn can_hold_files(&self, folder: &str) -> bool {
        let nearest = ancestors(folder).find(|path| self.root.join(path).symlink_metadata().is_ok());
        nearest.and_then(|path| self.resolve(path)).is_some_and(|real| real.is_dir())
    }

    pub fn has_file(&self, path: &str) -> bool {
        self.resolve(path).is_some_and(|real| real.is_file())
    }

    pub fn read(&self, path: &str) -> Option<String> {
        self.read_start(path, READ_LIMIT)
    }

    pub fn read_start(&self, path: &str, limit: u64) -> Option<String> {
        decode(self.bytes(path, limit)?).map(|(text, _)| text)
    }

    pub fn bytes(&self, path: &str, limit: u64) -> Option<Vec<u8>> {
        // Opening a FIFO would block.
        let real = self.resolve(path).filter(|real| real.is_file())?;
        let mut bytes = Vec::new();
        File::open(real).ok()?.take(limit).read_to_end(&mut bytes).ok()?;
        Some(bytes)
    }

    /// The files under `folder`, relative to it, shallowest first. Subfolders are entered if `enter`
    /// accepts their relative path, and never if they are hidden, links, dependencies or other skills.
    pub fn walk(&self, folder: &str, enter: impl Fn(&str) -> bool) -> Vec<String> {
        let mut files = Vec::new();
        let mut queue = VecDeque::from([String::new()]);
        for _ in 0..FOLDER_LIMIT {
            let Some(current) = queue.pop_front() else { break };
            let entries = self.list(&child(folder, &current));
            if !current.is_empty() && entries.iter().any(|(name, _)| name == "SKILL.md") {
                continue;
            }
            for (name, is_folder) in entries {
                let path = child(&current, &name);
                if !is_folder {
                    files.push(path);
                } else if !NOT_THE_AUTHORS.contains(&name.as_str()) && enter(&path) {
                    queue.push_back(path);
                }
            }
        }
        files
    }

    /// Sorted names, each with whether it is a folder.
    fn list(&self, folder: &str) -> Vec<(String, bool)> {
        let entries = self.resolve(folder).and_then(|real| fs::read_dir(real).ok()).into_iter().flatten();
        let mut names: Vec<_> = entries
            .flatten()
            .filter_map(|entry| {
                Some((entry.file_name().into_string().ok()?, entry.file_type().ok()?.is_dir()))
            })
            .filter(|(name, _)| !name.starts_with('.') && !name.contains(char::is_control))
            .collect();
        names.sort_unstable();
        names
    }

    fn resolve(&self, path: &str) -> Option<PathBuf> {
        self.root.join(path).canonicalize().ok().filter(|real| real.starts_with(&self.root))
    }
}
