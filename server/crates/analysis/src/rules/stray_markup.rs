//! `stray-markup`: a second frontmatter block, or a closing tag that nothing opened.

use super::context::{Context, code};
use super::{Check, Example, FixHint, Rule, RuleId};
use crate::facts::writing::markup::Stray;
use crate::settings::Severity;
use syntax::text::Span;

pub const RULE: Rule = Rule {
    id: RuleId::StrayMarkup,
    severity: Severity::Warning,
    summary: "A second frontmatter block, or a closing tag that nothing opened.",
    explanation: "\
A host reads only the first frontmatter block, so the keys of a second one straight after it have no effect. A closing
tag such as `</content>` is usually left by the agent that wrote the file. Tags in code, in comments and within a sentence
are left alone.",
    example: Some(Example {
        bad: "
-- skills/agenda/SKILL.md --
---
name: agenda
description: Lists the day's meetings.
---
List the earliest first.
</content>
",
        good: "
-- skills/agenda/SKILL.md --
---
name: agenda
description: Lists the day's meetings.
---
List the earliest first.
",
    }),
    check: Check::File(check),
};

fn check(cx: &mut Context) {
    let Some(writing) = cx.writing() else { return };

    let mut tags: Vec<(Span, bool)> = Vec::new();
    for stray in &writing.strays {
        match *stray {
            Stray::Tag(span, is_last) => tags.push((span, is_last)),
            Stray::Frontmatter(line, repeat) => {
                let message = format!(
                    "{} has a second frontmatter block, which a host reads as text. Merge its keys into the first, and remove it.",
                    cx.source()
                );
                cx.report(line, message).with_fix(repeat.map(|block| FixHint::DropMarkup(vec![block], true)));
            }
        }
    }

    let Some((&(first, is_last), rest)) = tags.split_first() else { return };
    let (id, Some(text)) = (cx.id, cx.view.text(&cx.document.path)) else { return };
    let message = format!(
        "Nothing opens {}, and the agent reads it as part of {}. Remove it, or add the opening tag.",
        code(first.slice(&text)),
        cx.source()
    );
    cx.report(first, message)
        .with_fix(FixHint::DropMarkup(tags.iter().map(|tag| tag.0).collect(), is_last))
        .also(rest.iter().map(|tag| (id, tag.0)), "nor this one");
}
