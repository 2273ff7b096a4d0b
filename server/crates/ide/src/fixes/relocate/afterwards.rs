//! The ignore files as they will be after some moves and edits, so that git's rules can be asked beforehand.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::fixes::edit::{Operation, edited};
use analysis::disk::git::Git;
use analysis::disk::ignores::Ignores;
use analysis::disk::{EntryKind, FileSystem, Metadata, ReadError};
use analysis::workspace::Workspace;

use super::Move;

/// Shows what moves at its new place too. Listings do not show that, since no rule depends on them.
struct Afterwards {
    now: Arc<dyn FileSystem>,
    /// By its new place, where each thing that moves is now.
    moves: BTreeMap<PathBuf, PathBuf>,
    /// By the paths that the files have now.
    texts: BTreeMap<PathBuf, String>,
}

pub fn ignores(workspace: &Workspace, moves: &[Move], operations: &[Operation]) -> Ignores {
    let root = workspace.root();

    // Those above may have been edited by an earlier fix, which is not saved yet.
    let above = moves.iter().flat_map(|(from, _)| from.parent().ancestors()).map(|it| it.child(".gitignore"));
    let texts = above.filter_map(|file| {
        Some((root.join(&file), edited(&file, &workspace.source(&file)?.text, operations)))
    });

    let files = Afterwards {
        now: workspace.disk().files().clone(),
        moves: moves.iter().map(|(from, to)| (root.join(to), root.join(from))).collect(),
        texts: texts.collect(),
    };
    Ignores::new(Arc::new(files), root.into())
}

impl Afterwards {
    fn place_now(&self, path: &Path) -> PathBuf {
        let moved = path
            .ancestors()
            .find_map(|to| Some(self.moves.get(to)?.iter().chain(path.strip_prefix(to).ok()?).collect()));
        moved.unwrap_or_else(|| path.into())
    }
}

impl FileSystem for Afterwards {
    fn entries(&self, folder: &Path) -> io::Result<Vec<(OsString, EntryKind)>> {
        self.now.entries(&self.place_now(folder))
    }

    fn kind_at(&self, path: &Path) -> Option<EntryKind> {
        self.now.kind_at(&self.place_now(path))
    }

    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        self.now.metadata(&self.place_now(path))
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        self.now.canonicalize(&self.place_now(path))
    }

    fn read_link(&self, link: &Path) -> io::Result<PathBuf> {
        self.now.read_link(&self.place_now(link))
    }

    fn read_start(&self, file: &Path, limit: usize) -> Result<Vec<u8>, ReadError> {
        let file = self.place_now(file);
        match self.texts.get(&file) {
            Some(text) => Ok(text.bytes().take(limit).collect()),
            None => self.now.read_start(&file, limit),
        }
    }

    fn git(&self) -> Option<&dyn Git> {
        self.now.git()
    }
}
