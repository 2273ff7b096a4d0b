//! The profiles that have been read, kept from one request to the next.

use std::cell::RefCell;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::profile::Profile;
use crate::facts::triggers::Origin;
use crate::index::digest::hash;
use crate::index::{FileId, Index, View};

/// So many are read sooner than all the others are looked through.
const FEW_STALE: usize = 8;

/// Each skill's profile, with a hash of what it was read from. Only a request renews these, so an edit
/// costs nothing here.
#[derive(Default)]
pub struct Profiles(RefCell<FxHashMap<FileId, (u64, Arc<Profile>)>>);

impl Profiles {
    /// Reads the profiles of these skills, unless they are up to date.
    pub fn read(&self, index: &Index, skills: &[FileId]) {
        let (view, mut kept) = (View::untracked(index), self.0.borrow_mut());
        let stale = skills.iter().filter_map(|&id| {
            let (document, rows) = (index.document(id)?, rows(&view, id));
            let stamp = hash((document.copy_hash, &document.folder_name, &rows));
            kept.get(&id).is_none_or(|(old, _)| *old != stamp).then_some((id, stamp, document, rows))
        });

        let (stale, disk): (Vec<_>, _) = (stale.collect(), &index.disk);

        // Another state of the tree has most of the same skills, under other ids.
        let others = kept.values().filter(|_| stale.len() > FEW_STALE);
        let by_stamp: FxHashMap<u64, Arc<Profile>> = others.cloned().collect();
        kept.par_extend(stale.into_par_iter().map(|(id, stamp, document, rows)| {
            let read = || Arc::new(Profile::read(document, &rows, Some(disk)));
            (id, (stamp, by_stamp.get(&stamp).cloned().unwrap_or_else(read)))
        }));
    }

    pub(super) fn of(&self, index: &Index, skills: &[FileId]) -> Vec<(FileId, Arc<Profile>)> {
        self.0.borrow_mut().retain(|&id, _| index.document(id).is_some());
        self.read(index, skills);

        let kept = self.0.borrow();
        skills.iter().filter_map(|id| Some((*id, kept.get(id)?.1.clone()))).collect()
    }
}

/// With only what an agent sees before it picks. That needs no file to be read, so none is kept.
pub(super) fn as_listed(index: &Index, skills: &[FileId]) -> Vec<(FileId, Arc<Profile>)> {
    let profile = |&id: &FileId| {
        let rows = rows(&View::untracked(index), id);
        Some((id, Arc::new(Profile::read(index.document(id)?, &rows, None))))
    };
    skills.par_iter().filter_map(profile).collect()
}

pub fn rows<'a>(view: &View<'a>, id: FileId) -> Vec<&'a str> {
    let triggers = view.routes().distinct_to(id).into_iter().flat_map(|to| &to.route.triggers);
    let mut rows: Vec<&str> = triggers
        .filter(|trigger| trigger.origin != Origin::Description)
        .map(|trigger| &*trigger.text)
        .collect();

    rows.sort_unstable();
    rows.dedup();
    rows
}
