//! What a host makes of the skills: `skillsight/list`, `skillsight/why` and the command that explains a skill.
//!
//! A host reads saved files, so these answers do too.

use std::path::{Path, PathBuf};

use lsp_types::{Location, MessageType, Position, Range, Url};
use serde::Deserialize;
use serde_json::{Value, json};

use super::projects::Project;
use super::refusal::Refusal;
use super::server::Server;
use analysis::hosts::{self, Host};
use analysis::listing::{self, Spot};
use analysis::why::{self, Explanation, Question, Subject};
use syntax::text::{WorkspacePath, one_line};

#[derive(Deserialize)]
pub struct ListParams {
    host: Option<String>,
}

#[derive(Default, Deserialize)]
pub struct WhyParams {
    skill: Option<String>,
    /// A file, which picks the project, and the skill if none is named.
    uri: Option<Url>,
    /// In place of `skill`, which namesakes share.
    entry: Option<ListedEntry>,
    request: Option<String>,
    host: Option<String>,
}

/// As `skillsight/list` gave it.
#[derive(Deserialize)]
struct ListedEntry {
    name: String,
    path: Option<PathBuf>,
}

impl Server {
    pub(super) fn list(&self, params: Option<ListParams>) -> Result<Value, Refusal> {
        let wanted = agent(params.and_then(|params| params.host).as_deref())?;
        let mut listings = Vec::new();

        for project in &self.projects {
            let root = project.workspace.root();
            let machine = system::machine(root.into(), true);

            for host in
                wanted.map_or_else(|| project.workspace.view().hosts().likely_agents(), |host| vec![host])
            {
                let listing = listing::of(host, &machine);
                let mut answer = listing.to_json();
                answer["label"] = root.file_name().unwrap_or_default().to_string_lossy().into();
                answer["uri"] = json!(project.uri(WorkspacePath::ROOT));

                for (place, entry) in listing.entries.iter().enumerate() {
                    let cause = entry.obstacle().and_then(|obstacle| obstacle.spot.clone());
                    let spot = cause
                        .filter(|spot| Some(&spot.file) == entry.file.as_ref())
                        .or(entry.file.as_deref().map(Spot::start_of));
                    answer["skills"][place]["location"] =
                        json!(spot.and_then(|spot| self.locate_spot(project, &spot)));
                }
                listings.push(answer);
            }
        }

        Ok(listings.into())
    }

    pub(super) fn why(&self, params: &WhyParams) -> Result<Value, Refusal> {
        let (project, explanation) = self.explain(params)?;
        Ok(explanation.to_json(|spot| json!(self.locate_spot(project, spot))))
    }

    pub(super) fn show_why(&self, uri: &Url) -> Result<(), Refusal> {
        let (_, explanation) = self.explain(&WhyParams { uri: Some(uri.clone()), ..WhyParams::default() })?;
        let verdict = explanation.verdict();
        explanation
            .problems
            .iter()
            .for_each(|problem| self.peer.show(MessageType::WARNING, &one_line(problem)));

        match explanation.broken() {
            Some(step) => {
                let line = format!("{verdict} {} {}", step.message, step.fix.as_deref().unwrap_or(""));
                self.peer.show(MessageType::WARNING, &one_line(&line));
            }
            None => self.peer.show(MessageType::INFO, &one_line(&verdict)),
        }
        Ok(())
    }

    fn explain(&self, params: &WhyParams) -> Result<(&Project, Explanation), Refusal> {
        let owner = params.uri.as_ref().and_then(|uri| self.owner_of(uri));
        let knows_it = |project: &&Project| {
            params.skill.iter().any(|name| project.workspace.view().named(name).next().is_some())
        };
        let project = owner
            .as_ref()
            .map(|(project, _)| *project)
            .or(self.projects.iter().find(knows_it))
            .or(self.projects.first());
        let project = project.ok_or(Refusal::Because("Open a folder first."))?;

        let around = || project.workspace.view().skill_around(&owner.as_ref()?.1).map(Subject::Own);
        let listed = params.entry.as_ref().map(|entry| Subject::Listed(&entry.name, entry.path.as_deref()));
        let skill = listed.or(params.skill.as_deref().map(Subject::Named)).or_else(around);

        let question = Question {
            skill: skill.ok_or(Refusal::Because("Name a skill, or open one of its files."))?,
            request: params.request.as_deref().filter(|request| !request.trim().is_empty()),
            host: agent(params.host.as_deref())?,
        };
        let machine = system::machine(project.workspace.root().into(), true);
        Ok((project, why::explain(&project.workspace, &machine, &project.profiles, &question)))
    }

    fn locate_spot(&self, project: &Project, spot: &Spot) -> Option<Location> {
        let start = Position::new(spot.line as u32 - 1, 0);
        Some(Location::new(self.uri_of(project, &spot.file)?, Range::new(start, start)))
    }

    /// In the client's own spelling, if the file is in the project.
    fn uri_of(&self, project: &Project, file: &Path) -> Option<Url> {
        match WorkspacePath::from_root(project.workspace.root(), file) {
            Some(inside) => self.identify(project, &inside).map(|(uri, _)| uri),
            None => Url::from_file_path(file).ok(),
        }
    }
}

fn agent(id: Option<&str>) -> Result<Option<&'static Host>, Refusal> {
    id.map(|id| {
        hosts::agents().find(|host| host.id == id).ok_or(Refusal::Because("There is no agent with that id."))
    })
    .transpose()
}
