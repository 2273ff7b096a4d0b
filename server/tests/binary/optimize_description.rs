//! `optimize description`, against a model on loopback.

use serde_json::json;

use crate::rivals::{BERTHS, FIXTURES, add, fixture, harbour};
use crate::support::Scratch;
use crate::support::model::{Model, Reply};

const INTENTS: [&str; 4] = [
    "find my yacht a pontoon",
    "is a pontoon free for a yacht",
    "hold a pontoon for the yacht",
    "yacht pontoon, please",
];
const IDLE: &str = "Reserves a berth, politely.";
const GREEDY: &str = "Reserves a pontoon for a yacht. Use for: spring range, spring range tables.";
const GOOD: &str = "Reserves a berth: a pontoon for a yacht.";

fn tree() -> Scratch {
    let scratch = harbour();
    add(&scratch, "berths", ">\n  Reserves a\n  berth.\nlicense: MIT");
    add(&scratch, "tides", "Predicts high and low water, and the spring range.");
    scratch.write(FIXTURES, &INTENTS.map(|intent| fixture(intent, "berths")).concat());
    scratch.write("skills/tides/routing-eval.jsonl", &fixture("the spring range", "tides"));
    scratch
}

fn proposing(descriptions: &'static [&str]) -> Model {
    Model::start(|_, count| {
        Reply::Text(json!({ "description": descriptions[count % descriptions.len()] }).to_string())
    })
}

#[test]
fn only_a_gain_that_harms_no_neighbour_is_kept_and_installed() {
    let (scratch, model) = (tree(), proposing(&[IDLE, GREEDY, GOOD]));
    let before = scratch.read(BERTHS);
    scratch.write(".claude/skills/berths/SKILL.md", &before);
    let command = ["optimize", "description", "skills/berths", "--model", &model.spec("openai", "m")];

    let run = scratch.run(&command);
    for part in ["route no better", "meant for `tides`", "0 reached the skill, and now 2 do"] {
        assert!(run.stderr.contains(part), "{part}: {}", run.stderr);
    }
    assert!(run.code == 0 && run.stdout.contains(&format!("+description: \"{GOOD}\"")), "{}", run.stdout);
    assert_eq!(scratch.read(BERTHS), before);

    let sent = json!(model.requests()).to_string();
    assert_eq!(INTENTS.iter().filter(|intent| sent.contains(*intent)).count(), 2);

    scratch.succeeds(&[&command[..], &["--install", "--yes"]].concat());
    for file in [BERTHS, ".claude/skills/berths/SKILL.md"] {
        assert_eq!(
            scratch.read(file),
            format!("---\nname: berths\ndescription: \"{GOOD}\"\nlicense: MIT\n---\n")
        );
    }
    assert_eq!(model.requests().len(), 3);
}

#[test]
fn no_gain_a_spent_budget_and_too_few_requests_each_change_nothing() {
    let (scratch, model) = (tree(), proposing(&[IDLE]));
    let (before, spec) = (scratch.read(BERTHS), model.spec("openai", "m"));

    for (more, code, told) in [
        (&["berths"][..], 1, "No description was kept"),
        (&["berths", "--max-calls", "1"], 2, "budget of calls"),
        (&["tides"], 2, "route --suggest tides"),
        (&["berths", "--dry-run"], 0, "would call"),
    ] {
        let run = scratch
            .run(&[&["optimize", "description", "--install", "--yes", "--model", &spec], more].concat());
        assert!(run.code == code && run.stderr.contains(told), "{more:?}: {}", run.stderr);
        assert_eq!(scratch.read(BERTHS), before);
    }
}

#[test]
fn a_model_can_be_the_referee() {
    // It goes by a word that the ranker could not connect with any request.
    let model = Model::start(|request, _| {
        let request = request.to_string();
        Reply::Text(match request.contains("These skills are available") {
            true if request.contains("yacht") && request.contains("Jetties") => "berths".into(),
            true => "none".into(),
            false => json!({ "description": "Jetties for boats." }).to_string(),
        })
    });

    let spec = model.spec("openai", "m");
    for (score, code) in [("model", 0), ("ranker", 1)] {
        let run = tree().run(&["optimize", "description", "berths", "--model", &spec, "--score", score]);
        assert_eq!(run.code, code, "{score}: {}", run.stderr);
    }
}
