//! What every command that calls an agent or a model relies on.

use std::process::Stdio;

use crate::support::Scratch;
use crate::support::model::{Model, Reply};

const KEY: &str = "a-very-private-key";

fn harbour() -> Scratch {
    let scratch = Scratch::empty();
    scratch.write("skills/tides/SKILL.md", "---\nname: tides\ndescription: Predicts tides.\n---\n");
    scratch.write(
        "skills/tides/routing-eval.jsonl",
        r#"{"intent": "when is high water", "expected_skill": "tides"}"#,
    );

    scratch.write(
        "skills/tides/evals/a.yaml",
        "cases:\n  - prompt: $(touch owned); when?\n    output_contains: at six\n",
    );
    scratch
}

/// The exit status, and all that it printed.
fn route(scratch: &Scratch, more: &[&str]) -> (i32, String) {
    let mut command = scratch.command(&[&["eval", "--routing", "--jobs", "1"], more].concat());
    let output = command.env("ACME_API_KEY", KEY).stdin(Stdio::null()).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

fn pick() -> Reply {
    Reply::Text("```json\n{\"skill\": \"tides\"}\n```".into())
}

#[test]
fn passing_faults_are_retried() {
    let faults = [
        || Reply::Status(429),
        || Reply::Status(500),
        || Reply::Hang,
        || Reply::Raw("{\"choices\": [{\"mess".into()),
    ];

    for fault in faults {
        let model = Model::start(move |_, count| if count == 0 { fault() } else { pick() });
        let (code, said) =
            route(&harbour(), &["--model", &model.spec("acme", "m"), "--repeats", "1", "--timeout", "2"]);
        assert_eq!((code, model.requests().len()), (0, 2), "{said}");
    }
}

#[test]
fn a_failed_call_is_an_error_and_its_key_is_never_shown() {
    for (status, attempts) in [(500, 4), (401, 1)] {
        let model = Model::start(move |_, _| Reply::Status(status));
        let (code, said) = route(&harbour(), &["--model", &model.spec("acme", "m"), "--repeats", "1"]);
        assert!(code == 2 && said.contains(&format!("status {status}")) && !said.contains(KEY), "{said}");
        assert_eq!(model.requests().len(), attempts);
        assert!(model.requests()[0]["headers"].to_string().contains(KEY));
    }
}

#[test]
fn settings_send_nothing_and_start_nothing_unapproved() {
    let (scratch, model) = (harbour(), Model::start(|_, _| pick()));
    let witness = scratch.home.path().join("started");
    scratch.write(
        "skillsight.toml",
        &format!(
            "[evals]\nagent = 'touch {}'\nmodels = ['{}']\n",
            witness.display(),
            model.spec("acme", "m")
        ),
    );

    let (code, said) = route(&scratch, &[]);
    assert!(code == 2 && said.contains("$ACME_API_KEY") && said.contains("--approve"), "{said}");
    assert_eq!(scratch.run(&["eval"]).code, 2);
    assert!(route(&scratch, &["--dry-run"]).1.contains("would call acme:m"));
    assert!(model.requests().is_empty() && !witness.exists());
    assert_eq!(route(&scratch, &["--approve"]).0, 0);
}

#[test]
fn a_run_that_used_up_its_budget_resumes() {
    let (scratch, model) = (harbour(), Model::start(|_, _| pick()));
    let arguments = ["--model", &model.spec("anthropic", "m"), "--repeats", "3", "--max-calls", "2"];
    let outcomes = [(); 3].map(|()| (route(&scratch, &arguments).0, model.requests().len()));
    assert_eq!(outcomes, [(2, 2), (0, 3), (2, 5)]);
}

#[cfg(unix)]
#[test]
fn each_preset_stages_the_skill_without_its_answers() {
    use std::os::unix::fs::PermissionsExt;
    for (preset, program) in [
        ("claude-code", "claude"),
        ("codex", "codex"),
        ("openclaw", "openclaw"),
        ("hermes", "hermes"),
        ("crush", "crush"),
    ] {
        let scratch = harbour();
        let bin = scratch.home.path().join("bin");
        let script = "#!/bin/sh\ncase \"$* $(cat)\" in *'$(touch owned); when?'*) ;; *) exit 3;; esac\n\
                      [ -n \"$(find . -path '*skills/tides/SKILL.md')\" ] && [ -z \"$(find . -name 'a.yaml' -o -name owned)\" ] && echo at six\n";
        scratch.write(&format!("../bin/{program}"), script);
        std::fs::set_permissions(bin.join(program), PermissionsExt::from_mode(0o755)).unwrap();

        let output = scratch
            .command(&["eval", "--agent", preset])
            .env("PATH", format!("{}:/usr/bin:/bin", bin.display()))
            .output()
            .unwrap();

        assert!(output.status.success(), "{preset}: {output:?}");
    }
}
