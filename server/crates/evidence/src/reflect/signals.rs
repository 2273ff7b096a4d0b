//! Follows one conversation, turn by turn, and notes where it went badly.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::blame::Skills;
use super::corrections::subject;
use super::cues;
use super::{Gap, Judged, proposals};
use crate::ledger::Correction;
use crate::transcripts::{Call, Conversation, Event, EventKind, Outcome};
use analysis::field_notes::{Evidence, Signal, SignalKind, Weight};
use analysis::index::FileId;
use syntax::text::secrets::quotable;

pub(super) const EXCERPT: usize = 160;
/// A conversation with more has said all that it has to say.
const MAX_SIGNALS: usize = 100;
const MAX_CALLS_IN_A_TURN: usize = 10_000;
/// A longer message is pasted text, in which any trigger may turn up.
const MAX_REQUEST_WORDS: usize = 60;

pub(super) struct Reading {
    /// With no line or excerpt.
    pub origin: Evidence,
    pub signals: Vec<Judged>,
    pub corrections: Vec<Correction>,
    pub loads: BTreeMap<FileId, (usize, Option<i64>)>,
    pub touched_a_skill: bool,
    pub is_recent: bool,
    pub last_time: Option<i64>,
    /// The skills loaded so far, the latest first.
    loaded: Vec<FileId>,
    /// Those with a command or script that was run.
    used: BTreeSet<FileId>,
    turn: Turn,
    /// Each skill that was loaded for a request, with the request and whether that had its trigger.
    loaded_for: BTreeMap<FileId, (String, u64, bool)>,
}

#[derive(Default)]
struct Turn {
    request: String,
    /// The last request that had a subject.
    task: String,
    line: u64,
    is_recent: bool,
    is_complaint: bool,
    asked_for: Vec<FileId>,
    newly_loaded: Vec<FileId>,
    /// The skill that was loaded or run in it.
    worker: Option<FileId>,
    /// Whether any skill was loaded in it, even one that the workspace does not have.
    has_load: bool,
    has_call: bool,
    reply: Option<(u64, String)>,
    calls: FxHashMap<u64, usize>,
}

impl Reading {
    pub fn new(part: &Conversation) -> Reading {
        let origin = Evidence {
            agent: part.agent.name().into(),
            conversation: identity(part),
            transcript: part.source.clone(),
            line: 0,
            excerpt: String::new(),
        };

        let (signals, loads, loaded, used, turn, loaded_for) = Default::default();
        Reading {
            origin,
            signals,
            corrections: Vec::new(),
            loads,
            touched_a_skill: false,
            is_recent: false,
            last_time: None,
            loaded,
            used,
            turn,
            loaded_for,
        }
    }

    pub fn is_of(&self, part: &Conversation) -> bool {
        self.origin.transcript == part.source && self.origin.conversation == identity(part)
    }

    /// What the signals that could become proposals add up to.
    pub fn weight(&self) -> usize {
        self.signals
            .iter()
            .filter(|judged| judged.verdict.is_ok())
            .map(|judged| 1 << (2 * judged.signal.severity as usize))
            .sum()
    }

    pub fn take(&mut self, skills: &Skills, events: &[Event], since: Option<i64>) {
        for (at, event) in events.iter().enumerate() {
            self.last_time = event.time.or(self.last_time);
            let is_recent = self.last_time.zip(since).is_none_or(|(time, since)| time >= since);
            self.is_recent |= is_recent;

            match &event.kind {
                EventKind::User(text) => self.hear(skills, text, event.line, is_recent),
                EventKind::Reply(text) => {
                    self.turn.reply = Some((event.line, text.trim_end().lines().last().unwrap_or("").into()))
                }
                EventKind::Load(name) => {
                    self.turn.has_load = true;
                    skills.named(name).into_iter().for_each(|skill| self.load(skill, is_recent))
                }
                EventKind::Call(call) => self.call(skills, call, event.line, &events[at + 1..], is_recent),
                // What was cut short says nothing of the skill.
                EventKind::Interrupt => self.turn.is_recent = false,
            }
        }
    }

    pub fn finish(&mut self, skills: &Skills) {
        self.end_turn(skills, false);
        for (skill, (request, line, was_asked_for)) in std::mem::take(&mut self.loaded_for) {
            if self.used.contains(&skill) || !skills.has_scripts(skill) {
                continue;
            }

            let gap = proposals::eval_case(skills, skill, &request, None);
            let (kind, severity, must_recur) = match was_asked_for {
                true => (SignalKind::ScriptNotRun, Weight::Medium, None),
                false => (SignalKind::SkillUnused, Weight::Low, Some("once may be only a look at the skill")),
            };

            let key = if was_asked_for { gap.key.clone() } else { "unused".into() };
            self.note(
                skills,
                (kind, severity),
                Some(skill),
                (line, &request),
                Ok(Gap { key, must_recur, ..gap }),
            );
        }
    }

