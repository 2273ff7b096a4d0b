//! Code actions.
//!
//! Neovim and Helix empty an existing file when they are told to create it. So an action that creates files is worked
//! out again when it is chosen, if the editor can resolve actions.

use lsp_types::{self as lsp, CodeAction, CodeActionKind, CodeActionOrCommand, Range, Url};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::commands::{APPLY_EDIT, DECIDE, EXPLAIN_SKILL, NEW_SKILL, SELECT, command_for};
use super::projects::Project;
use super::refusal::Refusal;
use super::server::Server;
use super::{audit, convert, remove, rivals};
use analysis::index::View;
use analysis::rules::FixHint;
use evidence::ledger::Decision;
use ide::fixes::edit::{Operation, edited};
use ide::fixes::{self, Fix, Offer, Safety, bulk, description, route};
use syntax::text::Span;
use syntax::text::lines::{Source, line_at};

pub const FIX_ALL: &str = "source.fixAll";
const MAX_FINDINGS: usize = 50;

/// Where the actions were asked for, so that one of them can be worked out again.
#[derive(Clone, Serialize, Deserialize)]
struct Origin {
    uri: Url,
    range: Range,
}

/// Which of the actions get their edits now. The others get theirs when the editor resolves them.
#[derive(Clone, Copy)]
enum Build<'a> {
    All,
    WhatIsCheap,
    /// The one with this title.
    Only(&'a str),
}

fn explain_skill(uri: &Url) -> CodeAction {
    let title = String::from("Explain whether this skill fires");
    let command = Some(lsp::Command::new(title.clone(), EXPLAIN_SKILL.into(), Some(vec![json!(uri)])));
    CodeAction { title, kind: Some(CodeActionKind::EMPTY), command, ..CodeAction::default() }
}

fn has_no_skill_to_pick(view: &View) -> bool {
    view.skills().filter_map(|id| view.skill(id)).all(|(_, skill)| skill.is_unlisted())
}

fn new_skill() -> CodeAction {
    let title = String::from("Create a skill…");
    let command = Some(lsp::Command::new(title.clone(), NEW_SKILL.into(), None));
    CodeAction { title, kind: Some(CodeActionKind::EMPTY), command, ..CodeAction::default() }
}

fn as_command(action: CodeAction) -> Option<lsp::Command> {
    match action.edit {
        Some(edit) => Some(lsp::Command::new(action.title, APPLY_EDIT.into(), Some(vec![json!(edit)]))),
        None => action.command,
    }
}

impl Server {
    pub(super) fn code_actions(&self, params: &lsp::CodeActionParams) -> Vec<CodeActionOrCommand> {
        let origin = Origin { uri: params.text_document.uri.clone(), range: params.range };
        let mut actions = self
            .actions_at(&origin, if self.client.resolves_edits { Build::WhatIsCheap } else { Build::All });
        actions.extend(self.fix_all(&origin));

        if let Some(only) = params.context.only.as_ref().filter(|only| !only.is_empty()) {
            actions.retain(|action| {
                action
                    .kind
                    .iter()
                    .any(|kind| only.iter().any(|wanted| kind.as_str().starts_with(wanted.as_str())))
            });
        }

        if self.client.needs_commands {
            return actions.into_iter().filter_map(as_command).map(Into::into).collect();
        }
        actions.into_iter().map(Into::into).collect()
    }

    /// Neovim and Helix empty a file that they are told to create, so its absence is checked at the last moment.
    pub(super) fn resolve_action(&self, action: CodeAction) -> Result<CodeAction, Refusal> {
        let Some(origin) = action.data.clone().and_then(|data| serde_json::from_value(data).ok()) else {
            return Ok(action);
        };
        let fresh = self
            .actions_at(&origin, Build::Only(&action.title))
            .into_iter()
            .find(|fresh| fresh.title == action.title)
            .ok_or_else(|| Refusal::Outdated(action.title.clone()))?;
        if let Some(disabled) = fresh.disabled {
            return Err(Refusal::Disabled(disabled.reason));
        }

        self.expect_moves(fresh.edit.as_ref());
        Ok(fresh)
    }

