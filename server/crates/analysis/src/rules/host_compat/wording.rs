//! Text that does not reach the model as its author meant.

use super::Objection;
use crate::facts::fields::DESCRIPTION_LIMIT;
use crate::facts::skill::Skill;
use crate::facts::triggers::{Origin, Trigger};
use crate::hosts::Host;
use crate::index::{FileId, View};
use crate::rules::context::code;
use crate::settings::Severity;
use syntax::text::phrase::normalize;
use syntax::text::{Span, counted};

/// Hermes ends a cut description with `...`.
const ELLIPSIS: usize = 3;

pub fn objections(view: &View, host: &Host, id: FileId, skill: &Skill) -> Vec<Objection> {
    if host.is_validator() {
        return Vec::new();
    }

    let mut objections = Vec::from_iter(cut(view, host, id, skill).filter(|_| !skill.is_unlisted()));

    // These say nothing of loading, so they wait until the user names the host.
    if view.settings().hosts.is_some() {
        objections.extend(variables(host, skill));
        objections.extend(unseen_triggers(view, host, id, skill).filter(|_| !skill.is_unlisted()));
    }
    objections
}

fn variables(host: &Host, skill: &Skill) -> Vec<Objection> {
    let used = &skill.portability.variables;

    // A skill that has the host's own spelling too was written for both.
    if used.iter().any(|&(variable, _)| host.variable == Some(variable)) {
        return Vec::new();
    }

    let objection = |&(variable, span): &(&str, Span)| {
        let text = format!(
            "will leave `{variable}` as written, so the path leads nowhere. Give it relative to the skill's folder."
        );
        Objection::new("variable", span, text)
    };
    used.iter().map(objection).collect()
}

fn cut(view: &View, host: &Host, id: FileId, skill: &Skill) -> Option<Objection> {
    let (limit, description) = (host.shown?, skill.description());
    let length = description.chars().count();

    // Past the limit of the key itself, `invalid-field` speaks.
    if length > DESCRIPTION_LIMIT || skill.listed_text(host).chars().count() <= limit {
        return None;
    }

    let mut objection = if length <= limit {
        let text = format!(
            "will show the model only {limit} characters of `description` and `when_to_use` together. Shorten them."
        );
        Objection::new("cut", skill.frontmatter.field("when_to_use")?.key_span, text)
    } else {
        let (kept, _) = description.char_indices().nth(limit - ELLIPSIS)?;
        let whole = skill.frontmatter.get("description")?.inner();
        let is_verbatim = whole.range().len() == description.len();
        let text = format!(
            "will show the model only {limit} characters of the description: {}. Shorten it to what the skill is for.",
            code(&format!("{}...", &description[..kept]))
        );
        Objection::new(
            "cut",
            if is_verbatim { Span::new(whole.start() + kept, whole.end()) } else { whole },
            text,
        )
    };

    if view.hosts_of(id).iter().any(|other| other.id != host.id && !other.is_validator()) {
        objection.severity = Severity::Info;
    }
    Some(objection)
}

fn unseen_triggers(view: &View, host: &Host, id: FileId, skill: &Skill) -> Option<Objection> {
    let mut declared = skill.triggers.iter().filter(|trigger| trigger.origin == Origin::Triggers).peekable();

    // A resolver shows the model its own phrases, and a missing description has its own finding.
    if declared.peek().is_none() || skill.description().is_empty() || view.is_reached(id) {
        return None;
    }

    let seen = normalize(&format!("{} {}", view.label(id), skill.listed_text(host)));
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
