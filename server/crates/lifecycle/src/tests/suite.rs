//! Finding a skill's tests, and remembering their results.

use crate::test_run::results::{self, Entry, Last};
use analysis::index::FileId;
use analysis::suite::{Kind, find};
use analysis::workspace::{Mode, Workspace};
use syntax::text::WorkspacePath;
use system::testing::Folder;

fn tree(files: &[&str]) -> (Folder, Workspace, FileId) {
    let folder = Folder::new("-- skills/tide-table/ --");
    files.iter().for_each(|file| folder.write(file, "code\n"));

    let workspace = folder.open(Mode::Once);
    let id = workspace.view().skills().next().unwrap();
    (folder, workspace, id)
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
    assert_eq!(suite.tests.iter().map(|test| (test.path.as_str(), test.kind)).collect::<Vec<_>>(), tests);
}

#[test]
fn a_result_holds_until_the_skill_or_its_tests_change() {
    let files = ["skills/tide-table/scripts/height.py", "tests/test_tide_table.py"];
    for file in files {
        let (folder, workspace, id) = tree(&files);
        let digest = results::digest(&workspace, id, &find(&workspace, id), Kind::Unit);
        let entry = Some(Entry { passed: true, unwritten: false, digest });
        results::record(workspace.root(), vec![(WorkspacePath::new("skills/tide-table"), Kind::Unit, entry)])
            .unwrap();
        folder.write("skills/tide-table/tests/test_e2e.py", "another kind\n");

        assert_eq!(results::last(&workspace, id, Kind::Unit), Last::Passed);
        assert_eq!(results::last(&workspace, id, Kind::EndToEnd), Last::NotRun);

        folder.write(file, "changed\n");
        assert_eq!(results::last(&workspace, id, Kind::Unit), Last::NotRun);
    }
}
