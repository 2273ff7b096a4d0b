//! Triggers that nothing shows to the model.

use super::Objection;
use crate::facts::skill::Skill;
use crate::facts::triggers::{Origin, Trigger};
use crate::hosts::Host;
use crate::index::{FileId, View};
use crate::rules::context::code;
use syntax::text::counted;
use syntax::text::phrase::normalize;

pub fn unseen(view: &View, host: &Host, id: FileId, skill: &Skill) -> Option<Objection> {
    // This says nothing of loading, so it waits until the user names the host.
    if view.settings().hosts.is_none() || host.is_validator() || skill.is_unlisted() {
        return None;
    }

    let mut declared = skill.triggers.iter().filter(|trigger| trigger.origin == Origin::Triggers).peekable();

    // A resolver shows the model its own phrases, and a missing description has its own finding.
    if declared.peek().is_none() || skill.description().is_empty() || view.routes().is_reached(id) {
        return None;
    }

    let seen = normalize(&format!(
        "{} {} {}",
        view.label(id),
        skill.description(),
        view.hosts().reading(host, id)?.description
    ));
    let mut unseen = declared.filter(|trigger| !trigger.is_mode() && !is_hinted(trigger, &seen));
    let first = unseen.next()?;
    let more = match unseen.count() {
        0 => String::new(),
        count => format!(" and {}", counted(count, "other trigger")),
    };

    let text = format!(
        "will pick this skill by its description, not by `triggers`, and never see {}{more}. Work the words into the description.",
        code(&first.text)
    );
    Some(Objection::new("triggers", first.span, text))
}

/// A model needs no exact match, so the stem of any one word of substance will do.
fn is_hinted(trigger: &Trigger, seen: &str) -> bool {
    let is_filler = |word: &&str| {
        word.is_ascii() && word.len() < 3
            || "the and for this that what when with how you".split(' ').any(|filler| filler == *word)
    };

    let has_stem = |word: &str| {
        let letters: Vec<char> = word.chars().collect();
        match letters.iter().any(|&letter| letter >= '\u{2e80}') {
            // Chinese and Japanese have no spaces to find words by.
            true => letters.windows(2).any(|pair| seen.contains(&String::from_iter(pair))),
            false => seen.contains(&String::from_iter(letters.iter().take(5))),
        }
    };
    seen.contains(&*trigger.normal) || trigger.normal.split(' ').filter(|word| !is_filler(word)).any(has_stem)
}
