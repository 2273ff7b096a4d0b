//! `frontmatter-syntax`: the frontmatter is not a YAML map, or repeats a key.

use super::context::{Context, code};
use super::{Check, Example, FixHint, Rule, RuleId};
use crate::facts::joined_keys;
use crate::facts::skill::Skill;
use crate::settings::Severity;
use syntax::parse::frontmatter::FaultKind;

pub const RULE: Rule = Rule {
    id: RuleId::FrontmatterSyntax,
    severity: Severity::Error,
    summary: "The frontmatter is not a YAML map, or repeats a key.",
    explanation: "\
Some hosts repair such a file, and others skip the skill or load it with no description. There is one
finding for each broken top-level key, and the other keys still count.

It is a warning for `argument-hint`, where Claude Code's own examples are not valid YAML but OpenClaw
and OpenCode skip the skill. That is info where every [host of the skill](hosts.md) repairs it.",
    example: Some(Example {
        bad: "
-- skills/agenda/SKILL.md --
---
name: agenda
description: Lists meetings. Use when: planning the day.
---
",
        good: r#"
-- skills/agenda/SKILL.md --
---
name: agenda
description: "Lists meetings. Use when: planning the day."
---
"#,
    }),
    check: Check::Skill(check),
};

fn check(cx: &mut Context, skill: &Skill) {
    // That is `conflict-marker`.
    if cx
        .document
        .facts
        .conflicts
        .iter()
        .any(|conflict| conflict.marker.start() < skill.frontmatter.body_start)
    {
        return;
    }

    for fault in skill.frontmatter.faults.iter().filter(|_| skill.has_frontmatter()) {
        let key = fault.key.as_deref().map_or("The frontmatter".into(), code);
        let is_in_value =
            !matches!(fault.kind, FaultKind::Repeated(_) | FaultKind::OddSpace(_) | FaultKind::TooDeep);
        let joined =
            fault.key.as_deref().filter(|_| is_in_value).and_then(|key| {
                joined_keys::entries(&cx.view.text(&cx.document.path)?, &skill.frontmatter, key)
            });

        let (cause, advice) = match &fault.kind {
            _ if joined.is_some() => ("has other keys on its line".into(), "Put each on a line of its own"),
            FaultKind::UnquotedColon => {
                ("has an unquoted `: `, which is not valid YAML".into(), "Quote the value")
            }
            FaultKind::ReservedStart(first) => {
                (format!("starts with `{first}` and is not valid YAML"), "Quote the value")
            }
            FaultKind::Syntax(cause) => {
                (format!("is not valid YAML ({cause})"), "Check its quotes and indentation")
            }
            FaultKind::OddSpace(space) => {
                let name = match space {
                    '\u{a0}' | '\u{202f}' => "a no-break space",
                    '\u{3000}' => "a full-width space",
                    _ => "an unusual space",
                };
                (
                    format!(
                        "has {name} (U+{:04X}) after its colon, which YAML does not take for a space",
                        u32::from(*space)
                    ),
                    "Type an ordinary one",
                )
            }
            FaultKind::NotAMap => {
                ("has text that is not `key: value`".into(), "Give it a key, or move it below the block")
            }
            FaultKind::Repeated(_) => ("is given twice".into(), "Keep one"),
            FaultKind::TooDeep => continue,
        };

        let (view, id) = (cx.view, cx.id);
        let finding =
            cx.report(fault.span, format!("{key} {cause}, so some hosts skip this skill. {advice}."));
        finding
            .because(fault.key.clone().unwrap_or_default())
            .with_fix(fault.key.clone().map(FixHint::Quote));

        if let Some(entries) = joined {
            finding.with_fix(FixHint::SplitKeys(entries));
        } else if let FaultKind::Repeated(first) = fault.kind {
            finding.see(id, first, "first given here").with_fix(FixHint::DropRepeat(first));
        } else if let FaultKind::OddSpace(_) = fault.kind {
            finding.with_fix(FixHint::UsePlainSpace);
        } else if fault.key.as_deref() == Some("argument-hint") {
            finding.at_level(if view.hosts().accept(id, "argument-hint") {
                Severity::Info
            } else {
                Severity::Warning
            });
        }
    }
}
