//! Each link of the chain, broken in turn.

use super::listing::tree;
use crate::hosts;
use crate::listing::Stage;
use crate::routing::rank::Profiles;
use crate::why::{self, Question, Subject};
use crate::workspace::Mode;

const TIDES: &str = "-- .claude/skills/tides/ --\ndescription: Looks up high water.\n";

/// The broken link of `tides`, with its place, message and fix on one line.
fn broken(files: &str, request: Option<&str>) -> Option<(Stage, String)> {
    let tree = tree(files);
    let (machine, question) =
        (tree.machine(), Question { skill: Subject::Named("tides"), request, host: None });
    let explanation = why::explain(&tree.open(Mode::Once), &machine, &Profiles::default(), &question);

    let step = explanation.broken()?;
    let place = step.spot.as_ref().map(|spot| format!("{}:{}", machine.show(&spot.file), spot.line));
    Some((step.stage, format!("{} {} {}", place.unwrap_or_default(), step.message, step.fix.as_ref()?)))
}

#[track_caller]
fn breaks(files: &str, request: Option<&str>, stage: Stage, words: &str) {
    let found = broken(files, request);
    assert!(found.as_ref().is_some_and(|(at, line)| *at == stage && line.contains(words)), "{found:?}");
}

#[test]
fn a_sound_skill_fires_from_any_source() {
    assert_eq!(broken(TIDES, Some("when is high water")), None);
    assert_eq!(broken(&TIDES.replace("-- .", "-- ~/."), Some("when is high water")), None);
    assert_eq!(broken("-- skills/tides/ --\n-- ~/.claude/skills/tides/ --", None), None);
}

#[test]
fn not_found() {
    breaks("-- .claude/skills/tide/ --", None, Stage::Found, "Did you mean `tide`?");
    breaks(
        "-- skills/tides/ --\n-- AGENTS.md --\nDo not use the `tides` skill.",
        None,
        Stage::Found,
        "does not look in `skills`",
    );
    breaks("-- .claude/skills/tides -> ../gone --", None, Stage::Found, "a link that leads nowhere");
    breaks("-- api/.claude/skills/tides/ --", None, Stage::Found, "once the agent touches a file in `api`");
    breaks("-- skills/tides/ --", None, Stage::Found, "does not look in `skills`");
    breaks("-- .claude/skills/sea/tides/ --", None, Stage::Found, "more than one folder below");
    breaks("-- ~/.agents/skills/tides/ --", None, Stage::Found, "where Codex looks and Claude Code does not");
    breaks(
        "-- skills/tides/ --\n---\nNew.\n-- ~/.claude/skills/tides/ --",
        None,
        Stage::Found,
        "which differs",
    );
}

#[test]
fn not_loaded_as_written() {
    breaks("-- .claude/skills/tides/ --\ndescription: \"Open", None, Stage::Parsed, "SKILL.md:3 ");
    breaks(
        &format!("{TIDES}-- ~/.claude/skills/tides/ --"),
        None,
        Stage::NotShadowed,
        "~/.claude/skills/tides/SKILL.md:1",
    );
    breaks(&format!("{TIDES}paths: '*.gpx'"), None, Stage::NotHidden, "SKILL.md:4 It sets `paths`");
    breaks(&TIDES.replace("water", "water at #4"), None, Stage::DescriptionWhole, "`#4.` as a comment");
}

#[test]
fn a_routed_tree_needs_no_host() {
    let files = "-- skills/tides/ --\n-- skills/knots/ --\n-- skills/RESOLVER.md --\n| Trigger | Skill |\n|-|-|\n| \"a bowline\" | `skills/knots/SKILL.md` |\n";
    breaks(files, None, Stage::Routed, "Add it to `skills/RESOLVER.md`");

    let routed = format!("{files}| \"high water\" | `skills/tides/SKILL.md` |");
    assert_eq!(broken(&routed, Some("when is high water")), None);
    breaks(
        &routed,
        Some("tie a bowline"),
        Stage::WinsRequest,
        "skills/RESOLVER.md:3 The request goes to `knots`",
    );
}

#[test]
fn a_personal_skill_can_take_the_request() {
    let rival = "-- ~/.claude/skills/high-water/ --\ndescription: Says when high water is at a port.";
    breaks(
        &format!("{TIDES}{rival}"),
        Some("high water at the port"),
        Stage::WinsRequest,
        "The personal skill `high-water`",
    );
}

/// The answer about `tides` in one sentence. An empty `host` names none.
fn verdict(files: &str, host: &str) -> String {
    let tree = tree(files);
    let question = Question { skill: Subject::Named("tides"), request: None, host: hosts::with_id(host) };
    why::explain(&tree.open(Mode::Once), &tree.machine(), &Profiles::default(), &question).verdict()
}

