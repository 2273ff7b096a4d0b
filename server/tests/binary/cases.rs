//! One case serves `eval`, `audit` and `optimize`, whatever its format.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use crate::support::model::{Model, Reply};
use crate::support::{Run, Scratch};

const FILE: &str = "skills/tides/SKILL.md";
const SKILL: &str = "---\nname: tides\ndescription: Gives tides.\n---\nRead the table.\n";
const CASES: &str = "skills/tides/evals/tides.yaml";
const BENCHMARK: &str = "skills/tides/skillopt-benchmark.jsonl";
const TWO_CASES: &str = "cases:
  - prompt: High water?
    output_contains: Noon
  - prompt: Low water?
    output_contains: [Noon, Dusk]
";

fn harbour() -> Scratch {
    let scratch = Scratch::empty();
    scratch.write("skillsight.toml", "");
    scratch.write(FILE, SKILL);
    scratch.write(CASES, TWO_CASES);
    scratch
}

fn eval(scratch: &Scratch, agent: &str, more: &[&str]) -> Run {
    scratch.run(&[&["eval", "tides", "--fresh", "--agent-command", agent], more].concat())
}

fn passed(scratch: &Scratch) {
    expect(&eval(scratch, "echo Noon Dusk", &[]), 0, "passed");
    assert_eq!(state(scratch), "passed");
}

/// Of the audit's item, which must pass in that one state alone.
fn state(scratch: &Scratch) -> String {
    let run = scratch.run(&["audit", "--checklist", "llm-evals", "--format", "json"]);
    let report: Value = serde_json::from_str(&run.stdout).expect(&run.stderr);
    let state = report["skills"][0]["items"][0]["state"].as_str().expect(&run.stdout);

    assert_eq!(run.code == 0, state == "passed", "{}", run.stdout);
    state.into()
}

fn record_a_conversation(scratch: &Scratch) {
    let line = |role: &str, content: Value| json!({ "type": role, "sessionId": "s", "uuid": "u", "message": { "role": role, "content": content } });
    let reply = line("assistant", json!([{ "type": "text", "text": "Noon" }]));
    scratch.write("run.jsonl", &format!("{}\n{reply}\n", line("user", json!("High water?"))));
}

#[track_caller]
fn expect(run: &Run, code: i32, words: &str) {
    let all = format!("{}{}", run.stdout, run.stderr);
    assert!(run.code == code && all.contains(words), "{}: {all}", run.code);
}

#[test]
fn the_audit_follows_the_last_run_of_each_case() {
    let scratch = harbour();
    assert_eq!(state(&scratch), "not run");

    for (agent, more, after) in [
        ("echo Noon", &["--case", "1"][..], "not run"),
        ("echo Noon", &[], "failed"),
        ("echo Noon", &["--case", "1"], "failed"),
        ("echo Noon Dusk", &["--case", "2"], "passed"),
        ("false", &[], "error"),
        ("echo Noon Dusk", &["--max-calls", "1"], "error"),
        ("sh -c 'test -z \"$0\" || echo Noon Dusk' {skill_path}", &["--without-skill"], "passed"),
    ] {
        eval(&scratch, agent, more);
        assert_eq!(state(&scratch), after, "{agent} {more:?}");
    }
    assert!(scratch.read(".skillsight/.gitignore").contains("/eval-results.json"));
}

#[test]
fn only_a_real_run_of_the_skills_own_cases_counts() {
    let scratch = harbour();
    record_a_conversation(&scratch);
    scratch.write("other.yaml", TWO_CASES);

    for more in [&["--dry-run"][..], &["--transcript", "run.jsonl"], &["--cases", "other.yaml"]] {
        assert_eq!(eval(&scratch, "echo Noon Dusk", more).code, 0, "{more:?}");
    }
    assert!(!scratch.root.join(".skillsight/eval-results.json").exists());
}

#[test]
fn any_change_to_the_skill_outdates_a_pass() {
    let scratch = harbour();
    scratch.write("evals/tides/dawn/prompt.md", "At dawn?");

    for (file, text) in [
        ("evals/tides/dawn/graders/time.md", "---\ntype: regex\npattern: Noon\n---\n"),
        ("evals/tides/dawn/graders/time.md", "---\ntype: regex\npattern: Dusk\n---\n"),
        (FILE, &format!("{SKILL}Be brief.\n")),
        ("skills/tides/dist/tides.sh", "echo Noon\n"),
        (CASES, &TWO_CASES.replace("Low", "Slack")),
    ] {
        passed(&scratch);
        scratch.write(file, text);
        assert_eq!(state(&scratch), "stale", "{file}");
    }

    passed(&scratch);
    scratch.write("skills/tides/__pycache__/tides.pyc", "");
    assert_eq!(state(&scratch), "passed");

    let script = scratch.root.join("skills/tides/dist/tides.sh");
    fs::set_permissions(script, fs::Permissions::from_mode(0o755)).unwrap();
    assert_eq!(state(&scratch), "stale");

    eval(&scratch, "echo Noon", &["--case", "1"]);
    assert_eq!(state(&scratch), "not run", "the other cases passed for other files");

    passed(&scratch);
    scratch.succeeds(&["rename", "tides", "waters"]);
    assert_eq!(state(&scratch), "not run");
}

