//! The pairs of skills that share a trigger or a lane, and who owns each lane.

use std::collections::{BTreeMap, BTreeSet};

use maud::{Markup, html};
use rustc_hash::FxHashSet;

use super::Scope;
use super::skills::Skills;
use super::widgets::{Tone, badge, chips, section, table};
use analysis::index::FileId;
use analysis::rules::FixHint;
use analysis::rules::RuleId;
use syntax::text::{counted, excerpt};

/// Thousands of skills on one trigger would otherwise make a quadratic page.
const MAX_PARTNERS: usize = 11;

struct Pair {
    tone: Tone,
    verdict: &'static str,
    skills: [FileId; 2],
    triggers: Vec<String>,
    /// Each one's own.
    lanes: [Vec<String>; 2],
    shared_lanes: Vec<String>,
}

pub struct Pairs(Vec<Pair>);

/// Texts by their normal form. One from outside the root still counts, but is not quoted.
type Phrases<'a> = BTreeMap<&'a str, Option<&'a str>>;

impl Pairs {
    pub fn gather(scope: &Scope, skills: &Skills) -> Pairs {
        let view = &scope.view;

        // Copies of a pair in other catalogs are the same pair.
        let key = |pair: [FileId; 2]| {
            let mut key = pair.map(|id| view.path(view.copies(id)[0]));
            key.sort_unstable();
            key
        };

        let (mut candidates, mut overlaps, mut collisions) =
            (BTreeMap::new(), BTreeMap::new(), BTreeMap::new());
        for finding in scope.workspace.findings() {
            let (Some(skill), tone) = (finding.skill, Tone::from(finding.severity)) else { continue };
            match (finding.rule.id, &finding.fix_hint) {
                (RuleId::TriggerOverlap, Some(FixHint::ShareOrDropTrigger(rivals))) => {
                    for pair in rivals.iter().map(|&rival| [skill, rival]) {
                        let worst = overlaps.entry(key(pair)).or_insert(tone);
                        *worst = tone.min(*worst);
                        candidates.entry(key(pair)).or_insert(pair);
                    }
                }
                (RuleId::LaneCollision, _) => _ = collisions.insert(view.copies(skill)[0], tone),
                _ => {}
            }
        }

        for id in skills.all.iter().flat_map(|entry| view.copies(entry.id)) {
            for other in partners(scope, id).into_iter().filter(|&other| view.lanes().can_conflict(id, other))
            {
                candidates.entry(key([id, other])).or_insert([id, other]);
            }
        }

        let shown = candidates.into_iter().filter(|(_, pair)| pair.iter().any(|&id| scope.shows(id)));
        let pairs = shown.map(|(key, mut pair)| {
            pair.sort_by_key(|&id| view.path(id));
            let collision = pair.iter().filter_map(|&id| collisions.get(&view.copies(id)[0])).min();
            Pair::judge(scope, pair, overlaps.get(&key).copied(), collision.copied())
        });

        let mut pairs: Vec<Pair> = pairs.collect();
        pairs.sort_by_key(|pair| pair.tone);
        Pairs(pairs)
    }

    pub fn conflicts(&self) -> usize {
        self.0.iter().filter(|pair| pair.tone.is_fault()).count()
    }

