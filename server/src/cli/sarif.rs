//! `--format sarif`: SARIF 2.1.0, for code scanning services.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::checkout;
use super::fingerprint::Fingerprint;
use super::report::Report;
use crate::index::FileId;
use crate::rules::{self, Finding, Rule, reference};
use crate::settings::Severity;
use crate::text::{Span, path};

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

pub fn render(report: &Report) -> String {
    let root = checkout::path_to(report.workspace.root());
    let mut repeats = FxHashMap::<String, usize>::default();
    let results = report.findings.iter().map(|finding| {
        let digest = Fingerprint::of(report, finding).digest();
        let nth = repeats.entry(digest.clone()).and_modify(|nth| *nth += 1).or_insert(1);
        result(report, &root, finding, &format!("{digest}:{nth}"))
    });
    let whole = json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": {
                "name": "skillsight",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": rules::ALL.iter().map(|rule| descriptor(rule)).collect::<Vec<_>>(),
            } },
            "columnKind": "unicodeCodePoints",
            "newlineSequences": ["\r\n", "\n", "\r"],
            "results": results.collect::<Vec<_>>(),
        }],
    });
    format!("{whole:#}\n")
}

fn descriptor(rule: &Rule) -> Value {
    json!({
        "id": rule.id,
        "shortDescription": { "text": rule.summary },
        "fullDescription": { "text": rule.explanation.split("\n\n").next() },
        "help": { "text": rule.explanation, "markdown": reference::explain(rule) },
        "defaultConfiguration": { "level": level(rule.severity) },
    })
}

fn result(report: &Report, root: &str, finding: &Finding, fingerprint: &str) -> Value {
    // The id keeps two equal locations distinct, as the schema demands.
    let related = finding.related.iter().enumerate().map(|(id, related)| {
        let place = place(report, root, related.file, related.span);
        json!({ "id": id, "physicalLocation": place, "message": message(&related.message) })
    });
    json!({
        "ruleId": finding.rule.id,
        "ruleIndex": rules::ALL.iter().position(|rule| rule.id == finding.rule.id),
        "level": level(finding.severity),
        "message": message(&finding.message),
        "locations": [{ "physicalLocation": place(report, root, finding.file, finding.span) }],
        "relatedLocations": related.collect::<Vec<_>>(),
        "partialFingerprints": { "skillsight/v1": fingerprint },
    })
}

fn place(report: &Report, root: &str, file: FileId, span: Span) -> Value {
    let at = report.locate(file, span);
    let uri = utf8_percent_encode(&path::child(root, at.path), ESCAPED).to_string();
    json!({
        "artifactLocation": { "uri": uri, "uriBaseId": "%SRCROOT%" },
        "region": { "startLine": at.start.0, "startColumn": at.start.1, "endLine": at.end.0, "endColumn": at.end.1 },
    })
}

/// Viewers read `[text](target)` as a link, which quoted skill text must not become.
fn message(text: &str) -> Value {
    let escape = || text.replace('\\', r"\\").replace('[', r"\[").replace(']', r"\]");
    json!({ "text": if text.contains("](") { escape() } else { text.to_owned() } })
}

fn level(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Info => "note",
    }
}
