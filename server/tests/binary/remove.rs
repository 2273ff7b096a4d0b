//! `skillsight remove`, and its code action.

use std::fs;
use std::os::unix::fs::symlink;

use serde_json::{Value, json};

use crate::support::Scratch;
use crate::support::client::Client;
use crate::support::git::{committed, git};

const MERGE: [&str; 4] = ["remove", "tide-table", "--into", "harbour-brief"];
const OLD: &str = "skills/tide-table/SKILL.md";

fn skill(scratch: &Scratch, folder: &str, description: &str, rest: &str) {
    let name = folder.rsplit('/').next().unwrap();
    scratch.write(
        &format!("{folder}/SKILL.md"),
        &format!("---\nname: {name}\ndescription: {description}\n{rest}"),
    );
}

/// Not yet committed.
fn harbour() -> Scratch {
    let scratch = Scratch::empty();
    skill(&scratch, "skills/tide-table", "Gives the tides.", "triggers: [spring tide]\n---\n");
    skill(
        &scratch,
        "skills/harbour-brief",
        "Lists the berths.",
        "related_skills: [tide-table, knot-guide]\n---\n",
    );
    skill(
        &scratch,
        "skills/knot-guide",
        "Teaches knots.",
        "related_skills:\n  - tide-table\n---\nFirst run `/tide-table`.\n\nThe tide-table numbers are in metres.\n",
    );

    let rows = [("high water", "tide-table"), ("berths", "harbour-brief"), ("rope", "knot-guide")];
    let rows = rows.map(|(trigger, name)| format!("| \"{trigger}\" | `skills/{name}/SKILL.md` |\r\n"));
    scratch.write("skills/RESOLVER.md", &format!("| Trigger | Skill |\r\n|---|---|\r\n{}", rows.concat()));

    scratch.write("skills/tide-table/routing-eval.jsonl", &case("when is high water", "tide-table"));
    scratch.write(
        "README.md",
        "- [tide-table](skills/tide-table/SKILL.md): tides,\n  by the hour\n- [harbour-brief](skills/harbour-brief/SKILL.md)\n",
    );
    scratch
}

fn case(intent: &str, skill: &str) -> String {
    format!("{{\"intent\": \"{intent}\", \"expected_skill\": \"{skill}\"}}\n")
}

#[track_caller]
fn assert_refused(scratch: &Scratch, arguments: &[&str], cause: &str) {
    let before = scratch.read("skills/RESOLVER.md");
    let run = scratch.run(arguments);

    assert!(run.code == 2 && run.stderr.contains(cause), "{}{}", run.stdout, run.stderr);
    assert!(scratch.root.join(OLD).exists());
    assert_eq!(scratch.read("skills/RESOLVER.md"), before);
}

#[test]
fn the_heir_gets_routes_references_and_fixtures() {
    let scratch = committed(harbour());
    let said = scratch.succeeds(&MERGE);
    scratch.succeeds(&["check", "--strict"]);

    assert!(!scratch.root.join("skills/tide-table").exists());
    assert!(
        scratch.read("skills/RESOLVER.md").contains("\"high water\" | `skills/harbour-brief/SKILL.md` |\r\n")
    );
    assert!(
        scratch
            .read("skills/knot-guide/SKILL.md")
            .contains("- harbour-brief\n---\nFirst run `/harbour-brief`.")
    );
    assert!(scratch.read("skills/harbour-brief/SKILL.md").contains("related_skills: [knot-guide]\n"));
    assert_eq!(
        scratch.read("skills/harbour-brief/routing-eval.jsonl"),
        case("when is high water", "harbour-brief")
    );
    assert_eq!(scratch.read("README.md"), "- [harbour-brief](skills/harbour-brief/SKILL.md)\n");

    assert!(said.contains("skills/knot-guide/SKILL.md:9: The tide-table numbers"), "{said}");
    assert!(said.contains("2 requests now failing:\n  \"spring tide\""), "{said}");
}

#[test]
fn with_no_heir_entries_go_and_prose_is_named() {
    let scratch = committed(harbour());
    let said = scratch.succeeds(&["remove", "tide-table"]);

    assert!(!scratch.read("skills/RESOLVER.md").contains("high water"));
    assert!(
        scratch.read("skills/knot-guide/SKILL.md").contains("Teaches knots.\n---\nFirst run `/tide-table`.")
    );
    assert!(
        said.contains("2 mentions left for you to reword:\n  skills/knot-guide/SKILL.md:5: First"),
        "{said}"
    );
}

