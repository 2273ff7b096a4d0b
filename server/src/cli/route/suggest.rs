//! `skillsight route --suggest`.

use std::collections::BTreeSet;
use std::process::ExitCode;

use anyhow::{Context, ensure};
use serde_json::json;

use super::{Options, Place};
use crate::cli::{calls, check, note, print, skills};
use analysis::facts::fixtures;
use analysis::index::FileId;
use analysis::routing::answer::Router;
use analysis::routing::outcome::Outcome;
use analysis::routing::rank::Profiles;
use analysis::workspace::Workspace;
use evidence::calls::Caller;
use evidence::eval::suggest;
use ide::fixes::edit::Operation;
use syntax::text::{Span, WorkspacePathBuf, counted, without_bom};

pub fn run(place: &Place, skill: &str, options: &Options) -> anyhow::Result<ExitCode> {
    let (workspace, profiles) = (&place.workspace, Profiles::default());
    let id = skills::choose_one(workspace, skill)?;
    let router = Router::around(workspace.index(), id, &profiles);

    let caller = Caller::new(workspace, &options.calls.to_calls())?;
    let cases = match suggest::fixtures(workspace, &router, id, &caller) {
        Err(error) if calls::is_dry_run(&error) => return Ok(ExitCode::SUCCESS),
        cases => cases?,
    };

    let (mut accepted, mut was_asked) = (String::new(), options.yes);
    for (case, answer) in cases.iter().zip(router.answer_all(&Vec::from_iter(&cases))) {
        let line = format!("{}\n", json!({ "intent": case.intent, "expected_skill": case.skill() }));
        print(&line)?;
        if let Outcome::Failed(reason) = router.outcome(case, &answer) {
            note(&format!("  This fails today: {reason}."));
        }

        let is_wanted = if options.yes { Some(true) } else { calls::confirm("  Keep it?")? };
        was_asked |= is_wanted.is_some();
        accepted.extend(is_wanted.unwrap_or(false).then_some(line));
    }

    if !was_asked {
        // The reply stays stored, so that what is added is what was read.
        note("Nothing was written. To add all of these, run the same command with --yes.");
        return Ok(ExitCode::SUCCESS);
    }

    if !accepted.is_empty() {
        append(workspace, id, &accepted)?;
    }
    caller.finish();
    Ok(ExitCode::SUCCESS)
}

/// In each copy of the skill, so that mirrors stay alike.
fn append(workspace: &Workspace, id: FileId, lines: &str) -> anyhow::Result<()> {
    let view = workspace.view();
    let file_of = |id| view.path(id).parent().child(fixtures::FILE);
    let files: BTreeSet<_> =
        view.copies(id).into_iter().filter_map(|it| workspace.disk().real_path(&file_of(it))).collect();

    let file = file_of(id);
    ensure!(!files.is_empty(), "`{file}` is outside the workspace");

    let operation = |file: WorkspacePathBuf| {
        if !workspace.is_taken(&file) {
            return Ok(Operation::Create { file, text: lines.into() });
        }

        let old = workspace.current_text(&file).with_context(|| format!("cannot read `{file}`"))?;
        let gap = if without_bom(&old).is_empty() || old.ends_with('\n') { "" } else { "\n" };
        Ok(Operation::edit(&file, &old, Span::at(old.len()), &format!("{gap}{lines}")))
    };

    let operations = files.into_iter().map(operation).collect::<anyhow::Result<Vec<_>>>()?;
    check::writer(workspace.root())?.apply(workspace, &[], &operations)?;
    note(&format!("Added {} to {file}.", counted(lines.lines().count(), "fixture")));
    Ok(())
}
