//! `skillsight remove`.

use std::process::ExitCode;

use anyhow::Context;
use clap::Args;

use super::check::{locate, open, writer};
use super::rename::{choose, edits_by_file};
use super::{fix, note, print, terminal};
use analysis::routing::moves::Move;
use analysis::rules::Finding;
use analysis::workspace::{Mode, Workspace};
use ide::fixes::bulk::Change;
use ide::fixes::edit::Operation;
use lifecycle::removal::{self, Plan};
use syntax::text::lines::Unit;
use syntax::text::{counted, excerpt};

#[derive(Args)]
pub struct Options {
    /// The name of the skill, subagent or command, or its path
    name: String,
    /// Hand its routes, references, manifest entries and routing fixtures to this one
    #[arg(long, value_name = "OTHER")]
    into: Option<String>,
    /// Print what would change, and write nothing
    #[arg(long)]
    diff: bool,
}

pub fn run(options: &Options) -> anyhow::Result<ExitCode> {
    let (root, _) = locate(&[])?;
    let writer = (!options.diff).then(|| writer(&root)).transpose()?;
    let workspace = open(root, Mode::Once)?;

    let id = choose(&workspace, &options.name)?;
    let heir = options.into.as_ref().map(|word| choose(&workspace, word)).transpose()?;
    let plan =
        removal::plan(&workspace, id, heir).with_context(|| format!("cannot remove `{}`", options.name))?;

    let operations = &plan.removal.operations;
    let mut changes = edits_by_file(&workspace, operations);
    changes.extend(operations.iter().filter_map(|operation| match operation {
        Operation::Create { file, text } => Some((file.clone(), Change::new("".into(), text.clone()))),
        _ => None,
    }));

    let Some(writer) = writer else {
        let lines = operations.iter().filter_map(|operation| match operation {
            Operation::Remove { file } => Some(format!("# {file}: remove\n")),
            Operation::Relink { file, to, .. } => Some(format!("# {file}: replace with the link {to}\n")),
            _ => None,
        });

        print(&(fix::diff(&changes) + &terminal::harmless(&lines.collect::<String>())))?;
        let to_do = to_do(&plan, &plan.removal.after);
        if !to_do.is_empty() {
            note(to_do.trim());
        }
        return Ok(ExitCode::from(1));
    };

    writer.apply(&workspace, &[], operations)?;

    // Some findings rest on git's word that a file is gone, which no preview can have.
    let to_do = to_do(&plan, &open(workspace.root().into(), Mode::Once)?);
    let lines = operations.iter().filter_map(|operation| match operation {
        Operation::Remove { file } => Some(format!("Removed {file}.\n")),
        Operation::Relink { file, to, .. } => Some(format!("Replaced the link {file} with {to}.\n")),
        _ => None,
    });

    let mut page: String = lines.collect();
    page.extend(changes.keys().map(|file| format!("Updated {file}.\n")));
    print(&terminal::harmless(&(page + &to_do)))?;
    Ok(ExitCode::SUCCESS)
}

/// What is left for the author.
fn to_do(plan: &Plan, after: &Workspace) -> String {
    let section = |noun: &str, title: &str, lines: Vec<String>| match lines.len() {
        0 => String::new(),
        count => format!("\n{} {title}:\n  {}\n", counted(count, noun), lines.join("\n  ")),
    };

    let left = plan.removal.left.iter().map(|(place, words)| format!("{place}: {words}"));
    let findings = plan.removal.known.new_in(after).into_iter().map(|finding| finding_line(after, finding));
    [
        section("mention", "left for you to reword", left.collect()),
        section("request", "now failing", plan.failing.iter().map(request_line).collect()),
        section("new finding", "to mend", findings.collect()),
    ]
    .concat()
}

fn request_line(moved: &Move) -> String {
    let [expected, after] = [&moved.expected, &moved.after].map(|name| name.as_deref().unwrap_or("no skill"));
    format!("\"{}\" goes to {after}, not to {expected} ({})", excerpt(&moved.intent), moved.source.name())
}

fn finding_line(tree: &Workspace, finding: &Finding) -> String {
    let file = tree.index().path(finding.file);
    let line = tree.source(file).map_or(0, |source| source.position(finding.span.start(), Unit::Bytes).0);
    format!("{file}:{}: {}[{}] {}", line + 1, finding.severity.name(), finding.rule.id, finding.message)
}
