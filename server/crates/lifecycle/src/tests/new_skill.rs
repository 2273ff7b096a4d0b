//! Creating a skill, all or nothing.

use analysis::rules::RuleId;
use analysis::workspace::Mode;
use ide::fixes::new_skill::{self, Lang, Plan, Request};
use syntax::text::WorkspacePath;
use syntax::text::decode::{Encoding, encode};
use system::save::Writer;
use system::testing::Folder;

const TIDES: &str = "-- skills/tides/ --\ndescription: Predicts high and low water.\nblocks: [tide-times]\n";
const TABLE: &str = "| Trigger | Skill |\n|---|---|\n| \"high water\" | `skills/tides/SKILL.md` |\n";

fn harbour() -> Folder {
    Folder::new(&format!("{TIDES}-- skills/RESOLVER.md --\n{TABLE}"))
}

fn berths() -> Request {
    Request {
        name: "book-berth".into(),
        description: "Reserves a berth: \"any\" size #1.".into(),
        triggers: vec!["book a berth".into(), " find a mooring".into(), "Book a berth!".into()],
        ..Request::default()
    }
}

fn create(tree: &Folder, request: &Request) -> anyhow::Result<Plan> {
    let mut workspace = tree.open(Mode::Live);
    let home = new_skill::home(&workspace.view(), WorkspacePath::ROOT);
    let plan = new_skill::plan(&mut workspace, &home, request)?;
    plan.require_no_clash()?;
    Writer::wait_for(workspace.root(), || ())?.apply(&workspace, &plan.files, &plan.edits)?;
    Ok(plan)
}

#[track_caller]
fn assert_only_stubs(tree: &Folder) {
    let mut found = tree.findings();
    found.retain(|line| !line.contains(" stub-left "));
    assert_eq!(found, [""; 0]);
}

#[test]
fn every_language_in_every_dialect_checks_clean() {
    for (lang, script, resolver, routes) in [
        (Lang::Python, "book_berth.py", "skills/RESOLVER.md", TABLE),
        (Lang::Javascript, "book-berth.mjs", "resolver.yaml", "- intent: high water\n  skill: tides\n"),
        (Lang::Typescript, "book-berth.ts", "AGENTS.md", TABLE),
        (
            Lang::Shell,
            "book-berth.sh",
            "skills/skill-rules.json",
            "{\"skills\": {\"tides\": {\"promptTriggers\": {\"keywords\": [\"high water\"]}}}}\n",
        ),
    ] {
        let tree = Folder::new(&format!("{TIDES}-- {resolver} --\n{routes}"));
        let request = Request {
            lang: Some(lang),
            incident: Some("Booked one berth\ntwice".into()),
            writes_to: vec!["bookings".into()],
            ..berths()
        };

        let plan = create(&tree, &request).unwrap();
        assert!(plan.findings.is_empty());
        assert!(tree.read(resolver).contains("find a mooring"), "{resolver}");

        let page = tree.read("skills/book-berth/SKILL.md");
        assert!(page.contains(&format!("exports:\n  scripts/{script}: [run]\n")), "{page}");
        assert!(page.contains(
            "writes_pages: true\nwrites_to:\n  - bookings/\nincident-source: Booked one berth twice\n"
        ));

        let regression = plan.files.iter().find(|file| file.path.contains("regression")).unwrap();
        assert!(tree.read(&regression.path).contains("Booked one berth twice"));
        assert_eq!(plan.files.len(), 8);

        let other =
            Request { name: "fuel".into(), description: "Orders diesel.".into(), ..Request::default() };
        create(&tree, &Request { lang: Some(lang), ..other }).unwrap();

        assert_only_stubs(&tree);

        let workspace = tree.open(Mode::Once);
        let id = workspace.view().skill_in(WorkspacePath::new("skills/book-berth")).unwrap();
        assert!(ide::fixes::scaffold_tests(&workspace, id).is_none());
    }
}

#[test]
fn the_first_skill_needs_no_resolver_and_no_script() {
    let tree = Folder::new("");
    let plan = create(&tree, &Request { lang: Some(Lang::None), ..berths() }).unwrap();
    assert!(plan.edits.is_empty() && !tree.root.join("skills/book-berth/scripts").exists());
    assert_only_stubs(&tree);
}

#[test]
fn the_resolver_and_manifest_keep_their_encoding_and_layout() {
    let tree = harbour();
    let utf16 = |text: &str| encode(&text.replace('\n', "\r\n"), Encoding::Utf16 { big_endian: false });
    let entry = |name: &str| {
        format!("\t\t{{\n\t\t\t\"name\": \"{name}\",\n\t\t\t\"path\": \"{name}/SKILL.md\"\n\t\t}}")
    };
    let manifest = |entries: String| utf16(&format!("{{\n\t\"skills\": [\n{entries}\n\t]\n}}\n")).unwrap();

    tree.write("skills/RESOLVER.md", utf16(TABLE).unwrap());
    tree.write("skills/manifest.json", manifest(entry("tides")));
    create(&tree, &berths()).unwrap();

    let bytes = |file: &str| std::fs::read(tree.root.join(file)).unwrap();
    assert_eq!(
        bytes("skills/manifest.json"),
        manifest(format!("{},\n{}", entry("tides"), entry("book-berth")))
    );

    let row = "| \"book a berth\", \"find a mooring\" | `skills/book-berth/SKILL.md` |\n";
    assert_eq!(Some(bytes("skills/RESOLVER.md")), utf16(&format!("{TABLE}{row}")));
}

#[test]
fn refusals_and_failures_leave_nothing() {
    let tree = harbour();
    tree.write("skills/manifest.json", "{\"skills\": []}");
    let manifest = tree.root.join("skills/manifest.json");
    let mut permissions = manifest.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(manifest, permissions).unwrap();

    for (request, cause) in [
        (Request { name: "tides".into(), ..berths() }, "is taken by skills/tides/SKILL.md"),
        (Request { name: "../up".into(), ..berths() }, "has characters other than"),
        (Request { blocks: vec!["tide-times".into()], ..berths() }, "lane-collision"),
        (Request { description: " ".into(), ..berths() }, "the description"),
        (berths(), "skills/manifest.json cannot be changed: it is read-only; nothing was written"),
    ] {
        let error = create(&tree, &request).err().unwrap().to_string();
        assert!(error.contains(cause), "{error}");
        assert!(!tree.root.join("skills/book-berth").exists());
        assert_eq!(tree.read("skills/RESOLVER.md"), TABLE);
    }
}

#[test]
fn rivals_are_shown() {
    let plan = create(&harbour(), &Request { triggers: vec!["high water".into()], ..berths() }).unwrap();
    assert_eq!(plan.near[0].skill, "tides");
    assert_eq!(plan.near[0].message, "\"high water\" now goes to `tides`");
    assert_eq!(plan.findings.iter().filter(|found| found.rule == RuleId::TriggerOverlap).count(), 1);
}

#[test]
fn an_empty_file_is_offered_the_template() {
    let tree = Folder::new("");
    tree.write("skills/fuel/SKILL.md", "\n");
    let offer = || {
        let workspace = tree.open(Mode::Once);
        new_skill::fill_blank(
            &workspace,
            workspace.view().skill_in(WorkspacePath::new("skills/fuel")).unwrap(),
        )
    };

    tree.apply(&offer().unwrap());
    assert!(tree.read("skills/fuel/SKILL.md").starts_with("---\nname: fuel\n"));
    assert!(offer().is_none());
}
