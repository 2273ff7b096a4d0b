//! After a fix each host loads what it loaded before, under the same names, and the author's words are all there.

use std::collections::{BTreeMap, BTreeSet};

use super::Editor;
use crate::fixes::edit::Operation;
use crate::fixes::{self, Fix, Safety};
use analysis::listing::{self, Origin};
use analysis::rules::reference::sections;
use analysis::rules::{self, RuleId};
use analysis::testing::{Tree, entries};
use analysis::workspace::Mode;
use analysis::{hosts, testing};
use syntax::parse::frontmatter;
use syntax::text::phrase::normalize;

type Files = BTreeMap<String, String>;

/// One fix may lead to the next.
const ROUNDS: usize = 2;

/// Applies each fix and each suppression to a copy of the tree, then goes on from the first automatic fix.
pub fn check_every_fix(files: &Files) {
    let mut files = files.clone();

    for _ in 0..ROUNDS {
        let (workspace, before) = (saved(&files).open(Mode::Once), loaded(&files));
        let mut next = None;

        for finding in workspace.findings() {
            let file = files.get(workspace.index().path(finding.file).as_str());
            let underlined = file.map_or("", |text| finding.span.slice(text));
            let suppression = fixes::suppress(&workspace, finding);

            for fix in super::built_fixes(&workspace, finding).iter().chain(&suppression) {
                let after = applied(&files, fix);
                let context = format!("{}\n{files:#?}\n{after:#?}", fix.title);

                // These are choices whose titles say which name or which text goes.
                let says_so = fix.safety == Safety::Manual
                    && !fix.title.starts_with("Suppress")
                    && (["Set `name`", "Rename", "Change to", "Remove the repeated"]
                        .iter()
                        .any(|verb| fix.title.starts_with(verb))
                        || matches!(finding.rule.id, RuleId::ConflictMarker | RuleId::MirrorDrift));
                if !says_so {
                    assert_still_loaded(&before, &loaded(&after), &context);
                }

                if fix.safety < Safety::Manual {
                    // A guess may replace one misspelt word or path, but never a sentence.
                    let replaced = if underlined.contains(' ') { "" } else { underlined };
                    let kept = words(after.values().map(String::as_str).chain([replaced]));
                    let lost = &words(files.values().map(String::as_str)) - &kept;
                    assert!(lost.is_empty(), "{lost:?} lost by {context}");
                    next.get_or_insert(after);
                }
            }
        }

        let Some(next) = next else { return };
        files = next;
    }
}

/// A skill in one host's listing.
#[derive(Debug)]
struct Loaded {
    host: &'static str,
    folder: String,
    /// All by which it can be called, normalized.
    names: Vec<String>,
    declared: Option<String>,
    has_broken_name: bool,
}

/// With the tree's `skills` installed for each host in turn.
fn loaded(files: &Files) -> Vec<Loaded> {
    let mut loaded = Vec::new();

    for host in hosts::agents() {
        let tree = Tree::new("");
        let home = if matches!(host.id, "openclaw" | "vscode") { "/scratch/tree" } else { "/scratch/home" };
        for (file, text) in files {
            if let Some((_, inside)) = file.split_once("skills/") {
                tree.write(&format!("{home}/{}/{inside}", host.roots[0]), text);
            }
        }

        let entries = listing::of(host, &tree.machine()).entries;
        for entry in entries.iter().filter(|entry| entry.is_listed() && entry.origin != Origin::Bundled) {
            let head = frontmatter::parse(&tree.read(entry.file.as_ref().unwrap().to_str().unwrap()));
            let alias =
                (host.id == hosts::CLAUDE_CODE.id).then_some(&entry.aside).filter(|it| !it.is_empty());
            loaded.push(Loaded {
                host: host.id,
                folder: entry.folder_name().unwrap().into(),
                names: [&entry.name].into_iter().chain(alias).map(|name| normalize(name)).collect(),
                declared: head.text("name").map(normalize),
                has_broken_name: head.field("name").is_some_and(|name| name.recovered),
            });
        }
    }

    loaded
}

fn assert_still_loaded(before: &[Loaded], after: &[Loaded], context: &str) {
    for old in before {
        let offered = || after.iter().filter(|new| new.host == old.host);
        let is_kept = old.names.iter().all(|name| offered().any(|new| new.names.contains(name)));

        // A host that could not read the file made a name up, and now has the author's.
        let is_put_right = offered().filter(|new| new.folder == old.folder).any(|new| {
            old.has_broken_name
                || old
                    .declared
                    .as_ref()
                    .is_some_and(|name| !old.names.contains(name) && new.names.contains(name))
        });
        assert!(is_kept || is_put_right, "{old:?} lost by {context}");
    }
}

/// Quoting spells a tab `\t`.
fn words<'a>(texts: impl Iterator<Item = &'a str>) -> BTreeSet<String> {
    let words = |text: &str| {
        let text = text.replace("\\t", " ").to_lowercase();
        text.split(|c: char| !c.is_alphanumeric()).map(String::from).collect::<Vec<_>>()
    };
    texts.flat_map(words).collect()
}

fn saved(files: &Files) -> Tree {
    let tree = Tree::new("");
    files.iter().for_each(|(file, text)| tree.write(file, text));
    tree
}

fn applied(files: &Files, fix: &Fix) -> Files {
    let tree = saved(files);
    tree.apply(fix);

    let mut paths: Vec<String> = files.keys().cloned().collect();
    for operation in &fix.operations {
        match operation {
            Operation::Create { file, .. } => paths.push(file.to_string()),
            Operation::Move { file, to } => paths.extend(
                files.keys().filter_map(|old| Some(format!("{to}{}", old.strip_prefix(file.as_str())?))),
            ),
            _ => {}
        }
    }
    paths.into_iter().filter(|file| tree.has(file)).map(|file| (file.clone(), tree.read(&file))).collect()
}

