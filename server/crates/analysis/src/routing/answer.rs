//! Which skill handles a request: the one answer that the command line and the editors give.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;
use serde_json::{Value, json};

use super::rank::{Contest, Entry, Evidence, Profiles, Ranked, Ranker, Search};
use crate::facts::fixtures::Case;
use crate::index::firing::Firing;
use crate::index::{FileId, Index, View, catalog};
use syntax::text::{WorkspacePath, phrase};

/// Second place is close from this share of the first's score.
const CLOSE: f32 = 0.9;
/// How many places people are shown, and how many programs.
pub const SHOWN: usize = 5;
const LISTED: usize = 10;

pub struct Router<'a> {
    pub view: View<'a>,
    /// Everything in scope, whether or not an agent may pick it, in order of path.
    pub skills: Vec<FileId>,
    agent: Option<&'a str>,
    offered: Vec<FileId>,
    /// Each copy of an offered skill, with that skill's position. Sorted.
    copies: Vec<(FileId, usize)>,
    /// The catalogs of those copies.
    catalogs: FxHashSet<&'a WorkspacePath>,
    ranker: Ranker,
}

pub struct Answer<'a> {
    pub matched: Vec<Firing<'a>>,
    /// The first few.
    pub ranked: Vec<Ranked>,
    /// For a case, the best place of a skill that it expects, from 1.
    pub expected_place: Option<usize>,
}

/// The catalog that a folder is in; failing that, all the skills below it, with each mirror left out.
pub fn scope(view: &View, folder: &WorkspacePath) -> Vec<FileId> {
    let around = catalog::around(folder);
    if !around.is_empty() && view.members(around).next().is_some() {
        return view.members(around).collect();
    }

    // Outside any folder named `skills`, a skill's catalog is the root's.
    if !folder.is_empty() && view.skill_around(&folder.child("SKILL.md")).is_some() {
        return view.members(WorkspacePath::ROOT).collect();
    }

    let mut skills: Vec<FileId> = view.skills().filter(|&id| view.path(id).is_within(folder)).collect();
    skills.sort_by_cached_key(|&id| {
        let is_link = view.document(id).is_some_and(|document| document.link.is_some());
        (is_link, view.routes().to(id).is_empty(), view.path(id).len(), view.path(id))
    });

    // A mirror for another host often differs in its body, and would tie with its source.
    let mut seen = FxHashSet::default();
    skills.retain(|&id| seen.insert((view.label(id), view.skill(id).map(|(_, skill)| skill.description()))));
    skills
}

/// The whole workspace's skills, with this very copy standing for its mirrors.
pub fn scope_around(view: &View, id: FileId) -> Vec<FileId> {
    let mut skills = scope(view, WorkspacePath::ROOT);
    skills.retain(|&other| view.label(other) != view.label(id));
    skills.push(id);
    skills
}

/// Those of the skills that an agent may pick.
pub fn offered(view: &View, skills: &[FileId], agent: Option<&str>) -> Vec<FileId> {
    let is_offered = |&id: &FileId| {
        view.skill(id).is_some_and(|(_, skill)| {
            agent.is_none_or(|agent| skill.serves(agent))
                && (!skill.is_unlisted()
                    || !view.triggers().of(id).is_empty() && view.routes().is_reached(id))
        })
    };
    skills.iter().copied().filter(is_offered).collect()
}

impl<'a> Router<'a> {
    pub fn new(
        index: &'a Index,
        mut skills: Vec<FileId>,
        agent: Option<&'a str>,
        profiles: &Profiles,
    ) -> Self {
        let view = View::untracked(index);
        skills.sort_by_key(|&id| view.path(id));
        let offered = offered(&view, &skills, agent);

        let copies_of = |(position, &id)| view.copies(id).into_iter().map(move |copy| (copy, position));
        let mut copies: Vec<(FileId, usize)> = offered.iter().enumerate().flat_map(copies_of).collect();
        copies.sort_unstable();
        let catalogs = copies.iter().map(|&(copy, _)| view.catalog_of(copy)).collect();

        let ranker = Ranker::new(index, &offered, profiles);
        Router { view, skills, agent, offered, copies, catalogs, ranker }
    }

