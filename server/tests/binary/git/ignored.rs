//! Each place where git keeps ignore rules, as `pack` and `check` see it.

use std::path::Path;

use crate::bundle::{expect, skill};
use crate::support::git::{committed, git};
use crate::support::{Run, Scratch};
use syntax::text::WorkspacePath;

fn with_skill(folder: &str) -> Scratch {
    let tree = Scratch::empty();
    tree.write(&format!("{folder}/SKILL.md"), &skill("tides", "---"));
    tree
}

/// The files beside `SKILL.md` in a bundle that is packed from a folder.
#[track_caller]
fn packed(tree: &Scratch, from: &str, variables: &[(&str, &Path)]) -> String {
    let output = tempfile::tempdir().unwrap();
    let bundle = output.path().join("tides.tgz");
    let mut pack = tree.command(&["pack", "tides", "-o", bundle.to_str().unwrap()]);
    expect(Run::of(pack.current_dir(tree.root.join(from)).envs(variables.iter().copied())), 0, "Packed");

    let mut archive = tar::Archive::new(flate2::read::GzDecoder::new(std::fs::File::open(bundle).unwrap()));
    let paths = archive.entries().unwrap().map(|entry| entry.unwrap().path().unwrap().display().to_string());
    let names = paths.filter_map(|path| Some(path.split_once("skills/tides/")?.1.to_owned()));
    names.filter(|name| name != "SKILL.md").collect::<Vec<_>>().join(" ")
}

fn write_all(tree: &Scratch, folder: &str, names: &str) {
    names.split(' ').for_each(|name| tree.write(&format!("{folder}/{name}"), "Dover\n"));
}

#[test]
fn rules_above_the_root_in_the_global_file_and_in_a_worktrees_repository_all_count() {
    let tree = with_skill("deck/skills/tides");
    tree.write("deck/skillsight.toml", "");
    tree.write(".gitignore", "/deck/skills/*/above.txt\n");
    let tree = committed(tree);

    tree.write(".git/info/exclude", "private.txt\n");
    tree.write("../.config/git/ignore", "global.txt\n");
    git(&tree, "worktree add ../other");
    write_all(&tree, "../other/deck/skills/tides", "above.txt global.txt kept.txt named.txt private.txt");
    assert_eq!(packed(&tree, "../other/deck", &[]), "kept.txt named.txt");

    tree.write("../.gitconfig", "[include]\npath = more\n");
    tree.write("../more", "[core]\nexcludesFile = ~/list\n");
    tree.write("../list", "named.txt\n");
    assert_eq!(packed(&tree, "../other/deck", &[]), "global.txt kept.txt");
}

#[test]
fn a_tracked_file_is_not_ignored_whatever_the_hash() {
    for hash in ["sha1", "sha256"] {
        let tree = with_skill("out/skills/tides");
        write_all(&tree, "out/skills/tides", "tracked.txt");
        git(&tree, &format!("init --object-format={hash}"));
        let tree = committed(tree);

        tree.write(".gitignore", "out/\n");
        write_all(&tree, "out/skills/tides", "loose.txt");
        tree.write("out/skills/knots/SKILL.md", &skill("knots", "---"));

        expect(tree.run(&["check"]), 0, "Checked 1 skill");
        assert_eq!(packed(&tree, "", &[]), "tracked.txt");
    }
}

#[test]
fn a_tracked_file_is_not_ignored_whatever_the_form_of_the_index() {
    for change in [
        "update-index --index-version 4",
        "update-index --split-index",
        "-c index.skipHash=true update-index --force-write-index",
        "sparse-checkout set --cone --sparse-index skills",
    ] {
        let tree = with_skill("skills/tides");
        write_all(&tree, "skills/tides", "tracked.log");
        write_all(&tree, "other", "left-out.txt");
        let tree = committed(tree);

        git(&tree, change);
        tree.write(".gitignore", "*.log\n");
        write_all(&tree, "skills/tides", "loose.log later.log");
        git(&tree, "add --force --intent-to-add skills/tides/later.log");

        assert_eq!(packed(&tree, "", &[]), "later.log tracked.log", "{change}");
    }
}

