//! Each way in which `optimize` scores an answer, and what its gate does for a skill's neighbours.

use serde_json::{Value, json};

use crate::rivals::{BERTHS, fixture, harbour};
use crate::support::model::{Model, Reply};
use crate::support::{Run, Scratch};

/// Each task's prompt is also its answer, since the agent is `cat`.
fn started(tasks: &[(&str, Value)]) -> Scratch {
    let line = |(at, (answer, scorer)): (usize, &(&str, Value))| {
        let key = if scorer.get("kind").is_some() { "judge" } else { "scorer" };
        format!("{}\n", json!({ "id": format!("t{at}"), "prompt": answer, key: scorer }))
    };

    let scratch = harbour();
    scratch.write("val", &tasks.iter().enumerate().map(line).collect::<String>());
    scratch.succeeds(&["optimize", "init", "berths", "--val", "val"]);
    scratch
}

fn run(scratch: &Scratch, more: &[&str]) -> Run {
    scratch.run(&[&["optimize", "run", "berths", "--split", "val", "--agent-command", "cat"], more].concat())
}

#[track_caller]
fn scores(run: Run) -> Vec<String> {
    assert_eq!(run.code, 0, "{}", run.stderr);
    run.stdout.lines().filter_map(|line| Some(line.trim().split_once("  t")?.0.into())).collect()
}

#[track_caller]
fn assert_scores(scorer: Value, answers: &[(&str, &str)]) {
    let scratch = started(&Vec::from_iter(answers.iter().map(|(answer, _)| (*answer, scorer.clone()))));
    assert_eq!(scores(run(&scratch, &[])), Vec::from_iter(answers.iter().map(|(_, score)| *score)));
}

fn rule(op: &str, arg: Value) -> Value {
    json!({ "kind": "rule", "checks": [{ "op": op, "arg": arg }] })
}

#[test]
fn exact_ignores_only_spacing() {
    let answers = [("  High \r\n water\n", "1.000"), ("high water", "0.000"), ("High water now", "0.000")];
    assert_scores(json!({ "type": "exact", "expected": "High water" }), &answers);
}

#[test]
fn regex_matches_any_line() {
    let answers = [("High:\r\n06:12\r\nLow", "1.000"), ("at 06:12", "0.000")];
    assert_scores(json!({ "type": "regex", "pattern": r"^\d\d:\d\d$" }), &answers);
}

#[test]
fn qrels_rewards_the_order() {
    let answers = [
        ("sea/tides, sea/wind", "1.000"),
        ("sea/fog sea/tides", "0.387"),
        ("sea/fog land/road sea/tides", "0.000"),
    ];
    assert_scores(json!({ "kind": "qrels", "expected_slugs": ["sea/tides", "sea/wind"], "k": 2 }), &answers);
}

#[test]
fn a_section_is_a_heading_in_any_case() {
    let answers =
        [("Intro\n## tide  TABLE ##\nText", "1.000"), ("Tide table", "0.000"), ("# Tide tables", "0.000")];
    assert_scores(rule("section_present", json!("Tide table")), &answers);
}

#[test]
fn each_citation_counts_once() {
    let answers =
        [("[a](https://example.com/a) and [[b]]", "1.000"), ("[a](https://example.com/a) [sic]", "0.000")];
    assert_scores(rule("min_citations", json!(2)), &answers);
}

#[test]
fn a_tool_counts_as_called_unless_it_failed() {
    let transcript = |tool: &str, is_error: bool| {
        let call = json!({ "type": "tool_use", "id": "1", "name": tool, "input": {} });
        let result =
            json!({ "type": "tool_result", "tool_use_id": "1", "content": "x", "is_error": is_error });
        let line = |role: &str, part| json!({ "type": role, "session_id": "s", "message": { "role": role, "content": [part] } });
        format!("{}\n{}\n", line("assistant", call), line("user", result))
    };
    let [called, failed, other] =
        [transcript("Grep", false), transcript("Grep", true), transcript("Glob", false)];

    assert_scores(
        rule("tool_called", json!("grep")),
        &[(&called, "1.000"), (&failed, "0.000"), (&other, "0.000")],
    );
    assert_scores(
        rule("tool_not_called", json!("grep")),
        &[(&called, "0.000"), (&failed, "0.000"), (&other, "1.000")],
    );

    let run = run(&started(&[("Plain text", rule("tool_called", json!("grep")))]), &[]);
    assert!(run.code == 2 && run.stderr.contains("no transcript"), "{}", run.stderr);
}

