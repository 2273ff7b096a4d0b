//! A move changes nothing else, by git's own word.

use std::fs;

use serde_json::json;

use crate::support::Scratch;
use crate::support::client::{Client, uri};
use crate::support::git::{committed, git};

const SKILL: &str = "skills/tides/SKILL.md";
const TEXT: &str = "---\nname: tides\ndescription: Looks up tides.\n---\n";
const SECRET: &str = "skills/tides/auth.json";

fn repository(files: &[(&str, &str)]) -> Scratch {
    let scratch = Scratch::empty();
    scratch.write(SKILL, TEXT);
    files.iter().for_each(|(file, text)| scratch.write(file, text));
    committed(scratch)
}

/// What `git add --all` would leave in the index.
fn seen(scratch: &Scratch) -> Vec<String> {
    git(scratch, "add --all");
    let mut files: Vec<String> = git(scratch, "ls-files").lines().map(String::from).collect();
    files.sort();
    files
}

#[track_caller]
fn assert_refused(scratch: &Scratch, new: &str, cause: &str) {
    let before = git(scratch, "status --short --ignored");
    let run = scratch.run(&["rename", "tides", new]);

    assert!(run.code == 2 && run.stderr.contains(cause), "{cause}: {}{}", run.stdout, run.stderr);
    assert_eq!(git(scratch, "status --short --ignored"), before);
}

#[test]
fn git_sees_the_same_files_after_a_rename() {
    let cases = [
        (".gitignore", "**/tides/auth.json"),
        (".gitignore", "skills/tides/auth.json\r\n"),
        (".gitignore", "/skills/ti*/**/*.json\n"),
        (".gitignore", "*/tides/*\n!*/tides/SKILL.md\n"),
        (".gitignore", "skills/*\n!skills/tides/\nauth.json\n"),
        ("skills/.gitignore", "tides/auth.json\n"),
        ("skills/tides/.gitignore", "/auth.json\n"),
    ];

    for (file, rules) in cases {
        let neighbours = ["skills/old/tides/auth.json", "skills/old/ebb/auth.json"];
        let scratch = repository(&[(file, rules), (SECRET, "1"), (neighbours[0], "2"), (neighbours[1], "3")]);
        let mut expected: Vec<_> =
            seen(&scratch).iter().map(|it| it.replace("skills/tides", "skills/ebb")).collect();
        expected.sort();

        scratch.succeeds(&["rename", "tides", "ebb"]);
        assert_eq!(seen(&scratch), expected, "{rules}");
        assert!(!expected.contains(&"skills/ebb/auth.json".into()));
    }
}

#[test]
fn rules_follow_though_no_file_here_matches_them() {
    let attributes = "**/tides/*.key filter=crypt\n";
    let scratch =
        repository(&[(".gitignore", "**/tides/auth.json\r\n*.log\r\n"), (".gitattributes", attributes)]);
    scratch.succeeds(&["rename", "tides", "ebb"]);

    assert_eq!(scratch.read(".gitignore"), "**/tides/auth.json\r\n/skills/ebb/auth.json\r\n*.log\r\n");
    assert!(git(&scratch, "check-attr filter skills/ebb/a.key").contains("crypt"));
}

#[test]
fn an_ignored_skill_and_an_ignored_link_stay_ignored() {
    let scratch = repository(&[(".gitignore", "mine/\n**/.claude/skills/tides\n")]);
    scratch.write(".claude/skills/mine/SKILL.md", &TEXT.replace("tides", "mine"));
    std::os::unix::fs::symlink("../../skills/tides", scratch.root.join(".claude/skills/tides")).unwrap();

    scratch.succeeds(&["rename", "mine", "own"]);
    scratch.succeeds(&["rename", "tides", "ebb"]);
    assert_eq!(seen(&scratch), [".gitignore", "skills/ebb/SKILL.md"]);
}

#[test]
fn a_rule_that_is_not_ours_to_change_stops_the_rename_until_it_covers_the_new_path() {
    for (file, cause) in [(".git/info/exclude", "info/exclude:1"), ("../.config/git/ignore", "git/ignore:1")]
    {
        let scratch = repository(&[]);
        scratch.write(SECRET, "1");
        scratch.write(file, "**/tides/auth.json\n");
        assert_refused(&scratch, "ebb", cause);

        scratch.write(file, "auth.json\n");
        scratch.succeeds(&["rename", "tides", "ebb"]);
        assert_eq!(seen(&scratch), ["skills/ebb/SKILL.md"]);
    }
}

#[test]
fn no_file_becomes_ignored() {
    let scratch = repository(&[(".gitignore", "out/\n*.log\n"), ("skills/tides/sample.log", "1")]);
    assert_refused(&scratch, "out", "`out/` at .gitignore:1");

    git(&scratch, "add --force skills/tides/sample.log");
    assert_refused(&scratch, "ebb", "`*.log` at .gitignore:2");
}

#[test]
fn no_submodule_or_work_tree_is_broken() {
    let scratch = repository(&[]);
    git(&scratch, "worktree add --detach --no-checkout skills/tides/next");
    assert_refused(&scratch, "ebb", "`skills/tides/next` is a work tree");

    let scratch = repository(&[]);
    git(&scratch, &format!("update-index --add --cacheinfo 160000,{},skills/tides/lib", "1".repeat(40)));
    assert_refused(&scratch, "ebb", "`skills/tides/lib` is a git submodule");
}

