use std::fs;
use std::path::Path;

use super::results::{self, Entry, Last};
use super::*;
use crate::workspace::Mode;

fn tree(files: &[&str]) -> (tempfile::TempDir, Workspace, FileId) {
    let folder = tempfile::tempdir().unwrap();
    let root = dunce::canonicalize(folder.path()).unwrap();
    write(&root, "skills/tide-table/SKILL.md", "---\nname: tide-table\ndescription: Tides.\n---\n");
    files.iter().for_each(|file| write(&root, file, "code\n"));
    let mut workspace = Workspace::new(root.clone(), Mode::Once);
    workspace.refresh(&root);
    workspace.update();
    let id = workspace.view().skills().next().unwrap();
    (folder, workspace, id)
}

fn write(root: &Path, file: &str, text: &str) {
    fs::create_dir_all(root.join(path::parent(file))).unwrap();
    fs::write(root.join(file), text).unwrap();
}

#[test]
fn tests_are_found_in_any_language_and_in_shared_folders() {
    let tests = [
        ("skills/tide-table/routing-eval.jsonl", Kind::Routing),
        ("skills/tide-table/scripts/height_test.go", Kind::Unit),
        ("spec/tide_table_spec.rb", Kind::Unit),
        ("test/e2e/tide-table.serial.test.ts", Kind::EndToEnd),
        ("tests/tide_table_integration.rs", Kind::Integration),
    ];
    let scripts = ["skills/tide-table/scripts/height.go", "skills/tide-table/scripts/run_tests.py"];
    let (_folder, workspace, id) =
        tree(&[&tests.map(|(path, _)| path)[..], &scripts, &["test/tide.test.ts"]].concat());
    let suite = find(&workspace, id);
    assert_eq!(suite.scripts, scripts);
    assert_eq!(suite.tests.iter().map(|test| (&*test.path, test.kind)).collect::<Vec<_>>(), tests);
}

#[test]
fn a_result_holds_until_the_skill_or_its_tests_change() {
    let files = ["skills/tide-table/scripts/height.py", "tests/test_tide_table.py"];
    for file in files {
        let (_folder, workspace, id) = tree(&files);
        let digest = results::digest(&workspace, id, &find(&workspace, id), Kind::Unit);
        let entry = Some(Entry { passed: true, unwritten: false, digest });
        results::record(workspace.root(), vec![("skills/tide-table", Kind::Unit, entry)]).unwrap();
        write(workspace.root(), "skills/tide-table/tests/test_e2e.py", "another kind\n");
        assert_eq!(results::last(&workspace, id, Kind::Unit), Last::Passed);
        assert_eq!(results::last(&workspace, id, Kind::EndToEnd), Last::NotRun);
        write(workspace.root(), file, "changed\n");
        assert_eq!(results::last(&workspace, id, Kind::Unit), Last::NotRun);
    }
}
