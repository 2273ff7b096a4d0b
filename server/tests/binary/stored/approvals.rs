//! An approval is a hash of its workspace's path, so the stored one holds in no scratch copy.

use sha2::{Digest, Sha256};

use super::{assert_shows, prompts, run_with_agent, text, workspace};

const FILE: &str = "../.config/skillsight/approvals.json";
const STORED_ROOT: &str = "/tmp/harbour";
const AGENT: &str = "stand-in {skill_path} {prompt}";
const EVAL: &[&str] = &["eval", "tides", "--fresh", "--jobs", "1"];

fn approval(root: &str) -> String {
    Sha256::digest(format!("{root}\0{AGENT}")).iter().map(|byte| format!("{byte:02x}")).collect()
}

#[test]
fn it_approves_nothing_in_another_workspace() {
    let scratch = workspace();
    scratch.write(FILE, &text("approvals.json"));

    assert_shows(&run_with_agent(&scratch, EVAL).stderr, "which you have not approved");
    assert_eq!(prompts(&scratch), "");
}

#[test]
fn it_approves_the_agent_in_its_own() {
    let (scratch, stored) = (workspace(), text("approvals.json"));
    assert_shows(&stored, &approval(STORED_ROOT));
    scratch.write(FILE, &stored.replace(&approval(STORED_ROOT), &approval(scratch.root.to_str().unwrap())));

    assert_shows(&run_with_agent(&scratch, EVAL).stdout, "2 cases: 2 passed");
    assert_eq!(prompts(&scratch), "When is the first tide?\nWhen is the second tide?\n");
}
