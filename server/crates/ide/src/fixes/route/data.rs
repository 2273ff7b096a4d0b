//! A new entry in `resolver.yaml` or `skill-rules.json`.

use serde_json::json;

use super::{Entry, Place};
use crate::fixes::yaml::{flow_list, scalar};
use analysis::facts::resolver::Dialect;
use analysis::facts::resolver::data::{SKILL_KEYS, TRIGGER_KEYS};
use syntax::parse::yaml::{self, Node, Value};
use syntax::text::Span;
use syntax::text::lines::{line_end, line_start};

/// The place to insert at, and the text.
pub(super) fn write(place: &Place, entry: &Entry) -> Option<(Span, String)> {
    let (text, holder) = (place.text, place.group.span);
    let root = yaml::parse(&text.replace('\t', " "), Span::new(0, text.len())).ok()?;
    let name = place.model.and_then(|(route, outcomes)| {
        Some(place.spell(route.targets.first()?, outcomes.first()?, entry.skill))
    });
    let name = name.unwrap_or_else(|| entry.skill.folder_name.to_string());
    if place.group.dialect == Dialect::SkillRules {
        return Some(skill_rule(text, root.get("skills")?, &name, entry));
    }

    let routes = root.get("routes").unwrap_or(&root);
    let is_flow = holder.slice(text).starts_with(['[', '{']);
    let (added, last) = match &routes.value {
        Value::List(items) => {
            let last = items.iter().rfind(|item| SKILL_KEYS.iter().any(|key| item.get(key).is_some()))?;
            (list_entries(text, last, &name, entry, is_flow), items.last()?.span)
        }
        _ => {
            let (key, value) = routes.entries().last()?;
            let indent = if is_flow { String::new() } else { " ".repeat(column(text, key.span)) };
            let target = value_like(text, value, &[name])?;
            let mut phrases: Vec<&String> =
                entry.phrases().iter().filter(|phrase| routes.get(phrase).is_none()).collect();

            phrases.extend(phrases.is_empty().then_some(&entry.summary));
            (
                phrases.into_iter().map(|phrase| format!("{indent}{}:{target}", scalar(phrase))).collect(),
                value.span,
            )
        }
    };

    let (at, separator) = if is_flow { (last.end(), ", ") } else { (line_end(text, last.end()), "\n") };
    let added: String = added.iter().map(|added: &String| format!("{separator}{added}")).collect();
    (!added.is_empty()).then_some((Span::at(at), added))
}

/// One entry with the model's keys in the model's order; one for each phrase if its trigger key takes only one.
fn list_entries(text: &str, model: &Node, name: &str, entry: &Entry, in_flow: bool) -> Vec<String> {
    let keys: Vec<(&str, &Node)> =
        model.entries().iter().filter_map(|(key, value)| Some((key.text()?, value))).collect();
    let is_list = |value: &Node| matches!(value.value, Value::List(_));
    let takes_one = keys.iter().any(|(key, value)| TRIGGER_KEYS.contains(key) && !is_list(value));
    let indent = " ".repeat(column(text, model.span));
    let dash = text[line_start(text, model.span.start())..model.span.start()].trim_start_matches('\u{feff}');

    let dash =
        if dash.contains('-') { dash.to_owned() } else { format!("{}- ", &indent[indent.len().min(2)..]) };
    let write = |phrases: &[String]| {
        let fields = keys.iter().filter_map(|&(key, value)| {
            if key == "status" && value.text() == Some("active") {
                return Some("status: active".into());
            }

            let values = if SKILL_KEYS.contains(&key) {
                &[name.to_owned()][..]
            } else {
                TRIGGER_KEYS.contains(&key).then_some(phrases)?
            };

            Some(format!("{key}:{}", value_like(text, value, values)?))
        });

        let fields: Vec<String> = fields.collect();
        match (in_flow, model.span.slice(text).starts_with('{')) {
            (true, _) => format!("{{{}}}", fields.join(", ")),
            (false, true) => format!("{dash}{{{}}}", fields.join(", ")),
            (false, false) => format!("{dash}{}", fields.join(&format!("\n{indent}"))),
        }
    };
    entry.phrases().chunks(if takes_one { 1 } else { usize::MAX }).map(write).collect()
}

/// What follows a key's colon: a scalar, a list in brackets or a list of lines, as the model is.
fn value_like(text: &str, model: &Node, values: &[String]) -> Option<String> {
    Some(match (&model.value, model.items().first()) {
        (Value::List(_), Some(first)) if !model.span.slice(text).starts_with('[') => {
            let dash = &text[line_start(text, first.span.start())..first.span.start()];
            values.iter().map(|value| format!("\n{dash}{}", scalar(value))).collect()
        }
        (Value::List(_), _) => format!(" {}", flow_list(values)),
        _ => format!(" {}", scalar(values.first()?)),
    })
}

fn skill_rule(text: &str, skills: &Node, name: &str, entry: &Entry) -> (Span, String) {
    let keywords =
        if entry.triggers.is_empty() { vec![name.replace('-', " ")] } else { entry.triggers.clone() };
    let last = skills.entries().last();
    let mut rule = json!({});

    // The hook that reads this file sorts by these, so take the mildest of each that the neighbours set.
    for (key, value) in [
        ("type", "domain"),
        ("enforcement", "suggest"),
        ("priority", "medium"),
        ("description", &entry.summary),
    ] {
        if last.is_some_and(|(_, last)| last.get(key).is_some()) {
            rule[key] = value.into();
        }
    }

    rule["promptTriggers"] = json!({ "keywords": keywords });
    let Some((key, value)) = last else {
        return (Span::at(skills.span.start() + 1), format!("{}: {rule}", json!(name)));
    };

    let indent = &text[line_start(text, key.span.start())..key.span.start()];
    if !indent.trim().is_empty() {
        return (Span::at(value.span.end()), format!(", {}: {rule}", json!(name)));
    }

    let inner =
        value.entries().first().map(|(key, _)| &text[line_start(text, key.span.start())..key.span.start()]);
    let written = match inner
        .and_then(|inner| inner.strip_prefix(indent))
        .filter(|step| step.trim().is_empty())
    {
        Some(step) => {
            let reindent = |line: &str| {
                format!("{}{}", step.repeat((line.len() - line.trim_start().len()) / 2), line.trim_start())
            };
            format!("{rule:#}").lines().map(reindent).collect::<Vec<_>>().join(&format!("\n{indent}"))
        }
        None => rule.to_string(),
    };
    (Span::at(value.span.end()), format!(",\n{indent}{}: {written}", json!(name)))
}

fn column(text: &str, span: Span) -> usize {
    text[line_start(text, span.start())..span.start()].trim_start_matches('\u{feff}').len()
}
