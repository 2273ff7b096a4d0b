//! `hidden-text`: characters that a model reads and a reviewer cannot see.

use super::context::Context;
use super::{Check, FixHint, Rule, RuleId};
use crate::settings::Severity;
use syntax::text::counted;

pub const RULE: Rule = Rule {
    id: RuleId::HiddenText,
    severity: Severity::Warning,
    summary: "Characters that a model reads and a reviewer cannot see.",
    explanation: "\
Unicode tags and runs of variation selectors can spell out instructions that no editor shows. Direction controls make
text look other than it is, and a zero-width character breaks the command or name that it stands in. Scripts are read too.

Emoji sequences, flags, the joiners and direction controls of a script that needs them, and a zero-width space that escapes
a fence are left alone. The message never repeats what is hidden, since an agent may read it.",
    example: None,
    check: Check::File(check),
};

fn check(cx: &mut Context) {
    let Some(runs) = cx.writing().map(|writing| &writing.hidden) else { return };
    let Some((first, rest)) = runs.split_first() else { return };
    let (id, Some(text)) = (cx.id, cx.view.text(&cx.document.path)) else { return };

    let mut characters = runs.iter().flat_map(|run| run.slice(&text).chars());
    let Some(leading) = characters.next() else { return };
    let message = format!(
        "{} has {} that a model reads and a reviewer cannot see, starting with U+{:04X}. Remove what you did not mean to write.",
        cx.source(),
        counted(characters.count() + 1, "character"),
        u32::from(leading)
    );
    cx.report(*first, message)
        .with_fix(FixHint::DropHidden(runs.clone()))
        .also(rest.iter().map(|&run| (id, run)), "also here");
}
