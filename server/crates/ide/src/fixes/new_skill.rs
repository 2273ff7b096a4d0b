//! A whole new skill. It is tried out in a workspace's buffers, so the usual rules say what it collides with.

pub mod pages;
mod preview;
mod request;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde_json::{Value, json};

use super::edit::{NewFile, Operation, edited};
use super::scaffold_tests::with_subject;

use super::namesakes::{self, Namesake};
use super::{Fix, Safety, copies, manifest, route};
use crate::scaffold;
use analysis::facts::fields::require_valid_name;
use analysis::index::{FileId, View, catalog};
use analysis::listing::Machine;
use analysis::rules::RuleId;
use analysis::settings::Severity;
use analysis::workspace::Workspace;
use analysis::workspace::known::Known;
use preview::{Near, Notice};
pub use request::{Lang, Request, RequestError};
use syntax::text::{Span, WorkspacePath, WorkspacePathBuf};

#[derive(Debug, thiserror::Error)]
pub enum NewSkillError {
    #[error(transparent)]
    Request(#[from] RequestError),
    #[error("the name `{name}` is taken by {holder}")]
    NameTaken { name: String, holder: String },
    #[error("{0} is outside the workspace")]
    Outside(String),
    #[error("{0} exists already")]
    FolderTaken(String),
    #[error("a skill in {0} would not be found: that folder is ignored or excluded; choose another")]
    Undiscovered(String),
    #[error("{0} would get the route, and is not valid text; save it as UTF-8 first")]
    InvalidText(String),
    #[error("no resolver inside the workspace can take a route to the skill")]
    NoPlaceForRoute,
    #[error("nothing was written, because of {rule}: {message}")]
    Clash { rule: RuleId, message: String },
}

pub struct Plan {
    /// `SKILL.md` comes first.
    pub files: Vec<NewFile>,
    pub edits: Vec<Operation>,
    pub findings: Vec<Notice>,
    pub near: Vec<Near>,
    /// Empty until [`Plan::find_namesakes`].
    pub namesakes: Vec<Namesake>,
}

/// Where a skill asked for from `folder` belongs: in the catalog around it, else with most of the others.
pub fn home(view: &View, folder: &WorkspacePath) -> WorkspacePathBuf {
    let around = catalog::around(folder);
    if !around.is_empty() {
        return around.into();
    }

    let mut sizes: BTreeMap<(&WorkspacePath, &WorkspacePath), usize> = BTreeMap::new();
    for document in view.skills().filter_map(|id| view.document(id)) {
        if document.link.is_none() && !document.folder().is_empty() {
            let catalog = document.catalog();
            let home = if catalog.is_empty() { document.folder().parent() } else { catalog };
            *sizes.entry((home, catalog)).or_default() += 1;
        }
    }

    let best = sizes.into_iter().min_by_key(|&((home, catalog), size)| {
        (!home.is_within(folder), view.routes().resolvers_of(catalog).is_empty(), Reverse(size), home.len())
    });
    best.map_or(WorkspacePath::new("skills"), |((home, _), _)| home).into()
}

pub fn require_free_name(
    workspace: &Workspace,
    home: &WorkspacePath,
    name: &str,
) -> Result<(), NewSkillError> {
    require_valid_name(name).map_err(RequestError::from)?;
    let (view, folder) = (workspace.view(), home.child(name));
    if let Some(holder) = view.named_in(catalog::around(home), name).next() {
        return Err(NewSkillError::NameTaken { name: name.into(), holder: view.path(holder).to_string() });
    }
    if workspace.disk().real_path(&folder).is_none() {
        return Err(NewSkillError::Outside(folder.to_string()));
    }

    if workspace.is_taken(&folder) && !workspace.disk().is_empty_folder(&folder) {
        return Err(NewSkillError::FolderTaken(folder.to_string()));
    }
    Ok(())
}

/// `workspace` must be live, and holds the new files as buffers afterwards.
pub fn plan(
    workspace: &mut Workspace,
    home: &WorkspacePath,
    request: &Request,
) -> Result<Plan, NewSkillError> {
    let request = request.tidied()?;
    require_free_name(workspace, home, &request.name)?;
    let known = Known::of(workspace);
    let requests: Vec<&String> =
        request.triggers.iter().chain([&request.description]).chain(&request.requests).collect();
    let near = preview::near(workspace, home, &requests);
    let mut plan =
        Plan { files: Vec::new(), edits: Vec::new(), findings: Vec::new(), near, namesakes: Vec::new() };

    let folder = home.child(&request.name);
    let inside = |file: &str| folder.child(file);
    let script = match request.lang.map(Lang::language) {
        Some(None) => None,
        wanted => Some(scaffold::starter(workspace.disk(), &folder, &request.name, wanted.flatten())),
    };
    let script = script.as_ref();
    plan.create(workspace, inside(WorkspacePath::new("SKILL.md")), pages::skill(&request, script), false);
    if let Some(script) = script {
        plan.create(workspace, inside(&script.path), script.text.clone(), true);
    }
    plan.create(
        workspace,
        inside(&format!("evals/{}.yaml", request.name)),
        pages::first_eval(&request, script),
        false,
    );
    workspace.update();
    let id =
        workspace.view().skill_in(&folder).ok_or_else(|| NewSkillError::Undiscovered(folder.to_string()))?;

    plan.edits = listings(workspace, id)?;
    let originals: Vec<_> = plan
        .changed()
        .into_iter()
        .filter_map(|file| Some((file.to_owned(), workspace.source(file)?)))
        .collect();
    for (file, original) in &originals {
        open(workspace, file, &edited(file, &original.text, &plan.edits));
    }
    workspace.update();
    let incident = request.incident.as_deref();
    let tests = with_subject(workspace, id, |subject| {
        scaffold::first_tests(
            &scaffold::Subject { requests: &request.requests, ..*subject },
            script,
            incident,
        )
    });
    for test in tests.into_iter().flatten() {
        plan.create(workspace, test.path, test.text, false);
    }
    workspace.update();
    plan.findings = preview::caused_by(workspace, known, id);
    // The edits count from the old text.
    originals.iter().for_each(|(file, original)| open(workspace, file, &original.text));
    workspace.update();
    Ok(plan)
}

/// For editors that cannot prompt: the template, in a `SKILL.md` that is still empty.
pub fn fill_blank(workspace: &Workspace, id: FileId) -> Option<Fix> {
    let (document, _) = workspace.view().skill(id).filter(|(document, _)| !document.is_outside())?;
    let source = workspace.source(&document.path).filter(|source| source.text.trim().is_empty())?;
    let text = pages::skill(&Request { name: document.folder_name.to_string(), ..Request::default() }, None);
    let edit = Operation::edit(&document.path, &source.text, Span::new(0, source.text.len()), &text);
    Some(Fix::new("Start a new skill here", Safety::Manual, vec![edit]))
}

/// The route and the manifest entry, where the catalog has those and they are missing.
fn listings(workspace: &Workspace, id: FileId) -> Result<Vec<Operation>, NewSkillError> {
    let view = workspace.view();
    let mut edits = Vec::new();
    let routes = view.routes().to(id);
    let planned = routes
        .iter()
        .all(|to| to.route.is_exempt)
        .then(|| route::planned::make_live(workspace, id))
        .flatten();

    if planned.is_some() || (!view.routes().resolvers_of(view.catalog_of(id)).is_empty() && routes.is_empty())
    {
        let route = planned.or_else(|| Some(route::add(workspace, id, &[])?.operations));
        let route = route.ok_or(NewSkillError::NoPlaceForRoute)?;
        if let Some(file) =
            route.iter().map(Operation::file).find(|file| copies::is_invalid_text(workspace, file))
        {
            return Err(NewSkillError::InvalidText(file.to_string()));
        }
        edits = copies::spread(workspace, route).ok_or(NewSkillError::NoPlaceForRoute)?;
    }

    edits.extend(manifest::add_entry(workspace, id));
    Ok(edits)
}

fn open(workspace: &mut Workspace, file: &WorkspacePath, text: &str) {
    let real = workspace.disk().resolve(file);
    workspace.set_buffer(&real, Some(text.into()));
}

impl Plan {
    fn create(
        &mut self,
        workspace: &mut Workspace,
        path: WorkspacePathBuf,
        text: String,
        is_executable: bool,
    ) {
        open(workspace, &path, &text);
        self.files.push(NewFile { path, bytes: text.into(), is_executable });
    }

