//! Tries a text in place of a skill's own, to see what it would break in the rest of the tree.

use analysis::routing::answer::Router;
use analysis::routing::moves::is_right;
use analysis::routing::rank::Profiles;
use analysis::routing::requests::{self, Request};
use analysis::workspace::Workspace;
use analysis::workspace::known::Known;
use syntax::text::{WorkspacePath, WorkspacePathBuf, excerpt};

/// The tree with the text that a candidate must beat.
pub struct Trial {
    file: WorkspacePathBuf,
    findings: Known,
    /// The requests that are not the skill's own, and that go where they should.
    others: Vec<Request>,
    profiles: Profiles,
}

#[derive(Default)]
pub struct Harm {
    /// These quote no request, since a model may read them.
    pub objections: Vec<String>,
    pub details: Vec<String>,
}

/// `workspace` must be live.
pub fn try_text(workspace: &mut Workspace, file: &WorkspacePath, text: &str) {
    workspace.set_buffer(&workspace.disk().resolve(file), Some(text.into()));
    workspace.update();
}

/// Whether each request goes where it should, among the skills that are offered with the one in `file`.
pub fn by_rank(
    workspace: &Workspace,
    file: &WorkspacePath,
    requests: &[Request],
    profiles: &Profiles,
) -> Vec<bool> {
    let view = workspace.view();
    let Some(id) = view.document_at(file) else { return vec![false; requests.len()] };

    let asked = Vec::from_iter(requests.iter().map(|request| (&*request.intent, request.skill)));
    let winners = Router::around(workspace.index(), id, profiles).winners(&asked);
    let name = |skill: Option<_>| skill.map(|id| view.label(id));
    requests
        .iter()
        .zip(winners)
        .map(|(request, winner)| is_right(request, name(request.skill), name(winner)))
        .collect()
}

impl Trial {
    pub fn start(workspace: &mut Workspace, file: &WorkspacePath, text: &str) -> Trial {
        try_text(workspace, file, text);
        let (view, profiles) = (workspace.view(), Profiles::default());

        let mut others = Vec::new();
        if let Some(id) = view.document_at(file) {
            others =
                requests::of(workspace.index(), &Router::around(workspace.index(), id, &profiles).skills);
            others.retain(|request| request.skill != Some(id));
        }

        let mut are_right = by_rank(workspace, file, &others, &profiles).into_iter();
        others.retain(|_| are_right.next() == Some(true));
        Trial { file: file.into(), findings: Known::of(workspace), others, profiles }
    }

    /// The candidate stays in the workspace.
    pub fn harm_of(&self, workspace: &mut Workspace, candidate: &str) -> Harm {
        try_text(workspace, &self.file, candidate);
        let (view, mut harm) = (workspace.view(), Harm::default());

        for finding in self.findings.new_in(workspace) {
            let detail = format!("{}: {}", view.path(finding.file), finding.message);
            harm.add(format!("`check` finds a new {}", finding.rule.id), detail);
        }

        let are_right = by_rank(workspace, &self.file, &self.others, &self.profiles);
        for (request, _) in self.others.iter().zip(are_right).filter(|(_, is_right)| !is_right) {
            let owner = request.skill.map_or("no skill".into(), |id| format!("`{}`", view.label(id)));
            let detail = format!("{}: \"{}\" goes astray", request.file, excerpt(&request.intent));
            harm.add(format!("it takes a request that is meant for {owner}"), detail);
        }
        harm
    }
}

impl Harm {
    fn add(&mut self, objection: String, detail: String) {
        if !self.objections.contains(&objection) {
            self.objections.push(objection);
        }
        self.details.push(detail);
    }
}
