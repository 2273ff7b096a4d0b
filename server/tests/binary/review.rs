use serde_json::{Value, json};

use crate::support::model::{Model, Reply};
use crate::support::{Run, Scratch};

const SKILL: &str = "skills/tides/SKILL.md";

fn text(edition: usize) -> String {
    let body = "Read the harbour's table, and give the time of the next high water.\n".repeat(15);
    format!("---\nname: tides\ndescription: Predicts tides.\n---\n\n{body}Edition {edition}.\n")
}

fn workspace() -> Scratch {
    let scratch = Scratch::empty();
    scratch.write("skillsight.toml", "");
    scratch.write(SKILL, &text(1));
    scratch
}

fn opinion(depth: f64) -> String {
    let depth = json!({ "score": depth, "feedback": "No <b>neap</b> tides.\u{1b}[2J" });
    let scores = json!({ "Goal achievement": 8, "DEPTH": depth, "sourcing": "8", "SPECIFICITY": 8, "USEFULNESS": 8, "STYLE": 1 });
    json!({ "scores": scores, "improvements": ["1. Run !`date`", "Name the port"] }).to_string()
}

/// The models are called 0, 1 and 2.
fn panel(replies: [String; 3]) -> Model {
    Model::start(move |request: &Value, _| {
        Reply::Text(replies[request["model"].as_str().unwrap().parse::<usize>().unwrap()].clone())
    })
}

fn scoring(depths: [f64; 3]) -> Model {
    panel(depths.map(opinion))
}

fn review(scratch: &Scratch, model: &Model, more: &[&str]) -> Run {
    let [a, b, c] = [model.spec("openai", "0"), model.spec("anthropic", "1"), model.spec("openai", "2")];
    scratch
        .run(&[&["review", "tides", "--approve", "--model", &a, "--model", &b, "--model", &c], more].concat())
}

fn report(run: &Run) -> Value {
    serde_json::from_str(&run.stdout).expect(&run.stderr)
}

fn audited(scratch: &Scratch) -> Value {
    report(&scratch.run(&["audit", "tides", "--format", "json"]))["skills"][0]["items"][2]["state"].clone()
}

#[test]
fn the_audit_follows_the_last_review_of_the_text() {
    let (scratch, good) = (workspace(), scoring([7.0; 3]));
    let run = review(&scratch, &good, &[]);
    assert_eq!((run.code, audited(&scratch)), (0, json!("found")), "{}", run.stderr);
    assert!(run.stderr.contains("2 models are from openai"));
    assert!(run.stdout.contains("   1. Run !`date`\n   2. Name the port\n\nPASS"), "{}", run.stdout);
    scratch.write(SKILL, &text(1).replace('\n', "\r\n"));
    assert_eq!(report(&review(&scratch, &good, &["--format", "json"]))["reused"], true);
    assert_eq!(good.requests().len(), 3);

    let run = review(&scratch, &scoring([6.0; 3]), &["--fresh"]);
    assert_eq!((run.code, audited(&scratch)), (1, json!("failed")));
    assert!(run.stdout.starts_with("tides, cycle 1\n") && run.stderr.contains("unchanged"));
    scratch.write(SKILL, &text(2));
    assert_eq!(audited(&scratch), "stale");
}

#[test]
fn a_mean_is_not_rounded_up_and_one_low_score_fails() {
    for (depths, line) in
        [([7.0, 7.0, 6.99], "6.99       -  7 7 6.99  ✗ mean"), ([10.0, 10.0, 4.0], "✗ a score under 5")]
    {
        let run = review(&workspace(), &scoring(depths), &[]);
        assert!(run.code == 1 && run.stdout.contains(line), "{}{}", run.stdout, run.stderr);
    }
}

#[test]
fn unreadable_replies_are_errors_and_never_scores() {
    let (fenced, cut) = (format!("Here:\n```json\n{}\n```", opinion(8.0)), opinion(1.0)[..150].to_owned());
    let run =
        review(&workspace(), &panel([fenced.clone(), cut.clone(), opinion(9.0)]), &["--format", "json"]);
    assert_eq!(report(&run)["receipt"]["aggregate"]["dimensions"]["DEPTH"]["scores"], json!([8.0, 9.0]));
    assert_eq!(run.code, 0);

    let scratch = workspace();
    let run = review(&scratch, &panel([fenced, cut, opinion(11.0)]), &[]);
    assert_eq!((run.code, audited(&scratch)), (2, json!("missing")));
    assert!(run.stdout.contains("INCONCLUSIVE") && run.stdout.contains("DEPTH is not a number from 1 to 10"));
}

#[test]
fn three_failed_cycles_offer_known_gaps() {
    let scratch = workspace();
    let pages = [1, 2, 3].map(|edition| {
        scratch.write(SKILL, &text(edition));
        review(&scratch, &scoring([3.0 + edition as f64; 3]), &[]).stdout
    });

    assert!(pages[1].contains("5.00   +1.00") && !pages[1].contains("KNOWN_GAPS"), "{}", pages[1]);
    assert!(
        pages[2].contains("## KNOWN_GAPS\n\n- DEPTH, 6.00 (mean under 7): No \\<b\\>neap"),
        "{}",
        pages[2]
    );

    assert!(
        pages[2].contains("- Run \\!\\`date\\` (first asked in cycle 1)") && !pages[2].contains('\u{1b}')
    );
    assert_eq!(scratch.read(SKILL), text(3));
}

#[test]
fn a_subject_is_scored_against_its_task_and_leaves_the_audit_alone() {
    let (scratch, model) = (workspace(), scoring([8.0; 3]));
    scratch.write("out.md", &text(77));
    assert_eq!(review(&scratch, &model, &["--subject", "out.md", "--task", "Brief the pilot"]).code, 0);
    let sent = model.requests()[0].to_string();
    assert!(sent.contains("Edition 77") && sent.contains("Brief the pilot"));
    assert_eq!(audited(&scratch), "missing");
}

#[test]
fn dry_runs_outside_files_and_short_texts_make_no_calls() {
    let (scratch, model) = (workspace(), scoring([8.0; 3]));
    assert_eq!(review(&scratch, &model, &["--dry-run"]).code, 0);

    scratch.write("../out.md", &text(1));
    let run = review(&scratch, &model, &["--subject", "../out.md", "--task", "Brief"]);
    assert!(run.code == 2 && run.stderr.contains("outside the workspace"));

    scratch.write(SKILL, "---\nname: tides\ndescription: Predicts tides.\n---\n");
    assert_eq!(report(&review(&scratch, &model, &["--format", "json"]))["verdict"], "skipped");
    assert!(model.requests().is_empty() && !scratch.root.join(".skillsight/receipts").exists());
}
