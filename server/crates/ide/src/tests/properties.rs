//! What holds for any tree. Trees are the rules' own examples, mixed and then damaged.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use super::harm;
use crate::fixes::bulk::{self, Plan, Policy};
use crate::fixes::edit::Operation;
use crate::fixes::{self, Safety};
use analysis::disk::FileSystem;
use analysis::facts::Kind;
use analysis::rules::reference::sections;
use analysis::rules::{self, Finding, FixHint};
use analysis::testing::Tree;
use analysis::workspace::{Mode, Workspace};
use syntax::parse::frontmatter;
use syntax::text::Span;
use syntax::text::lines::{Unit, lines, next_line};

const PIECES: [&str; 14] =
    ["", "|", "\n", "é🌊", "`", "\"", "'", ": ", " #", "[", "\\", "\t", "```\n", "<!--"];
const LINES: [&str; 18] = [
    "name: deck:watch:start\n",
    "version: 2 allowed-tools: Read\n",
    "disable_model_invocation: true\n",
    "triggres: [a room]\n",
    "\n",
    "---\n",
    "name: Other\n",
    "description: Use when: a \"café\" is full\n",
    "when_to_use: fixing issue #4\n",
    "argument-hint: [room] [day]\n",
    "compatibility: @home, C:\\rooms\n",
    "license: MIT\nlicense: MIT\n",
    "triggers:\n  - book for:\n  - a room\n",
    "trigers: [my day]\n",
    "  and more\n",
    "| \"today\" | `skills/gone/SKILL.md` |\n",
    "- **gone**: my day\n",
    "Read [this](references/gone.md).\n",
];

type Files = BTreeMap<String, String>;

fn files() -> impl Strategy<Value = Files> {
    let examples: Vec<_> = rules::ALL.iter().filter_map(|rule| Some(rule.example.as_ref()?.bad)).collect();
    let damage = prop_oneof![
        1 => (select(&PIECES[..]), 0..4usize).prop_map(|(piece, cut)| (piece, Some(cut))),
        2 => select(&LINES[..]).prop_map(|line| (line, None)),
    ];

    let damages = prop::collection::vec((any::<Index>(), any::<Index>(), damage), 0..6);
    (prop::collection::vec(select(examples), 1..4), damages).prop_map(|(examples, damages)| {
        let mut files: Files =
            examples.into_iter().flat_map(sections).map(|(file, text)| (file.into(), text)).collect();
        let mut texts: Vec<_> = files.values_mut().collect();

        for (file, at, (new, cut)) in damages {
            let text = file.get_mut(&mut texts);
            let at = text.floor_char_boundary(at.index(text.len() + 1));
            let start = if cut.is_some() { at } else { next_line(text, at) };
            let end = text.floor_char_boundary(start + cut.unwrap_or(0));
            text.replace_range(start..end, new);
        }

        files
    })
}

fn saved(files: &Files, spell: impl Fn(&str) -> String) -> Tree {
    let tree = Tree::new("");
    files.iter().for_each(|(file, text)| tree.write(file, spell(text)));
    tree
}

fn with_crlf(text: &str) -> String {
    text.replace('\n', "\r\n")
}

/// Findings as a user sees them, by line and column. A byte order mark has a finding of its own.
fn seen(workspace: &Workspace) -> Vec<String> {
    let place = |file, span: Span| {
        let file = workspace.index().path(file);
        let ends = workspace
            .source(file)
            .map(|source| [span.start(), span.end()].map(|offset| source.position(offset, Unit::Utf16)));
        format!("{file} {ends:?}")
    };

    let describe = |finding: &Finding| {
        let related: Vec<_> = finding.related.iter().map(|other| place(other.file, other.span)).collect();
        let (rule, at) = (finding.rule.id, place(finding.file, finding.span));
        format!("{} {rule} {at} {} {related:?}", finding.severity.name(), finding.message)
    };

    let findings = workspace.findings().into_iter();
    findings.filter(|finding| !matches!(finding.fix_hint, Some(FixHint::Reencode))).map(describe).collect()
}

