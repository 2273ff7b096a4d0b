//! Pushes diagnostics for the whole workspace, and only where they have changed.

use std::path::{Path, PathBuf};

use lsp_types::notification::PublishDiagnostics;
use lsp_types::{self as lsp, Diagnostic, DiagnosticSeverity, Url};

use super::convert;
use super::projects::Project;
use super::server::Server;
use analysis::index::digest::hash;
use analysis::rules::{Finding, FixHint};
use analysis::settings::{self, Severity};

impl Server {
    pub(super) fn publish(&mut self, real: PathBuf) {
        let (closed_uri, diagnostics) = self.diagnostics_of(&real).unwrap_or_default();
        let mut targets: Vec<(Url, Option<i32>)> =
            self.buffers.of(&real).map(|buffer| (buffer.uri.clone(), Some(buffer.version))).collect();

        if targets.is_empty() {
            targets.extend(closed_uri.map(|uri| (uri, None)));
        }

        let sent = self.published.remove(&real).unwrap_or_default();
        let digest = (!diagnostics.is_empty()).then(|| digest(&diagnostics));
        let send = |uri: &Url, diagnostics: &[Diagnostic], version| {
            self.peer.notify::<PublishDiagnostics>(lsp::PublishDiagnosticsParams::new(
                uri.clone(),
                diagnostics.to_vec(),
                version,
            ));
        };

        for (uri, _) in sent.iter().filter(|(old, _)| targets.iter().all(|(uri, _)| uri != old)) {
            send(uri, &[], None);
        }

        for (uri, version) in &targets {
            let before = sent.iter().find(|(old, _)| old == uri).map(|&(_, before)| before);
            if before != digest {
                send(uri, &diagnostics, *version);
            }
        }

        if let Some(digest) = digest {
            self.published.insert(real, targets.into_iter().map(|(uri, _)| (uri, digest)).collect());
        }
    }

    /// Makes the next `publish` send even what has not changed. Eglot does not show in a new buffer what it was
    /// sent while the file was closed.
    pub(super) fn publish_again(&mut self, real: &Path) {
        self.published.get_mut(real).into_iter().flatten().for_each(|(_, digest)| *digest = 0);
    }

    pub(super) fn diagnostic(&self, project: &Project, finding: &Finding) -> Diagnostic {
        let index = project.workspace.index();
        let related = finding.related.iter().filter_map(|related| {
            let location = self.location(project, index.path(related.file), related.span)?;
            Some(lsp::DiagnosticRelatedInformation { location, message: related.message.clone() })
        });

        let mut related: Vec<_> = related.collect();
        if let Some(FixHint::Decide(proposal)) = &finding.fix_hint {
            related.extend(proposal.signal.evidence.iter().take(3).filter_map(|evidence| {
                let at = lsp::Position::new(evidence.line.saturating_sub(1) as u32, 0);
                let location = lsp::Location::new(
                    Url::from_file_path(&evidence.transcript).ok()?,
                    lsp::Range::new(at, at),
                );
                Some(lsp::DiagnosticRelatedInformation { location, message: evidence.excerpt.clone() })
            }));
        }

        let source = project.workspace.source(index.path(finding.file));
        let range =
            source.map(|source| convert::range(&source, finding.span, self.client.unit)).unwrap_or_default();
        Diagnostic {
            related_information: (!related.is_empty()).then_some(related),
            ..plain(range, finding.severity, finding.rule.id.name(), &finding.message)
        }
    }

    /// With the URI to send them to while the file is closed, if it is shown then.
    fn diagnostics_of(&self, real: &Path) -> Option<(Option<Url>, Vec<Diagnostic>)> {
        let (project, names) = self.project_of(real)?;
        let findings = names.iter().flat_map(|name| project.workspace.new_findings_in(name));
        let findings =
            findings.filter(|finding| !project.is_partial || super::scan::needs_no_other_file(finding));
        let mut diagnostics: Vec<Diagnostic> =
            findings.map(|finding| self.diagnostic(project, finding)).collect();

        if let Some((error, source)) =
            project.workspace.settings_error().filter(|_| names[0] == settings::FILE)
        {
            let message = format!("These settings are not applied: {}.", error.message);
            diagnostics.push(plain(
                convert::range(source, error.span, self.client.unit),
                Severity::Error,
                "invalid-settings",
                &message,
            ));
        }

        if let Some(Err(error)) = project.workspace.baseline().filter(|_| names[0] == settings::FILE) {
            let message = format!("The baseline hides nothing, since it cannot be read: {error}.");
            diagnostics.push(plain(lsp::Range::default(), Severity::Error, "invalid-settings", &message));
        }

        Some((names.iter().find(|name| project.shows(name)).and_then(|name| project.uri(name)), diagnostics))
    }
}

/// Covers all that [`Server::diagnostic`] varies.
fn digest(diagnostics: &[Diagnostic]) -> u64 {
    let ends =
        |range: lsp::Range| [range.start.line, range.start.character, range.end.line, range.end.character];
    diagnostics.iter().fold(0, |digest, diagnostic| {
        let kind = format!("{:?}", (diagnostic.severity, &diagnostic.code));
        let own = hash((digest, kind, ends(diagnostic.range), &diagnostic.message));
        diagnostic.related_information.iter().flatten().fold(own, |digest, related| {
            hash((digest, &related.location.uri, ends(related.location.range), &related.message))
        })
    })
}

fn plain(range: lsp::Range, severity: Severity, code: &str, message: &str) -> Diagnostic {
    let severity = match severity {
        Severity::Error => DiagnosticSeverity::ERROR,
        Severity::Warning => DiagnosticSeverity::WARNING,
        Severity::Info => DiagnosticSeverity::INFORMATION,
    };
    let code = lsp::NumberOrString::String(code.into());
    Diagnostic::new(range, Some(severity), Some(code), Some("skillsight".into()), message.into(), None, None)
}
