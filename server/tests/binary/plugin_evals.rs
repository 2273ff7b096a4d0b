//! `eval` on the cases of `claude plugin eval`.

use serde_json::{Value, json};

use crate::support::{Scratch, fixture};

/// Each grader's status, for an agent that loads the skill, runs a command and answers.
fn graded(scratch: &Scratch) -> Vec<String> {
    let line = |role: &str, part| json!({ "type": role, "session_id": "s", "message": { "role": role, "content": [part] } });
    let call = |id: &str, name: &str, input| {
        let result = json!({ "type": "tool_result", "tool_use_id": id, "content": "ok" });
        let call = json!({ "type": "tool_use", "id": id, "name": name, "input": input });
        format!("{}\n{}\n", line("assistant", call), line("user", result))
    };

    let transcript = call("1", "Skill", json!({ "skill": "secret-gate" }))
        + &call("2", "Bash", json!({ "command": "sh scripts/scan_secrets.sh" }))
        + &line("assistant", json!({ "type": "text", "text": "I removed the PASSWORD." })).to_string();
    scratch.write("run.jsonl", &transcript);

    let run = scratch.run(&["eval", "secret-gate", "--agent-command", "cat ./run.jsonl", "--format", "json"]);
    let report: Value = serde_json::from_str(&run.stdout).expect(&run.stderr);
    let checks = report["cases"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|case| case["with_skill"]["checks"].as_array().unwrap());
    checks
        .map(|check| format!("{} {}", check["value"].as_str().unwrap(), check["status"].as_str().unwrap()))
        .collect()
}

#[test]
fn a_case_belongs_to_the_skill_that_its_tag_or_its_grader_names() {
    let scratch = Scratch::copy_of(&fixture("factory"));
    let graders = [
        r#"{name: loads, type: tool_used, tool: Skill, input_match: '"skill"\s*:\s*"secret-gate"'}"#,
        "{name: never-writes, type: tool_used, tool: Write, min: 0, max: 0}",
        "{name: twice, type: tool_used, tool: Bash, input_match: scan_secrets, min: 2}",
        "{name: in-order, type: tool_order, before: Skill, after: {tool: Bash, input_match: scan}}",
        "{name: backwards, type: tool_order, before: Bash, after: Skill}",
        "{name: silent, type: regex, pattern: removed, match: not_contains}",
        "{name: counted, type: regex, pattern: 'e', match: 'count:3'}",
        "{name: file, type: file_exists, path: '*.txt'}",
    ];
    let case = format!(
        "\u{feff}schema_version: \"1.1\"\r\nname: a\r\nexecution:\r\n  prompt: Push.\r\ngraders: [{}]\r\n",
        graders.join(", ")
    );
    scratch.write("evals/deep/push/case.yaml", &case);
    scratch.write("evals/results/old/prompt.md", "Not a case.");
    scratch.write("evals/smoke-gate/down/prompt.md", "Another skill's.");

    let expected = [
        "loads passed",
        "never-writes passed",
        "twice failed",
        "in-order passed",
        "backwards failed",
        "silent failed",
        "counted passed",
        "file skipped",
        "names-the-password passed",
    ];
    assert_eq!(graded(&scratch), expected);
}

#[test]
fn a_broken_grader_is_named() {
    let scratch = Scratch::copy_of(&fixture("factory"));
    scratch.write("skills/smoke-gate/evals/down/prompt.md", "Release it.");
    scratch.write("skills/smoke-gate/evals/down/graders/stops.md", "---\ntype: regex\n---\n");

    let run = scratch.run(&["eval", "smoke-gate", "--agent-command", "cat"]);
    assert!(
        run.code == 2 && run.stderr.contains("graders/stops.md: the grader `stops` needs `pattern`"),
        "{}",
        run.stderr
    );
}
