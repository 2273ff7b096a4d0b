//! What a planned skill would run into.

use std::collections::BTreeSet;

use serde::Serialize;

use analysis::index::FileId;
use analysis::routing::answer::Router;
use analysis::routing::rank::{Evidence, Profiles};
use analysis::rules::Finding;
use analysis::rules::RuleId;
use analysis::workspace::Workspace;
use analysis::workspace::known::Known;
use syntax::text::{WorkspacePath, WorkspacePathBuf};

const MAX_NEAR: usize = 3;

/// A finding that the skill would cause.
#[derive(Serialize)]
pub struct Notice {
    pub rule: RuleId,
    pub severity: &'static str,
    pub message: String,
    pub path: WorkspacePathBuf,
}

/// A skill that requests for the new one would reach today.
#[derive(Serialize)]
pub struct Near {
    pub skill: String,
    pub path: WorkspacePathBuf,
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

pub(super) fn near(workspace: &Workspace, catalog: &WorkspacePath, requests: &[&String]) -> Vec<Near> {
    let (view, profiles) = (workspace.view(), Profiles::default());
    let router = Router::new(workspace.index(), view.members(catalog).collect(), None, &profiles);
    let mut seen = BTreeSet::new();
    let picks = requests.iter().flat_map(|request| {
        let answer = router.answer(request);
        // One word of a short trigger is enough to be picked, but does not make two skills alike.
        let is_listed = |evidence: &&Evidence| evidence.fields.iter().any(|field| field.is_listed());
        let pick = answer.pick().filter(|_| answer.ranked[0].evidence.iter().filter(is_listed).count() > 1);
        let fired = answer.matched.into_iter().map(|firing| firing.skill);
        pick.into_iter().chain(fired.filter(|&id| !view.is_always_on(id)))
    });

    let picks = picks.filter(|&id| seen.insert(id)).take(MAX_NEAR);
    picks.map(|id| Near { skill: view.label(id).into(), path: view.path(id).into() }).collect()
}
