//! Which skill handles a request: `skillsight/route`, and the hover on a fixture's intent.

use lsp_types::{TextDocumentPositionParams, Url};
use serde::Deserialize;
use serde_json::{Value, json};

use super::at::At;
use super::projects::Project;
use super::refusal::Refusal;
use super::server::Server;
use analysis::index::FileId;
use analysis::routing::answer::{self, Router, SHOWN};
use analysis::why;
use ide::hover::plain;
use syntax::text::{Span, WorkspacePath, phrase};

#[derive(Deserialize)]
pub struct Params {
    intent: String,
    /// The file being edited, which picks the project and the catalog.
    uri: Option<Url>,
    agent: Option<String>,
}

impl Server {
    pub(super) fn route(&self, params: &Params) -> Result<Value, Refusal> {
        if phrase::normalize(&params.intent).is_empty() {
            return Err(Refusal::Because("The request has no words in it."));
        }

        let near = params.uri.as_ref().and_then(|uri| self.owner_of(uri));
        let near = near.iter().flat_map(|(project, file)| {
            [(*project, catalog_of(project, file)), (*project, WorkspacePath::ROOT)]
        });
        let places = near.chain(self.projects.iter().map(|project| (project, WorkspacePath::ROOT)));
        let (project, router) = places
            .map(|(project, folder)| (project, router(project, folder, params.agent.as_deref())))
            .find(|(_, router)| !router.skills.is_empty())
            .ok_or(Refusal::Because("There are no skills in this workspace."))?;

        let (view, answer) = (&router.view, router.answer(&params.intent));
        let choice = |id: FileId, score: Option<f32>, why: String| {
            let (document, skill) = view.skill(id)?;
            let location = self.location(project, &document.path, skill.anchor)?;
            Some(
                json!({ "skill": view.label(id), "label": view.title(id), "score": score, "detail": why, "location": location }),
            )
        };

        let matched =
            answer.matched.iter().filter_map(|it| choice(it.skill, None, answer::why_matched(view, it)));
        let ranked = answer.ranked.iter().take(SHOWN);
        let ranked = ranked.filter_map(|it| choice(it.skill, Some(it.score), answer::why_ranked(it)));

        let machine = system::machine(project.workspace.root().into(), false);
        let about_hosts = why::warnings_about(
            &project.workspace,
            &machine,
            answer.winner(),
            &params.intent,
            &project.profiles,
        );

        Ok(json!({
            "fits": !answer.matched.is_empty() || answer.pick().is_some(),
            "matched": matched.collect::<Value>(),
            "ranked": ranked.collect::<Value>(),
            "warning": about_hosts.into_iter().next().or(answer.warning(view)).map(|(_, message)| message),
        }))
    }

    pub(super) fn intent_hover(&self, params: &TextDocumentPositionParams) -> Option<(At<'_>, Span, String)> {
        let at = self.at(&params.text_document.uri)?;
        let (_, document) = at.document().filter(|(_, document)| !document.is_outside())?;
        let cursor = Span::at(at.offset(params.position));
        let case = document.facts.fixtures()?.cases.iter().find(|case| case.intent_span.touches(cursor))?;
        let router = router(at.project, catalog_of(at.project, &at.file), None);

        let (view, answer) = (&router.view, router.answer(&case.intent));
        let mut page = String::from(if answer.matched.is_empty() {
            "No trigger matches.\n"
        } else {
            "Triggers that match:\n\n"
        });

        for firing in &answer.matched {
            let why = answer::why_matched(view, firing);
            page += &format!("- **{}**: {}\n", plain(view.title(firing.skill)), plain(&why));
        }

        if !answer.ranked.is_empty() {
            page += "\nRanked by shared words:\n\n";
        }

        for (place, ranked) in (1..).zip(answer.ranked.iter().take(SHOWN)) {
            let (name, why) = (plain(view.title(ranked.skill)), plain(&answer::why_ranked(ranked)));
            page += &format!("{place}. **{name}** {:.2}: {why}\n", ranked.score);
        }

        page.extend(answer.warning(view).map(|(_, message)| format!("\n{}", plain(&message))));
        Some((at, case.intent_span, page))
    }
}

/// The folder of the catalog that a file is in, else the root.
fn catalog_of<'a>(project: &'a Project, file: &'a WorkspacePath) -> &'a WorkspacePath {
    let view = project.workspace.view();
    view.skill_around(file).map_or(analysis::index::catalog::around(file.parent()), |id| view.catalog_of(id))
}

fn router<'a>(project: &'a Project, folder: &WorkspacePath, agent: Option<&'a str>) -> Router<'a> {
    let skills = answer::scope(&project.workspace.view(), folder);
    Router::new(project.workspace.index(), skills, agent, &project.profiles)
}
