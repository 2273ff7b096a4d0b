use super::{capped, finish, skill};
use crate::support::Scratch;

const MIB: usize = 1 << 20;
const SKILL: &str = "skills/a/SKILL.md";

/// What `check` says of a tree with this file, having also found the fault in its neighbour.
#[track_caller]
fn checked(file: &str, text: &str) -> String {
    let scratch = Scratch::empty();
    scratch.write("skills/b/SKILL.md", "bare");
    scratch.write(file, text);
    let said = finish(capped(&scratch, &["check"], None)).stdout;
    assert!(said.contains("skills/b/SKILL.md"), "{said}");
    said
}

#[test]
fn a_file_larger_than_memory_is_refused() {
    let scratch = Scratch::empty();
    scratch.write(SKILL, "");
    std::fs::File::create(scratch.root.join(SKILL)).unwrap().set_len(1 << 30).unwrap();
    assert!(finish(capped(&scratch, &["check"], None)).stdout.contains("larger than 8 MiB"));
}

#[test]
fn deep_nesting_is_refused() {
    for (file, text) in [
        (SKILL, skill("a", &format!("x: {}", "[".repeat(MIB)))),
        (SKILL, skill("a", "") + &">".repeat(MIB)),
        ("skills/skill-rules.json", "[".repeat(MIB)),
        ("skills/resolver.yaml", "- ".repeat(MIB / 2)),
    ] {
        assert!(checked(file, &text).contains("nested more than 128"), "{file}");
    }
    assert!(checked(&format!("{}SKILL.md", "d/".repeat(140)), "").contains("128 folders deep"));
}

#[test]
fn an_alias_bomb_is_not_expanded() {
    let levels: String =
        (1..40).map(|n| format!("a{n}: &a{n} [{}]\n", format!("*a{}, ", n - 1).repeat(9))).collect();
    let said =
        checked(SKILL, &skill("a", &format!("a0: &a0 [tide]\n{levels}triggers: *a39\nmutating: maybe")));
    assert!(said.contains("mutating: maybe"), "{said}");
}

#[test]
fn a_line_of_a_megabyte_is_checked_to_its_end() {
    for filler in ["word ", "[", "*a ", "é/"] {
        let said = checked(
            SKILL,
            &(skill("a", "") + &filler.repeat(MIB / filler.len()) + " [x](references/gone.md)"),
        );
        assert!(said.contains("`references/gone.md`") && said.len() < 5000, "{filler}");
    }
}

#[test]
fn thousands_of_findings_on_one_long_line_are_all_placed() {
    let links: String = (0..5000).map(|n| format!(" [x](references-{n:04}.md)")).collect();
    let said = checked(SKILL, &(skill("a", "") + &"é".repeat(MIB / 2) + &links));
    assert_eq!(said.matches("[missing-file]").count(), 5000);
    assert!(said.contains(&format!("{SKILL}:6:{}", MIB / 2 + 4999 * 24 + 6)));
}

#[test]
fn a_row_with_thousands_of_dead_targets_has_a_finding_for_each() {
    let targets: Vec<String> = (0..20_000).map(|n| format!("`skills/s{n}/SKILL.md`")).collect();
    let table = format!("| Trigger | Skill |\n|---|---|\n| \"high tide\" | {} |\n", targets.join(" + "));
    assert_eq!(checked("skills/RESOLVER.md", &table).matches("[dead-route]").count(), 20_000);
}
