use std::ffi::OsStr;
use std::fs::{self, Permissions};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::process::CommandExt;
use std::process::Command;

use serde_json::json;

use super::{capped, finish, skill};
use crate::support::Scratch;
use crate::support::client::{Client, uri};

fn file(n: usize) -> String {
    format!("skills/s{n}/SKILL.md")
}

#[test]
fn loops_special_files_and_odd_names_cost_only_themselves() {
    let scratch = Scratch::empty();
    scratch.write("skills/bare/SKILL.md", "bare");
    let skills = scratch.root.join("skills");
    let odd = skills.join(OsStr::from_bytes(b"caf\xe9"));

    for folder in [&skills.join("fifo"), &skills.join("device"), &odd] {
        fs::create_dir(folder).unwrap();
    }

    fs::write(odd.join("SKILL.md"), skill("cafe", "")).unwrap();
    fs::write(skills.join("bare").join(OsStr::from_bytes(b"\xff.md")), "").unwrap();
    assert!(Command::new("mkfifo").arg(skills.join("fifo/SKILL.md")).status().unwrap().success());

    for (link, target) in
        [("device/SKILL.md", "/dev/zero"), ("bare/up", ".."), ("x", "y"), ("y", "x"), ("z", "z")]
    {
        symlink(target, skills.join(link)).unwrap();
    }

    let said = finish(capped(&scratch, &["check"], None)).stdout;
    for part in [
        "fifo/SKILL.md` cannot be checked: it is not a regular file",
        "device/SKILL.md",
        "not UTF-8",
        "4 errors",
    ] {
        assert!(said.contains(part), "{part}: {said}");
    }

    let mut client = Client::start(&scratch);
    client.shows("skills/fifo/SKILL.md", "input-limit");
    client.shows("skills/bare/SKILL.md", "frontmatter-missing");
}

#[test]
fn what_cannot_be_read_is_named() {
    let scratch = Scratch::empty();
    (0..4).for_each(|n| scratch.write(&file(n), &format!("bare {n}")));
    // The last can be listed, but not entered.
    let modes = [("skills/s0", 0), ("skills/s1/SKILL.md", 0), ("skills/s3", 0o444)];
    let set_modes = |more: u32| {
        for (path, mode) in modes {
            fs::set_permissions(scratch.root.join(path), Permissions::from_mode(mode | more)).unwrap();
        }
    };
    set_modes(0);
    let said = finish(capped(&scratch, &["check"], None)).stdout;
    set_modes(0o700);

    let refusals = said.matches("cannot be read (permission denied)").count();
    assert_eq!(refusals, 3, "as root, this test needs CAP_SETPCAP to make file modes count: {said}");
    assert!(said.contains(&file(2)), "{said}");
}

#[test]
#[ignore = "needs a user namespace, which `unshare --user true` tests for"]
fn when_watches_run_out_the_user_is_told_and_changes_still_arrive() {
    let scratch = Scratch::empty();
    (0..20).for_each(|n| scratch.write(&file(n), &format!("bare {n}")));
    let mut server = scratch.command(&["lsp"]);
    // The limit is set in a user namespace of the server's own, so nothing else feels it.
    let limit = || {
        // SAFETY: it takes no pointers.
        if unsafe { libc::unshare(libc::CLONE_NEWUSER) } != 0 {
            return Err(std::io::Error::last_os_error());
        }
        fs::write("/proc/sys/user/max_inotify_watches", "5")
    };
    // SAFETY: `limit` only makes system calls.
    unsafe { server.pre_exec(limit) };
    let initialize = json!({ "rootUri": uri(&scratch.root), "capabilities": {} });
    let mut client = Client::through(server, &scratch, initialize)
        .expect("this test cannot run: it needs a user namespace with its own limit on watches");

    let warnings =
        |client: &Client| client.seen.iter().filter(|it| it.to_string().contains("limit on watches")).count();
    client.until("a warning", |client| warnings(client) > 0);
    (0..20).for_each(|n| _ = client.shows(&file(n), "frontmatter-missing"));
    (0..20).for_each(|n| scratch.write(&file(n), &skill(&format!("s{n}"), "")));
    (0..20).for_each(|n| client.clears(&file(n), "frontmatter-missing"));
    assert_eq!(warnings(&client), 1);
}

#[test]
fn a_related_location_does_not_keep_the_name_of_a_closed_link() {
    let scratch = Scratch::empty();
    let routes = "| Trigger | Skill |\n|---|---|\n| \"high tide\" | `skills/s0/SKILL.md` |\n";
    scratch.write("AGENTS.md", routes);
    (0..2).for_each(|n| scratch.write(&file(n), &skill(&format!("s{n}"), "")));
    symlink("AGENTS.md", scratch.root.join("CLAUDE.md")).unwrap();

    let mut client = Client::start(&scratch);
    let points_at = |client: &mut Client, name: &str| {
        let is_there = |orphan: &serde_json::Value| orphan["relatedInformation"].to_string().contains(name);
        client.until(name, |client| client.found(&file(1), "orphan-skill").is_some_and(is_there));
    };

    points_at(&mut client, "AGENTS.md");
    client.open("CLAUDE.md", routes);
    points_at(&mut client, "CLAUDE.md");
    client.notify(
        "textDocument/didClose",
        json!({ "textDocument": { "uri": uri(&scratch.root.join("CLAUDE.md")) } }),
    );
    points_at(&mut client, "AGENTS.md");
}

