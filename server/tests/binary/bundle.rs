//! `pack` and `add`.

use std::fs;

use tar::EntryType;

use crate::support::{Run, Scratch};

const VERSION_1: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../fixtures/stored/v1/bundle-v1.tar.gz");
const ROUTES: &str = "routes:\n  - triggers: [order lunch]\n    skill: lunch\n";

pub fn skill(name: &str, rest: &str) -> String {
    format!("---\nname: {name}\ndescription: Handles {name}.\n{rest}\n")
}

pub fn sender() -> Scratch {
    let tree = Scratch::empty();
    tree.write(
        "skills/RESOLVER.md",
        "| Trigger | Skill |\n|---|---|\n| \"high water\", \"tide times\" | `skills/tides/SKILL.md` |\n",
    );

    let body = "---\nRun `scripts/tides.py`. See [ports](references/), [data](tests/ports.csv) and [units](../conventions/units.md).";
    tree.write("skills/tides/SKILL.md", &skill("tides", body));
    tree.write("skills/tides/scripts/tides.py", "def tides():\n    return 6\n");
    tree.write("skills/tides/references/ports.md", "Dover\n");
    tree.write("skills/tides/tests/ports.csv", "Dover\n");
    tree.write("skills/conventions/units.md", "Metres. See `skills/conventions/time.md`.\n");

    tree.write("skills/conventions/time.md", "Local time.\n");
    tree.write("skills/conventions/unused.md", "Unused.\n");
    tree.write("tests/test_tides.py", "# skills/tides/scripts/tides.py\ndef test_tides():\n    assert 6\n");
    tree
}

pub fn receiver() -> Scratch {
    let tree = Scratch::empty();
    tree.write("skills/resolver.yaml", ROUTES);
    tree.write("skills/lunch/SKILL.md", &skill("lunch", "---"));
    tree
}

#[track_caller]
pub fn expect(run: Run, code: i32, text: &str) {
    let output = run.stdout + &run.stderr;
    assert!(run.code == code && output.contains(text), "exit {}: {output}", run.code);
}

#[test]
fn a_bundle_carries_a_skill_into_another_dialect() {
    let (from, to) = (sender(), receiver());
    from.write(".gitignore", "*.token\n");
    for private in [".env", "api.token", "scripts/__pycache__/tides.pyc"] {
        from.write(&format!("skills/tides/{private}"), "private");
    }
    expect(from.run(&["pack", "tides"]), 0, "Packed 1 skill (7 files)");
    expect(from.run(&["pack", "tides"]), 2, "cannot write `tides.tar.gz`");
    expect(from.run(&["pack", "tides", "-o", "again.tgz"]), 0, "Left out skills/tides/.env");
    let bundle = from.root.join("tides.tar.gz");
    assert_eq!(fs::read(&bundle).unwrap(), fs::read(from.root.join("again.tgz")).unwrap());

    let bundle = bundle.to_str().unwrap();
    expect(to.run(&["add", bundle, "--dry-run"]), 0, "with 0 new warnings");
    assert!(!to.root.join("skills/tides").exists() && to.read("skills/resolver.yaml") == ROUTES);
    to.write("skills/conventions/time.md", "Local time.\r\n");
    to.write("skills/manifest.json", r#"{"skills": [{"name": "lunch", "path": "lunch/SKILL.md"}]}"#);
    expect(to.run(&["add", bundle]), 0, "Added 1 skill");
    assert!(to.read("skills/resolver.yaml").ends_with("[high water, tide times]\n    skill: tides\n"));
    assert!(to.read("skills/manifest.json").contains("tides/SKILL.md"));
    assert_eq!(to.read("tests/test_tides.py"), from.read("tests/test_tides.py"));
    expect(to.run(&["check", "--strict"]), 0, "Checked 2 skills");
    expect(to.run(&["add", bundle]), 1, "skills/tides exists already");
}

#[test]
fn a_bundle_of_version_1_is_still_read() {
    let to = receiver();
    to.write("skills/conventions/units.md", "Feet.\n");
    expect(to.run(&["add", VERSION_1]), 1, "skills/conventions/units.md exists already");
    fs::remove_file(to.root.join("skills/conventions/units.md")).unwrap();
    expect(to.run(&["add", VERSION_1]), 0, "create tests/test_tides.py");

    assert!(to.read("skills/resolver.yaml").contains("high water"));

    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        let mode = |file: &str| fs::metadata(to.root.join("skills/tides").join(file)).unwrap().mode() & 0o100;
        assert_eq!((mode("scripts/tides.py"), mode("SKILL.md")), (0o100, 0));
    }
}

