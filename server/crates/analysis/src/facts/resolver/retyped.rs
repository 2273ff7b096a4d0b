//! Typing inside one route of a long resolver reads only an excerpt around that route.
//!
//! The excerpt is read as it was and as it is, by the ordinary reader. If swapping the one route and moving what
//! follows turns the first reading into the second, then the same is done to the whole file's facts.

use std::sync::Arc;

use super::columns::SAMPLED_ROWS;
use super::{Dialect, Resolver, Route, Word};
use crate::facts::Particulars;
use crate::facts::{Facts, Kind};
use crate::sorted::differences;
use syntax::text::lines::{line_at, line_end, line_start, next_line};
use syntax::text::{Span, WorkspacePath, pattern};

/// A resolver before an edit.
pub struct Earlier {
    pub text: Arc<str>,
    pub facts: Facts,
}

impl Earlier {
    /// The facts of `text`, the same as [`Facts::read`] gives.
    pub fn edited(mut self, file: &WorkspacePath, kind: Kind, text: &str) -> Facts {
        if self.patch(file, kind, text).is_some() {
            return self.facts;
        }

        let routes = resolver_of(&mut self.facts).map(|resolver| std::mem::take(&mut resolver.routes));
        Facts::read(file, kind, text, routes.unwrap_or_default())
    }

    /// Changes nothing if the edit may reach further than one route.
    pub fn patch(&mut self, file: &WorkspacePath, kind: Kind, text: &str) -> Option<()> {
        let edit = Edit::between(&self.text, text);
        let resolver = self.facts.resolver()?;
        let place = edit.route_in(resolver)?;
        if !edit.is_local(&self.text, text) || !is_ordinary(&self.facts) {
            return None;
        }

        let (mut excerpt, offset) = excerpt(&self.text, resolver, place)?;
        let inner = Edit { start: edit.start - offset, ..edit };
        let mut before = Facts::read(file, kind, &excerpt, Vec::new());
        excerpt.replace_range(inner.removed().range(), edit.added().slice(text));
        let mut after = Facts::read(file, kind, &excerpt, Vec::new());

        // An excerpt that gives another route than the whole file does has left out something that matters.
        let (old, new) = (resolver_of(&mut before)?, resolver_of(&mut after)?);
        let (inner_place, group) = (inner.route_in(old)?, resolver.routes[place].group);
        let in_place = |route: &Route| {
            let mut route = Route { group, ..route.clone() };
            route.move_to(route.span.shifted(offset));
            route
        };
        if in_place(&old.routes[inner_place]) != resolver.routes[place] {
            return None;
        }

        let (old_words, new_words) = (std::mem::take(&mut old.words), std::mem::take(&mut new.words));
        let route =
            new.routes.get(inner_place).filter(|it| it.group == old.routes[inner_place].group)?.clone();
        inner.apply(&mut before, inner_place, route.clone());
        if !is_ordinary(&after) || !agree(&before, &after) {
            return None;
        }

        edit.apply(&mut self.facts, place, in_place(&route));
        replace_words(&mut resolver_of(&mut self.facts)?.words, &old_words, &new_words);
        Some(())
    }
}

#[derive(Clone, Copy)]
struct Edit {
    start: usize,
    old_length: usize,
    new_length: usize,
}

impl Edit {
    fn between(old: &str, new: &str) -> Edit {
        let (a, b) = (old.as_bytes(), new.as_bytes());
        let start = old.floor_char_boundary(shared(a.chunks(64).zip(b.chunks(64)), |bytes| bytes.iter()));

        let (a, b) = (&a[start..], &b[start..]);
        let tail = shared(a.rchunks(64).zip(b.rchunks(64)), |bytes| bytes.iter().rev());
        let tail = old.len() - old.ceil_char_boundary(old.len() - tail);
        Edit { start, old_length: a.len() - tail, new_length: b.len() - tail }
    }

    fn removed(self) -> Span {
        Span::new(self.start, self.start + self.old_length)
    }

    fn added(self) -> Span {
        Span::new(self.start, self.start + self.new_length)
    }

    /// The position of the route that holds all of the edit, if there is just one.
    fn route_in(self, resolver: &Resolver) -> Option<usize> {
        let removed = self.removed();
        let mut touched = resolver.routes.iter().enumerate().filter(|(_, route)| route.span.touches(removed));
        let (place, route) = touched.next().filter(|_| touched.next().is_none())?;
        (route.span.start() <= removed.start() && removed.end() <= route.span.end()).then_some(place)
    }

    /// Whether it stays on one line, and leaves alone whatever can change how distant lines are read.
    fn is_local(self, old: &str, new: &str) -> bool {
        let before = line_shape(old, self.removed());
        before.is_some() && before == line_shape(new, self.added())
    }

