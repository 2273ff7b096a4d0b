//! `--format sarif`: SARIF 2.1.0, for code scanning services.
//!
//! A fingerprint is given as `skillsight/v1`, and as `primaryLocationLineHash`, which is the key that GitHub reads.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use rustc_hash::FxHashMap;
use serde_sarif::sarif::{
    self, ArtifactLocation, Location, Message, MultiformatMessageString, PhysicalLocation, Region,
    ReportingConfiguration, ReportingDescriptor, ResultLevel, Run, Sarif, Tool, ToolComponent,
};

use super::checkout;
use super::shown::Report;
use analysis::index::FileId;
use analysis::rules::{self, Finding, Rule, reference};
use analysis::settings::Severity;
use analysis::workspace::fingerprint::Printer;
use syntax::text::{Span, WorkspacePath};

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

pub fn render(report: &Report) -> String {
    let root = checkout::path_to(report.workspace.root());
    let mut repeats = FxHashMap::<String, usize>::default();
    let results = report.findings.iter().map(|finding| {
        let digest = Printer::now(report.workspace).whole(finding).digest();
        let nth = repeats.entry(digest.clone()).and_modify(|nth| *nth += 1).or_insert(1);
        result(report, &root, finding, format!("{digest}:{nth}"))
    });

    let rules: Vec<_> = rules::ALL.iter().map(|rule| descriptor(rule)).collect();
    let driver =
        ToolComponent::builder().name("skillsight").version(env!("CARGO_PKG_VERSION")).rules(rules).build();
    let run = Run::builder()
        .tool(Tool::builder().driver(driver).build())
        .column_kind("unicodeCodePoints")
        .newline_sequences(["\r\n", "\n", "\r"].map(String::from))
        .results(results.collect::<Vec<_>>())
        .build();

    let log = Sarif::builder().schema(SCHEMA).version("2.1.0").runs([run]).build();
    format!("{:#}\n", serde_json::json!(log))
}

fn descriptor(rule: &Rule) -> ReportingDescriptor {
    let plain = |text: &str| MultiformatMessageString::builder().text(text).build();

    ReportingDescriptor::builder()
        .id(rule.id.name())
        .short_description(plain(rule.summary))
        .full_description(plain(rule.explanation.split("\n\n").next().unwrap_or_default()))
        .help(MultiformatMessageString {
            markdown: Some(reference::explain(rule)),
            ..plain(rule.explanation)
        })
        .default_configuration(
            ReportingConfiguration::builder().level(level(rule.severity).to_string()).build(),
        )
        .build()
}

fn result(report: &Report, root: &WorkspacePath, finding: &Finding, fingerprint: String) -> sarif::Result {
    // The id keeps two equal locations distinct, as the schema demands.
    let related = (0..).zip(&finding.related).map(|(id, related)| Location {
        id: Some(id),
        message: Some(message(&related.message)),
        ..location(report, root, related.file, related.span)
    });

    sarif::Result::builder()
        .rule_id(finding.rule.id.name())
        .rule_index(finding.rule.id as i64)
        .level(level(finding.severity))
        .message(message(&finding.message))
        .locations([location(report, root, finding.file, finding.span)])
        .related_locations(related.collect::<Vec<_>>())
        // GitHub tracks an alert by the second key alone.
        .partial_fingerprints(
            ["skillsight/v1", "primaryLocationLineHash"].map(|key| (key.to_owned(), fingerprint.clone())),
        )
        .build()
}

fn location(report: &Report, root: &WorkspacePath, file: FileId, span: Span) -> Location {
    let at = report.locate(file, span);
    let uri = utf8_percent_encode(&root.child(at.path), ESCAPED).to_string();

    let artifact = ArtifactLocation::builder().uri(uri).uri_base_id("%SRCROOT%").build();
    let region = Region::builder()
        .start_line(at.start.0 as i64)
        .start_column(at.start.1 as i64)
        .end_line(at.end.0 as i64)
        .end_column(at.end.1 as i64)
        .build();
    Location::builder()
        .physical_location(PhysicalLocation::builder().artifact_location(artifact).region(region).build())
        .build()
}

/// Viewers read `[text](target)` as a link, which quoted skill text must not become.
fn message(text: &str) -> Message {
    let escape = || text.replace('\\', r"\\").replace('[', r"\[").replace(']', r"\]");
    Message::builder().text(if text.contains("](") { escape() } else { text.to_owned() }).build()
}

fn level(severity: Severity) -> ResultLevel {
    match severity {
        Severity::Error => ResultLevel::Error,
        Severity::Warning => ResultLevel::Warning,
        Severity::Info => ResultLevel::Note,
    }
}
