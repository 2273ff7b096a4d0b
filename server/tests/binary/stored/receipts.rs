//! Three reviews: one of an earlier text, and a failed and a passed one of the present text.

use super::{assert_shows, workspace};
use crate::support::model::{Model, Reply};

const LAST: &str = ".skillsight/receipts/tides-6e9eafda.cycle2.json";
const LAST_PAGE: &str = "\
tides, cycle 2
  A acme:first
  B bolt:second
  C cove:third: no whole JSON object in the reply: No opinion.

                   Mean  Change  Scores
GOAL_ACHIEVEMENT   8.00   +0.00  8 8
DEPTH              7.50   +3.50  7.5 7.5
SOURCING           7.00   +0.00  7 7
SPECIFICITY        9.00   +0.00  9 9
USEFULNESS         8.00   +0.00  8 8

Improvements:
   1. Name the port

PASS: every mean is at least 7, and no score is under 5 (2 of 3 replies were readable)
Receipt: .skillsight/receipts/tides-6e9eafda.cycle2.json
";

#[test]
fn the_last_review_is_shown_against_the_earlier_text_without_a_call() {
    let (scratch, model) = (workspace(), Model::start(|_, _| Reply::Status(400)));
    let [a, b, c] = [model.spec("acme", "first"), model.spec("bolt", "second"), model.spec("cove", "third")];

    let page = scratch.succeeds(&["review", "tides", "--model", &a, "--model", &b, "--model", &c]);
    assert_eq!(page, LAST_PAGE);
    assert!(model.requests().is_empty());
}

#[test]
fn the_audit_follows_the_last_receipt() {
    let scratch = workspace();
    assert_shows(&scratch.run(&["audit", "tides"]).stdout, "found: tides-6e9eafda.cycle2.json");

    std::fs::remove_file(scratch.root.join(LAST)).unwrap();
    assert_shows(&scratch.run(&["audit", "tides"]).stdout, "failed: tides-6e9eafda.json");
}
