//! Whether a skill, as it now is, has passed its eval cases.

use super::{Judgement, Status, listed};
use crate::test_run::results::evals::{self, Last, Status as CaseStatus, Statuses};
use crate::test_run::results::{self, Last as LastTest};
use analysis::facts::evals::is_file_of;
use analysis::facts::scripts::is_stub;
use analysis::facts::tasks::is_benchmark;
use analysis::index::FileId;
use analysis::suite::cases::{self, Cases, Format, Located};
use analysis::suite::{Kind, Suite};
use analysis::workspace::Workspace;
use syntax::text::{WorkspacePath, WorkspacePathBuf, counted, pattern};

pub(super) fn judge(workspace: &Workspace, id: FileId, suite: &Suite) -> Judgement {
    let cases = match cases::of_skill(workspace, id) {
        Ok(cases) => cases,
        Err(fault) => return Judgement::broken(format!("cannot run: {fault}")),
    };
    if cases.all.iter().all(|it| it.case.why_skipped().is_some()) {
        return without_cases(workspace, id, suite, &cases);
    }

    let fail = |state, evidence| Judgement::in_state(Status::Fail, state, evidence);
    match evals::last(workspace, id, &cases.all) {
        Last::Never => fail("not run", "`skillsight eval` has not run its cases"),
        Last::Stale => fail("stale", "the skill has changed since its last eval"),
        Last::Current(statuses) => by_last_run(&cases.all, &statuses),
    }
}

fn by_last_run(cases: &[Located], statuses: &Statuses) -> Judgement {
    let due = Vec::from_iter(cases.iter().filter(|it| it.case.why_skipped().is_none()));
    for (status, state) in [
        (Some(CaseStatus::Failed), "failed"),
        (Some(CaseStatus::Error), "error"),
        (Some(CaseStatus::Inconclusive), "inconclusive"),
        (Some(CaseStatus::Skipped), "not run"),
        (None, "not run"),
    ] {
        let such = due.iter().filter(|it| statuses.get(&it.number).copied() == status);
        let places = Vec::from_iter(such.map(|it| format!("{}:{}", it.file, it.line)));
        if !places.is_empty() {
            let evidence =
                format!("{} of {}, at {}", places.len(), counted(due.len(), "case"), listed(&places));
            return Judgement::in_state(Status::Fail, state, evidence);
        }
    }

    let mut files = Vec::from_iter(due.iter().map(|it| &it.file));
    files.dedup();
    let rest = match cases.len() - due.len() {
        0 => String::new(),
        skipped => format!("; {skipped} more cannot be run"),
    };
    let evidence = format!("{} in {}{rest}", counted(due.len(), "case"), listed(files));
    Judgement::in_state(Status::Pass, "passed", evidence)
}

/// Its evals may be tests, which `test` runs, or another tool's, whose results are not to be had.
fn without_cases(workspace: &Workspace, id: FileId, suite: &Suite, cases: &Cases) -> Judgement {
    let label = workspace.view().label(id);
    let is_eval = |file: &WorkspacePath| {
        pattern!(r"(?i)\b(?:llm|evals?)\b").is_match(&file.file_name().replace(label, "").replace('_', " "))
    };

    let coded = suite.tests.iter().filter(|test| test.kind != Kind::Routing && is_eval(&test.path));
    let (stubs, coded): (Vec<_>, Vec<_>) = coded.partition(|test| test.is_stub);
    if !coded.is_empty() {
        let last = Vec::from_iter(coded.iter().map(|test| results::last(workspace, id, test.kind)));
        let (status, state) = match last.iter().all(|last| *last == LastTest::Passed) {
            true => (Status::Pass, "passed"),
            false if last.contains(&LastTest::Failed) => (Status::Fail, "failed"),
            false => (Status::Fail, "not run"),
        };
        let files = listed(coded.iter().map(|test| &test.path));
        return Judgement::in_state(status, state, format!("{files}, which `skillsight test` runs"));
    }

    let (unwritten, foreign): (Vec<_>, Vec<_>) =
        of_other_tools(workspace, id).into_iter().partition(|it| it.1);
    if let Some((file, _)) = foreign.iter().find(|(file, _)| holds_our_cases(workspace, id, file)) {
        let advice = "`eval` runs only `evals/*.yaml` and `evals/evals.json` in the skill";
        return Judgement::in_state(Status::Fail, "not run", format!("move {file}: {advice}"));
    }
    if !foreign.is_empty() {
        let files = listed(foreign.iter().map(|(file, _)| file));
        return Judgement::new(Status::NotApplicable, format!("another tool runs {files}"));
    }

    let skeletons = cases.skeletons.iter().chain(unwritten.iter().map(|(file, _)| file));
    let evidence = match (skeletons.chain(stubs.iter().map(|test| &test.path)).next(), cases.all.first()) {
        (Some(file), _) => format!("still a skeleton: {file}"),
        (_, Some(Located { file, line, case, .. })) => {
            format!("{file}:{line}: {}", case.why_skipped().unwrap_or_default())
        }
        _ => "none found".into(),
    };
    Judgement::new(Status::Fail, evidence)
}

fn holds_our_cases(workspace: &Workspace, id: FileId, file: &WorkspacePath) -> bool {
    let folder = workspace.view().path(id).parent();
    file.is_within(folder)
        && workspace.current_text(file).is_ok_and(|text| {
            Format::of(file, &text) != Format::Tasks
                && cases::in_text(workspace, folder, "", (file, &text)).is_ok()
        })
}

/// Each with whether it is a skeleton.
fn of_other_tools(workspace: &Workspace, id: FileId) -> Vec<(WorkspacePathBuf, bool)> {
    let view = workspace.view();
    let folder = view.path(id).parent();
    let own = ["evals", "evaluations"].map(|name| folder.child(name));
    let shared = folder.ancestors().skip(1).map(|above| above.child(&format!("evals/{}", view.label(id))));
    let places = Vec::from_iter(own.into_iter().chain(shared));

    let files = places.iter().flat_map(|place| workspace.index().files_within(place)).filter(|file| {
        let is_ours = is_file_of(file, folder) || is_benchmark(file) || file.file_name() == "case.yaml";
        !is_ours && matches!(file.extension(), Some("yaml" | "yml" | "json" | "jsonl"))
    });

    // A set of queries with `should_trigger` is a routing eval.
    let has_cases = |text: &str| pattern!(r#"\b(?:prompt|task|expected_behavior)"?\s*:\s*\S"#).is_match(text);
    let read = files.take(50).filter_map(|file| Some((file, workspace.current_text(file).ok()?)));
    read.filter(|(file, text)| has_cases(text) || !file.is_within(folder))
        .map(|(file, text)| (file.clone(), is_stub(&text)))
        .collect()
}
