//! Has git asked about the references that checks found missing, and checks those again with its answers.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use super::{Mode, Workspace};
use crate::disk::FileSystem;
use crate::disk::history::{Answers, Question};

/// Questions that can be put on any thread.
pub struct Inquiry {
    files: Arc<dyn FileSystem>,
    pub root: PathBuf,
    questions: Vec<Question>,
    answers: Answers,
}

impl Inquiry {
    /// This may take a while.
    pub fn answered(mut self) -> Inquiry {
        let questions = std::mem::take(&mut self.questions);
        self.ask(questions.into_iter());
        self
    }

    fn ask(&mut self, questions: impl Iterator<Item = Question>) {
        let mut asked = BTreeSet::new();
        let mut questions = questions.filter(|question| asked.insert(question.clone()));
        self.answers = self.files.git().and_then(|git| git.history(&self.root, &mut questions));

        // Without a history, git does not wait for the rest.
        questions.for_each(drop);
        self.questions = asked.into_iter().collect();
    }
}

impl Workspace {
    /// The first check of a tree. Git works on each question as it comes, and so is done at about the same time.
    pub(super) fn check_beside_git(&mut self) {
        let mut inquiry = self.inquiry_into(Vec::new());

        self.check_stale(&mut |questions| {
            let mut questions = questions.peekable();
            if questions.peek().is_some() {
                inquiry.ask(questions);
            }
        });

        if !inquiry.questions.is_empty() {
            self.is_history_outdated = false;
            self.learn(inquiry);
        }
    }

    /// `None` if git has answered all that the checks ask, and the disk has not changed since.
    pub fn inquiry(&mut self) -> Option<Inquiry> {
        let is_outdated = std::mem::take(&mut self.is_history_outdated);
        let is_open = |question: &&Question| is_outdated || !self.index.history.contains_key(question);

        let questions: BTreeSet<&Question> = self.findings.questions().filter(is_open).collect();
        (!questions.is_empty()).then(|| self.inquiry_into(questions.into_iter().cloned().collect()))
    }

    fn inquiry_into(&self, questions: Vec<Question>) -> Inquiry {
        Inquiry { files: self.disk().files().clone(), root: self.root().to_owned(), questions, answers: None }
    }

    /// The next update checks again whatever asked.
    pub fn learn(&mut self, Inquiry { questions, mut answers, .. }: Inquiry) {
        let asked: BTreeSet<&Question> = self.findings.questions().collect();
        self.index.history.retain(|question, _| asked.contains(question));
        self.index.lacks_history = answers.is_none();

        // Staging or committing a move changes the answers, and no file of the tree.
        self.new_folders.extend((self.mode == Mode::Live).then(|| self.index.disk.root().join(".git")));

        let mut changed = BTreeSet::new();
        for question in questions {
            let gone = answers.as_mut().and_then(|answers| answers.remove(&question));
            if self.index.history.insert(question.clone(), gone.clone()).flatten() != gone {
                changed.insert(question);
            }
        }
        self.findings.note_answers(&changed);
    }

    /// Whether a check wanted git's history, and there was none to read.
    pub fn lacks_history(&self) -> bool {
        self.index.lacks_history
    }
}
