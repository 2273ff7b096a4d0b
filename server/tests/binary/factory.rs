//! A tree that several agents share, as its owner would use it.

use serde_json::{Value, json};

use crate::support::client::Client;
use crate::support::{Scratch, edits, fixture};

const SECRET_GATE: &str = "skills/secret-gate/SKILL.md";
const REVIEW: &str = "skills/code-review/SKILL.md";
const ENGINEER: &str = "agents/release-engineer/DIRECTIVES.md";
const RESOLVER: &str = "skills/RESOLVER.md";

fn factory() -> Scratch {
    Scratch::copy_of(&fixture("factory"))
}

fn json_of(scratch: &Scratch, arguments: &[&str]) -> Value {
    let run = scratch.run(&[arguments, &["--format", "json"]].concat());
    serde_json::from_str(&run.stdout).expect(&run.stderr)
}

fn column<'a>(list: &'a Value, key: &str) -> Vec<&'a str> {
    list.as_array().unwrap().iter().map(|item| item[key].as_str().unwrap()).collect()
}

fn found(scratch: &Scratch, rule: &str) -> Vec<String> {
    column(&json_of(scratch, &["check", "--rule", rule])["findings"], "path")
        .into_iter()
        .map(String::from)
        .collect()
}

fn item(scratch: &Scratch, skill: &str, id: &str) -> Value {
    json_of(scratch, &["audit", skill, "--checklist", id])["skills"][0]["items"][0].clone()
}

#[test]
fn it_has_exactly_the_faults_that_the_guide_tells_of() {
    let scratch = factory();
    let rules =
        ["unreachable-script", "invalid-field", "missing-file", "filing-unknown-directory", "unwired-gate"];
    assert_eq!(column(&json_of(&scratch, &["check"])["findings"], "rule"), rules);

    let guide = std::fs::read_to_string(fixture("../docs/guides/agents.md")).unwrap();
    for command in [&["list", "--agent", "release-engineer"][..], &["audit", "--checklist", "basic"]] {
        let printed = scratch.run(command).stdout;
        assert!(!printed.is_empty() && guide.contains(&printed), "{printed}");
    }
}

#[test]
fn agents_come_from_folders_subagent_files_and_settings() {
    let scratch = factory();
    scratch.write("skillsight.toml", "agents = ['auditor']");
    scratch.write(".claude/agents/scout.md", "---\nname: scout\ndescription: Explores.\n---\n");
    scratch.write("agents/writer/AGENTS.md", "Write.\n");
    scratch
        .write("agents/writer/skills/prose/SKILL.md", "---\nname: prose\ndescription: Edits prose.\n---\n");
    scratch.write("packages/site/AGENTS.md", "No agent's own.\n");

    let unknown = scratch.run(&["list", "--agent", "site"]);
    let known = "auditor, builder, release-engineer, reviewer, scout, writer\n";
    assert!(unknown.code == 2 && unknown.stderr.ends_with(known), "{}", unknown.stderr);

    let builder = json_of(&scratch, &["list", "--agent", "Builder"]);
    assert_eq!(column(&builder["skills"], "name"), ["secret-gate", "test-gate"]);
    assert_eq!(
        (&builder["gates"][0]["unwired"], &builder["unguarded"]),
        (&json!(false), &json!(["staging-up"]))
    );
    assert_eq!(column(&json_of(&scratch, &["list", "--agent", "writer"])["skills"], "name"), ["prose"]);
}

#[test]
fn the_report_has_a_grid_with_gaps_and_collisions() {
    let scratch = factory();
    scratch.write(
        "skills/lint-gate/SKILL.md",
        &scratch.read("skills/test-gate/SKILL.md").replace("test-gate", "lint-gate"),
    );

    let page = scratch.succeeds(&["report", "--output", "-"]);
    for part in
        ["2 collisions", ">release-engineer</th>", ">unwired<", ">gap<", "6 scripts: 5 reached, 1 dark."]
    {
        assert!(page.contains(part), "{part}");
    }
}

#[test]
fn the_grid_has_no_column_for_a_slip_and_counts_unwired_gates_apart() {
    let scratch = factory();
    let grid = || {
        let page = scratch.succeeds(&["report", "--output", "-"]);
        page.split_once("Who guards").unwrap().1.split_once("</table>").unwrap().0.to_owned()
    };

    let plain = grid();
    assert!(plain.contains(">reviewer</th>") && !plain.contains("reviwer"), "{plain}");
    let gaps = plain.matches(">gap<").count();
    assert!(plain.contains(&format!(": {gaps} gaps, 1 unwired gate and 0 collisions.")), "{plain}");

    // An agent may live outside the tree, until the settings list them all.
    let file = "skills/code-review/SKILL.md";
    scratch.write(file, &scratch.read(file).replace("reviwer", "auditor"));
    assert!(grid().contains(">auditor</th>"));
    scratch.write("skillsight.toml", "agents = ['builder', 'release-engineer', 'reviewer']");
    assert!(!grid().contains("auditor"));
}

