//! `add` with a git URL, a repository, a plugin or a marketplace.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

use crate::bundle::{expect, receiver, sender, skill};
use crate::support::git::git;
use crate::support::{Run, Scratch};

/// Returns the repository's URL.
fn commit(tree: &Scratch) -> String {
    git(tree, "init --quiet --initial-branch=main");
    git(tree, "add --all --force");
    git(tree, "commit --quiet --message=Change");
    format!("file://{}", tree.root.display())
}

fn add_command(to: &Scratch, arguments: &[&str]) -> Command {
    let mut command = to.command(&["add"]);
    command.args(arguments).env("GIT_ALLOW_PROTOCOL", "file");
    command
}

fn add(to: &Scratch, arguments: &[&str]) -> Run {
    Run::of(&mut add_command(to, arguments))
}

/// The names that `--list` prints.
#[track_caller]
fn listed(to: &Scratch, arguments: &[&str]) -> String {
    let run = add(to, &[arguments, &["--list"]].concat());
    assert_eq!(run.code, 0, "{}", run.stderr);
    run.stdout.lines().filter_map(|line| line.split(' ').next()).collect::<Vec<_>>().join(" ")
}

fn write_skill(tree: &Scratch, folder: &str) {
    let name = folder.rsplit('/').next().unwrap();
    tree.write(&format!("{folder}/SKILL.md"), &skill(name, &format!("---\nWritten for {}.", folder.len())));
}

#[test]
fn a_url_is_previewed_and_added_like_a_bundle() {
    let (from, to) = (sender(), receiver());
    from.write(".gitignore", "*.csv\n");
    let script = "skills/tides/scripts/tides.py";
    fs::set_permissions(from.root.join(script), fs::Permissions::from_mode(0o755)).unwrap();
    let url = commit(&from);
    write_skill(&from, "skills/uncommitted");

    expect(add(&to, &[&url, "--dry-run"]), 0, "Would add 1 skill");
    assert!(!to.root.join("skills/tides").exists());

    let temporary = tempfile::tempdir().unwrap();
    let index = to.home.path().join("index");
    let mut command = add_command(&to, &[&url]);
    command.env("TMPDIR", temporary.path()).env("GIT_INDEX_FILE", &index);
    expect(Run::of(&mut command), 0, git(&from, "rev-parse HEAD").trim());
    assert!(!index.exists() && fs::read_dir(temporary.path()).unwrap().next().is_none());

    assert!(to.read("skills/resolver.yaml").ends_with("[high water, tide times]\n    skill: tides\n"));
    assert_eq!(to.read("skills/tides/tests/ports.csv"), "Dover\n");
    assert_ne!(fs::metadata(to.root.join(script)).unwrap().permissions().mode() & 0o100, 0);
    expect(to.run(&["check", "--strict"]), 0, "Checked 2 skills");
    expect(add(&to, &[&url]), 1, "skills/tides exists already");

    from.write(script, "def tides():\n    return 7\n");
    git(&from, "commit --quiet --all --message=Change");
    expect(add(&to, &["--update"]), 0, "+    return 7");
    assert!(to.read("skills-lock.json").contains(git(&from, "rev-parse HEAD").trim()));
}

#[test]
fn a_collision_refuses_all_until_the_skill_is_skipped() {
    let (from, to) = (sender(), receiver());
    to.write("skills/lunch/SKILL.md", &skill("lunch", "blocks: [kitchen]\n---"));
    from.write("skills/dinner/SKILL.md", &skill("dinner", "blocks: [kitchen]\n---"));
    let url = commit(&from);

    expect(add(&to, &[&url]), 1, "lane-collision");
    assert!(!to.root.join("skills/tides").exists());
    expect(add(&to, &[&url, "--skip", "diner"]), 2, "no skill `diner`");
    expect(add(&to, &[&url, "--skip", "dinner,tides"]), 2, "no skill is left");
    expect(add(&to, &[&url, "--skip", "dinner"]), 0, "Added 1 skill");
}

