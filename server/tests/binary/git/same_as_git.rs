//! Random repositories, in which our answer on ignored files must be git's.

use std::collections::BTreeSet;
use std::fs;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use crate::support::git::{command, git};
use crate::support::{Run, Scratch};
use analysis::disk::walk::Walk;
use analysis::settings::Scope;
use syntax::text::WorkspacePath;

const FOLDERS: &[&str] = &["a", "b", "Ab"];
const NAMES: &[&str] = &["x.log", "Z.LOG", "y.md", "c", "{c,d}", "#e", "!f", "g ", "7", "é"];
const IGNORE_FILES: &[&str] =
    &["../global", ".git/info/exclude", ".gitignore", "a/.gitignore", "a/b/.gitignore", "b/.gitignore"];

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "a", "b", "ab", "a", "b", "*", "**", "*.log", "x.*", "?", "??", "c", "y.md", "{c,d}", "*.{log,md}", "#e", "\\#e",
    "\\!f", "g\\ ", "[a-c]", "[!a]", "[[:digit:]]", "a[!x]b", "[", "é",
];

fn line() -> impl Strategy<Value = String> {
    let pieces = prop_oneof![3 => vec(select(PIECES), 1), 2 => vec(select(PIECES), 2..4)];
    (select(&["", "", "", "!", "/", "!/"][..]), pieces, select(&["", "", "", "/", "  ", "\r"][..]))
        .prop_map(|(start, pieces, end)| format!("{start}{}{end}\n", pieces.join("/")))
}

#[derive(Clone, Copy, Debug)]
enum State {
    Untracked,
    Tracked,
    Absent,
}

fn file() -> impl Strategy<Value = (String, State)> {
    let states = &[State::Untracked, State::Untracked, State::Untracked, State::Tracked, State::Absent][..];
    (vec(select(FOLDERS), 0..4), select(NAMES), select(states))
        .prop_map(|(folders, name, state)| ([&folders[..], &[name]].concat().join("/"), state))
}

fn make(scratch: &Scratch, lists: &[Vec<String>], files: &[(String, State)], ignores_case: bool) {
    git(scratch, "init --template=");
    let settings = format!("[core]\nexcludesFile = ../global\nignoreCase = {ignores_case}\n");
    scratch.write(".git/config", &(scratch.read(".git/config") + &settings));

    IGNORE_FILES.iter().zip(lists).for_each(|(file, lines)| scratch.write(file, &lines.concat()));
    for (file, _) in files.iter().filter(|(_, state)| !matches!(state, State::Absent)) {
        scratch.write(file, "");
    }

    let tracked = files.iter().filter(|(_, state)| matches!(state, State::Tracked)).map(|(file, _)| file);
    git(scratch, &format!("update-index --add -- {}", shell_words::join(tracked)));
}

/// For each path, the line that ignores it, as `file:number`.
fn check_ignore(scratch: &Scratch, paths: &BTreeSet<&str>) -> Vec<Option<String>> {
    let input = scratch.home.path().join("paths");
    fs::write(&input, paths.iter().map(|path| format!("{path}\0")).collect::<String>()).unwrap();
    let run =
        Run::of(command(scratch, "check-ignore -z -v -n --stdin").stdin(fs::File::open(input).unwrap()));

    let fields: Vec<&str> = run.stdout.split('\0').collect();
    let answers = fields.as_chunks().0.iter().map(|[file, number, pattern, _]| {
        (!pattern.is_empty() && !pattern.starts_with('!')).then(|| format!("{file}:{number}"))
    });

    assert_eq!(answers.len(), paths.len(), "{}", run.stderr);
    answers.collect()
}

proptest! {
    #![proptest_config(Config { cases: 150, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn we_ignore_what_git_ignores_and_for_the_same_line(
        lists in vec(vec(line(), 0..4), IGNORE_FILES.len()),
        files in vec(file(), 1..30),
        ignores_case in prop::bool::weighted(0.2),
        root in select(&["", "", "a", "a/b"][..]),
    ) {
        let (scratch, root) = (Scratch::empty(), WorkspacePath::new(root));
        make(&scratch, &lists, &files, ignores_case);

        // A root that is ignored as a whole is the one exception, and has its own test.
        let root = if is_shut_out(&scratch, root) { WorkspacePath::ROOT } else { root };
        let disk = system::disk(scratch.root.join(root).components().collect());

        let paths = files.iter().flat_map(|(file, _)| WorkspacePath::new(file).ancestors());
        let paths = paths.filter(|path| path.is_within(root) && *path != root).map(WorkspacePath::as_str).collect();
        for (path, expected) in std::iter::zip(&paths, check_ignore(&scratch, &paths)) {
            let inside = WorkspacePath::new(WorkspacePath::new(path).below(root).unwrap());
            let is_folder = scratch.root.join(path).is_dir();

            let rule = disk.ignores().rule(inside, is_folder).filter(|_| disk.ignores().is_ignored(inside, is_folder));
            let found = rule.map(|rule| format!("{}:{}", rule.file.strip_prefix(&scratch.root).unwrap().display(), rule.line));
            prop_assert_eq!(found, expected, "{}", path);
        }

        let (files, scope) = (&**disk.files(), &Scope::default());
        let walk = Walk { files, root: disk.root(), scope, only: WorkspacePath::ROOT, assume_file: false, is_watched: false }.run();
        let seen = git(&scratch, &format!("-C './{root}' ls-files -z --cached --others --exclude-standard"));
        prop_assert_eq!(
            BTreeSet::from_iter(walk.files.iter().map(|found| found.path.as_str())),
            BTreeSet::from_iter(seen.split_terminator('\0'))
        );
    }
}

/// The root's own `.gitignore` could hide that the rules above it shut it out, so it is set aside to ask.
fn is_shut_out(scratch: &Scratch, root: &WorkspacePath) -> bool {
    let own = root.child(".gitignore");
    let text = scratch.read(&own);

    scratch.write(&own, "");
    let asked = command(scratch, &format!("check-ignore -q {}", root.child("SKILL.md"))).status().unwrap();
    scratch.write(&own, &text);
    asked.success()
}