#[test]
fn a_rubric_goes_to_the_tasks_own_judge_once_approved() {
    let judge = |score: f64| Model::start(move |_, _| Reply::Text(json!({ "score": score }).to_string()));
    let (usual, own) = (judge(0.25), judge(0.75));
    let task = |model: Value| json!({ "kind": "llm", "rubric": "Is polite", "model": model });
    let scratch = started(&[
        ("One", task(Value::Null)),
        ("Two", task(own.spec("openai", "own").into())),
        ("Three", task("bare".into())),
    ]);
    let model = ["--model", &usual.spec("openai", "m")];

    let refused = run(&scratch, &model);
    assert!(refused.code == 2 && refused.stderr.contains("a task file wants to send"), "{}", refused.stderr);
    assert_eq!(own.requests().len() + usual.requests().len(), 0);

    assert_eq!(scores(run(&scratch, &[&model[..], &["--approve"]].concat())), ["0.250", "0.750", "0.250"]);
    assert!(own.requests()[0].to_string().contains("Is polite"));

    let wild = run(&scratch, &["--approve", "--model", &judge(7.0).spec("openai", "m")]);
    assert!(wild.code == 2 && wild.stderr.contains("no score from 0 to 1"), "{}", wild.stderr);
}

fn gate(scratch: &Scratch, agent: &str) -> Run {
    scratch.run(&["optimize", "gate", "berths", "--candidate", "candidate", "--agent-command", agent])
}

#[test]
fn a_manual_score_holds_for_one_text_and_decides_the_gate() {
    let scratch = started(&[("Judge me", json!({ "type": "manual" }))]);
    scratch.write("candidate", &(scratch.read(BERTHS) + "Be brief.\n"));
    let record = |more: &[&str]| scratch.run(&[&["optimize", "record-score", "berths"], more].concat());

    assert!(record(&["t0", "0.5"]).stderr.contains("has not answered"));
    assert_eq!(scores(run(&scratch, &[])), ["manual"]);
    for (bad, cause) in
        [(["t0", "2"], "from 0 to 1"), (["t0", "NaN"], "from 0 to 1"), (["t9", "1"], "no task `t9`")]
    {
        assert!(record(&bad).stderr.contains(cause), "{bad:?}");
    }

    assert_eq!(record(&["t0", "0.5"]).code, 0);
    assert_eq!(scores(run(&scratch, &[])), ["0.500"]);
    assert_eq!(scores(run(&scratch, &["--candidate", "candidate"])), ["manual"]);
    assert!(gate(&scratch, "cat").stderr.contains("record-score"));

    assert_eq!(record(&["t0", "1", "--candidate", "candidate"]).code, 0);
    assert_eq!(gate(&scratch, "false").stdout, "accepted: validation 0.500 → 1.000\n");
}

#[test]
fn the_gate_refuses_a_gain_at_a_neighbours_cost() {
    let scratch = started(&[("Show yourself", json!({ "type": "regex", "pattern": "[Pp]ontoons?" }))]);
    scratch.write("skills/tides/routing-eval.jsonl", &fixture("low water at the spring range", "tides"));
    scratch.write(
        "skills/locks/SKILL.md",
        "---\nname: locks\ndescription: Works the locks.\nblocks: [gates]\n---\n",
    );

    let original = scratch.read(BERTHS);
    for (addition, code, verdict) in [
        (" Knows low water at the spring range.", 1, "it takes a request that is meant for `tides`"),
        ("\nblocks: [gates]", 1, "`check` finds a new lane-collision"),
        ("", 0, "accepted"),
    ] {
        scratch.write(
            "candidate",
            &(original.replace("price.", &format!("price.{addition}")) + "Name the pontoon.\n"),
        );
        let run = gate(&scratch, "cat {skill_path}");
        assert!(run.code == code && run.stdout.contains(verdict), "{addition}: {}{}", run.stdout, run.stderr);
    }
}
