//! `blocked-invocation`: a skill is called in a way that it forbids.

use super::context::{Context, code};
use super::{Check, Example, Rule, RuleId};
use crate::facts::references::Form;
use crate::facts::skill::Skill;
use crate::index::references::{Followed, Target, Verdict};
use crate::settings::Severity;

pub const RULE: Rule = Rule {
    id: RuleId::BlockedInvocation,
    severity: Severity::Warning,
    summary: "A skill is called in a way that it forbids.",
    explanation: "\
With `disable-model-invocation: true`, only a person can start a skill. So `Skill(name)` in a skill or a command fails,
and a subagent cannot preload it. Telling the user to run `/name` is fine. The call also fails in a subagent whose
`tools` leave out `Skill`.

A skill that also has `user-invocable: false` can be started by nobody. That is reported unless a route or another file
leads to it, since the agent can still read it as a file.",
    example: Some(Example {
        bad: "
-- skills/agenda/SKILL.md --
---
name: agenda
description: Lists the day's meetings.
---
When a slot is free, call `Skill(book-room)`.
-- skills/book-room/SKILL.md --
---
name: book-room
description: Books a meeting room.
disable-model-invocation: true
---
",
        good: "
-- skills/book-room/SKILL.md --
---
name: book-room
description: Books a meeting room.
---
",
    }),
    check: Check::File(check),
};

fn check(cx: &mut Context) {
    if let Some(skill) = cx.document.skill() {
        check_is_callable(cx, skill);
    }

    let (view, id) = (cx.view, cx.id);
    let is_call = |form| matches!(form, Form::Call | Form::Preload);
    if !cx.document.facts.references.names().any(|name| is_call(name.form)) || !view.referrer(id).is_checked()
    {
        return;
    }

    let mut reported = Vec::new();
    let referrer = view.referrer(id);
    for Followed { reference: call, verdict } in referrer.followed_names() {
        let (true, Verdict::Found(Target::Skill(called))) = (is_call(call.form), verdict) else { continue };
        let Some((_, skill)) = view.skill(called).filter(|(_, skill)| skill.is_for_people_only()) else {
            continue;
        };
        if reported.contains(&called) || view.owner(id) == Some(called) || referrer.excuse(&call).is_some() {
            continue;
        }
        reported.push(called);

        let effect = if call.form == Form::Preload {
            "a subagent cannot preload it"
        } else {
            "the model's call is refused"
        };
        let message = format!(
            "{} sets `disable-model-invocation`, so {effect}. Remove that key, or have the user run it.",
            code(&call.text)
        );
        let key =
            skill.frontmatter.field("disable-model-invocation").map_or(skill.anchor, |field| field.key_span);
        cx.report(call.span, message).see(called, key, "only a person may start it");
    }
}

fn check_is_callable(cx: &mut Context, skill: &Skill) {
    let Some(field) =
        skill.frontmatter.field("user-invocable").filter(|field| field.value.boolean() == Some(false))
    else {
        return;
    };
    let (view, id) = (cx.view, cx.id);

    if skill.is_for_people_only()
        && !skill.is_deprecated()
        && !view.routes().is_reached(id)
        && view.callers_of(id).is_empty()
    {
        let message = format!(
            "{} is closed to both the model and the user, and nothing refers to it, so it never runs. Remove this key or `disable-model-invocation`.",
            cx.label()
        );
        cx.report(field.key_span, message);
    }
}
