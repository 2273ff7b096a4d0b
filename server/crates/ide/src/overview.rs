//! A skill's health and its parts, for a tree view.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::Place;
use analysis::index::{FileId, View};
use analysis::rules::Finding;
use analysis::settings::Severity;
use analysis::workspace::Workspace;
use syntax::parse::script::Language;
use syntax::text::{Span, WorkspacePath, excerpt};

#[derive(Clone, Copy, Default, Serialize)]
pub struct Health {
    pub errors: usize,
    pub warnings: usize,
    pub infos: usize,
}

pub struct Part {
    pub label: String,
    pub detail: String,
    pub place: Place,
}

#[derive(Default)]
pub struct Parts {
    pub triggers: Vec<Part>,
    pub lanes: Vec<Part>,
    pub routes: Vec<Part>,
    pub scripts: Vec<Part>,
}

impl Health {
    pub fn count(&mut self, severity: Severity) {
        match severity {
            Severity::Error => self.errors += 1,
            Severity::Warning => self.warnings += 1,
            Severity::Info => self.infos += 1,
        }
    }
}

/// By each skill's first copy, which stands for the others.
pub fn health(view: &View, findings: &[&Finding]) -> FxHashMap<FileId, Health> {
    let mut health: FxHashMap<FileId, Health> = FxHashMap::default();
    for finding in findings {
        if let Some(skill) = finding.skill {
            health.entry(view.copies(skill)[0]).or_default().count(finding.severity);
        }
    }
    health
}

pub fn parts(workspace: &Workspace, id: FileId) -> Parts {
    let view = workspace.view();
    let part = |label: &str, file: FileId, span| {
        let detail = if file == id { "" } else { view.path(file) };
        Part { label: excerpt(label), detail: detail.into(), place: Place::new(view.path(file), span) }
    };

    let may_quote = |file: FileId| view.document(file).is_some_and(|document| !document.is_outside());
    let (mut phrases, mut lanes) = (FxHashSet::default(), FxHashSet::default());
    let triggers = view
        .triggers()
        .of(id)
        .into_iter()
        .filter(|(file, trigger)| may_quote(*file) && phrases.insert(&trigger.normal));

    let claims = view
        .lanes()
        .of(id)
        .into_iter()
        .filter(|claim| may_quote(claim.file) && lanes.insert(&claim.lane.normal));
    let routes = view.routes().distinct_to(id).into_iter().map(|to| {
        let section =
            Some(&*to.group.heading).filter(|heading| !heading.is_empty() && may_quote(to.resolver));
        part(section.unwrap_or(view.path(to.resolver).file_name()), to.resolver, to.route.span)
    });

    let folder = view.path(id).parent();
    let script = |file: &WorkspacePath| Part {
        label: file.relative_to(folder),
        detail: String::new(),
        place: Place::new(file, Span::at(0)),
    };

    Parts {
        triggers: triggers.map(|(file, trigger)| part(&trigger.text, file, trigger.span)).collect(),
        lanes: claims.map(|claim| part(&claim.lane.text, claim.file, claim.lane.span)).collect(),
        routes: routes.collect(),
        scripts: scripts(workspace, id).map(script).collect(),
    }
}

pub fn scripts(workspace: &Workspace, id: FileId) -> impl Iterator<Item = &WorkspacePath> {
    bundled_files(workspace, id).filter(|file| {
        let is_in_scripts = file.parent().file_name() == "scripts" && file.extension().is_none();
        Language::from_file_name(file.file_name()).is_some() || is_in_scripts
    })
}

/// The files in a skill's folder, except those of skills nested in it.
pub fn bundled_files(workspace: &Workspace, id: FileId) -> impl Iterator<Item = &WorkspacePath> {
    let view = workspace.view();
    let files = workspace.index().files_within(view.path(id).parent()).map(|file| &**file);
    files.filter(move |file| *file != view.path(id) && view.skill_around(file) == Some(id))
}
