//! Every way by which a secret could leave a tree. The secrets are invented, and put together at run time.

use crate::bundle::{expect, receiver, sender, skill};
use crate::support::model::{Model, Reply};
use crate::support::{Run, Scratch};

const MAIN: &str = "skills/tides/SKILL.md";

fn key() -> String {
    ["ghp", &"q7Zr2Kw9Vb4N".repeat(3)].join("_")
}

fn harbour(body: &str) -> Scratch {
    let tree = Scratch::empty();
    tree.write("skillsight.toml", "");
    tree.write(MAIN, &skill("tides", &format!("---\n{body}")));
    tree
}

#[test]
fn pack_leaves_out_secrets_until_each_is_named() {
    let from = sender();
    for (file, text) in [
        ("notes.txt", &*format!("Log in with\n{}", key())),
        ("credentials.json", "{}"),
        (".aws/config", ""),
        ("pasted.md", "It is gull7Rq2w."),
        ("tokens.json", r##"{"brand": "#1a73e8"}"##),
        ("setup.md", "API_KEY=your-api-key-here"),
    ] {
        from.write(&format!("skills/tides/{file}"), text);
    }

    let run = Run::of(from.command(&["pack", "tides"]).env("DB_PASS_PROD", "gull7Rq2w"));
    let packed = ["notes.txt", "credentials", ".aws", "pasted", "tokens.json", "setup.md"];
    assert_eq!(packed.map(|file| run.stdout.contains(file)), [false, false, false, false, true, true]);
    assert!(!run.stderr.contains(&key()));
    expect(run, 0, "key on line 2. To take it anyway, pass --include skills/tides/notes.txt");

    let named = ["--include", "skills/tides/notes.txt", "--include", "skills/tides"];
    let packed = from.succeeds(&[&["pack", "tides", "-o", "all.tgz"], &named[..]].concat());
    assert!(packed.contains("notes.txt") && !packed.contains("credentials"), "{packed}");
    let bundle = from.root.join("all.tgz");
    expect(receiver().run(&["add", bundle.to_str().unwrap()]), 0, "create skills/tides/notes.txt");
}

#[test]
fn a_skill_whose_own_text_holds_a_secret_is_not_packed_or_quoted() {
    let tree = harbour(&format!("Send {} as [this page](references/gone.md) says.", key()));
    tree.write("skills/tides/references/ports.md", "Dover\n");
    expect(tree.run(&["pack", "tides"]), 2, "a service's key on line 5");
    assert!(!tree.root.join("tides.tar.gz").exists());

    let found = tree.run(&["check"]).stdout;
    assert!(found.contains("gone.md") && !found.contains(&key()), "{found}");
}

#[test]
fn a_review_neither_sends_nor_stores_a_secret() {
    let tree = harbour(&format!("{}\n{}", "Read the harbour's table.\n".repeat(40), key()));
    let model = Model::start(|_, _| Reply::Text(format!("I saw {}", key())));
    let [a, b] = [model.spec("openai", "a"), model.spec("anthropic", "b")];
    let review = |more: &[&str]| {
        tree.run(&[&["review", "tides", "--model", &a, "--model", &b, "--format", "json"], more].concat())
    };

    let run = review(&["--task", &key()]);
    let sent = format!("{:?}", model.requests());
    assert!(sent.contains("[masked]") && !sent.contains(&key()), "{sent}");
    assert!(run.stdout.contains("receipt_path") && !run.stdout.contains(&key()), "{}", run.stdout);

    tree.write(".gitignore", "out/\n");
    tree.write("out/log.md", "Private.");
    let subject = ["--subject", "out/log.md", "--task", "Log"];
    expect(review(&subject), 2, "git ignores it");
    expect(review(&[&subject[..], &["--include", "out"]].concat()), 0, "skipped");
}

#[cfg(unix)]
#[test]
fn an_agent_is_given_no_secret_and_its_own_are_judged_but_not_shown() {
    let tree = harbour(&key());
    tree.write(".gitignore", "*.log\n");
    tree.write("skills/tides/notes.txt", &key());
    tree.write("skills/tides/private.log", "Private.");
    let cases = "skills/tides/evals/tides.yaml";
    tree.write(cases, "cases:\n  - prompt: High water?\n    output_contains: gull\n");

    let agent = "sh -c 'ls skills/tides; tr a-z A-Z < skills/tides/SKILL.md; echo $SECRET_KEY_BASE' {prompt}";
    let mut eval = tree.command(&["eval", "--agent-command", agent, "--format", "json"]);
    let run = Run::of(eval.env("SECRET_KEY_BASE", "gull\"swims"));
    assert!(run.stdout.contains("[MASKED]"), "{}{}", run.stdout, run.stderr);
    assert!(
        ["notes.txt", "private.log", "swims"].iter().all(|it| !run.stdout.contains(it)),
        "{}",
        run.stdout
    );
    expect(run, 0, "--include skills/tides/notes.txt");

    tree.write(
        cases,
        "cases:\n  - prompt: High water?\n    files: [private.log]\n    output_contains: gull\n",
    );
    expect(Run::of(&mut eval), 2, "git ignores it");
    expect(Run::of(eval.args(["--include", "skills/tides/private.log"])), 0, "passed");
}

#[cfg(unix)]
#[test]
fn a_skill_outside_the_root_is_not_listed_to_a_model() {
    let (tree, elsewhere) = (harbour(""), Scratch::empty());
    elsewhere.write("diary/SKILL.md", &skill("diary", "---"));
    std::os::unix::fs::symlink(elsewhere.root.join("diary"), tree.root.join("skills/diary")).unwrap();
    tree.write("skills/tides/routing-eval.jsonl", r#"{"intent": "high water", "expected_skill": "tides"}"#);

    let model = Model::start(|_, _| Reply::Text("tides".into()));
    tree.run(&["eval", "--routing", "--model", &model.spec("openai", "a")]);
    let sent = format!("{:?}", model.requests());
    assert!(sent.contains("Handles tides") && !sent.contains("Handles diary"), "{sent}");
}
