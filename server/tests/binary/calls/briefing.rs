//! Which instructions and resolvers a model is shown when it picks a skill.

use serde_json::json;

use super::{harbour, pick, route};
use crate::support::Scratch;
use crate::support::model::{Model, Reply};

const TABLE: &str = "| Trigger | Skill |\n|---|---|\n| \"slack water\" | `skills/tides/SKILL.md` |\n";

fn tree(files: &[(&str, &str)]) -> Scratch {
    let scratch = harbour();
    scratch.write("skillsight.toml", "");
    files.iter().for_each(|(file, text)| scratch.write(file, text));
    scratch
}

/// The files in the model's prompt, and all that was printed.
fn shown(scratch: &Scratch, more: &[&str]) -> (Vec<String>, String) {
    let model = Model::start(|_, _| pick());
    let (code, said) =
        route(scratch, &[&["--model", &model.spec("acme", "m"), "--repeats", "1"], more].concat());
    assert_eq!(code, 0, "{said}");

    let prompt = model.requests()[0]["messages"][0]["content"].as_str().unwrap().to_owned();
    let files =
        prompt.lines().filter_map(|line| line.strip_prefix("<instructions file=\"")?.strip_suffix("\">"));
    (files.map(String::from).collect(), said)
}

#[test]
fn each_host_gets_its_own_instructions_and_the_resolvers_that_they_lead_to() {
    let scratch = tree(&[
        ("CLAUDE.md", "@docs/style.md\n\nSee docs/history.md.\n"),
        (".claude/rules/always.md", "Be brief.\n"),
        (".claude/rules/chart.png", "\0"),
        (".claude/rules/rust.md", "---\npaths: ['**/*.rs']\n---\nNo panics.\n"),
        ("AGENTS.md", "Read docs/index.md first.\n"),
        ("docs/style.md", "Use metres.\n"),
        ("docs/history.md", "Long ago.\n"),
        ("docs/index.md", "The routes are in `skills/RESOLVER.md`.\n"),
        ("skills/RESOLVER.md", TABLE),
    ]);

    let files = |host| shown(&scratch, &["--host", host]).0;
    assert_eq!(files("claude-code"), ["CLAUDE.md", ".claude/rules/always.md", "docs/style.md"]);
    assert_eq!(files("openclaw"), ["AGENTS.md", "docs/index.md", "skills/RESOLVER.md"]);
    assert_eq!(files("gemini"), [""; 0]);
}

#[test]
fn a_tree_for_no_host_is_taken_with_its_resolver() {
    let (files, said) = shown(&tree(&[("skills/RESOLVER.md", TABLE)]), &[]);
    assert_eq!(files, ["skills/RESOLVER.md"]);
    assert!(said.contains("also shown skills/RESOLVER.md"), "{said}");
}

#[test]
fn a_project_in_a_subfolder_has_its_own_instructions() {
    let scratch = Scratch::empty();
    scratch.write("skillsight.toml", "");
    scratch.write("port/CLAUDE.md", "Use metres.\n");
    scratch.write("port/.claude/skills/tides/SKILL.md", &harbour().read("skills/tides/SKILL.md"));
    scratch.write(
        "port/.claude/skills/tides/routing-eval.jsonl",
        &harbour().read("skills/tides/routing-eval.jsonl"),
    );

    assert_eq!(shown(&scratch, &[]).0, ["port/CLAUDE.md"]);
}

#[test]
fn what_is_ignored_secret_or_outside_is_not_sent() {
    let scratch = tree(&[
        (".git/HEAD", "ref: refs/heads/main\n"),
        (".gitignore", "CLAUDE.local.md\n.claude/\n"),
        (".claude/skills/diary/SKILL.md", "---\nname: diary\ndescription: Keeps my diary.\n---\n"),
        ("CLAUDE.md", "@../notes.md\n@docs/access.md\n"),
        ("CLAUDE.local.md", "Mine.\n"),
        ("../notes.md", "Outside.\n"),
        ("../CLAUDE.md", "Above.\n"),
        ("docs/access.md", &format!("Use ghp_{}\n", "x7Kq2mZ9vB4nR8tW1cY6hJ3fL5dS0gP2aE9u")),
    ]);

    let (files, said) = shown(&scratch, &[]);
    assert_eq!(files, ["CLAUDE.md"]);
    assert!(said.contains("Left out `diary`"), "{said}");
    assert!(
        said.contains("CLAUDE.local.md: git ignores it") && said.contains("Left out docs/access.md"),
        "{said}"
    );
}

#[test]
fn an_ignored_skill_is_listed_only_on_request() {
    let diary = "---\nname: diary\ndescription: Keeps my diary.\n---\n";
    let scratch = tree(&[
        (".git/HEAD", "ref: refs/heads/main\n"),
        (".gitignore", ".claude/\n"),
        (".claude/skills/diary/SKILL.md", diary),
    ]);

    for (more, is_sent) in [(&[][..], false), (&["--include", ".claude/skills/diary"], true)] {
        let model = Model::start(|_, _| pick());
        route(&scratch, &[&["--model", &model.spec("acme", "m")], more].concat());
        assert_eq!(model.requests()[0].to_string().contains("diary"), is_sent);
    }
}

#[test]
fn a_skill_that_only_a_resolver_offers_can_be_picked_by_its_path() {
    let unlisted = "---\nname: tides\ndescription: Predicts tides.\ndisable-model-invocation: true\n---\n";
    let scratch = tree(&[("CLAUDE.md", TABLE), ("skills/tides/SKILL.md", unlisted)]);
    let model = Model::start(|_, _| Reply::Text("`skills/tides/SKILL.md`".into()));

    let (code, said) = route(&scratch, &["--model", &model.spec("acme", "m")]);
    assert_eq!(code, 0, "{said}");
    assert!(json!(model.requests()).to_string().contains(r#""enum":["tides"]"#));
}
