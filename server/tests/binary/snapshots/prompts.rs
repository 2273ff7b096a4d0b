//! What each command says to a model, word for word.

use serde_json::{Value, json};

use super::assert_page;
use crate::rivals::{BERTHS, FIXTURES, add, fixture, harbour};
use crate::support::Scratch;
use crate::support::model::{Model, Reply};

const AGENT: [&str; 2] = ["--agent-command", "echo Berth nine is free."];

/// Holds the first request with each system prompt.
fn assert_prompts(name: &str, scratch: &Scratch, arguments: &[&str]) {
    let model = Model::start(|_, _| Reply::Text(json!({ "skill": "tides", "score": 0 }).to_string()));
    let run = scratch.run(&[arguments, &["--model", &model.spec("acme", "m"), "--jobs", "1"]].concat());

    let mut requests = model.requests();
    assert!(!requests.is_empty(), "{name}: {}{}", run.stdout, run.stderr);
    requests.dedup_by_key(|request| request["messages"][0].clone());

    let describe = |request: &Value| {
        let [system, user] = [0, 1].map(|at| request["messages"][at]["content"].as_str().unwrap());
        let (schema, limit) = (&request["response_format"]["json_schema"]["schema"], &request["max_tokens"]);
        format!("== system\n{system}\n\n== user\n{user}\n\n== reply, in {limit} tokens\n{schema}\n\n")
    };
    assert_page("prompts", name, &requests.iter().map(describe).collect::<String>());
}

fn routed() -> Scratch {
    let scratch = harbour();
    scratch.write("CLAUDE.md", "\u{feff}Read `skills/RESOLVER.md` first.\r\n");
    scratch.write(
        "skills/RESOLVER.md",
        "| Trigger | Skill |\r\n|---|---|\r\n| \"slack water\" | `skills/tides/SKILL.md` |\r\n",
    );
    add(&scratch, "mooring-fees", "Works out mooring fees. Use when asked for the nightly mooring price.");
    scratch
}

#[test]
fn picks_and_fixtures() {
    assert_prompts("routing", &routed(), &["eval", "--routing"]);
    assert_prompts("rivals", &routed(), &["rivals"]);
    assert_prompts("suggest", &routed(), &["route", "--suggest", "berths"]);
}

#[test]
fn a_description() {
    let scratch = routed();
    let intents = ["find my yacht a pontoon", "is a pontoon free", "hold a pontoon", "a pontoon, please"];
    scratch.write(FIXTURES, &intents.map(|intent| fixture(intent, "berths")).concat());

    assert_prompts("description", &scratch, &["optimize", "description", "berths", "--score", "model"]);
}

#[test]
fn a_review() {
    let scratch = harbour();
    scratch.write(
        BERTHS,
        &(scratch.read(BERTHS) + &"Ask for the boat's length, and find it a berth. ".repeat(16)),
    );

    let other = Model::start(|_, _| Reply::Text("{}".into()));
    assert_prompts("review", &scratch, &["review", "berths", "--model", &other.spec("anthropic", "m")]);

    // Claude thinks first, and refuses a schema with lengths.
    let request = &other.requests()[0];
    assert!(request["max_tokens"] == 64_000 && !request["output_config"].to_string().contains("max"));
}

#[test]
fn a_rubric() {
    let scratch = harbour();
    scratch.write(
        "skills/berths/evals/a.yaml",
        "cases:\n  - prompt: Is a berth free?\n    rubric: It names a berth.\n",
    );

    assert_prompts("rubric", &scratch, &[&["eval", "berths"], &AGENT[..]].concat());
}

#[test]
fn an_edit() {
    let scratch = harbour();
    let task = |id: &str, scorer: Value| {
        format!("{}\n", json!({ "id": id, "prompt": format!("Book {id}"), "scorer": scorer }))
    };
    let judged = json!({ "task_id": "c", "task": "Book c", "judge": { "kind": "llm", "rubric": "It gives a price." } });
    let ruled = json!({ "task_id": "d", "task": "Book d", "judge": { "kind": "rule", "checks": [{ "op": "max_chars", "arg": 9 }] } });

    let train = [
        task("a", json!({ "type": "contains", "expected": "metres" })),
        task("b", json!({ "type": "regex", "pattern": "[0-9]+ m" })),
        format!("{judged}\n{ruled}\n"),
    ];
    scratch.write("train", &train.concat());
    scratch.write("val", &task("e", json!({ "type": "contains", "expected": "fathoms" })));
    scratch.succeeds(&["optimize", "init", "berths", "--train", "train", "--val", "val"]);

    assert_prompts("edit", &scratch, &[&["optimize", "auto", "berths"], &AGENT[..]].concat());
}
