//! The findings to show, with lines and columns, for each output format to render.

use std::sync::Arc;

use super::baseline::Effect;
use analysis::index::{FileId, View};
use analysis::rules::{Finding, RuleId};
use analysis::settings::Severity;
use analysis::workspace::Workspace;
use analysis::workspace::known::Entry;
use syntax::text::lines::{Source, Unit};
use syntax::text::{Span, WorkspacePath, WorkspacePathBuf};

/// What the user asked to see.
pub struct Selection {
    pub paths: Vec<WorkspacePathBuf>,
    /// None means all.
    pub rules: Vec<RuleId>,
}

impl Selection {
    pub fn under(paths: Vec<WorkspacePathBuf>) -> Selection {
        Selection { paths, rules: Vec::new() }
    }

    pub fn has(&self, view: &View, finding: &Finding) -> bool {
        self.has_rule(finding.rule.id.name()) && finding.files().any(|file| is_under(view, file, &self.paths))
    }

    pub fn covers(&self, entry: &Entry) -> bool {
        let known = &entry.fingerprint;
        self.has_rule(&known.rule) && self.paths.iter().any(|folder| known.path.is_within(folder))
    }

    fn has_rule(&self, name: &str) -> bool {
        self.rules.is_empty() || self.rules.iter().any(|rule| rule.name() == name)
    }
}

pub struct Report<'a> {
    pub workspace: &'a Workspace,
    /// In the workspace, and under the paths asked for.
    pub skills: usize,
    pub skills_shown: usize,
    pub findings: Vec<&'a Finding>,
    /// What a baseline did to `findings`.
    pub baseline: Option<Effect>,
}

/// Lines and columns count characters from 1.
pub struct Location<'a> {
    pub path: &'a WorkspacePath,
    pub start: (usize, usize),
    pub end: (usize, usize),
    /// `None` for a file that may not be quoted, or cannot be read.
    pub source: Option<Arc<Source>>,
}

impl<'a> Report<'a> {
    pub fn new(workspace: &'a Workspace, shown: &Selection) -> Report<'a> {
        let view = workspace.view();
        let is_shown = |id: FileId| is_under(&view, id, &shown.paths);
        let distinct: Vec<FileId> = view.skills().filter(|&id| view.copies(id)[0] == id).collect();
        let mut findings = workspace.findings();
        findings.retain(|finding| shown.has(&view, finding));
        Report {
            workspace,
            skills: distinct.len(),
            skills_shown: distinct.into_iter().filter(|&id| is_shown(id)).count(),
            findings,
            baseline: None,
        }
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }

    pub fn locate(&self, file: FileId, span: Span) -> Location<'a> {
        let index = self.workspace.index();
        let source = self.workspace.source(index.path(file));
        let position = |offset| source.as_ref().map_or((0, 0), |source| source.position(offset, Unit::Chars));
        let [start, end] =
            [span.start(), span.end()].map(position).map(|(line, column)| (line + 1, column + 1));
        let may_quote = index.document(file).is_some_and(|document| !document.is_outside());
        Location { path: index.path(file), start, end, source: source.filter(|_| may_quote) }
    }
}

/// Whether a file or any copy of it is under the given paths: what copies share stands at only one of them.
pub fn is_under(view: &View, id: FileId, paths: &[WorkspacePathBuf]) -> bool {
    view.copies(id).iter().any(|&copy| paths.iter().any(|folder| view.path(copy).is_within(folder)))
}