#[test]
fn a_ref_and_a_folder_are_named_by_flags_or_by_a_link() {
    let (from, to) = (sender(), receiver());
    let url = commit(&from);
    let first = git(&from, "rev-parse HEAD").trim().to_owned();
    git(&from, "tag --annotate --message=First next");
    git(&from, "switch --quiet --create next/sea");
    write_skill(&from, "more/buoys");
    commit(&from);
    git(&from, "switch --quiet main");
    write_skill(&from, "skills/winds");
    commit(&from);

    assert_eq!(listed(&to, &[&url]), "tides winds");
    assert_eq!(listed(&to, &[&url, "--ref", "next"]), "tides");
    assert_eq!(listed(&to, &[&format!("{url}#{first}")]), "tides");
    assert_eq!(listed(&to, &[&url, "--ref", "next/sea", "--folder", "more"]), "buoys");

    let site = "https://example.invalid/owner/sea";
    git(&to, &format!("config --global 'url.{url}.insteadOf' {site}"));
    assert_eq!(listed(&to, &[&format!("{site}/tree/next/sea/more")]), "buoys");
    assert_eq!(listed(&to, &[&format!("{site}/tree/next/skills")]), "tides");
    assert_eq!(listed(&to, &[&format!("{site}/tree/{first}")]), "tides");
    expect(add(&to, &[&format!("{site}/blob/main/skills/tides/SKILL.md")]), 0, "high water");

    expect(add(&to, &[&format!("{site}/tree/main"), "--ref", "next"]), 2, "names a ref already");
    expect(add(&to, &[&url, "--ref", "absent"]), 2, "absent");
    expect(add(&to, &[&url, "--ref=--all"]), 2, "is not a branch");
    expect(add(&to, &[&url, "--folder", "more"]), 2, "no folder `more`");
    expect(add(&to, &[&url, "--folder", "../.."]), 2, "climbs out");
    expect(add(&to, &[&format!("{url}/absent")]), 2, "`git fetch` failed");
    expect(add(&to, &[from.root.to_str().unwrap(), "--ref", "next"]), 2, "needs a git URL");
    expect(Run::of(add_command(&to, &[&url]).env("PATH", "")), 2, "cannot run `git`");
}

#[test]
fn a_repository_that_is_one_skill_takes_the_skills_name() {
    let (from, to) = (Scratch::empty(), receiver());
    from.write("SKILL.md", &skill("tides", "---"));
    expect(add(&to, &[&commit(&from)]), 0, "create skills/tides/SKILL.md");
    assert_eq!(fs::read_dir(to.root.join("skills/tides")).unwrap().count(), 1);
}

#[test]
fn a_committed_file_is_taken_though_an_ignore_file_matches_it() {
    let from = Scratch::empty();
    from.write("SKILL.md", &skill("tides", "---"));
    from.write(".gitignore", "dist/\n");
    from.write("dist/cli.js", "");
    let url = commit(&from);
    from.write("dist/stray.js", "");

    for source in [&url, from.root.to_str().unwrap()] {
        let run = add(&receiver(), &[source, "--dry-run"]);
        assert!(run.stdout.contains("dist/cli.js") && !run.stdout.contains("stray"), "{}", run.stdout);
    }
}

