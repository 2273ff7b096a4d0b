//! `weak-trigger`: a trigger is too short or generic to route on.

use super::context::Context;
use super::{Check, Example, Rule, RuleId};
use crate::cues;
use crate::facts::skill::Skill;
use crate::facts::triggers::Trigger;
use crate::settings::Severity;
use syntax::text::{excerpt, stems};

pub const RULE: Rule = Rule {
    id: RuleId::WeakTrigger,
    severity: Severity::Info,
    summary: "A trigger is too short or generic to route on.",
    explanation: "\
It is one letter or character, or up to three words such as \"do\", \"it\" and \"help\", and so fires on requests
that are not meant for the skill. The words are English and a few Chinese. A
slash command, the skill's own name and the opening of a question are never weak, and nothing is said of always-on skills.",
    example: Some(Example {
        bad: "
-- skills/agenda/SKILL.md --
---
name: agenda
description: Lists the day's meetings.
triggers: [my day, show me]
---
",
        good: "
-- skills/agenda/SKILL.md --
---
name: agenda
description: Lists the day's meetings.
triggers: [my day, show me the agenda]
---
",
    }),
    check: Check::Skill(check),
};

fn check(cx: &mut Context, _: &Skill) {
    let mut weak = cx.view.triggers().of(cx.id);
    weak.retain(|(_, trigger)| {
        is_weak(trigger) && !is_deliberate(cx, trigger) && !cx.view.routes().is_always_on(cx.id)
    });
    weak.sort_by_key(|(_, trigger)| &trigger.normal);
    weak.dedup_by_key(|(_, trigger)| &trigger.normal);

    for (file, trigger) in weak {
        let message = format!(
            "The trigger \"{}\" says too little, so it fires on requests that are not for {}. Add what the request is about.",
            excerpt(&trigger.text),
            cx.label()
        );
        cx.report_in(file, trigger.span, message);
    }
}

pub(super) fn is_weak(trigger: &Trigger) -> bool {
    let is_generic = |word| {
        stems::is_filler(word)
            || matches!(word, "go" | "ok" | "okay" | "run" | "show" | "tell" | "start" | "stuff" | "thing")
    };
    !trigger.origin.is_loose()
        && !trigger.text.trim_start_matches('`').starts_with(['/', '$', '!', '@'])
        && (trigger.normal.chars().count() == 1
            || trigger.normal.split(' ').enumerate().all(|(at, word)| at < 3 && is_generic(word)))
}

fn is_deliberate(cx: &Context, trigger: &Trigger) -> bool {
    *trigger.normal == *cx.document.folder_name
        || cues::descriptions::OPENS_A_QUESTION.is_match(&trigger.normal)
}
