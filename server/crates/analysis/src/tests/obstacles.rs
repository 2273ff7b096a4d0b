//! `check` tells the obstacles that `list` does, and judges a skill by its own hosts.

use crate::hosts;
use crate::listing::{self, Cause, Origin};
use crate::rules::RuleId;
use crate::settings::Severity;
use crate::testing::{Tree, check};
use crate::workspace::Mode;

const PLUGIN: &str = "-- .claude-plugin/plugin.json --\n{\"name\": \"deck\"}\n";

fn awkward_skills() -> Vec<(&'static str, String)> {
    let skill = |keys: &str| format!("---\nname: a\n{keys}\n---\nText.\n");
    let sound = skill("description: Reads tides.");

    let keys = [
        "description: Use when: the tide turns",
        "description: Fixes berth #12 now",
        "description: Before --- after",
        "description: 42",
        "description: [ebb, flood]",
        "description: \"Never closes",
        "description: One.\ndescription: Two.",
        "description:",
        "descripton: Reads tides.",
        "description: Tides.\nargument-hint: [port] [date]",
        "description: Tides.\nmetadata: none",
        "description: Tides.\nmetadata: [none]",
        "description: Tides.\nmetadata:\n  a: b\n  a: c",
        "description: Tides.\nplatforms: [osx]",
        "description: Tides.\nallowed-tools: WebFecth",
        &format!("description: {}", "tide ".repeat(20)),
        &format!("description: {}", "tide ".repeat(400)),
        &format!("description: Tides.\nwhen_to_use: {}", "tide ".repeat(400)),
    ]
    .map(skill);
    let bodies = ["!`ls $(pwd)`", "Run ${CLAUDE_SKILL_ROOT}/x.", "Run {baseDir}/x.", "`` !`date` ``"];
    let files = [
        "Text alone.".into(),
        "---\ndescription: Has no name.\n---\n".into(),
        "---\nname: a\ndescription: Ends at the fence.\n---".into(),
        sound.replace("name: a", &format!("name: {}", "a".repeat(65))),
        format!("\u{feff}{sound}"),
        format!("\n{sound}"),
    ];
    let places = ["SKILL.md", "a/skill.md", "sea/a/SKILL.md", ".sea/a/SKILL.md", "synced/SKILL.md", "a.md"];

    let texts = keys.into_iter().chain(files).chain(bodies.map(|body| format!("{sound}\n{body}\n")));
    texts.map(|text| ("a/SKILL.md", text)).chain(places.map(|place| (place, sound.clone()))).collect()
}

#[test]
fn every_obstacle_in_the_workspace_is_a_finding() {
    let (mut met, mut untold) = (0, Vec::new());

    for host in hosts::agents() {
        let root = host.roots.iter().find(|root| root.starts_with('.')).unwrap();
        for (place, text) in awkward_skills() {
            let tree = Tree::new(&format!("-- skillsight.toml --\nhosts = [\"{}\"]", host.id));
            tree.write(&format!("{root}/{place}"), &text);

            let workspace = tree.open(Mode::Once);
            let findings = workspace.findings();
            let is_told =
                findings.iter().any(|it| it.severity != Severity::Info && it.rule.id != RuleId::MissingFile);

            let machine = listing::Machine { user: None, ..tree.machine() };
            let listing = listing::of(host, &machine);
            let own = listing.entries.iter().filter(|entry| entry.origin == Origin::Project);
            for obstacle in
                own.filter_map(|entry| entry.obstacle()).filter(|it| !matches!(it.cause, Cause::Chosen(_)))
            {
                met += 1;
                untold.extend(
                    (!is_told).then(|| format!("{} {place} {text:.70?}: {}", host.id, obstacle.reason)),
                );
            }
        }
    }
    assert!(met > 100 && untold.is_empty(), "{met} {untold:#?}");
}

