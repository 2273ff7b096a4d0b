use std::fs;

use crate::support::Scratch;
use crate::support::git::git;

const QUOTABLE: &str = "skills/rollback/SKILL.md";

#[test]
fn diff_only_shows() {
    let scratch = Scratch::demo();
    let before = scratch.read(QUOTABLE);
    let run = scratch.run(&["check", "--diff"]);

    assert!(
        run.code == 1 && run.stdout.contains("+description: \"Restores") && !run.stdout.contains("RESOLVER"),
        "{}",
        run.stdout
    );
    assert_eq!(scratch.read(QUOTABLE), before);
}

#[test]
#[cfg_attr(windows, ignore = "Wine has no git")]
fn unsafe_fixes_need_git_to_hold_the_old_text() {
    let scratch = Scratch::demo();
    git(&scratch, "init");
    git(&scratch, "add .");

    let dirty = scratch.read("skills/RESOLVER.md") + "\nUnsaved thought.\n";
    scratch.write("skills/RESOLVER.md", &dirty);
    let run = scratch.run(&["check", "--fix", "--unsafe-fixes"]);

    assert!(run.stderr.contains("skills/RESOLVER.md was left"), "{}", run.stderr);
    assert_eq!(scratch.read("skills/RESOLVER.md"), dirty);
    assert!(scratch.read(QUOTABLE).contains("(references/checklist.md)"));

    scratch.run(&["check", "--fix", "--unsafe-fixes", "--allow-dirty"]);
    assert!(scratch.read("skills/RESOLVER.md").contains("room-booking"));
    assert_eq!(scratch.run(&["check", "--diff", "--unsafe-fixes"]).code, 0);
}

#[cfg(unix)]
#[test]
fn a_fix_keeps_mode_links_and_encoding_and_stays_inside_the_root() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let scratch = Scratch::empty();
    let text = |quote: &str| {
        let text = format!("\u{feff}---\r\nname: a\r\ndescription: {quote}Café: open{quote}\r\n---\r\n");
        text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>()
    };

    scratch.write("skills/a/notes.txt", "");
    scratch.write("skillsight.toml", "rules = { file-encoding = \"off\" }");
    scratch.write("../b/SKILL.md", "---\nname: b\ndescription: Use when: away\n---\n");

    let real = scratch.root.join("a.md");
    fs::write(&real, text("")).unwrap();
    fs::set_permissions(&real, fs::Permissions::from_mode(0o750)).unwrap();
    symlink("../../a.md", scratch.root.join("skills/a/SKILL.md")).unwrap();
    symlink("../../b", scratch.root.join("skills/b")).unwrap();
    scratch.run(&["check", "--fix"]);

    assert_eq!(fs::read(&real).unwrap(), text("\""));
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o750);
    assert!(
        scratch.root.join("skills/a/SKILL.md").is_symlink() && !scratch.read("../b/SKILL.md").contains('"')
    );
}

#[test]
fn a_file_that_is_not_valid_text_is_reported_and_left_alone() {
    let (scratch, bytes) = (Scratch::empty(), b"---\nname: a\ndescription: Caf\xe9: open\n---\n");
    scratch.write("skills/a/SKILL.md", "");
    fs::write(scratch.root.join("skills/a/SKILL.md"), bytes).unwrap();

    let run = scratch.run(&["check", "--unsafe-fixes", "--allow-dirty"]);
    assert!(
        run.code == 1 && run.stdout.contains("file-encoding") && run.stdout.contains("frontmatter-syntax"),
        "{}",
        run.stdout
    );
    assert_eq!(fs::read(scratch.root.join("skills/a/SKILL.md")).unwrap(), bytes);
}

#[test]
fn two_orphans_never_get_one_phrase_and_the_one_left_is_named() {
    let scratch = Scratch::empty();
    scratch.write(
        "skills/RESOLVER.md",
        "| Trigger | Skill |\n|---|---|\n| \"high water\" | `skills/tides/SKILL.md` |\n",
    );
    for (name, description) in [
        ("tides", "Tides."),
        ("bends", "Use when tying sailing knots."),
        ("hitches", "Ropework. Use when tying sailing knots."),
    ] {
        scratch.write(
            &format!("skills/{name}/SKILL.md"),
            &format!("---\nname: {name}\ndescription: {description}\n---\n"),
        );
    }

    let run = scratch.run(&["check", "--unsafe-fixes", "--allow-dirty"]);

    assert_eq!(scratch.read("skills/RESOLVER.md").matches("tying sailing knots").count(), 1);
    assert!(run.stderr.contains("skills/hitches/SKILL.md got no route"), "{}", run.stderr);
}
