//! `routing-miss`: a fixture's request does not reach its skill.

use super::context::{Context, code};
use super::{Check, Example, FixHint, Rule, RuleId};
use crate::facts::fixtures::Case;
use crate::facts::triggers::Origin;
use crate::routing::verdict::Verdict;
use crate::settings::Severity;
use syntax::text::{excerpt, stems};

pub const RULE: Rule = Rule {
    id: RuleId::RoutingMiss,
    severity: Severity::Warning,
    summary: "A fixture's request does not reach its skill.",
    explanation: "\
None of the expected skill's triggers is in the request, as whole words. Triggers come from its frontmatter
and its rows; phrases quoted in a description take no part. A skill with no triggers and no row is picked by
its description, and only `skillsight route --cases` judges its fixtures.",
    example: Some(Example {
        bad: r#"
-- skills/agenda/SKILL.md --
---
name: agenda
description: Lists the day's meetings.
triggers: [my day]
---
-- skills/agenda/routing-eval.jsonl --
{"intent": "what meetings are left", "expected_skill": "agenda"}
"#,
        good: "
-- skills/agenda/SKILL.md --
---
name: agenda
description: Lists the day's meetings.
triggers: [my day, meetings are left]
---
",
    }),
    check: Check::Fixture(check),
};

fn check(cx: &mut Context, case: &Case, verdict: &Verdict) {
    let &Verdict::Miss(skill) = verdict else { return };
    let (view, asked) = (cx.view, stems::digests(&case.intent));
    let triggers = view.copies(skill).into_iter().flat_map(|copy| view.triggers().of(copy));
    let may_quote = |file| view.document(file).is_some_and(|document| !document.is_outside());
    let triggers =
        triggers.filter(|(file, trigger)| trigger.origin != Origin::Description && may_quote(*file));

    let intent = excerpt(&case.intent).to_lowercase();
    let nearest = triggers.max_by_key(|(_, trigger)| {
        let similarity = strsim::sorensen_dice(&intent, &excerpt(&trigger.text).to_lowercase());
        (stems::shared(&asked, &stems::digests(&trigger.text)), (similarity * 1000.0) as u32)
    });

    let hint = nearest.map(|(_, trigger)| format!(" The nearest is \"{}\".", excerpt(&trigger.text)));
    let message = format!(
        "This request has none of the triggers of {}, so it does not reach it.{} Add a trigger, or reword the request.",
        code(view.title(skill)),
        hint.unwrap_or_default()
    );

    let finding = cx
        .report(case.intent_span, message)
        .about(skill)
        .with_fix(FixHint::AddTrigger(case.intent.as_str().into()));

    if let Some((file, trigger)) = nearest {
        finding.see(file, trigger.span, "the nearest trigger");
    }
}
