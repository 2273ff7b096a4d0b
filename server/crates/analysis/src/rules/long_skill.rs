//! `long-skill`: a body is longer than the specification advises.

use super::context::{Context, code};
use super::{Check, Rule, RuleId};
use crate::facts::skill::Skill;
use crate::facts::writing::length::{MAX_LINES, MAX_TOKENS};
use crate::settings::Severity;

pub const RULE: Rule = Rule {
    id: RuleId::LongSkill,
    severity: Severity::Info,
    summary: "A body is longer than the specification advises.",
    explanation: "\
The whole of a `SKILL.md` enters the context each time that the skill is used, so the specification advises at most 500
lines and 5,000 tokens. A token is counted as four bytes. The finding names the largest sections. Move those that are
seldom needed to files of their own, and link to them.",
    example: None,
    check: Check::Skill(check),
};

fn check(cx: &mut Context, skill: &Skill) {
    let Some(excess) = cx.writing().and_then(|writing| writing.excess.as_ref()) else { return };

    let size = if excess.lines > MAX_LINES {
        format!("{} lines, past the {MAX_LINES}", excess.lines)
    } else {
        format!("about {} tokens, past the {MAX_TOKENS}", excess.tokens)
    };
    let share = |(title, tokens): &(Box<str>, usize)| {
        format!("{} ({}%)", code(title), tokens * 100 / excess.tokens.max(1))
    };
    let largest = match excess.largest.as_slice() {
        [] | [_] => String::new(),
        sections => format!(
            " The largest sections are {}.",
            sections.iter().map(share).collect::<Vec<_>>().join(", ")
        ),
    };

    let message = format!(
        "{} has {size} that the specification advises. Move what is seldom needed to files that it links to.{largest}",
        cx.label()
    );
    cx.report(skill.anchor, message);
}