#[test]
fn an_unwired_gate_is_fixed_in_the_directives() {
    let smoke = "`skills/smoke-gate/SKILL.md`";
    for (before, after) in [
        (
            format!("1. {smoke},\r\n   twice\r\n"),
            format!("1. {smoke},\r\n   twice\r\n2. `{SECRET_GATE}`\r\n"),
        ),
        (
            "Pass smoke-gate\nfirst.\n\nEnd.\n".into(),
            format!("Pass smoke-gate\nfirst.\n\nAlso pass `{SECRET_GATE}`.\n\nEnd.\n"),
        ),
    ] {
        let scratch = factory();
        scratch.write(ENGINEER, &before);
        let mut client = Client::start(&scratch);
        client.shows(SECRET_GATE, "unwired-gate");

        let edited =
            edits::apply(&before, &client.actions(SECRET_GATE, 4)[0]["edit"]["documentChanges"][0]["edits"]);
        assert_eq!(edited, after);
        client.open(ENGINEER, &edited);
        client.clears(SECRET_GATE, "unwired-gate");
    }
}

#[test]
fn a_gate_is_wired_through_a_page_or_a_skill_but_not_through_another_gate() {
    for (directives, file, count) in [
        ("Pass smoke-gate. Read ../COMMON.md.", "agents/COMMON.md", 0),
        ("Pass smoke-gate, then `release-notes`.", "skills/release-notes/SKILL.md", 0),
        ("Pass smoke-gate, as [this](../../docs/gates.md) says.", "docs/gates.md", 0),
        ("Pass smoke-gate. Read skills/RESOLVER.md.", "docs/gates.md", 1),
        ("Pass smoke-gate, then the Secret Gate.", "docs/gates.md", 0),
        ("You never run test-gate.", "docs/gates.md", 0),
        ("Pass smoke-gate.", "skills/smoke-gate/SKILL.md", 1),
        ("Be careful.", "skills/smoke-gate/SKILL.md", 0),
    ] {
        let scratch = factory();
        ["agents/COMMON.md", "docs/gates.md"].iter().for_each(|page| scratch.write(page, ""));
        scratch.write(ENGINEER, directives);
        scratch.write(file, &(scratch.read(file) + "\nPass `secret-gate`.\n"));
        assert_eq!(found(&scratch, "unwired-gate").len(), count, "{directives}");
    }
}

#[test]
fn applies_to_has_completion_definition_and_a_fix_with_no_settings() {
    let scratch = factory();
    let mut client = Client::start(&scratch);
    client.shows(REVIEW, "invalid-field");
    assert!(client.actions(REVIEW, 4)[0]["title"].as_str().unwrap().contains("reviewer"));

    let place = client.request("textDocument/definition", client.position(SECRET_GATE, [4, 25]));
    assert_eq!(client.file(&place[0]["uri"]), ENGINEER);

    scratch.write("agents/scout/DIRECTIVES.md", "Explore.\n");
    let mut client = Client::start(&scratch);
    client.open(REVIEW, &scratch.read(REVIEW));
    let offered = client.request("textDocument/completion", client.position(REVIEW, [4, 13]));
    assert!(column(&offered["items"], "label").contains(&"scout"), "{offered}");
}

#[test]
fn shared_scripts_are_followed_through_scripts_hooks_and_schedules() {
    assert_eq!(found(&factory(), "unreachable-script"), ["scripts/count_lines.sh"]);

    for (caller, dark) in [
        ("crontab", "prune_branches"),
        ("hooks/hooks.json", "format_edit"),
        ("scripts/scan_secrets.sh", "patterns"),
    ] {
        let scratch = factory();
        scratch.write(caller, "{}");
        assert_eq!(found(&scratch, "unreachable-script")[1], format!("scripts/{dark}.sh"));
    }

    for (caller, reached) in [
        (ENGINEER, 6),
        ("AGENTS.md", 6),
        ("Makefile", 5),
        ("README.md", 5),
        (".githooks/pre-push", 6),
        (".gitlab-ci.yml", 5),
    ] {
        let scratch = factory();
        scratch.write(caller, "Run `sh scripts/count_lines.sh`.\n");
        assert_eq!(
            json_of(&scratch, &["audit"])["scripts"],
            json!({ "reached": reached, "dark": 0, "dark_paths": [] })
        );
    }
}

#[test]
fn a_skill_is_credited_with_a_shared_script_and_its_tests() {
    let scratch = factory();
    assert_eq!(item(&scratch, "test-gate", "code")["evidence"], "scripts/merge_check.py");
    assert_eq!(item(&scratch, "test-gate", "unit-tests")["evidence"], "tests/test_merge_check.py");
    assert_eq!(item(&scratch, "secret-gate", "unit-tests")["status"], "fail");
    assert_eq!(item(&scratch, "smoke-gate", "unit-tests")["status"], "not-applicable");
}

