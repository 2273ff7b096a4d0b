//! Which of a source's skills to add.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{bail, ensure};

use super::collect::name_in_bundle;
use analysis::disk::folders::is_agents_own;
use analysis::index::{FileId, View};
use syntax::text::{counted, path};

/// Skills are given by name, or by the end of their folder's path.
#[derive(Clone, Default)]
pub struct Choice {
    /// All, if empty.
    pub skills: Vec<String>,
    pub skipped: Vec<String>,
    pub plugins: Vec<String>,
}

impl Choice {
    pub(super) fn is_everything(&self) -> bool {
        self.skills.is_empty() && self.skipped.is_empty() && self.plugins.is_empty()
    }

    pub(super) fn among(
        &self,
        view: &View,
        offered: &[FileId],
        notes: &mut BTreeSet<String>,
    ) -> anyhow::Result<Vec<FileId>> {
        let is_called = |id: FileId, name: &str| {
            let (folder, name) =
                (view.path(id).parent(), name.trim_start_matches("./").trim_end_matches('/'));

            // A whole path may also be the end of another.
            if name.contains('/') && offered.iter().any(|&other| view.path(other).parent().as_str() == name) {
                return folder.as_str() == name;
            }

            view.label(id) == name
                || view.skill(id).is_some_and(|(_, skill)| skill.name() == Some(name))
                || format!("/{folder}").ends_with(&format!("/{name}"))
        };
        for name in self.skills.iter().chain(&self.skipped) {
            let is_known = offered.iter().any(|&id| is_called(id, name));
            ensure!(is_known, "it has no skill `{name}`; --list shows those that it has");
        }

        let is_among = |id, names: &[String]| names.iter().any(|name| is_called(id, name));
        let mut chosen = offered.to_vec();
        chosen.retain(|&id| {
            (self.skills.is_empty() || is_among(id, &self.skills)) && !is_among(id, &self.skipped)
        });
        ensure!(!chosen.is_empty(), "no skill is left to add");

        if self.skills.is_empty() && !chosen.iter().all(|&id| view.is_set_aside(id)) {
            let aside = chosen.extract_if(.., |id| view.is_set_aside(*id)).count();
            notes.extend((aside > 0).then(|| {
                let aside = counted(aside, "skill");
                format!("Left out {aside} among templates, archives or translations. Name one with --skill.")
            }));
        }

        // A repository often repeats its skills for each agent. The best of each goes first, and stays.
        let is_lesser = |id: FileId| (view.is_set_aside(id), is_agents_own(view.path(id)));
        let is_link = |id| view.document(id).is_some_and(|document| document.link.is_some());
        chosen.sort_by_key(|&id| (is_link(id), is_lesser(id), view.path(id).len(), view.path(id)));

        let mut kept: Vec<FileId> = Vec::new();
        for id in chosen {
            let copies = view.copies(id);
            let repeats = |&other: &FileId| {
                view.label(other) == view.label(id)
                    && (copies.contains(&other) || is_lesser(other) < is_lesser(id))
            };
            if !kept.iter().any(repeats) {
                kept.push(id);
            }
        }

        kept.sort_by_key(|&id| view.path(id));
        Ok(kept)
    }
}

pub(super) fn require_distinct(view: &View, skills: &[FileId]) -> anyhow::Result<()> {
    let mut folders = BTreeMap::new();
    for document in skills.iter().filter_map(|&id| view.document(id)) {
        let (name, folder) = (name_in_bundle(document), document.folder());
        if let Some(other) = folders.insert(name.to_lowercase(), folder) {
            let name = path::file_name(&name);
            bail!(
                "`{other}` and `{folder}` would both be `{name}`; give one's path to --skill or --skip, or choose a --folder"
            );
        }
    }
    Ok(())
}
