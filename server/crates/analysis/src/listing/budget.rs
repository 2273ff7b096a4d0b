//! What each host does when its skills need more room than it has.

use unicode_width::UnicodeWidthStr;

use super::entry::{Entry, Origin};
use super::obstacle::{Obstacle, Spot, Stage};
use crate::hosts::{Host, Overflow};
use syntax::text::one_line;

const ADVICE: &str =
    "Shorten the longest descriptions, or switch off skills and plugins that you do not use.";

/// Cuts and drops what does not fit, gives each entry its share, and returns the room that is used.
pub fn fit(host: &Host, limit: Option<usize>, entries: &mut [Entry]) -> usize {
    let mut listed: Vec<&mut Entry> = entries.iter_mut().filter(|entry| entry.is_listed()).collect();
    let limit = limit.unwrap_or(usize::MAX);

    let heading = match host.listing.map_or(Overflow::DropsWhole, |room| room.overflow) {
        Overflow::DropsWhole => drop_whole(&mut listed, limit),
        Overflow::DealsOutEvenly => deal_out(&mut listed, limit),
        Overflow::CutsToOneLength => cut_to_one_length(
            &mut listed,
            limit,
            host.listing.and_then(|room| room.skills).unwrap_or(usize::MAX),
        ),
    };
    heading + listed.iter().map(|entry| entry.characters).sum::<usize>()
}

fn shorten(entry: &mut Entry, description: String) {
    if description == entry.description {
        return;
    }

    let reason = match description.chars().count() {
        0 => "The listing is over its budget, so the model gets the name with no description.".into(),
        kept => format!(
            "The listing is over its budget, so the model gets only {kept} characters of the description."
        ),
    };
    entry.cut_to(description, reason, ADVICE);
}

fn leave_out(entry: &mut Entry) {
    let reason = "The listing is over its budget, and has no room even for the name.";
    entry.stop_at(
        Obstacle::new(Stage::DescriptionWhole, reason, ADVICE).at(entry.file.as_deref().map(Spot::start_of)),
    );
    entry.characters = 0;
}

/// Claude Code's way. Every name stays, and each description comes back in turn if it still fits.
fn drop_whole(entries: &mut [&mut Entry], limit: usize) -> usize {
    let bare = |entry: &Entry| "- \n".len() + entry.name.width() + entry.aside.width();
    let escapes = |entry: &Entry| entry.description.matches(['<', '>']).count() * ("&lt;".len() - 1);
    let added = |entry: &Entry| {
        if entry.description.is_empty() { 0 } else { ": ".len() + entry.description.width() + escapes(entry) }
    };
    let is_protected = |entry: &Entry| {
        entry.origin == Origin::Bundled && !["init", "security-review"].contains(&&*entry.name)
    };

    let least: usize =
        entries.iter().map(|entry| bare(entry) + if is_protected(entry) { added(entry) } else { 0 }).sum();
    // The last line has no line break.
    let mut left = limit.saturating_sub(least.saturating_sub(1));

    for entry in entries {
        match left.checked_sub(added(entry)) {
            _ if is_protected(entry) => {}
            Some(rest) => left = rest,
            None => shorten(entry, String::new()),
        }
        entry.characters = bare(entry) + added(entry);
    }
    0
}

