//! `lane-collision`: two skills claim one lane.

use super::context::{Context, MAX_RELATED, code};
use super::{Check, Example, FixHint, Rule, RuleId};
use crate::facts::skill::Skill;
use crate::settings::Severity;
use rustc_hash::FxHashSet;

pub const RULE: Rule = Rule {
    id: RuleId::LaneCollision,
    severity: Severity::Error,
    summary: "Two skills claim one lane.",
    explanation: "\
A lane is what one skill owns: an item of `blocks` or `lanes` in its frontmatter, or a row of a lane
matrix (a table in any `SKILL.md` with a skill column and a column headed Lane). With two owners the
work is done twice, or each leaves it to the other.

Skills whose `applies-to` lists share no agent never collide.",
    example: Some(Example {
        bad: "
-- skills/test-gate/SKILL.md --
---
name: test-gate
description: Blocks a deploy until tests pass.
blocks: [tests-pass]
---
-- skills/smoke-gate/SKILL.md --
---
name: smoke-gate
description: Blocks a deploy until staging answers.
blocks: [tests-pass, staging-up]
---
",
        good: "
-- skills/smoke-gate/SKILL.md --
---
name: smoke-gate
description: Blocks a deploy until staging answers.
blocks: [staging-up]
---
",
    }),
    check: Check::Skill(check),
};

fn check(cx: &mut Context, _: &Skill) {
    let view = cx.view;
    let mut seen = FxHashSet::default();
    for claim in view.lanes().of(cx.id).into_iter().filter(|claim| seen.insert(&claim.lane.normal)) {
        let mut owners = FxHashSet::from_iter([cx.id]);
        let others =
            view.lanes().claims_on(cx.document.catalog(), &claim.lane.normal).map(|other| other.owner);
        let rivals: Vec<_> = others
            .filter(|&other| owners.insert(other) && view.lanes().can_conflict(cx.id, other))
            .take(MAX_RELATED)
            .collect();
        if rivals.is_empty() {
            continue;
        }

        let message = format!(
            "{} shares the lane {} with {}, so the agent cannot tell whose job it is. Give the lane one owner.",
            cx.label(),
            code(&claim.lane.text),
            cx.labels(rivals.iter().copied())
        );

        let finding = cx.report_in(claim.file, claim.lane.span, message).with_fix(FixHint::DropLane);
        for rival in rivals {
            if let Some(theirs) =
                view.lanes().of(rival).into_iter().find(|theirs| theirs.lane.normal == claim.lane.normal)
            {
                finding.see(
                    theirs.file,
                    theirs.lane.span,
                    format!("{} claims it here", code(view.title(rival))),
                );
            }
        }
    }
}
