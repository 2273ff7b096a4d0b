//! `host-compat`: a host named in the settings would skip or misread a skill.

mod keys;
mod loading;
mod wording;

use super::context::Context;
use super::{Check, Example, FixHint, Rule, RuleId};
use crate::facts::skill::Skill;
use crate::hosts;
use crate::index::hosting::Hosting;
use crate::settings::Severity;
use syntax::text::Span;
use syntax::text::decode::Encoding;

pub const RULE: Rule = Rule {
    id: RuleId::HostCompat,
    severity: Severity::Warning,
    summary: "A host named in the settings would skip or misread a skill.",
    explanation: "\
Quiet unless `hosts` is set. It covers where each [host](hosts.md) looks and what it skips there, ignored
keys that change what a skill does, skill-folder variables left as written, and `triggers` that neither
the description nor a resolver shows to the model. For `spec` it covers what the specification's validator
rejects. A skill with several copies is fine if the copy in the host's own root is.

A description that a host cuts short is info when other hosts are named too, since they may use the rest.",
    example: Some(Example {
        bad: r#"
-- skillsight.toml --
hosts = ["codex"]
-- skills/agenda/SKILL.md --
---
name: agenda
description: Lists the day's meetings.
triggers: [free slots]
---
"#,
        good: "
-- skills/agenda/SKILL.md --
---
name: agenda
description: Lists the day's meetings and free slots.
triggers: [free slots]
---
",
    }),
    check: Check::Skill(check),
};

#[derive(PartialEq)]
struct Objection {
    span: Span,
    /// Follows the names of the hosts, however many: "will skip this file because …".
    text: String,
    severity: Severity,
}

impl Objection {
    fn new(span: Span, text: String) -> Objection {
        Objection { span, text, severity: RULE.severity }
    }
}

fn check(cx: &mut Context, skill: &Skill) {
    // Such a file has its finding already, and every host agrees.
    if !skill.has_frontmatter() {
        return;
    }

    let mut shared: Vec<(Objection, Vec<&str>)> = Vec::new();
    for host in hosts::named(&cx.view.settings().hosts) {
        let objections = match cx.view.hosting(host, cx.id) {
            Hosting::Loads(copy) => {
                let mut objections = keys::objections(cx.view, host, copy, skill);
                objections.extend(wording::objections(cx.view, host, copy, skill));
                objections
            }
            hosting => Vec::from_iter(loading::objection(cx, host, skill, hosting)),
        };

        for objection in objections {
            match shared.iter_mut().find(|(known, _)| *known == objection) {
                Some((_, names)) => names.push(host.name),
                None => shared.push((objection, vec![host.name])),
            }
        }
    }

    shared.sort_by_key(|(objection, _)| objection.span);
    for place in shared.chunk_by(|(a, _), (b, _)| a.span == b.span) {
        let sentences =
            place.iter().map(|(objection, names)| format!("{} {}", listed(names), objection.text));
        let (first, _) = &place[0];
        let is_about_bom = first.span == Span::at(0) && cx.document.encoding == Encoding::Utf8Bom;
        cx.report(first.span, sentences.collect::<Vec<_>>().join(" "))
            .at_level(first.severity)
            .with_fix(is_about_bom.then_some(FixHint::Reencode));
    }
}

fn listed(names: &[&str]) -> String {
    match names.split_last() {
        Some((last, rest @ [_, ..])) => format!("{} and {last}", rest.join(", ")),
        _ => names.concat(),
    }
}
