//! From conversations to proposals. It reads skills, and never edits one.

mod blame;
mod corrections;
mod cues;
mod manual;
mod new_skill;
pub mod page;
mod proposals;
mod signals;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::Path;

use crate::ledger::{Decision, Ledger, SetAside};
use crate::transcripts::Conversation;
use analysis::field_notes::{Change, Goal, Proposal, Signal, SignalKind, Target, Weight};
use analysis::index::View;
use corrections::Failure;
use signals::Reading;
use syntax::text::secrets::quotable;
use syntax::text::{WorkspacePath, WorkspacePathBuf};

const MAX_SET_ASIDE: usize = 20;
const MAX_DONE: usize = 100;
const MAX_EVIDENCE: usize = 20;

pub struct Limits {
    pub conversations: usize,
    pub proposals: usize,
}

/// A signal, and what holding it to the real files made of it.
struct Judged {
    signal: Signal,
    verdict: Result<Gap, &'static str>,
}

struct Gap {
    /// With the suspect, what makes two signals the same.
    key: String,
    target: Option<Target>,
    change: Change,
    goal: Goal,
    /// If one conversation is too little to go by, the reason to give meanwhile.
    must_recur: Option<&'static str>,
}

pub struct Reflection<'a> {
    view: &'a View<'a>,
    skills: blame::Skills<'a>,
    since: Option<i64>,
    readings: Vec<Reading>,
}

impl<'a> Reflection<'a> {
    pub fn new(view: &'a View<'a>, catalogs: Vec<&'a WorkspacePath>, since: Option<i64>) -> Self {
        Reflection { view, skills: blame::Skills::new(view, catalogs), since, readings: Vec::new() }
    }

    /// The parts of one conversation must come in a row.
    pub fn take(&mut self, part: &Conversation) {
        if !self.readings.last().is_some_and(|last| last.is_of(part)) {
            self.close_last();
            self.readings.push(Reading::new(part));
        }
        if let Some(reading) = self.readings.last_mut() {
            reading.take(&self.skills, &part.events, self.since);
        }
    }

    /// Updates the digest. Returns false, and leaves it, if no conversation touched a skill or lacked one.
    pub fn conclude(mut self, ledger: &mut Ledger, limits: &Limits) -> bool {
        self.close_last();
        if !self.readings.iter().any(|reading| reading.touched_a_skill || !reading.corrections.is_empty()) {
            return false;
        }

        self.count_loads(ledger);
        ledger.digest.conversations = self.readings.len();
        let recurring = self.recurring_failures(ledger);
        let is_dropped =
            |judged: &Judged| judged.id().is_some_and(|id| ledger.decision(&id) == Some(Decision::Drop));
        self.readings.iter_mut().for_each(|reading| reading.signals.retain(|judged| !is_dropped(judged)));
        self.readings.sort_by_cached_key(|reading| Reverse((reading.weight(), reading.last_time)));

        let judged = self.readings.into_iter().take(limits.conversations).flat_map(|reading| reading.signals);
        let (mut proposals, mut set_aside) = (std::mem::take(&mut ledger.digest.proposals), Vec::new());
        let mut awaiting = Vec::new();

        for judged in recurring.into_iter().chain(judged) {
            let (id, Judged { signal, verdict }) = (judged.id().unwrap_or_default(), judged);
            match (verdict, proposals.iter_mut().find(|proposal| proposal.id == id)) {
                (Err(reason), _) => set_aside.push(SetAside { signal, reason: reason.into() }),
                (Ok(gap), Some(same)) => merge(same, signal, gap),
                (Ok(gap), None) => {
                    awaiting.extend(gap.must_recur.map(|reason| (id.clone(), reason)));
                    let check = format!("skillsight reflect --check {id}");
                    proposals.push(Proposal {
                        id,
                        signal,
                        target: gap.target,
                        change: gap.change,
                        check,
                        goal: gap.goal,
                    });
                }
            }
        }

        for (id, reason) in awaiting {
            let lone =
                proposals.extract_if(.., |proposal| proposal.id == id && proposal.signal.evidence.len() < 2);
            set_aside
                .extend(lone.map(|proposal| SetAside { signal: proposal.signal, reason: reason.into() }));
        }

        proposals.retain(|proposal| ledger.decision(&proposal.id) != Some(Decision::Drop));
        let done = &mut ledger.digest.done;
        done.retain(|old| proposals.iter().all(|proposal| proposal.id != old.id));
        done.extend(proposals.extract_if(.., |proposal| {
            let is_moot = proposal.signal.skill.as_deref().is_some_and(|it| self.view.skill_in(it).is_none());
            is_moot || self.view.reports().is_done(proposal)
        }));
        done.drain(..done.len().saturating_sub(MAX_DONE));
        proposals.sort_by_key(|proposal| {
            (
                ledger.decision(&proposal.id).is_some(),
                Reverse((proposal.signal.evidence.len(), proposal.signal.severity)),
            )
        });

        let mut open = 0..limits.proposals;
        proposals.retain(|proposal| ledger.decision(&proposal.id).is_some() || open.next().is_some());
        set_aside.truncate(MAX_SET_ASIDE);
        (ledger.digest.proposals, ledger.digest.set_aside) = (proposals, set_aside);
        true
    }

