//! Resolvers written as data: `resolver.yaml` and `skill-rules.json`.

use std::collections::BTreeSet;

use smallvec::SmallVec;

use super::targets::{self, Form};
use super::{Dialect, Evidence, Group, Resolver, Role, Route, Target, Word};
use crate::facts::triggers::{Origin, Trigger};
use syntax::parse::yaml::{Node, Value};
use syntax::text::{Span, pattern};

pub const TRIGGER_KEYS: [&str; 4] = ["intent", "intents", "trigger", "triggers"];
pub const SKILL_KEYS: [&str; 2] = ["skill", "skills"];

pub fn read(root: &Node) -> Resolver {
    let rules = root
        .get("skills")
        .filter(|skills| skills.entries().is_empty() || skills.entries().iter().any(is_rule));
    let (dialect, holder) = match (rules, root.get("routes").unwrap_or(root)) {
        (Some(rules @ Node { value: Value::Map(_), .. }), _) => (Dialect::SkillRules, rules),
        (_, list @ Node { value: Value::List(_), .. }) => (Dialect::YamlList, list),
        // A skill's own `name` and `triggers` are no router.
        (_, map) if map.get("triggers").is_some() || map.get("apiVersion").is_some() => {
            return Resolver::default();
        }
        (_, map) => (Dialect::YamlMap, map),
    };

    let routes: Vec<Route> = match dialect {
        Dialect::SkillRules => {
            holder.entries().iter().filter(|entry| is_rule(entry)).map(skill_rule).collect()
        }
        Dialect::YamlList => holder.items().iter().filter_map(list_entry).collect(),
        _ => holder.entries().iter().map(map_entry).collect(),
    };

    let declares_routing =
        dialect == Dialect::SkillRules || (dialect == Dialect::YamlList && !routes.is_empty());
    let group = Group {
        dialect,
        span: holder.span,
        heading: "".into(),
        declares_routing,
        always_on: false,
        prose_items: 0,
        shape: "".into(),
    };
    Resolver { groups: vec![group], routes, ..Resolver::default() }
}

/// For a file that does not parse: most files called `resolver.yaml` belong to other tools.
pub fn looks_like_routes(text: &str) -> bool {
    pattern!(r#"\bskills?"?\s*:"#).is_match(text)
}

/// A package manager's record of the skills that it installed, which are nobody's to route.
pub fn read_lock_file(root: &Node) -> Resolver {
    let names = root.get("skills").map_or(&[][..], Node::entries).iter().filter_map(|(name, _)| name.text());
    let words = BTreeSet::from_iter(names.map(Word::new));
    Resolver { role: Role::Instructions, words: words.into_iter().collect(), ..Resolver::default() }
}

fn is_rule((name, rule): &(Node, Node)) -> bool {
    matches!(rule.value, Value::Map(_)) && !name.text().is_some_and(|name| name.starts_with(['_', '$']))
}

fn skill_rule((name, rule): &(Node, Node)) -> Route {
    let keywords = rule.get("promptTriggers").and_then(|triggers| triggers.get("keywords"));
    let span = Span::new(name.span.start(), rule.span.end());
    route(span, skills(name, Evidence::Certain), triggers(keywords, Origin::Keyword), rule)
}

fn list_entry(entry: &Node) -> Option<Route> {
    let named = SKILL_KEYS.iter().find_map(|key| entry.get(key))?;
    let phrases = TRIGGER_KEYS.iter().filter_map(|key| entry.get(key));
    Some(route(entry.span, skills(named, Evidence::Certain), triggers(phrases, Origin::Route), entry))
}

fn map_entry((intent, value): &(Node, Node)) -> Route {
    let named = match SKILL_KEYS.iter().find_map(|key| value.get(key)) {
        Some(named) => skills(named, Evidence::Certain),
        None if intent
            .text()
            .is_some_and(|key| ["version", "name", "description", "kind", "mode"].contains(&key)) =>
        {
            skills(value, Evidence::Doubtful)
        }
        None => skills(value, Evidence::Majority),
    };
    route(Span::new(intent.span.start(), value.span.end()), named, triggers([intent], Origin::Route), value)
}

fn route(span: Span, targets: SmallVec<[Target; 1]>, triggers: Vec<Trigger>, entry: &Node) -> Route {
    let status = entry.get("status").and_then(Node::text).map(str::to_lowercase);
    let is_live =
        ["active", "live", "stable", "enabled", "ready", "done", "implemented", "beta", "experimental"];
    let is_exempt = status.is_some_and(|status| !is_live.contains(&status.as_str()));
    Route { group: 0, span, targets, triggers, is_exempt, ..Route::default() }.digested()
}

fn triggers<'a>(nodes: impl IntoIterator<Item = &'a Node>, origin: Origin) -> Vec<Trigger> {
    nodes
        .into_iter()
        .flat_map(Node::strings)
        .filter_map(|(text, span)| Trigger::new(text, span, origin))
        .collect()
}

fn skills(node: &Node, evidence: Evidence) -> SmallVec<[Target; 1]> {
    let target = |(written, span): (&str, Span)| {
        let mention = targets::first(written)?;
        let mut target = Target::new(&mention, written);

        // Escapes make the source longer than the value.
        target.span =
            if span.range().len() == written.len() { target.span.shifted(span.start()) } else { span };
        target.outer = span;

        if mention.outer.len() < written.len() || mention.is_filler() {
            target.evidence = Evidence::Doubtful;
        } else if mention.form != Form::SkillFile {
            target.evidence = evidence;
        }
        Some(target)
    };
    node.comma_separated().filter_map(target).collect()
}
