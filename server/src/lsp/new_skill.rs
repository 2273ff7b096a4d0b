//! `skillsight/new`. The server writes the files itself: a workspace edit is not all or nothing, and
//! cannot make a script executable.

use lsp_types::Url;
use serde::Deserialize;
use serde_json::{Value, json};

use super::refusal::Refusal;
use super::server::Server;
use analysis::workspace::Mode;
use ide::fixes::new_skill::{self, Request};
use lifecycle::save::Writer;
use lifecycle::system::root;
use syntax::text::WorkspacePathBuf;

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

impl Server {
    pub(super) fn new_skill(&mut self, params: &Params) -> Result<Value, Refusal> {
        let near = params.uri.as_ref().and_then(|uri| self.owner_of(uri));
        let places = near
            .into_iter()
            .chain(self.projects.iter().map(|project| (project, WorkspacePathBuf::default())));
        let (project, file) = { places }
            .find(|(project, _)| project.workspace.is_searched())
            .ok_or(Refusal::Because("Open the folder that the skill belongs in first."))?;

        // A workspace of its own, so that the trial never shows in diagnostics.
        let root = project.workspace.root().to_owned();
        let writer = (!params.dry_run).then(|| Writer::wait_for(&root, || ())).transpose()?;
        let mut saved = crate::workspace_at(root.clone(), Mode::Live);
        if let Some((error, _)) = saved.settings_error() {
            return Err(Refusal::Settings(error.clone()));
        }

        saved.refresh(&root);
        saved.update();
        let home = new_skill::home(&saved.view(), file.parent());
        let plan = new_skill::plan(&mut saved, &home, &params.request)?;
        plan.require_no_clash()?;
        if let Some(open) = plan.files.iter().find(|file| project.workspace.is_taken(&file.path)) {
            return Err(Refusal::AlreadyOpen(open.path.to_string()));
        }

        for file in plan.changed() {
            let (open, on_disk) = (project.workspace.current_text(file)?, saved.current_text(file)?);
            if !syntax::text::without_bom(&open).lines().eq(on_disk.lines()) {
                return Err(Refusal::Unsaved(file.to_string()));
            }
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
