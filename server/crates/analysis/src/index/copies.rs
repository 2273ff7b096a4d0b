//! Which files are one skill: links to one file, and identical text in different catalogs.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::changed::Changed;
use super::key::{Key, Topic};
use super::{FileId, Index};

impl Index {
    pub(super) fn regroup_copies(&mut self) {
        let touched: Vec<Key> = match self.changed {
            Changed::Everything => self.postings.shared(Topic::Content).collect(),
            Changed::Keys(_) => self.changed.noted().filter(|key| key.topic == Topic::Content).collect(),
        };

        let mut groups: Vec<Vec<FileId>> = touched.into_iter().flat_map(|key| self.group(key)).collect();
        groups.extend(self.edited.iter().filter(|&&id| self.document(id).is_none()).map(|&id| vec![id]));
        for group in groups {
            let shared = (group.len() > 1).then(|| Arc::<[FileId]>::from(group.as_slice()));
            for id in group {
                let old = match &shared {
                    Some(shared) => self.copies.insert(id, shared.clone()),
                    None => self.copies.remove(&id),
                };
                if old != shared {
                    self.changed.insert(Key::of_file(Topic::Copies, id));
                }
            }
        }
    }

    /// Two real files in one catalog are two skills however alike, so each catalog's nth file joins group n.
    fn group(&self, content: Key) -> Vec<Vec<FileId>> {
        let ids = self.postings.get(content).iter().map(|posting| posting.subject);
        if ids.len() == 1 && ids.clone().all(|id| !self.copies.contains_key(&id)) {
            return Vec::new();
        }

        let mut alike: Vec<_> = ids.filter_map(|id| Some((id, self.document(id)?))).collect();
        alike.retain(|(_, document)| document.skill().is_some());
        alike.sort_by_key(|(_, document)| (document.link.is_some(), document.path.len(), &document.path));

        let mut groups: Vec<Vec<FileId>> = Vec::new();
        let mut by_real: FxHashMap<&Path, usize> = FxHashMap::default();
        let mut next: FxHashMap<&str, usize> = FxHashMap::default();
        let mut seen = FxHashSet::default();

        for (id, document) in alike {
            let next = next.entry(document.catalog()).or_default();
            let group = *by_real.entry(document.real_path()).or_insert(*next);
            if seen.insert((document.catalog(), group)) {
                *next = (*next).max(group + 1);
            }
            groups.resize(groups.len().max(group + 1), Vec::new());
            groups[group].push(id);
        }

        groups
    }
}
