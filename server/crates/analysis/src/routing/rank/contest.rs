//! The skills that come near the one that a request is meant for.

use super::request::Request;
use super::tally::Tally;
use super::{Ranked, Ranker, Ranking, Search};

const MAX_LEADERS: usize = 6;

pub struct Entry<'a> {
    pub intent: &'a str,
    /// The position, among those ranked, of the skill that should win.
    pub favourite: Option<usize>,
    /// The share of the favourite's score from which a skill is near.
    pub near: f32,
    pub is_in_any_order: bool,
    pub search: Search,
}

pub struct Contest<K> {
    /// 0 if it shares no word with the request.
    pub favourite_score: f32,
    /// The first few of those that are near, best first. The favourite may be among them.
    pub leaders: Vec<Ranked<K>>,
}

impl<K: Copy> Contest<K> {
    pub(super) fn new(ranker: &Ranker<K>, tally: &Tally, entry: &Entry) -> Contest<K> {
        let request = Request::read(entry.intent);
        let request = if entry.is_in_any_order { request.in_any_order() } else { request };
        let mut ranking = Ranking::unscored(ranker, tally, request);

        let favourite_score = entry.favourite.and_then(|at| ranking.score_of(at as u32)).unwrap_or(0.0);
        ranking.score_from(favourite_score * entry.near, entry.search);
        Contest { favourite_score, leaders: ranking.first(MAX_LEADERS) }
    }
}
