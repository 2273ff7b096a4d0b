//! The findings that no other part of the page shows.

use maud::{Markup, html};

use super::Scope;
use super::widgets::{Tone, badge, section, table, with_code};
use analysis::rules::RuleId;
use syntax::text::counted;

const SHOWN_ELSEWHERE: [RuleId; 6] = [
    RuleId::OrphanSkill,
    RuleId::TriggerOverlap,
    RuleId::LaneCollision,
    RuleId::RoutingMiss,
    RuleId::RoutingAmbiguous,
    RuleId::RoutingFalsePositive,
];

pub fn draw(scope: &Scope) -> Markup {
    let mut findings = scope.workspace.findings();
    findings.retain(|finding| scope.shows(finding.file) && !SHOWN_ELSEWHERE.contains(&finding.rule.id));
    findings.sort_by_key(|finding| (Tone::from(finding.severity), finding.rule.id));

    let rows = findings.iter().map(|finding| {
        let tone = Tone::from(finding.severity);
        let message = html! {
            (with_code(&finding.message)) " "
            small.place { (scope.place(finding.file, finding.span)) }
        };
        vec![badge(tone, tone.class()), html! { span.rule { (finding.rule.id.name()) } }, message]
    });

    let lead = match findings.len() {
        0 => "None.".into(),
        count => format!("{}, worst first.", counted(count, "finding")),
    };
    section("findings", "Other findings", &lead, table(&["Level", "Rule", "Finding"], rows))
}
