//! Small workspaces for tests, written as one string.
//!
//! `-- path --` opens a file. `-- folder/ --` is a valid skill: its lines join the frontmatter, and those
//! after a `---` are its body. `-- path -> target --` is a link.

use std::fs;
use std::path::{Path, PathBuf};

use crate::fixes::edit::{Operation, edited};
use crate::fixes::{self, Fix};
use crate::rules::reference::sections;
use crate::text::{path, pattern};
use crate::workspace::{Mode, Workspace};

pub struct Tree {
    _scratch: tempfile::TempDir,
    pub root: PathBuf,
}

impl Tree {
    pub fn new(files: &str) -> Tree {
        let scratch = tempfile::tempdir().unwrap();
        let root = dunce::canonicalize(scratch.path()).unwrap().join("tree");
        fs::create_dir_all(root.join(".git")).unwrap();
        let tree = Tree { _scratch: scratch, root };
        tree.add(files);
        tree
    }

    pub fn add(&self, files: &str) {
        for (header, text) in sections(files) {
            if let Some((link, target)) = header.split_once(" -> ") {
                fs::create_dir_all(self.root.join(path::parent(link))).unwrap();
                #[cfg(unix)]
                std::os::unix::fs::symlink(target, self.root.join(link)).unwrap();
            } else if let Some(folder) = header.strip_suffix('/') {
                let (keys, body) = text.split_once("---\n").unwrap_or((&text, ""));
                let name = path::file_name(folder);
                let description = if keys.contains("description:") {
                    String::new()
                } else {
                    format!("description: About {name}.\n")
                };
                self.write(
                    &format!("{folder}/SKILL.md"),
                    format!("---\nname: {name}\n{description}{keys}---\n{body}"),
                );
            } else {
                self.write(header, text);
            }
        }
    }

    pub fn write(&self, file: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.root.join(path::parent(file))).unwrap();
        fs::write(self.root.join(file), bytes).unwrap();
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.root.join(file)).unwrap()
    }

    pub fn open(&self, mode: Mode) -> Workspace {
        let mut workspace = Workspace::new(self.root.clone(), mode);
        workspace.refresh(&self.root);
        workspace.update();
        workspace
    }

    /// Each finding as `severity rule path: the underlined text`.
    pub fn findings(&self) -> Vec<String> {
        let workspace = self.open(Mode::Once);
        let describe = |finding: &crate::rules::Finding| {
            let file = workspace.index().path(finding.file);
            let text = workspace.source(file).map(|source| finding.span.slice(&source.text).to_owned());
            format!("{} {} {file}: {}", finding.severity.name(), finding.rule.id, text.unwrap_or_default())
                .trim_end()
                .to_owned()
        };
        // Trees about something else use single letters for triggers.
        let is_stand_in = |line: &String| pattern!(r"^info weak-trigger \S+: \W*[a-z]$").is_match(line);
        workspace.findings().into_iter().map(describe).filter(|line| !is_stand_in(line)).collect()
    }

    /// Applies the first fix of any finding whose title holds `words`.
    #[track_caller]
    pub fn fix(&self, words: &str) {
        let workspace = self.open(Mode::Once);
        let offered: Vec<Fix> = workspace
            .findings()
            .into_iter()
            .flat_map(|finding| fixes::for_finding(&workspace, finding))
            .collect();
        let fix = offered.iter().find(|fix| fix.title.contains(words));
        self.apply(fix.unwrap_or_else(|| panic!("no fix with {words:?} among {offered:?}")));
    }

    pub fn apply(&self, fix: &Fix) {
        self.carry_out(&fix.operations);
    }

    /// As an editor would.
    pub fn carry_out(&self, operations: &[Operation]) {
        let edits = operations.iter().filter(|operation| matches!(operation, Operation::Edit { .. }));
        for file in edits.map(Operation::file).collect::<std::collections::BTreeSet<_>>() {
            self.write(file, edited(file, &self.read(file), operations));
        }
        for operation in operations {
            match operation {
                Operation::Create { file, text } => {
                    assert!(!self.root.join(file).exists(), "{file} would be overwritten");
                    self.write(file, text);
                }
                Operation::Move { file, to } => fs::rename(self.root.join(file), self.root.join(to)).unwrap(),
                Operation::Edit { .. } | Operation::Reencode { .. } => {}
            }
        }
    }
}

/// The tree has exactly these findings, with LF and with CRLF line endings.
#[track_caller]
pub fn check(files: &str, expected: &[&str]) {
    let tree = Tree::new(files);
    assert_eq!(tree.findings(), expected);
    let listed: Vec<_> = tree.open(Mode::Once).index().files_within("").cloned().collect();
    for file in listed {
        tree.write(&file, tree.read(&file).replace("\r\n", "\n").replace('\n', "\r\n"));
    }
    let found: Vec<String> = tree.findings().iter().map(|line| line.replace('\r', "")).collect();
    assert_eq!(found, expected, "with CRLF");
}

/// A checked-in file is what the code generates now. `UPDATE_DOCS=1` rewrites it.
#[track_caller]
pub fn assert_generated(file: &str, current: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(file);
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(&path, current).unwrap();
    }
    let saved = fs::read_to_string(&path).unwrap_or_default().replace("\r\n", "\n");
    assert!(saved == current, "{file} is stale; run `UPDATE_DOCS=1 cargo test`");
}
