use serde_json::{Value, json};

use crate::support::Scratch;

const WARNED: &str = "---\nname: other\ndescription: Plans \u{1b}[31m the day.\n---\n";

#[test]
fn the_demo_shows_each_family_as_json() {
    let run = Scratch::demo().run(&["check", "--format", "json"]);
    let report: Value = serde_json::from_str(&run.stdout).unwrap();
    let findings = report["findings"].as_array().unwrap();

    for rule in [
        "orphan-skill",
        "dead-route",
        "trigger-overlap",
        "lane-collision",
        "frontmatter-syntax",
        "filing-unknown-directory",
        "missing-file",
    ] {
        assert!(findings.iter().any(|finding| finding["rule"] == rule), "no {rule}");
    }

    let mut orphan = findings.iter().find(|finding| finding["rule"] == "orphan-skill").unwrap().clone();
    orphan["message"].take();
    orphan["related"][0]["message"].take();

    let expected = json!({
        "rule": "orphan-skill", "severity": "error", "message": null, "skill": "room-booking",
        "path": "skills/room-booking/SKILL.md", "line": 2, "column": 7, "end_line": 2, "end_column": 19,
        "related": [{ "path": "skills/RESOLVER.md", "line": 1, "column": 1, "message": null }], "fixable": true,
    });

    assert_eq!(orphan, expected);
    assert_eq!((run.code, &report["version"], &report["summary"]["skills"]), (1, &json!(1), &json!(7)));
}

#[test]
fn paths_filter_what_the_whole_root_gives() {
    let run = Scratch::demo().run(&["check", "skills/room-booking/SKILL.md"]);
    assert!(run.stdout.contains("2 | name: room-booking\n  |       ^^^^^^^^^^^^"), "{}", run.stdout);
    assert!(!run.stdout.contains("lane-collision") && run.stdout.contains("Checked 7 skills"));
}

#[test]
fn warnings_fail_only_when_strict() {
    let scratch = Scratch::empty();
    scratch.write("skills/agenda/SKILL.md", &WARNED.replace('\u{1b}', ""));
    assert_eq!((scratch.run(&["check"]).code, scratch.run(&["check", "--strict"]).code), (0, 1));
}

#[test]
fn colour_is_ours_alone_and_only_when_wanted() {
    let scratch = Scratch::empty();
    scratch.write("skills/agenda/SKILL.md", &WARNED.replace("other", "\"o\\e[5m\" # \u{1b}[5m"));
    let forced = |no_color| {
        let output = scratch
            .command(&["check"])
            .env("CLICOLOR_FORCE", "1")
            .env("NO_COLOR", no_color)
            .output()
            .unwrap();
        String::from_utf8(output.stdout).unwrap()
    };

    assert!(forced("").contains('\u{1b}') && !forced("").contains("\u{1b}[5m"));
    assert!(!forced("1").contains('\u{1b}') && !scratch.run(&["check"]).stdout.contains('\u{1b}'));
}

#[test]
fn what_cannot_run_says_why_and_exits_with_two() {
    let scratch = Scratch::empty();
    assert!(scratch.run(&["check"]).stdout.starts_with("No skills found"));

    scratch.write("skillsight.toml", "\nexlude = []");
    for (arguments, cause) in [
        (&["check", "nowhere"][..], "`nowhere`"),
        (&["check"], "skillsight.toml:2:1: unknown setting `exlude`"),
        (&["rule", "orphan"], "`orphan-skill`"),
    ] {
        let run = scratch.run(arguments);
        assert!(run.code == 2 && run.stdout.is_empty() && run.stderr.contains(cause), "{}", run.stderr);
    }
}

#[test]
fn the_root_search_stops_below_home() {
    let scratch = Scratch::demo();
    std::fs::remove_file(scratch.root.join("skillsight.toml")).unwrap();
    std::fs::create_dir(scratch.home.path().join(".git")).unwrap();
    assert!(scratch.run(&["check"]).stdout.contains(&format!("in {}:", scratch.root.display())));
}

#[test]
fn rules_are_listed_and_explained() {
    let scratch = Scratch::empty();
    assert!(scratch.run(&["rule"]).stdout.lines().any(|line| line.starts_with("dead-route")));
    assert!(scratch.run(&["rule", "dead-route"]).stdout.contains("Fixed"));
}

#[test]
fn the_log_goes_to_stderr_and_only_when_asked_for() {
    let scratch = Scratch::demo();
    let quiet = scratch.run(&["check"]);
    let logged = crate::support::Run::of(scratch.command(&["check"]).env("SKILLSIGHT_LOG", "debug"));

    assert_eq!(quiet.stderr, "");
    assert!(logged.stderr.contains("DEBUG") && logged.stderr.contains("listed"), "{}", logged.stderr);
    assert_eq!(logged.stdout, quiet.stdout);
}

#[test]
fn one_rule_can_be_listed_a_line_for_each_finding() {
    let run = Scratch::demo().run(&["check", "--rule", "dead-route", "--format", "concise"]);
    let line = regex::Regex::new(r"^skills/RESOLVER\.md:[0-9]+:[0-9]+: error\[dead-route\] ").unwrap();

    assert_eq!(run.code, 1);
    assert!(!run.stdout.is_empty() && run.stdout.lines().all(|it| line.is_match(it)), "{}", run.stdout);
}

#[test]
fn a_link_to_a_skills_folder_needs_no_slash() {
    let scratch = Scratch::empty();
    for name in ["alpha", "bravo", "charlie", "delta", "echo"] {
        scratch.write(
            &format!("skills/{name}/SKILL.md"),
            &format!("---\nname: {name}\ndescription: Says {name}.\n---\n"),
        );
    }
    let entries =
        ["alpha", "bravo", "charlie", "delta", "gone"].map(|name| format!("- [`{name}`](skills/{name})\n"));
    scratch.write("README.md", &(entries.concat() + "\nRead [the guide](skills/overview).\n"));

    let found = scratch.run(&["check", "--verbose", "--format", "concise"]).stdout;
    assert!(found.contains("skills/gone") && found.contains("unlisted-skill"), "{found}");
    assert!(!found.contains("overview"), "{found}");
}
