//! Makes a planned route live, once its skill exists.

use crate::fixes::edit::{Operation, edited, whole_lines};
use analysis::cues::absence::{PLANNED_MARK, PLANNED_STATUS, PLANNED_TITLE};
use analysis::facts::Facts;
use analysis::facts::resolver::Route;
use analysis::index::FileId;
use analysis::workspace::Workspace;

/// `None` if no resolver lists the skill as planned. A route under a heading that says so moves out of there.
pub fn make_live(workspace: &Workspace, skill: FileId) -> Option<Vec<Operation>> {
    let view = workspace.view();
    let is_ours = |route: &Route| {
        let mut targets = route.targets.iter().filter(|target| !target.is_aside).peekable();
        targets.peek().is_some() && targets.all(|target| target.name() == view.label(skill))
    };

    view.resolvers_of(view.catalog_of(skill)).into_iter().find_map(|id| {
        let document = view.document(id).filter(|document| !document.is_outside())?;
        let (resolver, text) = (document.facts.resolver.as_deref()?, &workspace.source(&document.path)?.text);
        let route = resolver.routes.iter().find(|route| route.is_exempt && is_ours(route))?;

        let written = route.span.slice(text);
        let unmarked = PLANNED_STATUS.replace_all(written, "${before}active${after}");
        let unmarked = PLANNED_MARK.replace_all(&unmarked, "");
        let edit =
            Operation::Edit { file: document.path.clone(), span: route.span, text: unmarked.to_string() };

        let after =
            Facts::read(&document.path, document.kind, &edited(&document.path, text, [&edit]), Vec::new());
        if after.resolver?.routes.iter().any(|route| !route.is_exempt && is_ours(route)) {
            return Some(vec![edit]);
        }

        let is_planned = unmarked != written || PLANNED_TITLE.is_match(&resolver.groups[route.group].heading);
        let triggers = Vec::from_iter(route.triggers.iter().map(|trigger| trigger.text.to_string()));
        let mut edits = super::add(workspace, skill, &triggers).filter(|_| is_planned)?.operations;
        edits.push(Operation::edit(&document.path, text, whole_lines(text, route.span), ""));
        Some(edits)
    })
}