#[test]
fn a_diff_writes_nothing() {
    let scratch = committed(harbour());
    let run = scratch.run(&[&MERGE[..], &["--diff"]].concat());

    assert_eq!(run.code, 1);
    assert!(run.stdout.contains("# skills/tide-table: remove") && run.stdout.contains("+{\"intent\""));
    assert!(run.stderr.contains("\"spring tide\""), "{}", run.stderr);
    assert_eq!(git(&scratch, "status --porcelain"), "");
}

#[test]
fn nothing_goes_that_git_could_not_restore() {
    assert_refused(&harbour(), &MERGE, "no repository");

    let scratch = harbour();
    scratch.write(".gitignore", ".env\n");
    let scratch = committed(scratch);

    for file in ["notes.md", ".env", "routing-eval.jsonl"].map(|it| format!("skills/tide-table/{it}")) {
        scratch.write(&file, "mine\n");
        assert_refused(&scratch, &MERGE, &file);
        git(&scratch, "add --force .");
        assert_refused(&scratch, &MERGE, &file);
        git(&scratch, "reset --hard");
    }

    let resolver = scratch.read("skills/RESOLVER.md");
    scratch.write("skills/RESOLVER.md", &resolver.replace("high water", "low water"));
    assert_refused(&scratch, &["remove", "tide-table"], "skills/RESOLVER.md");

    scratch.write("skills/RESOLVER.md", &resolver.replace("rope", "line"));
    scratch.succeeds(&["remove", "tide-table"]);
    assert!(scratch.read("skills/RESOLVER.md").contains("\"line\""));
}

#[test]
fn what_others_need_is_not_removed() {
    let scratch = harbour();
    scratch.write(".claude/agents/pilot.md", "---\nname: pilot\ndescription: Steers.\n---\n");
    skill(&scratch, "skills/tide-table/neaps", "Gives the neap tides.", "---\n");
    let scratch = committed(scratch);

    assert_refused(&scratch, &["remove", "tide-table", "--into", "tide-table"], "its own place");
    assert_refused(&scratch, &["remove", "tide-table", "--into", "pilot"], "a subagent cannot");
    assert_refused(&scratch, &MERGE, "skills/tide-table/neaps/SKILL.md");
}

#[test]
fn copies_go_and_a_link_leads_to_the_heir() {
    let scratch = harbour();
    scratch.write(".agents/skills/tide-table/SKILL.md", &scratch.read(OLD));
    fs::create_dir_all(scratch.root.join(".claude/skills")).unwrap();
    symlink("../../skills/tide-table", scratch.root.join(".claude/skills/tide-table")).unwrap();
    let scratch = committed(scratch);

    scratch.succeeds(&MERGE);
    let link = fs::read_link(scratch.root.join(".claude/skills/harbour-brief")).unwrap();
    assert_eq!(link.to_str(), Some("../../skills/harbour-brief"));
    assert!(!scratch.root.join(".claude/skills/tide-table").is_symlink());
    assert!(!scratch.root.join(".agents").exists());
}

#[test]
fn what_a_link_leads_to_outside_stays() {
    let (scratch, elsewhere) = (harbour(), Scratch::empty());
    skill(&elsewhere, "fog-horn", "Sounds the horn.", "---\n");
    symlink(elsewhere.root.join("fog-horn"), scratch.root.join("skills/fog-horn")).unwrap();
    let scratch = committed(scratch);

    scratch.succeeds(&["remove", "fog-horn"]);
    assert!(!scratch.root.join("skills/fog-horn").is_symlink());
    assert!(elsewhere.root.join("fog-horn/SKILL.md").exists());
}

