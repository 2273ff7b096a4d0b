//! `rivals`, `route --suggest`, and rivals in the editor and the report.

use serde_json::{Value, json};

use crate::support::client::Client;
use crate::support::model::{Model, Reply};
use crate::support::{Scratch, edits};

pub const BERTHS: &str = "skills/berths/SKILL.md";
pub const FIXTURES: &str = "skills/berths/routing-eval.jsonl";
const FEES: &str =
    "Works out mooring fees. Use when asked what a berth costs, or for the nightly mooring price.";

pub fn add(scratch: &Scratch, name: &str, description: &str) {
    let text = format!("---\nname: {}\ndescription: {description}\n---\n", name.rsplit('/').next().unwrap());
    scratch.write(&format!("skills/{name}/SKILL.md"), &text);
}

pub fn fixture(intent: &str, skill: &str) -> String {
    format!("{}\n", json!({ "intent": intent, "expected_skill": skill }))
}

pub fn harbour() -> Scratch {
    let scratch = Scratch::empty();
    scratch.write("skillsight.toml", "");
    add(
        &scratch,
        "berths",
        "Reserves a berth and quotes mooring fees. Use when asked for the mooring price.",
    );
    add(&scratch, "tides", "Predicts high and low water. Use when planning a passage around the tide.");
    add(&scratch, "knots", "Teaches knots. Use when asked how to tie a rope.");
    scratch.write(FIXTURES, &fixture("how much are the mooring fees tonight", "berths"));
    scratch
}

fn with_a_rival() -> Scratch {
    let scratch = harbour();
    add(&scratch, "mooring-fees", FEES);
    scratch
}

fn pairs(scratch: &Scratch, more: &[&str]) -> Vec<Value> {
    let printed = scratch.run(&[&["rivals", "--format", "json"], more].concat()).stdout;
    serde_json::from_str::<Value>(&printed).unwrap()["pairs"].as_array().unwrap().clone()
}

#[test]
fn a_pair_comes_with_the_requests_and_words_that_made_it() {
    assert_eq!(pairs(&harbour(), &[]), [Value::Null; 0]);

    let scratch = with_a_rival();
    let [pair] = &pairs(&scratch, &[])[..] else { panic!("one pair is due") };
    assert_eq!(pair["skills"], json!(["berths", "mooring-fees"]));

    let won = pair["evidence"].as_array().unwrap().iter().find(|it| it["source"] == "fixture").unwrap();
    assert_eq!(
        (&won["rival"], &won["wins"], &won["path"]),
        (&json!("mooring-fees"), &json!(true), &json!(FIXTURES))
    );
    assert!(won["words"].as_array().unwrap().contains(&json!("mooring fees")), "{won}");

    assert_eq!((pairs(&scratch, &["berths"]).len(), pairs(&scratch, &["tides"]).len()), (1, 0));
    assert_eq!(scratch.run(&["rivals", "birds"]).code, 2);
    assert!(scratch.succeeds(&["report", "--output", "-"]).contains("mooring-fees wins “how much are"));
}

#[test]
fn skills_that_share_requests_by_design_are_no_rivals() {
    let referring = format!("{FEES} To reserve one, see berths.");
    for (name, description) in [("mooring-fees", &*referring), ("berths/mooring-fees", FEES)] {
        let scratch = harbour();
        add(&scratch, name, description);
        assert_eq!(pairs(&scratch, &[]).len(), 0, "{name}");
    }

    for (names, count) in [(["create-ticket", "update-ticket"], 0), (["create-ticket", "new-ticket"], 1)] {
        let scratch = harbour();
        names.iter().for_each(|name| {
            add(&scratch, name, "Files a ticket. Use when work needs a ticket in the tracker.")
        });
        assert_eq!(pairs(&scratch, &[]).len(), count, "{names:?}");
    }

    let scratch = with_a_rival();
    scratch.write("skillsight.toml", "allow-overlap = [['berths', 'mooring-fees']]");
    assert_eq!(pairs(&scratch, &[]).len(), 0);
}

#[test]
fn a_tree_with_no_requests_says_how_to_get_some() {
    let scratch = Scratch::empty();
    add(&scratch, "tides", "Tides.");

    let run = scratch.run(&["rivals"]);
    assert!(run.code == 0 && run.stderr.contains("route --suggest"), "{}", run.stderr);
}

