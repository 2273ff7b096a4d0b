//! Code actions.

use lsp_types::{self as lsp, CodeAction, CodeActionKind, Range, Url};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::audit;
use super::commands::{DECIDE, EXPLAIN_SKILL, command_for};
use super::projects::Project;
use super::refusal::Refusal;
use super::server::Server;
use analysis::rules::FixHint;
use evidence::ledger::Decision;
use ide::fixes::edit::Operation;
use ide::fixes::{self, Fix, Safety, bulk, route};
use syntax::text::Span;
use syntax::text::lines::line_at;

pub const FIX_ALL: &str = "source.fixAll";
const MAX_FINDINGS: usize = 50;

/// Where the actions were asked for, so that one of them can be worked out again.
#[derive(Clone, Serialize, Deserialize)]
struct Origin {
    uri: Url,
    range: Range,
}

fn explain_skill(uri: &Url) -> CodeAction {
    let title = String::from("Explain whether this skill fires");
    let command = Some(lsp::Command::new(title.clone(), EXPLAIN_SKILL.into(), Some(vec![json!(uri)])));
    CodeAction { title, kind: Some(CodeActionKind::EMPTY), command, ..CodeAction::default() }
}

impl Server {
    pub(super) fn code_actions(&self, params: &lsp::CodeActionParams) -> Vec<CodeAction> {
        let origin = Origin { uri: params.text_document.uri.clone(), range: params.range };
        let mut actions = self.actions_at(&origin, self.client.resolves_edits);
        actions.extend(self.fix_all(&origin.uri));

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
    pub(super) fn resolve_action(&self, action: CodeAction) -> Result<CodeAction, Refusal> {
        let Some(origin) = action.data.clone().and_then(|data| serde_json::from_value(data).ok()) else {
            return Ok(action);
        };
        let fresh = self.actions_at(&origin, false).into_iter().find(|fresh| fresh.title == action.title);
        fresh
            .inspect(|fresh| self.expect_moves(fresh.edit.as_ref()))
            .ok_or_else(|| Refusal::Outdated(action.title.clone()))
    }

    fn actions_at(&self, origin: &Origin, defers_creation: bool) -> Vec<CodeAction> {
        let (Some(at), Some((project, names))) = (self.at(&origin.uri), self.locate(&origin.uri)) else {
            return Vec::new();
        };

        let workspace = &project.workspace;
        let [first, last] =
            [origin.range.start, origin.range.end].map(|position| line_at(at.text(), at.offset(position)));

        // Terminal editors ask from wherever the cursor is on the line.
        let lines = Span::new(first.start(), last.end());
        let action = |fix, kind| self.action(project, fix, kind, defers_creation.then_some(origin));
        let (mut actions, mut suppressions) = (Vec::new(), Vec::new());
        let findings = names.iter().flat_map(|name| workspace.new_findings_in(name));

        for finding in findings.filter(|finding| finding.span.touches(lines)).take(MAX_FINDINGS) {
            let quick_fix = |fix: Fix, is_preferred| {
                let diagnostics = Some(vec![self.diagnostic(project, finding)]);
                Some(CodeAction {
                    diagnostics,
                    is_preferred: Some(is_preferred),
                    ..action(fix, CodeActionKind::QUICKFIX)?
                })
            };

            for (rank, fix) in fixes::for_finding(workspace, finding).into_iter().enumerate() {
                let is_preferred = rank == 0 && fix.safety < Safety::Manual;
                actions.extend(quick_fix(fix, is_preferred));
            }

            if let Some(FixHint::Decide(proposal)) = &finding.fix_hint {
                actions.extend(Decision::ALL.map(|(decision, word)| {
                    let (title, arguments) = (
                        format!("{word} proposal {}", proposal.id),
                        vec![json!(origin.uri), json!(proposal.id), json!(decision)],
                    );

                    let command = Some(lsp::Command::new(title.clone(), DECIDE.into(), Some(arguments)));
                    CodeAction {
                        title,
                        kind: Some(CodeActionKind::QUICKFIX),
                        command,
                        ..CodeAction::default()
                    }
                }));
            }

            suppressions.extend(fixes::suppress(workspace, finding).and_then(|fix| quick_fix(fix, false)));
        }

        if let Some((id, document)) = at.document()
            && document.skill().is_some_and(|skill| lines.start() < skill.frontmatter.body_start)
        {
            let mut general =
                lifecycle::audit::actions::for_missing_items(workspace, &audit::auditor(workspace), id);
            general.extend(route::create_resolver(workspace, document.catalog()));

            for fix in general {
                if actions.iter().all(|offered| offered.title != fix.title) {
                    actions.extend(action(fix, CodeActionKind::REFACTOR));
                }
            }

            actions.push(explain_skill(&origin.uri));
        }

        let template = at.document().and_then(|(id, _)| fixes::new_skill::fill_blank(workspace, id));
        actions.extend(template.and_then(|fix| action(fix, CodeActionKind::REFACTOR)));
        suppressions.dedup_by(|next, kept| next.title == kept.title);
        actions.append(&mut suppressions);
        actions
    }

    fn fix_all(&self, uri: &Url) -> Option<CodeAction> {
        let at = self.at(uri)?;
        let operations = Some(bulk::safe_edits(&at.project.workspace, &at.file))
            .filter(|operations| !operations.is_empty())?;
        let fix = Fix { title: "Apply all safe fixes".into(), safety: Safety::Safe, operations };
        self.action(at.project, fix, CodeActionKind::new(FIX_ALL), None)
    }

    fn action(
        &self,
        project: &Project,
        fix: Fix,
        kind: CodeActionKind,
        deferred: Option<&Origin>,
    ) -> Option<CodeAction> {
        let blank = CodeAction { title: fix.title.clone(), kind: Some(kind), ..CodeAction::default() };
        if let Some(&Operation::Convert { to, .. }) = fix.operations.first() {
            let uris = fix.operations.iter().map(|operation| json!(project.uri(operation.file()))).collect();
            return Some(CodeAction {
                command: Some(lsp::Command::new(fix.title, command_for(to).into(), Some(uris))),
                ..blank
            });
        }

        let edit = self.workspace_edit(project, &fix.operations)?;
        let is_text_only = fix.operations.iter().all(|operation| matches!(operation, Operation::Edit { .. }));
        Some(match deferred.filter(|_| !is_text_only) {
            Some(origin) => CodeAction { data: Some(json!(origin)), ..blank },
            None => CodeAction { edit: Some(edit), ..blank },
        })
    }
}