#[test]
fn only_new_errors_refuse_a_folder() {
    let (from, to) = (sender(), receiver());
    to.write("skills/lunch/SKILL.md", &skill("lunch", "blocks: [kitchen]\n---\n[menu](menu.md)"));
    from.write("skills/dinner/SKILL.md", &skill("dinner", "blocks: [kitchen]\n---"));
    let add = |name: &str| to.run(&["add", from.root.join("skills").join(name).to_str().unwrap()]);
    expect(add("dinner"), 1, "lane-collision");
    assert!(!to.root.join("skills/dinner").exists() && to.read("skills/resolver.yaml") == ROUTES);
    expect(add("tides"), 0, "high water");
}

#[cfg(unix)]
#[test]
fn a_script_is_judged_before_it_is_saved() {
    let (from, to) = (sender(), receiver());
    from.write("skills/tides/SKILL.md", &skill("tides", "---\n```sh\n./scripts/tides.py Dover\n```"));
    let folder = from.root.join("skills/tides");
    let trial = || to.run(&["add", folder.to_str().unwrap(), "--dry-run"]);
    expect(trial(), 0, "script-not-callable");
    from.write("skills/tides/scripts/tides.py", "#!/usr/bin/env python3\nprint(6)\n");

    let executable = std::os::unix::fs::PermissionsExt::from_mode(0o755);
    fs::set_permissions(folder.join("scripts/tides.py"), executable).unwrap();
    expect(trial(), 0, "with 0 new warnings");
}

#[test]
fn a_gbrain_pack_is_added_as_its_manifest_says() {
    let (from, to) = (sender(), receiver());
    let manifest = r#"{"skills": ["skills/tides", "skills/draft"], "excluded_from_install": ["skills/draft"],
        "shared_deps": ["skills/conventions"], "unit_tests": ["tests/**/*.py"]}"#;
    from.write("skillpack.json", manifest);
    from.write("skills/tides/SKILL.md", &skill("tides", "---\nSee the [chart](../../docs/chart.md)."));
    from.write("docs/chart.md", "Not in the manifest.\n");

    expect(to.run(&["add", from.root.to_str().unwrap()]), 0, "high water");
    assert!(
        to.root.join("skills/conventions/unused.md").exists() && to.root.join("tests/test_tides.py").exists()
    );

    from.write("skillsight-bundle.json", r#"{"version": 2}"#);
    expect(to.run(&["add", from.root.to_str().unwrap()]), 2, "is of version 2");
}

#[test]
fn unsafe_archives_are_refused() {
    let to = receiver();
    let manifest = r#"{"skills": ["skills/tides"], "shared_deps": [".github"]}"#;
    for (name, kind, size, cause) in [
        ("../out.md", EntryType::Regular, 0, "climbs out"),
        ("skills/tides/link", EntryType::Symlink, 0, "leaves the bundle"),
        ("skills/tides/pipe", EntryType::Fifo, 0, "is not a file"),
        ("skills/tides/large", EntryType::Regular, 65 << 20, "past 64 MiB"),
        (".github/workflows/x.yml", EntryType::Regular, 0, "would configure this tree"),
    ] {
        let file = fs::File::create(to.root.join("bad.tgz")).unwrap();
        let mut archive = tar::Builder::new(flate2::write::GzEncoder::new(file, flate2::Compression::fast()));
        let mut append = |name: &str, kind, size, text: &str| {
            let mut header = tar::Header::new_gnu();
            header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
            header.set_link_name("../../../out.md").unwrap();
            header.set_entry_type(kind);
            header.set_mode(0o644);
            header.set_size(size + text.len() as u64);

            header.set_cksum();
            archive.append(&header, text.as_bytes()).unwrap();
        };

        append("skillpack.json", EntryType::Regular, 0, manifest);
        append("skills/tides/SKILL.md", EntryType::Regular, 0, &skill("tides", "---"));
        append(name, kind, size, "");
        archive.into_inner().unwrap().finish().unwrap();
        expect(to.run(&["add", "bad.tgz"]), 2, cause);

        assert!(!to.root.join("skills/tides").exists());
    }

    let whole = fs::read(VERSION_1).unwrap();
    fs::write(to.root.join("cut.tgz"), &whole[..whole.len() - 6]).unwrap();
    expect(to.run(&["add", "cut.tgz"]), 2, "damaged");
}

