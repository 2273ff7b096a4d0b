//! `--format json`. Keys may be added under this version, but never renamed or removed.

use rayon::prelude::*;
use serde::Serialize;
use serde_json::{Value, json};

use super::shown::Report;
use analysis::rules::{Finding, RuleId};
use analysis::settings::Severity;
use ide::fixes;
use syntax::text::WorkspacePath;

#[derive(Serialize)]
struct Described<'a> {
    rule: RuleId,
    severity: Severity,
    message: &'a str,
    skill: Option<&'a str>,
    path: &'a WorkspacePath,
    line: usize,
    column: usize,
    end_line: usize,
    end_column: usize,
    related: Vec<Related<'a>>,
    fixable: bool,
}

#[derive(Serialize)]
struct Related<'a> {
    path: &'a WorkspacePath,
    line: usize,
    column: usize,
    message: &'a str,
}

/// The keys of `more` follow the findings.
pub fn render(report: &Report, more: Value) -> String {
    let mut whole = json!({
        "version": 1,
        "root": report.workspace.root().to_string_lossy(),
        "summary": {
            "skills": report.skills,
            "errors": report.count(Severity::Error),
            "warnings": report.count(Severity::Warning),
            "infos": report.count(Severity::Info),
        },
        "findings": [],
    });

    if let Some(effect) = report.baseline {
        whole["baseline"] = json!(effect);
    }

    for (key, value) in more.as_object().into_iter().flatten() {
        whole[key] = value.clone();
    }

    let (whole, key) = (format!("{whole:#}\n"), "\n  \"findings\": [");
    let (head, tail) = whole.split_at(whole.find(key).map_or(0, |at| at + key.len()));
    let indented = |finding: &&Finding| {
        let object = serde_json::to_string_pretty(&describe(report, finding)).expect("its keys are strings");
        format!("\n{object},").replace('\n', "\n    ")
    };
    let mut page = head.to_owned();

    // A few at a time, since a tree of them all would outweigh the index.
    for findings in report.findings.chunks(1024) {
        page.extend(findings.par_iter().with_max_len(8).map(indented).collect::<Vec<_>>());
    }

    if page.ends_with(',') {
        page.replace_range(page.len() - 1.., "\n  ");
    }
    page + tail
}

fn describe<'a>(report: &Report<'a>, finding: &'a Finding) -> Described<'a> {
    let at = report.locate(finding.file, finding.span);
    let related = finding.related.iter().map(|related| {
        let at = report.locate(related.file, related.span);
        Related { path: at.path, line: at.start.0, column: at.start.1, message: &related.message }
    });

    Described {
        rule: finding.rule.id,
        severity: finding.severity,
        message: &finding.message,
        skill: finding.skill.map(|skill| report.workspace.view().label(skill)),
        path: at.path,
        line: at.start.0,
        column: at.start.1,
        end_line: at.end.0,
        end_column: at.end.1,
        related: related.collect(),
        fixable: fixes::is_fixable(report.workspace, finding),
    }
}
