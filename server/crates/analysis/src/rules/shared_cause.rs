//! One cause, such as a renamed skill, can break references in many files. That is one finding.

use super::context::FEW;
use super::context::{Context, Finding};
use crate::index::FileId;
use crate::index::references::Followed;
use syntax::text::{Span, counted};

/// The other places that one cause breaks.
#[derive(Default)]
pub struct Elsewhere {
    here: Vec<Span>,
    files: Vec<(FileId, Vec<Span>)>,
}

/// `None` if an earlier file answers for this one. `broken_in` gives a file's broken references to `name`.
pub fn elsewhere(cx: &Context, name: &str, broken_in: impl Fn(FileId) -> Vec<Span>) -> Option<Elsewhere> {
    let view = cx.view;
    let files =
        view.referrers(name).filter(|&file| view.copies(file)[0] == file && view.referrer(file).is_checked());
    let files = files.map(|file| view.ranked_copies(file)[0]);
    let mut broken = files.map(|file| (file, broken_in(file))).filter(|(_, spans)| !spans.is_empty());

    let mut all: Vec<_> = broken.by_ref().take(FEW + 1).collect();
    if all.len() <= FEW {
        return Some(Elsewhere::default());
    }

    view.copies(cx.id)
        .contains(&all.remove(0).0)
        .then(|| Elsewhere { here: Vec::new(), files: all.into_iter().chain(broken).collect() })
}

/// The file's missing names that `is_wanted`, each with its later mentions and the other files that have it.
pub fn missing_names<'a>(
    cx: &Context<'a>,
    is_wanted: impl Fn(FileId, &Followed) -> bool,
) -> Vec<(Followed<'a>, Elsewhere)> {
    let view = cx.view;
    let missing_in = |file| {
        let mut names = view.referrer(file).followed_names();
        names.retain(|name| name.is_missing() && is_wanted(file, name));
        names.sort_by(|a, b| {
            (&a.reference.text, a.reference.span).cmp(&(&b.reference.text, b.reference.span))
        });
        names.dedup_by_key(|name| name.reference.span);
        names
    };

    if cx.document.facts.references.names().next().is_none() || !view.referrer(cx.id).is_checked() {
        return Vec::new();
    }
    let missing = missing_in(cx.id);

    let with_others = |mentions: &[Followed<'a>]| {
        let name = &mentions[0].reference.text;
        let spans = |all: &[Followed]| {
            all.iter().filter(|it| it.reference.text == *name).map(|it| it.reference.span).collect()
        };

        let elsewhere = elsewhere(cx, name, |file| spans(&missing_in(file)))?;
        Some((mentions[0].clone(), Elsewhere { here: spans(&mentions[1..]), ..elsewhere }))
    };
    missing.chunk_by(|a, b| a.reference.text == b.reference.text).filter_map(with_others).collect()
}

impl Elsewhere {
    pub fn add_to(self, finding: &mut Finding) {
        if !self.files.is_empty() {
            finding.message += &format!(" The same is true of {}.", counted(self.files.len(), "other file"));
        }

        let places =
            self.files.into_iter().flat_map(|(file, spans)| spans.into_iter().map(move |span| (file, span)));
        let file = finding.file;
        finding.also(self.here.into_iter().map(|span| (file, span)), "also here");
        finding.also_of(None, places, "also here");
    }
}
