//! Paths, names and tasks that the project's own changes have made stale.

use crate::support::client::Client;
use crate::support::git::{committed, git};
use crate::support::{Run, Scratch};

const FILE: &str = ".claude/skills/tides/SKILL.md";
const BODY: &str = "Die Höhen kommen aus `src/tides/solver.py` und `src/tides/datum.py`.\n\
    Put a new model in `src/tides/my_model.py`.\nThe old `src/tides/datum.py` is history.\n\nFrag /harbour-brief.\n";

fn skill(name: &str, body: &str) -> String {
    format!("---\nname: {name}\ndescription: About {name}.\n---\n{body}")
}

fn project() -> Scratch {
    committed(uncommitted_project())
}

fn uncommitted_project() -> Scratch {
    let scratch = Scratch::empty();
    scratch.write(FILE, &skill("tides", BODY));
    scratch.write("shipped/skills/tides/SKILL.md", &skill("tides", "Read `src/tides/solver.py`.\n"));
    scratch.write(
        ".claude/skills/harbour-brief/SKILL.md",
        &skill("harbour-brief", &"Give the berths.\n".repeat(9)),
    );
    scratch.write("src/tides/solver.py", "HEIGHT = 1\n");
    scratch.write("src/tides/datum.py", "DATUM = 0\n");
    scratch
}

fn findings(scratch: &Scratch) -> Vec<String> {
    scratch.run(&["check", "--format", "concise"]).stdout.lines().map(String::from).collect()
}

#[test]
fn a_moved_folder_is_one_finding_before_and_after_the_commit_and_the_fix_follows_it() {
    let scratch = project();
    assert_eq!(findings(&scratch), [""; 0]);
    std::fs::rename(scratch.root.join("src/tides"), scratch.root.join("src/sea")).unwrap();

    for (step, when) in [
        ("status", "since the last commit"),
        ("add -A", "since the last commit"),
        ("commit -m move", "in commit"),
    ] {
        git(&scratch, step);
        let found = findings(&scratch);
        let is_right = |line: &str| {
            line.contains("`src/sea/solver.py`") && line.contains(when) && line.contains("1 other place")
        };
        assert!(
            matches!(&found[..], [only] if only.contains("stale-path") && is_right(only)),
            "{step}: {found:?}"
        );
    }

    scratch.succeeds(&["check", "--unsafe-fixes", "--strict"]);
    assert_eq!(scratch.read(FILE), skill("tides", &BODY.replacen("src/tides", "src/sea", 2)));
}

#[test]
fn a_path_that_was_named_only_after_it_went_is_an_example() {
    let scratch = project();
    scratch.write(FILE, &skill("tides", ""));
    git(&scratch, "commit -am empty");
    git(&scratch, "rm -r src");
    git(&scratch, "commit -m delete");

    scratch.write(FILE, &skill("tides", BODY));
    git(&scratch, "commit -am name");
    assert_eq!(findings(&scratch), [""; 0]);
}

#[test]
fn a_loose_name_follows_its_skills_rename() {
    let scratch = project();
    scratch.succeeds(&["rename", "harbour-brief", "port-notes"]);
    git(&scratch, "add -A");
    git(&scratch, "commit -m rename");

    assert!(
        matches!(&findings(&scratch)[..], [only] if only.contains("unknown-skill") && only.contains("`port-notes`"))
    );
    scratch.succeeds(&["check", "--unsafe-fixes", "--strict"]);
    assert!(scratch.read(FILE).ends_with("Frag /port-notes.\n"));
}

#[test]
fn history_reads_the_same_however_git_stores_it() {
    for (format, upkeep) in [("sha1", "status"), ("sha256", "status"), ("sha1", "gc"), ("sha256", "gc")] {
        let scratch = uncommitted_project();
        _ = std::fs::remove_dir_all(scratch.root.join(".git"));
        git(&scratch, &format!("init --object-format={format} --initial-branch=main"));

        // The move is made on a branch. `gc` packs the objects and the branches, and writes a graph of the commits.
        let steps = "add -A, commit -m start, checkout -b side, mv src/tides src/sea, commit -m move, checkout main, \
                     commit --allow-empty -m other, merge --no-edit side";
        steps.split(", ").chain([upkeep]).for_each(|step| _ = git(&scratch, step));

        let when = format!("in commit {}", &git(&scratch, "rev-parse side")[..9]);
        let found = findings(&scratch);
        assert!(
            matches!(&found[..], [only] if only.contains("`src/sea/solver.py`") && only.contains(&when)),
            "{format}, {upkeep}: {found:?}"
        );
    }
}

