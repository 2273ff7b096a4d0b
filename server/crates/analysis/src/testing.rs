//! Small workspaces for tests, written as one string and held in memory.
//!
//! `-- path --` opens a file. `-- folder/ --` is a valid skill: its lines join the frontmatter, and those
//! after a `---` are its body. `-- path -> target --` is a link.

mod memory;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::disk::{Disk, FileSystem};
use crate::listing::{Machine, User};
use crate::rules::Finding;
use crate::rules::reference::sections;
use crate::workspace::{Mode, Workspace};
use syntax::text::{WorkspacePath, path};

pub use memory::MemoryFiles;

/// What one section of a tree's text stands for.
pub enum Entry {
    File(String),
    Link(String),
}

/// Each entry of a tree's text, with its path.
pub fn entries(files: &str) -> Vec<(String, Entry)> {
    let entry = |(header, text): (&str, String)| match (header.split_once(" -> "), header.strip_suffix('/')) {
        (Some((link, target)), _) => (link.into(), Entry::Link(target.into())),
        (None, Some(folder)) => (format!("{folder}/SKILL.md"), Entry::File(skill_text(folder, &text))),
        (None, None) => (header.into(), Entry::File(text)),
    };
    sections(files).into_iter().map(entry).collect()
}

fn skill_text(folder: &str, section: &str) -> String {
    let (keys, body) = section.split_once("---\n").unwrap_or((section, ""));
    let name = path::file_name(folder);
    let description =
        if keys.contains("description:") { String::new() } else { format!("description: About {name}.\n") };

    format!("---\nname: {name}\n{description}{keys}---\n{body}")
}

pub struct Tree {
    pub files: Arc<MemoryFiles>,
    pub root: PathBuf,
}

impl Tree {
    pub fn new(files: &str) -> Tree {
        let tree = Tree { files: Arc::default(), root: "/scratch/tree".into() };
        tree.files.make_folder(&tree.root.join(".git"));
        tree.add(files);
        tree
    }

    pub fn add(&self, files: &str) {
        for (file, entry) in entries(files) {
            match entry {
                Entry::File(text) => self.write(&file, text),
                Entry::Link(target) => self.files.link(&self.root.join(file), target.as_ref()),
            }
        }
    }

    pub fn write(&self, file: &str, bytes: impl AsRef<[u8]>) {
        self.files.write(&self.root.join(file), bytes.as_ref());
    }

    #[track_caller]
    pub fn read(&self, file: &str) -> String {
        String::from_utf8(self.files.read_bytes(&self.root.join(file)).unwrap()).unwrap()
    }

    pub fn has(&self, file: &str) -> bool {
        self.files.kind_at(&self.root.join(file)).is_some()
    }

    pub fn disk(&self) -> Disk {
        Disk::new(self.files.clone(), self.root.clone())
    }

    pub fn open(&self, mode: Mode) -> Workspace {
        Workspace::new(self.disk(), mode).scanned()
    }

    /// An agent started at the root, by a Linux user whose home is `/scratch/home` and who has set no variable.
    pub fn machine(&self) -> Machine {
        let user = User { home: "/scratch/home".into(), variable: |_| None, system: "linux" };
        Machine { files: self.files.clone(), folder: self.root.clone(), user: Some(user), trial: None }
    }

    pub fn findings(&self) -> Vec<String> {
        described(&self.open(Mode::Once))
    }
}

/// Each finding as `severity rule path: the underlined text`.
pub fn described(workspace: &Workspace) -> Vec<String> {
    let describe = |finding: &Finding| {
        let file = workspace.index().path(finding.file);
        let text = workspace.source(file).map(|source| finding.span.slice(&source.text).to_owned());
        let line =
            format!("{} {} {file}: {}", finding.severity.name(), finding.rule.id, text.unwrap_or_default());
        line.trim_end().to_owned()
    };
    workspace.findings().into_iter().map(describe).collect()
}

/// The tree has exactly these findings, with LF and with CRLF line endings.
#[track_caller]
pub fn check(files: &str, expected: &[&str]) {
    let tree = Tree::new(files);
    assert_eq!(tree.findings(), expected);

    let listed: Vec<_> = tree.open(Mode::Once).index().files_within(WorkspacePath::ROOT).cloned().collect();
    for file in listed {
        tree.write(&file, tree.read(&file).replace("\r\n", "\n").replace('\n', "\r\n"));
    }

    let found: Vec<String> = tree.findings().iter().map(|line| line.replace('\r', "")).collect();
    assert_eq!(found, expected, "with CRLF");
}

/// A checked-in file is what the code generates now. `UPDATE_DOCS=1` rewrites it.
#[track_caller]
pub fn assert_generated(file: &str, current: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../..").join(file);
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(&path, current).unwrap();
    }
    let saved = fs::read_to_string(&path).unwrap_or_default().replace("\r\n", "\n");
    assert!(saved == current, "{file} is stale; run `UPDATE_DOCS=1 cargo test`");
}