#[test]
fn a_branch_switch_while_typing_ends_in_the_findings_of_the_new_branch() {
    const TYPED: &str = "skills/typed/SKILL.md";
    let scratch = Scratch::empty();
    (0..2000).for_each(|n| scratch.write(&file(n), &format!("bare {n}")));
    scratch.write(TYPED, &skill("typed", "triggers: [high ]"));

    let mut client = Client::start(&scratch);
    client.open(TYPED, &scratch.read(TYPED));
    (0..2000).for_each(|n| _ = client.shows(&file(n), "frontmatter-missing"));

    for n in 0..2000 {
        // As git does it: a file is removed and then made anew.
        fs::remove_dir_all(scratch.root.join(format!("skills/s{n}"))).unwrap();
        match n % 2 {
            0 => scratch
                .write(&file(n), &skill(&format!("s{n}"), if n == 0 { "triggers: [high tide]" } else { "" })),
            _ => scratch.write(&file(n + 2000), &format!("new {n}")),
        }

        client.replace(
            TYPED,
            3,
            [16, if n == 0 { 16 } else { 20 }],
            if n % 2 == 0 { "noon" } else { "tide" },
        );
    }

    (0..2000).for_each(|n| client.clears(&file(n), "frontmatter-missing"));
    (2001..4000).step_by(2).for_each(|n| _ = client.shows(&file(n), "frontmatter-missing"));
    client.shows(&file(0), "trigger-overlap");
}

#[test]
fn folders_that_move_or_go_during_the_scan_are_followed() {
    let scratch = Scratch::empty();
    (0..900).for_each(|n| scratch.write(&file(n), &format!("bare {n}")));
    let folder = |n| scratch.root.join(format!("skills/s{n}"));
    let check = capped(&scratch, &["check"], None);
    let check = std::thread::spawn(|| finish(check));
    let mut client = Client::start(&scratch);

    for n in (0..900).step_by(3) {
        fs::remove_dir_all(folder(n)).unwrap();
        fs::rename(folder(n + 1), folder(n + 1000)).unwrap();
    }

    assert_eq!(check.join().unwrap().code, 1);

    for n in (0..900).step_by(3) {
        client.shows(&file(n + 2), "frontmatter-missing");
        client.shows(&file(n + 1000), "frontmatter-missing");
    }

    for gone in (0..900).filter(|n| n % 3 != 2) {
        client.clears(&file(gone), "frontmatter-missing");
        client.clears(&file(gone), "input-limit");
    }
}

/// `--fix` quotes its description.
fn fixable(n: usize, lines: usize) -> String {
    format!("---\nname: s{n}\ndescription: Use for: number {n}\n---\n{}", "Text.\n".repeat(lines))
}

#[test]
fn a_full_disk_changes_nothing() {
    let scratch = Scratch::empty();
    scratch.write(&file(0), &fixable(0, 1000));
    scratch.write(&file(1), &fixable(1, 1));

    let run = finish(capped(&scratch, &["check", "--fix"], Some(100)));
    assert_eq!(run.code, 2);
    assert!(run.stderr.contains("s0/SKILL.md cannot be changed: it cannot be written"), "{}", run.stderr);
    assert_eq!(scratch.read(&file(0)), fixable(0, 1000));
    assert_eq!(scratch.read(&file(1)), fixable(1, 1));

    for arguments in
        [&["new", "tides", "--description", "Use for tides."][..], &["add", "skillify"], &["pack", "s1"]]
    {
        let run = finish(capped(&scratch, arguments, Some(100)));
        assert!(run.code == 2 && run.stderr.contains("too large"), "{arguments:?}: {}", run.stderr);
    }

    let entries =
        ["", "skills", "skills/s0"].map(|folder| scratch.root.join(folder).read_dir().unwrap().count());
    assert_eq!(entries, [1, 2, 1]);
}

#[test]
fn a_report_that_cannot_be_written_whole_leaves_the_last_one() {
    let scratch = Scratch::demo();
    scratch.succeeds(&["report"]);
    let (last, entries) = (scratch.read("skillsight-report.html"), scratch.root.read_dir().unwrap().count());

    let run = finish(capped(&scratch, &["report"], Some(1000)));
    assert!(run.code == 2 && run.stderr.contains("cannot write `skillsight-report.html`"), "{}", run.stderr);
    assert_eq!(scratch.read("skillsight-report.html"), last);
    assert_eq!(scratch.root.read_dir().unwrap().count(), entries);
}