    /// Adds the new corrections to those that are kept, and judges each failure that has recurred.
    fn recurring_failures(&mut self, ledger: &mut Ledger) -> Vec<Judged> {
        let heard = self.readings.iter_mut().flat_map(|reading| std::mem::take(&mut reading.corrections));
        let failures =
            corrections::group(std::mem::take(&mut ledger.digest.corrections).into_iter().chain(heard));
        let recurring = || failures.iter().filter(|failure| failure.recurs());

        // These turns have their proposal. Read again, they say nothing of the skill that was made of them.
        for correction in recurring().flat_map(|failure| &failure.corrections) {
            let said = [correction.evidence.excerpt.clone(), quotable(&correction.request, signals::EXCERPT)];
            let is_of_it = |signal: &Signal| {
                matches!(signal.kind, SignalKind::UserCorrection | SignalKind::SkillNotLoaded)
                    && signal.evidence.iter().any(|it| {
                        it.conversation == correction.evidence.conversation && said.contains(&it.excerpt)
                    })
            };
            self.readings.iter_mut().for_each(|reading| reading.signals.retain(|it| !is_of_it(&it.signal)));
        }

        let judged = recurring().filter_map(|failure| self.judge(failure, ledger)).collect();
        ledger.digest.corrections = failures.into_iter().flat_map(|failure| failure.corrections).collect();
        judged
    }

    /// A new skill, or a case for the skill that should have been loaded. `None` once the user has seen to it.
    fn judge(&self, failure: &Failure, ledger: &Ledger) -> Option<Judged> {
        let first = &failure.corrections[0];
        let judged = |skill, gap| {
            let evidence = failure.corrections.iter().map(|it| it.evidence.clone()).collect();
            let signal = Signal { kind: SignalKind::UserCorrection, severity: Weight::High, skill, evidence };
            Judged { signal, verdict: Ok(gap) }
        };

        let new = judged(None, new_skill::for_corrections(&self.skills, &failure.corrections));
        let asked_for = self.skills.asked_for(&first.request).first().copied();
        let Some(skill) = asked_for.or_else(|| failure.described_by(self.view)) else { return Some(new) };

        let (id, digest) = (new.id()?, &ledger.digest);
        let was_proposed = ledger.decision(&id).is_some()
            || digest.proposals.iter().chain(&digest.done).any(|it| it.id == id);
        (!was_proposed).then(|| {
            let case = proposals::eval_case(&self.skills, skill, &first.request, Some(&first.complaint));
            judged(Some(self.view.path(skill).parent().into()), case)
        })
    }

    fn close_last(&mut self) {
        if let Some(mut last) = self.readings.pop() {
            last.finish(&self.skills);
            self.readings.extend(last.is_recent.then_some(last));
        }
    }

    fn count_loads(&self, ledger: &mut Ledger) {
        let (view, usage) = (self.view, &mut ledger.digest.usage);
        for reading in &self.readings {
            for (&skill, &(count, time)) in &reading.loads {
                let usage = usage.entry(view.path(skill).parent().into()).or_default();
                usage.loads.insert(short_hash(&reading.origin.conversation), count);
                usage.last = usage.last.max(time);
            }
        }

        let folders = view.skills().map(|id| view.path(view.ranked_copies(id)[0]).parent());
        let unseen: BTreeSet<&WorkspacePath> =
            folders.filter(|folder| !usage.contains_key(*folder)).collect();
        ledger.digest.never_fired = unseen.into_iter().map(WorkspacePathBuf::from).collect();
    }
}

impl Judged {
    fn id(&self) -> Option<String> {
        Some(short_hash(&format!(
            "{} {}",
            self.signal.skill.as_deref().unwrap_or(WorkspacePath::ROOT),
            self.verdict.as_ref().ok()?.key
        )))
    }
}

fn merge(proposal: &mut Proposal, signal: Signal, gap: Gap) {
    let known = &mut proposal.signal.evidence;
    for evidence in signal.evidence {
        if known.len() < MAX_EVIDENCE && known.iter().all(|known| known.conversation != evidence.conversation)
        {
            known.push(evidence);
        }
    }

    proposal.target = gap.target;
    let has_more_requests = matches!(gap.goal, Goal::Skill { .. });
    if has_more_requests || (proposal.change.replacement.is_none() && gap.change.replacement.is_some()) {
        proposal.change = gap.change;
    }
}

/// Records a decision, and writes the page again.
pub fn decide(root: &Path, ids: &[(String, Decision)]) -> anyhow::Result<()> {
    let mut ledger = Ledger::load(root)?;
    for (id, decision) in ids {
        anyhow::ensure!(
            ledger.digest.proposals.iter().any(|proposal| proposal.id == *id),
            "the digest has no proposal `{id}`"
        );
        ledger.decide(id, *decision);
    }

    let page = page::render(&ledger);
    ledger.save(root, &page)
}

fn short_hash(text: &str) -> String {
    format!("{:08x}", xxhash_rust::xxh3::xxh3_64(text.as_bytes()) as u32)
}
