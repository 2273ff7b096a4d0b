//! Corrections that no skill was at work for, and which of them tell of the same failure.

use super::cues;
use crate::ledger::Correction;
use analysis::index::{FileId, View};
use syntax::text::phrase::normalize;
use syntax::text::{pattern, stems};

const MAX_LONE: usize = 200;

/// One failure, in the order in which it was heard of. It has one correction for each conversation.
pub(super) struct Failure {
    pub corrections: Vec<Correction>,
    /// Of the first. Comparing with that alone keeps a chain of likenesses from joining unlike things.
    gist: Gist,
}

struct Gist {
    request: Vec<u32>,
    complaint: Vec<u32>,
}

impl Failure {
    pub fn recurs(&self) -> bool {
        self.corrections.len() > 1
    }

    /// The skill whose name and description speak of the first request, although the agent did not load it.
    pub fn described_by(&self, view: &View) -> Option<FileId> {
        let request = &self.gist.request;
        let overlaps = view.skills().filter_map(|id| {
            let (document, skill) = view.skill(id).filter(|(document, _)| !document.is_outside())?;
            let about = stems::digests(&format!("{} {}", document.folder_name, skill.description()));
            Some((stems::shared(request, &about), id))
        });

        let (shared, id) = overlaps.max_by_key(|&(shared, id)| (shared, std::cmp::Reverse(view.path(id))))?;
        (shared >= 2 && shared * 2 >= request.len()).then(|| view.ranked_copies(id)[0])
    }
}

/// The oldest of those that never recurred are forgotten.
pub(super) fn group(corrections: impl Iterator<Item = Correction>) -> Vec<Failure> {
    let mut failures: Vec<Failure> = Vec::new();
    for correction in corrections {
        let gist = Gist { request: subject(&correction.request), complaint: subject(&correction.complaint) };
        let mut known = failures.iter().flat_map(|failure| &failure.corrections);
        if gist.request.is_empty() || known.any(|known| is_copy(known, &correction)) {
            continue;
        }

        let Some(same) = failures.iter_mut().find(|failure| failure.gist.is_like(&gist)) else {
            failures.push(Failure { corrections: vec![correction], gist });
            continue;
        };

        let is_news = |known: &Correction| known.evidence.conversation != correction.evidence.conversation;
        if same.corrections.len() < super::MAX_EVIDENCE && same.corrections.iter().all(is_news) {
            same.corrections.push(correction);
        }
    }

    let mut surplus = 0..failures.iter().filter(|it| !it.recurs()).count().saturating_sub(MAX_LONE);
    failures.retain(|failure| failure.recurs() || surplus.next().is_none());
    failures
}

/// It was read before, or its conversation was forked, which repeats the history under a new id.
fn is_copy(one: &Correction, other: &Correction) -> bool {
    let is_same_moment = one.time.is_some() && one.time == other.time;
    (&one.request, &one.complaint) == (&other.request, &other.complaint)
        && (is_same_moment || one.evidence.conversation == other.evidence.conversation)
}

impl Gist {
    /// The same complaint about a related task, the same task, or a like task with complaints that do not differ.
    fn is_like(&self, other: &Gist) -> bool {
        let shared = stems::shared(&self.request, &other.request);
        let is_same_task = shared >= 3 && shared * 3 >= self.request.len().max(other.request.len()) * 2;
        let complaints_agree = stems::shared(&self.complaint, &other.complaint) > 0
            || self.complaint.is_empty()
            || other.complaint.is_empty();

        (are_alike(&self.complaint, &other.complaint) && shared > 0)
            || is_same_task
            || (are_alike(&self.request, &other.request) && complaints_agree)
    }
}

fn are_alike(one: &[u32], other: &[u32]) -> bool {
    let shared = stems::shared(one, other);
    shared >= 2 && shared * 2 >= one.len().min(other.len()) && shared * 3 >= one.len().max(other.len())
}

/// The stems that say what a message is about.
pub(super) fn subject(text: &str) -> Vec<u32> {
    let is_telling = |word: &&str| {
        !stems::is_grammar(word)
            && !word.starts_with(|c: char| c.is_ascii_digit())
            && !cues::conversation::SWEARING.is_match(word)
            && !cues::conversation::EVERYDAY_WORD.is_match(word)
    };

    // Any two paths of a project share their folders and their extension.
    let text = pattern!(r"(?:[\w.~-]*/)+|\.[a-z]{1,4}\b").replace_all(text, " ");
    stems::digests(&normalize(&text).split(' ').filter(is_telling).collect::<Vec<_>>().join(" "))
}
