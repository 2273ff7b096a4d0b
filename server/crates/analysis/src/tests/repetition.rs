//! Similar skills and repeated passages.

use crate::testing::{Tree, check};

const FIRST_LINE: &str =
    "Before you answer, read the calendar again, since an invitation may have arrived in the meantime.";
const REST: &str =
    "Give every time in the reader's own zone, name the room and the floor, and say who has not yet replied,
so that nobody walks to an empty room. When two meetings collide, put the one with outside guests first.";

/// Skills share passages only in a catalog with a resolver.
const ROUTES: &str = "-- skills/RESOLVER.md --\n| Trigger | Skill |\n|-|-|\n| \"alpha\" | `skills/a/SKILL.md` |\n| \"bravo\" | `skills/b/SKILL.md` |\n";

fn skill(name: &str, body: &str) -> String {
    format!("-- skills/{name}/ --\n---\n## Times\n\n{body}\n")
}

fn passage() -> String {
    format!("{FIRST_LINE}\n{REST}")
}

#[test]
fn similar_skills_are_found_and_variants_are_not() {
    let described =
        |name: &str, description: &str| format!("-- skills/{name}/ --\ndescription: {description}\n");
    let pair = |a, b| [a, b].map(|(name, description)| described(name, description)).concat();
    let both = ["info similar-skill skills/a-one/SKILL.md: a-one", "info similar-skill skills/b/SKILL.md: b"];
    check(
        &pair(
            ("a-one", "Files travel receipts and claims the expenses."),
            ("b", "Filing a claim for each travel expense receipt."),
        ),
        &both,
    );

    check(&pair(("a-one", "整理出差发票并提交报销申请"), ("b", "整理出差发票，然后提交报销申请")), &both);
    check(
        &pair(
            ("go-tests", "Writes table tests, mocks and benchmarks for Go."),
            ("rust-tests", "Writes table tests, mocks and benchmarks for Rust."),
        ),
        &[],
    );

    check(
        &pair(
            ("a", "Books rooms. Not for filing travel expense receipts or claims."),
            ("b", "Files travel expense receipts or claims."),
        ),
        &[],
    );

    check(
        &pair(("csv-to-json", "Converts CSV files to JSON."), ("json-to-csv", "Converts JSON files to CSV.")),
        &[],
    );

    for clause in ["Don’t use for", "Not intended for", "Do not use for money, e.g. For"] {
        let described = format!("Books rooms. {clause} filing travel expense receipts or claims.");
        let files = format!(
            "-- skills/a/ --\ndescription: {described}\n-- skills/b/ --\ndescription: Files travel expense receipts or claims."
        );
        check(&files, &[]);
    }

    assert_eq!(
        Tree::new(&pair(("review-code", "One thing."), ("code-reviews", "Quite another."))).findings().len(),
        2
    );
}

#[test]
fn a_passage_is_found_rewrapped_or_edited_but_not_in_code_or_mirrors() {
    let edited = format!("{FIRST_LINE}\n{}", REST.replace("floor", "building").replace(", ", ",\n"));
    let found = ["a", "b"].map(|name| format!("info duplicate-block skills/{name}/SKILL.md: {FIRST_LINE}"));
    check(&(skill("a", &passage()) + &skill("b", &edited) + ROUTES), &[&found[0], &found[1]]);
    check(&(skill("a", FIRST_LINE) + &skill("b", FIRST_LINE) + ROUTES), &[]);
    check(&(skill("a", &passage()) + &skill("b", &format!("```\n{}\n```", passage())) + ROUTES), &[]);
    check(&(skill("a", &passage()) + &skill("a", &passage()).replace("skills/", "plugin/skills/")), &[]);
}
