//! A choice that a whole catalog makes, such as a scheme for names, is one finding.

use super::context::{Context, Finding};
use crate::index::FileId;
use syntax::text::{Span, counted};

/// The first skills stand for the catalog, so that no skill's check has to read all the others.
const SAMPLE: usize = 12;
const LEAST: usize = 5;

pub struct Followers(Vec<(FileId, Span)>);

/// `None` if an earlier skill answers for this one. `does_the_same` gives the place where a skill makes its choice.
pub fn followers(cx: &Context, does_the_same: impl Fn(FileId) -> Option<Span>) -> Option<Followers> {
    let view = cx.view;
    let answers = |&id: &FileId| view.standing(id).is_live() && view.ranked_copies(id)[0] == id;
    let members = || view.members(cx.document.catalog());
    let place = |id| Some((id, does_the_same(id)?));

    let size = members().take(SAMPLE).count();
    let alike: Vec<_> = members().take(SAMPLE).filter(answers).filter_map(place).collect();
    if alike.len() < LEAST || alike.len() * 2 <= size || !answers(&cx.id) {
        return Some(Followers(Vec::new()));
    }

    (alike[0].0 == cx.id).then(|| Followers(members().filter(answers).filter_map(place).skip(1).collect()))
}

impl Followers {
    pub fn add_to(self, finding: &mut Finding) {
        if !self.0.is_empty() {
            finding.message +=
                &format!(" The same is true of {} here.", counted(self.0.len(), "other skill"));
        }
        finding.also(self.0, "so does this one");
    }
}
