//! `skillsight rename`.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, bail};
use clap::Args;

use super::check::{locate, open, writer};
use super::{fix, note, print, skills, terminal};
use analysis::index::FileId;
use analysis::index::entities::Entity;
use analysis::workspace::{Mode, Workspace};
use ide::entities;
use ide::fixes::bulk::Change;
use ide::fixes::edit::{Operation, edited};
use ide::fixes::{namesakes, rename};
use system::root;

use syntax::text::{WorkspacePathBuf, counted};

#[derive(Args)]
pub struct Options {
    /// The name of the skill, subagent or command, or its path
    old: String,
    new: String,
    /// Print what would change, and write nothing
    #[arg(long)]
    diff: bool,
    /// Also rewrite the loose mentions, such as the name in prose, which are otherwise only listed
    #[arg(long)]
    loose: bool,
}

pub fn run(options: &Options) -> anyhow::Result<ExitCode> {
    let (root, _) = locate(&[])?;
    let writer = (!options.diff).then(|| writer(&root)).transpose()?;
    let workspace = open(root, Mode::Once)?;

    let id = choose(&workspace, &options.old)?;
    let mut operations = rename::plan(&workspace, id, &options.new)
        .with_context(|| format!("cannot rename `{}`", options.old))?;

    let machine = system::machine(workspace.root().into(), true);
    for namesake in namesakes::after_rename(&workspace, machine, id, &operations) {
        note(&format!("same name: {}", namesake.message));
    }

    let mut loose = rename::loose_edits(&workspace, id, &options.new);
    if options.loose {
        operations.append(&mut loose);
        operations.sort();
    }

    let edits = edits_by_file(&workspace, &operations);
    let moves = operations.iter().filter_map(|operation| match operation {
        Operation::Move { file, to } | Operation::Relink { file, to, .. } if file != to => Some((file, to)),
        _ => None,
    });

    let Some(writer) = writer else {
        let moved: String = moves.map(|(from, to)| format!("# {from}: rename to {to}\n")).collect();
        print(&(fix::diff(&edits) + &terminal::harmless(&moved)))?;
        if !loose.is_empty() {
            note(&terminal::harmless(left_alone(&workspace, &loose, &[]).trim_end()));
        }
        return Ok(ExitCode::from(u8::from(!operations.is_empty())));
    };

    let left = left_alone(&workspace, &loose, &operations);
    writer.apply(&workspace, &[], &operations)?;
    let mut page: String = moves.map(|(from, to)| format!("Moved {from} to {to}.\n")).collect();
    page += &format!("Updated {}.\n", counted(edits.len(), "file"));
    print(&terminal::harmless(&(page + &left)))?;
    Ok(ExitCode::SUCCESS)
}

/// A skill comes before a subagent or a command of the same name, which its path still picks.
pub fn choose(workspace: &Workspace, word: &str) -> anyhow::Result<FileId> {
    let view = workspace.view();
    let given = [std::path::absolute(Path::new(word)).unwrap_or_default(), workspace.root().join(word)];
    let given = given.iter().find(|file| file.is_file()).map(|file| root::resolve(file));

    let is_meant = |entity: &Entity| {
        let is_its_file = |&id: &FileId| given == Some(root::resolve(&workspace.root().join(view.path(id))));
        let names =
            [&entities::title(entity), &entity.called(), &entity.name, view.entities().word(entity.id)];
        (names.contains(&word) && view.named(word).next().is_none())
            || (given.is_some() && view.entities().twins(entity.id).iter().any(is_its_file))
    };

    match &entities::distinct(&view).into_iter().filter(is_meant).collect::<Vec<_>>()[..] {
        [only] => Ok(only.id),
        [] => match skills::choose(workspace, &[word.into()])?[..] {
            [skill] => Ok(skill),
            _ => bail!("`{word}` holds several skills; give one of them"),
        },
        several => {
            let files: Vec<&str> = several.iter().map(|entity| view.path(entity.id).as_str()).collect();
            bail!(
                "several subagents or commands are called `{word}`; give the path of one: {}",
                files.join(", ")
            )
        }
    }
}

/// The loose mentions, where they will be after `operations`.
fn left_alone(workspace: &Workspace, loose: &[Operation], operations: &[Operation]) -> String {
    if loose.is_empty() {
        return String::new();
    }

    let places = rename::places(workspace, loose, operations).into_iter();
    let lines: String = places.map(|(place, line)| format!("  {place}: {line}\n")).collect();
    format!(
        "Left {} alone, which may mean something else. `--loose` rewrites these too.\n{lines}",
        counted(loose.len(), "loose mention")
    )
}

pub fn edits_by_file(workspace: &Workspace, operations: &[Operation]) -> BTreeMap<WorkspacePathBuf, Change> {
    let edits = operations.iter().filter(|operation| matches!(operation, Operation::Edit { .. }));
    let mut files: Vec<_> = edits.map(Operation::file).collect();
    files.dedup();

    let changes = files.into_iter().filter_map(|file| {
        let before = workspace.source(file)?.text.clone();
        let after = edited(file, &before, operations);
        Some((file.into(), Change::new(before, after)))
    });
    changes.collect()
}
