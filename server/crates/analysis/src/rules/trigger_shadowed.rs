//! `trigger-shadowed`: a trigger is contained in another skill's trigger.

use super::context::{Context, MAX_RELATED, code};
use super::weak_trigger::is_weak;
use super::{Check, Example, Rule, RuleId};
use crate::facts::patterns::Fit;
use crate::facts::skill::Skill;
use crate::facts::triggers::{Origin, Trigger};
use crate::settings::Severity;
use rustc_hash::FxHashSet;
use syntax::text::{excerpt, split_at_each};

pub const RULE: Rule = Rule {
    id: RuleId::TriggerShadowed,
    severity: Severity::Info,
    summary: "A trigger is contained in another skill's trigger.",
    explanation: "\
Every request for the longer one fires the shorter one too. The finding is at the shorter,
and only where that is a single word under `triggers`, since a longer phrase is usually refined on purpose.
 Pairs that
`trigger-overlap` excuses are excused here too.",
    example: Some(Example {
        bad: "
-- skills/agenda/SKILL.md --
---
name: agenda
description: Lists the day's meetings.
triggers: [meeting]
---
-- skills/book-room/SKILL.md --
---
name: book-room
description: Books a meeting room.
triggers: [meeting room]
---
",
        good: "
-- skills/agenda/SKILL.md --
---
name: agenda
description: Lists the day's meetings.
triggers: [next meeting]
---
",
    }),
    check: Check::Skill(check),
};

/// Works from the longer trigger, whose words can be looked up.
fn check(cx: &mut Context, _: &Skill) {
    let (view, id) = (cx.view, cx.id);
    if !view.triggers().may_hold_one_word() {
        return;
    }

    let is_long = |trigger: &Trigger| is_a_phrase(trigger) && trigger.normal.contains(' ');
    for (file, longer) in view.triggers().of(id).into_iter().filter(|(_, trigger)| is_long(trigger)) {
        let (catalog, mut seen) = (cx.document.catalog(), FxHashSet::default());
        let owners =
            split_at_each(&longer.normal, b' ').flat_map(|word| view.triggers().holders(catalog, word));
        let others = owners.map(|(other, _)| other).filter(|&other| other != id && seen.insert(other));

        // Among thousands on one word, the first few stand for the rest.
        let shorter = others
            .take(4 * MAX_RELATED)
            .filter_map(|other| view.triggers().fires(other, &longer.normal))
            .filter(|firing| {
                firing.fit == Fit::Firm
                    && is_a_phrase(firing.trigger)
                    && !firing.trigger.normal.contains(' ')
                    && firing.trigger.normal != longer.normal
                    && !is_weak(firing.trigger)
                    && view.triggers().competes(id, firing.skill)
                    && !view.routes().is_always_on(id)
                    && !view.triggers().share_a_route(id, firing.skill, longer)
            });

        for short in
            shorter.take(MAX_RELATED).filter(|_| view.document(file).is_some_and(|it| !it.is_outside()))
        {
            let message = format!(
                "The trigger \"{}\" of {} also fires on \"{}\", which is meant for {}. Make it more specific.",
                excerpt(&short.trigger.text),
                code(view.title(short.skill)),
                excerpt(&longer.text),
                cx.label()
            );

            let finding = cx.report_in(short.file, short.trigger.span, message).about(short.skill);
            finding.see(file, longer.span, "the longer trigger").is_one_of_many = true;
        }
    }
}

/// Other keys, and a resolver's cells, hold topics and sentences as often as phrases.
fn is_a_phrase(trigger: &Trigger) -> bool {
    trigger.origin == Origin::Triggers
}
