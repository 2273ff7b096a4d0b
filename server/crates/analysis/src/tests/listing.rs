//! The listing of each host. `tests/run hosts` holds the same code against the real agents.

use crate::hosts;
use crate::listing::{self, Listing, Origin};
use crate::testing::{Tree, check};

/// In these trees, `~/` is the home folder.
pub fn tree(files: &str) -> Tree {
    Tree::new(&files.replace("~/", "/scratch/home/"))
}

fn listing(host: &str, files: &str) -> Listing {
    listing::of(hosts::with_id(host).unwrap(), &tree(files).machine())
}

/// Each skill as `state source name`.
fn rows(listing: Listing) -> Vec<String> {
    let own = listing.entries.iter().filter(|entry| entry.origin != Origin::Bundled);
    own.map(|entry| format!("{} {} {}", entry.state().name(), entry.origin.name(), entry.name)).collect()
}

/// With LF and with CRLF.
#[track_caller]
fn lists(host: &str, files: &str, expected: &[&str]) {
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

#[test]
fn a_plugin_may_lie_among_the_skills() {
    let plugin = |folder: &str, keys: &str| {
        format!(
            "-- {folder}/.claude-plugin/plugin.json --\n{{\"name\": \"deck\"{keys}}}\n-- {folder}/skills/a/ --\n"
        )
    };
    let (project, personal) = (plugin(".claude/skills/x", ""), plugin("~/.claude/skills/y", ""));
    let off = "-- .claude/settings.json --\n{\"enabledPlugins\": {\"deck@skills-dir\": false}}";

    lists("claude-code", &project, &["listed plugin deck:a"]);
    lists(
        "claude-code",
        &format!("{project}{personal}"),
        &["listed plugin deck:a", "shadowed plugin deck:a"],
    );
    lists("claude-code", &format!("{personal}{off}"), &["hidden plugin deck:a"]);
    lists(
        "claude-code",
        &plugin(".claude/skills/x", r#", "defaultEnabled": false"#),
        &["hidden plugin deck:a"],
    );

    check(&format!("{project}-- .claude/skills/x/skills/clear/ --"), &[]);
    let misplaced = Tree::new(&format!("{project}-- .claude/skills/x/b/ --")).findings();
    assert!(
        matches!(&misplaced[..], [one] if one.contains("host-compat .claude/skills/x/b/")),
        "{misplaced:?}"
    );
}

#[test]
fn a_manifest_chooses_the_commands_and_a_skill_shows_its_other_name() {
    let files = |commands: &str| {
        let files = ["commands/usual.md", "one.md", "more/two.md", "skills/a/SKILL.md"]
            .map(|file| format!("-- ~/.claude/skills/p/{file} --\n---\nname: b\ndescription: Works.\n---\n"));
        format!(
            "{}-- ~/.claude/skills/p/.claude-plugin/plugin.json --\n{{\"name\": \"p\", \"commands\": {commands}}}",
            files.concat()
        )
    };

    let paths = files(r#"["./one.md", "./more"]"#);
    lists("claude-code", &paths, &["listed plugin p:one", "listed plugin p:two", "listed plugin p:a"]);
    lists(
        "claude-code",
        &files(r#"{"x": {"source": "./one.md"}}"#),
        &["listed plugin p:x", "listed plugin p:a"],
    );
    assert_eq!(listing("claude-code", &paths).entries[2].aside, " (p:b)");
}

#[test]
fn one_bad_value_voids_a_file_of_settings() {
    let files = "-- .claude/skills/a/ --\n-- .claude/settings.json --\n{\"skillOverrides\": {\"a\": \"off\", \"b\": false}}";

    lists("claude-code", files, &["listed project a"]);
    assert!(listing("claude-code", files).problems[0].contains("`skillOverrides` has a wrong value"));
}

#[test]
fn the_model_sizes_the_listing() {
    for (settings, room) in [
        ("", hosts::CLAUDE_CODE.listing.unwrap().usual),
        (r#""model": "claude-opus-4-7""#, 30_000),
        (r#""model": "claude-sonnet-4-5""#, 8000),
        (r#""model": "claude-sonnet-4-20250514""#, 8000),
        (r#""model": "claude-opus-4-6[1m]""#, 40_000),
        (r#""model": "opus", "env": {"ANTHROPIC_MODEL": "claude-haiku-4-5"}"#, 8000),
        (r#""env": {"CLAUDE_CODE_DISABLE_1M_CONTEXT": "1"}"#, 6000),
    ] {
        let listing = listing("claude-code", &format!("-- .claude/settings.json --\n{{{settings}}}"));
        assert_eq!(listing.budget.limit, Some(room), "{settings}");
    }
}

#[test]
fn a_variable_moves_the_records_of_plugins() {
    let files = r#"
-- ~/cache/skills/a/ --
-- ~/store/installed_plugins.json --
{"plugins": {"deck@port": [{"installPath": "~/cache"}]}}
-- ~/.claude/settings.json --
{"enabledPlugins": {"deck@port": true}}
"#;
    let mut machine = tree(files).machine();
    machine.user.as_mut().unwrap().variable =
        |name| (name == "CLAUDE_CODE_PLUGIN_CACHE_DIR").then(|| "~/store".into());

    assert_eq!(rows(listing::of(hosts::CLAUDE_CODE, &machine)), ["listed plugin deck:a"]);
}

#[test]
fn an_organisation_has_the_last_word() {
    let files =
        "-- /etc/claude-code/.claude/skills/a/ --\n-- .claude/skills/a/ --\n-- .claude/skills/b/ --\n";
    lists("claude-code", files, &["listed managed a", "shadowed project a", "listed project b"]);

    let lock = "-- /etc/claude-code/managed-settings.d/1.json --\n{\"strictPluginOnlyCustomization\": true}";
    lists(
        "claude-code",
        &format!("{files}{lock}"),
        &["listed managed a", "hidden project a", "hidden project b"],
    );

    let silent = "-- /etc/codex/managed_config.toml --\nskills.include_instructions = false";
    lists("codex", &format!("-- /etc/codex/skills/a/ --\n{silent}"), &["hidden managed a"]);
}

#[test]
fn codex_expands_paths_and_obeys_its_markers() {
    let tree =
        tree("-- .hg/store --\n-- .agents/skills/a/ --\n-- src/.git/HEAD --\n-- ~/.agents/skills/b/ --");
    let rule = r#"skills.config = [{ path = "~/.agents/skills/b/SKILL.md", enabled = false }]"#;
    tree.write("/scratch/home/.codex/config.toml", format!("project_root_markers = ['.hg']\n{rule}"));

    let machine = listing::Machine { folder: tree.root.join("src"), ..tree.machine() };
    assert_eq!(
        rows(listing::of(hosts::with_id("codex").unwrap(), &machine)),
        ["hidden personal b", "listed project a"]
    );
}

#[test]
fn codex_reads_the_plugins_of_other_hosts() {
    let files = r#"
-- ~/.codex/config.toml --
plugins = { "deck@port" = {}, "mast@port" = {} }
-- CACHE/deck/1/.cursor-plugin/plugin.json --
{"name": "deck"}
-- CACHE/deck/1/.codex-plugin/migrated-command-skills/source-command-a/ --
-- CACHE/mast/1/plugin.json --
{"name": "mast", "$schema": "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json"}
-- CACHE/mast/1/skills/b/ --
-- CACHE/mast/1/skills/group/c/ --
"#;
    let expected = ["listed plugin deck:source-command-a", "listed plugin mast:b", "skipped plugin mast:c"];
    lists("codex", &files.replace("CACHE", "~/.codex/plugins/cache/port"), &expected);
}

#[test]
fn gemini_follows_a_linked_extension_unless_skills_are_off() {
    let files = r#"
-- ~/.gemini/extensions/deck/.gemini-extension-install.json --
{"type": "link", "source": "~/deck"}
-- ~/deck/gemini-extension.json --
{"name": "deck"}
-- ~/deck/skills/a/ --
"#;
    let off = "-- ~/.gemini/settings.json --\n{\"skills\": {\"enabled\": false}}";

    lists("gemini", files, &["listed plugin a"]);
    lists("gemini", &format!("{files}{off}"), &["hidden plugin a"]);
}

#[test]
fn opencode_can_deny_skills_with_all_its_tools() {
    for (settings, state) in [
        (r#""permission": {"*": "deny"}"#, "hidden"),
        (r#""permission": {"*": "deny", "skill": {"a": "allow"}}"#, "listed"),
        (r#""tools": {"skill": false}"#, "hidden"),
    ] {
        let files = format!("-- .opencode/skills/a/ --\n-- opencode.json --\n{{{settings}}}");
        lists("opencode", &files, &[&format!("{state} project a")]);
    }
}
