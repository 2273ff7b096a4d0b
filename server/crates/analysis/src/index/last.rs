//! Keeps an answer about the last file that was asked about. Several rules ask the same of a file in turn.

use std::cell::RefCell;

use super::FileId;

pub(super) struct Last<Answer>(RefCell<Option<(FileId, Answer)>>);

impl<Answer> Default for Last<Answer> {
    fn default() -> Self {
        Last(RefCell::new(None))
    }
}

impl<Answer: Clone> Last<Answer> {
    /// `work_out` may itself ask about other files.
    pub fn about(&self, file: FileId, work_out: impl FnOnce() -> Answer) -> Answer {
        if let Some((_, answer)) = self.0.borrow().as_ref().filter(|(last, _)| *last == file) {
            return answer.clone();
        }

        let answer = work_out();
        self.0.replace(Some((file, answer.clone())));
        answer
    }
}
