//! Work on sorted slices.

/// Calls `visit` with each item that only one of two sorted slices has, and whether that is the new one.
pub fn differences<T: Ord>(old: &[T], new: &[T], mut visit: impl FnMut(&T, bool)) {
    let mut old = old.iter().peekable();
    for item in new {
        while let Some(gone) = old.next_if(|old| *old < item) {
            visit(gone, false);
        }
        if old.next_if(|old| *old == item).is_none() {
            visit(item, true);
        }
    }

    old.for_each(|gone| visit(gone, false));
}
