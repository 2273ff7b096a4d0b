//! What became of each line of each `routing-eval.jsonl`.

use maud::{Markup, html};

use super::Scope;
use super::skills::Skills;
use super::widgets::{Tone, badge, section, table, with_code};
use analysis::facts::fixtures::{Case, LineFault};
use analysis::index::firing::Firing;
use analysis::index::{FileId, catalog};
use analysis::routing::verdict::{Verdict, judge};
use syntax::text::{Span, excerpt, one_line};

struct Row<'a> {
    tone: Tone,
    verdict: &'static str,
    file: FileId,
    line: Span,
    /// `None` for a line that is no case, or may not be quoted.
    case: Option<&'a Case>,
    fault: Option<&'a LineFault>,
    /// The skills that fire and should not.
    intruders: Vec<FileId>,
}

pub struct Results<'a>(Vec<Row<'a>>);

impl<'a> Results<'a> {
    pub fn gather(scope: &Scope<'a>) -> Results<'a> {
        let view = &scope.view;
        let mut rows = Vec::new();
        for (file, document) in scope.workspace.index().documents() {
            let Some(fixtures) = document.facts.fixtures() else { continue };
            if !is_counted(scope, file) {
                continue;
            }

            for case in &fixtures.cases {
                let (tone, verdict, intruders) = read(judge(view, catalog::around(document.folder()), case));
                let (line, case) = (case.span, scope.may_quote(file).then_some(case));
                let intruders = intruders.iter().map(|firing| firing.skill).collect();
                rows.push(Row { tone, verdict, file, line, case, fault: None, intruders });
            }
            rows.extend(fixtures.faults.iter().map(|(line, cause)| Row {
                tone: Tone::Warning,
                verdict: "invalid",
                file,
                line: *line,
                case: None,
                fault: scope.may_quote(file).then_some(cause),
                intruders: Vec::new(),
            }));
        }
        rows.sort_by_key(|row| (row.tone, view.path(row.file), row.line));
        Results(rows)
    }

    pub fn passed(&self) -> usize {
        self.0.iter().filter(|row| row.tone == Tone::Good).count()
    }

    pub fn failed(&self) -> usize {
        self.0.iter().filter(|row| row.tone.is_fault()).count()
    }

    pub fn draw(&self, scope: &Scope, skills: &Skills) -> Markup {
        let rows = self.0.iter().map(|row| {
            let request = html! {
                @if let Some(case) = row.case { (one_line(&case.intent)) " " }
                @if let Some(cause) = row.fault { "Not a valid line: " (with_code(&cause.to_string())) " " }
                small.place { (scope.place(row.file, row.line)) }
            };

            let expected = row.case.map(|case| case.skill().map_or("no skill".into(), excerpt));
            let intruders = html! {
                @for (place, &id) in row.intruders.iter().enumerate() {
                    @if place > 0 { ", " } (skills.link(&scope.view, id))
                }
            };
            vec![badge(row.tone, row.verdict), request, html! { (expected.unwrap_or_default()) }, intruders]
        });

        let (passed, failed) = (self.passed(), self.failed());
        let lead = match self.0.len() - passed - failed {
            _ if self.0.is_empty() => {
                "None yet. A routing-eval.jsonl beside a skill lists requests that should reach it.".into()
            }
            0 => format!("Judged by triggers: {passed} passed, {failed} failed."),
            rest => format!(
                "Judged by triggers: {passed} passed, {failed} failed, {rest} beyond what triggers can tell."
            ),
        };

        section(
            "fixtures",
            "Routing fixtures",
            &lead,
            table(&["Result", "Request", "Expected", "Also fires"], rows),
        )
    }
}

/// A file that is mirrored with its skill counts once, and is shown with any copy of the skill.
fn is_counted(scope: &Scope, file: FileId) -> bool {
    let skill = scope.view.skill_around(scope.view.path(file));
    (scope.shows(file) || skill.is_some_and(|skill| scope.shows(skill))) && !scope.view.is_mirrored(file)
}

fn read(verdict: Verdict) -> (Tone, &'static str, Vec<Firing>) {
    match verdict {
        Verdict::Pass => (Tone::Good, "pass", Vec::new()),
        Verdict::ByDescription => (Tone::Neutral, "by description", Vec::new()),
        Verdict::External => (Tone::Neutral, "external", Vec::new()),
        Verdict::Miss(_) => (Tone::Warning, "miss", Vec::new()),
        Verdict::Ambiguous(_, others) => (Tone::Warning, "ambiguous", others),
        Verdict::FalsePositive(others) => (Tone::Warning, "false positive", others),
        Verdict::UnknownSkill => (Tone::Warning, "unknown skill", Vec::new()),
        Verdict::CopiesTrigger(_) => (Tone::Warning, "copies a trigger", Vec::new()),
    }
}
