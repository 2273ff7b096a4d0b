//! `trigger-overlap`: two skills answer to one phrase.

use super::context::{Context, MAX_RELATED, code};
use super::{Check, Example, FixHint, Rule, RuleId};
use crate::facts::skill::Skill;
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
within one catalog. It is info where either side comes from a description, `keywords` or
`dispatch_intent`.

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

fn check(cx: &mut Context, _: &Skill) {
    let mut triggers = cx.view.triggers(cx.id);
    triggers.retain(|(_, trigger)| !is_garbled(&trigger.text));
    triggers.sort_by_key(|(_, trigger)| trigger.origin.is_loose());
    let mut seen = FxHashSet::default();

    for (file, trigger) in triggers.into_iter().filter(|(_, trigger)| seen.insert(&trigger.normal)) {
        let firm = rivals(cx, trigger, false);
        let is_firm = !firm.is_empty() && !trigger.origin.is_loose();
        let rivals = if is_firm { firm } else { rivals(cx, trigger, true) };
        if rivals.is_empty() {
            continue;
        }

        let message = format!(
            "{} shares the trigger \"{}\" with {}, so the agent may pick either. Keep it in one skill, or make each more specific.",
            cx.label(),
            excerpt(&trigger.text),
            cx.labels(rivals.iter().copied())
        );

        let view = cx.view;
        let finding = cx.report_in(file, trigger.span, message).at_level(if is_firm {
            Severity::Warning
        } else {
            Severity::Info
        });

        finding.with_fix(FixHint::ShareOrDropTrigger(rivals.clone()));
        for rival in rivals {
            let theirs =
                view.triggers(rival).into_iter().filter(|(_, theirs)| theirs.normal == trigger.normal);
            if let Some((file, theirs)) = theirs.min_by_key(|(_, theirs)| theirs.origin.is_loose()) {
                finding.see(file, theirs.span, format!("{} answers to it here", code(view.label(rival))));
            }
        }
    }
}

fn rivals(cx: &Context, trigger: &Trigger, with_loose: bool) -> Vec<FileId> {
    let owners = cx.view.with_trigger(cx.document.catalog(), &trigger.normal);
    let mut others =
        owners.filter(|&(other, is_loose)| other != cx.id && (with_loose || !is_loose)).peekable();
    if others.peek().is_none() || cx.view.is_always_on(cx.id) {
        return Vec::new();
    }

    let mut previous = None;
    let others = others.map(|(other, _)| other).filter(|&other| previous.replace(other) != Some(other));
    others
        .filter(|&other| cx.view.competes(cx.id, other) && !cx.view.share_a_route(cx.id, other, trigger))
        .take(MAX_RELATED)
        .collect()
}
