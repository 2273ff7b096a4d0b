//! The known requests that go to another skill after a change to the tree.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::answer::{Router, scope};
use super::rank::{Profiles, rows};
use super::requests::{self, Request, Source};
use crate::facts::triggers::Origin;
use crate::index::{FileId, Index, View};
use syntax::text::phrase::normalize;
use syntax::text::{WorkspacePath, WorkspacePathBuf, stems};

/// With more changed skills than this, ranking every request is as quick as choosing some.
const FEW_CHANGES: usize = 20;

/// From worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    /// It went where it should, and no longer does.
    Regressed,
    /// It was a skill's own, and the change withdrew it.
    Withdrawn,
    /// It is as right or as wrong as it was.
    Moved,
    Gained,
}

/// Skills are given by name, since they belong to two trees.
pub struct Move {
    pub intent: String,
    /// The change has brought the request itself.
    pub is_new: bool,
    pub expected: Option<String>,
    pub before: Option<String>,
    pub after: Option<String>,
    pub effect: Effect,
    pub source: Source,
    pub file: WorkspacePathBuf,
    /// Empty if neither skill changed, and other edits only made some word rarer or commoner.
    pub edits: Vec<Edit>,
}

#[derive(Clone)]
pub struct Edit {
    pub skill: String,
    pub file: WorkspacePathBuf,
    /// `added`, `removed`, or the parts that changed.
    pub changes: Vec<&'static str>,
}

pub struct Comparison {
    /// How many requests were compared.
    pub known: usize,
    /// Worst first.
    pub moves: Vec<Move>,
}

impl Effect {
    pub fn name(self) -> &'static str {
        ["regressed", "withdrawn", "moved", "gained"][self as usize]
    }
}

impl Move {
    /// Only a fixture says where a request must go. The others are guesses from a skill's words and evals.
    pub fn fails_a_fixture(&self) -> bool {
        self.effect == Effect::Regressed && self.source == Source::Fixture
    }

    /// A reviewer need not hear that a new request goes where it should, or that one goes astray as it did before.
    pub fn is_news(&self) -> bool {
        self.effect != Effect::Moved && !(self.effect == Effect::Gained && self.is_new)
    }
}

impl Edit {
    /// Such as "the description of `tides` changed".
    pub fn describe(&self) -> String {
        match self.changes[..] {
            [whole @ ("added" | "removed")] => format!("`{}` was {whole}", self.skill),
            _ => format!("the {} of `{}` changed", self.changes.join(" and "), self.skill),
        }
    }
}

/// One state of the tree.
struct Side<'a> {
    index: &'a Index,
    router: Router<'a>,
    in_scope: FxHashSet<FileId>,
    /// The skills that have been renamed since, with their new names.
    renamed: Vec<(FileId, &'a str)>,
}

/// Among the skills that `route` would choose from at `folder`.
pub fn between(old: &Index, new: &Index, folder: &WorkspacePath) -> Comparison {
    let mut comparison = among(old, new, folder);

    // A skill that was elsewhere in the tree is no news to the whole, but it is to the catalog that it has joined.
    let (was, is) = (View::untracked(old), View::untracked(new));
    let has_joined = |&id: &FileId| {
        let (name, catalog) = (is.label(id), is.catalog_of(id));
        was.named(name).next().is_some()
            && was.named_in(catalog, name).next().is_none()
            && was.members(catalog).next().is_some()
    };
    let joined: BTreeSet<_> = is.skills().filter(has_joined).map(|id| is.catalog_of(id)).collect();

    for catalog in joined.into_iter().filter(|catalog| *catalog != folder && catalog.is_within(folder)) {
        let mut moves = among(old, new, catalog).moves;
        moves.retain(|it| comparison.moves.iter().all(|known| known.intent != it.intent));
        comparison.moves.append(&mut moves);
    }

    comparison.moves.sort_by(|a, b| (a.effect, &a.before, &a.after).cmp(&(b.effect, &b.before, &b.after)));
    comparison
}

fn among(old: &Index, new: &Index, folder: &WorkspacePath) -> Comparison {
    let profiles = Profiles::default();
    let [mut old, new] = [old, new].map(|index| Side::new(index, folder, &profiles));
    old.renamed = renames(&old, &new);
    compare(&old, &new)
}

/// Where the skills `merged` of the old tree are gone, and `heir` of the new one is to take their requests.
pub fn after_merging(old: &Index, new: &Index, merged: &[FileId], heir: &str) -> Comparison {
    let profiles = Profiles::default();
    let [mut old, new] = [old, new].map(|index| Side::new(index, WorkspacePath::ROOT, &profiles));
    old.renamed = merged.iter().filter(|id| old.in_scope.contains(id)).map(|&id| (id, heir)).collect();
    compare(&old, &new)
}

