//! Code actions.

use serde::{Deserialize, Serialize};
use tower_lsp::lsp_types::{self as lsp, CodeAction, CodeActionKind, Range, Url};

use super::convert;
use super::projects::Project;
use super::server::Server;
use crate::fixes::edit::Operation;
use crate::fixes::{self, Fix};
use crate::text::Span;
use crate::text::lines::line_at;

/// Where the actions were asked for, so that one of them can be worked out again.
#[derive(Clone, Serialize, Deserialize)]
struct Origin {
    uri: Url,
    range: Range,
}

impl Server {
    pub(super) fn code_actions(&self, params: &lsp::CodeActionParams) -> Vec<CodeAction> {
        let origin = Origin { uri: params.text_document.uri.clone(), range: params.range };
        let mut actions = self.actions_at(&origin, self.client.resolves_edits);
        if let Some(only) = params.context.only.as_ref().filter(|only| !only.is_empty()) {
            actions.retain(|action| {
                action
                    .kind
                    .iter()
                    .any(|kind| only.iter().any(|wanted| kind.as_str().starts_with(wanted.as_str())))
            });
        }
        actions
    }

    /// Neovim and Helix empty a file that they are told to create, so its absence is checked at the last moment.
    pub(super) fn resolve_action(&self, action: CodeAction) -> Result<CodeAction, String> {
        let Some(origin) = action.data.clone().and_then(|data| serde_json::from_value(data).ok()) else {
            return Ok(action);
        };
        let fresh = self.actions_at(&origin, false).into_iter().find(|fresh| fresh.title == action.title);
        fresh.ok_or_else(|| format!("\"{}\" no longer applies: the files have changed", action.title))
    }

    fn actions_at(&self, origin: &Origin, defers_creation: bool) -> Vec<CodeAction> {
        let Some((project, names)) = self.locate(&origin.uri) else { return Vec::new() };
        let workspace = &project.workspace;
        let Some(source) = workspace.source(&names[0]) else { return Vec::new() };
        let [first, last] = [origin.range.start, origin.range.end]
            .map(|position| line_at(&source.text, convert::offset(&source, position, self.client.unit)));
        // Terminal editors ask from wherever the cursor is on the line.
        let lines = Span::new(first.start(), last.end());
        let deferred = defers_creation.then_some(origin);
        let mut actions: Vec<CodeAction> = Vec::new();
        let findings = names.iter().flat_map(|name| workspace.findings_in(name));
        for finding in findings.filter(|finding| finding.span.touches(lines)).take(50) {
            for (rank, fix) in fixes::for_finding(workspace, finding).into_iter().enumerate() {
                actions.extend(self.action(project, fix, CodeActionKind::QUICKFIX, deferred).map(|action| {
                    CodeAction {
                        diagnostics: Some(vec![self.diagnostic(project, finding)]),
                        is_preferred: Some(rank == 0),
                        ..action
                    }
                }));
            }
        }
        let id = workspace.index().id(&names[0]);
        let skill = id.and_then(|id| workspace.view().skill(id));
        if let Some((id, (_, skill))) = id.zip(skill)
            && lines.start() < skill.frontmatter.body_start
        {
            actions.extend(
                fixes::scaffold_tests(workspace, id)
                    .and_then(|fix| self.action(project, fix, CodeActionKind::REFACTOR, deferred)),
            );
        }
        actions
    }

    fn action(
        &self,
        project: &Project,
        fix: Fix,
        kind: CodeActionKind,
        deferred: Option<&Origin>,
    ) -> Option<CodeAction> {
        let edit = self.workspace_edit(project, &fix.operations)?;
        let creates = fix.operations.iter().any(|operation| !matches!(operation, Operation::Edit { .. }));
        let data = deferred.filter(|_| creates).and_then(|origin| serde_json::to_value(origin).ok());
        Some(CodeAction {
            title: fix.title,
            kind: Some(kind),
            edit: data.is_none().then_some(edit),
            data,
            ..CodeAction::default()
        })
    }
}
