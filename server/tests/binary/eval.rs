//! `skillsight eval`, against a scripted agent and a loopback model.

use serde_json::{Value, json};

use crate::support::model::{Model, Reply};
use crate::support::{Run, Scratch, tools};

const CASES: &str = "skills/tides/evals/tides.yaml";
const CASE: &str = "cases:\n  - prompt: High water?\n    must_invoke_script: scripts/tides.py\n    output_contains: '06:12'\n";

fn harbour() -> Scratch {
    let scratch = Scratch::empty();
    scratch.write("skillsight.toml", "");
    scratch.write(
        "skills/tides/SKILL.md",
        "---\nname: tides\ndescription: Gives tides.\n---\nRun `python3 scripts/tides.py`.\n",
    );

    scratch.write("skills/tides/scripts/tides.py", "print('06:12')\n");
    scratch.write("skills/wind/SKILL.md", "---\nname: wind\ndescription: Gives wind.\n---\nLook.\n");
    scratch.write(CASES, CASE);
    scratch
}

fn transcript(command: &str) -> String {
    let message = |role, content: Value| {
        format!(
            "{}\n",
            json!({"type": role, "sessionId": "s", "uuid": "u", "message": {"role": role, "content": content}})
        )
    };

    [
        message("user", json!("High water?")),
        message(
            "assistant",
            json!([{"type": "tool_use", "id": "t", "name": "Bash", "input": {"command": command}}]),
        ),
        message("user", json!([{"type": "tool_result", "tool_use_id": "t", "content": "06:12"}])),
        message("assistant", json!([{"type": "text", "text": "At 06:12."}])),
    ]
    .concat()
}

/// The agent gives this output with the skill, and has no idea without.
fn with_agent(scratch: &Scratch, output: &str, more: &[&str]) -> Run {
    tools::require("python3");

    let agent = scratch.home.path().join("agent.py");
    let code = format!(
        "import os, sys\nprint({} if os.path.exists((sys.argv + [''])[1]) else 'No idea.')",
        json!(output)
    );
    std::fs::write(&agent, code).unwrap();
    let command = format!("python3 '{}' {{skill_path}} {{prompt}}", agent.display());
    scratch.run(&[&["eval", "tides", "--approve", "--fresh", "--agent-command", &command], more].concat())
}

#[track_caller]
fn expect(run: &Run, code: i32, words: &str) {
    let all = format!("{}{}", run.stdout, run.stderr);
    assert!(run.code == code && all.contains(words), "{}: {all}", run.code);
}

#[test]
fn a_recorded_run_must_run_the_script_and_not_just_read_it() {
    let scratch = harbour();
    scratch.write(CASES, &format!("{CASE}  - prompt: Low water?\n    output_contains: never\n"));
    for (command, code, words) in [
        ("cd skills/tides && python3 ./scripts/tides.py fri", 0, "1 case: 1 passed"),
        ("cat scripts/tides.py", 1, "never run"),
        ("python3 other/tides.py", 1, "never run"),
    ] {
        scratch.write("run.jsonl", &transcript(command));
        expect(&scratch.run(&["eval", "tides", "--transcript", "run.jsonl"]), code, words);
    }

    expect(
        &scratch.run(&["eval", "tides", "--transcript", "run.jsonl", "--case", "2"]),
        1,
        "not in the answer",
    );
}

#[test]
#[cfg_attr(windows, ignore = "Wine has no Python")]
fn a_process_assertion_needs_a_transcript() {
    let scratch = harbour();
    expect(&with_agent(&scratch, &transcript("python3 scripts/tides.py"), &[]), 0, "1 passed");
    expect(&with_agent(&scratch, "At 06:12.", &[]), 2, "holds no transcript");
}

#[test]
#[cfg_attr(windows, ignore = "Wine has no Python")]
fn rubrics_are_judged_with_and_without_the_skill() {
    let scratch = harbour();
    scratch.write(CASES, "# SKILLIFY_STUB: write these\ncases:\n  - prompt: x\n");
    expect(&with_agent(&scratch, "", &[]), 2, "still a skeleton");
    scratch.write(
        "skills/tides/evals/evals.json",
        r#"{"evals":[{"id":1,"prompt":"When?","assertions":["Has a time"]}]}"#,
    );

    let model = Model::start(|request, _| {
        Reply::Text(format!("```json\n{{\"passed\": {}}}\n```", request.to_string().contains("06:12")))
    });
    let run = with_agent(
        &scratch,
        "At 06:12.",
        &["--model", &model.spec("openai", "m"), "--without-skill", "--format", "json"],
    );

    expect(&run, 0, CASES);
    let case = &serde_json::from_str::<Value>(&run.stdout).unwrap()["cases"][0];
    assert_eq!([&case["with_skill"]["status"], &case["without_skill"]["status"]], ["passed", "failed"]);

    let cut = Model::start(|_, _| Reply::Text("{\"passed\": tr".into()));
    expect(&with_agent(&scratch, "At 06:12.", &["--model", &cut.spec("openai", "m")]), 2, "unreadable");
}

