//! These run the real pytest and Node.

use serde_json::Value;

use crate::support::{Scratch, tools};

fn harbour() -> Scratch {
    let scratch = Scratch::empty();
    scratch.write("skillsight.toml", "");
    for (name, trigger) in [("tides", "high water"), ("berths", "book a berth")] {
        let text = format!("---\nname: {name}\ndescription: About {name}.\ntriggers: [{trigger}]\n---\n");
        scratch.write(&format!("skills/{name}/SKILL.md"), &text);
    }
    scratch
}

/// The exit status, and each result but `none` as "skill kind status".
fn test(scratch: &Scratch, arguments: &[&str]) -> (i32, Vec<String>) {
    let mut command = scratch.command(&[&["test", "--format", "json"], arguments].concat());
    let output = command.output().unwrap();
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    let results = report["results"].as_array().unwrap().iter().filter(|it| it["status"] != "none");
    let line = |it: &Value| ["skill", "kind", "status"].map(|key| it[key].as_str().unwrap()).join(" ");
    (output.status.code().unwrap(), results.map(line).collect())
}

fn lines(lines: &[&str]) -> Vec<String> {
    lines.iter().map(|line| line.to_string()).collect()
}

#[test]
#[cfg_attr(windows, ignore = "Wine has no Python")]
fn runs_routing_pytest_and_node_and_notices_a_broken_script() {
    tools::require("pytest");
    tools::require("node");

    let scratch = harbour();
    scratch.write(
        "skills/tides/routing-eval.jsonl",
        r#"{"intent":"when is high water","expected_skill":"tides"}"#,
    );
    scratch.write("skills/tides/scripts/height.py", "HEIGHT = 4\n");
    scratch.write(
        "skills/tides/tests/test_height.py",
        "import runpy\ndef test_it():\n    assert runpy.run_path('skills/tides/scripts/height.py')['HEIGHT'] == 4\n",
    );
    scratch.write("test/berths.test.mjs", "import { test } from 'node:test';\ntest('books', () => {});\n");
    scratch.write("test/e2e/berths.test.mjs", "throw new Error('<live> \\u0001');\n");
    let passed = ["berths unit passed", "tides routing passed", "tides unit passed"];
    assert_eq!(test(&scratch, &[]), (0, lines(&passed)));
    assert!(scratch.read(".skillsight/.gitignore").contains("/test-results.json"));

    scratch.write("skills/tides/scripts/height.py", "HEIGHT = 5\n");
    assert_eq!(test(&scratch, &["skills/tides", "--kind", "unit"]), (1, lines(&["tides unit failed"])));
    let live = scratch.run(&["test", "berths", "--kind", "e2e", "--format", "junit"]);
    assert_eq!(live.code, 1);
    assert!(live.stdout.contains("<failure") && live.stdout.contains("&lt;live&gt;"), "{}", live.stdout);
    assert!(!live.stdout.contains('\u{1}') && live.stderr.contains("[1/1] berths e2e: failed"));
}

#[test]
#[cfg_attr(windows, ignore = "Wine has no Python")]
fn no_tests_skeletons_and_to_dos_are_not_a_pass() {
    tools::require("pytest");
    tools::require("node");

    let scratch = harbour();
    assert_eq!(test(&scratch, &[]), (1, vec![]));
    scratch.write("skills/tides/tests/test_a.py", "def test_a():\n    # SKILLIFY_STUB: write it\n    pass\n");
    scratch
        .write("skills/berths/tests/a.test.mjs", "import { test } from 'node:test';\ntest.todo('books');\n");
    scratch.write("skills/berths/tests/b.test.mjs", "\n");
    let unwritten = (1, lines(&["berths unit unwritten", "tides unit unwritten"]));
    assert_eq!(test(&scratch, &[]), unwritten);
    scratch.write("skills/tides/tests/test_a.py", "\n");
    assert_eq!(test(&scratch, &[]), unwritten);
}

#[test]
fn an_unknown_skill_or_a_missing_runner_is_an_error() {
    let scratch = harbour();
    let run = scratch.run(&["test", "tieds"]);
    assert!(run.code == 2 && run.stderr.contains("did you mean `tides`"), "{}", run.stderr);
    scratch.write("skills/tides/tests/test_a.py", "def test_a(): pass\n");
    let output = scratch.command(&["test"]).env("PATH", "").output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stdout).contains("needs `pytest`"));
}

#[cfg(unix)]
#[test]
fn the_settings_give_patterns_and_a_command() {
    let scratch = harbour();
    scratch.write(
        "skillsight.toml",
        "[tests]\nunit = ['checks/{skill}-*.txt']\ncommand = ['grep', 'fine', '{files}']\n",
    );

    scratch.write("checks/tides-1.txt", "fine");
    scratch.write("checks/berths-1.txt", "broken");
    assert_eq!(test(&scratch, &[]), (1, lines(&["berths unit failed", "tides unit passed"])));
}

#[cfg(unix)]
#[test]
fn a_time_limit_or_ctrl_c_ends_the_whole_group() {
    use rustix::process::{Pid, Signal, kill_process};
    use std::io::Read;

    for is_interrupted in [false, true] {
        let scratch = harbour();
        let pipe = scratch.root.join("pipe");
        assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());

        scratch.write("skills/tides/tests/test_hang.sh", "(sleep 60; echo survived) >pipe &\nwait\n");
        let mut command = scratch.command(&["test", "--timeout", if is_interrupted { "300" } else { "3" }]);
        let mut child = command.stdout(std::process::Stdio::null()).spawn().unwrap();

        // Opening waits for the test's child to start, and reading for it to end.
        let mut pipe = std::fs::File::open(pipe).unwrap();
        if is_interrupted {
            kill_process(Pid::from_child(&child), Signal::INT).unwrap();
        }

        assert_eq!(child.wait().unwrap().code(), Some(if is_interrupted { 130 } else { 1 }));
        assert_eq!(pipe.read(&mut [0; 16]).unwrap(), 0);
    }
}
