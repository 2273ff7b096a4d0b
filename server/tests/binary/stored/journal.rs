//! The answers under `.skillsight/calls`, from which an unfinished run resumes.

use std::fs;

use super::{assert_shows, made_today, prompts, run_with_agent, text, workspace};
use crate::support::model::{Model, Reply};

const FOLDER: &str = ".skillsight/calls";
const AGENT_ANSWER: &str = ".skillsight/calls/90220e77eb86f5d3cb512ee20b65cdaa.json";

#[test]
fn an_agent_is_not_asked_again() {
    let scratch = workspace();
    scratch.write(AGENT_ANSWER, &made_today(&scratch.read(AGENT_ANSWER)));

    let run = run_with_agent(&scratch, &["eval", "tides", "--approve"]);
    assert_shows(&run.stdout, "2 cases: 2 passed");
    assert_eq!(prompts(&scratch), "When is the second tide?\n");
}

#[test]
fn the_commands_in_an_agents_answer_are_kept() {
    let scratch = workspace();
    scratch.write(AGENT_ANSWER, &made_today(&scratch.read(AGENT_ANSWER)));
    scratch.write(
        "skills/tides/evals/tides.yaml",
        "cases:\n  - prompt: When is the first tide?\n    rubric: Exact.\n",
    );
    let judge = Model::start(|_, _| Reply::Text(String::new()));

    run_with_agent(&scratch, &["eval", "tides", "--approve", "--model", &judge.spec("acme", "judge")]);
    assert_eq!(prompts(&scratch), "");

    let question = judge.requests()[0]["messages"].to_string();
    assert_shows(&question, "./tides");
    assert_shows(&question, "tide harbour");
}

#[test]
fn a_model_is_not_asked_again() {
    let scratch = workspace();
    fs::remove_file(scratch.root.join(AGENT_ANSWER)).unwrap();
    let model = Model::start(|_, _| Reply::Text(r#"{"skill": "tides"}"#.into()));
    let spec = model.spec("acme", "first");
    let eval = ["eval", "--routing", "--model", &spec, "--repeats", "3", "--jobs", "1"];

    // The file's name depends on the model's port, so a run that is cut short supplies it.
    scratch.run(&[&eval[..], &["--max-calls", "1"]].concat());
    let mut files = fs::read_dir(scratch.root.join(FOLDER)).unwrap().map(|entry| entry.unwrap().path());
    let answer = files.find(|file| file.extension().is_some()).unwrap();
    fs::write(answer, made_today(&text("model-answer.json"))).unwrap();

    assert_shows(&scratch.succeeds(&eval), "`berths` stole 1 pick from `tides`");
    assert_eq!(model.requests().len(), 3);
}
