//! `check --tracked`, which the pre-commit hooks run.

use crate::support::git::{committed, git};
use crate::support::{Run, Scratch};

const SKILL: &str = "---\nname: knots\ndescription: Ties knots.\n---\nSee [the list](references/list.md).\n";
const LIST: &str = "skills/knots/references/list.md";

#[test]
fn a_file_that_was_not_added_is_missing_even_from_the_first_commit() {
    let scratch = Scratch::empty();
    scratch.write("skills/knots/SKILL.md", SKILL);
    git(&scratch, "init");
    git(&scratch, "add .");
    scratch.write(LIST, "Bowline\n");
    scratch.succeeds(&["check"]);

    let run = scratch.run(&["check", "--tracked"]);
    assert!(run.code == 1 && run.stdout.contains("error[missing-file]"), "{}{}", run.stdout, run.stderr);
    assert!(run.stderr.contains("not added to git, such as `skills/knots/references"), "{}", run.stderr);

    // A draft that is no part of the commit does not stop it.
    git(&scratch, "add .");
    scratch.write("skills/draft/SKILL.md", "No frontmatter yet.\n");
    scratch.succeeds(&["check", "--tracked"]);
}

#[test]
fn a_commit_of_named_files_is_judged_by_its_own_index() {
    let scratch = Scratch::empty();
    scratch.write("skills/knots/SKILL.md", SKILL);
    let scratch = committed(scratch);
    std::fs::copy(scratch.root.join(".git/index"), scratch.root.join(".git/next-index")).unwrap();
    scratch.write(LIST, "Bowline\n");
    git(&scratch, "add .");

    let status =
        |index: &str| Run::of(scratch.command(&["check", "--tracked"]).env("GIT_INDEX_FILE", index)).code;
    assert_eq!([".git/next-index", ".git/index", "../other/.git/index"].map(status), [1, 0, 0]);
}

#[test]
fn outside_a_repository_it_cannot_run() {
    let run = Scratch::demo().run(&["check", "--tracked"]);
    assert!(run.code == 2 && run.stderr.contains("cannot tell which files git tracks"), "{}", run.stderr);
}