#[test]
fn without_git_or_with_damaged_objects_a_move_is_not_taken_for_a_deletion() {
    let scratch = project();
    ["mv src/tides src/sea", "commit -m move"].iter().for_each(|step| _ = git(&scratch, step));
    assert_eq!(findings(&scratch).len(), 1);

    let without_git = Run::of(scratch.command(&["check", "--strict", "--verbose"]).env("PATH", ""));
    assert!(without_git.code == 0 && without_git.stderr.contains("history"), "{}", without_git.stdout);

    let first = git(&scratch, "rev-parse HEAD~1");
    let object = format!(".git/objects/{}/{}", &first[..2], first[2..].trim());
    std::fs::remove_file(scratch.root.join(&object)).unwrap();
    scratch.write(&object, "not an object");
    assert!(scratch.run(&["check", "--strict", "--verbose"]).stderr.contains("history"));
    assert_eq!(findings(&scratch), [""; 0]);
}

#[test]
fn a_shallow_clone_gets_no_guess_and_is_told_why() {
    let scratch = project();
    git(&scratch, "rm -r src");
    assert_eq!(findings(&scratch).len(), 1);
    scratch.write(".git/shallow", &git(&scratch, "rev-parse HEAD"));

    assert_eq!(findings(&scratch), [""; 0]);
    assert!(scratch.run(&["check", "--verbose"]).stderr.contains("history"));
    assert!(scratch.run(&["check", "--explain", FILE]).stdout.contains("no history"));
}

#[test]
fn the_editor_follows_the_code_and_its_makefile() {
    let scratch = project();
    scratch.write("Makefile", "include rules.mk\n");
    scratch.write("rules.mk", "charts:\n\ttrue\n");

    let mut client = Client::start(&scratch);
    client.open(FILE, &skill("tides", &format!("{BODY}Run `make charts`.\n")));
    client.request("textDocument/hover", client.position(FILE, [0, 0]));

    scratch.write("rules.mk", "chart:\n\ttrue\n");
    assert!(client.shows(FILE, "stale-command")["message"].as_str().unwrap().contains("`chart`"));

    git(&scratch, "mv src/tides/solver.py src/solver.py");
    assert!(client.shows(FILE, "stale-path")["message"].as_str().unwrap().contains("`src/solver.py`"));
}

#[test]
fn a_move_or_a_deletion_on_disk_is_reported_with_no_skill_open() {
    let scratch = project();
    let mut client = Client::start(&scratch);
    client.request("textDocument/hover", client.position(FILE, [0, 0]));
    let [old, new] = ["src/tides", "src/sea"].map(|folder| scratch.root.join(folder));

    std::fs::rename(&old, &new).unwrap();
    client.shows(FILE, "stale-path");
    std::fs::rename(&new, &old).unwrap();
    client.clears(FILE, "stale-path");

    std::fs::remove_file(old.join("solver.py")).unwrap();
    assert!(client.shows(FILE, "stale-path")["message"].as_str().unwrap().contains("deleted"));

    git(&scratch, "commit -am delete");
    client.until("the commit", |client| {
        client
            .found(FILE, "stale-path")
            .is_some_and(|it| it["message"].as_str().unwrap().contains("in commit"))
    });
}

#[test]
fn the_commit_that_moved_a_path_is_found_far_back_and_behind_a_merge() {
    let scratch = project();
    let pass_time = |commits| (0..commits).for_each(|_| _ = git(&scratch, "commit --allow-empty -m other"));
    pass_time(5);

    git(&scratch, "checkout -b side");
    git(&scratch, "mv src/tides src/sea");
    git(&scratch, "commit -m move");
    let moved = git(&scratch, "rev-parse --short=9 HEAD");
    pass_time(2);

    git(&scratch, "checkout -");
    git(&scratch, "merge --no-ff side -m merge");
    pass_time(10);

    let found = findings(&scratch);
    let told = format!("moved to `src/sea/solver.py` in commit {}.", moved.trim());
    assert!(matches!(&found[..], [only] if only.contains(&told)), "{found:?}");
}

#[test]
fn a_path_that_was_made_after_it_was_named_goes_stale_too() {
    let scratch = project();
    scratch.write("src/tides/my_model.py", "MODEL = 2\n");
    git(&scratch, "add -A");
    git(&scratch, "commit -m make");
    git(&scratch, "rm src/tides/my_model.py");
    git(&scratch, "commit -m delete");
    scratch.write(FILE, &skill("tides", "Read `src/tides/my_model.py`.\n"));

    assert!(matches!(&findings(&scratch)[..], [only] if only.contains("was deleted in commit")));
}