#[test]
fn manifests_locks_settings_and_the_baseline_stay_right() {
    let scratch = harbour();
    let manifest = |skills: &str| format!("{{\"name\": \"deck\", \"skills\": [{skills}]}}\n");
    scratch
        .write(".claude-plugin/plugin.json", &manifest("\"./skills/knot-guide\", \"./skills/tide-table\""));
    scratch.write(".claude/settings.json", r#"{"permissions": {"allow": ["Skill(tide-table)", "Read"]}}"#);
    scratch.write(
        "skills-lock.json",
        r#"{"version": 1, "skills": {"other": {}, "tide-table": {"source": "a/b"}}}"#,
    );

    for file in [OLD, "skills/knot-guide/SKILL.md"] {
        scratch.write(file, &(scratch.read(file) + "\nRead [the chart](references/chart.md).\n"));
    }
    scratch.succeeds(&["init"]);
    let settings = |names: &str, groups: &str| {
        format!(
            "baseline = \"skillsight-baseline.json\"\nalways-on = [{names}] # ours\nallow-overlap = [{groups}]\n"
        )
    };
    let groups = r#"["tide-table", "harbour-brief"], ["tide-table", "knot-guide"]"#;
    scratch.write("skillsight.toml", &settings(r#""tide-table", "knot-guide""#, groups));
    let scratch = committed(scratch);

    scratch.succeeds(&MERGE);
    scratch.succeeds(&["check", "--strict"]);

    assert_eq!(
        scratch.read(".claude-plugin/plugin.json"),
        manifest("\"./skills/knot-guide\", \"./skills/harbour-brief\"")
    );
    assert_eq!(scratch.read(".claude/settings.json"), r#"{"permissions": {"allow": ["Read"]}}"#);
    assert_eq!(scratch.read("skills-lock.json"), r#"{"version": 1, "skills": {"other": {}}}"#);
    assert_eq!(
        scratch.read("skillsight.toml"),
        settings(r#""knot-guide""#, r#"["harbour-brief", "knot-guide"]"#)
    );

    let baseline = scratch.read("skillsight-baseline.json");
    assert!(baseline.contains("knot-guide") && !baseline.contains("tide-table"), "{baseline}");
}

#[test]
fn a_subagent_of_another_plugin_is_called_by_its_own_prefix() {
    let scratch = Scratch::empty();
    for (plugin, name) in [("deck", "pilot"), ("bridge", "skipper")] {
        let manifest = format!("{{\"name\": \"{plugin}\", \"agents\": [\"./agents/{name}.md\"]}}");
        scratch.write(&format!("{plugin}/.claude-plugin/plugin.json"), &manifest);
        scratch.write(
            &format!("{plugin}/agents/{name}.md"),
            &format!("---\nname: {name}\ndescription: Steers.\n---\n"),
        );
    }
    skill(&scratch, "deck/skills/moor", "Moors the boat.", "---\nUse `subagent_type: \"deck:pilot\"`.\n");
    let scratch = committed(scratch);

    scratch.succeeds(&["remove", "pilot", "--into", "skipper"]);
    assert!(scratch.read("deck/skills/moor/SKILL.md").contains("\"bridge:skipper\""));
    assert_eq!(scratch.read("deck/.claude-plugin/plugin.json"), r#"{"name": "deck", "agents": []}"#);
}

#[test]
fn a_plugin_of_the_same_name_and_an_old_plan_stay() {
    let scratch = harbour();
    let market = |skills: &str| {
        let other = r#"{"name": "ropes", "source": "./", "skills": ["./skills/knot-guide"]}"#;
        format!(r#"{{"plugins": [{other}, {{"name": "tide-table", "source": "./", "skills": [{skills}]}}]}}"#)
    };
    scratch.write(
        ".claude-plugin/marketplace.json",
        &market(r#""./skills/tide-table", "./skills/harbour-brief""#),
    );
    scratch.write("docs/plans/tides.md", &format!("- `{OLD}` (modify)\n"));
    let scratch = committed(scratch);

    scratch.succeeds(&MERGE);
    assert_eq!(scratch.read(".claude-plugin/marketplace.json"), market(r#""./skills/harbour-brief""#));
    assert!(scratch.read("docs/plans/tides.md").contains(OLD));
}

#[test]
fn a_code_action_removes_a_duplicate() {
    let scratch = harbour();
    let twin = "skills/old-port/tide-table/SKILL.md";
    skill(&scratch, "skills/old-port/tide-table", "Gives last year's tides.", "---\n");
    let scratch = committed(scratch);

    let mut client = Client::start(&scratch);
    client.open(twin, &scratch.read(twin));
    client.shows(OLD, "duplicate-name");

    let is_it = |action: &Value| action["command"]["command"] == "skillsight.remove";
    let action = client.actions(twin, 1).into_iter().find(is_it).unwrap();
    let run = json!({ "command": "skillsight.remove", "arguments": action["command"]["arguments"] });

    client.replace(twin, 2, [13, 18], "Shows");
    let refusal = client.ask("workspace/executeCommand", run.clone());
    assert!(refusal.to_string().contains("unsaved"), "{refusal}");

    client.replace(twin, 2, [13, 18], "Gives");
    client.request("workspace/executeCommand", run);
    client.clears(OLD, "duplicate-name");
    assert_eq!(git(&scratch, "status --porcelain"), format!(" D {twin}\n"));
}

#[test]
fn uncommitted_words_on_a_last_line_with_no_ending_are_not_cut() {
    let (scratch, entry) = (Scratch::empty(), "- [tides](skills/tides/SKILL.md) gives the tides");
    scratch.write("skills/tides/SKILL.md", "---\nname: tides\ndescription: Tides.\n---\n");
    scratch.write("README.md", entry);
    let scratch = committed(scratch);

    scratch.write("README.md", &format!("{entry}, and my words"));
    assert_eq!(scratch.run(&["remove", "tides"]).code, 2);
    assert!(scratch.read("README.md").ends_with("my words"));
}