    fn actions_at(&self, origin: &Origin, build: Build) -> Vec<CodeAction> {
        let (Some(at), Some((project, names))) = (self.at(&origin.uri), self.locate(&origin.uri)) else {
            return Vec::new();
        };

        let workspace = &project.workspace;
        let [first, last] =
            [origin.range.start, origin.range.end].map(|position| line_at(at.text(), at.offset(position)));

        // Terminal editors ask from wherever the cursor is on the line.
        let lines = Span::new(first.start(), last.end());
        let action = |offer, kind| self.action(project, offer, kind, origin, build);
        let (mut actions, mut suppressions) = (Vec::new(), Vec::new());

        let findings = names.iter().flat_map(|name| workspace.new_findings_in(name));
        let mut findings: Vec<_> =
            findings.filter(|finding| finding.span.touches(lines)).take(MAX_FINDINGS).collect();

        // A route takes its words from the frontmatter, so that is mended first.
        findings.sort_by_key(|finding| matches!(finding.fix_hint, Some(FixHint::AddRoute)));

        let mut merges: Vec<_> = findings.iter().flat_map(|finding| remove::pairs_in(finding)).collect();

        for finding in findings {
            let quick_fix = |fix: Offer, is_preferred| {
                let diagnostics = Some(vec![self.diagnostic(project, finding)]);
                Some(CodeAction {
                    diagnostics,
                    is_preferred: Some(is_preferred),
                    ..action(fix, CodeActionKind::QUICKFIX)?
                })
            };

            for (rank, fix) in fixes::offers(workspace, finding).into_iter().enumerate() {
                // Helix moves preferred actions to the top, so none may follow one that is not.
                let leads = actions.first().is_none_or(|first: &CodeAction| first.is_preferred == Some(true));
                let is_preferred = leads && rank == 0 && fix.safety() < Safety::Manual;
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

            suppressions
                .extend(fixes::suppress(workspace, finding).and_then(|fix| quick_fix(fix.into(), false)));
        }

        if let Some((id, document)) = at.document()
            && document.skill().is_some_and(|skill| lines.start() < skill.frontmatter.body_start)
        {
            let pairs = rivals::closest(&at, lines);
            merges.extend(pairs.iter().map(|pair| (id, pair.other_than(id))));

            let clauses = pairs.iter().filter_map(|pair| description::not_for(workspace, id, pair));
            let mut general = Vec::from_iter(clauses.map(Offer::from));
            general.extend(lifecycle::audit::actions::for_missing_items(
                workspace,
                &audit::auditor(workspace),
                id,
            ));
            general.extend(route::create_resolver(workspace, document.catalog()));

            for fix in general {
                if actions.iter().all(|offered| offered.title != fix.title()) {
                    actions.extend(action(fix, CodeActionKind::REFACTOR));
                }
            }

            actions.push(explain_skill(&origin.uri));
        }

        let head = at.document().and_then(|(_, document)| document.facts.frontmatter());
        if self.client.asks_for_new_skill
            && head.is_some_and(|head| lines.start() < head.body_start)
            && has_no_skill_to_pick(&workspace.view())
        {
            actions.push(new_skill());
        }

        actions.extend(remove::actions(project, merges));

        let template = at.document().and_then(|(id, _)| fixes::new_skill::fill_blank(workspace, id));
        actions.extend(template.and_then(|fix| action(fix.into(), CodeActionKind::REFACTOR)));
        suppressions.dedup_by(|next, kept| next.title == kept.title);
        actions.append(&mut suppressions);
        actions
    }

    fn fix_all(&self, origin: &Origin) -> Option<CodeAction> {
        let at = self.at(&origin.uri)?;
        let operations = Some(bulk::safe_edits(&at.project.workspace, &at.file))
            .filter(|operations| !operations.is_empty())?;
        let fix = Fix::new("Apply all safe fixes", Safety::Safe, operations);
        self.action(at.project, fix.into(), CodeActionKind::new(FIX_ALL), origin, Build::All)
    }

    fn action(
        &self,
        project: &Project,
        offer: Offer,
        kind: CodeActionKind,
        origin: &Origin,
        build: Build,
    ) -> Option<CodeAction> {
        let blank = CodeAction { title: offer.title().into(), kind: Some(kind), ..CodeAction::default() };
        let deferred = CodeAction { data: Some(json!(origin)), ..blank.clone() };

        let fix = match build {
            Build::WhatIsCheap if !offer.is_ready() => return Some(deferred),
            Build::Only(title) if title != offer.title() => return Some(deferred),
            Build::Only(_) => match offer.try_build(&project.workspace) {
                Ok(fix) => fix,
                Err(cause) => {
                    let disabled = Some(lsp::CodeActionDisabled { reason: cause.to_string() });
                    return Some(CodeAction { disabled, ..blank });
                }
            },
            _ => offer.build(&project.workspace)?,
        };

        if let Some(&Operation::Convert { to, .. }) = fix.operations.first() {
            let uris = fix.operations.iter().map(|operation| json!(project.uri(operation.file()))).collect();
            return Some(CodeAction {
                command: Some(lsp::Command::new(fix.title, command_for(to).into(), Some(uris))),
                ..blank
            });
        }

        let edit = self.workspace_edit(project, &fix.operations)?;
        let is_text_only = fix.operations.iter().all(|operation| matches!(operation, Operation::Edit { .. }));
        if matches!(build, Build::WhatIsCheap) && !is_text_only {
            return Some(deferred);
        }

        self.expect_relinks(project, &fix.operations);
        let command = self.select_placeholder(project, &fix).filter(|_| self.client.shows_documents);
        Some(CodeAction { edit: Some(edit), command, ..blank })
    }

    /// Leaves the cursor on the text that the author has yet to write.
    fn select_placeholder(&self, project: &Project, fix: &Fix) -> Option<lsp::Command> {
        let (placeholder, Operation::Edit { file, span, text }) =
            (fix.placeholder.as_ref()?, fix.operations.first()?)
        else {
            return None;
        };

        let start = span.start() + text.find(placeholder)?;
        let after = Source::new(edited(file, &project.workspace.source(file)?.text, &fix.operations).into());
        let range = convert::range(&after, Span::new(start, start + placeholder.len()), self.client.unit);

        let place = lsp::Location::new(self.identify(project, file)?.0, range);
        Some(lsp::Command::new("Select the placeholder".into(), SELECT.into(), Some(vec![json!(place)])))
    }
}
