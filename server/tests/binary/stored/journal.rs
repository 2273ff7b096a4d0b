//! The answers under `.skillsight/calls`, from which an unfinished run resumes.

use std::fs;
use std::path::PathBuf;

use super::{assert_shows, made_today, prompts, run_with_agent, text, workspace};
use crate::support::Scratch;
use crate::support::model::{Model, Reply};

const FOLDER: &str = ".skillsight/calls";
const AGENT_ANSWER: &str = ".skillsight/calls/90220e77eb86f5d3cb512ee20b65cdaa.json";

/// A file's name depends on the run and its inputs, so a run that is cut short supplies it.
fn plant_agents_answer(scratch: &Scratch, eval: &[&str]) {
    let stored = made_today(&scratch.read(AGENT_ANSWER));
    fs::remove_file(scratch.root.join(AGENT_ANSWER)).unwrap();

    run_with_agent(scratch, &[eval, &["--max-calls", "1", "--jobs", "1"]].concat());
    fs::write(saved_answer(scratch), stored).unwrap();
    fs::remove_file(scratch.home.path().join("calls")).unwrap();
}

fn saved_answer(scratch: &Scratch) -> PathBuf {
    let mut files = fs::read_dir(scratch.root.join(FOLDER)).unwrap().map(|entry| entry.unwrap().path());
    files.find(|file| file.extension().is_some()).unwrap()
}

#[test]
fn an_agent_is_not_asked_again() {
    let scratch = workspace();
    let eval = ["eval", "tides", "--approve"];
    plant_agents_answer(&scratch, &eval);

    let run = run_with_agent(&scratch, &eval);
    assert_shows(&run.stdout, "2 cases: 2 passed");
    assert_eq!(prompts(&scratch), "When is the second tide?\n");
}

#[test]
fn the_commands_in_an_agents_answer_are_kept() {
    let scratch = workspace();
    scratch.write(
        "skills/tides/evals/tides.yaml",
        "cases:\n  - prompt: When is the first tide?\n    rubric: Exact.\n",
    );
    let judge = Model::start(|_, _| Reply::Text(String::new()));

    let eval = ["eval", "tides", "--approve", "--model", &judge.spec("acme", "judge")];
    plant_agents_answer(&scratch, &eval);
    run_with_agent(&scratch, &eval);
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

    scratch.run(&[&eval[..], &["--max-calls", "1"]].concat());
    fs::write(saved_answer(&scratch), made_today(&text("model-answer.json"))).unwrap();

    assert_shows(&scratch.succeeds(&eval), "`berths` stole 1 pick from `tides`");
    assert_eq!(model.requests().len(), 3);
}