    /// Among the skills that one skill is offered with.
    pub fn around(index: &'a Index, id: FileId, profiles: &Profiles) -> Self {
        Router::new(index, scope_around(&View::untracked(index), id), None, profiles)
    }

    pub fn serves_agent(&self, id: FileId) -> bool {
        self.agent.is_none_or(|agent| self.view.skill(id).is_some_and(|(_, skill)| skill.serves(agent)))
    }

    pub fn answer(&self, intent: &str) -> Answer<'a> {
        Answer {
            matched: self.matched(intent),
            ranked: self.ranker.first(LISTED, intent),
            expected_place: None,
        }
    }

    /// In order. Many cases together cost far less than each would alone.
    pub fn answer_all(&self, cases: &[&Case]) -> impl Iterator<Item = Answer<'a>> {
        let positions = |names: &[String]| -> Vec<usize> {
            let named = names.iter().flat_map(|name| self.view.named(name));
            named.filter_map(|id| self.position_in(&self.offered, id)).collect()
        };

        // The skills that a case lets stand before its own must not crowd that out of the list.
        let wanted =
            |case: &&Case| (LISTED.max(positions(&case.ambiguous_with).len() + 1), positions(&case.expected));
        let wanted: Vec<(usize, Vec<usize>)> = cases.iter().map(wanted).collect();

        let intents = cases.iter().map(|case| &*case.intent).collect();
        let rankings = self.ranker.rank_all(intents, move |at, ranking| {
            let (count, expected) = &wanted[at];
            (ranking.first(*count), expected.iter().filter_map(|&skill| ranking.place_of(skill)).min())
        });

        cases.iter().zip(rankings).map(|(case, (ranked, expected_place))| Answer {
            matched: self.matched(&case.intent),
            ranked,
            expected_place,
        })
    }

    /// The few other skills that rank highest for this one's name and description.
    pub fn neighbours(&self, id: FileId) -> Vec<FileId> {
        let (name, skill) = (self.view.label(id), self.view.skill(id));
        let about = format!("{name} {}", skill.map_or("", |(_, skill)| skill.description()));

        let nearest = self.ranker.first(LISTED, &about).into_iter().map(|ranked| ranked.skill);
        nearest.filter(|&other| self.view.label(other) != name).take(SHOWN).collect()
    }

    /// The [`Answer::winner`] of each request, given the skill that it is meant for. As in a case, that skill wins by
    /// coming first, however little it fits.
    pub fn winners(&self, requests: &[(&str, Option<FileId>)]) -> Vec<Option<FileId>> {
        let entries = Vec::from_iter(requests.iter().map(|&(intent, meant)| Entry {
            intent,
            favourite: meant.and_then(|id| self.position_in(&self.offered, id)),
            near: 1.0,
            is_in_any_order: false,
            search: Search::Exact,
        }));

        let winner = |(&(intent, meant), contest): (&(&str, Option<FileId>), Contest<FileId>)| {
            let first = contest.leaders.first().map(|first| first.skill);
            let answer =
                Answer { matched: self.matched(intent), ranked: contest.leaders, expected_place: None };
            answer.winner().or(first.filter(|&first| Some(first) == meant))
        };
        requests.iter().zip(self.ranker.contests(&entries)).map(winner).collect()
    }

    /// `skills` must be in order of path.
    pub(super) fn position_in(&self, skills: &[FileId], id: FileId) -> Option<usize> {
        skills.binary_search_by_key(&self.view.path(id), |&other| self.view.path(other)).ok()
    }

    fn matched(&self, intent: &str) -> Vec<Firing<'a>> {
        let request = phrase::normalize(intent);
        let sources = |copy: FileId| {
            let from = self.copies.partition_point(|&(other, _)| other < copy);
            self.copies[from..]
                .iter()
                .take_while(move |(other, _)| *other == copy)
                .map(|&(_, position)| position)
        };
        let candidates: BTreeSet<usize> = self
            .catalogs
            .iter()
            .flat_map(|catalog| self.view.triggers().may_fire(catalog, &request))
            .flat_map(sources)
            .collect();

        let fires = |id: FileId| {
            let mut copies =
                std::iter::once(id).chain(self.view.copies(id).into_iter().filter(|&copy| copy != id));
            Some(Firing { skill: id, ..copies.find_map(|copy| self.view.triggers().fires(copy, &request))? })
        };
        candidates.into_iter().filter_map(|position| fires(self.offered[position])).collect()
    }
}

