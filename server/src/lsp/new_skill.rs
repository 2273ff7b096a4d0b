//! `skillsight/new`. The server writes the files itself: a workspace edit is not all or nothing, and
//! cannot make a script executable.

use lsp_types::Url;
use serde::Deserialize;
use serde_json::{Value, json};

use super::buffers::is_saved;
use super::projects::Project;
use super::refusal::Refusal;
use super::server::Server;
use analysis::index::catalog;
use analysis::workspace::{Mode, Workspace};
use ide::fixes::new_skill::{self, Request};
use syntax::text::{WorkspacePath, WorkspacePathBuf};
use system::root;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Params {
    #[serde(flatten)]
    request: Request,
    /// The file being edited, which picks the project and the catalog.
    uri: Option<Url>,
    #[serde(default)]
    dry_run: bool,
}

#[derive(Deserialize)]
pub struct CheckParams {
    name: Option<String>,
    uri: Option<Url>,
}

impl Server {
    /// What can be refused before the user has been asked for the details.
    pub(super) fn check_new(&self, params: &CheckParams) -> Result<(), Refusal> {
        let (project, file) = self.place_for_new(params.uri.as_ref())?;
        let (workspace, view) = (&project.workspace, project.workspace.view());
        let home = new_skill::home(&view, file.parent());

        if let Some(&resolver) = view.routes().resolvers_of(catalog::around(&home)).first() {
            require_saved(workspace, view.path(resolver))?;
        }
        if let Some(name) = &params.name {
            new_skill::require_free_name(workspace, &home, name)?;
        }
        Ok(())
    }

    fn place_for_new(&self, uri: Option<&Url>) -> Result<(&Project, WorkspacePathBuf), Refusal> {
        let near = uri.and_then(|uri| self.owner_of(uri));
        let places = near
            .into_iter()
            .chain(self.projects.iter().map(|project| (project, WorkspacePathBuf::default())));
        { places }
            .find(|(project, _)| project.workspace.is_searched())
            .ok_or(Refusal::Because("Open the folder that the skill belongs in first."))
    }

    pub(super) fn new_skill(&mut self, params: &Params) -> Result<Value, Refusal> {
        let (project, file) = self.place_for_new(params.uri.as_ref())?;

        // A workspace of its own, so that the trial never shows in diagnostics.
        let root = project.workspace.root().to_owned();
        let writer = (!params.dry_run).then(|| self.writer(&root)).transpose()?;
        let mut saved = crate::workspace_at(root.clone(), Mode::Live);
        if let Some((error, _)) = saved.settings_error() {
            return Err(Refusal::Settings(error.clone()));
        }

        saved.refresh(&root);
        saved.update();
        let home = new_skill::home(&saved.view(), file.parent());
        let mut plan = new_skill::plan(&mut saved, &home, &params.request)?;
        plan.find_namesakes(&saved, system::machine(root.clone(), true));
        plan.require_no_clash()?;
        if let Some(open) = plan.files.iter().find(|file| project.workspace.is_taken(&file.path)) {
            return Err(Refusal::AlreadyOpen(open.path.to_string()));
        }

        for file in plan.changed() {
            require_saved(&project.workspace, file)?;
        }

        let mut answer = plan.to_json(!params.dry_run);
        answer["uri"] = json!(project.uri(&plan.files[0].path));
        if let Some(writer) = writer {
            writer.apply(&saved, &plan.files, &plan.edits)?;
            let written = plan.changed().into_iter().chain([plan.files[0].path.parent()]);
            self.refresh(&written.map(|file| root::resolve(&root.join(file))).collect::<Vec<_>>());
            self.catch_up();
        }

        Ok(answer)
    }
}

fn require_saved(workspace: &Workspace, file: &WorkspacePath) -> Result<(), Refusal> {
    if is_saved(workspace, file) { Ok(()) } else { Err(Refusal::Unsaved(file.to_string())) }
}
