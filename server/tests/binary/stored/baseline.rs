use super::{SKILL, assert_shows, text};
use crate::support::Scratch;

#[test]
fn it_hides_its_finding_and_no_other() {
    let scratch = Scratch::empty();
    let links = "See [ports](references/ports.md).\n\nSee [docks](references/docks.md).\n";
    scratch.write(SKILL, &format!("---\nname: tides\ndescription: Reads tide tables.\n---\n{links}"));
    scratch.write("known.json", &text("baseline-v1.json"));
    assert_shows(&scratch.run(&["check"]).stdout, "ports.md");

    let printed = scratch.run(&["check", "--baseline", "known.json"]).stdout;
    assert_shows(&printed, "docks.md");
    assert!(!printed.contains("ports.md") && !printed.contains("stale"), "{printed}");
}