fn fix_all(workspace: &mut Workspace, up_to: Safety) -> Plan {
    bulk::plan(workspace, &Policy { up_to, is_wanted: &|_, _| true, is_restorable: &|_| true })
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

proptest! {
    #![proptest_config(Config { cases: 64, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn fixes_converge_and_keep_line_endings(files in files(), up_to in select(&[Safety::Safe, Safety::Unsafe][..])) {
        let tree = saved(&files, with_crlf);
        for (file, change) in fix_all(&mut tree.open(Mode::Live), up_to).files {
            prop_assert_eq!(&change.after, &with_crlf(&change.after.replace('\r', "")));
            tree.files.remove(&tree.root.join(&file));
            tree.write(&change.moved_to.unwrap_or(file), change.after);
        }

        let again = fix_all(&mut tree.open(Mode::Live), up_to);
        prop_assert_eq!(Vec::from_iter(again.files.values().map(|change| &change.after)), [""; 0]);
    }

    #[test]
    fn safe_fixes_keep_the_meaning(files in files()) {
        let tree = saved(&files, str::to_owned);
        for (file, change) in fix_all(&mut tree.open(Mode::Live), Safety::Safe).files {
            let (before, after) = (&*change.before, &*change.after);
            let is_a_manifest = matches!(Kind::of(&file), Some(Kind::Manifest | Kind::Hooks));
            prop_assert!(is_a_manifest || file.file_name().eq_ignore_ascii_case("SKILL.md"), "{file} was changed");

            // Quoting spells a tab `\t`.
            let spelt = format!("{after} {}", after.replace("\\t", " "));
            prop_assert!(words(before).all(|word| words(&spelt).any(|kept| kept == word)), "{after}");
            if is_a_manifest {
                continue;
            }

            let (old, new) = (frontmatter::parse(before), frontmatter::parse(after));
            prop_assert!(lines(&before[old.body_start..]).eq(lines(&after[new.body_start..])), "{after}");
            prop_assert!(new.faults.len() <= old.faults.len(), "{after}");

            for field in &old.fields {
                prop_assert!(new.field(&field.key).is_some(), "{after}");
                // Quoting may win back what YAML took for a comment.
                if let Some(value) = old.text(&field.key).filter(|_| !field.recovered) {
                    prop_assert!(new.text(&field.key).is_some_and(|kept| kept.starts_with(value)), "{after}");
                }
            }
        }
    }

    #[test]
    fn no_fix_does_harm(files in files()) {
        harm::check_every_fix(&files);
    }

    #[test]
    fn findings_and_fixes_have_valid_ranges(files in files()) {
        let tree = saved(&files, with_crlf);
        let workspace = tree.open(Mode::Once);
        for finding in workspace.findings() {
            prop_assert!(!finding.message.contains("hit a bug"), "{}", finding.message);

            let places = finding.related.iter().map(|other| (other.file, other.span)).chain([(finding.file, finding.span)]);
            let mut places: Vec<_> = places.map(|(file, span)| (workspace.index().path(file).to_string(), span)).collect();
            let offered = super::built_fixes(&workspace, finding).into_iter().chain(fixes::suppress(&workspace, finding));

            for operation in offered.flat_map(|fix| fix.operations) {
                if let Operation::Edit { file, span, .. } = operation {
                    places.push((file.to_string(), span));
                }
            }

            for (file, span) in places {
                let text = tree.read(&file);
                // LSP has no position between a CR and its LF.
                let is_position = |at| text.is_char_boundary(at) && !text[..at].ends_with('\r');
                prop_assert!(is_position(span.start()) && is_position(span.end()), "{} {file} {span:?}", finding.rule.id);
            }
        }
    }

    #[test]
    fn crlf_and_a_byte_order_mark_change_no_finding(files in files()) {
        let plain = seen(&saved(&files, str::to_owned).open(Mode::Once));
        prop_assert_eq!(&plain, &seen(&saved(&files, with_crlf).open(Mode::Once)), "with CRLF");
        // Some hosts skip a marked skill, and so have no other objection to it.
        if !files.get("skillsight.toml").is_some_and(|settings| settings.contains("hosts")) {
            let marked = saved(&files, |text| format!("\u{feff}{text}"));
            prop_assert_eq!(&plain, &seen(&marked.open(Mode::Once)), "with a mark");
        }
    }

    #[test]
    fn the_order_of_files_changes_no_finding(shuffled in files().prop_map(Vec::from_iter).prop_shuffle()) {
        let tree = Tree::new("");
        let mut workspace = tree.open(Mode::Live);
        for (file, text) in &shuffled {
            let real = tree.root.join(file);
            let created = real.ancestors().take_while(|path| tree.files.kind_at(path).is_none()).last().unwrap();
            tree.write(file, text);
            workspace.refresh(created);
        }

        workspace.update();
        prop_assert_eq!(seen(&workspace), seen(&tree.open(Mode::Once)));
    }
}