    fn hear(&mut self, skills: &Skills, text: &str, line: u64, is_recent: bool) {
        let answers_a_question = self.turn.reply.as_ref().is_some_and(|(_, reply)| reply.ends_with('?'));
        let follows_work = self.turn.reply.is_some() || self.turn.worker.is_some() || self.turn.has_call;
        let is_complaint = follows_work && is_complaint(text, answers_a_question);

        if is_complaint && is_recent {
            let suspect = self.turn.worker.or(self.turn.asked_for.first().copied());
            let gap = suspect
                .filter(|_| !self.turn.request.is_empty())
                .map(|skill| proposals::eval_case(skills, skill, &self.turn.request, Some(text)));
            self.note(
                skills,
                (SignalKind::UserCorrection, Weight::High),
                suspect,
                (line, text),
                gap.ok_or("no skill was at work in that turn"),
            );

            if suspect.is_none() {
                self.keep_correction(text, line);
            }
        }

        // A mere "yes, go ahead" goes on with the earlier request.
        let goes_on = !is_complaint && !self.turn.is_complaint && subject(text).is_empty();
        let task = if goes_on { self.turn.task.clone() } else { text.into() };
        let has_load = goes_on && self.turn.has_load;

        self.end_turn(skills, is_complaint);
        let is_request = !is_complaint && text.split_whitespace().nth(MAX_REQUEST_WORDS).is_none();
        let asked_for = if is_request { skills.asked_for(text) } else { Vec::new() };
        self.touched_a_skill |= is_recent && !asked_for.is_empty();
        self.turn = Turn {
            request: text.into(),
            task,
            has_load,
            line,
            is_recent,
            is_complaint,
            asked_for,
            ..Turn::default()
        };
    }

    /// A complaint about the answer to a complaint or to a command has no request to make a skill for.
    fn keep_correction(&mut self, text: &str, line: u64) {
        let turn = &self.turn;
        let is_request = !turn.is_complaint && !turn.task.starts_with(['/', '$', '<']);
        if is_request && !turn.has_load && self.corrections.len() < MAX_SIGNALS {
            self.corrections.push(Correction {
                request: quotable(&turn.task, proposals::PROMPT),
                complaint: quotable(text, proposals::PROMPT),
                time: self.last_time,
                evidence: Evidence { line, excerpt: quotable(text, EXCERPT), ..self.origin.clone() },
            });
        }
    }

    fn load(&mut self, skill: FileId, is_recent: bool) {
        if !self.loaded.contains(&skill) {
            self.turn.newly_loaded.push(skill);
        }

        self.loaded.retain(|&other| other != skill);
        self.loaded.insert(0, skill);
        let (count, time) = self.loads.entry(skill).or_default();
        (*count, *time) = (*count + 1, self.last_time);
        self.turn.worker = Some(skill);
        self.touched_a_skill |= is_recent;
    }

    fn call(&mut self, skills: &Skills, call: &Call, line: u64, later: &[Event], is_recent: bool) {
        self.turn.has_call = true;
        let Some(written) = call.command.as_deref().or(call.path.as_deref()) else { return };
        let by_path = skills.named_by_path(written);
        let suspects: Vec<FileId> = by_path.into_iter().chain(self.loaded.iter().copied().take(8)).collect();
        let runner = call
            .command
            .as_ref()
            .and_then(|command| suspects.iter().copied().find(|&skill| skills.runs_script(skill, command)));

        self.used.extend(runner);
        self.turn.worker = runner.or(self.turn.worker);
        self.touched_a_skill |= is_recent && runner.is_some();
        if !is_recent || self.signals.len() >= MAX_SIGNALS {
            return;
        }

        if let Outcome::Failed(status) = call.outcome {
            if let Some((skill, verdict)) = skills.blame(&suspects, call, status, later) {
                let severity = if skill.is_some() { Weight::High } else { Weight::Medium };
                let excerpt = format!(
                    "{} → {}",
                    quotable(written, EXCERPT / 2),
                    super::blame::error_line(&call.output)
                );
                self.note(skills, (SignalKind::FailedCommand, severity), skill, (line, &excerpt), verdict);
            }
        } else if call.command.is_none() {
            // After an edit, the same command is a new question.
            self.turn.calls.clear();
        } else if self.turn.calls.len() < MAX_CALLS_IN_A_TURN {
            let count = self.turn.calls.entry(call.digest).or_default();
            *count += 1;
            if *count == 3 {
                let gap = runner.and_then(|skill| proposals::repeated(skills, skill, written));
                self.note(
                    skills,
                    (SignalKind::RepeatedCall, Weight::Medium),
                    runner,
                    (line, written),
                    gap.ok_or("it runs no script of a skill"),
                );
            }
        }
    }

