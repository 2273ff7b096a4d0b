//! One cause, such as a renamed skill, can break references in many files. That is one finding.

use super::context::FEW;
use super::context::{Context, Finding};
use crate::index::FileId;
use syntax::text::{Span, counted};

const MAX_PLACES: usize = 100;

/// The other files that one cause breaks, with their places.
pub struct Elsewhere(Vec<(FileId, Vec<Span>)>);

/// `None` if an earlier file answers for this one. `broken_in` gives a file's broken references to `name`.
pub fn elsewhere(cx: &Context, name: &str, broken_in: impl Fn(FileId) -> Vec<Span>) -> Option<Elsewhere> {
    let view = cx.view;
    let files = view
        .referrers(name)
        .filter(|&file| view.copies(file)[0] == file && view.answers_for_its_references(file));
    let mut broken = files.map(|file| (file, broken_in(file))).filter(|(_, spans)| !spans.is_empty());

    let mut all: Vec<_> = broken.by_ref().take(FEW + 1).collect();
    if all.len() <= FEW {
        return Some(Elsewhere(Vec::new()));
    }

    view.copies(cx.id)
        .contains(&all.remove(0).0)
        .then(|| Elsewhere(all.into_iter().chain(broken).take(MAX_PLACES).collect()))
}

impl Elsewhere {
    pub fn none() -> Elsewhere {
        Elsewhere(Vec::new())
    }

    pub fn add_to(self, finding: &mut Finding) {
        if !self.0.is_empty() {
            let count = counted(self.0.len(), "other file");
            finding.message += &format!(
                " The same is true of {count}{}.",
                if self.0.len() == MAX_PLACES { " or more" } else { "" }
            );
        }

        for (file, spans) in self.0 {
            finding.see_all(spans.into_iter().take(3).map(|span| (file, span)), "also here");
        }
    }
}
