//! Whether a skill has cases for a model to be judged on.

use super::{Judgement, Status, listed};
use analysis::facts::scripts::is_stub;
use analysis::index::FileId;
use analysis::suite::Suite;
use analysis::workspace::Workspace;
use syntax::text::{WorkspacePath, WorkspacePathBuf, pattern};

pub(super) fn judge(workspace: &Workspace, id: FileId, suite: &Suite) -> Judgement {
    let view = workspace.view();
    let folder = view.path(id).parent();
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
        .filter(|(file, text)| has_cases(text) || !file.is_within(folder))
        .map(|(file, text)| (file, is_stub(&text)));

    let is_eval = |file: &WorkspacePath| {
        pattern!(r"(?i)\b(?:llm|evals?)\b")
            .is_match(&file.file_name().replace(view.label(id), "").replace('_', " "))
    };

    let coded =
        suite.tests.iter().filter(|test| test.kind != analysis::suite::Kind::Routing && is_eval(&test.path));
    let (skeletons, written): (Vec<_>, Vec<_>) =
        found.chain(coded.map(|test| (&*test.path, test.is_stub))).partition(|(_, is_stub)| *is_stub);

    match (written.is_empty(), skeletons.first()) {
        (false, _) => Judgement::new(Status::Pass, listed(written.into_iter().map(|(file, _)| file))),
        (true, Some((file, _))) => Judgement::new(Status::Fail, format!("still a skeleton: {file}")),
        (true, None) => Judgement::new(Status::Fail, "none found"),
    }
}
