//! What a planned skill would run into.

use std::collections::BTreeSet;

use serde::Serialize;

use analysis::index::FileId;
use analysis::routing::answer::{self, Router};
use analysis::routing::rank::{Evidence, Profiles};
use analysis::rules::Finding;
use analysis::rules::RuleId;
use analysis::workspace::Workspace;
use analysis::workspace::known::Known;
use syntax::text::{WorkspacePath, WorkspacePathBuf, excerpt};

const MAX_NEAR: usize = 3;

/// A finding that the skill would cause.
#[derive(Serialize)]
pub struct Notice {
    pub rule: RuleId,
    pub severity: &'static str,
    pub message: String,
    pub path: WorkspacePathBuf,
}

/// The skill that one of the new skill's triggers, or its description, reaches today.
#[derive(Serialize)]
pub struct Near {
    pub skill: String,
    pub path: WorkspacePathBuf,
    pub request: String,
    pub message: String,
}

pub(super) fn caused_by(workspace: &Workspace, before: Known, skill: FileId) -> Vec<Notice> {
    let mut new = before.new_in(workspace);
    new.retain(|finding| finding.rule.id != RuleId::StubLeft);

    // A conflict is reported on both sides, and one is enough here.
    let own: BTreeSet<_> = new.iter().filter(|it| it.file == skill).map(|it| it.rule.id).collect();
    new.retain(|finding| finding.file == skill || !own.contains(&finding.rule.id));
    let notice = |finding: &Finding| Notice {
        rule: finding.rule.id,
        severity: finding.severity.name(),
        message: finding.message.clone(),
        path: workspace.index().path(finding.file).into(),
    };
    new.into_iter().map(notice).collect()
}

pub(super) fn near(workspace: &Workspace, home: &WorkspacePath, requests: &[&String]) -> Vec<Near> {
    let (view, profiles) = (workspace.view(), Profiles::default());
    let router = Router::new(workspace.index(), answer::scope(&view, home), None, &profiles);
    let mut seen = BTreeSet::new();
    let winners = requests.iter().filter_map(|&request| {
        let answer = router.answer(request);
        let winner = answer.winner().filter(|&id| !view.routes().is_always_on(id))?;

        // One word of a short trigger is enough to be picked, but does not make two skills alike.
        let is_listed = |evidence: &&Evidence| evidence.fields.iter().any(|field| field.is_listed());
        let is_alike = answer.matched.iter().any(|firing| firing.skill == winner)
            || answer.ranked[0].evidence.iter().filter(is_listed).count() > 1;
        is_alike.then_some((winner, request))
    });

    let near = |(id, request): (FileId, &String)| Near {
        skill: view.label(id).into(),
        path: view.path(id).into(),
        request: request.clone(),
        message: format!("\"{}\" now goes to `{}`", excerpt(request), view.title(id)),
    };
    winners.filter(|&(id, _)| seen.insert(id)).take(MAX_NEAR).map(near).collect()
}