#[test]
fn a_branch_of_a_drawn_tree_and_a_sample_of_staging_are_not_the_projects_paths() {
    let scratch = project();
    let body = "```\nassets/\n├── src/\n```\n\n```sh\ngit add src/tides/solver.py\n```\n";
    scratch.write(FILE, &skill("tides", body));
    git(&scratch, "commit -am draw");
    git(&scratch, "rm -r src");

    assert_eq!(findings(&scratch), [""; 0]);
}

#[test]
fn a_skill_and_the_move_that_outdates_it_may_arrive_in_one_merge() {
    let scratch = Scratch::empty();
    scratch.write("src/tides/solver.py", "HEIGHT = 1\n");
    let scratch = committed(scratch);

    git(&scratch, "checkout -b develop");
    scratch.write(FILE, &skill("tides", "Read `src/tides/solver.py`.\n"));
    for step in [
        "add -A",
        "commit -m skill",
        "mv src lib",
        "commit -m move",
        "checkout -",
        "merge --no-ff develop -m merge",
    ] {
        git(&scratch, step);
    }

    assert!(matches!(&findings(&scratch)[..], [only] if only.contains("`lib/tides/solver.py`")));
}

#[test]
fn a_folder_is_followed_before_its_move_is_staged() {
    let scratch = project();
    scratch.write(FILE, &skill("tides", "Look in `src/tides/`.\n"));
    git(&scratch, "commit -am folder");
    std::fs::rename(scratch.root.join("src/tides"), scratch.root.join("src/sea")).unwrap();

    assert!(matches!(&findings(&scratch)[..], [only] if only.contains("moved to `src/sea/`")));
}

/// The messages about a skill with this body, after some steps of git.
fn told_after(body: &str, steps: &[&str]) -> String {
    let scratch = project();
    scratch.write(FILE, &skill("tides", body));
    scratch.write("src/tides/ports.py", "PORTS = 2\n");
    scratch.write("plans/.gitkeep", "");
    scratch.write("lib/sea.py", "SEA = 3\n");

    for step in ["add -A", "commit -m name"].iter().chain(steps) {
        git(&scratch, step);
    }
    findings(&scratch).join("\n")
}

#[test]
fn a_path_is_followed_through_its_later_moves_to_its_end() {
    let (body, first) = ("Read `src/tides/*.py`.\n", ["mv src/tides src/sea", "commit -m one"]);
    let after = |steps: &[&str]| told_after(body, &[&first, steps].concat());

    assert!(after(&["mv src/sea src/ocean", "commit -m two"]).contains("moved to `src/ocean/` in commit"));
    assert!(after(&["mv src/sea src/ocean"]).contains("moved to `src/ocean/` since the last commit"));
    assert!(after(&["rm -r src/sea", "commit -m two"]).contains("was deleted in commit"));
}

#[test]
fn a_folder_has_not_moved_to_where_one_file_of_many_or_an_empty_one_went() {
    let steps = ["mv src/tides/ports.py lib", "rm -r src/tides", "commit -m clear"];
    assert!(told_after("Read `src/tides/`.\n", &steps).contains("was deleted"));
    assert!(
        told_after("Read `plans/`.\n", &["mv plans/.gitkeep lib", "clean -fd", "commit -m clear"])
            .contains("was deleted")
    );
}

#[test]
fn a_sparse_checkout_and_a_command_that_looks_elsewhere_make_nothing_stale() {
    assert_eq!(told_after("Read `src/tides/ports.py`.\n", &["sparse-checkout set .claude"]), "");

    let body = "Run `cd ../other && cat src/tides/ports.py` and `git log -- src/tides/ports.py`.\n";
    assert_eq!(told_after(body, &["rm -r src"]), "");
}

#[test]
fn an_ignored_folder_and_a_subprojects_path_are_not_stale() {
    let scratch = project();
    scratch.write(FILE, &skill("tides", "Look in `src/`. In the app, read `src/tides/solver.py`.\n"));
    scratch.write("app/src/tides/solver.py", "OTHER = 1\n");
    let scratch = committed(scratch);

    git(&scratch, "rm -r src");
    assert!(matches!(&findings(&scratch)[..], [only] if only.contains("`src/`")));

    scratch.write(".gitignore", "/src/\n");
    assert_eq!(findings(&scratch), [""; 0]);
}