fn compare<'a>(old: &Side<'a>, new: &Side<'a>) -> Comparison {
    let mut current = new.requests();
    let mut seen: FxHashSet<String> = current.iter().map(|(request, _)| normalize(&request.intent)).collect();
    let mut withdrawn = old.requests();
    let earlier: FxHashSet<String> = withdrawn.iter().map(|(request, _)| request.intent.clone()).collect();
    withdrawn.retain(|(request, _)| seen.insert(normalize(&request.intent)));

    // A skill that is gone takes its requests with it, unless a fixture is left that still expects it.
    current.extend(withdrawn.extract_if(.., |(request, _)| new.still_has(request)));
    withdrawn.retain(|(_, expected)| new.named(*expected).is_some());

    let known = current.len() + withdrawn.len();
    let (then, now) = (old.within_reach(new), new.within_reach(old));
    for requests in [&mut current, &mut withdrawn] {
        requests.retain(|(request, expected)| then(request, *expected) || now(request, *expected));
    }

    let all: Vec<_> = current.iter().chain(&withdrawn).collect();
    let [before, after] = [old, new].map(|side| {
        let asked = all.iter().map(|(request, expected)| (&*request.intent, side.named(*expected)));
        side.router.winners(&asked.collect::<Vec<_>>())
    });

    let (mut moves, mut edited) = (Vec::new(), FxHashMap::default());
    for (at, &(request, expected)) in all.iter().enumerate() {
        let (before, after) = (before[at].map(|id| old.label(id)), after[at].map(|id| new.label(id)));
        let effect = match [before, after].map(|winner| is_right(request, *expected, winner)) {
            _ if before == after => continue,
            [true, false] if at < current.len() => Effect::Regressed,
            [true, false] => Effect::Withdrawn,
            _ if at >= current.len() => continue,
            // That new words reach their own skill is news only if a skill that is still here had them.
            [false, true] if request.source.is_own_text() && new.named(before).is_none() => continue,
            [false, true] => Effect::Gained,
            _ => Effect::Moved,
        };

        let [expected, before, after] = [*expected, before, after].map(|name| name.map(String::from));
        let edit_of =
            |name: &String| edited.entry(name.clone()).or_insert_with(|| edit(old, new, name)).clone();
        let edits = after.iter().chain(&before).filter_map(edit_of).collect();
        let (intent, source, file) = (request.intent.clone(), request.source, request.file.clone());
        let is_new = !earlier.contains(&intent);
        moves.push(Move { intent, is_new, expected, before, after, effect, source, file, edits });
    }

    Comparison { known, moves }
}

/// `expected` is the name of the request's skill.
pub fn is_right(request: &Request, expected: Option<&str>, winner: Option<&str>) -> bool {
    let is_among = |names: &[String]| names.iter().any(|name| Some(&**name) == winner);
    match expected {
        None if !request.not.is_empty() => !is_among(&request.not),
        _ => winner == expected || is_among(&request.allowed),
    }
}

impl<'a> Side<'a> {
    fn new(index: &'a Index, folder: &WorkspacePath, profiles: &Profiles) -> Side<'a> {
        let skills = scope(&View::untracked(index), folder);
        let in_scope = skills.iter().copied().collect();
        Side { index, router: Router::new(index, skills, None, profiles), in_scope, renamed: Vec::new() }
    }

    /// Each with the name of its skill.
    fn requests(&self) -> Vec<(Request, Option<&'a str>)> {
        let named = |request: Request| {
            let name = request.skill.map(|id| self.label(id));
            (request, name)
        };
        requests::of(self.index, &self.router.skills).into_iter().map(named).collect()
    }

    fn label(&self, id: FileId) -> &'a str {
        let renamed = self.renamed.iter().find(|(skill, _)| *skill == id);
        renamed.map_or(self.router.view.label(id), |(_, name)| name)
    }

    fn named(&self, name: Option<&str>) -> Option<FileId> {
        let renamed = self.renamed.iter().find(|(_, new)| Some(*new) == name).map(|(id, _)| *id);
        renamed.or_else(|| self.router.view.named(name?).find(|id| self.in_scope.contains(id)))
    }