    /// Puts `route` in its place, and moves all that comes after the edit.
    fn apply(self, facts: &mut Facts, place: usize, route: Route) {
        let Particulars::Resolver(resolver, _) = &mut facts.particulars else { return };
        let end = self.removed().end();
        let moved = |at: usize| if at >= end { at + self.new_length - self.old_length } else { at };
        let moved = |span: Span| Span::new(moved(span.start()), moved(span.end()));

        for later in resolver.routes.iter_mut().filter(|route| route.span.start() > end) {
            later.move_to(moved(later.span));
        }
        resolver.routes[place] = route;

        let groups = resolver.groups.iter_mut().map(|group| &mut group.span);
        let suppressions = facts.suppressions.iter_mut().map(|suppression| &mut suppression.covers);
        for span in groups.chain(suppressions).chain(&mut facts.stubs).chain(facts.references.spans_mut()) {
            *span = moved(*span);
        }
    }
}

/// The indentation and first character of the line that holds `span`, then its runs of backticks, since a lone one
/// pairs with one in a later row. `None` for a line with a mark that reaches further.
fn line_shape(text: &str, span: Span) -> Option<Vec<&str>> {
    let far_reaching = pattern!(
        r"(?x)
          ^[\s>]*\# | ``` | ~~~ | <<<< | available_skills | skillsight:
        | \]: | &\w                                                  # a link's definition, a YAML anchor
        | [:：][*\s]*$                                               # a lead-in, which can excuse a whole list
        | <[!?] | --> | [?\]]> | (?i:</?(?:pre|script|style|textarea)) # HTML that runs past blank lines
        "
    );
    let line = line_at(text, span.start());
    let is_underline = |line: Span| pattern!(r"^[\s>]*[-=]+\s*$").is_match(line.slice(text));
    let is_in_heading = is_underline(line) || is_underline(line_at(text, next_line(text, line.end())));
    if span.end() > line.end() || is_in_heading || far_reaching.is_match(line.slice(text)) {
        return None;
    }

    let parts = pattern!(r"^[\s>]*[^`\\]?|\\?`+").find_iter(line.slice(text));
    Some(parts.map(|part| part.as_str()).collect())
}

/// How many bytes two texts share before they part. Whole chunks are far quicker to compare than bytes.
fn shared<'a, Bytes: Iterator<Item = &'a u8>>(
    chunks: impl Iterator<Item = (&'a [u8], &'a [u8])>,
    in_order: fn(&'a [u8]) -> Bytes,
) -> usize {
    let mut count = 0;
    for (a, b) in chunks {
        if a != b {
            return count + in_order(a).zip(in_order(b)).take_while(|(a, b)| a == b).count();
        }
        count += a.len();
    }
    count
}

/// The first routes of a route's group, its neighbours and the group's end. Also how far it has moved up.
fn excerpt(text: &str, resolver: &Resolver, place: usize) -> Option<(String, usize)> {
    let (routes, route) = (&resolver.routes, &resolver.routes[place]);
    let is_fellow = |other: &&Route| other.group == route.group;
    let first = place - routes[..place].iter().rev().take_while(is_fellow).count();
    let last = place + routes[place + 1..].iter().take_while(is_fellow).count();

    let group = &resolver.groups[route.group];
    let whole = match group.dialect {
        Dialect::YamlList | Dialect::YamlMap | Dialect::SkillRules => Span::new(0, text.len()),
        // Such a route's digest does not show whether a heading above makes it exempt.
        Dialect::List | Dialect::Prose if place == first => return None,
        _ => {
            let later = routes.iter().map(|other| other.span).filter(|span| span.start() > route.span.end());
            let end = later.min().map_or(text.len(), Span::end).max(group.span.end());
            Span::new(line_start(text, group.span.start()), line_end(text, end))
        }
    };

    // A cut from the start of one route to the start of another leaves the commas and the indentation right.
    let start_of = |place: usize| routes[place].span.start();
    let cut = |from: usize, to: usize| Span::new(start_of(from.min(to)), start_of(to));
    let past_head = first + if group.dialect == Dialect::Table { SAMPLED_ROWS } else { 1 };
    let above = cut(past_head, place.saturating_sub(1).max(first));
    let below = cut((place + 2).max(past_head), last);

    let kept = [whole.start()..above.start(), above.end()..below.start(), below.end()..whole.end()];
    let excerpt = kept.into_iter().map(|range| text.get(range)).collect::<Option<String>>()?;
    Some((excerpt, whole.start() + above.range().len()))
}

/// Whether it has only what [`Edit::apply`] moves.
fn is_ordinary(facts: &Facts) -> bool {
    facts.limit.is_none() && facts.filing().is_none() && facts.conflicts.is_empty()
}

fn resolver_of(facts: &mut Facts) -> Option<&mut Resolver> {
    if let Particulars::Resolver(resolver, _) = &mut facts.particulars { Some(resolver) } else { None }
}

fn agree(a: &Facts, b: &Facts) -> bool {
    (a.resolver(), &a.references, &a.suppressions, &a.stubs)
        == (b.resolver(), &b.references, &b.suppressions, &b.stubs)
}

fn replace_words(words: &mut Vec<Word>, old: &[Word], new: &[Word]) {
    differences(old, new, |&word, is_new| match words.binary_search(&word) {
        Ok(at) | Err(at) if is_new => words.insert(at, word),
        Ok(at) => _ = words.remove(at),
        Err(_) => {}
    });
}