    fn end_turn(&mut self, skills: &Skills, went_badly: bool) {
        let turn = std::mem::take(&mut self.turn);
        let Some((reply_line, reply)) =
            turn.reply.as_ref().filter(|_| turn.is_recent && !turn.request.is_empty())
        else {
            return;
        };

        let (request, asks_back) =
            ((turn.line, turn.request.as_str()), reply.ends_with('?') && reply.chars().count() <= 120);
        let is_offer = cues::conversation::CLOSING_OFFER.is_match(reply);

        if let Some(skill) = turn.worker.filter(|_| asks_back && !is_offer) {
            self.note(
                skills,
                (SignalKind::ProseQuestion, Weight::Medium),
                Some(skill),
                (*reply_line, reply),
                Ok(proposals::question(skills, skill, reply)),
            );
        }

        if asks_back && !is_offer || turn.is_complaint {
            return;
        }

        let is_served =
            turn.worker.is_some() || turn.asked_for.iter().any(|skill| self.loaded.contains(skill));
        if let Some(&skill) = turn.asked_for.first().filter(|_| !is_served) {
            let gap = proposals::eval_case(skills, skill, &turn.request, None);
            self.note(skills, (SignalKind::SkillNotLoaded, Weight::Medium), Some(skill), request, Ok(gap));
        }

        let Some(&skill) = turn.newly_loaded.iter().find(|&&skill| !skills.view.routes().is_always_on(skill))
        else {
            return;
        };

        self.loaded_for.insert(skill, (turn.request.clone(), turn.line, turn.asked_for.contains(&skill)));
        let has_served = !went_badly && (self.used.contains(&skill) || !skills.has_scripts(skill));
        if let Some(gap) = proposals::trigger(skills, skill, &turn.request)
            .filter(|_| has_served && turn.asked_for.is_empty())
        {
            self.note(skills, (SignalKind::UnmatchedRequest, Weight::Low), Some(skill), request, Ok(gap));
        }
    }

    fn note(
        &mut self,
        skills: &Skills,
        (kind, severity): (SignalKind, Weight),
        skill: Option<FileId>,
        (line, text): (u64, &str),
        verdict: Result<Gap, &'static str>,
    ) {
        let evidence = vec![Evidence { line, excerpt: quotable(text, EXCERPT), ..self.origin.clone() }];
        let skill = skill.map(|skill| skills.view.path(skill).parent().to_owned());
        let judged = Judged { signal: Signal { kind, severity, skill, evidence }, verdict };

        // Signals that lead nowhere must leave room for those that do.
        let is_noise = |other: &Judged| other.verdict.as_ref().map_or(true, |gap| gap.must_recur.is_some());
        let id = judged.id();
        let is_known = id.is_some()
            && self.signals.iter().any(|other| {
                other.id() == id
                    && other.verdict.as_ref().is_ok_and(|gap| {
                        gap.change.replacement.is_some()
                            || judged.verdict.as_ref().is_ok_and(|new| new.change.replacement.is_none())
                    })
            });

        if !is_known && self.signals.len() < if is_noise(&judged) { MAX_SIGNALS / 2 } else { MAX_SIGNALS } {
            self.signals.push(judged);
        }
    }
}

fn identity(part: &Conversation) -> String {
    if part.id.is_empty() {
        part.source.display().to_string()
    } else {
        quotable(&part.id.replace('_', "-"), 200).replace("[masked]", &super::short_hash(&part.id))
    }
}

fn is_complaint(text: &str, answers_a_question: bool) -> bool {
    let opening = &text[..text.floor_char_boundary(300)];
    let swears = cues::conversation::SWEARING.is_match(opening);
    let corrects = &cues::conversation::CORRECTION;
    let refuses =
        cues::conversation::REFUSAL.is_match(opening) && !cues::conversation::CONTENT.is_match(opening);
    swears
        || corrects.is_match(opening)
        || (refuses && !answers_a_question && opening.split_whitespace().count() >= 3)
}
