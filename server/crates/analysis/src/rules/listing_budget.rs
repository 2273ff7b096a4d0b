//! `listing-budget`: a catalog's descriptions overflow a named host's listing.

use super::context::{Context, code};
use super::{Check, Rule, RuleId};
use crate::facts::skill::Skill;
use crate::hosts::Listing;
use crate::index::FileId;
use crate::settings::Severity;
use syntax::text::counted;

pub const RULE: Rule = Rule {
    id: RuleId::ListingBudget,
    severity: Severity::Info,
    summary: "A catalog's descriptions overflow a named host's listing.",
    explanation: "\
Quiet unless `hosts` is set. A [host](hosts.md) has only so much room for the names and descriptions that
a model picks from. Past that it cuts or drops descriptions, and those skills stop firing. This is said
once, at the catalog's first skill, with the longest entries as related locations.

Claude Code and Codex scale the room with the model's context window. The figure used here is the one
that they fall back on, so a large window may hold more. `skillsight list` shows the room with the default model.",
    example: None,
    check: Check::Skill(check),
};

fn check(cx: &mut Context, skill: &Skill) {
    let (view, id) = (cx.view, cx.id);
    let mut sentences = Vec::new();
    let mut longest = Vec::new();
    let mut overflows = Vec::new();

    for (host, listing) in view.hosts().in_settings().filter_map(|host| Some((host, host.listing?))) {
        // Copies share a finding, so it speaks for each catalog that one of them opens.
        let copies = view.copies(cx.id).into_iter();
        let opened = copies.filter(|&copy| view.members(view.catalog_of(copy)).next() == Some(copy));

        for catalog in opened.map(|copy| view.catalog_of(copy)) {
            let entries =
                view.members(catalog).filter_map(|id| Some((view.hosts().characters(host, id)?, id)));
            let mut entries: Vec<(usize, FileId)> = entries.collect();
            let total: usize = entries.iter().map(|(cost, _)| cost).sum();
            let Some(room) = exceeded(listing, total, entries.len()) else { continue };

            let place = if catalog.is_empty() { "this tree".into() } else { code(catalog) };
            sentences.push(format!(
                "{} needs about {total} characters to list the {} in {place}, and has room for {room}.",
                host.name,
                counted(entries.len(), "skill")
            ));

            overflows.push(format!("{} {catalog}", host.id));

            if longest.is_empty() {
                entries.sort_by_key(|&(cost, _)| std::cmp::Reverse(cost));
                longest.extend(entries.into_iter().take(3));
            }
        }
    }

    if sentences.is_empty() {
        return;
    }

    let advice =
        "The model will not see all of them in full. Shorten the longest descriptions, or split the catalog.";
    let finding = cx.report(skill.anchor, format!("{} {advice}", sentences.join(" ")));
    finding.of_folder(view.catalog_of(id));
    overflows.into_iter().for_each(|overflow| _ = finding.because(overflow));

    for (cost, id) in longest {
        let Some((_, skill)) = view.skill(id) else { continue };
        let span = skill.frontmatter.field("description").map_or(skill.anchor, |field| field.key_span);
        finding.see(id, span, format!("takes about {cost} characters"));
    }
}

/// The limit that is passed, in words.
fn exceeded(listing: Listing, characters: usize, skills: usize) -> Option<String> {
    if characters <= listing.characters {
        return listing.skills.filter(|&limit| skills > limit).map(|limit| counted(limit, "skill"));
    }
    let share =
        listing.window_percent.map(|percent| format!(" ({percent}% of the context window, where known)"));
    Some(format!("{}{}", listing.characters, share.unwrap_or_default()))
}
