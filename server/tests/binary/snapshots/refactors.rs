//! The actions that a skill's frontmatter offers, whatever its findings.

use super::{assert_page, describe};
use crate::support::client::Client;
use crate::support::tree;

#[test]
fn of_each_kind_of_skill() {
    let mut pages = Vec::new();
    for (title, tree) in tree::several("refactors") {
        let mut client = Client::start(&tree);
        let mut actions = client.actions("skills/tides/SKILL.md", 0);
        actions.retain(|action| action["kind"] == "refactor");
        assert!(!actions.is_empty(), "\"{title}\" has no refactor");

        let described: String = actions.iter().map(|action| describe(&client, action)).collect();
        pages.push(format!("== {title} ==\n{described}"));
    }

    assert_page("edits", "refactors", &pages.join("\n"));
}
