//! What every command that calls an agent or a model relies on.

mod briefing;
#[cfg(target_os = "linux")]
mod confinement;
mod endpoints;
#[cfg(unix)]
mod presets;
#[cfg(unix)]
mod resuming;

use std::process::Stdio;

use serde_json::json;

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
        || Reply::Raw(json!({ "error": { "code": 502, "message": "Upstream is down" } }).to_string()),
        || Reply::Text(String::new()),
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

fn journalled(scratch: &Scratch) -> Vec<std::path::PathBuf> {
    let files = std::fs::read_dir(scratch.root.join(".skillsight/calls")).into_iter().flatten();
    files.map(|entry| entry.unwrap().path()).filter(|file| file.extension().is_some()).collect()
}

#[test]
fn a_reply_that_is_no_answer_is_explained_and_not_stored() {
    let claude = |stop| json!({ "content": [{ "type": "text", "text": "tides" }], "stop_reason": stop });
    let openai = |stop| json!({ "choices": [{ "message": { "content": "tides" }, "finish_reason": stop }] });

    for (body, cause, attempts) in [
        (claude("max_tokens"), "cut off at the limit", 2),
        (claude("model_context_window_exceeded"), "context is full", 1),
        (claude("refusal"), "the model refused", 1),
        (openai("length"), "cut off at the limit", 2),
        (openai("content_filter"), "the model refused", 1),
        (openai("content_filter: PROHIBITED_CONTENT"), "the model refused", 1),
        (openai("error"), "failed while it wrote", 4),
        (
            json!({ "choices": [{ "message": { "content": null, "refusal": "Not that" } }] }),
            "refused: Not that",
            1,
        ),
        (json!({ "content": [], "stop_reason": "end_turn" }), "is empty", 4),
        (json!({ "content": [{ "type": "thinking", "thinking": "Hm" }] }), "only thinking", 4),
        (json!({ "choices": [{ "message": { "content": "<think>Hm</think>\n" } }] }), "only thinking", 4),
        (json!({ "error": { "code": 402, "message": format!("No credit on {KEY}") } }), "No credit on", 1),
        (json!({ "error": { "code": 429, "type": "insufficient_quota", "message": "Spent" } }), "Spent", 1),
        (
            json!({ "choices": [{ "message": { "content": "tides" }, "error": { "message": "Lost" } }] }),
            "Lost",
            4,
        ),
    ] {
        let (scratch, model) = (harbour(), Model::start(move |_, _| Reply::Raw(body.to_string())));
        let (code, said) = route(&scratch, &["--model", &model.spec("acme", "m"), "--repeats", "1"]);

        assert!(code == 2 && said.contains(cause) && !said.contains(KEY), "{cause}: {said}");
        assert_eq!((model.requests().len(), journalled(&scratch).len()), (attempts, 0), "{cause}");
    }
}

#[test]
fn an_empty_reply_in_an_old_journal_is_asked_again() {
    let (scratch, model) = (harbour(), Model::start(|_, _| pick()));
    let arguments = ["--model", &model.spec("acme", "m"), "--repeats", "2"];
    route(&scratch, &[&arguments[..], &["--max-calls", "1"]].concat());

    let file = &journalled(&scratch)[0];
    let mut entry: serde_json::Value = serde_json::from_slice(&std::fs::read(file).unwrap()).unwrap();
    entry["answer"] = "".into();
    std::fs::write(file, entry.to_string()).unwrap();

    assert_eq!((route(&scratch, &arguments).0, model.requests().len()), (0, 3));
}

#[test]
fn a_long_request_to_ollama_gets_one_warning() {
    let (scratch, model) = (harbour(), Model::start(|_, _| pick()));
    let warnings = |provider| {
        route(&scratch, &["--model", &model.spec(provider, "m")]).1.matches("OLLAMA_CONTEXT_LENGTH").count()
    };
    assert_eq!(warnings("ollama"), 0);

    let long = json!({ "intent": "high water ".repeat(2000), "expected_skill": "tides" });
    scratch.write("skills/tides/routing-eval.jsonl", &long.to_string());
    assert_eq!([warnings("ollama"), warnings("acme")], [1, 0]);
}