    /// Whether a skill that differs on the other side could win a request here, or is meant to. Most of a tree's
    /// requests are its skills' own words, which this spares a ranking. A test is always ranked.
    fn within_reach<'s>(&'s self, other: &Side) -> impl Fn(&Request, Option<&str>) -> bool + use<'s, 'a> {
        let view = &self.router.view;
        let stamp = |side: &Side, id| {
            let view = &side.router.view;
            view.document(id).map(|document| (document.copy_hash, rows(view, id).join("\n")))
        };
        let differs = |&id: &FileId| {
            other.named(Some(self.label(id))).is_none_or(|twin| stamp(other, twin) != stamp(self, id))
        };

        let changed: Vec<FileId> = self.router.skills.iter().copied().filter(differs).collect();
        let are_many = changed.len() > FEW_CHANGES;

        let listed_stems = |&id: &FileId| {
            let triggers = view.triggers().of(id).into_iter().map(|(_, trigger)| &*trigger.text);
            let described =
                view.skill(id).map(|(_, skill)| skill.description_and_usage()).unwrap_or_default();
            stems::digests(&Vec::from_iter(triggers.chain([view.label(id), &described])).join(" "))
        };
        let vocabularies = Vec::from_iter(changed.iter().take(FEW_CHANGES).map(listed_stems));

        // The owner has every one of its own words, so a skill with under a quarter of them cannot beat it.
        move |request, expected| {
            if are_many || !request.source.is_own_text() {
                return true;
            }

            let (asked, normal) = (stems::digests(&request.intent), normalize(&request.intent));
            vocabularies.iter().any(|listed| stems::shared(&asked, listed) * 4 >= asked.len())
                || changed.iter().any(|&id| {
                    Some(self.label(id)) == expected || view.triggers().fires(id, &normal).is_some()
                })
        }
    }

    fn still_has(&self, request: &Request) -> bool {
        let view = &self.router.view;
        let fixtures = view.document_at(&request.file).and_then(|id| view.document(id)?.facts.fixtures());
        fixtures.is_some_and(|fixtures| fixtures.cases.iter().any(|case| case.intent == request.intent))
    }

    /// The skills whose names the other side lacks, each with its parts.
    fn missing_in(&self, other: &Side) -> Vec<(FileId, [String; 5])> {
        let missing = self.router.skills.iter().filter(|&&id| other.named(Some(self.label(id))).is_none());
        missing.filter_map(|&id| Some((id, self.parts(id)?))).collect()
    }

    /// The parts that bear on routing, in the order of `PARTS`.
    fn parts(&self, id: FileId) -> Option<[String; 5]> {
        let (document, skill) = self.router.view.skill(id)?;
        let own = skill.triggers.iter().filter(|trigger| trigger.origin != Origin::Description);
        let text = document.text(&self.index.disk).unwrap_or_default();

        Some([
            skill.description().into(),
            own.map(|trigger| format!("{}\n", trigger.normal)).collect(),
            rows(&self.router.view, id).join("\n"),
            skill.is_unlisted().to_string(),
            normalize(text.get(skill.frontmatter.body_start..).unwrap_or_default()),
        ])
    }
}

const PARTS: [&str; 5] = ["description", "triggers", "routes", "status", "body"];

/// A skill that went and one that came are the same if they have one description or one body.
fn renames<'a>(old: &Side, new: &Side<'a>) -> Vec<(FileId, &'a str)> {
    let mut came = new.missing_in(old);
    let pair = |(id, was): (FileId, [String; 5])| {
        let is_same =
            |is: &[String; 5]| [0, 4].into_iter().any(|part| !was[part].is_empty() && was[part] == is[part]);
        let (successor, _) = came.remove(came.iter().position(|(_, is)| is_same(is))?);
        Some((id, new.label(successor)))
    };
    old.missing_in(new).into_iter().filter_map(pair).collect()
}

fn edit(old: &Side, new: &Side, name: &str) -> Option<Edit> {
    let (side, id, changes) = match (old.named(Some(name)), new.named(Some(name))) {
        (None, id) => (new, id?, vec!["added"]),
        (id, None) => (old, id?, vec!["removed"]),
        (Some(was), Some(id)) => {
            let (was, is) = (old.parts(was)?, new.parts(id)?);
            let changed = (0..PARTS.len()).filter(|&at| was[at] != is[at]).map(|at| PARTS[at]);
            let is_renamed = old.renamed.iter().any(|(_, new)| *new == name);
            (new, id, is_renamed.then_some("name").into_iter().chain(changed).collect())
        }
    };
    (!changes.is_empty()).then(|| Edit { skill: name.into(), file: side.index.path(id).to_owned(), changes })
}
