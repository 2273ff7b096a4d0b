//! A run's folder under `skillopt_runs`.

use super::{SKILL, assert_shows, run_with_agent, text, workspace};

const RUN: &str = "skillopt_runs/tides";

#[test]
fn its_best_text_is_installed() {
    let scratch = workspace();

    let diff = scratch.succeeds(&["optimize", "export", "tides", "--install", "--yes"]);
    assert_shows(&diff, " Read the table.\n+Give units.\n");
    assert_eq!(scratch.read(SKILL), text(&format!("workspace/{RUN}/best_skill.md")));
}

#[test]
fn its_tasks_are_scored_as_they_were() {
    let scratch = workspace();
    let scores = ["train", "val", "holdout"].map(|split| {
        run_with_agent(&scratch, &["optimize", "run", "tides", "--approve", "--split", split]).stdout
    });

    assert_eq!(
        scores,
        [
            " 1.000  t1\n 0.000  t2\ntrain: 0.500\n",
            " 1.000  v1\n 0.000  v2\n 0.000  v3\n 1.000  v4\n 0.000  v5\nval: 0.400\n",
            " 1.000  h1\nholdout: 1.000\n",
        ]
    );
}

#[test]
fn a_further_attempt_keeps_the_scores_and_the_earlier_attempts() {
    let scratch = workspace();
    scratch.write("edited.md", &scratch.read(SKILL).replace("high water", "low water"));

    let run =
        run_with_agent(&scratch, &["optimize", "gate", "tides", "--approve", "--candidate", "edited.md"]);
    assert_shows(&run.stdout, "rejected");

    // The report is written from `run.json` alone, so it shows what was read of that.
    let stored = text(&format!("workspace/{RUN}/report.md"));
    let history = &stored[stored.find("## Scores").unwrap()..stored.find("## Overfitting").unwrap()];
    assert_shows(&scratch.read(&format!("{RUN}/report.md")), &format!("{history}### 4. edited.md\n"));
}
