//! `--format github`: a workflow command for each finding, which GitHub Actions shows as an annotation.

use super::shown::Report;
use super::{checkout, terminal};
use analysis::rules::Finding;
use analysis::settings::Severity;
use syntax::text::WorkspacePath;

pub fn render(report: &Report, verbose: bool) -> String {
    annotations(report, verbose) + &plain(&terminal::summary(report, verbose).replace('\n', ". ")) + "\n"
}

pub fn annotations(report: &Report, verbose: bool) -> String {
    let root = checkout::path_to(report.workspace.root());
    let shown = report.findings.iter().filter(|finding| verbose || finding.severity > Severity::Info);
    shown.map(|finding| annotation(report, &root, finding)).collect()
}

/// For the rest of a line that is no command. The runner also obeys the older `##[name]`, anywhere in one.
pub fn plain(text: &str) -> String {
    terminal::harmless(text).replace('\n', " ").replace("##[", "## [")
}

fn annotation(report: &Report, root: &WorkspacePath, finding: &Finding) -> String {
    let level = match finding.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Info => "notice",
    };

    let at = report.locate(finding.file, finding.span);
    let (file, rule) = (root.child(at.path), finding.rule.id);
    let mut place = format!("file={},line={},endLine={}", property(&file), at.start.0, at.end.0);

    // GitHub takes columns only within one line.
    if at.start.0 == at.end.0 {
        place += &format!(",col={},endColumn={}", at.start.1, at.end.1);
    }

    // GitHub keeps ten annotations of each level, and its log shows only the message.
    let mut message = format!("{file}:{}:{}: [{rule}] {}", at.start.0, at.start.1, finding.message);
    for related in &finding.related {
        let at = report.locate(related.file, related.span);
        message += &format!("\n{}:{}: {}", root.child(at.path), at.start.0, related.message);
    }
    format!("::{level} {place},title={rule}::{}\n", data(&message))
}

fn data(text: &str) -> String {
    let escaped = text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    plain(&escaped)
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
