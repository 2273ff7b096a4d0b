//! Fails, and then kills, each write of a plan in turn.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::{Cause, PENDING_FOLDER, WriteError, Writer};
#[cfg(unix)]
use super::{Recovery, Remedy, notice, recover};
use crate::testing::Folder;
use analysis::workspace::Mode;
use ide::fixes::bulk::Change;
use ide::fixes::edit::{Conversion, NewFile, Operation};
use ide::fixes::rename;
use syntax::text::WorkspacePath;

#[derive(Clone, Copy)]
enum Fault {
    Error,
    /// A panic stands in for it, since nothing tidies up behind one.
    Kill,
}

thread_local! {
    /// The fault to come, after so many sound writes.
    static CUE: Cell<Option<(usize, Fault)>> = const { Cell::new(None) };
}

pub fn fail_on_cue() -> io::Result<()> {
    match CUE.take() {
        Some((0, Fault::Error)) => return Err(io::Error::other("as the test asks")),
        Some((0, Fault::Kill)) => std::panic::resume_unwind(Box::new(())),
        later => CUE.set(later.map(|(writes, fault)| (writes - 1, fault))),
    }
    Ok(())
}

const TREE: &str = "
-- skills/RESOLVER.md --
| Trigger | Skill |
|---|---|
| \"high water\" | `skills/tides/SKILL.md` |
-- skills/tides/ --
-- skills/fog/ --
-- .claude/skills/tides -> ../../skills/tides --
";

/// Renames a skill, adds one and removes one, which takes every kind of step.
fn write_plan(tree: &Folder) -> Result<(), WriteError> {
    let (writer, workspace) = (Writer::wait_for(&tree.root, || ())?, tree.open(Mode::Once));
    let skill = workspace.view().skill_in(WorkspacePath::new("skills/tides")).unwrap();
    let new = |path: &str| NewFile {
        path: WorkspacePath::new(path).into(),
        bytes: b"new".to_vec(),
        is_executable: false,
    };

    let files = ["skills/knots/SKILL.md", "skills/knots/scripts/tie.py", "NOTES.md"].map(new);
    let mut operations = rename::plan(&workspace, skill, "currents").unwrap();
    operations.push(Operation::Remove { file: WorkspacePath::new("skills/fog").into() });
    writer.apply(&workspace, &files, &operations)
}

/// Each file's text and each link's target.
fn contents(root: &Path) -> BTreeMap<PathBuf, String> {
    let entries = ignore::WalkBuilder::new(root).standard_filters(false).build().map(Result::unwrap);
    let content = |path: &Path| {
        fs::read_link(path).map(|to| to.display().to_string()).or_else(|_| fs::read_to_string(path))
    };
    entries
        .map(|entry| {
            (entry.path().strip_prefix(root).unwrap().into(), content(entry.path()).unwrap_or_default())
        })
        .collect()
}

#[cfg(unix)]
#[test]
fn an_error_at_any_write_changes_nothing_and_a_kill_leaves_all_or_nothing() {
    let finished = Folder::new(TREE);
    let before = contents(&finished.root);
    write_plan(&finished).unwrap();

    let after = contents(&finished.root);
    assert_eq!(after[Path::new(".claude/skills/currents")], "../../skills/currents");
    assert!(!finished.root.join(PENDING_FOLDER).exists());

    let mut outcomes_of_kills = Vec::new();
    for writes in 0.. {
        let tree = Folder::new(TREE);
        CUE.set(Some((writes, Fault::Error)));
        if write_plan(&tree).is_ok() {
            break;
        }
        assert_eq!(contents(&tree.root), before, "after an error at write {writes}");

        CUE.set(Some((writes, Fault::Kill)));
        catch_unwind(AssertUnwindSafe(|| write_plan(&tree))).unwrap_err();
        Writer::wait_for(&tree.root, || ()).unwrap();

        let left = contents(&tree.root);
        assert!(left == before || left == after, "after a kill at write {writes}: {left:#?}");
        outcomes_of_kills.push(left == after);
    }

    assert!(outcomes_of_kills.contains(&true) && outcomes_of_kills.contains(&false));
}

#[test]
fn a_tree_that_was_edited_or_restored_after_a_kill_is_left_as_it_is() {
    for (touched, text) in [("b.md", "mine"), ("a.md", "old\n")] {
        let tree = Folder::new("-- a.md --\nold\n-- b.md --\nold");
        let changes = ["a.md", "b.md"]
            .map(|file| (WorkspacePath::new(file).into(), Change::new("old\n".into(), "fixed\n".into())));

        // Four drafts and backups, and the first rename.
        CUE.set(Some((5, Fault::Kill)));
        catch_unwind(AssertUnwindSafe(|| Writer::wait_for(&tree.root, || ()).unwrap().save(&changes.into())))
            .unwrap_err();
        tree.write(touched, text);
        let before = contents(&tree.root);

        assert!(
            matches!(Writer::wait_for(&tree.root, || ()), Err(WriteError::Unfinished(file, Cause::Changed)) if file == touched)
        );
        assert_eq!(contents(&tree.root), before);
    }
}

/// The tree after a kill at each write that follows the journal's.
#[cfg(unix)]
fn killed_trees() -> Vec<Folder> {
    let killed = (0..).map_while(|writes| {
        let tree = Folder::new(TREE);
        CUE.set(Some((writes, Fault::Kill)));
        catch_unwind(AssertUnwindSafe(|| write_plan(&tree))).is_err().then_some(tree)
    });

    let trees: Vec<Folder> = killed.filter(|tree| super::is_pending(&tree.root)).collect();
    CUE.set(None);
    assert!(trees.len() > 5);
    trees
}

