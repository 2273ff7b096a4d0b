//! A value that should keep a skill to some systems, and matches none.

use super::Objection;
use crate::facts::skill::Skill;
use crate::hosts::platforms::{SYSTEMS, hermes_matches, meant};
use crate::hosts::{self, Host};
use crate::index::View;
use crate::rules::context::code;
use syntax::text::Span;

/// A skill with settings for Hermes is meant for it, wherever it lies.
pub fn implied_host(view: &View, skill: &Skill) -> Option<&'static Host> {
    skill.frontmatter.get("metadata")?.get("hermes").filter(|_| view.settings().hosts.is_none())?;
    hosts::with_id("hermes")
}

pub fn objections(host: &Host, skill: &Skill) -> Vec<Objection> {
    let fields = &skill.frontmatter;
    let is_hermes = host.id == "hermes";

    let values: Vec<(&str, Span)> = match host.id {
        "hermes" => fields.get("platforms").into_iter().flat_map(|list| list.strings()).collect(),
        "openclaw" => {
            let list = fields.get("metadata").and_then(|metadata| metadata.get("openclaw")?.get("os"));
            list.into_iter().flat_map(|list| list.comma_separated()).collect()
        }
        _ => return Vec::new(),
    };

    let matches =
        |value: &str, system: &str| if is_hermes { hermes_matches(value, system) } else { value == system };
    let is_covered = |system: &str| values.iter().any(|(value, _)| matches(value, system));
    let spelled = |(own, by_hermes): (&'static str, &'static str)| if is_hermes { by_hermes } else { own };

    // A stray value does harm where it stands for a system that no other value covers, or where all are stray.
    let lost = values.iter().filter_map(|&(value, span)| {
        let system = meant(value).filter(|(system, _)| !is_covered(system))?;
        let text = format!(
            "knows no system {}, and will hide this skill there. Write `{}`.",
            code(value),
            spelled(system)
        );
        Some(Objection::new("one system", span, text).respelled(spelled(system)))
    });
    let mut objections: Vec<Objection> = lost.take(SYSTEMS.len()).collect();

    let is_for_phones = is_hermes && values.iter().any(|(value, _)| ["termux", "android"].contains(value));
    if objections.is_empty() && !is_for_phones && !SYSTEMS.iter().any(|(system, _)| is_covered(system)) {
        let [first, second, third] = SYSTEMS.map(spelled);
        objections.extend(values.first().map(|&(value, span)| {
            let text = format!(
                "knows no system {}, and will hide this skill on every machine. List `{first}`, `{second}` or `{third}`, or remove the key.",
                code(value)
            );
            Objection::new("all systems", span, text)
        }));
    }
    objections
}