#[test]
fn a_tracked_file_is_not_ignored_in_a_folder_that_a_sparse_index_leaves_out() {
    let tree = with_skill("skills/tides");
    tree.write("more/skills/knots/SKILL.md", &skill("knots", "---"));
    let tree = committed(tree);

    git(&tree, "sparse-checkout set --cone --sparse-index skills");
    tree.write(".gitignore", "SKILL.md\n");
    for name in ["knots", "loose"] {
        tree.write(&format!("more/skills/{name}/SKILL.md"), &skill(name, "---"));
    }
    expect(tree.run(&["check"]), 0, "Checked 2 skills");
}

#[test]
fn with_a_damaged_index_nothing_counts_as_tracked() {
    let tree = with_skill("skills/tides");
    write_all(&tree, "skills/tides", "kept.txt tracked.log");
    let tree = committed(tree);
    tree.write(".gitignore", "*.log\n");

    let (file, index) = (tree.root.join(".git/index"), std::fs::read(tree.root.join(".git/index")).unwrap());
    for length in [0, 5, 40, 100] {
        std::fs::write(&file, &index[..length]).unwrap();

        let run = tree.run(&["check"]);
        assert_eq!(run.stderr, "", "{length}");
        expect(run, 0, "Checked 1 skill");
        assert_eq!(packed(&tree, "", &[]), "kept.txt", "{length}");
    }
}

#[test]
fn what_is_ignored_as_a_whole_can_be_asked_for_and_other_rules_still_hold_in_it() {
    for (folder, from, rule) in
        [(".claude", "", ".claude/"), ("deck", "deck", "deck/"), ("deck", "deck", "deck/**")]
    {
        let tree = with_skill(&format!("{folder}/skills/tides"));
        tree.write("deck/skillsight.toml", "");
        tree.write(".gitignore", &format!("*.log\n{rule}\n"));
        write_all(&tree, &format!("{folder}/skills/tides"), "kept.txt run.log");

        assert_eq!(packed(&committed(tree), from, &[]), "kept.txt", "{rule}");
    }
}

#[test]
fn gitignore_files_apply_without_git_and_in_a_broken_repository() {
    let tree = with_skill("deck/skills/tides");
    tree.write("deck/skillsight.toml", "");
    tree.write("deck/.gitignore", "\u{feff}*.log\r\n");
    write_all(&tree, "deck/skills/tides", "above.txt kept.txt run.log");
    assert_eq!(packed(&tree, "deck", &[]), "above.txt kept.txt");

    tree.write(".gitignore", "above.txt\n");
    tree.write(".git", "gitdir: /nowhere\n");
    assert_eq!(packed(&tree, "deck", &[]), "kept.txt");

    std::fs::remove_file(tree.root.join(".git")).unwrap();
    let tree = committed(tree);
    assert_eq!(packed(&tree, "deck", &[("PATH", tree.home.path())]), "kept.txt");
}

#[test]
fn a_submodule_has_its_own_rules_and_is_known_from_a_root_below_the_top() {
    let inner = with_skill("skills/tides");
    inner.write(".gitignore", "inner.txt\n");
    let (inner, tree) = (committed(inner), Scratch::empty());

    tree.write(".gitignore", "outer.txt\n");
    git(&tree, "init");
    git(&tree, &format!("-c protocol.file.allow=always submodule add '{}' deck/lib", inner.root.display()));
    tree.write(".git/modules/deck/lib/info/exclude", "private.txt\n");
    write_all(&tree, "deck/lib/skills/tides", "inner.txt outer.txt private.txt");
    assert_eq!(packed(&tree, "", &[]), "outer.txt");

    let within = |folder: &str| {
        let disk = system::disk(tree.root.join("deck"));
        let found = disk.ignores().submodules_within(WorkspacePath::new(folder));
        found.iter().map(ToString::to_string).collect::<String>()
    };
    assert_eq!(["", "lib", "li", "lib/skills"].map(within), ["lib", "lib", "", ""]);

    std::fs::remove_file(tree.root.join(".gitmodules")).unwrap();
    assert_eq!(within(""), "lib");
}