#[test]
fn what_cannot_be_read_is_not_half_renamed() {
    let wide = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    let cases = [
        (SKILL, wide(TEXT)),
        (SKILL, [TEXT.as_bytes(), b"\0"].concat()),
        (SKILL, [TEXT.as_bytes(), b"mar\xe9e"].concat()),
        (SKILL, b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 50\n".into()),
        (SKILL, b"---\ntitle: &own tides\nname: *own\n---\n".into()),
        ("skills/RESOLVER.md", wide("| Trigger | Skill |\n|---|---|\n| \"high water\" | tides |\n")),
    ];

    for (file, bytes) in cases {
        let scratch = repository(&[]);
        fs::write(scratch.root.join(file), bytes).unwrap();
        assert_refused(&scratch, "ebb", file);
    }
}

#[test]
fn a_name_in_broken_frontmatter_follows_or_stops_the_rename() {
    let texts = [
        "\n---\nname: tides\n---\n",
        "---\nname: tides\ndescription: Never closed.\n",
        "---\nname: \"tides\ndescription: Use when: high.\n---\n",
        "---\nname: tides\nname: tides\n---\n",
        "---\nname: >-\n  tides\n---\n",
        "---\nname: [tides]\n---\n",
        "---\rname: tides\r---\r",
    ];

    for text in texts {
        let scratch = repository(&[(SKILL, text)]);
        match scratch.run(&["rename", "tides", "ebb"]).code {
            0 => assert!(!scratch.read("skills/ebb/SKILL.md").contains("tides"), "{text}"),
            _ => assert_eq!(scratch.read(SKILL), text),
        }
    }
}

#[test]
fn a_fix_that_would_hide_a_file_is_not_made_and_says_why() {
    let scratch = repository(&[(".gitignore", "skills/knots/SKILL.md\n")]);
    scratch.write("skills/knots/skill.md", &TEXT.replace("tides", "knots"));
    for name in ["berths", "charts"] {
        scratch.write(&format!("skills/{name}/skill.md"), &TEXT.replace("tides", name));
    }

    let said = scratch.run(&["check", "--fix"]).stderr;
    assert!(
        said.contains("would ignore it as `skills/knots/SKILL.md`") && said.contains("Fixed 2 files"),
        "{said}"
    );
    assert!(scratch.root.join("skills/knots/skill.md").exists());
}

#[test]
fn an_editor_is_told_the_cause() {
    let scratch = repository(&[(SKILL, &TEXT.replace("name: tides", "name: ebb"))]);
    scratch.write(SECRET, "1");
    scratch.write(".git/info/exclude", SECRET);
    let capabilities = json!({
        "workspace": { "workspaceEdit": { "documentChanges": true, "resourceOperations": ["rename"] } },
        "textDocument": {
            "codeAction": {
                "codeActionLiteralSupport": { "codeActionKind": { "valueSet": [] } },
                "dataSupport": true,
                "resolveSupport": { "properties": ["edit"] },
            },
        },
    });
    let mut client =
        Client::with(&scratch, json!({ "rootUri": uri(&scratch.root), "capabilities": capabilities }));
    client.shows(SKILL, "name-mismatch");

    let mut rename = client.position(SKILL, [1, 7]);
    rename["newName"] = "flood".into();
    let action =
        client.actions(SKILL, 1).into_iter().find(|it| it["title"].to_string().contains("its folder"));

    for (method, params) in [("textDocument/rename", rename), ("codeAction/resolve", action.unwrap())] {
        let answer = client.ask(method, params).to_string();
        assert!(answer.contains("git ignores `skills/tides/auth.json`"), "{answer}");
    }

    // The user's own move cannot be refused.
    let [old, new] = ["skills/tides", "skills/ebb"].map(|folder| uri(&scratch.root.join(folder)));
    client.request("workspace/willRenameFiles", json!({ "files": [{ "oldUri": old, "newUri": new }] }));
    client
        .until("a warning", |client| client.seen.iter().any(|it| it.to_string().contains("Check this move")));
}

#[test]
fn changes_that_git_overlooks_are_not_exposed() {
    for flag in ["--skip-worktree", "--assume-unchanged"] {
        let scratch = repository(&[(SECRET, "{}")]);
        git(&scratch, &format!("update-index {flag} {SECRET}"));
        scratch.write(SECRET, "mine");
        assert_refused(&scratch, "ebb", &format!("`{SECRET}` is marked `{flag}`"));
    }
}

#[test]
fn a_file_that_was_added_by_force_is_refused_by_the_line_that_is_there() {
    let scratch = repository(&[(".gitignore", "**/tides/auth.json\n"), (SECRET, "{}")]);
    git(&scratch, &format!("add --force {SECRET}"));
    assert_refused(&scratch, "ebb", "`**/tides/auth.json` at .gitignore:1");

    scratch.write(".gitignore", &format!("**/tides/auth.json\n!{SECRET}\n"));
    scratch.succeeds(&["rename", "tides", "ebb"]);
    assert!(seen(&scratch).contains(&"skills/ebb/auth.json".into()));
}
