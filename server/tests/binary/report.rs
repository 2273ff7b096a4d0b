use std::fs;

use serde_json::Value;

use crate::support::Scratch;
use crate::support::client::Client;

const FILE: &str = "skillsight-report.html";

fn skill(name: &str, keys: &str) -> String {
    format!("---\nname: {name}\ndescription: About {name}.\n{keys}\n---\n")
}

/// The words of a page's body, without its tags.
fn words(scratch: &Scratch, path: &str) -> String {
    let page = scratch.run(&["report", path, "--output", "-"]).stdout;
    let body = &page[page.find("<body>").unwrap()..page.find("<script>").unwrap()];
    let texts = body.split('<').filter_map(|tag| tag.split_once('>')).map(|(_, text)| text);
    texts.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
}

fn assert_says(words: &str, expected: &[&str]) {
    for expected in expected {
        assert!(words.contains(expected), "no `{expected}` in: {words}");
    }
}

#[test]
fn only_an_earlier_report_or_a_named_file_is_replaced() {
    let scratch = Scratch::demo();
    scratch.write(FILE, "mine");
    let refused = scratch.run(&["report"]);

    assert_eq!((refused.code, &*scratch.read(FILE)), (2, "mine"));
    assert!(refused.stderr.contains("not an earlier report"));
    assert_eq!(scratch.run(&["report", "--output", FILE]).code, 0);

    scratch.write("skills/fresh/SKILL.md", &skill("fresh", ""));
    assert_eq!(scratch.run(&["report"]).code, 0);
    assert!(scratch.read(FILE).contains("About fresh."));

    let failed = scratch.run(&["report", "--output", "absent/page.html"]);
    assert!(failed.code == 2 && failed.stderr.contains("cannot write `absent/page.html`"));
}

#[test]
fn the_server_and_the_command_line_give_the_same_bytes() {
    let scratch = Scratch::demo();
    let page = scratch.run(&["report", "--output", "-"]).stdout;
    assert!(!scratch.root.join(FILE).exists());
    assert_eq!(Client::start(&scratch).request("skillsight/report", Value::Null)[0]["html"], page);
    assert_eq!(Scratch::demo().run(&["report", "--output", "-"]).stdout, page);
}

#[test]
fn a_skill_is_dark_only_under_a_resolver() {
    let scratch = Scratch::demo();
    assert_says(
        &words(&scratch, "."),
        &["1 Dark skills", "room-booking dark rooms.py", "travel-booking dead route"],
    );

    assert_says(&words(&scratch, "skills/rollback"), &["1 Skills 0 Dark skills 0 Dead routes"]);

    fs::remove_file(scratch.root.join("skills/RESOLVER.md")).unwrap();
    assert_says(&words(&scratch, "."), &["0 Dark skills", "Picked by description"]);
}

#[test]
fn pairs_and_fixtures_are_judged() {
    let scratch = Scratch::empty();
    for (name, keys) in [
        ("a", "triggers: [ship it]\nblocks: [tests]"),
        ("b", "triggers: [ship it]\nblocks: [smoke]"),
        ("c", "blocks: [tests]"),
        ("d", "triggers: [tide table]"),
        ("e", "triggers: [Tide table?]"),
    ] {
        scratch.write(&format!("skills/{name}/SKILL.md"), &skill(name, keys));
    }

    let cases = [("please ship it", "a"), ("send it out", "a"), ("the tide table", "d"), ("whatever", "c")];
    let lines =
        cases.map(|(intent, name)| format!(r#"{{"intent": "{intent}", "expected_skill": "{name}"}}"#));
    scratch.write("skills/a/routing-eval.jsonl", &lines.join("\n"));

    // A mirror adds no skill and no fixture.
    for file in ["skills/a/SKILL.md", "skills/a/routing-eval.jsonl"] {
        scratch.write(&format!("plugin/{file}"), &scratch.read(file));
    }

    assert_says(
        &words(&scratch, "."),
        &[
            "5 Skills",
            "2 Pairs in conflict 1/3 Fixtures passing",
            "lane collision a ↔ c",
            "trigger overlap d ↔ e tide table",
            "parallel gates a ↔ b ship it",
            "miss send it out skills/a/routing-eval.jsonl:2 a",
            "ambiguous the tide table skills/a/routing-eval.jsonl:3 d e",
            "by description whatever",
        ],
    );
}

#[cfg(unix)]
#[test]
fn files_outside_the_root_are_neither_quoted_nor_written() {
    use std::os::unix::fs::symlink;
    let scratch = Scratch::demo();
    let keys = "triggers: [secret phrase]\nblocks: [secret lane, tests-pass]";
    scratch.write("../away/SKILL.md", &format!("---\nname: away\ndescription: A secret.\n{keys}\n---\n"));
    scratch.write("../away/routing-eval.jsonl", r#"{"intent": "a secret", "expected_skill": "secret"}"#);
    symlink(scratch.home.path().join("away"), scratch.root.join("skills/away")).unwrap();
    let page = scratch.run(&["report", "--output", "-"]).stdout;
    assert!(page.contains("skills/away/SKILL.md") && !page.contains("secret"));

    let target = scratch.home.path().join("target.html");
    symlink(&target, scratch.root.join(FILE)).unwrap();
    assert_eq!(scratch.run(&["report"]).code, 2);
    assert!(!target.exists());
}