    pub fn draw(&self, scope: &Scope, skills: &Skills) -> Markup {
        let view = &scope.view;
        let pairs = self.0.iter().map(|pair| {
            let lanes = html! {
                @for (&id, lanes) in pair.skills.iter().zip(&pair.lanes).filter(|(_, lanes)| !lanes.is_empty()) {
                    div {
                        small { (view.title(id)) ": " }
                        @for lane in lanes { span.chip.error[pair.shared_lanes.contains(lane)] { (lane) } " " }
                    }
                }
            };

            let [one, other] = pair.skills.map(|id| skills.link(view, id));
            vec![badge(pair.tone, pair.verdict), html! { (one) " ↔ " (other) }, chips(&pair.triggers), lanes]
        });

        let mut owners: BTreeMap<(&str, &str), (&str, Vec<FileId>)> = BTreeMap::new();
        for entry in &skills.all {
            for (normal, text) in lanes(scope, entry.id) {
                let Some(text) = text else { continue };
                owners.entry((entry.catalog, normal)).or_insert((text, Vec::new())).1.push(entry.id);
            }
        }

        let mut owners: Vec<_> = owners.into_values().collect();
        owners.sort_by_key(|(_, owners)| owners.len() == 1);
        let lanes = owners.iter().map(|(lane, owners)| {
            let links = html! {
                @for (place, &id) in owners.iter().enumerate() { @if place > 0 { ", " } (skills.link(view, id)) }
            };
            vec![chips([excerpt(lane)]), links]
        });

        let lead = match self.0.len() {
            0 => "No two skills share a trigger or a lane.".into(),
            count => format!("{} with a trigger or a lane in common.", counted(count, "pair")),
        };

        let tables = html! {
            (table(&["Verdict", "Pair", "Shared triggers", "Lanes"], pairs))
            (table(&["Lane", "Owned by"], lanes))
        };
        section("pairs", "Overlaps and lanes", &lead, tables)
    }
}

impl Pair {
    /// The tones are those of the findings, so that settings and comments count as they do in `check`.
    fn judge(scope: &Scope, skills: [FileId; 2], overlap: Option<Tone>, collision: Option<Tone>) -> Pair {
        let lanes = skills.map(|id| lanes(scope, id));
        let shares_a_lane = lanes[0].keys().any(|lane| lanes[1].contains_key(lane));
        let (tone, verdict) = match (collision.filter(|_| shares_a_lane), overlap) {
            (Some(tone), _) => (tone, "lane collision"),
            (None, Some(tone)) => (tone, "trigger overlap"),
            _ if !shares_a_lane && lanes.iter().all(|own| !own.is_empty()) => (Tone::Good, "parallel gates"),
            _ => (Tone::Neutral, "allowed"),
        };

        let [ours, theirs] = skills.map(|id| triggers(scope, id));
        Pair {
            tone,
            verdict,
            skills,
            triggers: shared(&ours, &theirs),
            shared_lanes: [shared(&lanes[0], &lanes[1]), shared(&lanes[1], &lanes[0])].concat(),
            lanes: lanes.map(|own| own.into_values().flatten().map(excerpt).collect()),
        }
    }
}

fn partners(scope: &Scope, id: FileId) -> BTreeSet<FileId> {
    let (view, catalog) = (&scope.view, scope.view.catalog_of(id));
    let mut partners = BTreeSet::new();
    for phrase in triggers(scope, id).into_keys() {
        partners.extend(view.triggers().holders(catalog, phrase).map(|(other, _)| other).take(MAX_PARTNERS));
    }

    for lane in lanes(scope, id).into_keys() {
        let mut seen = FxHashSet::default();
        let owners = view.lanes().claims_on(catalog, lane).map(|claim| claim.owner);
        partners.extend(owners.filter(|&owner| seen.insert(owner)).take(MAX_PARTNERS));
    }

    partners.retain(|&other| view.copies(other)[0] != view.copies(id)[0]);
    partners
}

// Reversed, so that the skill's own spelling is the one that stays.
fn triggers<'a>(scope: &Scope<'a>, id: FileId) -> Phrases<'a> {
    let all = scope.view.triggers().of(id).into_iter().rev();
    all.map(|(file, trigger)| (&*trigger.normal, scope.may_quote(file).then_some(&*trigger.text))).collect()
}

fn lanes<'a>(scope: &Scope<'a>, id: FileId) -> Phrases<'a> {
    let all = scope.view.lanes().of(id).into_iter().rev();
    all.map(|claim| (&*claim.lane.normal, scope.may_quote(claim.file).then_some(&*claim.lane.text))).collect()
}

fn shared(ours: &Phrases, theirs: &Phrases) -> Vec<String> {
    ours.iter().filter_map(|(normal, text)| text.or(*theirs.get(normal)?)).map(excerpt).collect()
}