/// Codex's way. It counts four bytes to a token, and deals out descriptions one character at a time.
fn deal_out(entries: &mut [&mut Entry], limit: usize) -> usize {
    let cost = |entry: &Entry, described: usize| {
        let frame = "- : (file: )\n".len() + usize::from(described > 0);
        (frame + entry.name.len() + entry.aside.len() + described).next_multiple_of(4)
    };
    entries.sort_by_cached_key(|entry| {
        let scope = match entry.origin {
            Origin::Bundled => 0,
            Origin::Managed => 1,
            Origin::Project => 2,
            Origin::Personal | Origin::Plugin => 3,
        };
        (scope, entry.name.clone(), entry.file.clone())
    });

    let mut left = limit;
    for entry in entries.iter_mut() {
        match left.checked_sub(cost(entry, 0)) {
            Some(rest) => left = rest,
            None => leave_out(entry),
        }
    }

    let mut kept = vec![0; entries.len()];
    let mut is_dealing = entries.iter().all(|entry| entry.is_listed());
    while std::mem::take(&mut is_dealing) {
        for (entry, kept) in entries.iter().zip(&mut kept) {
            let Some(next) = entry.description[*kept..].chars().next() else { continue };
            let Some(rest) = left.checked_sub(cost(entry, *kept + next.len_utf8()) - cost(entry, *kept))
            else {
                continue;
            };
            (left, *kept, is_dealing) = (rest, *kept + next.len_utf8(), true);
        }
    }

    for (entry, kept) in entries.iter_mut().zip(kept).filter(|(entry, _)| entry.is_listed()) {
        shorten(entry, entry.description[..kept].into());
        entry.characters = cost(entry, kept);
    }
    0
}

/// OpenClaw's way. It keeps the names that fit, and cuts every description to the longest length that then does.
fn cut_to_one_length(entries: &mut [&mut Entry], limit: usize, most_skills: usize) -> usize {
    // The lengths of its instructions to the model, which include a notice once anything is cut.
    const HEADING: usize = 370;
    const HEADING_WHEN_SHORTENED: usize = 481;
    const HEADING_WHEN_DROPPED: usize = 482;
    const LONGEST: usize = 220;

    let cost = |entry: &Entry, description: &str| {
        let described = if description.is_empty() { 0 } else { 32 + xml_length(description) };
        65 + xml_length(&entry.name) + xml_length(&entry.aside) + described
    };
    entries.sort_by_cached_key(|entry| entry.name.to_lowercase());

    entries.iter_mut().for_each(|entry| entry.characters = cost(entry, &entry.description));
    if entries.len() <= most_skills
        && HEADING + entries.iter().map(|entry| entry.characters).sum::<usize>() <= limit
    {
        return if entries.is_empty() { 0 } else { HEADING };
    }

    let mut used = HEADING_WHEN_DROPPED;
    let fitting = entries.iter().take(most_skills).take_while(|entry| {
        used += cost(entry, "");
        used <= limit
    });
    let (kept, dropped) = entries.split_at_mut(fitting.count());
    dropped.iter_mut().for_each(|entry| leave_out(entry));

    let heading = if dropped.is_empty() { HEADING_WHEN_SHORTENED } else { HEADING_WHEN_DROPPED };
    let fits = |&length: &usize| {
        heading
            + kept.iter().map(|entry| cost(entry, &ending_in_dots(&entry.description, length))).sum::<usize>()
            <= limit
    };
    let length = (4..=LONGEST).rev().find(fits).unwrap_or(0);

    for entry in kept {
        let description = ending_in_dots(&entry.description, length);
        entry.characters = cost(entry, &description);
        entry.description = one_line(&entry.description);
        shorten(entry, description);
    }
    heading
}

fn ending_in_dots(description: &str, length: usize) -> String {
    let line = one_line(description);
    match length {
        0 => String::new(),
        _ if line.encode_utf16().count() <= length => line,
        _ => format!("{}...", first_units(&line, length - 3).trim_end()),
    }
}

/// The start of a text, measured in UTF-16 units as JavaScript does.
pub fn first_units(text: &str, units: usize) -> &str {
    let mut counted = 0;
    let over = text.char_indices().find(|(_, character)| {
        counted += character.len_utf16();
        counted > units
    });
    &text[..over.map_or(text.len(), |(at, _)| at)]
}

fn xml_length(text: &str) -> usize {
    let length = |character: char| match character {
        '<' | '>' => "&lt;".len(),
        '&' => "&amp;".len(),
        '"' | '\'' => "&quot;".len(),
        _ => character.len_utf16(),
    };
    text.chars().map(length).sum()
}
