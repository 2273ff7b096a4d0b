//! What became of paths that are missing. Git reads back only as far as the files that name them.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{ChildStdout, Stdio};

use anyhow::{Context, ensure};

use super::command::Reader;
use analysis::disk::history::{Gone, Question};
use syntax::text::{WorkspacePath, WorkspacePathBuf, path};

/// Each takes a run of git to find its renames.
const MAX_COMMITS: usize = 50;
const SHORT_HASH: usize = 9;

/// A commit's hash, or `None` for the changes since the last one.
type Change = Option<String>;

pub(super) fn answer(root: &Path, questions: &[Question]) -> anyhow::Result<BTreeMap<Question, Gone>> {
    let git = Reader::of_objects(root);
    ensure!(git.text(&["rev-parse", "--is-shallow-repository"])?.trim() == "false", "the clone is shallow");

    // A path that has been typed since the last commit was never named before it went.
    let plain =
        questions.iter().filter(|it| !it.file.contains(['\n', '\r']) && !it.path.contains(['\n', '\r']));
    let asked = named_at(&git, plain.map(|question| (question, None)).collect())?;

    let in_head = objects(&git, asked.iter().map(|(question, _)| format!("HEAD:./{}", question.path)))?;
    let (recent, older): (Vec<_>, Vec<_>) =
        asked.into_iter().zip(in_head).partition(|(_, object)| object.is_some());

    let older: Vec<&Question> = older.into_iter().map(|((question, _), _)| question).collect();
    let mut gone = named_at(&git, deletions(&git, &older)?)?;
    gone.extend(recent.into_iter().map(|(asked, _)| asked));

    let changes: BTreeSet<&Change> = gone.iter().map(|(_, change)| change).collect();
    let moves: BTreeMap<_, _> =
        changes.into_iter().take(MAX_COMMITS).map(|it| (it, renames(root, it))).collect();

    let describe = |(question, change): &(&Question, Change)| {
        let to = moves.get(change).and_then(|renames| new_place(renames, &question.path));
        let commit = change.as_ref().and_then(|hash| hash.get(..SHORT_HASH)).map(Box::from);
        ((*question).clone(), Gone { commit, to })
    };
    Ok(gone.iter().map(describe).collect())
}

/// Those whose file held their text just before the change.
fn named_at<'a>(
    git: &Reader,
    mut all: Vec<(&'a Question, Change)>,
) -> anyhow::Result<Vec<(&'a Question, Change)>> {
    let name = |(question, change): &(&Question, Change)| {
        format!("{}:./{}", change.as_ref().map_or("HEAD".into(), |hash| format!("{hash}^")), question.file)
    };
    let names: BTreeSet<String> = all.iter().map(name).collect();
    let texts: BTreeMap<&String, _> = names.iter().zip(objects(git, names.iter().cloned())?).collect();

    all.retain(|it| texts[&name(it)].as_ref().is_some_and(|text| text.contains(&*it.0.text)));
    Ok(all)
}

/// The last commit that deleted each path, or a file below it.
fn deletions<'a>(git: &Reader, questions: &[&'a Question]) -> anyhow::Result<Vec<(&'a Question, Change)>> {
    let mut unborn: BTreeSet<&str> = questions.iter().map(|it| it.file.as_str()).collect();
    let mut wanted: BTreeMap<&str, Change> = questions.iter().map(|it| (it.path.as_str(), None)).collect();
    if wanted.is_empty() {
        return Ok(Vec::new());
    }

    let paths: String = unborn.iter().chain(wanted.keys()).map(|path| format!("{path}\n")).collect();
    let log = [
        "--literal-pathspecs",
        "log",
        "--stdin",
        "-z",
        "--format=%H",
        "--name-status",
        "--no-renames",
        "--no-follow",
    ];
    let log = [&log[..], &["--no-color", "--root", "--relative", "--diff-filter=AD"]].concat();

    stream(git, &log, format!("HEAD\n--\n{paths}"), |output| {
        let mut fields =
            output.split(0).map_while(Result::ok).map(|it| String::from_utf8_lossy(&it).into_owned());
        let mut commit = String::new();

        while let Some(field) = fields.next().filter(|_| !unborn.is_empty()) {
            match field.trim() {
                "A" => _ = unborn.remove(fields.next().unwrap_or_default().as_str()),
                "D" => {
                    for deleted in WorkspacePath::new(&fields.next().unwrap_or_default()).ancestors() {
                        _ = wanted
                            .get_mut(deleted.as_str())
                            .map(|last| last.get_or_insert_with(|| commit.clone()));
                    }
                }
                hash => commit = hash.into(),
            }
        }
        Ok(())
    })?;

    let with_commit = |&it: &&'a Question| Some((it, Some(wanted[it.path.as_str()].clone()?)));
    Ok(questions.iter().filter_map(with_commit).collect())
}

