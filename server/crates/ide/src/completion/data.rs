//! In settings, routing fixtures and resolvers written as data.

use super::{Completions, Cursor, Item, Kind, rule_ids};
use analysis::settings;
use syntax::text::pattern;

pub(super) fn in_data(cursor: &Cursor) -> Option<Completions> {
    let is_resolver = cursor
        .indexed
        .is_some_and(|(_, document)| matches!(document.kind, analysis::facts::Kind::Resolver(_)));
    let word = cursor.word();
    let recent = &cursor.text
        [cursor.text.ceil_char_boundary(cursor.offset.saturating_sub(600))..cursor.offset - word.len()];

    let takes_skill = pattern!(
        r#"\b(?:expected_skill|expectedSkill|expected|skill)"?\s*:\s*["']?$|\b(?:ambiguous_with|ambiguousWith|skills)"?\s*:\s*(?:\[[^\]]*|(?:\s*- [^\r\n]*)*\s*- )$"#
    );

    // In `skill-rules.json`, the skills are the keys one level into `skills`.
    let is_rule_key = || {
        let inside = cursor.text[..cursor.offset].split_once("\"skills\"").map_or("", |(_, inside)| inside);
        inside.matches('{').count() == inside.matches('}').count() + 1 && cursor.before(word).ends_with('"')
    };

    let is_wanted = (is_resolver || cursor.file.ends_with(".jsonl")) && takes_skill.is_match(recent);
    (is_wanted || (cursor.file.file_name() == "skill-rules.json" && is_rule_key()))
        .then(|| cursor.offer(word, cursor.skill_names()))
}

pub(super) fn in_settings(cursor: &Cursor) -> Option<Completions> {
    let word = cursor.word();
    let above = &cursor.text[..cursor.offset - word.len()];
    let table =
        pattern!(r"(?m)^\s*\[+([\w.]+)\]").captures_iter(above).last().map(|found| found[1].to_owned());
    let key = pattern!(r"([\w-]+)\s*=").captures_iter(above).last().map(|found| found[1].to_owned());
    let keys = |names: &[&str]| names.iter().map(|name| Item::new(Kind::Key, name, "")).collect();

    let items = match (cursor.before(word).trim().chars().next_back(), table.as_deref(), key.as_deref()) {
        (None, None, _) => keys(&settings::KEYS),
        (None, Some("override"), _) => keys(&["paths", "rules"]),
        (None, _, _) => rule_ids(),
        (Some('{' | ','), _, _) if cursor.line.contains('{') => rule_ids(),
        (Some('"'), _, Some("hosts")) => Item::values(settings::HOSTS.iter().copied()),
        (Some('"'), _, Some("always-on" | "allow-overlap")) => cursor.skill_names(),
        (Some('"'), _, Some(rule)) if analysis::rules::RuleId::named(rule).is_some() => {
            Item::values(settings::LEVELS)
        }
        _ => return None,
    };
    Some(cursor.offer(word, items))
}
