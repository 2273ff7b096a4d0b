//! `unwired-gate`: an agent is told of its other gates, but not of this one.

use super::context::{Context, code};
use super::{Check, Example, FixHint, Rule, RuleId};
use crate::facts::skill::{Skill, is_every_agent};
use crate::settings::Severity;

pub const RULE: Rule = Rule {
    id: RuleId::UnwiredGate,
    severity: Severity::Warning,
    summary: "A gate applies to an agent whose directives name other gates, but not this one.",
    explanation: "\
The agent passes the gates that it is told of, and so skips this one. A gate is a skill with `blocks`.

Nothing is said of a gate with no `applies-to`, of one that is always on, planned or deprecated, or of one
that the directives reach through a page or through a skill that is no gate. The root's `AGENTS.md` and
`CLAUDE.md` count too, unless they route to it. See
[agents and gates](../guides/agents.md).",
    example: Some(Example {
        bad: "
-- skills/test-gate/SKILL.md --
---
name: test-gate
description: Blocks a merge until tests pass.
applies-to: [builder]
blocks: [tests-pass]
---
-- skills/leak-gate/SKILL.md --
---
name: leak-gate
description: Scans each commit for keys.
applies-to: [builder]
blocks: [secrets-in-commits]
---
-- agents/builder/DIRECTIVES.md --
Before you merge, pass:

- `skills/test-gate/SKILL.md`
",
        good: "
-- agents/builder/DIRECTIVES.md --
Before you merge, pass:

- `skills/test-gate/SKILL.md`
- `skills/leak-gate/SKILL.md`
",
    }),
    check: Check::Skill(check),
};

fn check(cx: &mut Context, skill: &Skill) {
    let (view, id) = (cx.view, cx.id);
    if !skill.is_gate() || skill.agents().next().is_none() {
        return;
    }

    let agents = view.agents().all();
    for agent in agents.iter().filter(|agent| view.agents().is_given(id, agent, &agents)) {
        let named = view.agents().named_by(agent);
        if !view.agents().is_unwired(id, agent, &named) {
            continue;
        }

        let mut entries = skill.frontmatter.listed("applies-to");
        let entry = entries.find(|(name, _)| name.eq_ignore_ascii_case(agent.name) || is_every_agent(name));
        let gates = named.iter().filter(|it| view.skill(it.skill).is_some_and(|(_, other)| other.is_gate()));
        let Some(((_, span), last)) =
            entry.zip(gates.max_by_key(|it| (agent.files.contains(&it.file), it.span)))
        else {
            continue;
        };

        let message = format!(
            "{} applies to {}, whose directives name other gates but not this one, so the agent skips it. Name it in {}.",
            cx.label(),
            code(agent.name),
            code(view.path(last.file))
        );
        cx.report(span, message)
            .because(agent.name)
            .see(last.file, last.span, "another gate is named here")
            .with_fix(FixHint::Wire(last.file, last.span));
    }
}
