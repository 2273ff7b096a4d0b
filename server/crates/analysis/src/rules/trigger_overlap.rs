//! `trigger-overlap`: two skills answer to one phrase.

use super::context::FEW;
use super::context::{Context, MAX_RELATED, code};
use super::{Check, Example, FixHint, Rule, RuleId};
use crate::facts::skill::Skill;
use crate::facts::triggers::Origin;
use crate::facts::triggers::Trigger;
use crate::index::FileId;
use crate::settings::Severity;
use rustc_hash::FxHashSet;
use syntax::text::decode::is_garbled;
use syntax::text::excerpt;

pub const RULE: Rule = Rule {
    id: RuleId::TriggerOverlap,
    severity: Severity::Warning,
    summary: "Two skills answer to one phrase.",
    explanation: "\
The agent picks either, and not always the same one. Phrases are compared without case or punctuation,
within one catalog. Four or more phrases that the same skills share are one finding. It is info where either
side is a phrase of several words that a description quotes, and for a plugin's `triggers` that neither
[the skill's hosts](hosts.md) nor a resolver's tools read. Shared `keywords` are no fault.

Nothing is said of always-on skills, of the skills that one route names together, of parallel gates
(both declare lanes and share none), of skills whose `applies-to` lists share no agent, of pairs under
`allow-overlap` in the settings, or of a pair that `lane-collision` already reports.",
    example: Some(Example {
        bad: "
-- skills/agenda/SKILL.md --
---
name: agenda
description: Lists the day's meetings.
triggers: [my day, free slots]
---
-- skills/book-room/SKILL.md --
---
name: book-room
description: Books a meeting room.
triggers: [Free slots?]
---
",
        good: "
-- skills/book-room/SKILL.md --
---
name: book-room
description: Books a meeting room.
triggers: [free rooms]
---
",
    }),
    check: Check::Skill(check),
};

struct Overlap<'a> {
    file: FileId,
    trigger: &'a Trigger,
    rivals: Vec<FileId>,
    is_firm: bool,
}

fn check(cx: &mut Context, _: &Skill) {
    if !cx.view.is_contested(cx.id) {
        return;
    }

    let is_shared = |trigger: &Trigger| {
        cx.view.triggers().holders(cx.document.catalog(), &trigger.normal).any(|(owner, _)| owner != cx.id)
    };

    let mut triggers = cx.view.triggers().of(cx.id);
    triggers.retain(|(_, trigger)| is_shared(trigger) && !is_garbled(&trigger.text));
    triggers.sort_by_key(|(_, trigger)| trigger.origin.is_loose());
    let mut seen = FxHashSet::default();
    let mut overlaps = Vec::new();
    for (file, trigger) in triggers.into_iter().filter(|(_, trigger)| seen.insert(&trigger.normal)) {
        let firm = rivals(cx, trigger, false);
        let is_firm = !firm.is_empty() && !trigger.origin.is_loose();
        let rivals = if is_firm { firm } else { loose_rivals(cx, trigger) };
        if !rivals.is_empty() {
            overlaps.push(Overlap { file, trigger, rivals, is_firm });
        }
    }

    overlaps.sort_by(|a, b| (a.is_firm, &a.rivals).cmp(&(b.is_firm, &b.rivals)));
    for same in overlaps.chunk_by(|a, b| (a.is_firm, &a.rivals) == (b.is_firm, &b.rivals)) {
        let is_one_cause = same.len() > FEW || !same[0].is_firm;
        same.chunks(if is_one_cause { same.len() } else { 1 }).for_each(|overlaps| report(cx, overlaps));
    }
}

fn report(cx: &mut Context, overlaps: &[Overlap]) {
    let [Overlap { file, trigger, rivals, is_firm }, more @ ..] = overlaps else { return };
    let others = if more.is_empty() { String::new() } else { format!(" and {} more", more.len()) };
    let message = format!(
        "{} shares the trigger \"{}\"{others} with {}, so the agent may pick either. Keep it in one skill, or make each more specific.",
        cx.label(),
        excerpt(&trigger.text),
        cx.labels(rivals.iter().copied())
    );

    let view = cx.view;
    let is_read =
        trigger.origin != Origin::Triggers || *file != cx.id || !view.hosts().is_unread(cx.id, "triggers");
    let finding = cx.report_in(*file, trigger.span, message).at_level(if *is_firm && is_read {
        Severity::Warning
    } else {
        Severity::Info
    });

    finding.with_fix(FixHint::ShareOrDropTrigger(rivals.clone()));
    for &rival in rivals {
        let theirs =
            view.triggers().of(rival).into_iter().filter(|(_, theirs)| theirs.normal == trigger.normal);
        if let Some((file, theirs)) = theirs.min_by_key(|(_, theirs)| theirs.origin.is_loose()) {
            finding.see(file, theirs.span, format!("{} answers to it here", code(view.title(rival))));
        }
    }

    finding.also(more.iter().map(|other| (other.file, other.trigger.span)), "this one is shared too");
}

/// Hints overlap all the time. Only a whole request that two unrelated skills both claim is worth a word.
fn loose_rivals(cx: &Context, trigger: &Trigger) -> Vec<FileId> {
    let is_a_request =
        trigger.normal.contains(' ') || (!trigger.normal.is_ascii() && trigger.normal.chars().count() > 2);
    if trigger.origin == Origin::Keyword || !is_a_request {
        return Vec::new();
    }

    let view = cx.view;
    let claims_it = |other: FileId| {
        view.triggers()
            .of(other)
            .iter()
            .any(|(_, theirs)| theirs.normal == trigger.normal && theirs.origin != Origin::Keyword)
    };
    let mut found = rivals(cx, trigger, true);
    found.retain(|&other| claims_it(other) && !view.triggers().are_a_family(cx.id, other));
    found
}

fn rivals(cx: &Context, trigger: &Trigger, with_loose: bool) -> Vec<FileId> {
    let owners = cx.view.triggers().holders(cx.document.catalog(), &trigger.normal);
    let mut others =
        owners.filter(|&(other, is_loose)| other != cx.id && (with_loose || !is_loose)).peekable();
    if others.peek().is_none() || cx.view.routes().is_always_on(cx.id) {
        return Vec::new();
    }

    let mut previous = None;
    let others = others.map(|(other, _)| other).filter(|&other| previous.replace(other) != Some(other));
    others
        .filter(|&other| {
            cx.view.triggers().competes(cx.id, other)
                && !cx.view.triggers().share_a_route(cx.id, other, trigger)
        })
        .take(MAX_RELATED)
        .collect()
}
