//! What only Windows does.

mod files;
mod paths;
mod programs;
mod uris;

use crate::support::{Run, Scratch};

const TIDES: &str = "skills/tides/SKILL.md";
const SOUND: &str = "---\nname: tides\ndescription: Looks up tides.\n---\n";
/// `--fix` quotes its description.
const BROKEN: &str = "---\nname: tides\ndescription: Looks up tides. Use when: sailing.\n---\n";

fn harbour(tides: &str) -> Scratch {
    let scratch = Scratch::empty();
    scratch.write("skillsight.toml", "");
    scratch.write(TIDES, tides);
    scratch
}

#[test]
fn the_hook_takes_a_path_with_a_drive_and_backslashes() {
    let scratch = harbour(BROKEN);
    let file = scratch.root.join("skills").join("tides").join("SKILL.md");
    let event =
        serde_json::json!({ "session_id": "one", "cwd": scratch.root, "tool_input": { "file_path": file } });
    scratch.write("event.json", &event.to_string());

    let event = std::fs::File::open(scratch.root.join("event.json")).unwrap();
    let reply = Run::of(scratch.command(&["hook"]).stdin(event)).stdout;
    assert!(reply.contains("skills/tides/SKILL.md:3:") && reply.contains("frontmatter-syntax"), "{reply}");
}

/// Each finding as `file rule`.
fn findings(scratch: &Scratch, paths: &[&str]) -> Vec<String> {
    let run = scratch.run(&[&["check", "--format", "concise"], paths].concat());
    assert_ne!(run.code, 2, "{paths:?}: {}", run.stderr);

    let finding = regex::Regex::new(r"(?m)^(.+?):\d+:\d+: \w+\[([\w-]+)\]").unwrap();
    finding.captures_iter(&run.stdout).map(|found| format!("{} {}", &found[1], &found[2])).collect()
}
