//! `similar-lane`: two skills claim what is probably one lane.

use rustc_hash::FxHashSet;

use super::context::{Context, code};
use super::{Check, Example, Rule, RuleId};
use crate::facts::skill::Skill;
use crate::settings::Severity;

pub const RULE: Rule = Rule {
    id: RuleId::SimilarLane,
    severity: Severity::Info,
    summary: "Two skills claim lanes that are nearly the same.",
    explanation: "\
The lanes differ only in number, word order, spelling or a common abbreviation. If they mean the same, two
skills own one job, and `lane-collision` cannot see it.

Skills whose `applies-to` lists share no agent are not compared.",
    example: Some(Example {
        bad: "
-- skills/log-gate/SKILL.md --
---
name: log-gate
description: Blocks a merge that prints credentials.
blocks: [secrets-in-logs]
---
-- skills/leak-gate/SKILL.md --
---
name: leak-gate
description: Scans each commit for keys.
blocks: [secret-in-log]
---
",
        good: "
-- skills/leak-gate/SKILL.md --
---
name: leak-gate
description: Scans each commit for keys.
blocks: [secrets-in-commits]
---
",
    }),
    check: Check::Skill(check),
};

fn check(cx: &mut Context, _: &Skill) {
    let view = cx.view;
    let mut seen = FxHashSet::default();

    for claim in view.lanes().of(cx.id).into_iter().filter(|claim| seen.insert(&claim.lane.normal)) {
        let mut near = view.lanes().claims_near(cx.document.catalog(), claim.lane).into_iter();
        let Some(other) = near.find(|other| view.lanes().can_conflict(cx.id, other.owner)) else { continue };

        let owner = code(view.title(other.owner));
        let may_quote = view.document(other.file).is_some_and(|document| !document.is_outside());
        let theirs = if may_quote { code(&other.lane.text) } else { "a lane".into() };
        let message = format!(
            "The lane {} reads like {theirs} of {owner}. If they are one job, give it one owner; if not, name them apart.",
            code(&claim.lane.text)
        );

        let finding = cx.report_in(claim.file, claim.lane.span, message);
        finding.see(other.file, other.lane.span, format!("{owner} claims it here"));
    }
}
