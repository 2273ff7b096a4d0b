//! How much of each one's requests the other contests, less whatever would tell a model which is meant.
//!
//! The shares are averaged over the two, and a lost fixture counts twice.

use rustc_hash::FxHashMap;

use super::{Challenge, kin};
use crate::index::{FileId, View};
use syntax::text::abbreviations::written_out;
use syntax::text::stems::digests;

/// Added to a skill's count of requests, so that one of one proves less than five of five.
const DOUBT: usize = 2;
/// For a request that has a subject of its owner, which the rival lacks.
const NAMES_THE_OWNER: f32 = 0.5;
/// For a rival with a subject of its own, which the request lacks.
const NARROWER_RIVAL: f32 = 0.7;
const SERIES: f32 = 0.6;

/// `counts` has the number of each skill's requests.
pub fn of(
    view: &View,
    skills: [FileId; 2],
    evidence: &[Challenge],
    counts: &FxHashMap<FileId, usize>,
) -> f32 {
    let subjects = [0, 1].map(|at| kin::subjects_apart(view, skills[at], skills[1 - at]));
    let discount = |applies: bool, factor: f32| if applies { factor } else { 1.0 };

    let [one, other] = [0, 1].map(|at| {
        let weigh = |challenge: &Challenge| {
            let asked = digests(&written_out(&challenge.request.intent));
            challenge.weight()
                * discount(subjects[at].iter().any(|stem| asked.contains(stem)), NAMES_THE_OWNER)
        };

        let contested: f32 = evidence.iter().filter(|it| it.owner == skills[at]).map(weigh).sum();
        let all = counts.get(&skills[at]).unwrap_or(&0) + DOUBT;
        (contested / all as f32).min(1.0) * discount(!subjects[1 - at].is_empty(), NARROWER_RIVAL)
    });

    (one + other) / 2.0 * discount(view.triggers().are_a_series(skills[0], skills[1]), SERIES)
}
