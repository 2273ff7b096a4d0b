//! `invalid-field`: a known key has a value that no host accepts.

use super::context::{Context, code};
use super::{Check, Example, FixHint, Rule, RuleId};
use crate::facts::fields::{self, Shape};
use crate::facts::skill::Skill;
use crate::facts::skill::is_every_agent;
use crate::index::agents::misspelt_as;
use crate::settings::Severity;
use syntax::parse::frontmatter::Field;
use syntax::parse::yaml::Value;
use syntax::text::spelling::{near_miss, nearest};

pub const RULE: Rule = Rule {
    id: RuleId::InvalidField,
    severity: Severity::Warning,
    summary: "A known key has a value that no host accepts.",
    explanation: "\
The host drops the value, or the whole skill. This covers wrong types, a `description` over 1,024
characters, a `compatibility` over 500, and an `applies-to` agent that is not under `agents` in the
settings. Without that list, it is a name that nearly matches one of [the tree's agents](../guides/agents.md).
It is info for a length that every [host of the skill](hosts.md) accepts, and for a plugin's own structure under a key
that none of them reads.",
    example: Some(Example {
        bad: "
-- skills/agenda/SKILL.md --
---
name: agenda
description: Lists the day's meetings.
user-invocable: sometimes
---
",
        good: "
-- skills/agenda/SKILL.md --
---
name: agenda
description: Lists the day's meetings.
user-invocable: true
---
",
    }),
    check: Check::Skill(check),
};

fn check(cx: &mut Context, skill: &Skill) {
    for field in skill.frontmatter.fields.iter().filter(|field| skill.has_frontmatter() && !field.recovered) {
        if let Some(key) = fields::known(&field.key) {
            check_shape(cx, field, key.shape);
        }
        if &*field.key == "applies-to" {
            check_agents(cx, field);
        }
    }
}

fn check_shape(cx: &mut Context, field: &Field, shape: Shape) {
    // A known key needs no excerpt.
    let (key, node) = (format_args!("`{}`", field.key), &field.value);
    let (view, id) = (cx.view, cx.id);
    let level = |is_harmless| if is_harmless { Severity::Info } else { RULE.severity };

    let wanted = match (shape, &node.value) {
        (Shape::Text(limit), Value::Scalar(text, _)) if text.trim().chars().count() > limit => {
            let length = text.trim().chars().count();
            let message = format!(
                "{key} has {length} characters, and hosts cut or reject it past {limit}. Shorten it."
            );
            cx.report(field.key_span, message)
                .because("too long")
                .at_level(level(view.hosts().accept(id, &field.key)));
            return;
        }
        (Shape::Strings, Value::List(items)) => {
            for item in items.iter().filter(|item| matches!(item.value, Value::List(_) | Value::Map(_))) {
                let read_as = if matches!(item.value, Value::Map(_)) {
                    "a map, because of its colon"
                } else {
                    "a list"
                };
                cx.report(
                    item.span,
                    format!("YAML reads this item of {key} as {read_as}, so hosts drop it. Quote it."),
                )
                .at_level(level(view.hosts().is_unread(id, &field.key)))
                .with_fix(FixHint::QuoteItem);
            }

            return;
        }
        (_, Value::Null | Value::Unknown) => return,
        // A template's `{{slot}}`.
        (_, Value::Map(entries)) if entries.iter().any(|(key, _)| matches!(key.value, Value::Map(_))) => {
            return;
        }
        (Shape::Text(_), Value::List(_) | Value::Map(_)) => "text (quote it if it has brackets or colons)",
        (Shape::Boolean, _) if node.boolean().is_none() => "`true` or `false`",
        (Shape::Strings, Value::Map(_)) => "a string or a list of strings",
        (Shape::Map, Value::List(_)) => "a map of keys and values",
        _ => return,
    };

    let fix_hint = match shape {
        Shape::Boolean => node
            .text()
            .and_then(|text| near_miss(text, ["true", "false"]))
            .map(|meant| FixHint::Respell(meant.into())),
        Shape::Text(_) => Some(FixHint::Quote(field.key.clone())),
        _ => None,
    };

    let span = if node.text().is_some() { node.span } else { field.key_span };
    cx.report(span, format!("{key} has a value that hosts ignore or reject. Make it {wanted}."))
        .at_level(level(shape != Shape::Boolean && view.hosts().is_unread(id, &field.key)))
        .because(&*field.key)
        .with_fix(fix_hint);
}

fn check_agents(cx: &mut Context, field: &Field) {
    let known = &cx.view.settings().agents;
    if known.is_empty() {
        return check_agents_spelling(cx, field);
    }

    let is_known =
        |agent: &str| is_every_agent(agent) || known.iter().any(|known| known.eq_ignore_ascii_case(agent));

    for (agent, span) in field.value.comma_separated().filter(|(agent, _)| !is_known(agent)) {
        let Some(closest) = nearest(agent, known.iter().map(String::as_str)) else { return };
        let message = format!(
            "{} is not under `agents` in the settings, so no agent gets this skill by it. The nearest is {}.",
            code(agent),
            code(closest)
        );

        cx.report(span, message)
            .with_fix(near_miss(agent, [closest]).map(|meant| FixHint::Respell(meant.into())));
    }
}

/// An agent may live outside the tree, so without settings only a slip is reported.
fn check_agents_spelling(cx: &mut Context, field: &Field) {
    let agents = cx.view.agents().all();
    for (name, span) in field.value.comma_separated() {
        let Some(meant) = misspelt_as(name, &agents) else { continue };
        let message = format!(
            "No agent here is called {}, so none gets this skill by it. Did you mean {}?",
            code(name),
            code(meant)
        );
        cx.report(span, message).with_fix(FixHint::Respell(meant.into()));
    }
}
