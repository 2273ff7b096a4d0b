use serde_json::json;

use crate::support::Scratch;
use crate::support::client::Client;

#[test]
fn a_request_and_an_edit_during_the_first_scan_see_the_whole_tree() {
    let scratch = Scratch::empty();
    let mut resolver = String::from("| Trigger | Skill |\n|---|---|\n");
    for number in 0..1000 {
        scratch.write(
            &format!("skills/s{number}/SKILL.md"),
            &format!("---\nname: s{number}\ndescription: One.\n---\n"),
        );
        resolver += &format!("| \"task {number}\" | `skills/s{number}/SKILL.md` |\n");
    }

    scratch.write("skills/RESOLVER.md", &resolver);
    let mut client = Client::start(&scratch);
    client.open("skills/RESOLVER.md", &resolver);
    client.open("skills/s7/SKILL.md", "---\nname: s7\n---\n");

    let summary = &client.request("skillsight/overview", json!(null))["summary"];
    assert_eq!((&summary["skills"], &summary["errors"]), (&json!(1000), &json!(1)));
}
