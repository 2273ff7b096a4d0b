//! `optimize`, against a scripted agent and a model on loopback.

use serde_json::json;

use crate::support::model::{Model, Reply};
use crate::support::{Run, Scratch, tools};

const FILE: &str = "skills/tides/SKILL.md";
const SKILL: &str = "---\nname: tides\ndescription: Use when asked for tide times.\ntriggers:\n  - tide times\n---\n\n# Tides\n\nRead the table.\n";
/// Logs each call, and kills skillsight, the parent of its keeper, once if `kill` lies beside it when a candidate says "briefly".
const AGENT: &str = r#"
import os, sys
here, path, prompt = os.path.dirname(__file__), sys.argv[1], sys.argv[2]
skill = open(path + "/SKILL.md" if os.path.isdir(path) else path).read()
if "briefly" in skill and os.path.exists(here + "/kill"):
    os.remove(here + "/kill")
    os.kill(int(os.popen(f"ps -o ppid= -p {os.getppid()}").read()), 9)
    sys.exit()
open(here + "/calls", "a").write(prompt + "\n")
print("tide", "metres" * ("units" in skill), "UTC" * ("briefly" in skill), "harbour" * ("briefly" not in skill))
"#;

fn task(id: &str, expected: &str) -> String {
    format!(
        "{}\n",
        json!({"id": id, "prompt": format!("ask {id}"), "scorer": {"type": "contains", "expected": expected}})
    )
}

fn started() -> Scratch {
    tools::require("python3");

    let scratch = Scratch::empty();
    scratch.write("skillsight.toml", "");
    scratch.write(FILE, SKILL);
    scratch.write("agent.py", AGENT);
    let rule = r#"{"task_id":"t2","task":"zone","judge":{"kind":"rule","checks":[{"op":"contains","arg":"UTC"},{"op":"max_chars","arg":99}]}}"#;
    scratch.write("train", &(task("../../t1", "metres") + rule));
    let val = [
        ("hidden1", "metres"),
        ("hidden2", "UTC"),
        ("hidden3", "UTC"),
        ("hidden4", "harbour"),
        ("hidden5", "4.7 fathoms"),
    ];
    scratch.write("val", &val.map(|(id, expected)| task(id, expected)).concat());
    scratch.write("holdout", &task("hidden6", "metres"));
    let run = scratch.run(&[
        "optimize",
        "init",
        "tides",
        "--train",
        "train",
        "--val",
        "val",
        "--holdout",
        "holdout",
    ]);
    assert_eq!(run.code, 0, "{}", run.stderr);
    scratch
}

fn arguments(scratch: &Scratch, step: &str, more: &[&str]) -> Vec<String> {
    let agent = format!("python3 '{}/agent.py' {{skill_path}} {{prompt}}", scratch.root.display());
    let words = ["optimize", step, "tides", "--agent-command", &agent, "--jobs", "1"];
    words.iter().chain(more).map(|word| word.to_string()).collect()
}

fn step(scratch: &Scratch, step: &str, more: &[&str]) -> Run {
    scratch.run(&arguments(scratch, step, more).iter().map(String::as_str).collect::<Vec<_>>())
}

/// One edit that helps, one that breaks a task, and one that gives an answer away.
fn proposer() -> Model {
    Model::start(|request, _| {
        let request = request.to_string();
        let content = match (request.contains("Give units."), request.contains("regressed")) {
            (false, _) => "Give units.",
            (true, false) => "Answer briefly.",
            (true, true) => "Say 4.7 fathoms.",
        };

        let edit = json!({"op": "add", "anchor": "Read the table.", "content": content});
        let reply = json!({"failures": [{"id": "t2", "cause": "missing procedure"}], "summary": content, "edit": edit});
        Reply::Text(format!("```json\n{reply}\n```"))
    })
}

#[test]
#[cfg_attr(windows, ignore = "Wine has no Python")]
fn auto_keeps_the_gain_and_export_installs_it() {
    let (scratch, model) = (started(), proposer());
    let run = step(&scratch, "auto", &["--model", &model.spec("openai", "m")]);
    assert!(run.code == 0 && run.stdout.contains("val: 0.200 → 0.400"), "{}{}", run.stdout, run.stderr);
    let report = scratch.read("skillopt_runs/tides/report.md");
    for part in
        ["two rounds", "| holdout | 1 | 0.000 | 1.000 |", "regressed", "leaks", "missing procedure (1)"]
    {
        assert!(report.contains(part), "{part}: {report}");
    }
    assert_eq!(model.requests().len(), 3);
    assert!(model.requests().iter().all(|request| !request.to_string().contains("hidden")));
    let best = format!("{SKILL}Give units.\n");
    assert_eq!(scratch.read("skillopt_runs/tides/best_skill.md"), best);

    let unasked = scratch.run(&["optimize", "export", "tides", "--install"]);
    assert!(unasked.code == 2 && unasked.stdout.contains("+Give units."));
    assert_eq!(scratch.read(FILE), SKILL);
    let install = ["optimize", "export", "skillopt_runs/tides", "--install", "--yes"];
    scratch.write(FILE, &format!("{SKILL}Mine.\n"));
    assert!(scratch.run(&install).stderr.contains("changed since `init`"));
    scratch.write(FILE, SKILL);
    assert_eq!((scratch.run(&install).code, scratch.read(FILE)), (0, best));
}

