//! Findings for people, with source excerpts. The stream drops the colours where they are unwanted.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BTreeMap;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::shown::Report;
use analysis::index::FileId;
use analysis::rules::Finding;
use analysis::settings::Severity;
use syntax::text::lines::line_at;
use syntax::text::{Captures, Span, counted, pattern, secrets, without_line_breaks};

const MAX_RELATED_SHOWN: usize = 3;
/// An excerpt costs as much as its line up to the finding, and one line can hold thousands of findings.
const MAX_COLUMN_QUOTED: usize = 4000;
const SKIPPED: &str = "Ignored, test and dependency folders are searched for SKILL.md only if `include` in skillsight.toml lists them.";

pub fn render(report: &Report, verbose: bool) -> String {
    findings(report, verbose) + &counts_by_rule(report, verbose) + &harmless(&summary(report, verbose)) + "\n"
}

/// One line for each finding, as editors and `grep` expect.
pub fn concise(report: &Report, verbose: bool) -> String {
    shown(report, verbose).map(|finding| one_line(report, finding)).collect()
}

pub fn one_line(report: &Report, finding: &Finding) -> String {
    let at = report.locate(finding.file, finding.span);
    let (level, rule) = (finding.severity.name(), finding.rule.id);
    harmless(&format!("{}:{}:{}: {level}[{rule}] {}", at.path, at.start.0, at.start.1, finding.message))
        .replace('\n', "\u{fffd}")
        + "\n"
}

fn shown<'a>(report: &'a Report, verbose: bool) -> impl Iterator<Item = &'a Finding> {
    report.findings.iter().copied().filter(move |finding| verbose || finding.severity > Severity::Info)
}

/// The gravest first, then the most frequent.
fn counts_by_rule(report: &Report, verbose: bool) -> String {
    let mut counts = BTreeMap::new();
    shown(report, verbose)
        .for_each(|finding| *counts.entry((finding.severity, finding.rule.id)).or_insert(0) += 1);

    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|&((severity, _), count)| Reverse((severity, count)));
    counts
        .iter()
        .map(|((severity, rule), count)| format!("{count:>5}  {:<7}  {rule}\n", severity.name()))
        .collect()
}

pub fn findings(report: &Report, verbose: bool) -> String {
    shown(report, verbose).map(|finding| render_finding(report, finding) + "\n\n").collect()
}

/// Keeps text from skills and file names from driving the terminal.
pub fn harmless(text: &str) -> String {
    let is_harmful = |c: char| {
        (c.is_control() && c != '\n' && c != '\t')
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    let text: String = text.chars().map(|c| if is_harmful(c) { '\u{fffd}' } else { c }).collect();

    // A root or an argument can hold a line break too, and a CI runner obeys such a line.
    pattern!(r"\n(::(?:error|warning|notice|debug|echo|(?:end)?group|(?:add|set|save|stop)-[a-z]+)[ :]|##\[)")
        .replace_all(&text, "\u{fffd}$1")
        .into_owned()
}

/// JSON lets these stand raw in a string. Other output has lost them to [`harmless`] by now.
pub fn escape_for_json(text: &str) -> Cow<'_, str> {
    pattern!(r"[\x7f-\x9f\u202a-\u202e\u2066-\u2069]").rewrite(text, |found: &Captures| {
        found[0].chars().map(|c| format!("\\u{:04x}", u32::from(c))).collect::<String>()
    })
}

pub fn summary(report: &Report, verbose: bool) -> String {
    let totals = totals(report, verbose);
    match report.baseline {
        Some(effect) => format!("{totals}\n{}", effect.summary()),
        None => totals,
    }
}

/// Such as "1 error, 2 warnings".
pub fn counts(report: &Report, verbose: bool) -> String {
    let [errors, warnings, infos] =
        [Severity::Error, Severity::Warning, Severity::Info].map(|level| report.count(level));
    let mut counts = Vec::new();
    counts.extend((errors > 0).then(|| counted(errors, "error")));
    counts.extend((warnings > 0).then(|| counted(warnings, "warning")));

    counts.extend(
        (infos > 0).then(|| format!("{infos} info{}", if verbose { "" } else { " (--verbose shows them)" })),
    );

    if counts.is_empty() { "no findings".into() } else { counts.join(", ") }
}

fn totals(report: &Report, verbose: bool) -> String {
    let (root, verdict) = (report.workspace.root().display(), counts(report, verbose));
    let skills = counted(report.skills, "skill");
    match (report.skills, report.skills_shown) {
        (0, _) if report.findings.is_empty() => {
            format!("No skills found in {root}. `skillsight new NAME` makes one. {SKIPPED}")
        }
        (_, 0) if report.findings.is_empty() => format!(
            "Checked {skills} in {root}; none is under the given paths, and those have no findings. {SKIPPED}"
        ),
        (all, shown) if all == shown => format!("Checked {skills} in {root}: {verdict}"),
        (_, shown) => format!("Checked {skills} in {root}, {shown} of them under the given paths: {verdict}"),
    }
}

fn render_finding(report: &Report, finding: &Finding) -> String {
    let level = match finding.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Info => Level::INFO,
    };

    let mut group =
        Group::with_title(level.primary_title(harmless(&finding.message)).id(finding.rule.id.name()));
    group = with_excerpt(group, report, finding.file, finding.span, None);

    for related in finding.related.iter().filter(|related| related.span.end() > 0).take(MAX_RELATED_SHOWN) {
        group = with_excerpt(group, report, related.file, related.span, Some(&related.message));
    }
    Renderer::styled().term_width(120).render(&[group])
}

fn with_excerpt<'a>(
    group: Group<'a>,
    report: &Report,
    file: FileId,
    span: Span,
    label: Option<&str>,
) -> Group<'a> {
    let at = report.locate(file, span);
    let path = harmless(&without_line_breaks(at.path));
    let Some(source) = at.source.filter(|source| !source.text.is_empty() && at.start.1 <= MAX_COLUMN_QUOTED)
    else {
        return group.element(Origin::path(path).line(at.start.0).char_column(at.start.1));
    };

    let text = &*source.text;
    let line = line_at(text, span.start());
    // Findings end up in the logs of CI.
    let near = Span::new(line.start(), line.end().min(text.floor_char_boundary(span.start() + 2400)));
    if secrets::held_in(near.slice(text).as_bytes()).is_some() {
        return group.element(Origin::path(path).line(at.start.0).char_column(at.start.1));
    }

    let end = span.end().min(line.end()).min(text.floor_char_boundary(span.start() + 2000));
    let cut = line.end().min(text.floor_char_boundary(end + 200));
    let parts = [(line.start(), span.start()), (span.start(), end), (end, cut)];
    let [before, marked, after] = parts.map(|(from, to)| harmless(Span::new(from, to).slice(text)));

    let kind = if label.is_some() { AnnotationKind::Context } else { AnnotationKind::Primary };
    let annotation = kind.span(before.len()..before.len() + marked.len()).label(label.map(harmless));
    group.element(
        Snippet::source(before + &marked + &after).line_start(at.start.0).path(path).annotation(annotation),
    )
}