#[test]
fn what_a_marketplace_does_not_ship_is_named_and_left() {
    let (from, to) = (Scratch::empty(), receiver());
    write_skill(&from, ".claude/skills/release");
    let folder = from.root.to_str().unwrap();

    let market = |source: &str| format!(r#"{{"plugins": [{{"name": "sea", "source": "{source}"}}]}}"#);
    from.write(".claude-plugin/marketplace.json", &market("https://example.invalid/sea.git"));
    expect(add(&to, &[folder]), 2, "1 skill that no plugin ships, such as .claude/skills/release");

    from.write(".claude-plugin/marketplace.json", &market("./gone"));
    expect(add(&to, &[folder, "--plugin", "sea"]), 2, "names `gone`, which is not there");
}

#[test]
fn a_whole_path_wins_over_the_end_of_another() {
    let (from, to) = (Scratch::empty(), receiver());
    write_skill(&from, "skills/maps");
    write_skill(&from, "old-site/skills/maps");
    assert_eq!(listed(&to, &[from.root.to_str().unwrap(), "--skill", "skills/maps"]), "maps");
}

#[test]
fn no_hook_filter_submodule_or_helper_is_run() {
    let (from, inner, to) = (sender(), sender(), receiver());
    from.write(".gitattributes", "*.md filter=mark eol=crlf\n");
    from.write("skills/tides/chart.png", "version https://git-lfs.github.com/spec/v1\n");
    git(&from, "init --quiet");
    let inner_url = commit(&inner);
    git(&from, &format!("-c protocol.file.allow=always submodule add '{inner_url}' skills/tides/inner"));
    let url = commit(&from);

    let (hooks, mark) = (to.home.path().join("hooks"), to.home.path().join("ran"));
    fs::create_dir(&hooks).unwrap();
    for name in ["post-checkout", "post-index-change", "reference-transaction", "filter"] {
        fs::write(hooks.join(name), format!("#!/bin/sh\necho {name} >>'{}'\n", mark.display())).unwrap();
        fs::set_permissions(hooks.join(name), fs::Permissions::from_mode(0o755)).unwrap();
    }
    let filter = hooks.join("filter").display().to_string();
    for (key, value) in [
        ("core.hooksPath", hooks.to_str().unwrap()),
        ("filter.mark.smudge", &filter),
        ("submodule.recurse", "true"),
    ] {
        git(&to, &shell_words::join(["config", "--global", key, value]));
    }

    expect(add(&to, &[&format!("ext::{filter}")]), 2, "the transport `ext::` is not allowed");
    expect(add(&to, &["helper://sea"]), 2, "the transport `helper://` is not allowed");
    expect(add(&to, &[&url, "--dry-run"]), 0, "chart.png` is only a pointer");
    expect(add(&to, &[&url]), 0, "Left out skills/tides/inner: it is a submodule");
    assert_eq!(to.read("skills/tides/SKILL.md"), from.read("skills/tides/SKILL.md"));
    assert!(!mark.exists() && !to.root.join("skills/tides/inner").exists());

    // A plain clone does spring these traps.
    git(&to, &format!("clone --quiet '{url}' clone"));
    let ran = fs::read_to_string(mark).unwrap();
    assert!(ran.contains("filter") && ran.contains("post-checkout"), "{ran}");
}

#[test]
fn a_link_may_not_leave_its_skill() {
    let (from, private, to) = (sender(), Scratch::empty(), receiver());
    write_skill(&private, "diary");
    for name in ["near", "far"] {
        write_skill(&from, &format!("skills/{name}"));
    }
    symlink("references/ports.md", from.root.join("skills/tides/ports.md")).unwrap();
    symlink("../conventions/time.md", from.root.join("skills/near/time.md")).unwrap();
    symlink(private.root.join("diary/SKILL.md"), from.root.join("skills/far/notes.md")).unwrap();
    symlink(&private.root, from.root.join("skills/linked")).unwrap();
    let url = commit(&from);

    assert_eq!(listed(&to, &[&url]), "far near tides");
    for source in [&url, from.root.to_str().unwrap()] {
        expect(add(&to, &[source, "--skill", "near"]), 2, "`skills/near/time.md` leaves its skill");
        expect(add(&to, &[source, "--skill", "far"]), 2, "`skills/far/notes.md` leaves the folder");
        expect(add(&to, &[source, "--folder", "skills/linked"]), 2, "leaves the folder");
    }

    expect(add(&to, &[&url, "--skill", "tides"]), 0, "Added 1 skill");
    assert!(!to.root.join("skills/tides/ports.md").is_symlink());
    assert_eq!(to.read("skills/tides/ports.md"), "Dover\n");

    let to = receiver();
    git(&to, "config --global core.symlinks false");
    expect(add(&to, &[&url, "--skill", "tides"]), 0, "Left out skills/tides/ports.md: it is a link");
    assert!(!to.root.join("skills/tides/ports.md").exists());
}

#[test]
fn a_repository_offers_each_live_skill_once() {
    let (from, to) = (Scratch::empty(), receiver());
    for folder in ["skills/tides", ".claude/skills/tides", ".claude/skills/winds", "archive/skills/old"] {
        write_skill(&from, folder);
    }
    let folder = from.root.to_str().unwrap();

    assert_eq!(listed(&to, &[folder]), "winds tides");
    assert_eq!(listed(&to, &[folder, "--skill", "old"]), "old");
    expect(add(&to, &[folder]), 0, "Left out 1 skill among templates");
    assert_eq!(to.read("skills/tides/SKILL.md"), from.read("skills/tides/SKILL.md"));
    expect(add(&to, &[Scratch::empty().root.to_str().unwrap()]), 2, "holds no SKILL.md");
}

#[test]
fn a_marketplace_gives_only_what_its_plugins_ship() {
    let (from, to) = (Scratch::empty(), receiver());
    let market = r#"{"metadata": {"pluginRoot": "./plugins"}, "plugins": [
        {"name": "sea", "source": "sea"},
        {"name": "mountain", "source": "./plugins/mountain"},
        {"name": "top", "source": "./", "skills": ["./skills/listed"]},
        {"name": "away", "source": {"source": "url", "url": "https://example.invalid/away.git"}}]}"#;
    from.write(".claude-plugin/marketplace.json", &format!("\u{feff}{market}"));
    from.write("plugins/sea/.claude-plugin/plugin.json", r#"{"name": "sea", "skills": "./extra/"}"#);
    from.write("plugins/sea/hooks/hooks.json", "{}");
    for folder in ["sea/skills/maps", "sea/extra/buoys", "sea/drafts/draft", "mountain/skills/maps"] {
        write_skill(&from, &format!("plugins/{folder}"));
    }
    from.write(
        "plugins/mountain/skills/maps/SKILL.md",
        "---\nname: maps\ndescription: Plans a climb.\n---\n",
    );
    write_skill(&from, "skills/listed");
    write_skill(&from, "skills/unlisted");
    let url = commit(&from);

    assert_eq!(listed(&to, &[&url]), "maps buoys maps listed");
    assert_eq!(listed(&to, &[&url, "--folder", "plugins/sea"]), "buoys maps");
    assert_eq!(listed(&to, &[&url, "--skill", "sea/skills/maps"]), "maps");
    expect(
        add(&to, &[&url]),
        2,
        "`plugins/mountain/skills/maps` and `plugins/sea/skills/maps` would both be",
    );
    expect(add(&to, &[&url, "--plugin", "away"]), 2, "https://example.invalid/away.git");
    expect(add(&to, &[&url, "--plugin", "see"]), 2, "it has away, mountain, sea, top");
    expect(add(&to, &[&url, "--plugin", "sea"]), 0, "only skills are added: hooks");
    assert!(to.root.join("skills/buoys/SKILL.md").exists() && !to.root.join("hooks").exists());

    let folder = from.root.to_str().unwrap();
    for (text, cause) in [
        (r#"{"skills": ["../mountain/skills"]}"#, "the path `../mountain/skills` leaves its folder"),
        (r#"{"skills": "/skills"}"#, "the path `/skills` leaves its folder"),
        ("{", "`plugins/sea/.claude-plugin/plugin.json` is not JSON"),
    ] {
        from.write("plugins/sea/.claude-plugin/plugin.json", text);
        expect(add(&to, &[folder, "--plugin", "sea"]), 2, cause);
    }
}

#[test]
fn a_skill_is_added_without_the_files_that_were_left_out() {
    let from = Scratch::empty();
    let body = "---\nRun [the tool](../../tools/sound.sh) with [the login](credentials.json).\n";
    from.write("skills/tides/SKILL.md", &skill("tides", body));
    from.write("skills/tides/credentials.json", "{}");
    from.write("tools/sound.sh", "echo 4\n");
    let (folder, to) = (from.root.to_str().unwrap(), receiver());

    let run = add(&to, &[folder]);
    assert!(run.stderr.contains("refers to skills/tides/credentials.json"), "{}", run.stderr);
    expect(run, 0, "refers to tools/sound.sh, which was left out");
    assert!(to.root.join("skills/tides/SKILL.md").exists() && !to.root.join("tools").exists());

    from.write("skills/tides/SKILL.md", &skill("tides", &format!("{body}Then read [this](gone.md).\n")));
    expect(add(&receiver(), &[folder]), 1, "1 new error");
}
