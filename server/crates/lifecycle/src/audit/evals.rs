//! Whether a skill has cases for a model to be judged on.

use super::{Judgement, Status, listed};
use analysis::facts::scripts::is_stub;
use analysis::index::FileId;
use analysis::suite::Suite;
use analysis::workspace::Workspace;
use syntax::text::{path, pattern};

pub(super) fn judge(workspace: &Workspace, id: FileId, suite: &Suite) -> Judgement {
    let view = workspace.view();
    let folder = path::parent(view.path(id));
    let own = ["evals", "evaluations", "skillopt-benchmark.jsonl"].map(|name| path::child(folder, name));
    let shared =
        path::ancestors(folder).skip(1).map(|above| path::child(above, &format!("evals/{}", view.label(id))));
    let places: Vec<String> = own.into_iter().chain(shared).collect();
    let files = places.iter().flat_map(|place| workspace.index().files_within(place)).map(|file| &**file);
    let is_data = |file: &&str| matches!(path::extension(file), Some("yaml" | "yml" | "json" | "jsonl"));
    // A set of queries with `should_trigger` is a routing eval.
    let has_cases = |text: &str| pattern!(r#"\b(?:prompt|task|expected_behavior)"?\s*:\s*\S"#).is_match(text);
    let read =
        files.filter(is_data).take(50).filter_map(|file| Some((file, workspace.current_text(file).ok()?)));
    let found = read
        .filter(|(file, text)| has_cases(text) || !path::is_within(file, folder))
        .map(|(file, text)| (file, is_stub(&text)));
    let is_eval = |file: &str| {
        pattern!(r"(?i)\b(?:llm|evals?)\b")
            .is_match(&path::file_name(file).replace(view.label(id), "").replace('_', " "))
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
