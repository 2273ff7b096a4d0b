//! Commands that change a tree, when they meet each other, a signal or a file that they may not write.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Stdio};

use super::skill;
use crate::support::Scratch;

const RESOLVER: &str = "skills/RESOLVER.md";

fn routed(target: &str) -> Scratch {
    let scratch = Scratch::empty();
    scratch.write("skillsight.toml", "");
    scratch.write(RESOLVER, &format!("| Trigger | Skill |\n|---|---|\n| \"high water\" | `{target}` |\n"));
    scratch
}

fn start(scratch: &Scratch, arguments: &[&str]) -> Child {
    scratch.command(arguments).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
}

#[test]
fn writers_at_once_each_keep_their_row() {
    let scratch = routed("skills/tides/SKILL.md");
    scratch.write("skills/tides/SKILL.md", &skill("tides", ""));
    let names = ["anchor", "bilge", "cleat", "davit", "ensign", "fender"];
    let (strays, added) = names.split_at(2);

    for name in strays {
        scratch
            .write(&format!("skills/{name}/SKILL.md"), &skill(name, &format!("triggers: [find the {name}]")));
    }
    let fix = |name: &&str| {
        start(&scratch, &["check", "--unsafe-fixes", "--allow-dirty", &format!("skills/{name}")])
    };
    let new = |name: &&str| {
        start(
            &scratch,
            &[
                "new",
                name,
                "--description",
                name,
                "--triggers",
                &format!("find the {name}"),
                "--lang",
                "none",
            ],
        )
    };

    let running: Vec<Child> = strays.iter().map(fix).chain(added.iter().map(new)).collect();
    for mut command in running {
        assert!(command.wait().unwrap().success());
    }

    let resolver = scratch.read(RESOLVER);
    assert!(names.iter().all(|name| resolver.matches(&format!("skills/{name}/")).count() == 1), "{resolver}");
}

#[test]
fn a_read_only_resolver_stops_the_fixes_to_other_files_too() {
    let scratch = routed("skills/sea/tides/SKILL.md");
    scratch.write("skills/tides/SKILL.md", &skill("Tides", ""));
    fs::set_permissions(scratch.root.join(RESOLVER), fs::Permissions::from_mode(0o444)).unwrap();

    let run = scratch.run(&["check", "--unsafe-fixes", "--allow-dirty"]);

    assert_eq!(run.code, 2);
    assert!(
        run.stderr.contains("RESOLVER.md cannot be changed: it is read-only; nothing was written"),
        "{}",
        run.stderr
    );
    assert_eq!(scratch.read("skills/tides/SKILL.md"), skill("Tides", ""));
}

#[test]
fn after_a_signal_add_has_written_all_or_nothing_and_can_be_run_again() {
    const FILES: usize = 300;

    for signal in [libc::SIGINT, libc::SIGKILL] {
        let scratch = routed("skills/tides/SKILL.md");
        scratch.write("skills/tides/SKILL.md", &skill("tides", ""));
        scratch.write("build/charts/SKILL.md", &skill("charts", "triggers: [show the chart]"));
        (0..FILES).for_each(|n| scratch.write(&format!("build/charts/assets/{n}.txt"), "depths"));

        let (mut add, pending) =
            (start(&scratch, &["add", "build/charts"]), scratch.root.join(".skillsight-pending"));
        while !pending.exists() && add.try_wait().unwrap().is_none() {
            std::thread::yield_now();
        }
        if add.try_wait().unwrap().is_none() {
            // SAFETY: the id is that of our own child, which has not been waited for.
            unsafe { libc::kill(add.id() as libc::pid_t, signal) };
        }
        add.wait().unwrap();

        assert!(signal == libc::SIGKILL || !pending.exists());
        scratch.succeeds(&["recover"]);
        assert_eq!(scratch.run(&["check"]).code, 0);
        if !scratch.root.join("skills/charts").exists() {
            scratch.succeeds(&["add", "build/charts"]);
        }

        assert_eq!(scratch.root.join("skills/charts/assets").read_dir().unwrap().count(), FILES);
        assert_eq!(scratch.read(RESOLVER).matches("skills/charts/").count(), 1);
        assert!(!pending.exists());
    }
}

#[test]
fn a_name_fix_leaves_other_peoples_data() {
    let (scratch, resume) = (Scratch::empty(), r#"{"job": "Designer", "skills": ["Design"]}"#);
    scratch.write("skills/design/SKILL.md", &skill("Design", ""));
    scratch.write("site/resume.json", resume);

    scratch.succeeds(&["check", "--unsafe-fixes", "--allow-dirty"]);

    assert!(scratch.read("skills/design/SKILL.md").contains("name: design"));
    assert_eq!(scratch.read("site/resume.json"), resume);
}
