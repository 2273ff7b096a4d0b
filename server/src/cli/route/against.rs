//! `skillsight route --against`.

use std::process::ExitCode;
use std::sync::Arc;

use serde_json::{Value, json};

use super::{Format, Place};
use crate::cli::terminal::harmless;
use crate::cli::{markdown, note, print};
use analysis::disk::Disk;
use analysis::routing::moves::{self, Comparison, Edit, Effect, Move};
use analysis::routing::requests::{self, NONE_KNOWN};
use analysis::workspace::{Mode, Workspace};
use syntax::text::{counted, excerpt};
use system::git::{self, Revision};

/// A comment on a pull request holds about 65,000 characters.
const MAX_ROWS: usize = 100;

pub(super) fn run(place: &Place, name: &str, format: Format) -> anyhow::Result<ExitCode> {
    let root = place.workspace.root();
    let commit = git::commit_named(root, name)?;
    let files = Arc::new(Revision::open(root, &commit, &[])?);
    let then = Workspace::new(Disk::new(files.clone(), root.into()), Mode::Once).scanned();

    let comparison = moves::between(then.index(), place.workspace.index(), &place.folder);
    files.require_complete()?;

    requests::warnings(place.workspace.index()).iter().for_each(|warning| note(warning));
    if comparison.known == 0 {
        note(NONE_KNOWN);
    }

    print(&match format {
        Format::Text => harmless(&format!("{}{}\n", describe(&comparison.moves), summary(&comparison, name))),
        Format::Markdown => harmless(&table(&comparison, name)),
        Format::Json => {
            let moved: Value = comparison.moves.iter().map(to_json).collect();
            format!(
                "{:#}\n",
                json!({ "version": 1, "commit": commit, "requests": comparison.known, "moved": moved })
            )
        }
    })?;
    Ok(ExitCode::from(u8::from(regressions(&comparison) > 0)))
}

/// A paragraph for the requests that went the same way.
pub fn describe(moves: &[Move]) -> String {
    let mut page = String::new();
    for same in groups(moves) {
        let first = &same[0];
        let [before, after] = [&first.before, &first.after].map(|name| name.as_deref().unwrap_or("no skill"));
        page += &format!("{}: from {before} to {after}, because {}\n", first.effect.name(), cause(first));
        page.extend(same.iter().map(|it| format!("  \"{}\" ({})\n", excerpt(&it.intent), it.file)));
        page.push('\n');
    }
    page
}

pub fn groups(moves: &[Move]) -> impl Iterator<Item = &[Move]> {
    moves.chunk_by(|a, b| (a.effect, &a.before, &a.after) == (b.effect, &b.before, &b.after))
}

pub fn cause(moved: &Move) -> String {
    match &moved.edits[..] {
        [] => "edits to other skills tipped a near tie".into(),
        edits => edits.iter().map(Edit::describe).collect::<Vec<_>>().join(", and "),
    }
}

fn regressions(comparison: &Comparison) -> usize {
    comparison.moves.iter().filter(|moved| moved.effect == Effect::Regressed).count()
}

fn summary(comparison: &Comparison, name: &str) -> String {
    let (known, moved) = (counted(comparison.known, "known request"), comparison.moves.len());
    format!("Since {name}, {moved} of {known} moved, and {} regressed.", regressions(comparison))
}

fn table(comparison: &Comparison, name: &str) -> String {
    // In a table, a backslash before a bar would end the cell.
    let code = |text: &str| markdown::code(&text.replace('\\', "/")).replace('|', "\\|");
    let skill = |name: &Option<String>| name.as_deref().map_or("no skill".into(), code);

    let mut page = format!("### Skill routing\n\n{}\n", summary(comparison, &code(name)));
    if !comparison.moves.is_empty() {
        page += "\n| Effect | Request | Expected | Before | After | Edit |\n|---|---|---|---|---|---|\n";
    }

    for moved in comparison.moves.iter().take(MAX_ROWS) {
        let edits =
            moved.edits.iter().map(|edit| format!("{}: {}", code(&edit.file), edit.changes.join(", ")));
        let edits = if moved.edits.is_empty() { cause(moved) } else { edits.collect::<Vec<_>>().join("; ") };
        let skills = [&moved.expected, &moved.before, &moved.after].map(skill).join(" | ");
        page += &format!(
            "| {} | {} | {skills} | {edits} |\n",
            moved.effect.name(),
            code(&excerpt(&moved.intent))
        );
    }

    let more = comparison.moves.len().saturating_sub(MAX_ROWS);
    page.extend((more > 0).then(|| format!("\n{more} more are left out.\n")));
    page
}

pub fn to_json(moved: &Move) -> Value {
    let edit = |edit: &Edit| json!({ "skill": edit.skill, "path": edit.file, "changes": edit.changes });
    json!({
        "intent": moved.intent,
        "expected_skill": moved.expected,
        "before": moved.before,
        "after": moved.after,
        "effect": moved.effect.name(),
        "source": moved.source.name(),
        "path": moved.file,
        "edits": moved.edits.iter().map(edit).collect::<Value>(),
    })
}