/// Well after the kill, however coarse the disk's clock is.
#[cfg(unix)]
fn write_later(tree: &Folder, file: &str, text: &str) {
    tree.write(file, text);
    let written = fs::File::options().write(true).open(tree.root.join(file)).unwrap();
    written.set_modified(std::time::SystemTime::now() + std::time::Duration::from_secs(5)).unwrap();
}

#[cfg(unix)]
#[test]
fn a_kill_at_any_write_is_told_of_and_can_be_finished_or_undone() {
    let whole = Folder::new(TREE);
    let before = contents(&whole.root);
    write_plan(&whole).unwrap();

    for (remedy, expected) in [(Remedy::Undo, before), (Remedy::Finish, contents(&whole.root))] {
        for tree in killed_trees() {
            let left = contents(&tree.root);
            let told = notice(&tree.root, || ()).unwrap();
            assert!(
                told.contains("move skills/tides to skills/currents") && told.contains("to finish"),
                "{told}"
            );
            assert_eq!(contents(&tree.root), left);

            recover(&tree.root, remedy, || ()).unwrap();
            assert_eq!(contents(&tree.root), expected);
            assert_eq!(notice(&tree.root, || ()), None);
        }
    }
}

#[cfg(unix)]
#[test]
fn a_move_is_not_finished_once_a_new_file_refers_to_the_old_place() {
    for tree in killed_trees().iter().filter(|tree| tree.root.join("skills/tides").exists()) {
        write_later(tree, "skills/hull/SKILL.md", "See [it](../tides/SKILL.md).");

        match Writer::wait_for(&tree.root, || ()) {
            Ok(writer) => assert_eq!(writer.recovery, Some(Recovery::Dropped)),
            Err(error) => assert!(error.to_string().contains("skills/hull/SKILL.md"), "{error}"),
        }
        assert!(tree.root.join("skills/tides").exists());
    }
}

#[cfg(unix)]
#[test]
fn undoing_keeps_what_was_written_since() {
    let tree = killed_trees().pop().unwrap();
    let mine = ["skills/RESOLVER.md", "skills/knots/scripts/mine.py"];
    mine.iter().for_each(|file| write_later(&tree, file, "mine"));

    let told = recover(&tree.root, Remedy::Undo, || ()).unwrap().unwrap().to_string();

    assert!(told.contains("skills/RESOLVER.md has changed") && told.contains("skills/knots has changed"));
    assert!(mine.iter().all(|file| tree.read(file) == "mine"));
    assert!(tree.read(".claude/skills/tides/SKILL.md").contains("name: tides"));
    assert!(!tree.root.join("NOTES.md").exists());
}

#[test]
fn other_peoples_files_in_the_pending_folder_are_kept() {
    for mark in ["", ".gitignore"] {
        let tree = Folder::new(&format!("-- a.md --\nold\n-- {PENDING_FOLDER}/notes.txt --\nmine"));
        if !mark.is_empty() {
            tree.write(&format!("{PENDING_FOLDER}/{mark}"), "*\n");
        }
        let before = contents(&tree.root.join(PENDING_FOLDER));

        save_one(&tree, Change::new("old\n".into(), "fixed\n".into())).unwrap();

        assert_eq!(tree.read("a.md"), "fixed\n");
        assert_eq!(contents(&tree.root.join(PENDING_FOLDER)), before);
    }
}

#[test]
fn a_journal_from_a_clone_is_not_followed() {
    let tree =
        Folder::new(&format!("-- {PENDING_FOLDER}/1.new --\nplanted\n-- {PENDING_FOLDER}/.gitignore --"));
    let steps = serde_json::json!([{ "step": "add", "path": "planted", "draft": 1 }]);
    let journal = serde_json::json!({ "version": 1, "birthmark": "1-1", "steps": steps });
    tree.write(&format!("{PENDING_FOLDER}/journal.json"), journal.to_string());

    assert!(matches!(Writer::wait_for(&tree.root, || ()), Err(WriteError::UnknownJournal)));
    assert!(!tree.root.join("planted").exists());
}

#[test]
fn a_journal_of_version_1_is_finished() {
    let tree = Folder::new("-- a.md --\nold");
    let mut folder = super::PendingFolder::of(&tree.root);
    folder.make().unwrap();

    let steps = serde_json::json!([{ "step": "move", "path": "a.md", "to": "b.md" }]);
    let journal =
        serde_json::json!({ "version": 1, "birthmark": folder.birthmark().unwrap(), "steps": steps });
    fs::write(folder.journal(), journal.to_string()).unwrap();

    super::recover(&tree.root, super::Remedy::Finish, || ()).unwrap();
    assert_eq!(tree.read("b.md"), "old\n");
}

fn save_one(tree: &Folder, change: Change) -> Result<(), WriteError> {
    Writer::wait_for(&tree.root, || ())?.save(&[(WorkspacePath::new("a.md").into(), change)].into())
}

#[test]
fn a_file_that_changed_since_it_was_read_is_left() {
    let tree = Folder::new("-- a.md --\nnewer");

    assert!(matches!(
        save_one(&tree, Change::new("older\n".into(), "fixed\n".into())),
        Err(WriteError::Refused(_, Cause::Changed))
    ));
    assert_eq!(tree.read("a.md"), "newer\n");
}

#[test]
fn a_file_that_is_not_valid_text_is_never_rewritten() {
    let tree = Folder::new("");
    tree.write("a.md", b"mar\xe9e");

    for conversions in [[].into(), [Conversion::Utf8].into()] {
        let change = Change { conversions, ..Change::new("mar\u{fffd}e".into(), "tide".into()) };
        assert!(matches!(save_one(&tree, change), Err(WriteError::Refused(_, Cause::InvalidText))));
    }
    assert_eq!(fs::read(tree.root.join("a.md")).unwrap(), b"mar\xe9e");
}
