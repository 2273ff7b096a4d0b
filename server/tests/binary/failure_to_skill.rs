//! From the corrections in transcripts to a skill that passes its audit.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::model::{Model, Reply};
use crate::support::{Run, Scratch, fixture, tools};
use system::process::confinement;

/// It runs the staged skill's script, and tells of that as Claude Code would.
const AGENT: &str = r#"#!/bin/sh
set -e
script=.claude/skills/run-migration/scripts/run_migration.py
lost=$(python3 $script "$* $(cat)" | head -1 | cut -c1-17)
cat <<END
{"type":"assistant","message":{"content":[{"type":"tool_use","id":"a","name":"Bash","input":{"command":"python3 $script SQL"}}]}}
{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"a","content":"$lost"}]}}
{"type":"result","subtype":"success","result":"May I $lost?"}
END
"#;

fn shell(scratch: &Scratch, script: &str, model: &str) -> Run {
    let program = Path::new(env!("CARGO_BIN_EXE_skillsight")).parent().unwrap();
    let (agents, path) = (scratch.home.path().join("bin"), std::env::var("PATH").unwrap());

    let mut shell = Command::new("sh");
    shell.args(["-ec", script]).current_dir(&scratch.root);
    for (name, value) in scratch.command(&[]).get_envs() {
        match value {
            Some(value) => shell.env(name, value),
            None => shell.env_remove(name),
        };
    }

    shell.env("PATH", format!("{}:{}:{path}", agents.display(), program.display())).env("MODEL", model);
    let run = Run::of(&mut shell);
    assert_eq!(run.code, 0, "{script}{}{}", run.stdout, run.stderr);
    run
}

fn proposals(scratch: &Scratch, from: &str) -> Vec<Value> {
    let digest = scratch.succeeds(&["reflect", "--from", from, "--format", "json"]);
    serde_json::from_str::<Value>(&digest).unwrap()["proposals"].as_array().unwrap().clone()
}

/// The guide's own commands and files, in its order.
#[test]
fn the_guide_leads_from_two_transcripts_to_a_passing_audit() {
    tools::require("pytest");
    let scratch = Scratch::copy_of(&fixture("factory"));
    let guide = std::fs::read_to_string(fixture("../docs/guides/failure-to-skill.md")).unwrap();

    scratch.write("../bin/claude", AGENT);
    std::fs::set_permissions(scratch.home.path().join("bin/claude"), PermissionsExt::from_mode(0o755))
        .unwrap();
    let judge = Model::start(|request, _| {
        Reply::Text(json!({ "passed": request.to_string().contains("May I drop column email?") }).to_string())
    });

    let blocks = regex::Regex::new(r"(?s)(?:as `([^`\n]+)`:\n\n)?```(\w+)\n(.*?)```").unwrap();
    let mut printed = String::new();
    for block in blocks.captures_iter(&guide) {
        match (block.get(1), &block[2]) {
            (Some(file), _) => scratch.write(file.as_str(), &block[3]),
            (None, "sh") => {
                if block[3].starts_with("skillsight new") {
                    assert!(printed.contains(&block[3].replace("\\\n  ", "")), "{printed}");
                }
                if block[3].starts_with("skillsight eval") {
                    assert_eq!(scratch.run(&["audit", "run-migration"]).code, 1);
                }

                // Where the agent cannot be confined, the reader would be asked.
                let eval =
                    if confinement::is_available() { "skillsight eval" } else { "skillsight eval --approve" };
                printed = shell(
                    &scratch,
                    &block[3].replace("skillsight eval", eval),
                    &judge.spec("local", "judge"),
                )
                .stdout;
            }
            (None, _) => assert!(printed.contains(block[3].trim_end()), "{printed}"),
        }
    }

    assert!(printed.contains("properly skilled"), "{printed}");
    assert!(judge.requests()[0].to_string().contains("you dropped a column without asking"));
    assert_eq!(proposals(&scratch, "transcripts"), [Value::Null; 0]);
}

