//! Makes a planned route live, once its skill exists.

use crate::fixes::edit::{Operation, edited, whole_lines};
use analysis::cues::absence::{PLANNED_MARK, PLANNED_STATUS, PLANNED_TITLE};
use analysis::facts::Facts;
use analysis::facts::resolver::Route;
use analysis::index::FileId;
use analysis::index::document::Document;
use analysis::workspace::Workspace;
use syntax::text::phrase::normalize;

/// `None` if no resolver lists the skill as planned. A route under a heading that says so moves out of there.
pub fn make_live(workspace: &Workspace, skill: FileId) -> Option<Vec<Operation>> {
    let view = workspace.view();
    let is_ours = |route: &Route| {
        let mut targets = route.targets.iter().filter(|target| !target.is_aside).peekable();
        targets.peek().is_some() && targets.all(|target| target.name() == view.label(skill))
    };

    let mut edits = Vec::new();
    for document in
        view.routes().resolvers_of(view.catalog_of(skill)).into_iter().filter_map(|id| view.document(id))
    {
        let resolver = document.facts.resolver().filter(|_| !document.is_outside());
        let (Some(resolver), Some(source)) = (resolver, workspace.source(&document.path)) else { continue };

        for (at, route) in
            resolver.routes.iter().enumerate().filter(|(_, route)| route.is_exempt && is_ours(route))
        {
            let edit = unmarked(document, &source.text, route);
            let after = Facts::read(
                &document.path,
                document.kind,
                &edited(&document.path, &source.text, [&edit]),
                Vec::new(),
            );

            if after
                .resolver()
                .is_some_and(|it| it.routes.get(at).is_some_and(|route| !route.is_exempt && is_ours(route)))
            {
                edits.push(edit);
            } else if edits.is_empty() && PLANNED_TITLE.is_match(&resolver.groups[route.group].heading) {
                edits.extend(moved(workspace, skill, document, &source.text, route).into_iter().flatten());
            }
        }
    }
    (!edits.is_empty()).then_some(edits)
}

fn unmarked(resolver: &Document, text: &str, route: &Route) -> Operation {
    let active = PLANNED_STATUS.replace_all(route.span.slice(text), "${before}active${after}");
    Operation::Edit {
        file: resolver.path.clone(),
        span: route.span,
        text: PLANNED_MARK.replace_all(&active, "").into(),
    }
}

/// `None` if the new route would lose some of the author's words.
fn moved(
    workspace: &Workspace,
    skill: FileId,
    resolver: &Document,
    text: &str,
    route: &Route,
) -> Option<Vec<Operation>> {
    let triggers = Vec::from_iter(route.triggers.iter().map(|trigger| trigger.text.to_string()));
    let mut edits = super::add(workspace, skill, &triggers)?.operations;

    let lines = whole_lines(text, route.span);
    let kept = normalize(&format!("{} {} skills SKILL.md", triggers.join(" "), workspace.view().path(skill)));
    let is_kept = |word: &str| kept.split(' ').any(|it| it == word);

    let has_sub_items = text[lines.end()..].starts_with([' ', '\t']);
    let is_lossless =
        !has_sub_items && normalize(&PLANNED_MARK.replace_all(lines.slice(text), "")).split(' ').all(is_kept);

    edits.push(Operation::edit(&resolver.path, text, lines, ""));
    is_lossless.then_some(edits)
}
