//! "Scaffold tests": gives the templates what the index knows of a skill.

use rustc_hash::FxHashSet;

use super::edit::Operation;
use super::{Fix, Safety};
use crate::scaffold::{Subject, missing_tests};
use analysis::index::FileId;
use analysis::workspace::Workspace;
use syntax::text::WorkspacePath;
use syntax::text::phrase::normalize;

/// `None` once nothing is missing.
pub fn scaffold_tests(workspace: &Workspace, id: FileId) -> Option<Fix> {
    let files = with_subject(workspace, id, missing_tests)?;
    let operations: Vec<_> =
        files.into_iter().map(|file| Operation::Create { file: file.path, text: file.text }).collect();
    let name = &workspace.view().document(id)?.folder_name;
    (!operations.is_empty())
        .then(|| Fix::new(format!("Scaffold tests for {}", name), Safety::Manual, operations))
}

pub(super) fn with_subject<T>(
    workspace: &Workspace,
    id: FileId,
    write: impl FnOnce(&Subject) -> T,
) -> Option<T> {
    let view = workspace.view();
    let (document, skill) = view.skill(id).filter(|(document, _)| !document.is_outside())?;
    let mut triggers: Vec<String> = Vec::new();
    let mut taken = FxHashSet::default();

    for (_, trigger) in view.triggers().of(id).into_iter().filter(|(_, trigger)| !trigger.origin.is_loose()) {
        if !taken.contains(&*trigger.normal) {
            taken.insert(normalize(&trigger.text));
            triggers.push(trigger.text.to_string());
        }
    }

    let firing = |intent: &str| {
        let firing = view.triggers().firing(document.catalog(), intent).into_iter();
        firing.map(|firing| firing.skill).collect::<Vec<_>>()
    };

    Some(write(&Subject {
        disk: workspace.disk(),
        folder: document.real_inside()?.parent(),
        name: &document.folder_name,
        description: skill.description(),
        triggers: &triggers,
        requests: &[],
        is_taken: &|file| workspace.is_taken(file) || workspace.disk().real_path(file).is_none(),
        is_used_elsewhere: &|name| {
            let mut files = workspace.index().files_within(WorkspacePath::ROOT);
            files.any(|file| {
                file.ends_with(name) && file.file_name() == name && !file.is_within(document.folder())
            })
        },
        fires_any_skill: &|intent| !firing(intent).is_empty(),
        fires_another_skill: &|intent| {
            firing(intent)
                .into_iter()
                .filter(|&other| other != id)
                .map(|other| view.label(other).into())
                .collect()
        },
    }))
}
