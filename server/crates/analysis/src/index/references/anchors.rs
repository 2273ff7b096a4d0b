//! Whether a link's `#part` matches a heading.

use std::sync::Arc;

use super::{Doubt, Evidence, Followed, Referrer, Target, Verdict};
use crate::facts::anchors::Anchors;
use crate::facts::references::{Form, Reference, References};
use crate::facts::resolver::lists::item_text;
use syntax::text::lines::line_at;
use syntax::text::spelling::{near_miss, nearest};
use syntax::text::{Span, path};

/// Each page is read from the disk.
const MAX_PAGES: usize = 50;
/// Each guess compares an anchor with every heading.
const MAX_GUESSES: usize = 100;

impl<'a> Referrer<'_, 'a> {
    /// Those into one page stand together.
    pub fn followed_anchors(&self) -> Vec<Followed<'a>> {
        self.stored().map_or(Vec::new(), |references| self.follow_anchors(references))
    }

    pub(super) fn follow_anchors<'r>(&self, references: &'r References) -> Vec<Followed<'r>> {
        let follow = |links: &[&'r Reference]| {
            let mut guesses = 0..MAX_GUESSES;
            self.follow_into_page(links, |part, known| guesses.next().and_then(|_| guess(part, known)))
        };

        let anchors = by_page(references);
        anchors
            .chunk_by(|a, b| a.qualifier == b.qualifier)
            .take(MAX_PAGES)
            .filter_map(follow)
            .flatten()
            .collect()
    }

    /// The dead links into the page that the one at `span` leads to. Each has the heading that it is a slip for,
    /// up to the first that is none.
    pub fn anchor_slips(&self, span: Span) -> Vec<(Span, Option<Box<str>>)> {
        let anchors = self.stored().map_or(Vec::new(), by_page);
        let mut pages = anchors.chunk_by(|a, b| a.qualifier == b.qualifier);
        let Some(links) = pages.find(|links| links.iter().any(|link| link.span == span)) else {
            return Vec::new();
        };

        let mut are_slips = true;
        let followed = self.follow_into_page(links, |part, known| {
            let slip = are_slips.then(|| near_miss(part, known.iter().map(String::as_str)))?;
            are_slips = slip.is_some();
            Some(Evidence::NearHeading(slip?.into(), true))
        });

        let dead = followed.into_iter().flatten().filter_map(|link| match link.verdict {
            Verdict::Missing(Evidence::NearHeading(anchor, _)) => Some((link.reference.span, Some(anchor))),
            Verdict::Missing(_) => Some((link.reference.span, None)),
            _ => None,
        });
        dead.collect()
    }

    /// `None` if the page is not there, which its own reference says.
    fn follow_into_page<'r>(
        &self,
        links: &[&'r Reference],
        mut guess: impl FnMut(&str, &[String]) -> Option<Evidence>,
    ) -> Option<Vec<Followed<'r>>> {
        let page = match &links[0].qualifier {
            Some(written) => self.view.as_stored(&self.file.parent().join(written)?).into_owned(),
            None if self.indexed.is_some_and(|(_, document)| document.facts.are_own_anchors_sound) => {
                return Some(
                    links.iter().map(|link| Followed::new(link, Verdict::Found(Target::Heading))).collect(),
                );
            }
            None => self.file.to_owned(),
        };
        let text = self.view.text(&page).filter(|text| path::link_target(text).is_none())?;

        let read = || Arc::new(Anchors::of_headings(&text));
        let document = self.view.document_at(&page).and_then(|id| self.view.document(id));
        let mut known = document.map_or_else(read, |document| document.anchors.get_or_init(read).clone());

        // Most links are to a heading, and then the page need not be searched for other anchors.
        if links.iter().any(|link| !known.has(&link.text)) {
            known = Arc::new(Arc::unwrap_or_clone(known).with_written(&text));
        }

        let is_dead = |link: &Reference| !known.has(&link.text);
        let dead: Vec<_> = links.iter().filter(|link| is_dead(link)).collect();

        // A page that was copied from a website keeps that site's own anchors.
        let mut item = Span::at(0);
        let is_in_contents = |link: &&&Reference| {
            // The links are in order, so a line that holds thousands is found only once.
            link.span.start() < item.end() || {
                item = line_at(&text, link.span.start());
                item_text(item.slice(&text)).is_some()
            }
        };
        let is_copied = !self.is_skill()
            && page == *self.file
            && (2 * dead.len() > links.len() || !dead.iter().all(is_in_contents));

        let follow = |link: &&'r Reference| {
            let verdict = match is_dead(link) {
                false => Verdict::Found(Target::Heading),
                true if self.owner().is_none() => Verdict::Unknown(Doubt::Project),
                true if is_copied => Verdict::Unknown(Doubt::CopiedPage),
                true => Verdict::Missing(guess(&link.text, &known.all).unwrap_or(Evidence::Form)),
            };
            Followed::new(link, verdict)
        };
        Some(links.iter().map(follow).collect())
    }
}

fn by_page(references: &References) -> Vec<&Reference> {
    let mut anchors: Vec<&Reference> = references.all.iter().filter(|it| it.form == Form::Anchor).collect();
    anchors.sort_by_key(|anchor| (&anchor.qualifier, anchor.span));
    anchors
}

fn guess(part: &str, known: &[String]) -> Option<Evidence> {
    let slip = near_miss(part, known.iter().map(String::as_str));
    let closest = slip.or_else(|| nearest(part, known.iter().map(String::as_str)))?;
    Some(Evidence::NearHeading(closest.into(), slip.is_some()))
}
