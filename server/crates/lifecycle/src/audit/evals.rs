//! Whether a skill has cases for a model to be judged on.

use super::{Judgement, Status, listed};
use analysis::facts::evals;
use analysis::facts::scripts::is_stub;
use analysis::index::FileId;
use analysis::suite::{Suite, plugin_evals};
use analysis::workspace::Workspace;
use syntax::text::{WorkspacePath, WorkspacePathBuf, excerpt, pattern};

pub(super) fn judge(workspace: &Workspace, id: FileId, suite: &Suite) -> Judgement {
    let view = workspace.view();
    let folder = view.path(id).parent();

    // One such file stops the whole of the skill's eval.
    if let Some(cause) = refusal(workspace, folder) {
        return Judgement::broken(format!("cannot run: {cause}"));
    }
    let plugin_cases = match plugin_evals::find(workspace, id) {
        Ok(cases) => cases,
        Err(fault) => return Judgement::broken(format!("cannot run: {fault}")),
    };

    let own = ["evals", "evaluations", "skillopt-benchmark.jsonl"].map(|name| folder.child(name));
    let shared = folder.ancestors().skip(1).map(|above| above.child(&format!("evals/{}", view.label(id))));
    let places: Vec<WorkspacePathBuf> = own.into_iter().chain(shared).collect();
    let files = places.iter().flat_map(|place| workspace.index().files_within(place)).map(|file| &**file);

    let is_data = |file: &&WorkspacePath| matches!(file.extension(), Some("yaml" | "yml" | "json" | "jsonl"));

    // A set of queries with `should_trigger` is a routing eval.
    let has_cases = |text: &str| pattern!(r#"\b(?:prompt|task|expected_behavior)"?\s*:\s*\S"#).is_match(text);
    let read =
        files.filter(is_data).take(50).filter_map(|file| Some((file, workspace.current_text(file).ok()?)));
    let found = read
        .filter(|(file, text)| match evals::is_file_of(file, folder) {
            true => is_stub(text) || !evals::read(file, text).cases.is_empty(),
            false => has_cases(text) || !file.is_within(folder),
        })
        .map(|(file, text)| (file, is_stub(&text)));

    let is_eval = |file: &WorkspacePath| {
        pattern!(r"(?i)\b(?:llm|evals?)\b")
            .is_match(&file.file_name().replace(view.label(id), "").replace('_', " "))
    };

    let coded =
        suite.tests.iter().filter(|test| test.kind != analysis::suite::Kind::Routing && is_eval(&test.path));
    let (skeletons, written): (Vec<_>, Vec<_>) = found
        .chain(plugin_cases.iter().filter(|case| case.can_be_judged()).map(|case| (&*case.file, false)))
        .chain(coded.map(|test| (&*test.path, test.is_stub)))
        .partition(|(_, is_stub)| *is_stub);

    match (written.is_empty(), skeletons.first()) {
        (false, _) => Judgement::new(Status::Pass, listed(written.into_iter().map(|(file, _)| file))),
        (true, Some((file, _))) => Judgement::new(Status::Fail, format!("still a skeleton: {file}")),
        (true, None) => Judgement::new(Status::Fail, "none found"),
    }
}

/// Why `eval` would refuse one of the skill's own files. A silenced finding does not change that.
fn refusal(workspace: &Workspace, folder: &WorkspacePath) -> Option<String> {
    let view = workspace.view();
    workspace.index().files_within(folder).filter(|file| evals::is_file_of(file, folder)).find_map(|file| {
        let text = match workspace.disk().real_path(file).and_then(|_| workspace.current_text(file).ok()) {
            Some(text) if is_stub(&text) && !file.ends_with(".json") => return None,
            Some(text) => text,
            None => return Some(format!("{file} cannot be read")),
        };

        let found = evals::read(file, &text);
        let mut paths = found.cases.iter().flat_map(|case| case.paths());
        let missing = paths.find(|(written, _)| !folder.join(written).is_some_and(|it| view.exists(&it)));

        let fault = found.faults.first().map(|(_, cause)| cause.clone());
        let cause = fault.or_else(|| Some(format!("`{}` is not there", excerpt(missing?.0))))?;
        Some(format!("{file}: {cause}"))
    })
}
