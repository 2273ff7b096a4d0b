//! `field-report`: a proposal from `skillsight reflect` is open for this line.

use super::context::Context;
use super::{Check, FixHint, Rule, RuleId};
use crate::facts::skill::Skill;
use crate::settings::Severity;
use syntax::text::{counted, one_line};

pub const RULE: Rule = Rule {
    id: RuleId::FieldReport,
    severity: Severity::Info,
    summary: "A proposal from `skillsight reflect` is open for this line.",
    explanation: "\
An agent stumbled here in a real conversation. The finding follows the line as it moves, and links to the
transcript. It clears when the change is made, or when the proposal is accepted, deferred or dropped.",
    example: None,
    check: Check::Skill(check),
};

fn check(cx: &mut Context, skill: &Skill) {
    for proposal in cx.view.reports().about(cx.document.folder()) {
        let Some((target, evidence)) = proposal.target.as_ref().zip(proposal.signal.evidence.first()) else {
            continue;
        };

        let is_here = *target.path == *cx.document.path;
        let span = cx.view.reports().place_of(proposal).filter(|_| is_here).unwrap_or(skill.anchor);
        let elsewhere = if is_here { String::new() } else { format!("At {}:{}: ", target.path, target.line) };
        let message = format!(
            "{elsewhere}{} Seen in {}, first at {}:{} (proposal {}).",
            proposal.change.summary,
            counted(proposal.signal.evidence.len(), "conversation"),
            evidence.transcript.display(),
            evidence.line,
            proposal.id
        );
        cx.report(span, one_line(&message))
            .because(&*proposal.id)
            .with_fix(FixHint::Decide(Box::new(proposal.clone())));
    }
}