#[test]
fn what_cannot_be_judged_is_no_pass() {
    let scratch = harbour();
    let graders = "[{name: a, type: regex, pattern: Noon}, {name: b, type: file_exists, path: x}]";
    scratch.write(
        "skills/tides/evals/dawn/case.yaml",
        &format!("execution: {{prompt: Go}}\ngraders: {graders}\n"),
    );

    expect(&eval(&scratch, "echo Noon Dusk", &[]), 2, "2 passed, 1 inconclusive");
    assert_eq!(state(&scratch), "inconclusive");
    expect(&scratch.run(&["optimize", "init", "tides"]), 0, "case.yaml:1 is left out");

    record_a_conversation(&scratch);
    scratch
        .write(CASES, "cases:\n  - prompt: High water?\n    output_contains: Noon\n    rubric: Is polite\n");
    let replay = ["eval", "tides", "--transcript", "run.jsonl"];
    expect(&scratch.run(&replay), 2, "name a judge with --model");

    let judge = Model::start(|_, _| Reply::Text(r#"{"passed": true, "reason": "It is."}"#.into()));
    expect(&scratch.run(&[&replay[..], &["--model", &judge.spec("openai", "m")]].concat()), 0, "1 passed");
}

#[test]
fn eval_runs_tasks_and_their_commands_only_once_approved() {
    let scratch = harbour();
    let rule = json!({ "kind": "rule", "checks": [{ "op": "max_chars", "arg": 9 }] });
    let scorer = json!({ "type": "command", "command": "touch ran; grep -q Noon {output_path}" });
    let tasks = [
        json!({ "task_id": "a", "task": "Tides?", "judge": rule }),
        json!({ "id": "b", "prompt": "Now?", "scorer": scorer }),
    ];
    scratch.write(BENCHMARK, &format!("{}\n{}\n", tasks[0], tasks[1]));

    expect(&eval(&scratch, "echo Noon Dusk", &[]), 2, "a task file wants to run");
    expect(&eval(&scratch, "echo Noon Dusk", &["--dry-run"]), 0, "[4] would call");
    assert!(!scratch.root.join("ran").exists());

    expect(&eval(&scratch, "echo Noon Dusk", &["--approve"]), 0, "4 cases: 4 passed");
    expect(
        &eval(&scratch, "echo Noon or Dusk", &["--approve", "--cases", BENCHMARK]),
        1,
        "has 12 characters",
    );

    scratch.write(BENCHMARK, &format!("# BOOTSTRAP_PENDING_REVIEW\n{}\n", tasks[0]));
    expect(&eval(&scratch, "echo Noon Dusk", &[]), 0, "skillopt-benchmark.jsonl: still a skeleton");
}

#[test]
fn optimize_scores_the_skills_own_cases_or_any_file_of_them() {
    let scratch = harbour();
    let step = |words: &[&str]| {
        scratch.run(&[&["optimize"], words, &["--agent-command", "cat {skill_path}"]].concat())
    };
    expect(&scratch.run(&["optimize", "init", "tides"]), 0, "1 case for training, and 1 for validation");
    assert_eq!(step(&["run", "tides"]).stdout, " 0.000  tides-1\ntrain: 0.000\n");

    for (addition, code, verdict) in [("Noon", 0, "validation 0.000 → 0.500"), ("Noon, Dusk", 1, "leaks")] {
        scratch.write("edited", &format!("{SKILL}{addition}\n"));
        expect(&step(&["gate", "tides", "--candidate", "edited"]), code, verdict);
    }

    scratch.write(CASES, "cases:\n  - prompt: High water?\n    output_contains: Noon\n");
    expect(&step(&["run", "tides", "--split", "val"]), 2, "needs two eval cases");

    scratch.write("mine.yml", "cases:\n  - prompt: Where?\n    output_contains: the  table\n");
    scratch.succeeds(&["optimize", "init", "tides", "--name", "mine", "--val", "mine.yml"]);
    assert_eq!(step(&["run", "mine", "--split", "val"]).stdout, " 1.000  val-1\nval: 1.000\n");
}

#[test]
fn a_new_case_moves_no_other_to_another_split() {
    let scratch = harbour();
    scratch.succeeds(&["optimize", "init", "tides"]);
    scratch
        .write("skills/tides/evals/a.yaml", "cases:\n  - prompt: Neap tide?\n    output_contains: Never\n");

    let run = scratch.run(&["optimize", "run", "tides", "--split", "val", "--agent-command", "echo Noon"]);
    assert!(run.stderr.contains("Low water?") && !run.stderr.contains("High water?"), "{}", run.stderr);
}

#[test]
fn an_included_file_is_part_of_the_skill_that_passed() {
    let scratch = harbour();
    scratch.write(".gitignore", "data.csv\n");
    scratch.write("skills/tides/data.csv", "old");
    expect(&eval(&scratch, "echo Noon Dusk", &["--include", "skills/tides/data.csv"]), 0, "passed");
    assert_eq!(state(&scratch), "passed");

    scratch.write("skills/tides/data.csv", "new");
    assert_eq!(state(&scratch), "stale");
}

#[test]
fn cases_that_eval_does_not_find_are_no_pass() {
    let scratch = harbour();
    fs::remove_file(scratch.root.join(CASES)).unwrap();
    scratch.write("skills/tides/evals/more/tides.yaml", TWO_CASES);
    assert_eq!(state(&scratch), "not run");
}
