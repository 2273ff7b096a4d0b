//! Trees as another system checked them out, which must give the same results on this one.

use std::fs;
use std::path::Path;

use crate::support::Scratch;
use crate::support::client::Client;

fn to_crlf(folder: &Path) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            to_crlf(&path);
        } else {
            fs::write(&path, fs::read_to_string(&path).unwrap().replace('\n', "\r\n")).unwrap();
        }
    }
}

#[test]
fn crlf_gives_the_same_findings_and_the_same_fixes() {
    let (plain, crlf) = (Scratch::demo(), Scratch::demo());
    to_crlf(&crlf.root);
    let findings = |scratch: &Scratch| scratch.run(&["check", "--verbose", "--format", "concise"]).stdout;

    let before = findings(&plain);
    assert_eq!(findings(&crlf), before);

    for scratch in [&plain, &crlf] {
        scratch.run(&["check", "--fix", "--unsafe-fixes", "--allow-dirty"]);
    }
    assert_ne!(findings(&plain), before);
    for file in ["skills/RESOLVER.md", "skills/rollback/SKILL.md"] {
        assert_eq!(crlf.read(file), plain.read(file).replace('\n', "\r\n"));
    }
}

#[test]
fn no_fix_edits_a_link_that_was_checked_out_as_text_or_a_route_through_one() {
    let files = [
        (
            "AGENTS.md",
            "| Trigger | Skill |\n|---|---|\n| \"high water\" | `.claude/skills/tides/SKILL.md` |\n",
        ),
        ("skills/tides/SKILL.md", "---\nname: tides\ndescription: Looks up tides.\n---\n"),
        (".claude/skills/tides", "../../skills/tides"),
        (".agents/skills/tides/SKILL.md", "../../../skills/tides/SKILL.md"),
    ];
    let scratch = Scratch::empty();
    files.iter().for_each(|(file, text)| scratch.write(file, text));

    let printed =
        scratch.succeeds(&["check", "--fix", "--unsafe-fixes", "--allow-dirty", "--format", "concise"]);
    assert_eq!(printed.matches("is a text file where a link").count(), 2, "{printed}");
    files.iter().for_each(|(file, text)| assert_eq!(scratch.read(file), *text));
}

const COMPOSED: &str = "caf\u{e9}-menu";
const DECOMPOSED: &str = "cafe\u{301}-menu";

fn cafe(on_disk: &str, in_text: &str) -> Scratch {
    let scratch = Scratch::empty();
    scratch.write("skillsight.toml", "");
    scratch.write(
        &format!("skills/{on_disk}/SKILL.md"),
        &format!("---\nname: {in_text}\ndescription: Plans meals.\n---\n"),
    );
    scratch.write(
        "skills/tea/SKILL.md",
        &format!("---\nname: tea\ndescription: Brews tea.\n---\n[Menu](../{in_text}/SKILL.md), or the `{in_text}` skill.\n"),
    );
    scratch.write(
        "skills/RESOLVER.md",
        &format!("| Trigger | Skill |\n|---|---|\n| \"plan a meal\" | `skills/{in_text}/SKILL.md` |\n| \"brew tea\" | `tea` |\n"),
    );
    scratch
}

#[test]
fn a_rename_finds_a_name_however_its_accents_are_encoded() {
    for (on_disk, in_text) in [(COMPOSED, DECOMPOSED), (DECOMPOSED, COMPOSED)] {
        let scratch = cafe(on_disk, in_text);
        scratch.succeeds(&["check", "--strict"]);
        scratch.succeeds(&["rename", in_text, "meal-plan", "--loose"]);

        let expected = cafe("meal-plan", "meal-plan");
        for file in ["skills/meal-plan/SKILL.md", "skills/tea/SKILL.md", "skills/RESOLVER.md"] {
            assert_eq!(scratch.read(file), expected.read(file));
        }
    }
}

#[test]
fn a_link_leads_to_the_file_as_it_is_stored() {
    for (on_disk, in_text) in [(COMPOSED, DECOMPOSED), (DECOMPOSED, COMPOSED)] {
        let scratch = cafe(on_disk, in_text);
        let mut client = Client::start(&scratch);

        let found =
            client.request("textDocument/definition", client.position("skills/tea/SKILL.md", [4, 12]));
        let stored = client.document(&format!("skills/{on_disk}/SKILL.md"));
        assert_eq!(found[0]["uri"], stored["uri"], "{found}");
    }
}
