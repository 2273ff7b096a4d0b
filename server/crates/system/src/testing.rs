//! Real folders for tests.

use std::fs;
use std::path::PathBuf;

use crate::save::Writer;
use analysis::disk::Disk;
use analysis::testing::{Entry, described, entries};
use analysis::workspace::{Mode, Workspace};
use ide::fixes::Fix;

/// [`analysis::testing::Tree`] on the real disk.
pub struct Folder {
    _scratch: tempfile::TempDir,
    pub root: PathBuf,
}

impl Folder {
    pub fn new(files: &str) -> Folder {
        let scratch = tempfile::tempdir().unwrap();
        let root = dunce::canonicalize(scratch.path()).unwrap().join("tree");
        fs::create_dir_all(root.join(".git")).unwrap();

        let folder = Folder { _scratch: scratch, root };
        folder.add(files);
        folder
    }

    pub fn add(&self, files: &str) {
        for (file, entry) in entries(files) {
            match entry {
                Entry::File(text) => self.write(&file, text),
                #[cfg(unix)]
                Entry::Link(target) => std::os::unix::fs::symlink(target, self.place_for(&file)).unwrap(),
                #[cfg(not(unix))]
                Entry::Link(_) => panic!("this test needs links"),
            }
        }
    }

    pub fn write(&self, file: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.place_for(file), bytes).unwrap();
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.root.join(file)).unwrap()
    }

    pub fn disk(&self) -> Disk {
        crate::disk(self.root.clone())
    }

    pub fn open(&self, mode: Mode) -> Workspace {
        Workspace::new(self.disk(), mode).scanned()
    }

    pub fn findings(&self) -> Vec<String> {
        described(&self.open(Mode::Once))
    }

    pub fn apply(&self, fix: &Fix) {
        Writer::wait_for(&self.root, || ())
            .unwrap()
            .apply(&self.open(Mode::Once), &[], &fix.operations)
            .unwrap();
    }

    fn place_for(&self, file: &str) -> PathBuf {
        let place = self.root.join(file);
        fs::create_dir_all(place.parent().unwrap()).unwrap();
        place
    }
}
