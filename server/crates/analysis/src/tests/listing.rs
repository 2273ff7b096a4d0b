//! The listing of each host. `tests/run hosts` holds the same code against the real agents.

use crate::hosts;
use crate::listing::{self, Listing, Origin};
use crate::testing::Tree;

/// In these trees, `~/` is the home folder.
pub fn tree(files: &str) -> Tree {
    Tree::new(&files.replace("~/", "/scratch/home/"))
}

fn listing(host: &str, files: &str) -> Listing {
    listing::of(hosts::with_id(host).unwrap(), &tree(files).machine())
}

/// Each skill as `state source name`, with LF and with CRLF.
#[track_caller]
fn lists(host: &str, files: &str, expected: &[&str]) {
    let rows = |listing: Listing| -> Vec<String> {
        let own = listing.entries.iter().filter(|entry| entry.origin != Origin::Bundled);
        own.map(|entry| format!("{} {} {}", entry.state().name(), entry.origin.name(), entry.name)).collect()
    };
    assert_eq!(rows(listing(host, files)), expected);

    let windows = tree(files);
    for (file, entry) in crate::testing::entries(&files.replace("~/", "/scratch/home/")) {
        if let crate::testing::Entry::File(text) = entry {
            windows.write(&file, text.replace('\n', "\r\n"));
        }
    }
    assert_eq!(rows(listing::of(hosts::with_id(host).unwrap(), &windows.machine())), expected, "with CRLF");
}

#[test]
fn hosts_settle_a_clash_in_their_own_ways() {
    let both = |root: &str| format!("-- {root}/a/ --\n-- ~/{root}/a/ --\n");

    lists("claude-code", &both(".claude/skills"), &["listed personal a", "shadowed project a"]);
    lists("codex", &both(".agents/skills"), &["listed personal a", "listed project a"]);
    lists("openclaw", &both(".agents/skills"), &["listed project a", "shadowed personal a"]);
    lists("vscode", &both(".claude/skills"), &["listed project a", "shadowed personal a"]);
}

#[test]
fn gemini_reads_a_project_only_once_it_is_trusted() {
    let files = "-- .gemini/skills/a/ --\n";
    let trust = "-- ~/.gemini/trustedFolders.json --\n{\"/scratch/other\": \"TRUST_PARENT\"}";

    lists("gemini", files, &["skipped project a"]);
    lists("gemini", &format!("{files}{trust}"), &["listed project a"]);
}

#[test]
fn only_the_installed_version_of_an_enabled_plugin_counts() {
    let files = r#"
-- ~/cache/deck/1/skills/a/ --
-- ~/cache/deck/2/skills/b/ --
-- ~/cache/mast/1/skills/c/ --
-- ~/.claude/plugins/installed_plugins.json --
{"plugins": {"deck@port": [{"installPath": "~/cache/deck/1"}], "mast@port": [{"installPath": "~/cache/mast/1"}]}}
-- ~/.claude/settings.json --
{"enabledPlugins": {"deck@port": true, "mast@port": true}}
-- .claude/settings.local.json --
{"enabledPlugins": {"mast@port": false}}
"#;
    lists("claude-code", files, &["listed plugin deck:a", "hidden plugin mast:c"]);
}

#[test]
fn a_broken_record_is_named_but_not_quoted_and_the_rest_is_listed() {
    for (host, record, text) in [
        ("claude-code", "~/.claude/settings.json", "{\n\"env\": {\"KEY\": \"hunter2\" ]"),
        ("claude-code", "~/.claude/plugins/installed_plugins.json", &format!("\n{}", "[".repeat(100_000))),
        ("codex", "~/.codex/config.toml", "\nkey = hunter2"),
    ] {
        let listing = listing(
            host,
            &format!("-- .claude/skills/a/ --\n-- .agents/skills/a/ --\n-- {record} --\n{text}"),
        );

        assert!(matches!(&listing.problems[..], [one] if one.contains(record)), "{:?}", listing.problems);
        assert!(!listing.to_json().to_string().contains("hunter2"));
        assert!(listing.entries.iter().any(|entry| entry.name == "a" && entry.is_listed()));
    }
}

#[test]
fn a_link_to_a_file_of_keys_shows_none_of_it() {
    let listing =
        listing("claude-code", "-- ~/.netrc --\nhunter2\n-- .claude/skills/a/SKILL.md -> ~/.netrc --");

    assert_eq!(listing.entries[0].name, "a");
    assert!(!listing.to_json().to_string().contains("hunter2"));
}

#[test]
fn a_link_back_up_is_followed_once() {
    lists("codex", "-- .agents/skills/a/ --\n-- .agents/skills/a/again -> .. --", &["listed project a"]);
}

#[test]
fn a_crowded_listing_loses_whole_descriptions_or_part_of_each() {
    let crowd = |root: &str| -> String {
        (10..50).map(|n| format!("-- {root}/s{n}/ --\ndescription: {}\n", "x".repeat(900))).collect()
    };
    let lengths = |listing: Listing| {
        assert!(listing.budget.used <= listing.budget.limit.unwrap() + 1);
        let own = listing.entries.iter().filter(|entry| entry.origin == Origin::Project);
        own.map(|entry| entry.description.len()).collect::<Vec<_>>()
    };

    let claude = lengths(listing("claude-code", &crowd(".claude/skills")));
    assert_eq!([claude[0], claude[39]], [900, 0]);

    let described = "-- ~/.codex/config.toml --\nfeatures.omit_skill_descriptions = false\n";
    let codex = lengths(listing("codex", &(crowd(".agents/skills") + described)));
    assert!(codex.iter().all(|length| (440..500).contains(length)), "{codex:?}");

    assert_eq!(lengths(listing("openclaw", &crowd("skills"))), [220; 40]);
}

#[test]
fn gates_hide_a_skill_only_on_a_known_machine() {
    let files = "-- skills/a/ --\nmetadata: {openclaw: {requires: {bins: [sextant]}}}";
    lists("openclaw", files, &["hidden project a"]);

    let anywhere = listing::Machine { user: None, ..tree(files).machine() };
    assert!(listing::of(hosts::with_id("openclaw").unwrap(), &anywhere).entries[0].is_listed());
}

#[test]
fn an_enabled_plugin_with_no_usable_record_is_named() {
    for record in ["", "[]", r#"{"plugins": {"deck@port": [{"installPath": 5}]}}"#] {
        let enabled = r#"{"enabledPlugins": {"deck@port": true}}"#;
        let files = format!(
            "-- ~/.claude/settings.json --\n{enabled}\n-- ~/.claude/plugins/installed_plugins.json --\n{record}"
        );

        let problems = listing("claude-code", &files).problems;
        assert!(matches!(&problems[..], [one] if one.contains("`deck@port`")), "{problems:?}");
    }
}