#[cfg(unix)]
#[test]
fn links_carry_nothing_across_the_root() {
    use std::os::unix::fs::symlink;
    let (from, to) = (sender(), receiver());
    fs::write(from.home.path().join("private.md"), "private").unwrap();
    symlink(from.home.path().join("private.md"), from.root.join("skills/tides/notes.md")).unwrap();
    expect(from.run(&["pack", "tides"]), 0, "Left out skills/tides/notes.md");
    expect(to.run(&["add", from.root.join("skills/tides").to_str().unwrap()]), 2, "leaves the folder");

    symlink(to.home.path(), to.root.join("tests")).unwrap();
    expect(to.run(&["add", VERSION_1]), 2, "out of the workspace");
}

#[test]
fn skillify_passes_a_strict_check_with_or_without_a_resolver() {
    for tree in [Scratch::empty(), receiver()] {
        expect(tree.run(&["add", "skillify"]), 0, "create skills/skillify/evals/skillify.yaml");
        expect(tree.run(&["check", "--strict"]), 0, "no findings");
    }
}

#[test]
fn an_always_on_route_stays_always_on() {
    let from = sender();
    let row = |trigger: &str, name: &str| format!("| \"{trigger}\" | `skills/{name}/SKILL.md` |\n");
    let section = |heading: &str, row: &str| format!("## {heading}\n\n| Trigger | Skill |\n|---|---|\n{row}");
    let (tides, watch, lunch) =
        (row("high water", "tides"), row("any message", "watch"), row("order lunch", "lunch"));
    let always = section("Always-on (every message)", &watch);
    from.write("skills/RESOLVER.md", &format!("{always}\n{}", section("Sea", &tides)));
    from.write("skills/watch/SKILL.md", &skill("watch", "---"));
    from.succeeds(&["pack", "watch", "tides", "-o", "both.tgz"]);
    let bundle = from.root.join("both.tgz");

    for source in [bundle.to_str().unwrap(), from.root.to_str().unwrap()] {
        let to = Scratch::empty();
        to.write("skills/lunch/SKILL.md", &skill("lunch", "---"));
        to.write("skills/RESOLVER.md", &section("Food", &lunch));
        expect(to.run(&["add", source]), 0, "watch is always-on");
        assert_eq!(to.read("skills/RESOLVER.md"), format!("{}{tides}\n{always}", section("Food", &lunch)));

        let to = Scratch::empty();
        to.write("skills/lunch/SKILL.md", &skill("lunch", "---"));
        to.write("skills/RESOLVER.md", &section("Always on", &lunch));
        expect(to.run(&["add", source, "--skill", "watch"]), 0, "Added 1 skill");
        assert_eq!(to.read("skills/RESOLVER.md"), section("Always on", &lunch) + &watch);

        let to = receiver();
        expect(to.run(&["add", source, "--skip", "tides"]), 0, "List it under `always-on`");
        assert!(to.read("skills/resolver.yaml").ends_with("[any message]\n    skill: watch\n"));
    }
}

#[test]
fn no_source_brings_hooks_or_code_beside_the_skills() {
    let strays = [
        "hooks/hooks.json",
        "conftest.py",
        "commands/ship.md",
        "src/main.py",
        "tests/conftest.py",
        "skills/lunch/run.py",
    ];
    let from = sender();
    strays.iter().chain(&["docs/chart.md"]).for_each(|file| from.write(file, "{}"));
    let sources = format!("sources: [docs/chart.md, {}]\n---", strays.join(", "));
    from.write("skills/tides/SKILL.md", &skill("tides", &sources));
    from.succeeds(&["pack", "tides"]);

    for source in [from.root.clone(), from.root.join("tides.tar.gz")] {
        let to = receiver();
        let run = to.run(&["add", source.to_str().unwrap(), "--include", "src/main.py"]);
        expect(run, 0, "Left out hooks/hooks.json");

        let written: Vec<&str> = strays.into_iter().filter(|file| to.root.join(file).exists()).collect();
        assert_eq!(written, ["src/main.py"]);
        assert!(to.root.join("docs/chart.md").exists());
    }
}

#[test]
fn a_skill_cannot_pass_for_a_plugins_folder() {
    let (from, to) = (Scratch::empty(), receiver());
    from.write("skills/hooks/SKILL.md", &skill("hooks", "---"));
    from.write("skills/hooks/hooks.json", "{}");
    expect(to.run(&["add", from.root.to_str().unwrap(), "--into", "."]), 2, "would configure this tree");
}
