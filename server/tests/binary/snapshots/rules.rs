//! One snapshot for each rule: what `check --verbose` prints, and what the editor offers for each finding.
//!
//! A rule is shown on its own example, on the trees in `trees/rules/`, and on those of [`built`].

use regex::Regex;

use super::{assert_page, built, describe};
use crate::support::client::Client;
use crate::support::{Scratch, tree};

macro_rules! snapshots {
    ($($rule:ident,)*) => {
        const RULES: &[&str] = &[$(stringify!($rule)),*];

        $(#[test]
        fn $rule() {
            assert_rule(&stringify!($rule).replace('_', "-"));
        })*
    };
}

snapshots! {
    orphan_skill,
    partial_resolver,
    dead_route,
    retired_route,
    unlisted_skill,
    blocked_invocation,
    trigger_overlap,
    lane_collision,
    unwired_gate,
    unknown_skill,
    frontmatter_missing,
    frontmatter_syntax,
    truncated_value,
    missing_field,
    invalid_field,
    misspelled_field,
    invalid_manifest,
    version_mismatch,
    invalid_name,
    name_mismatch,
    duplicate_name,
    skill_file_name,
    file_encoding,
    host_compat,
    listing_budget,
    missing_file,
    stale_path,
    stale_command,
    dead_anchor,
    unportable_path,
    mirror_drift,
    conflict_marker,
    filing_undeclared,
    filing_unknown_directory,
    filing_hardcoded_path,
    invalid_filing_rules,
    routing_miss,
    routing_ambiguous,
    routing_false_positive,
    invalid_routing_fixture,
    invalid_eval,
    invalid_task,
    trigger_shadowed,
    weak_trigger,
    vague_description,
    similar_skill,
    similar_lane,
    duplicate_block,
    script_not_callable,
    unreachable_script,
    stub_left,
    stray_markup,
    hidden_text,
    unclosed_fence,
    step_numbering,
    long_skill,
    field_report,
    input_limit,
}

#[test]
fn every_rule_has_a_snapshot() {
    let listing = Scratch::empty().succeeds(&["rule"]);
    let mut listed: Vec<_> = listing.lines().map(|line| line.split(' ').next().unwrap()).collect();
    let mut covered: Vec<_> = RULES.iter().map(|rule| rule.replace('_', "-")).collect();

    listed.sort();
    covered.sort();
    assert_eq!(listed, covered);
}

fn assert_rule(rule: &str) {
    let mut trees = Vec::from_iter(example(rule).map(|tree| ("The rule's example".to_owned(), tree)));
    let name = format!("rules/{rule}");
    if tree::file(&name).exists() {
        trees.extend(tree::several(&name));
    }
    trees.extend(built::trees(rule).into_iter().map(|(title, tree)| (title.to_owned(), tree)));
    assert!(!trees.is_empty(), "{rule} has no example, so it needs a tree");

    let pages: Vec<_> =
        trees.iter().map(|(title, tree)| format!("== {title} ==\n\n{}", page(rule, title, tree))).collect();
    assert_page("rules", rule, &pages.join("\n"));
}

/// The files between `**Reported:**` and the next such heading.
fn example(rule: &str) -> Option<Scratch> {
    let scratch = Scratch::empty();
    let explanation = scratch.succeeds(&["rule", rule]);
    let reported = explanation.split_once("\n**Reported:**\n")?.1.split("````\n\n**").next()?;

    for block in reported.split("````\n").filter(|block| !block.is_empty()) {
        let (file, fenced) = block.split_once("\n````").unwrap();
        scratch.write(file.trim().trim_matches('`'), fenced.split_once('\n').unwrap().1);
    }
    Some(scratch)
}

fn page(rule: &str, title: &str, tree: &Scratch) -> String {
    let run = tree.run(&["check", "--verbose"]);
    let mut places = places(rule, &run.stdout);
    assert!(!places.is_empty(), "\"{title}\" does not show {rule}:\n{}{}", run.stdout, run.stderr);
    places.dedup();

    let mut page = format!("{}Exit status {}\n", run.stdout, run.code);
    let mut client = Client::start(tree);
    for (file, line) in places {
        let mut actions = client.actions(&file, line - 1);
        // Refactors belong to no finding, and have a snapshot of their own.
        actions.retain(|action| action["kind"] != "refactor");
        actions.retain(|action| action["diagnostics"][0]["code"].as_str().is_none_or(|code| code == rule));

        page += &format!("\nActions at {file}:{line}\n");
        page.extend(actions.iter().map(|action| describe(&client, action)));
    }
    tree.without_root(&page)
}

/// The file and line of each of the rule's findings.
fn places(rule: &str, printed: &str) -> Vec<(String, u32)> {
    let finding = Regex::new(&format!(r"(?m)^[a-z]+\[{rule}\]: .*\n *--> (.+):([0-9]+):[0-9]+$")).unwrap();
    let places: Vec<_> = finding
        .captures_iter(printed)
        .map(|found| (found[1].to_owned(), found[2].parse().unwrap()))
        .collect();

    assert_eq!(places.len(), printed.matches(&format!("[{rule}]: ")).count(), "{printed}");
    places
}
