//! The code action that merges a rival or a duplicate into the other. The server writes the change itself, so that
//! git is asked at the last moment, and the files go only together with the edits.

use lsp_types::{self as lsp, CodeAction, CodeActionKind, MessageType, Url};
use serde_json::json;

use super::buffers::is_saved;
use super::commands::REMOVE;
use super::projects::Project;
use super::refusal::Refusal;
use super::server::Server;
use analysis::index::FileId;
use analysis::rules::{Finding, FixHint, RuleId};
use analysis::workspace::Mode;
use ide::fixes::edit::Operation;
use ide::fixes::remove::require_fit;
use lifecycle::removal::{self, Plan};
use syntax::text::{WorkspacePath, WorkspacePathBuf, counted, excerpt};

const MAX_ACTIONS: usize = 3;
/// An editor shows a message on a line or two.
const MAX_TOLD: usize = 3;

/// The one that a finding is about, with each that could take its place.
pub(super) fn pairs_in(finding: &Finding) -> Vec<(FileId, FileId)> {
    let id = finding.skill.unwrap_or(finding.file);
    match &finding.fix_hint {
        Some(FixHint::ShareOrDropTrigger(rivals)) => rivals.iter().map(|&rival| (id, rival)).collect(),
        _ if finding.rule.id == RuleId::DuplicateName => {
            finding.related.iter().map(|other| (finding.file, other.file)).collect()
        }
        _ => Vec::new(),
    }
}

pub(super) fn actions(project: &Project, pairs: Vec<(FileId, FileId)>) -> Vec<CodeAction> {
    let view = project.workspace.view();
    let name = |id| if view.skill(id).is_some() { view.title(id) } else { view.path(id).as_str() };

    let action = |(id, heir): (FileId, FileId)| {
        require_fit(&view, id, heir).ok()?;
        let title = format!("Remove `{}`, and hand its routes and references to `{}`", name(id), name(heir));
        let uris = vec![json!(project.uri(view.path(id))?), json!(project.uri(view.path(heir))?)];

        let command = Some(lsp::Command::new(title.clone(), REMOVE.into(), Some(uris)));
        Some(CodeAction { title, kind: Some(CodeActionKind::REFACTOR), command, ..CodeAction::default() })
    };

    let mut seen = rustc_hash::FxHashSet::default();
    pairs.into_iter().filter(|pair| seen.insert(*pair)).filter_map(action).take(MAX_ACTIONS).collect()
}

impl Server {
    pub(super) fn remove(&mut self, uris: &[Url]) -> Result<(), Refusal> {
        let (project, _) = uris.first().and_then(|uri| self.owner_of(uri)).ok_or(Refusal::NotASkill)?;
        let root = project.workspace.root().to_owned();
        let writer = self.writer(&root)?;

        // Without the open buffers, since the plan is for the disk.
        let workspace = crate::workspace_at(root.clone(), Mode::Once).scanned();
        if let Some((error, _)) = workspace.settings_error() {
            return Err(Refusal::Settings(error.clone()));
        }

        let view = workspace.view();
        let find = |uri: &Url| {
            let (_, file) = self.owner_of(uri).filter(|(owner, _)| std::ptr::eq(*owner, project))?;
            view.document_at(&file).filter(|&id| view.skill(id).is_some() || view.entities().of(id).is_some())
        };
        let ids = uris.iter().map(find).collect::<Option<Vec<_>>>().ok_or(Refusal::NotASkill)?;

        let plan = removal::plan(&workspace, ids[0], ids.get(1).copied()).map_err(Refusal::Remove)?;
        let operations = &plan.removal.operations;
        let changed: Vec<_> = operations.iter().map(|operation| root.join(operation.file())).collect();

        let open = self.buffers.all().map(|buffer| buffer.real.clone());
        let open: Vec<_> = open.filter(|real| changed.iter().any(|place| real.starts_with(place))).collect();
        let mut files = open.iter().filter_map(|real| WorkspacePath::from_root(&root, real));
        let is_unsaved = |file: &WorkspacePathBuf| !is_saved(&project.workspace, file);
        if let Some(file) = files.find(is_unsaved) {
            return Err(Refusal::Unsaved(file.to_string()));
        }

        let message = summary(&plan);
        writer.apply(&workspace, &[], operations)?;
        self.peer.show(MessageType::INFO, &message);

        self.refresh(&[root]);
        Ok(())
    }
}

fn summary(plan: &Plan) -> String {
    let gone = plan.removal.operations.iter().filter(|it| matches!(it, Operation::Remove { .. }));
    let gone: Vec<&str> = gone.map(|operation| operation.file().as_str()).collect();

    let some = |noun: &str, title: &str, all: Vec<String>| match all.len() {
        0 => String::new(),
        count => {
            let more = if count > MAX_TOLD { ", …" } else { "" };
            format!(" {} {title}: {}{more}.", counted(count, noun), all[..count.min(MAX_TOLD)].join(", "))
        }
    };

    let left = plan.removal.left.iter().map(|(place, _)| place.clone());
    let failing = plan.failing.iter().map(|moved| format!("\"{}\"", excerpt(&moved.intent)));
    format!(
        "Removed {}, and saved the edits to other files.{}{}",
        gone.join(", "),
        some("mention", "left for you to reword", left.collect()),
        some("request", "now failing", failing.collect()),
    )
}
