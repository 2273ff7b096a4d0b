//! What is skipped for speed must not be missed.

use std::sync::Arc;

use crate::disk::walk::{MAX_FOLDERS_DEEP, within_reach};
use crate::index::View;
use crate::testing::{Tree, check, described};
use crate::workspace::Mode;
use syntax::text::WorkspacePath;

#[test]
fn a_word_of_a_resolver_names_no_other_skill_that_shares_its_key() {
    let words = String::from_iter((0..10_000).map(|number| format!("word-{number}\n")));
    let tree = |prose: &str| {
        format!(
            "-- skills/RESOLVER.md --\n| Trigger | Skill |\n|---|---|\n| \"high water\" | `skills/tides/SKILL.md` |\n\n\
             {prose}\n-- skills/tides/ --\n-- skills/fog-horn/ --\n"
        )
    };

    let unnamed = Tree::new(&tree("")).findings();
    assert!(unnamed.iter().any(|finding| finding.contains("orphan-skill")), "{unnamed:?}");
    assert_eq!(Tree::new(&tree(&words)).findings(), unnamed);
    assert_ne!(Tree::new(&tree(&format!("{words}fog-horn"))).findings(), unnamed);
}

#[test]
fn a_skill_that_was_alone_with_its_trigger_hears_of_each_rival() {
    let tree =
        Tree::new("-- skills/buoys/ --\n-- skills/tides/ --\ntriggers: [high water]\n-- skills/waves/ --\n");
    let mut workspace = tree.open(Mode::Live);

    for (skill, trigger, overlaps) in [
        ("waves", "high water", 2),
        ("buoys", "high water", 3),
        ("tides", "ebb tide", 2),
        ("buoys", "ebb tide", 2),
    ] {
        let text = format!("---\nname: {skill}\ndescription: About {skill}.\ntriggers: [{trigger}]\n---\n");
        let file = format!("skills/{skill}/SKILL.md");
        workspace.set_buffer(&tree.root.join(&file), Some(Arc::from(&*text)));
        workspace.update();
        tree.write(&file, text);

        let found = described(&workspace);
        assert_eq!(found.iter().filter(|it| it.contains("trigger-overlap")).count(), overlaps, "{found:?}");
        assert_eq!(found, tree.findings());
    }
}

/// After an edit to one skill, a live workspace has a rule's finding, and says what a new check does.
#[track_caller]
fn assert_edit_brings(rule: &str, files: &str, file: &str, text: &str) {
    let tree = Tree::new(files);
    let mut workspace = tree.open(Mode::Live);
    assert!(described(&workspace).iter().all(|it| !it.contains(rule)));

    workspace.set_buffer(&tree.root.join(file), Some(Arc::from(text)));
    workspace.update();
    tree.write(file, text);

    let found = described(&workspace);
    assert!(found.iter().any(|it| it.contains(rule)), "{found:?}");
    assert_eq!(found, tree.findings());
}

#[test]
fn a_longer_trigger_hears_of_the_first_trigger_of_one_word() {
    assert_edit_brings(
        "trigger-shadowed",
        "-- skills/agenda/ --\ntriggers: [next meeting]\n-- skills/minutes/ --\n",
        "skills/minutes/SKILL.md",
        "---\nname: minutes\ndescription: About minutes.\ntriggers: [meeting]\n---\n",
    );
}

#[test]
fn a_skill_that_was_alone_with_its_name_hears_of_a_rival() {
    assert_edit_brings(
        "duplicate-name",
        "-- skills/tides/ --\n-- skills/waves/ --\n",
        "skills/waves/SKILL.md",
        "---\nname: tides\ndescription: About waves.\n---\n",
    );
}

#[test]
fn one_dead_link_among_a_pages_contents_is_found() {
    let skill = |last: &str| {
        format!(
            "-- skills/tides/ --\n---\n- [Ebb](#ebb-tide)\n- [Flood](#{last})\n\n## Ebb tide\n\n## Flood tide\n"
        )
    };

    check(&skill("flood-tide"), &[]);
    assert_eq!(Tree::new(&skill("flood-tied")).findings().len(), 1);
}

#[test]
fn a_fence_in_the_frontmatter_hides_no_heading() {
    let skill = "-- skills/tides/ --\nnotes: |\n  ```\n---\n[Ebb](#ebb)\n\n## Ebb\n";
    let page = "-- skills/tides/references/ports.md --\nSee [the ebb](../SKILL.md#ebb).\n";

    let found = Tree::new(&format!("{skill}{page}")).findings();
    assert!(found.iter().all(|finding| !finding.contains("dead-anchor")), "{found:?}");
}

#[test]
fn a_subagent_is_read_to_its_end_where_a_host_misses_the_closing_fence() {
    let tree = Tree::new("");
    tree.write(".gemini/agents/pilot.md", "---\nname: pilot\ndescription: Steers.\n---\rMore\n---\n");
    assert_eq!(tree.findings(), [""; 0]);

    tree.write(".gemini/agents/pilot.md", "---\ndescription: Steers.\n---\nMore\n");
    assert_eq!(tree.findings().len(), 1);
}

#[test]
fn an_endless_path_or_line_hides_no_other_dead_link() {
    let (deep, long) = ("scripts/".repeat(20_000), "Ebb and flow. ".repeat(1000));
    let tree = Tree::new(&format!(
        "-- skills/tides/SKILL.md --\n---\nname: tides\ndescription: About tides.\n---\n\
         See [it]({deep}a.md).\n\n{long}See [the table](references/table.md). {long}\n"
    ));

    let findings = tree.findings();
    let missing = Vec::from_iter(findings.iter().filter(|finding| finding.contains("missing-file")));
    assert!(matches!(missing[..], [only] if only.contains("references/table.md")), "{missing:?}");
}

#[test]
fn a_path_deeper_than_any_listing_lies_in_the_deepest_skill() {
    let folder = format!("{}tides", "a/".repeat(MAX_FOLDERS_DEEP - 1));
    let workspace = Tree::new(&format!("-- {folder}/ --\n")).open(Mode::Once);
    let view = View::untracked(workspace.index());

    let skill = view.skills().next().expect("it is just within the limit");
    for depth in [0, 1, 500] {
        let file = format!("{folder}/{}notes.md", "b/".repeat(depth));
        let file = WorkspacePath::new(&file);

        assert_eq!(view.skill_around(file), Some(skill), "{depth}");
        assert_eq!(within_reach(file).parent().as_str(), folder);
    }
}
