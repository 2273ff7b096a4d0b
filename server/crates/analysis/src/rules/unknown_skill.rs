//! `unknown-skill`: a lane matrix names a skill that does not exist.

use super::context::{Context, code};
use super::{Check, Example, FixHint, Rule, RuleId};
use crate::facts::skill::Skill;
use crate::settings::Severity;

pub const RULE: Rule = Rule {
    id: RuleId::UnknownSkill,
    severity: Severity::Warning,
    summary: "A lane matrix names a skill that does not exist.",
    explanation: "\
The agent hands that lane to nobody. Nothing is said of a row marked as planned or as another pack's, or
of a name under `external` in the settings.",
    example: Some(Example {
        bad: "
-- skills/agenda/SKILL.md --
---
name: agenda
description: Lists the day's meetings.
---
| Skill | Lane |
|---|---|
| this skill | today's meetings |
| `room-booker` | rooms |
-- skills/book-room/SKILL.md --
---
name: book-room
description: Books a meeting room.
---
",
        good: "
-- skills/agenda/SKILL.md --
---
name: agenda
description: Lists the day's meetings.
---
| Skill | Lane |
|---|---|
| this skill | today's meetings |
| `book-room` | rooms |
",
    }),
    check: Check::Skill(check),
};

fn check(cx: &mut Context, skill: &Skill) {
    for row in skill.matrix.chunk_by(|a, b| a.skill_span == b.skill_span).map(|lanes| &lanes[0]) {
        let Some(name) = row.skill.as_deref().filter(|_| row.must_exist) else { continue };
        if cx.view.named(name).next().is_none()
            && !cx.view.settings().external.iter().any(|listed| listed == name)
        {
            let message = format!(
                "{} is not a skill here, so the lane {} has no owner. Correct the name or remove the row.",
                code(name),
                code(&row.lane.text)
            );
            cx.report(row.skill_span, message).with_fix(FixHint::FindSkill);
        }
    }
}
