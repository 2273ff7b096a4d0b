//! A value that should keep a skill to some systems, and matches none.

use super::obstacle::Obstacle;
use super::skill_file::SkillFile;
use crate::hosts::Host;
use crate::hosts::platforms::{SYSTEMS, hermes_matches, meant};
use syntax::text::{Span, excerpt};

pub fn unknown(host: &Host, file: &SkillFile) -> Vec<Obstacle> {
    let fields = file.meant;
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

    let hides = |value, place| {
        format!("{} knows no system `{}`, and will hide this skill {place}.", host.name, excerpt(value))
    };

    // A stray value does harm where it stands for a system that no other value covers, or where all are stray.
    let lost = values.iter().filter_map(|&(value, span)| {
        let system = meant(value).filter(|(system, _)| !is_covered(system))?;
        Some(file.misspelled(span, "one system", hides(value, "there"), spelled(system)))
    });
    let mut obstacles: Vec<Obstacle> = lost.take(SYSTEMS.len()).collect();

    let is_for_phones = is_hermes && values.iter().any(|(value, _)| ["termux", "android"].contains(value));
    if obstacles.is_empty() && !is_for_phones && !SYSTEMS.iter().any(|(system, _)| is_covered(system)) {
        let [first, second, third] = SYSTEMS.map(spelled);
        obstacles.extend(values.first().map(|&(value, span)| {
            let fix = format!("List `{first}`, `{second}` or `{third}`, or remove the key.");
            file.misread(span, "all systems", hides(value, "on every machine"), &fix)
        }));
    }
    obstacles
}
