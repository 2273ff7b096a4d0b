//! One cause, such as a renamed skill, can break references in many files. That is one finding.

use super::context::FEW;
use super::context::{Context, Finding};
use crate::index::FileId;
use syntax::text::{Span, counted};

/// The other files that one cause breaks, with their places.
pub struct Elsewhere(Vec<(FileId, Vec<Span>)>);

/// `None` if an earlier file answers for this one. `broken_in` gives a file's broken references to `name`.
pub fn elsewhere(cx: &Context, name: &str, broken_in: impl Fn(FileId) -> Vec<Span>) -> Option<Elsewhere> {
    let view = cx.view;
    let files = view
        .referrers(name)
        .filter(|&file| view.copies(file)[0] == file && view.answers_for_its_references(file));
    let files = files.map(|file| view.ranked_copies(file)[0]);
    let mut broken = files.map(|file| (file, broken_in(file))).filter(|(_, spans)| !spans.is_empty());

    let mut all: Vec<_> = broken.by_ref().take(FEW + 1).collect();
    if all.len() <= FEW {
        return Some(Elsewhere(Vec::new()));
    }

    view.copies(cx.id).contains(&all.remove(0).0).then(|| Elsewhere(all.into_iter().chain(broken).collect()))
}

impl Elsewhere {
    pub fn none() -> Elsewhere {
        Elsewhere(Vec::new())
    }

    pub fn add_to(self, finding: &mut Finding) {
        if !self.0.is_empty() {
            finding.message += &format!(" The same is true of {}.", counted(self.0.len(), "other file"));
        }

        let places =
            self.0.into_iter().flat_map(|(file, spans)| spans.into_iter().map(move |span| (file, span)));
        finding.also_of(None, places, "also here");
    }
}
