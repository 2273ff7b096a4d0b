//! `retired-route`: a live route or reference leads to a deprecated or archived skill.

use super::context::{Context, code};
use super::shared_cause;
use super::{Check, Example, FixHint, Rule, RuleId};
use crate::facts::references::Reference;
use crate::facts::skill::Skill;
use crate::index::references::{Evidence, Verdict};
use crate::settings::Severity;

pub const RULE: Rule = Rule {
    id: RuleId::RetiredRoute,
    severity: Severity::Warning,
    summary: "A live route or reference leads to a deprecated or archived skill.",
    explanation: "\
The resolver still sends requests to a skill whose frontmatter has `status: deprecated` or `deprecated: true`. Nothing is
said of a route that is itself marked as deprecated, or of a skill that passes its requests on with `redirect_to`.

It is also reported where a live file calls or lists a skill that now lies only in a folder such as `archive`.",
    example: Some(Example {
        bad: r#"
-- skills/RESOLVER.md --
| Trigger | Skill |
|---|---|
| "what is on today" | `skills/agenda/SKILL.md` |
| "order food" | `skills/lunch/SKILL.md` |
-- skills/agenda/SKILL.md --
---
name: agenda
description: Lists the day's meetings.
---
-- skills/lunch/SKILL.md --
---
name: lunch
description: Orders food.
status: deprecated
---
"#,
        good: r#"
-- skills/RESOLVER.md --
| Trigger | Skill |
|---|---|
| "what is on today" | `skills/agenda/SKILL.md` |
"#,
    }),
    check: Check::File(check),
};

const MAX_NAMESAKES: usize = 64;

fn check(cx: &mut Context) {
    if let Some(skill) = cx.document.skill() {
        check_routes(cx, skill);
    }

    // Most files name no archived skill, and are spared following their names once more.
    let may_be_archived = |name: &Reference| {
        let prefixed = name.qualifier.iter().flat_map(|it| cx.view.named(&format!("{it}:{}", name.text)));
        cx.view.named(&name.text).chain(prefixed).take(MAX_NAMESAKES).any(|id| cx.view.is_archived(id))
    };
    if !cx.document.facts.references.names().any(may_be_archived) {
        return;
    }

    let archived = |verdict: &Verdict| match verdict {
        Verdict::Missing(Evidence::Archived(skill)) => Some(*skill),
        _ => None,
    };
    for (name, elsewhere) in shared_cause::missing_names(cx, |_, name| archived(&name.verdict).is_some()) {
        let Some(skill) = archived(&name.verdict) else { continue };
        let message = format!(
            "{} names {}, which was put away in {}, so no host loads it. Name another skill, or bring it back.",
            cx.source(),
            code(&name.reference.text),
            code(cx.view.path(skill).parent().parent())
        );
        elsewhere.add_to(cx.report(name.reference.span, message).with_fix(FixHint::DropName));
    }
}

fn check_routes(cx: &mut Context, skill: &Skill) {
    if !skill.is_deprecated() || skill.frontmatter.field("redirect_to").is_some() {
        return;
    }

    let (view, id) = (cx.view, cx.id);
    for to in view.routes().to(id).into_iter().filter(|to| !to.route.is_exempt) {
        let Some(links) = view.routes().links(to.resolver) else { continue };
        let Some(place) =
            links.outcomes[to.position].iter().position(|outcome| outcome.skills().contains(&id))
        else {
            continue;
        };

        let advice =
            skill.successor().map_or("Remove the route".into(), |next| format!("Point it at {}", code(next)));
        let message =
            format!("{} is deprecated, but this route still sends the agent to it. {advice}.", cx.label());
        cx.report_in(to.resolver, to.route.targets[place].span, message)
            .see(id, skill.anchor, "the deprecated skill")
            .with_fix(FixHint::Reroute { route: to.position, place });
    }
}
