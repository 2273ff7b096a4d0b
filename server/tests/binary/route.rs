use serde_json::{Value, json};

use crate::support::Scratch;
use crate::support::client::Client;

fn add(scratch: &Scratch, folder: &str, keys: &str, body: &str) {
    let name = folder.rsplit('/').next().unwrap();
    scratch.write(&format!("{folder}/SKILL.md"), &format!("---\nname: {name}\n{keys}\n---\n{body}\n"));
}

fn harbour() -> Scratch {
    let scratch = Scratch::empty();
    scratch.write("skillsight.toml", "");
    add(
        &scratch,
        "skills/tides",
        "description: Predicts high and low water. Not for mooring fees.",
        "Mooring fees. Mooring fees.",
    );

    add(
        &scratch,
        "skills/berths",
        "description: Reserves a berth.\napplies-to: [clerk]",
        "Quote the mooring fees.",
    );

    add(&scratch, "skills/weather", "description: 查询海上天气预报\ntriggers: [gale warning]", "");
    scratch
}

fn route(scratch: &Scratch, arguments: &[&str]) -> Value {
    serde_json::from_str(&scratch.run(&[&["route", "--format", "json"], arguments].concat()).stdout).unwrap()
}

fn ranked(answer: &Value) -> Vec<&str> {
    answer["ranked"].as_array().unwrap().iter().map(|entry| entry["skill"].as_str().unwrap()).collect()
}

#[test]
fn ranks_by_stems_and_bigrams_with_evidence() {
    let scratch = harbour();
    let answer = route(&scratch, &["predicting the weekend"]);
    assert_eq!(ranked(&answer), ["tides"]);
    assert_eq!(answer["ranked"][0]["evidence"][0]["words"], "predicting");
    assert_eq!(answer["ranked"][0]["evidence"][0]["fields"], json!(["description"]));
    assert_eq!(route(&scratch, &["明天的天气"])["ranked"][0]["evidence"][0]["words"], "天气");

    let text = scratch.run(&["route", "any", "gale", "warning?"]).stdout;
    assert!(text.contains("weather: \"gale warning\" in skills/weather/SKILL.md"), "{text}");
}

#[test]
fn exclusions_other_agents_and_eval_files_do_not_count() {
    let scratch = harbour();
    scratch
        .write("skills/tides/routing-eval.jsonl", r#"{"intent": "steep oolong", "expected_skill": "tides"}"#);

    assert_eq!(ranked(&route(&scratch, &["mooring fees"])), ["berths"]);
    assert!(ranked(&route(&scratch, &["mooring fees", "--agent", "pilot"])).is_empty());

    let answer = route(&scratch, &["steep oolong"]);
    assert!(ranked(&answer).is_empty());
    assert_eq!(answer["warnings"][0]["id"], "no-fit");
}

#[test]
fn a_mirror_is_no_rival_but_another_catalog_is() {
    let scratch = harbour();
    add(&scratch, ".claude/skills/berths", "description: Reserves a berth.", "Reworded for this host.");
    assert_eq!(ranked(&route(&scratch, &["reserves"])), ["berths"]);
    add(&scratch, "marina/skills/slips", "description: Reserves a slip.", "");
    assert_eq!(route(&scratch, &["reserves"])["warnings"][0]["id"], "close");
    assert_eq!(ranked(&route(&scratch, &["reserves", "--root", "marina"])), ["slips"]);
}

#[test]
fn cases_are_judged_by_trigger_or_else_by_rank() {
    let scratch = harbour();
    let file = "skills/tides/evals/queries.json";
    scratch.write(
        file,
        r#"[{"query": "low water?", "should_trigger": true}, {"query": "a berth", "should_trigger": false}]"#,
    );
    assert_eq!(scratch.run(&["route", "--cases", file]).code, 0);
    let swapped = scratch.run(&["route", "--cases", file, "--skill", "berths"]);
    assert_eq!(swapped.code, 1);
    assert!(swapped.stdout.contains("0 passed, 2 failed"), "{}", swapped.stdout);

    let cases = [
        ("is there a gale warning", json!("weather"), "passed"),
        ("weather please", json!("weather"), "failed"),
        ("steep oolong", json!(null), "passed"),
        ("high water", json!(null), "failed"),
        ("high water", json!("absent"), "failed"),
    ];
    let lines = cases
        .each_ref()
        .map(|(intent, skill, _)| json!({ "intent": intent, "expected_skill": skill }).to_string());
    scratch.write("cases.jsonl", &lines.join("\n"));
    let report = route(&scratch, &["--cases", "cases.jsonl"]);
    for (at, (intent, _, status)) in cases.iter().enumerate() {
        assert_eq!(report["cases"][at]["status"], *status, "{intent}");
    }
    assert_eq!(report["cases"][0]["matched"], json!(["weather"]));
}

#[test]
fn bad_input_is_named() {
    let scratch = harbour();
    scratch.write("bad.jsonl", "\n{oops");
    for (arguments, cause) in [
        (&["route", "--cases", "bad.jsonl"][..], "bad.jsonl:2: it is not JSON"),
        (&["route", "--cases", "absent.json"], "absent.json"),
        (&["route", "?"], "no words"),
        (&["route", "tides", "--root", "absent"], "not a folder"),
    ] {
        let run = scratch.run(arguments);
        assert!(run.code == 2 && run.stderr.contains(cause), "{}", run.stderr);
    }
}

#[test]
fn the_server_gives_the_same_answer_and_follows_edits() {
    let scratch = harbour();
    let (fixtures, berths) = ("skills/tides/routing-eval.jsonl", "skills/berths/SKILL.md");
    scratch.write(fixtures, r#"{"intent": "low water", "expected_skill": "tides"}"#);

    let mut client = Client::start(&scratch);
    let ask = json!({ "intent": "low water" });
    assert_eq!(ranked(&client.request("skillsight/route", ask.clone())), ["tides"]);

    client.open(berths, &scratch.read(berths));
    client.replace(berths, 5, [0, 5], "Water");
    assert_eq!(ranked(&client.request("skillsight/route", ask)), ["tides", "berths"]);

    let at = json!({ "textDocument": client.document(fixtures), "position": { "line": 0, "character": 14 } });
    let hover = client.request("textDocument/hover", at);
    let page = hover["contents"]["value"].as_str().unwrap();

    assert!(page.contains("1. **tides**") && page.contains("low water (description)"), "{page}");
}