impl<'a> Answer<'a> {
    /// The skill that a model would likely pick, if any.
    pub fn pick(&self) -> Option<FileId> {
        self.ranked.first().filter(|first| first.fits).map(|first| first.skill)
    }

    /// The skill that would handle the request: the only one whose trigger matches, or else the likely pick.
    pub fn winner(&self) -> Option<FileId> {
        match &self.matched[..] {
            [only] => Some(only.skill),
            _ => self.pick(),
        }
    }

    /// Its id and its message.
    pub fn warning(&self, view: &View) -> Option<(&'static str, String)> {
        match &self.ranked[..] {
            _ if self.pick().is_none() && self.matched.is_empty() => Some((
                "no-fit",
                "No skill fits well: no trigger matches, and the best name and description share little with the request.".into(),
            )),
            [first, second, ..] if second.score >= first.score * CLOSE => {
                let [first, second] = [first, second].map(|ranked| view.title(ranked.skill));
                Some(("close", format!("{first} and {second} are close, so a model may pick either.")))
            }
            _ => None,
        }
    }

    pub fn to_json(&self, view: &View) -> Value {
        let rounded = |score: f32| (f64::from(score) * 1000.0).round() / 1000.0;
        let evidence = |evidence: &Evidence| json!({ "words": evidence.words, "fields": field_names(evidence), "score": rounded(evidence.score) });
        let ranked = self.ranked.iter().take(LISTED).map(|ranked| {
            json!({
                "skill": view.label(ranked.skill),
                "score": rounded(ranked.score),
                "path": view.path(ranked.skill),
                "evidence": ranked.evidence.iter().map(evidence).collect::<Value>(),
            })
        });

        let triggers = self.matched.iter().map(|firing| {
            json!({ "skill": view.label(firing.skill), "trigger": quotable(view, firing), "path": view.path(firing.file) })
        });
        let warnings = self.warning(view).map(|(id, message)| json!({ "id": id, "message": message }));
        json!({
            "matched": self.matched.iter().map(|firing| view.label(firing.skill)).collect::<Value>(),
            "triggers": triggers.collect::<Value>(),
            "ranked": ranked.collect::<Value>(),
            "warnings": warnings.into_iter().collect::<Value>(),
        })
    }
}

fn quotable<'a>(view: &View, firing: &Firing<'a>) -> Option<&'a str> {
    view.document(firing.file).filter(|document| !document.is_outside()).map(|_| &*firing.trigger.text)
}

fn field_names(evidence: &Evidence) -> Vec<&'static str> {
    evidence.fields.iter().map(|field| field.name()).collect()
}

/// `"plan my day" in skills/RESOLVER.md`
pub fn why_matched(view: &View, firing: &Firing) -> String {
    let trigger = quotable(view, firing).map_or("a trigger".into(), |text| format!("\"{text}\""));
    format!("{trigger} in {}", view.path(firing.file))
}

/// `tide (name, description), friday (body)`
pub fn why_ranked(ranked: &Ranked) -> String {
    let part = |evidence: &Evidence| format!("{} ({})", evidence.words, field_names(evidence).join(", "));
    ranked.evidence.iter().map(part).collect::<Vec<_>>().join(", ")
}