    /// These can lie outside the workspace, where no rule looks.
    pub fn find_namesakes(&mut self, workspace: &Workspace, machine: Machine) {
        self.namesakes = namesakes::of(workspace, machine, &self.files[0], "the new skill");

        // The rule's warning would say the same again, without saying which of the two wins.
        let told: Vec<&Path> =
            self.namesakes.iter().filter_map(|it| it.path.as_deref()).map(Path::new).collect();
        self.findings.retain(|it| {
            it.rule != RuleId::DuplicateName
                || it.severity == Severity::Error.name()
                || !told.contains(&Path::new(it.path.as_str()))
        });
    }

    pub fn changed(&self) -> BTreeSet<&WorkspacePath> {
        self.edits.iter().map(Operation::file).collect()
    }

    /// A taken lane stops it even where the settings make light of that rule.
    pub fn require_no_clash(&self) -> Result<(), NewSkillError> {
        let clashes =
            |it: &&Notice| it.severity == Severity::Error.name() || it.rule == RuleId::LaneCollision;
        match self.findings.iter().find(clashes) {
            Some(clash) => Err(NewSkillError::Clash { rule: clash.rule, message: clash.message.clone() }),
            None => Ok(()),
        }
    }

    pub fn to_json(&self, is_written: bool) -> Value {
        json!({
            "version": 1,
            "written": is_written,
            "created": self.files.iter().map(|file| file.path.as_str()).collect::<Value>(),
            "changed": self.changed(),
            "findings": self.findings,
            "near": self.near,
            "namesakes": self.namesakes,
        })
    }
}
