//! The folder where drafts and the journal wait. Somebody may have put files of their own in it, so only what a
//! writer makes is ever removed.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::PENDING_FOLDER;
use crate::read_bytes;
use syntax::text::pattern;

const JOURNAL: &str = "journal.json";
const MARK: &str = ".gitignore";
const MARK_TEXT: &[u8] = b"*\n";

pub struct PendingFolder {
    path: PathBuf,
    /// The mark was made for this plan, and so hides nothing that was hidden before.
    has_new_mark: bool,
}

impl PendingFolder {
    pub fn of(root: &Path) -> PendingFolder {
        PendingFolder { path: root.join(PENDING_FOLDER), has_new_mark: false }
    }

    pub fn journal(&self) -> PathBuf {
        self.path.join(JOURNAL)
    }

    pub fn draft(&self, number: usize) -> PathBuf {
        self.path.join(format!("{number}.new"))
    }

    pub fn backup(&self, number: usize) -> PathBuf {
        self.path.join(format!("{number}.old"))
    }

    /// With no journal, a writer has changed all of the tree that it meant to, or none.
    pub fn has_journal(&self) -> bool {
        self.is_there() && self.journal().exists()
    }

    pub fn make(&mut self) -> io::Result<()> {
        match fs::create_dir(&self.path) {
            // The skills may be writable where the root is not. No later command will find this folder.
            Err(error)
                if matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem) =>
            {
                self.path = tempfile::tempdir()?.keep();
            }
            Err(_) if self.is_there() && self.working_files().is_empty() => {}
            made => {
                made.map_err(|error| io::Error::other(format!("{PENDING_FOLDER} cannot be made: {error}")))?
            }
        }

        if !self.is_marked() {
            let mut mark = fs::File::create_new(self.path.join(MARK))?;
            self.has_new_mark = true;
            io::Write::write_all(&mut mark, MARK_TEXT)?;
        }
        Ok(())
    }

    /// Neither git nor an archive can choose a file's number on the disk, and git cannot choose its time.
    pub fn birthmark(&self) -> io::Result<String> {
        let metadata = fs::metadata(self.path.join(MARK))?;
        let time = metadata.modified()?.duration_since(std::time::UNIX_EPOCH).unwrap_or_default().as_nanos();

        #[cfg(unix)]
        return Ok(format!("{time}-{}", std::os::unix::fs::MetadataExt::ino(&metadata)));
        #[cfg(not(unix))]
        Ok(time.to_string())
    }

    /// The journal goes first, so that a kill meanwhile leaves nothing that looks like work to do.
    pub fn clear(&self) {
        if !self.is_there() || !(self.has_new_mark || self.is_marked()) {
            return;
        }

        _ = fs::remove_file(self.journal());
        for file in self.working_files() {
            _ = fs::remove_dir_all(&file).or_else(|_| fs::remove_file(&file));
        }

        if self.has_new_mark || self.path.read_dir().is_ok_and(|entries| entries.count() == 1) {
            _ = fs::remove_file(self.path.join(MARK));
            _ = fs::remove_dir(&self.path);
        }
    }

    /// A link could lead anywhere.
    fn is_there(&self) -> bool {
        self.path.symlink_metadata().is_ok_and(|found| found.is_dir())
    }

    /// A kill may come between making the mark and filling it.
    fn is_marked(&self) -> bool {
        read_bytes(&self.path.join(MARK)).is_ok_and(|text| MARK_TEXT.starts_with(&text))
    }

    /// Drafts, backups, and the journal's own draft.
    fn working_files(&self) -> Vec<PathBuf> {
        let entries = self.path.read_dir().into_iter().flatten().flatten();
        let is_ours = |name: &str| pattern!(r"^(?:[0-9]+\.(?:new|old)|\.tmp[[:alnum:]]{6})$").is_match(name);
        entries.filter(|entry| is_ours(&entry.file_name().to_string_lossy())).map(|it| it.path()).collect()
    }
}
