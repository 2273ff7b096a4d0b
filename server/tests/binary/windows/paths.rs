//! Drive letters, backslashes, and names in any case.

use super::{BROKEN, SOUND, TIDES, findings, harbour};

#[test]
fn every_spelling_of_a_path_names_the_same_skill() {
    let scratch = harbour(BROKEN);
    scratch.write("skills/other/SKILL.md", "# Left out by the path");
    let absolute = scratch.root.join("skills").join("tides").display().to_string();
    let (drive, rest) = absolute.split_at(2);

    for path in [
        r"skills\tides",
        r".\skills\tides\SKILL.md",
        r"skills\other\..\tides\",
        r"SKILLS\Tides",
        r"skills\tides\skill.MD",
        &absolute,
        &absolute.replace('\\', "/"),
        &format!("{}{rest}", drive.to_lowercase()),
        &absolute.to_uppercase(),
        &format!(r"\\?\{absolute}"),
        &format!(r"{drive}skills\tides"),
        rest,
    ] {
        assert_eq!(findings(&scratch, &[path]), ["skills/tides/SKILL.md frontmatter-syntax"], "{path}");
    }
}

#[test]
fn a_skill_is_chosen_by_a_path_with_backslashes() {
    let scratch = harbour(SOUND);
    scratch.succeeds(&["rename", r".\skills\tides\", "almanac"]);
    assert_eq!(scratch.read("skills/almanac/SKILL.md"), SOUND.replace("name: tides", "name: almanac"));
}

#[test]
fn a_path_that_opens_only_where_case_is_ignored_is_reported() {
    let scratch = harbour(&format!("{SOUND}Read [the ports](references/Ports.md).\n"));
    scratch.write("skills/tides/references/ports.md", "# Ports\n");
    scratch
        .write("AGENTS.md", "| Trigger | Skill |\n|---|---|\n| \"high water\" | `skills/Tides/SKILL.md` |\n");

    assert_eq!(findings(&scratch, &[]), ["AGENTS.md dead-route", "skills/tides/SKILL.md missing-file"]);
}

#[test]
fn a_folder_is_not_in_the_way_of_its_own_name_in_other_capitals() {
    let scratch = harbour(SOUND);
    scratch.write("skills/Wind/SKILL.md", &SOUND.replace("name: tides", "name: Wind"));

    // Wine 8 accepts such a move but keeps the old capitals, so the folder's name cannot be checked.
    scratch.succeeds(&["rename", "Wind", "wind"]);
    assert_eq!(scratch.read("skills/wind/SKILL.md"), SOUND.replace("name: tides", "name: wind"));
}

#[test]
fn a_name_that_is_taken_in_another_case_is_refused() {
    let scratch = harbour(SOUND);
    scratch.write("skills/Wind/notes.md", "Mine.\n");

    let run = scratch.run(&["rename", "tides", "wind"]);
    assert!(run.code == 2 && run.stderr.contains("exists"), "{}", run.stderr);
    assert_eq!((scratch.read(TIDES), scratch.read("skills/Wind/notes.md")), (SOUND.into(), "Mine.\n".into()));
}

#[test]
fn a_path_of_more_than_260_characters_is_inside_the_workspace() {
    let scratch = harbour(SOUND);
    let deep = format!("skills/{}wind/SKILL.md", "a-folder-with-a-long-name/".repeat(10));
    scratch.write(&deep, &BROKEN.replace("tides", "wind"));

    assert_eq!(findings(&scratch, &[]), [format!("{deep} frontmatter-syntax")]);
    scratch.succeeds(&["check", "--fix"]);
    assert_eq!(findings(&scratch, &[]), [""; 0]);
}
