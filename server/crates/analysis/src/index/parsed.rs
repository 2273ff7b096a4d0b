//! What has been made of files that many checks ask about, kept until they change.

use std::collections::BTreeMap;
use std::ops::Bound;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use syntax::text::{WorkspacePath, WorkspacePathBuf};

/// A thread that wants a file waits for the one that is reading it, and for no other.
type Slot<T> = Arc<OnceLock<Option<Arc<T>>>>;

pub(super) struct Parsed<T>(Mutex<BTreeMap<WorkspacePathBuf, Slot<T>>>);

impl<T> Default for Parsed<T> {
    fn default() -> Self {
        Parsed(Mutex::default())
    }
}

impl<T> Parsed<T> {
    pub fn get(&self, file: &WorkspacePath, read: impl FnOnce() -> Option<T>) -> Option<Arc<T>> {
        let slot =
            self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(file.into()).or_default().clone();
        slot.get_or_init(|| read().map(Arc::new)).clone()
    }

    pub fn forget_within(&mut self, path: &WorkspacePath) {
        let all = self.0.get_mut().unwrap_or_else(PoisonError::into_inner);
        let from_it = all.range::<WorkspacePath, _>((Bound::Included(path), Bound::Unbounded));
        let alike = from_it.map(|(file, _)| file).take_while(|file| file.starts_with(path.as_str()));

        for file in Vec::from_iter(alike.filter(|file| file.is_within(path)).cloned()) {
            all.remove(&file);
        }
    }
}