#[test]
fn a_permission_rule_can_deny_a_skill() {
    let rule = |file: &str, kind: &str, rule: &str| {
        format!("-- {file} --\n{{\"permissions\": {{\"{kind}\": [\n\"{rule}\"]}}}}\n")
    };
    let denied = |text: &str| rule(".claude/settings.json", "deny", text);

    for text in [
        "Skill",
        "Sk*",
        "Skill(*)",
        "Skill(tides)",
        "Skill(/tides)",
        "Skill(ti *)",
        "Skill(ti:*)",
        "Skill(skill:*d*s)",
    ] {
        breaks(&format!("{TIDES}{}", denied(text)), None, Stage::NotHidden, "settings.json:2 ");
    }
    for text in ["Bash", "Skill(tide)", "Skill(TIDES)", "Skill(ti*)", "Skill(skill:tides*s)"] {
        assert_eq!(broken(&format!("{TIDES}{}", denied(text)), None), None, "{text}");
    }

    let allowed = rule(".claude/settings.local.json", "allow", "Skill(tides)");
    let personal = rule("~/.claude/settings.json", "deny", "Skill(tides)");
    assert_eq!(verdict(&format!("{TIDES}{allowed}{personal}"), ""), "`tides` cannot fire in Claude Code.");
    assert_eq!(broken(&format!("{TIDES}{}", rule(".claude/settings.json", "ask", "Skill")), None), None);

    let plugin = "-- .claude/skills/sea/.claude-plugin/plugin.json --\n{\"name\": \"sea\"}\n-- .claude/skills/sea/skills/tides/ --\n";
    for text in ["Skill(sea:tides)", "Skill(sea:*)", "Skill(ti *)", "Skill(tides)"] {
        breaks(&format!("{plugin}{}", denied(text)), None, Stage::NotHidden, "permissions.deny");
    }
}

#[test]
fn a_resolver_counts_only_for_a_host_that_reads_it_or_is_led_to_it() {
    let table = "| Trigger | Skill |\n|-|-|\n| \"high water\" | `skills/tides/SKILL.md` |\n";
    let trust = "-- ~/.gemini/trustedFolders.json --\n{\"/scratch/tree\": \"TRUST_FOLDER\"}\n";

    for (resolver, more, host, fires) in [
        ("AGENTS.md", "", "codex", true),
        ("AGENTS.md", "", "gemini", false),
        ("AGENTS.md", "", "claude-code", true),
        ("AGENTS.md", "-- AGENTS.override.md --\nBe brief.", "codex", false),
        ("AGENTS.md", "-- CLAUDE.md --\nCodex has AGENTS.md.", "claude-code", false),
        ("AGENTS.md", "-- CLAUDE.md --\nDo not read AGENTS.md.", "claude-code", false),
        ("AGENTS.md", "-- CLAUDE.md --\n@AGENTS.md", "claude-code", true),
        ("AGENTS.md", "-- GEMINI.md -> AGENTS.md --", "gemini", true),
        ("CLAUDE.md", "", "codex", false),
        (".market/sea/AGENTS.md", "", "codex", false),
        (".market/sea/AGENTS.md", "", "", false),
        ("skills/RESOLVER.md", "", "claude-code", false),
        ("skills/RESOLVER.md", "-- AGENTS.md --\nThe routes: `RESOLVER.md`.", "codex", true),
        ("skills/RESOLVER.md", "-- AGENTS.md --\n<!-- skills/RESOLVER.md -->", "codex", false),
        (
            "skills/RESOLVER.md",
            "-- GEMINI.md --\nSee docs/a.md.\n-- docs/a.md --\n[All](../skills/RESOLVER.md)",
            "gemini",
            true,
        ),
        (
            "skills/RESOLVER.md",
            "-- .claude/skills/pick/ --\n---\nOpen skills/RESOLVER.md.",
            "claude-code",
            true,
        ),
    ] {
        let verdict = verdict(&format!("-- skills/tides/ --\n{trust}-- {resolver} --\n{table}{more}"), host);
        assert_eq!(verdict.contains("can fire"), fires, "{resolver} {more}: {verdict}");
    }

    let untold = format!("-- skills/tides/ --\n-- skills/RESOLVER.md --\n{table}");
    assert_eq!(
        verdict(&untold, ""),
        "`tides` can fire in an agent that is told to read `skills/RESOLVER.md`."
    );

    let foreign = format!("-- skills/tides/ --\n-- CLAUDE.md --\nBe brief.\n-- AGENTS.md --\n{table}");
    breaks(&foreign, None, Stage::Found, "`AGENTS.md` routes to it, but Claude Code does not read that file");
}
