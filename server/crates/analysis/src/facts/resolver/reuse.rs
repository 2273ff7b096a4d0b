//! When an edit makes us read a whole Markdown resolver again, the entries that are as they were keep their routes.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::markdown::Reader;
use super::{Route, Word};
use syntax::text::Span;

/// How many routes may be deleted at once before those after them are no longer recognised.
const LOOKAHEAD: usize = 256;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Notes {
    words: Box<[Word]>,
    foreign: Box<[Box<str>]>,
    /// From the start of the route.
    taken: Box<[Span]>,
}

/// The digests of the routes from before an edit. Typing keeps their order, so each is sought just after the last.
#[derive(Debug, Default)]
pub struct Recall {
    digests: Vec<u64>,
    next: usize,
}

impl Recall {
    pub fn of(routes: &[Route]) -> Recall {
        Recall { digests: routes.iter().map(|route| route.digest).collect(), next: 0 }
    }

    /// The route's old position. None is given twice.
    pub fn find(&mut self, digest: u64) -> Option<usize> {
        self.next += self.digests[self.next..].iter().take(LOOKAHEAD).position(|&old| old == digest)? + 1;
        Some(self.next - 1)
    }
}

pub(super) struct EarlierRoutes {
    routes: Vec<Route>,
    recall: Recall,
}

impl EarlierRoutes {
    pub fn new(routes: Vec<Route>) -> EarlierRoutes {
        EarlierRoutes { recall: Recall::of(&routes), routes }
    }
}

impl Reader<'_> {
    /// The route that is all of `entry`. `seed` must cover whatever else `read` goes by.
    pub(super) fn read_once(
        &mut self,
        entry: Span,
        seed: u64,
        read: impl FnOnce(&mut Self) -> Option<Route>,
    ) -> Option<Route> {
        let digest = xxh3_64_with_seed(entry.slice(self.prose).as_bytes(), seed);
        if let Some(at) = self.earlier.recall.find(digest) {
            let mut route = std::mem::take(&mut self.earlier.routes[at]);
            route.move_to(entry);
            if let Some(notes) = &route.notes {
                self.resolver.words.extend_from_slice(&notes.words);
                self.resolver.foreign.extend_from_slice(&notes.foreign);
                self.taken.extend(notes.taken.iter().map(|span| span.shifted(entry.start())));
            }
            return Some(route);
        }

        let (words, foreign, taken) =
            (self.resolver.words.len(), self.resolver.foreign.len(), self.taken.len());
        let route = read(self)?;

        let (words, foreign, taken) =
            (&self.resolver.words[words..], &self.resolver.foreign[foreign..], &self.taken[taken..]);
        let inside = |span: &Span| Span::new(span.start() - entry.start(), span.end() - entry.start());
        let notes = (words.len() + foreign.len() + taken.len() > 0).then(|| {
            Box::new(Notes {
                words: words.into(),
                foreign: foreign.into(),
                taken: taken.iter().map(inside).collect(),
            })
        });
        Some(Route { digest, notes, ..route })
    }
}

impl Route {
    /// For a route that is read anew each time: its digest covers what linking it goes by.
    pub(super) fn digested(self) -> Route {
        let mix = |digest, kind: u64, text: &str| xxh3_64_with_seed(text.as_bytes(), digest ^ kind);
        let targets = self.targets.iter().fold(u64::MAX, |digest, target| {
            let named = mix(digest, target.form as u64, &target.text);
            target.namespace.as_ref().map_or(named, |namespace| mix(named, 1 << 8, namespace))
        });

        let digest = (self.triggers.iter())
            .fold(targets, |digest, trigger| mix(digest, 1 << 16 | trigger.origin as u64, &trigger.text));
        Route { digest, ..self }
    }

    pub(super) fn move_to(&mut self, entry: Span) {
        let old = std::mem::replace(&mut self.span, entry).start();
        if old == entry.start() {
            return;
        }

        let targets = self.targets.iter_mut().flat_map(|target| [&mut target.span, &mut target.outer]);
        for span in targets.chain(self.triggers.iter_mut().map(|trigger| &mut trigger.span)) {
            *span = Span::new(span.start() - old + entry.start(), span.end() - old + entry.start());
        }
    }
}