#[test]
fn routing_names_thieves_and_counts_unreadable_picks() {
    let scratch = harbour();
    scratch.write("skills/tides/routing-eval.jsonl", r#"{"intent":"can I sail","expected_skill":"tides"}"#);
    scratch.write(
        "skills/hidden/SKILL.md",
        "---\nname: hidden\ndescription: No.\ndisable-model-invocation: true\n---\n",
    );

    scratch.write(
        "skills/zlong/SKILL.md",
        &format!("---\nname: zlong\ndescription: {}TAIL\n---\n", "x".repeat(1600)),
    );

    for (reply, code, words) in [
        (r#"{"skill": "tides"}"#, 0, "1 passed"),
        ("`wind`", 1, "`wind` stole 2 picks from `tides`"),
        ("Sailing is lovely.", 2, "Unreadable replies: 2 of 2"),
    ] {
        let model = Model::start(move |_, _| Reply::Text(reply.into()));
        let spec = model.spec("openai", "m");
        expect(
            &scratch.run(&["eval", "--routing", "--repeats", "2", "--approve", "--model", &spec]),
            code,
            words,
        );

        let sent = model.requests()[0].to_string();
        assert!(
            sent.contains("wind: Gives wind.") && !sent.contains("hidden") && !sent.contains("TAIL"),
            "{sent}"
        );
    }
}

#[test]
#[cfg_attr(windows, ignore = "Wine has no Python")]
fn check_reports_eval_and_task_files_and_nothing_else_in_a_run() {
    let scratch = harbour();
    scratch.write(CASES, "cases:\n  - prompt: x\n    must_invoke_script: gone.py\n  - rubric: y\n");
    scratch.write("skills/tides/evals/other.yaml", "cases:\n  - input: x\n    rubric: y\n");
    scratch.write("skillopt_runs/tides/tasks/val.jsonl", "{oops\n");
    scratch.write("skillopt_runs/tides/SKILL.md", "no frontmatter");
    scratch.write("skillopt_runs/tides/tasks/SKILL.md", "no frontmatter");

    let found = scratch.run(&["check", "--format", "json"]).stdout;
    for words in ["`gone.py` is not there", "needs a `prompt`", "invalid-task"] {
        assert!(found.contains(words), "{found}");
    }

    assert!(!found.contains("other.yaml") && !found.contains("frontmatter"), "{found}");

    expect(&with_agent(&scratch, "", &[]), 2, "tides.yaml:4: a case needs");
}

#[test]
#[cfg_attr(windows, ignore = "Wine has no Python")]
fn the_agent_gets_no_file_that_pack_would_withhold() {
    tools::require("python3");
    let scratch = harbour();
    for secret in ["id_rsa", "prod.env", "keys/id_ed25519", "prod.env.example"] {
        scratch.write(&format!("skills/tides/{secret}"), "secret");
    }
    scratch.write(CASES, "cases:\n  - prompt: List your files.\n    output_contains: tides.py\n");

    let agent = scratch.home.path().join("agent.py");
    std::fs::write(&agent, "import os\nprint(*sorted(name for *_, names in os.walk('.') for name in names))")
        .unwrap();
    let command = format!("python3 '{}' {{skill_path}} {{prompt}}", agent.display());
    let report = scratch.succeeds(&["eval", "tides", "--format", "json", "--agent-command", &command]);

    let report: Value = serde_json::from_str(&report).unwrap();
    assert_eq!(
        report["cases"][0]["with_skill"]["output"].as_str().unwrap().trim(),
        "SKILL.md prod.env.example tides.py"
    );
}

#[cfg(unix)]
#[test]
fn a_key_that_the_agent_prints_is_masked() {
    let scratch = harbour();
    scratch.write(CASES, "cases:\n  - prompt: High water?\n    output_contains: '06:12'\n");

    let mut command = scratch.command(&[
        "eval",
        "--approve",
        "--agent-command",
        "sh -c 'echo $ACME_API_KEY' {prompt}",
        "--format",
        "json",
    ]);
    let run = Run::of(command.env("ACME_API_KEY", "a-very-private-key"));

    assert!(
        run.stdout.contains("[masked]") && !run.stdout.contains("a-very-private-key"),
        "{}{}",
        run.stdout,
        run.stderr
    );
}
