//! The hook skips its check when nothing has changed. It must say just what it would have said with the check.

use std::fs::{self, File};
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::json;
use tempfile::TempDir;

use crate::support::git::{committed, git};
use crate::support::{Run, Scratch};

const RESOLVER: &str = "skills/RESOLVER.md";
const ROUTES: &str = "| Trigger | Skill |\n|---|---|\n| \"high water\" | `skills/tides/SKILL.md` |\n";
const TIDES: &str = "skills/tides/SKILL.md";

/// One conversation twice over. The cold one loses its record before each call.
struct Twins {
    scratch: Scratch,
    warm: TempDir,
    cold: TempDir,
}

fn skill(name: &str, body: &str) -> String {
    format!(
        "---\nname: {name}\ndescription: Knows all about {name}.\ntriggers: [explain {name}]\n---\n{body}"
    )
}

fn record_in(folder: &Path) -> Option<PathBuf> {
    let mut files = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    files.find(|file| file.extension().is_some_and(|extension| extension == "seen"))
}

impl Twins {
    fn new() -> Twins {
        let scratch = Scratch::empty();
        scratch.write(RESOLVER, ROUTES);
        scratch.write(TIDES, &skill("tides", "Read [the tables](../../docs/tables.md).\n"));
        scratch.write("docs/tables.md", "# Tables\n");
        scratch.write("src/main.c", "int x;\n");
        scratch.write(".gitignore", "out/\n");
        scratch.write("out/keep.txt", "");

        let [warm, cold] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        let twins = Twins { scratch: committed(scratch), warm, cold };
        twins.is_silent();
        twins
    }

    fn call(&self, folder: &Path, session: &str) -> Run {
        let mut event = tempfile::tempfile().unwrap();
        write!(event, "{}", json!({ "session_id": session, "tool_input": { "command": "ls" } })).unwrap();
        event.rewind().unwrap();

        let mut command = self.scratch.command(&["hook"]);
        Run::of(command.env("TMPDIR", folder).env("SKILLSIGHT_LOG", "debug").stdin(event))
    }

    /// What both were told, and whether the warm one was spared the check.
    #[track_caller]
    fn told(&self, session: &str) -> (String, bool) {
        record_in(self.cold.path()).into_iter().for_each(|record| fs::remove_file(record).unwrap());
        let [warm, cold] = [&self.warm, &self.cold].map(|folder| self.call(folder.path(), session));

        assert_eq!(warm.stdout, cold.stdout);
        (warm.stdout, warm.stderr.contains("unchanged since the last check"))
    }

    #[track_caller]
    fn tells(&self, words: &str) {
        let (reply, _) = self.told("one");
        assert!(reply.contains(words), "{reply}");
        self.skips();
    }

    #[track_caller]
    fn is_silent(&self) {
        assert_eq!(self.told("one").0, "");
    }

    #[track_caller]
    fn skips(&self) {
        assert_eq!(self.told("one"), (String::new(), true));
    }

    /// Lets the clock tick, so that the record goes by stamps and no longer by content.
    #[track_caller]
    fn settle(&self) {
        std::thread::sleep(Duration::from_millis(120));
        self.skips();
    }

    /// In place, with the size and the time that it had.
    fn write_unseen(&self, file: &str, text: &str) {
        let path = self.scratch.root.join(file);
        let before = path.metadata().unwrap();
        assert_eq!(before.len(), text.len() as u64);

        let mut opened = File::options().write(true).open(path).unwrap();
        opened.write_all(text.as_bytes()).unwrap();
        opened.set_modified(before.modified().unwrap()).unwrap();
    }
}

#[test]
fn what_no_check_reads_is_no_change() {
    let twins = Twins::new();
    twins.skips();

    twins.scratch.write(RESOLVER, ROUTES);
    twins.scratch.write("src/main.c", "int y, z;\n");
    twins.scratch.write("out/skills/built/SKILL.md", "");
    twins.scratch.write("skills/draft.tmp", "");
    fs::remove_file(twins.scratch.root.join("skills/draft.tmp")).unwrap();
    git(&twins.scratch, "commit -am more");
    twins.skips();
}

#[test]
fn a_file_that_a_check_could_not_read_is_no_change() {
    let twins = Twins::new();

    // A skill under another name has the manuals searched for that name.
    twins.scratch.write(".claude/skills/knots/SKILL.md", &skill("hitches", ""));
    twins.scratch.write("CHANGELOG.md/2020.txt", "");
    twins.scratch.write("readme.md", "");

    twins.told("one");
    twins.settle();
}

#[test]
fn an_edit_that_keeps_the_size_and_the_time_is_told() {
    let twins = Twins::new();
    for is_settled in [false, true] {
        if is_settled {
            twins.settle();
        }
        twins.write_unseen(RESOLVER, &ROUTES.replace("tides", "tidez"));
        twins.tells("[dead-route]");

        twins.write_unseen(RESOLVER, ROUTES);
        twins.is_silent();
    }
}

#[test]
fn each_kind_of_change_is_told_as_a_cold_check_tells_it() {
    let twins = Twins::new();
    let (scratch, root) = (&twins.scratch, &twins.scratch.root);

    twins.settle();
    scratch.write("skills/knots/SKILL.md", &skill("knots", ""));
    twins.tells("`knots` has no route");

    twins.settle();
    fs::remove_file(root.join("docs/tables.md")).unwrap();
    twins.tells("docs/tables.md");

    scratch.write(".gitignore", "out/\nskills/ropes/\n");
    scratch.write("skills/ropes/SKILL.md", &skill("ropes", ""));
    twins.is_silent();
    twins.settle();
    git(scratch, "add --force skills/ropes");
    twins.tells("`ropes` has no route");

    scratch.write(".git/info/exclude", "sails/\n");
    scratch.write("skills/sails/SKILL.md", &skill("sails", ""));
    twins.is_silent();
    twins.settle();
    scratch.write(".git/info/exclude", "");
    twins.tells("`sails` has no route");

    std::os::unix::fs::symlink("../out/masts", root.join("skills/masts")).unwrap();
    twins.told("one");
    twins.settle();
    scratch.write("out/masts/SKILL.md", &skill("masts", ""));
    twins.tells("`masts` has no route");
}

#[test]
fn a_record_says_nothing_to_a_conversation_that_has_not_heard_its_findings() {
    let twins = Twins::new();
    assert_eq!(twins.told("two").0, "");

    twins.scratch.write("skills/knots/SKILL.md", &skill("knots", ""));
    twins.tells("`knots` has no route");
    assert!(twins.told("two").0.contains("`knots` has no route"));
}

#[test]
fn a_damaged_or_outdated_record_only_costs_a_check() {
    let twins = Twins::new();
    let record = record_in(twins.warm.path()).unwrap();
    let whole = fs::read(&record).unwrap();

    let mut flipped = whole.clone();
    flipped[whole.len() / 2] ^= 1;
    for damaged in [&[][..], &whole[..whole.len() / 2], &whole[whole.len() - 8..], &flipped] {
        fs::write(&record, damaged).unwrap();
        assert_eq!(twins.told("one"), (String::new(), false));
    }

    twins.scratch.write("skills/knots/SKILL.md", &skill("knots", ""));
    fs::write(&record, whole).unwrap();
    twins.tells("`knots` has no route");
}
