//! What only Windows does.

mod files;
mod paths;
mod programs;
mod uris;

use crate::support::Scratch;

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

/// Each finding as `file rule`.
fn findings(scratch: &Scratch, paths: &[&str]) -> Vec<String> {
    let run = scratch.run(&[&["check", "--format", "concise"], paths].concat());
    assert_ne!(run.code, 2, "{paths:?}: {}", run.stderr);

    let finding = regex::Regex::new(r"(?m)^(.+?):\d+:\d+: \w+\[([\w-]+)\]").unwrap();
    finding.captures_iter(&run.stdout).map(|found| format!("{} {}", &found[1], &found[2])).collect()
}
