//! Reading a repository starts nothing, fetches nothing, and is not misled.

use std::fs::{self, File};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use serde_json::json;

use crate::bundle::{expect, receiver, sender};
use crate::rivals::{add, harbour};
use crate::support::git::{committed, git};
use crate::support::{Run, Scratch};

const AGAINST: &[&str] = &["route", "--against", "HEAD~1"];

/// A program in the home folder that notes each of its starts in the second file.
fn tripwire(tree: &Scratch, name: &str) -> (PathBuf, PathBuf) {
    let (program, log) = (tree.home.path().join(name), tree.home.path().join("started"));
    fs::write(&program, format!("#!/bin/sh\necho \"$0 $*\" >> '{}'\nexit 1\n", log.display())).unwrap();
    fs::set_permissions(&program, fs::Permissions::from_mode(0o755)).unwrap();
    (program, log)
}

/// The last commit makes a request go astray.
fn with_regression() -> Scratch {
    let tree = committed(harbour());
    add(&tree, "berths", "Reserves a berth.");
    committed(tree)
}

#[test]
fn nothing_that_a_repository_sets_up_is_started() {
    let tree = Scratch::demo();
    tree.write(".gitattributes", "*.md filter=One.a diff=one\n*.jsonl filter=two\n");
    tree.write(".gitignore", "*.md\n");
    git(&tree, "init");
    git(&tree, "add --force .");
    let tree = committed(tree);

    // Git compares the content of a file that is no older than the index.
    let long_ago = SystemTime::UNIX_EPOCH + Duration::from_secs(60);
    File::open(tree.root.join(".git/index")).unwrap().set_modified(long_ago).unwrap();

    let (program, log) = tripwire(&tree, "tripwire");
    for hook in ["post-index-change", "reference-transaction", "post-checkout", "pre-auto-gc"] {
        symlink(&program, tree.root.join(".git/hooks").join(hook)).unwrap();
    }

    git(&tree, "config filter.One.a.required true");
    let keys = "core.fsmonitor core.pager pager.status diff.external diff.one.command diff.one.textconv \
                filter.One.a.clean filter.One.a.smudge filter.two.process";
    for key in keys.split(' ') {
        git(&tree, &format!("config {key} '{}'", program.display()));
    }

    let event = json!({ "session_id": "a", "cwd": tree.root, "tool_input": { "file_path": tree.root.join("skills/RESOLVER.md") } });
    tree.write("../event", &event.to_string());
    let event = File::open(tree.home.path().join("event")).unwrap();
    assert_eq!(Run::of(tree.command(&["hook"]).env("TMPDIR", tree.home.path()).stdin(event)).code, 0);

    tree.succeeds(&["route", "--against", "HEAD"]);
    tree.succeeds(&["pack", "rollback"]);
    tree.succeeds(&["reflect"]);
    let fixed = tree.run(&["check", "--fix", "--unsafe-fixes"]);
    assert!(!fixed.stderr.contains("git could not restore"), "{}", fixed.stderr);
    assert_eq!(fs::read_to_string(&log).unwrap_or_default(), "");

    crate::support::git::command(&tree, "status").output().unwrap();
    assert!(log.exists(), "git itself would have started nothing");
}

#[test]
fn a_plain_check_does_not_start_git() {
    let tree = Scratch::demo();
    tree.write(".gitignore", "node_modules/\n");
    tree.write("node_modules/a.js", "");
    let tree = committed(tree);
    git(&tree, "config core.ignoreCase false");
    git(&tree, "config --unset core.ignoreCase");

    let (_, log) = tripwire(&tree, "git");
    expect(
        Run::of(
            tree.command(&["check"]).env_clear().env("HOME", tree.home.path()).env("PATH", tree.home.path()),
        ),
        1,
        "Checked",
    );
    assert!(!log.exists());
}

#[test]
fn a_file_that_a_partial_clone_lacks_is_an_error_and_is_not_fetched() {
    let (origin, tree) = (with_regression(), Scratch::empty());
    git(&origin, "config uploadpack.allowFilter true");
    git(&tree, &format!("clone --filter=blob:none 'file://{}' .", origin.root.display()));

    for _ in 0..2 {
        expect(tree.run(AGAINST), 2, "skills/berths/SKILL.md` as it was at");
    }

    git(&tree, "diff --stat HEAD~1");
    expect(tree.run(AGAINST), 1, "the description of `berths` changed");
}

#[test]
fn the_variables_of_a_git_hook_do_not_make_a_subfolder_the_top() {
    let tree = Scratch::empty();
    let inner = harbour();
    fs::rename(&inner.root, tree.root.join("deck")).unwrap();
    tree.write("deck/skillsight.toml", "");
    let tree = committed(tree);
    tree.write("deck/skills/berths/SKILL.md", "---\nname: berths\ndescription: Reserves a berth.\n---\n");

    let mut route = tree.command(&["route", "--against", "HEAD"]);
    route.current_dir(tree.root.join("deck")).env("GIT_DIR", tree.root.join(".git"));
    expect(Run::of(&mut route), 1, "the description of `berths` changed");
}

#[test]
fn a_repository_is_added_whichever_hash_it_or_the_user_has() {
    for (theirs, ours) in [("sha256", "sha1"), ("sha1", "sha256")] {
        let (from, to) = (sender(), receiver());
        git(&from, &format!("init --object-format={theirs}"));
        let from = committed(from);

        let mut add = to.command(&["add", &format!("file://{}", from.root.display())]);
        expect(Run::of(add.env("GIT_DEFAULT_HASH", ours)), 0, git(&from, "rev-parse HEAD").trim());
    }
}