/// Each file's old path and its new one. A partial clone may lack the texts to compare, and then knows of none.
fn renames(root: &Path, change: &Change) -> Vec<(String, String)> {
    let options = ["-M", "-z", "--name-status", "--relative", "--diff-filter=R"];
    let records = match change {
        Some(hash) => Reader::of_objects(root)
            .records(&[&["diff-tree", "-r", "--no-commit-id"], &options[..], &[hash]].concat()),
        None => Reader::of_work_tree(root)
            .and_then(|git| git.records(&[&["diff-index"], &options[..], &["HEAD"]].concat())),
    };
    records.unwrap_or_default().chunks_exact(3).map(|record| (record[1].clone(), record[2].clone())).collect()
}

/// A folder has moved if all that left it went to one other.
fn new_place(renames: &[(String, String)], old: &WorkspacePath) -> Option<WorkspacePathBuf> {
    let mut places = renames.iter().filter_map(|(from, to)| {
        let inside = path::below(from, old)?;
        Some(if inside.is_empty() {
            Some(&**to)
        } else {
            to.strip_suffix(inside).and_then(|it| it.strip_suffix('/'))
        })
    });

    let first = places.next()??;
    places.all(|other| other == Some(first)).then(|| WorkspacePath::new(first).into())
}

/// The text of each named object that there is.
fn objects(git: &Reader, names: impl Iterator<Item = String>) -> anyhow::Result<Vec<Option<String>>> {
    let names: Vec<String> = names.map(|name| name + "\n").collect();
    if names.is_empty() {
        return Ok(Vec::new());
    }

    stream(git, &["cat-file", "--batch"], names.concat(), |mut output| {
        let mut next = || {
            // It is `hash kind size`, or the name and `missing`.
            let mut header = String::new();
            ensure!(output.read_line(&mut header)? > 0, "git stopped early");
            let Some(size) = header.trim_end().rsplit(' ').next().and_then(|it| it.parse::<usize>().ok())
            else {
                return Ok(None);
            };

            let mut bytes = vec![0; size + 1];
            output.read_exact(&mut bytes)?;
            Ok(Some(String::from_utf8_lossy(&bytes).into_owned()))
        };
        names.iter().map(|_| next()).collect()
    })
}

/// Ends git as soon as `read` has what it wants.
fn stream<T>(
    git: &Reader,
    arguments: &[&str],
    input: String,
    read: impl FnOnce(BufReader<ChildStdout>) -> anyhow::Result<T>,
) -> anyhow::Result<T> {
    let mut command = git.command(arguments);
    command.env("GIT_FLUSH", "1").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());

    let mut child = command.spawn().context("cannot run git")?;
    let (mut stdin, stdout) = child.stdin.take().zip(child.stdout.take()).context("git has no pipes")?;
    let writer = std::thread::spawn(move || stdin.write_all(input.as_bytes()));

    let outcome = read(BufReader::new(stdout));
    _ = (child.kill(), child.wait(), writer.join());
    outcome
}
