use super::{finish, skill};
use crate::support::Scratch;

/// A title change, a bell, the one-character CSI, a delete, a backspace and a reversal.
const HOSTILE: &str = "\x1b]0;x\x07\u{9b}2J\x7f\x08\u{202e}";

const COMMANDS: &[&str] = &[
    "check --verbose",
    "check --format json",
    "check --format sarif",
    "check --format github",
    "check --diff --unsafe-fixes",
    "route high tide",
    "route high tide --format json",
    "route --cases cases.jsonl",
    "route --cases cases.jsonl --format json",
    "audit",
    "audit tides",
    "audit --format json",
    "test",
    "test --format json",
    "test --format junit",
    "new waves --description Waves. --triggers surf --dry-run",
    "new waves --description Waves. --triggers surf --dry-run --format json",
    "add build/gift --dry-run --verbose",
    "pack tides",
    "report --output -",
];

/// Quoted for YAML and JSON, with no raw control character for their reader to refuse.
fn quoted(phrase: &str) -> String {
    let escapes: String = HOSTILE.chars().map(|c| format!("\\u{:04x}", u32::from(c))).collect();
    format!("\"{phrase} {escapes}\"")
}

fn hostile_tree() -> Scratch {
    let scratch = Scratch::empty();
    let keys = format!("triggers: [high tide, {}]", quoted("low tide"));
    let body = format!("# {HOSTILE}\nSee `references/gone.md` {HOSTILE}\n");

    for (folder, name) in [
        ("skills/tides", "tides"),
        ("skills/unrouted", "unrouted"),
        (&format!("skills/b{HOSTILE}"), "b"),
        ("build/gift", "gift"),
    ] {
        scratch.write(&format!("{folder}/SKILL.md"), &(skill(name, &keys) + &body));
        scratch.write(&format!("{folder}/references/\u{202e}.md"), HOSTILE);
    }

    let case = format!(r#"{{"intent": {}, "expected_skill": "tides"}}"#, quoted("high tide"));
    for file in ["cases.jsonl", "skills/tides/routing-eval.jsonl"] {
        scratch.write(file, &format!("{case}\n"));
    }

    let rows = format!("| Trigger | Skill |\n|---|---|\n| \"ebb {HOSTILE}\" | `skills/tides/SKILL.md` |\n");
    scratch.write("skills/RESOLVER.md", &rows);
    scratch
}

#[test]
fn no_command_prints_a_control_character() {
    let scratch = hostile_tree();
    let colour = regex::Regex::new("\x1b\\[[0-9;]*m").unwrap();
    for line in COMMANDS {
        let mut command = scratch.command(&line.split(' ').collect::<Vec<_>>());

        // As on a terminal: into a pipe, escape sequences are stripped anyway.
        command.env("CLICOLOR_FORCE", "1");
        let run = finish(command);

        assert!(!run.stdout.is_empty(), "{line}: {}", run.stderr);

        let said = run.stdout + &run.stderr;
        let is_raw = |c: char| (c.is_control() && !"\n\t".contains(c)) || c == '\u{202e}';
        assert!(!colour.replace_all(&said, "").contains(is_raw), "{line}: {said:?}");
    }
}

#[test]
fn a_line_break_in_a_name_starts_no_line() {
    let scratch = hostile_tree();
    let forged = skill("\"c\\n::error::forged\"", "triggers: [high tide]") + "Read `references/gone.md`.\n";
    scratch.write("skills/c\n::error::forged/SKILL.md", &forged);
    scratch.write("skills/c\n::error::forged/scripts/d\n::error::forged.py", "");

    for line in COMMANDS.iter().filter(|line| !line.starts_with("report")).chain(&[
        "list",
        "why tides",
        "check --format concise",
    ]) {
        let run = scratch.run(&line.split(' ').collect::<Vec<_>>());
        let said = run.stdout + &run.stderr;

        assert!(!said.lines().any(|line| line.trim_start().starts_with("::error::forged")), "{line}: {said}");
    }
}

#[test]
fn json_keeps_control_characters_as_escapes() {
    let report: serde_json::Value =
        serde_json::from_str(&hostile_tree().run(&["check", "--format", "json"]).stdout).unwrap();
    let path = format!("skills/b{HOSTILE}/SKILL.md");
    assert!(report["findings"].as_array().unwrap().iter().any(|finding| finding["path"] == path));
}

#[test]
fn a_closed_pipe_changes_no_exit_status() {
    for line in COMMANDS.iter().chain(&["rule", "schema", "completions bash", "--help"]) {
        let arguments: Vec<&str> = line.split(' ').collect();
        let scratch = hostile_tree();
        let mut command = scratch.command(&arguments);
        let (_, closed) = std::io::pipe().unwrap();
        command.stderr(closed.try_clone().unwrap()).stdout(closed);
        assert_eq!(finish(command).code, hostile_tree().run(&arguments).code, "{line}");
    }
}
