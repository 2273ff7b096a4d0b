//! `dead-route`: a route whose target is not there.

use super::context::{Context, code};
use super::{Check, Example, FixHint, Rule, RuleId};
use crate::facts::Kind;
use crate::index::link::Outcome;
use crate::settings::Severity;

pub const RULE: Rule = Rule {
    id: RuleId::DeadRoute,
    severity: Severity::Error,
    summary: "A route whose target is not there.",
    explanation: r#"The agent is sent to a skill that it cannot open, and improvises instead. A skill that has only moved is
one dead route, and not also an orphan.

A path to a `SKILL.md` always counts. A bare name counts under a `skill` or `skills` key, or where at
least half of its column or list names local skills. Nothing is said of targets that are planned, built
in, "if present", global, marked as another pack's, listed under `external` in the settings, in a
submodule or behind a dangling link.

An entry under `skills` in a plugin's manifest is a route too. The host drops a dead one without a word."#,
    example: Some(Example {
        bad: r#"
-- skills/RESOLVER.md --
| Trigger | Skill |
|---|---|
| "what is on today" | `skills/agenda/SKILL.md` |
| "book a room" | `skills/book-room/SKILL.md` |
-- skills/agenda/SKILL.md --
---
name: agenda
description: Lists the day's meetings.
---
"#,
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
    check_routes(cx);
    check_entries(cx);
}

fn check_entries(cx: &mut Context) {
    if cx.document.kind != Kind::Manifest {
        return;
    }

    // Templates name the usual folder whether or not the plugin has any skills.
    let is_usual = |path: &str| path.trim_matches(['.', '/']) == "skills";
    let referrer = cx.view.referrer(cx.id);

    for entry in
        referrer.followed_paths().iter().filter(|it| it.is_missing() && !is_usual(&it.reference.text))
    {
        let entry = &*entry.reference;
        let nearest =
            referrer.files_meant(entry).0.first().map(|file| code(&referrer.respelled(entry, file)));
        let advice = nearest
            .map_or("Correct or remove the entry.".into(), |nearest| format!("Did you mean {nearest}?"));

        let message =
            format!("{} does not exist, so the plugin ships without it. {advice}", code(&entry.text));
        cx.report(entry.span, message).with_fix(FixHint::FindFile(entry.text.clone()));
    }
}

fn check_routes(cx: &mut Context) {
    let Some(resolver) = cx.document.facts.resolver() else { return };
    let Some(links) = cx.view.routes().links(cx.id) else { return };

    for &(route, place) in &links.dead {
        let target = &resolver.routes[route].targets[place];
        let name = code(target.name());
        if let Outcome::Moved(skill) = links.outcomes[route][place] {
            let message = format!(
                "{name} is not at {}, so the agent cannot open it. Point this route at {}.",
                code(&target.text),
                code(cx.view.path(skill))
            );

            let anchor = cx.view.skill(skill).map(|(_, skill)| skill.anchor).unwrap_or_default();
            cx.report(target.span, message)
                .with_fix(FixHint::Reroute { route, place })
                .see(skill, anchor, "a skill of that name is here")
                .skill = Some(skill);
        } else {
            let message = format!(
                "{name} does not exist, so this route sends the agent nowhere. Correct or remove the route, or mark it `(planned)`."
            );
            cx.report(target.span, message).with_fix(FixHint::Reroute { route, place });
        }
    }
}