#[test]
fn a_model_confirms_a_pair_or_does_not() {
    let scratch = with_a_rival();
    for (reply, code, verdict) in [
        (r#"{"skill": "mooring-fees"}"#, 1, "Confirmed: the rival took"),
        (r#"{"skill": null}"#, 0, "Not confirmed"),
        ("Hard to say.", 2, "no reply was readable"),
    ] {
        let model = Model::start(move |_, _| Reply::Text(reply.into()));
        let run = scratch.run(&["rivals", "--model", &model.spec("openai", "m")]);

        assert!(run.code == code && run.stdout.contains(verdict), "{}{}", run.stdout, run.stderr);
        assert!(model.requests()[0].to_string().contains("- mooring-fees: Works out"));
    }
}

#[cfg(unix)]
#[test]
fn an_agent_confirms_a_pair() {
    let run = with_a_rival().run(&["rivals", "--agent-command", "echo mooring-fees", "--repeats", "1"]);
    assert!(run.code == 1 && run.stdout.contains("Confirmed"), "{}{}", run.stdout, run.stderr);
}

#[test]
fn the_editor_shows_rivals_and_its_clause_parts_them() {
    let plain = "Reserves a berth and quotes mooring fees. Use when asked for the mooring price";
    for value in
        [plain.into(), format!("\"{plain}.\" # ours"), format!("'{plain}.'"), format!(">-\n  {plain}.")]
    {
        for ending in ["\n", "\r\n"] {
            let scratch = with_a_rival();
            let text =
                format!("---\nname: berths\ndescription: {value}\nlicense: MIT\n---\n").replace('\n', ending);
            scratch.write(BERTHS, &text);

            let mut client = Client::start(&scratch);
            let line = 2 + value.matches('\n').count() as u32;
            let hover = client.request("textDocument/hover", client.position(BERTHS, [line, 20]));
            let page = hover["contents"]["value"].as_str().unwrap();
            assert!(page.contains("**mooring-fees**") && page.matches("mooring-fees").count() == 1, "{page}");

            let actions = client.actions(BERTHS, line);
            let action = actions.iter().find(|it| it["title"].as_str().unwrap().contains("Not for")).unwrap();
            let edited = edits::apply(&text, &action["edit"]["documentChanges"][0]["edits"]);
            assert!(edited.contains("price. Not for ") && edited.contains("; see mooring-fees."), "{edited}");
            assert_eq!(edited.matches(ending).count(), text.matches(ending).count());

            scratch.write(BERTHS, &edited);
            scratch.succeeds(&["check", "--strict"]);
            assert_eq!(pairs(&scratch, &[]).len(), 0, "{edited}");
        }
    }
}

#[test]
fn suggested_fixtures_are_added_only_once_accepted() {
    let scratch = harbour();
    let old = fixture("how much are the mooring fees tonight", "berths").replace('\n', "\r\n") + "// mine";
    scratch.write(FIXTURES, &old);

    let reply = json!({
        "paraphrases": ["Got a \"spot\"\nfor my yacht?", "How much are the mooring fees tonight?", "?"],
        "near_misses": [
            { "intent": "when is high water", "skill": "tides" },
            { "intent": "park my car", "skill": null },
            { "intent": "fuel up", "skill": "made-up" },
        ],
    });
    let model = Model::start(move |_, _| Reply::Text(reply.to_string()));
    let command = ["route", "--suggest", "berths", "--model", &model.spec("openai", "m")];

    let run = scratch.run(&command);
    assert!(
        run.code == 0 && run.stderr.contains("fails today") && run.stderr.contains("--yes"),
        "{}",
        run.stderr
    );
    assert_eq!(scratch.read(FIXTURES), old);

    scratch.succeeds(&[&command[..], &["--yes"]].concat());
    let added = fixture("Got a \"spot\" for my yacht?", "berths")
        + &fixture("when is high water", "tides")
        + "{\"intent\":\"park my car\",\"expected_skill\":null}\n";
    assert_eq!(run.stdout, added);
    assert_eq!(scratch.read(FIXTURES), format!("{old}\r\n{}", added.replace('\n', "\r\n")));
    assert_eq!(model.requests().len(), 1);
}
