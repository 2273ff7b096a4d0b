//! A file system that notes every question put to it.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::digest;
use super::look::{self, Answer, Ask, Look};
use super::stamp::Stamp;
use analysis::disk::git::{Git, Settings, Tracked};
use analysis::disk::history::{Answers, Question};
use analysis::disk::{EntryKind, FileSystem, Metadata, ReadError};

pub struct Witness {
    files: Arc<dyn FileSystem>,
    /// `None` once there is a question that could not be put again.
    looks: Mutex<Option<Vec<Look<'static>>>>,
}

impl Witness {
    pub fn over(files: Arc<dyn FileSystem>) -> Arc<Witness> {
        Arc::new(Witness { files, looks: Mutex::new(Some(Vec::new())) })
    }

    /// A question that got two answers stays twice, so that what changed during a check leads to another.
    pub(super) fn take_looks(&self) -> Option<Vec<Look<'static>>> {
        let mut looks = self.looks.lock().ok()?.take()?;

        // Any order will do that brings equal ones together, and paths are slow to compare.
        looks.sort_by_cached_key(|look| (digest(&look.subject), look.ask, look.answer));
        looks.dedup();
        Some(looks)
    }

    fn note<T>(
        &self,
        (ask, subject, detail): (Ask, &Path, String),
        put: impl FnOnce() -> T,
        answer_of: fn(&T) -> Answer,
    ) -> T {
        let stamp = ask.stamp(subject);
        let found = put();
        self.keep((ask, subject, detail), stamp, answer_of(&found));
        found
    }

    /// `stamp` was taken before the question was put.
    fn keep(&self, (ask, subject, detail): (Ask, &Path, String), stamp: Stamp, answer: Answer) {
        let look = subject.to_str().map(|subject| Look {
            subject: subject.to_owned().into(),
            ask,
            detail: detail.into(),
            answer: answer.digest,
            stamp: stamp.filter(|_| answer.is_lasting),
        });
        if let Ok(mut looks) = self.looks.lock() {
            match (&mut *looks, look) {
                (Some(looks), Some(look)) => looks.push(look),
                (looks, _) => *looks = None,
            }
        }
    }

    fn ask_git<T: Default>(&self, put: impl FnOnce(&dyn Git) -> T) -> T {
        self.files.git().map(put).unwrap_or_default()
    }
}

fn about(ask: Ask, subject: &Path) -> (Ask, &Path, String) {
    (ask, subject, String::new())
}

impl FileSystem for Witness {
    fn entries(&self, folder: &Path) -> io::Result<Vec<(OsString, EntryKind)>> {
        self.note(about(Ask::Entries, folder), || self.files.entries(folder), Answer::of_entries)
    }

    fn kind_at(&self, path: &Path) -> Option<EntryKind> {
        self.note(about(Ask::KindAt, path), || self.files.kind_at(path), Answer::of)
    }

    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        self.note(about(Ask::Metadata, path), || self.files.metadata(path), Answer::of_result)
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        self.note(about(Ask::Canonicalize, path), || self.files.canonicalize(path), Answer::of_result)
    }

    fn read_link(&self, link: &Path) -> io::Result<PathBuf> {
        self.note(about(Ask::ReadLink, link), || self.files.read_link(link), Answer::of_result)
    }

    fn read_start(&self, file: &Path, limit: usize) -> Result<Vec<u8>, ReadError> {
        let question = (Ask::ReadStart, file, limit.to_string());
        self.note(question, || self.files.read_start(file, limit), Answer::of_bytes)
    }

    fn git(&self) -> Option<&dyn Git> {
        self.files.git().and(Some(self))
    }
}

impl Git for Witness {
    fn is_top(&self, folder: &Path) -> bool {
        self.note(about(Ask::IsTop, folder), || self.ask_git(|git| git.is_top(folder)), Answer::of)
    }

    fn main_checkout(&self, top: &Path) -> Option<PathBuf> {
        self.note(about(Ask::MainCheckout, top), || self.ask_git(|git| git.main_checkout(top)), Answer::of)
    }

    fn settings(&self, top: &Path) -> Settings {
        self.note(about(Ask::Settings, top), || self.ask_git(|git| git.settings(top)), Answer::of)
    }

    fn tracked(&self, top: &Path) -> Arc<Tracked> {
        self.note(about(Ask::Tracked, top), || self.ask_git(|git| git.tracked(top)), Answer::of)
    }

    fn history(&self, root: &Path, questions: &mut dyn Iterator<Item = Question>) -> Answers {
        let stamp = Ask::History.stamp(root);
        let mut asked = Vec::new();
        let answers = self
            .ask_git(|git| git.history(root, &mut (&mut *questions).inspect(|it| asked.push(it.clone()))));

        asked.extend(questions);
        asked.sort_unstable();
        self.keep((Ask::History, root, look::detail_of(&asked)), stamp, Answer::of_history(&answers));
        answers
    }
}
