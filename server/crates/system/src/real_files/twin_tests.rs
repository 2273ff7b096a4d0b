//! The twin in memory answers as the real disk does, so the tests that run on it mean something.
#![cfg(unix)]

use std::path::Path;

use crate::testing::Folder;
use analysis::disk::Disk;
use analysis::testing::Tree;

const FILES: &str = "
-- a/b/text.md --
High water.
-- ../away/text.md --
-- a/to-folder -> b --
-- a/to-file -> b/text.md --
-- a/to-link -> to-folder --
-- a/up -> .. --
-- a/dangling -> gone --
-- a/circle -> circle --
-- a/out -> ../../away --
";

fn answers(disk: &Disk, path: &str) -> String {
    let (files, full) = (disk.files(), disk.root().join(path));
    let scratch = disk.root().parent().unwrap();
    let local = |real: &Path| real.strip_prefix(scratch).unwrap().to_owned();

    let mut entries = files.entries(&full).ok();
    entries.iter_mut().for_each(|entries| entries.sort_by(|a, b| a.0.cmp(&b.0)));
    let places = (files.canonicalize(&full).ok().map(|real| local(&real)), local(&files.resolve(&full)));
    let kinds = (files.kind_at(&full), files.metadata(&full).ok());

    format!("{:?}", (entries, places, kinds, files.read_link(&full).ok(), files.read_text(&full).ok()))
}

#[test]
fn both_give_the_same_answers() {
    let (real, twin) = (Folder::new(FILES), Tree::new(FILES));
    let starts = ["b", "to-folder", "to-file", "to-link", "up", "dangling", "circle", "out", "gone"];

    for start in starts {
        for rest in ["", "/text.md", "/gone/text.md", "/../b/text.md"] {
            let path = format!("a/{start}{rest}");
            assert_eq!(answers(&twin.disk(), &path), answers(&real.disk(), &path), "{path}");
        }
    }
}
