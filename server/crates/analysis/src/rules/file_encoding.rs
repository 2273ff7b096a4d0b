//! `file-encoding`: a skill is not saved as plain UTF-8.

use super::context::{Context, code};
use super::{Check, FixHint, Rule, RuleId};

use crate::hosts::Skip;
use crate::index::hosting::Hosting;
use crate::settings::Severity;
use syntax::text::Span;
use syntax::text::decode::Encoding;

pub const RULE: Rule = Rule {
    id: RuleId::FileEncoding,
    severity: Severity::Warning,
    summary: "A skill is not saved as plain UTF-8.",
    explanation: "\
Hosts read skills as UTF-8, and skip or garble anything else. A UTF-8 byte order mark is info: Codex
and gbrain miss the frontmatter behind it, and other hosts cope. A UTF-16 file is
still checked, and can be converted. A file that is not valid text is checked as far as it can be read, but
no fix changes it, since its encoding could only be guessed. That is also reported of a resolver or a
file of routing cases.",
    example: None,
    check: Check::File(check),
};

fn check(cx: &mut Context) {
    if cx.document.skill().is_some() {
        return check_skill(cx);
    }

    if cx.document.encoding == Encoding::Invalid && !cx.document.kind.is_incidental() {
        let message = format!(
            "{} is not valid UTF-8, so some of its text is garbled. Save it as plain UTF-8.",
            code(&cx.document.path)
        );
        cx.report(Span::at(0), message);
    }
}

fn check_skill(cx: &mut Context) {
    let skips_for_it =
        |host| matches!(cx.view.hosts().hosting(host, cx.id), Hosting::Skips(_, Skip::ByteOrderMark));
    let (severity, cause) = match cx.document.encoding {
        Encoding::Utf8 => return,
        // `host-compat` says so, and more firmly.
        Encoding::Utf8Bom if cx.view.hosts().of(cx.id).into_iter().any(skips_for_it) => return,
        Encoding::Utf8Bom => (Severity::Info, "starts with a byte order mark, so Codex skips it"),
        Encoding::Utf16 { .. } => (Severity::Warning, "is saved as UTF-16, which hosts cannot read"),
        Encoding::Invalid => (Severity::Warning, "is not valid UTF-8, so hosts skip or garble it"),
    };

    let can_convert = cx.document.encoding != Encoding::Invalid;
    cx.report(Span::at(0), format!("{} {cause}. Save it as plain UTF-8.", cx.label()))
        .because(if can_convert { "convertible" } else { "invalid" })
        .at_level(severity)
        .with_fix(can_convert.then_some(FixHint::Reencode));
}