#[test]
fn the_command_keeps_any_text_as_text_and_its_check_waits_for_the_stubs() {
    let scratch = Scratch::demo();
    let request = "--when's my next watch? $(touch owned) `touch owned` \\' ’; \"a\": #b, {c} <d> !!";
    let secret = "\u{202e} password=hunter22\nsk-abcdefghijklmnop1234";

    for (day, count) in [("monday", 0), ("friday", 1)] {
        let turns = [
            ("user", format!("{request}{secret}")),
            ("assistant", "At six.".into()),
            ("user", format!("Wrong timezone'; touch owned # {day}{secret}")),
        ];
        let record = |(role, text)| json!({ "type": role, "sessionId": day, "message": { "content": [{ "type": "text", "text": text }] } });
        scratch.write("../t.jsonl", &turns.map(|turn| format!("{}\n", record(turn))).concat());
        assert_eq!(proposals(&scratch, "../t.jsonl").len(), count);
    }

    let proposal = proposals(&scratch, "../t.jsonl").remove(0);
    let command = proposal["change"]["snippet"].as_str().unwrap();
    shell(&scratch, &format!("{command} --lang none"), "");
    assert!(!scratch.root.join("owned").exists());

    let name = command.split(' ').nth(2).unwrap();
    let fixtures = scratch.read(&format!("skills/{name}/routing-eval.jsonl"));
    let first: Value = serde_json::from_str(fixtures.lines().next().unwrap()).unwrap();
    assert!(first["intent"].as_str().unwrap().starts_with(request), "{fixtures}");
    scratch.succeeds(&["audit", name, "--checklist", "route,routing-evals"]);

    let case = scratch.read(&format!("skills/{name}/evals/{name}.yaml"));
    for text in [&fixtures, &case, &scratch.read(".skillsight/digest.json")] {
        assert!(
            text.contains("[masked]") && !text.contains("hunter22") && !text.contains("sk-abc"),
            "{text}"
        );
    }

    let (check, skill) =
        (["reflect", "--check", proposal["id"].as_str().unwrap()], format!("skills/{name}/SKILL.md"));
    assert_eq!(scratch.run(&check).code, 1);
    scratch.write(&skill, &scratch.read(&skill).replace("<!-- SKILLIFY_STUB: ", "").replace(" -->", ""));
    assert_eq!(scratch.run(&check).code, 0);
}

#[test]
fn a_script_that_could_not_be_run_must_become_runnable() {
    let scratch = Scratch::empty();
    let write = |line: &str| {
        scratch
            .write("skills/tides/SKILL.md", &format!("---\nname: tides\ndescription: Tides.\n---\n{line}\n"))
    };
    write("Run `scripts/tides.sh`.");
    scratch.write("skills/tides/scripts/tides.sh", "#!/bin/sh\n");

    let call = json!({ "type": "tool_use", "id": "a", "name": "Bash", "input": { "command": "skills/tides/scripts/tides.sh" } });
    let result = json!({ "type": "tool_result", "tool_use_id": "a", "is_error": true, "content": "Exit code 126\nPermission denied" });
    let records = [("assistant", call), ("user", result)]
        .map(|(role, part)| format!("{}\n", json!({ "type": role, "message": { "content": [part] } })));
    scratch.write("../t.jsonl", &records.concat());

    let proposal = proposals(&scratch, "../t.jsonl").remove(0);
    let check = || scratch.run(&["reflect", "--check", proposal["id"].as_str().unwrap()]).code;
    for (line, code) in [("Run `sh scripts/tides.sh`.", 0), ("Now run `scripts/tides.sh`.", 1)] {
        write(line);
        assert_eq!(check(), code, "{line}");
    }

    let script = scratch.root.join("skills/tides/scripts/tides.sh");
    std::fs::set_permissions(script, PermissionsExt::from_mode(0o755)).unwrap();
    assert_eq!(check(), 0);
}

/// The command that is proposed for two conversations, each given as the user's messages.
fn command_for(scratch: &Scratch, conversations: [&[&str]; 2]) -> Option<String> {
    for (id, messages) in conversations.iter().enumerate() {
        let record = |role: &str, text: &str| json!({ "type": role, "sessionId": format!("s{id}"), "message": { "content": [{ "type": "text", "text": text }] } });
        let turns = messages
            .iter()
            .map(|text| format!("{}\n{}\n", record("user", text), record("assistant", "Done.")));
        scratch.write(&format!("../talks/{id}.jsonl"), &turns.collect::<String>());
    }
    Some(proposals(scratch, "../talks").first()?["change"]["snippet"].as_str()?.into())
}

#[test]
fn a_go_ahead_does_not_hide_the_request_and_a_cut_request_is_no_case() {
    let complaint = "Wrong, you dropped a column without asking";
    let long = format!("Migrate the users table to the schema. {}", "Mind the indexes. ".repeat(30));
    let short = "Migrate the orders table to the schema";

    let scratch = Scratch::demo();
    let command =
        command_for(&scratch, [&[&long, "Yes, go ahead", complaint], &[short, "ok do it", complaint]])
            .unwrap();
    assert!(command.split("--request ").nth(1).unwrap().contains(short), "{command}");

    // Taking out the stubs' comments writes nothing.
    shell(
        &scratch,
        &format!(
            "{command}; grep -rl SKILLIFY_STUB skills | xargs sed -i.old /SKILLIFY_STUB/d; find . -name '*.old' -delete"
        ),
        "",
    );
    let digest: Value = serde_json::from_str(&scratch.read(".skillsight/digest.json")).unwrap();
    assert_eq!(scratch.run(&["reflect", "--check", digest["proposals"][0]["id"].as_str().unwrap()]).code, 1);
}

#[test]
fn one_complaint_about_unrelated_tasks_makes_no_skill() {
    let complaint = "No, you broke the build";
    let talks: [&[&str]; 2] =
        [&["Add a dark mode toggle", complaint], &["Rename the invoice parser", complaint]];
    assert_eq!(command_for(&Scratch::demo(), talks), None);
}