#[cfg(unix)]
#[test]
fn a_killed_auto_resumes_without_repeating_a_call() {
    let (scratch, model) = (started(), proposer());
    let more = ["--model", &model.spec("openai", "m")];
    scratch.write("kill", "");

    let killed = scratch.command(&[]).args(arguments(&scratch, "auto", &more)).output().unwrap();
    assert_eq!(killed.status.code(), None, "{killed:?}");

    let run = step(&scratch, "auto", &more);
    assert_eq!((run.code, model.requests().len()), (0, 3), "{}", run.stderr);

    // Two texts on train and the holdout, three on validation.
    assert_eq!(scratch.read("calls").lines().count(), 2 * 3 + 3 * 5);
}

#[test]
#[cfg_attr(windows, ignore = "Wine has no Python")]
fn the_gate_reads_the_text_before_it_calls() {
    let scratch = started();
    for (text, objection) in [
        (SKILL.replace("- tide times", "- waves"), "name or the triggers"),
        (format!("{SKILL}See [units](references/units.md).\n"), "`check` finds a new"),
    ] {
        scratch.write("edited", &text);
        let run = step(&scratch, "gate", &["--candidate", "edited"]);
        assert!(run.code == 1 && run.stdout.contains(objection), "{}{}", run.stdout, run.stderr);
    }

    assert!(!scratch.root.join("calls").exists());

    let lenient = task("hidden4", "harbour").replacen('{', "{\"critical\":false,", 1);
    scratch.write("skillopt_runs/tides/tasks/val.jsonl", &(lenient + &task("a", "UTC") + &task("b", "UTC")));
    scratch.write("edited", &format!("{SKILL}Answer briefly.\n").replace('\n', "\r\n"));

    let run = step(&scratch, "gate", &["--candidate", "edited", "--repeats", "2"]);
    assert!(run.code == 0 && run.stdout.contains("0.667 (spread 0.000)"), "{}{}", run.stdout, run.stderr);
    assert_eq!(scratch.read("skillopt_runs/tides/best_skill.md"), format!("{SKILL}Answer briefly.\n"));
}

#[cfg(unix)]
#[test]
fn scorer_commands_need_approval_and_get_values_as_text() {
    let scratch = started();
    let scored = |command: &str, more: &[&str]| {
        let scorer = json!({"type": "command", "command": command, "expected": "$(touch made) 'x"});
        scratch.write(
            "skillopt_runs/tides/tasks/train.jsonl",
            &json!({"id": "c", "prompt": "c", "scorer": scorer}).to_string(),
        );
        step(&scratch, "run", more)
    };

    let command = r#"grep -q tide {output_path} && printf %s {expected} "{expected}" '{expected}' > seen"#;
    assert!(scored(command, &[]).code == 2 && !scratch.root.join("seen").exists());
    assert!(scored(command, &["--approve"]).stdout.contains("train: 1.000"));
    assert_eq!(scratch.read("seen"), "$(touch made) 'x".repeat(3));

    let broken = scored("./absent", &["--approve"]);
    assert!(broken.code == 2 && broken.stderr.contains("has no score"), "{}", broken.stderr);
}

#[test]
#[cfg_attr(windows, ignore = "Wine has no Python")]
fn a_spent_budget_and_a_task_in_two_splits_stop_it() {
    let (scratch, model) = (started(), proposer());
    let run = step(&scratch, "auto", &["--model", &model.spec("openai", "m"), "--max-calls", "13"]);
    assert!(
        run.code == 2 && scratch.read("skillopt_runs/tides/report.md").contains("budget"),
        "{}",
        run.stderr
    );

    assert!(scratch.read("skillopt_runs/tides/best_skill.md").contains("Give units."));

    scratch.write("skillopt_runs/tides/tasks/train.jsonl", &task("x", "y").replace("ask x", "ASK  hidden1"));
    assert!(step(&scratch, "run", &[]).stderr.contains("val.jsonl:1: `hidden1` is in two splits"));
}
