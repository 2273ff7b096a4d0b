//! A finding may stand for several faults: one cause at many places, or many problems at one place. Each fault is
//! known by itself, so that a baseline hides exactly those that it recorded.

use super::Finding;
use crate::index::{FileId, View};
use syntax::text::{Span, WorkspacePath, WorkspacePathBuf};

/// One problem at one place.
#[derive(Clone, Debug)]
pub struct Fault {
    pub place: Place,
    /// Tells apart what one rule can say of one text. Baselines keep its hash, so it must never be reworded.
    pub problem: Box<str>,
    pub skill: Option<FileId>,
    /// The other side of a conflict.
    pub rival: Option<FileId>,
}

#[derive(Clone, Debug)]
pub enum Place {
    Text(FileId, Span),
    Folder(WorkspacePathBuf),
}

/// What a rule has said of a finding's faults. With nothing said, there is one, at the underlined text.
#[derive(Clone, Debug, Default)]
pub(super) struct Faults {
    problems: Vec<Box<str>>,
    rivals: Vec<FileId>,
    folder: Option<WorkspacePathBuf>,
    /// Those at other places.
    pub others: Vec<Fault>,
}

impl Finding {
    pub fn faults(&self) -> Vec<Fault> {
        let Faults { problems, rivals, folder, others } = &self.faults;
        let place = folder.clone().map_or(Place::Text(self.file, self.span), Place::Folder);
        let own = |problem: &str, rival| Fault {
            place: place.clone(),
            problem: problem.into(),
            skill: self.skill,
            rival,
        };

        let mut all: Vec<Fault> = problems.iter().map(|problem| own(problem, None)).collect();
        all.extend(rivals.iter().map(|&rival| own("", Some(rival))));
        if all.is_empty() {
            all.push(own("", None));
        }
        all.extend(others.iter().cloned());
        all
    }

    /// The files that it has a fault in.
    pub fn files(&self) -> impl Iterator<Item = FileId> {
        let others = self.faults.others.iter().filter_map(|fault| match fault.place {
            Place::Text(file, _) => Some(file),
            Place::Folder(_) => None,
        });
        [self.file].into_iter().chain(others)
    }

    /// Names the problem, where the rule could have another with the same text. Each call adds a fault.
    pub(super) fn because(&mut self, problem: impl Into<Box<str>>) -> &mut Self {
        self.faults.problems.push(problem.into());
        self
    }

    /// For a conflict that a skill can join without getting a new finding of its own.
    pub(super) fn against(&mut self, rivals: impl IntoIterator<Item = FileId>) -> &mut Self {
        self.faults.rivals.extend(rivals);
        self
    }

    /// The fault is the whole folder's, and the underlined text is only somewhere to show it.
    pub(super) fn of_folder(&mut self, folder: &WorkspacePath) -> &mut Self {
        self.faults.folder = Some(folder.into());
        self
    }

    /// Other places with the problem that was named last. Give all of them, each with the span that a finding of
    /// its own would have.
    pub(super) fn also(
        &mut self,
        places: impl IntoIterator<Item = (FileId, Span)>,
        message: &str,
    ) -> &mut Self {
        self.also_of(self.skill, places, message)
    }

    pub(super) fn also_of(
        &mut self,
        skill: Option<FileId>,
        places: impl IntoIterator<Item = (FileId, Span)>,
        message: &str,
    ) -> &mut Self {
        let places: Vec<_> = places.into_iter().collect();
        let problem = self.faults.problems.last().cloned().unwrap_or_default();
        self.faults.others.extend(places.iter().map(|&(file, span)| Fault {
            place: Place::Text(file, span),
            problem: problem.clone(),
            skill,
            rival: None,
        }));

        // A place may have several problems.
        let shown: Vec<_> = self.related.iter().map(|related| (related.file, related.span)).collect();
        self.see_all(places.into_iter().filter(|place| !shown.contains(place)), message)
    }
}

impl Place {
    pub fn path<'a>(&'a self, view: &View<'a>) -> &'a WorkspacePath {
        match self {
            Place::Text(file, _) => view.path(*file),
            Place::Folder(folder) => folder,
        }
    }
}
