//! A saved answer serves only the same run, on the same inputs.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use super::harbour;
use super::presets::{eval_command, with_script};
use crate::support::{Run, Scratch};

const AGENT: &str = "echo at six";
const SCRIPT: &str = "skills/tides/scripts/tides.sh";

/// One of two cases has been answered.
fn cut_short() -> Scratch {
    let scratch = harbour();
    stop_after_one_case(&scratch);
    scratch
}

fn stop_after_one_case(scratch: &Scratch) {
    scratch.write(SCRIPT, "echo six");
    scratch.write("skills/tides/evals/b.yaml", "cases:\n  - prompt: And then?\n    output_contains: six\n");

    assert_eq!(with_script(scratch, "crush", AGENT, &["--max-calls", "1", "--jobs=1"]).0, 2);
}

fn resumes(scratch: &Scratch, agent: &str, more: &[&str]) -> bool {
    let (code, said) = with_script(scratch, "crush", agent, more);
    assert_eq!(code, 0, "{said}");
    said.contains("[resumed]")
}

#[test]
fn the_same_run_resumes_with_other_limits() {
    assert!(resumes(&cut_short(), AGENT, &["--timeout", "100", "--format=json"]));
}

#[test]
fn another_model_does_not() {
    let scratch = cut_short();
    let run = Run::of(eval_command(&scratch, "crush", AGENT, &[]).env("ANTHROPIC_MODEL", "other"));
    assert!(run.code == 0 && !run.stderr.contains("[resumed]"), "{}", run.stderr);
}

#[test]
fn a_large_file_is_told_by_its_content() {
    let (scratch, table) = (harbour(), "skills/tides/table.csv");
    let save = |row: &str| {
        scratch.write(table, &row.repeat(300_000));
        let file = fs::File::options().write(true).open(scratch.root.join(table)).unwrap();
        file.set_modified(std::time::UNIX_EPOCH).unwrap();
    };

    save("6,12\n");
    stop_after_one_case(&scratch);
    save("6,13\n");
    assert!(!resumes(&scratch, AGENT, &[]));
}

#[test]
fn another_run_does_not() {
    assert!(!resumes(&cut_short(), AGENT, &["tides", "--case", "1"]));
}

#[test]
fn another_mode_program_or_setting_is_another_input() {
    let scratch = cut_short();
    fs::set_permissions(scratch.root.join(SCRIPT), PermissionsExt::from_mode(0o755)).unwrap();
    assert!(!resumes(&scratch, AGENT, &[]));

    assert!(!resumes(&cut_short(), "echo 'at six'", &[]));

    let scratch = cut_short();
    scratch.write("../.config/crush/crush.json", "{}");
    assert!(!resumes(&scratch, AGENT, &[]));
}