#[test]
fn the_checklist_comes_from_the_flag_or_the_settings() {
    let scratch = factory();
    let totals = |more: &[&str]| {
        let audit = json_of(&scratch, &[&["audit", "test-gate"], more].concat())["skills"][0].clone();
        (audit["items"].as_array().unwrap().len(), audit["total"].as_u64().unwrap())
    };

    assert_eq!([totals(&[]), totals(&["--checklist", "skillify"])], [(11, 9); 2]);
    assert_eq!(totals(&["--checklist", "reviewed"]), (11, 10));
    scratch.write("skillsight.toml", "checklist = ['basic', 'code']");
    assert_eq!([totals(&[]), totals(&["--checklist", "route, filing"])], [(5, 5), (2, 1)]);
    scratch.succeeds(&["audit", "test-gate"]);

    assert_eq!(scratch.run(&["audit", "--checklist", "basik"]).code, 2);
    scratch.write("skillsight.toml", "checklist = 'basik'");
    assert!(scratch.run(&["audit"]).stderr.contains("the nearest is `basic`"));
}

#[test]
fn an_eval_that_would_be_refused_never_passes() {
    let scratch = factory();
    assert_eq!(
        ["test-gate", "secret-gate"].map(|it| item(&scratch, it, "llm-evals")["state"].clone()),
        ["not run"; 2]
    );

    for refused in
        ["cases:\n  - prompt: Go\n    output_contain: x\n", "cases:\n  - prompt: Go\n    files: gone.txt\n"]
    {
        scratch.write("skills/test-gate/evals/more.yaml", refused);
        assert_eq!(scratch.run(&["eval", "test-gate", "--agent", "codex", "--dry-run"]).code, 2);
        let item = item(&scratch, "test-gate", "llm-evals");
        assert!(item["status"] == "fail" && item["evidence"].to_string().contains("cannot run"), "{item}");
    }

    let refused = scratch.run(&["eval", "--routing", "--host", "claude-ai"]);
    assert!(refused.code == 2 && refused.stderr.contains("possible values"), "{}", refused.stderr);
}

#[test]
fn a_planned_route_is_made_live_in_each_way_of_writing_it() {
    let table = "| Trigger | Skill | Status |\n|---|---|---|\n| \"a\" | `test-gate` | active |\n";
    let row = "| \"change the schema\" | `skills/migration-gate/SKILL.md` |";
    for (file, text) in [
        (RESOLVER, factory().read(RESOLVER)),
        (RESOLVER, format!("{table}{row} Planned |\n").replace('\n', "\r\n")),
        (RESOLVER, format!("{table}\n## Planned\n\n| Trigger | Skill |\n|---|---|\n{row}\n")),
        (
            RESOLVER,
            "- \"a\" → `skills/test-gate/SKILL.md`\n- \"change the schema\" → `migration-gate` — TODO\n"
                .into(),
        ),
        (
            "skills/resolver.yaml",
            "routes:\n  - skill: migration-gate\n    triggers: [change the schema]\n    status: planned\n"
                .into(),
        ),
    ] {
        let scratch = factory();
        std::fs::remove_file(scratch.root.join(RESOLVER)).unwrap();
        scratch.write(file, &text);
        scratch.succeeds(&["new", "migration-gate", "--description", "Checks a migration."]);

        let after = scratch.read(file);
        let line = after.lines().filter(|line| line.contains("migration-gate")).collect::<Vec<_>>();
        assert!(
            line.len() == 1 && !line[0].to_lowercase().contains("planned") && !after.contains("TODO"),
            "{after}"
        );
        assert!(after.find("migration-gate") < after.find("lanned").or(Some(usize::MAX)), "{after}");
        assert_eq!(
            json_of(&scratch, &["route", "change the schema now"])["matched"],
            json!(["migration-gate"])
        );
    }
}

#[test]
fn a_planned_route_with_notes_is_neither_lost_nor_repeated() {
    let scratch = factory();
    let planned = "\n## Planned\n\n| Trigger | Skill | Notes |\n|---|---|---|\n| \"high water\" | `skills/tides/SKILL.md` | Needs a key |\n";
    let before = scratch.read(RESOLVER) + planned;
    scratch.write(RESOLVER, &before);

    scratch.succeeds(&["new", "tides", "--description", "Predicts tides."]);
    assert_eq!(scratch.read(RESOLVER), before);
}

#[test]
fn a_new_gate_warns_until_its_agent_is_told() {
    let scratch = factory();
    let gate =
        ["--description", "Checks a migration.", "--applies-to", "builder", "--blocks", "no-data-loss"];
    let run = scratch.run(&[&["new", "migration-gate"][..], &gate].concat());
    assert!(run.code == 0 && run.stderr.contains("warning[unwired-gate]"), "{}", run.stderr);

    let directives = "agents/builder/DIRECTIVES.md";
    scratch.write(directives, &(scratch.read(directives) + "- `skills/migration-gate/SKILL.md`\n"));
    let gates = json_of(&scratch, &["list", "--agent", "builder"])["gates"].clone();
    assert_eq!((&gates[0]["name"], &gates[0]["unwired"]), (&json!("migration-gate"), &json!(false)));
}