fn files_of(tree: &str) -> Files {
    let file = |(path, entry)| match entry {
        testing::Entry::File(text) => Some((path, text)),
        testing::Entry::Link(_) => None,
    };
    entries(tree).into_iter().filter_map(file).collect()
}

#[test]
fn the_rules_own_examples() {
    for example in rules::ALL.iter().filter_map(|rule| rule.example.as_ref()) {
        check_every_fix(&sections(example.bad).into_iter().map(|(file, text)| (file.into(), text)).collect());
    }
}

#[test]
fn frontmatter_that_invites_a_harmful_fix() {
    assert_eq!(loaded(&files_of("-- skills/a/ --")).len(), hosts::agents().count());

    for keys in [
        "\nname: tides description: Looks up high water.\n",
        "name: tides\n  Looks up high water.\ndescription: Tides.",
        "name: deck:watch:start\ndescription: Tides.",
        "name: high-water\ndescription: Tides.",
        "name: Tides\ndescription: Tides.",
        "nmae: high-water\ndescription: Tides.",
        "name: tides\ndescription: Tides.\ndisable_model_invocation: true",
        "name: tides\ndescription: Tides.\ndisable-model-invocation: ture",
        "name: tides\ndescription: Tides.\nplatfroms: [macos]",
        "name: tides\ndescription: Tides.\ntrigers: [high water]\ntriggres: [low water]",
    ] {
        check_every_fix(&files_of(&format!("-- skills/tides/SKILL.md --\n---\n{keys}\n---\nBody.")));
    }
}

#[test]
fn a_path_that_may_be_right_as_it_stands_is_left_to_its_author() {
    for (body, file) in [
        ("```bash\nhooks/\n  scripts/log.sh\n```", "hooks/scripts/log.sh"),
        ("```sh\n~/.claude/skills/harbour/scripts/log.sh now\n```", "scripts/log.sh"),
        ("Read `references/ports.md`.", "examples/ports.md"),
    ] {
        let tree = Tree::new(&format!(
            "-- skills/a/ --\n---\n{body}\n-- skills/a/{file} --\n-- skills/a/scripts/go.sh --\n-- skills/a/references/x.md --"
        ));
        let workspace = tree.open(Mode::Once);
        let findings =
            workspace.findings().into_iter().filter(|finding| finding.rule.id == RuleId::MissingFile);

        let offered = findings.flat_map(|finding| super::built_fixes(&workspace, finding));
        assert_eq!(Vec::from_iter(offered.map(|fix| fix.safety)), [Safety::Manual], "{body}");
    }
}

#[test]
fn a_plugins_command_is_no_warning() {
    testing::check(
        "-- .claude-plugin/plugin.json --\n{\"name\": \"deck\"}\n-- skills/watch-start/SKILL.md --\n---\nname: deck:watch:start\ndescription: Opens a watch.\n---",
        &["info invalid-name skills/watch-start/SKILL.md: deck:watch:start"],
    );
}

#[test]
fn an_amount_and_a_parameter_are_each_spelt_in_their_own_way() {
    let tree = Tree::new("-- .claude/skills/a/ --\n---\nIt costs $1.\n\n```sh\nmoor() {\n  echo $1\n}\n```");
    tree.fix("Change");
    tree.fix("Change");
    assert!(tree.read(".claude/skills/a/SKILL.md").contains("costs \\$1.\n\n```sh\nmoor() {\n  echo ${1}\n"));
}

#[test]
fn a_suppression_is_a_comment_where_it_stands() {
    let (agent, page) = (".claude/agents/mate.md", "skills/tide-table/references/ports.md");
    let marks = regex::Regex::new("(?s)«(.*?)»").unwrap();

    for (file, text) in [
        (
            agent,
            "---\nname: mate\ndescription: Helps.\n«# skillsight: ignore[unknown-skill]\n»skills: tide-tabel\n---\n",
        ),
        (
            agent,
            "---\nname: mate\ndescription: Use when: late\nskills:\n«  # skillsight: ignore[unknown-skill]\n»  - tide-tabel\n---\n",
        ),
        (page, "# Ports\n\n«<!-- skillsight: ignore[missing-file] -->\n»## [Brest](./Ports.md)\n"),
        (page, "# Ports\n\n«<!-- skillsight: ignore[missing-file] -->\n»[brest]: ./Ports.md\n"),
        (page, "# Ports\n\n«<!-- skillsight: ignore[missing-file] -->\n»| [Brest](./Ports.md) |\n|---|\n"),
        (page, "See [Brest](./Ports.md).\n«\n<!-- skillsight: ignore-file[missing-file] -->\n»"),
        (
            "skills/tide-table/agents/openai.yaml",
            "«# skillsight: ignore-file[unknown-skill]\n»interface:\n  default_prompt: |\n    Use $tide-tabel now.\n",
        ),
    ] {
        for ending in ["\n", "\r\n"] {
            let [before, after] = ["", "$1"].map(|side| marks.replace_all(text, side).replace('\n', ending));
            let tree = Tree::new("-- skills/tide-table/ --\n---\nRead `references/ports.md`.");
            tree.write(page, "Ports.");
            tree.write(file, before);

            let workspace = tree.open(Mode::Once);
            assert_eq!(tree.findings().len(), 1, "{text}");
            tree.apply(&fixes::suppress(&workspace, workspace.findings()[0]).unwrap());
            assert_eq!((tree.read(file), tree.findings()), (after, Vec::new()));
        }
    }
}
