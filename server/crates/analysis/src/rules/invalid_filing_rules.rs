//! `invalid-filing-rules`: the filing rules cannot be read.

use super::context::Context;
use super::{Check, Example, Rule, RuleId};
use crate::settings::Severity;

pub const RULE: Rule = Rule {
    id: RuleId::InvalidFilingRules,
    severity: Severity::Error,
    summary: "The filing rules cannot be read.",
    explanation: "\
`_brain-filing-rules.json` must be JSON with a `rules` list, and each rule needs a `directory`. Until it
is fixed, the rules that depend on it stay quiet.",
    example: Some(Example {
        bad: r#"
-- skills/_brain-filing-rules.json --
{"rules": [{"kind": "meeting" "directory": "meetings/"}]}
"#,
        good: r#"
-- skills/_brain-filing-rules.json --
{"rules": [{"kind": "meeting", "directory": "meetings/"}]}
"#,
    }),
    check: Check::File(check),
};

fn check(cx: &mut Context) {
    if let Some((span, cause)) = cx.document.facts.filing().and_then(|rules| rules.fault.as_ref()) {
        cx.report(*span, format!("The filing rules cannot be read, so no filing is checked: {cause}."))
            .because(&**cause);
    }
}
