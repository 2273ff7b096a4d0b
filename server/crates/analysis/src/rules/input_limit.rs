//! `input-limit`: a file cannot be checked.

use super::context::{Context, code};
use super::{Check, Rule, RuleId};
use crate::settings::Severity;

pub const RULE: Rule = Rule {
    id: RuleId::InputLimit,
    severity: Severity::Error,
    summary: "A file cannot be checked.",
    explanation: "\
It is unreadable, not text, over 8 MiB or nested over 128 levels deep, or it is a YAML or JSON resolver
that does not parse. The rest of the workspace is still checked. A skill keeps its routes, and a catalog
whose resolver cannot be read has no orphans. A plugin's manifest that does not parse is a warning.",
    example: None,
    check: Check::File(check),
};

fn check(cx: &mut Context) {
    if let Some((span, cause)) = &cx.document.facts.limit {
        let level = if cx.document.kind.is_incidental() { Severity::Warning } else { Severity::Error };
        cx.report(*span, format!("{} cannot be checked: {cause}.", code(&cx.document.path)))
            .because(&**cause)
            .at_level(level);
    }
}