#[test]
fn only_commands_that_are_surely_refused() {
    let skill =
        |tools: &str, body: &str| format!("-- .claude/skills/a/ --\nallowed-tools: {tools}\n---\n{body}\n");

    for command in ["ls $(pwd)/a", "basename \"$(git rev-parse HEAD)\"", "date; case a in a) ls;; esac"] {
        let body = format!("!`{command}`");
        check(
            &skill("Bash(ls *)", &body),
            &[&format!("warning host-compat .claude/skills/a/SKILL.md: {body}")],
        );

        for tools in ["Read, Bash", "[Bash(*)]", &format!("Bash({command})")] {
            check(&skill(tools, &body), &[]);
        }
        check(
            &(skill("Read", &body)
                + "-- .claude/settings.json --\n{\"permissions\": {\"allow\": [\"Bash\"]}}"),
            &[],
        );
    }

    check(
        &skill("Read", "```!\nls $(pwd)\n```"),
        &["warning host-compat .claude/skills/a/SKILL.md: ls $(pwd)"],
    );
    for command in ["echo \"at $(pwd)\"", "echo ' $(pwd)'", "echo $((1+2))", "python3 -V", "echo case a in b"]
    {
        check(&skill("Read", &format!("!`{command}`")), &[]);
    }
}

#[test]
fn a_variable_for_the_folder_that_nobody_defines() {
    let skill = |body: &str| format!("-- .claude/skills/a/ --\n---\n{body}\n-- .claude/skills/a/x --");

    check(
        &skill("Run $CLAUDE_SKILL_PATH/x."),
        &["warning host-compat .claude/skills/a/SKILL.md: $CLAUDE_SKILL_PATH"],
    );
    check(&skill("Run ${CLAUDE_SKILL_DIR}/x."), &[]);
    check(&skill("Run $SKILL_DIR/x, where `SKILL_DIR` is this folder."), &[]);
}

#[test]
fn what_breaks_only_the_specification_is_info_where_every_host_accepts_it() {
    for (keys, finding) in [
        ("name: Plan Mooring\ndescription: Moors.", "invalid-name"),
        ("description: Moors.", "missing-field"),
        ("name: a\ndescription: Moors.\nargument-hint: [port] [day]", "frontmatter-syntax"),
        ("name: a\ndescription: Moors.\ntriggers:\n  words: [buoy]", "invalid-field"),
    ] {
        let levels = |around: &str| {
            let findings =
                Tree::new(&format!("{around}-- skills/a/SKILL.md --\n---\n{keys}\n---\n")).findings();
            Vec::from_iter(findings.iter().filter_map(|it| Some(it.split_once(finding)?.0.trim().to_owned())))
        };

        assert_eq!(levels(PLUGIN), ["info"], "{keys}");
        assert_eq!(levels(""), ["warning"], "{keys}");
        assert_eq!(
            levels("-- skillsight.toml --\nhosts = [\"claude-code\", \"spec\"]\n"),
            ["warning"],
            "{keys}"
        );
    }
}

#[test]
fn a_name_that_the_tree_gives_as_a_command() {
    let with = |readme: &str| {
        format!(
            "{PLUGIN}-- README.md --\n{readme}\n-- skills/a/SKILL.md --\n---\nname: moor\ndescription: Picks a buoy for the night.\n---\n"
        )
    };

    check(&with("Type `/deck:moor`."), &["info name-mismatch skills/a/SKILL.md: moor"]);
    check(&with("See docs/moor and /moor-up."), &["warning name-mismatch skills/a/SKILL.md: moor"]);
}

#[test]
fn a_scheme_of_names_is_one_finding() {
    let skills = ["a", "b", "c", "d", "e"]
        .map(|it| format!("-- skills/{it}/SKILL.md --\n---\nname: deck:{it}\ndescription: {it}\n---\n"));
    let workspace = Tree::new(&(PLUGIN.to_owned() + &skills.concat())).open(Mode::Once);

    let findings = workspace.findings().into_iter().filter(|it| it.rule.id == RuleId::InvalidName);
    assert_eq!(Vec::from_iter(findings.map(|it| it.faults().len())), [5]);
}
