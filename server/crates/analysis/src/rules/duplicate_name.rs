//! `duplicate-name`: two different skills of one catalog have one name.

use super::context::{Context, MAX_RELATED, code};
use super::{Check, Example, FixHint, Rule, RuleId};
use crate::facts::skill::Skill;
use crate::facts::skill::is_template_slot;
use crate::index::document::Document;
use crate::settings::Severity;

pub const RULE: Rule = Rule {
    id: RuleId::DuplicateName,
    severity: Severity::Error,
    summary: "Two different skills of one catalog have one name.",
    explanation: "\
One hides the other, or the host refuses both. A link to the same file is the same skill, and is not
reported. It is a warning for two subagents of one name, and for a command with the name of a different skill.",
    example: Some(Example {
        bad: "
-- skills/work/agenda/SKILL.md --
---
name: agenda
description: Lists the day's meetings.
---
-- skills/home/agenda/SKILL.md --
---
name: agenda
description: Lists the family's plans.
---
",
        good: r#"
-- skillsight.toml --
exclude = ["skills/home/**"]
"#,
    }),
    check: Check::Skill(check),
};

fn check(cx: &mut Context, skill: &Skill) {
    let (view, name) = (cx.view, known_as(cx.document));
    if !view.is_contested(cx.id) || is_template_slot(name) {
        return;
    }

    let others = view.named_in(cx.document.catalog(), name).filter(|&other| other != cx.id);
    let twins: Vec<_> = others
        .filter_map(|other| Some((other, view.skill(other)?)))
        .filter(|(_, (document, _))| {
            known_as(document) == name && document.real_path() != cx.document.real_path()
        })
        .filter(|&(other, _)| !view.is_set_aside(other))
        .take(MAX_RELATED)
        .collect();
    let Some(&(first, _)) = twins.first() else { return };

    let message = format!(
        "{} is also the name of {}, so a host loads only one of them. Rename one.",
        code(name),
        code(view.path(first))
    );

    let finding = cx.report(skill.anchor, message).with_fix(FixHint::UseFolderName);
    for (twin, (_, skill)) in twins {
        finding.see(twin, skill.anchor, "another skill with this name");
    }
}

fn known_as(document: &Document) -> &str {
    document.names().last().unwrap_or("")
}
