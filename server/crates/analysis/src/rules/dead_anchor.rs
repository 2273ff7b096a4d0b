//! `dead-anchor`: a link's `#part` matches no heading.

use super::context::{Context, code};
use super::{Check, Example, FixHint, Rule, RuleId};
use crate::facts::references::Form;
use crate::index::references::{Evidence, Followed, Verdict};
use crate::settings::Severity;
use syntax::text::path;

pub const RULE: Rule = Rule {
    id: RuleId::DeadAnchor,
    severity: Severity::Info,
    summary: "A link's `#part` matches no heading.",
    explanation: "\
The link opens the file, but the section that it promises has been renamed or removed. Headings are compared by their
letters and digits alone, since tools differ in how they turn one into an anchor. All the dead links to one file are one
finding.",
    example: Some(Example {
        bad: "
-- skills/book-room/SKILL.md --
---
name: book-room
description: Books a meeting room.
---
Pick from [the large rooms](references/rooms.md#big-rooms).
-- skills/book-room/references/rooms.md --
## Large rooms
",
        good: "
-- skills/book-room/SKILL.md --
---
name: book-room
description: Books a meeting room.
---
Pick from [the large rooms](references/rooms.md#large-rooms).
",
    }),
    check: Check::File(check),
};

fn check(cx: &mut Context) {
    let (id, referrer) = (cx.id, cx.view.referrer(cx.id));
    let has_anchors = cx.document.facts.references.all.iter().any(|it| it.form == Form::Anchor);
    if !has_anchors || cx.view.owner(id).is_none() || !referrer.is_checked() {
        return;
    }

    let dead: Vec<Followed> = referrer.followed_anchors().into_iter().filter(Followed::is_missing).collect();
    for links in dead.chunk_by(|a, b| a.reference.qualifier == b.reference.qualifier) {
        let first = &links[0].reference;
        let page = path::file_name(first.qualifier.as_deref().unwrap_or(&cx.document.path));

        let (advice, hint) = match &links[0].verdict {
            Verdict::Missing(Evidence::NearHeading(anchor, is_a_slip)) => {
                let hint = if *is_a_slip { FixHint::Respell } else { FixHint::Suggest };
                (format!("The nearest is {}", code(&format!("#{anchor}"))), Some(hint(anchor.clone())))
            }
            _ => ("Remove it from the link".into(), None),
        };
        let message = format!(
            "{} has no heading for {}, so the link does not lead to that section. {advice}.",
            code(page),
            code(&format!("#{}", first.text))
        );

        cx.report(first.span, message)
            .with_fix(hint)
            .because(page)
            .also(links[1..].iter().map(|other| (id, other.reference.span)), "nor for this");
    }
}
