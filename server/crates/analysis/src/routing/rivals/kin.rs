//! Skills that share requests by design.

use crate::cues::descriptions::{ACTION, NAME_FILLER};
use crate::facts::triggers::exclusions;
use crate::index::{FileId, View};
use syntax::text::abbreviations::written_out;
use syntax::text::stems::{digests, stem_digest};

pub fn are_kin(view: &View, [one, other]: [FileId; 2]) -> bool {
    let both_ways =
        |holds: fn(&View, FileId, FileId) -> bool| holds(view, one, other) || holds(view, other, one);

    !(view.triggers().competes(one, other) && view.triggers().competes(other, one))
        || both_ways(points_at)
        || both_ways(is_parent_of)
        || are_siblings(view, [one, other])
}

/// Whether one's description names the other. A name that is a plain word counts only where it refers.
fn points_at(view: &View, id: FileId, other: FileId) -> bool {
    let (Some((_, skill)), Some(named)) = (view.skill(id), view.document(other)) else { return false };
    let description = skill.description();
    let has = |text: &str, name: &str| {
        text.split(|c: char| !c.is_alphanumeric() && !"-_".contains(c)).any(|word| word == name)
    };

    named.names().any(|name| {
        let refers =
            ["`", "/", "$", "see ", "use "].iter().any(|lead| description.contains(&format!("{lead}{name}")))
                || description.contains(&format!("{name} skill"));
        let excludes = || exclusions(description).iter().any(|clause| has(clause.slice(description), name));
        has(description, name) && (name.contains(['-', '_']) || refers || excludes())
    })
}

/// By their folders, or by a name that the child extends, where the parent sends the agent on to it.
fn is_parent_of(view: &View, id: FileId, other: FileId) -> bool {
    let extends_it =
        view.label(other).strip_prefix(view.label(id)).is_some_and(|rest| rest.starts_with(['-', '_']));
    view.path(other).parent().is_within(view.path(id).parent())
        || (extends_it && view.referrer(id).skills().iter().any(|&(_, named)| named == other))
}

/// Their names are mostly the same, but for another action (`create-ticket`, `update-ticket`) or another subject
/// (`python-tests`, `go-tests`).
fn are_siblings(view: &View, skills: [FileId; 2]) -> bool {
    let names = skills.map(|id| written_out(view.label(id)));
    let words = names.each_ref().map(|name| name.split(' ').collect::<Vec<_>>());
    let is_shared = |word: &&str, other: &[&str]| other.iter().any(|it| stem_digest(it) == stem_digest(word));

    let shared = words[0].iter().filter(|word| is_shared(word, &words[1])).count();
    let own = [0, 1]
        .map(|at| Vec::from_iter(words[at].iter().copied().filter(|it| !is_shared(it, &words[1 - at]))));

    let actions = own.each_ref().map(|own| Vec::from_iter(own.iter().filter_map(|word| action(word))));
    let act_otherwise =
        actions.iter().all(|own| !own.is_empty()) && !actions[0].iter().any(|it| actions[1].contains(it));

    let has_own_subject = |at: usize| !subjects_apart(view, skills[at], skills[1 - at]).is_empty();
    let is_a_long_series = shared >= 4 && own.iter().all(|own| !own.is_empty());

    shared * 2 >= words[0].len().min(words[1].len()).max(1)
        && (act_otherwise || is_a_long_series || (has_own_subject(0) && has_own_subject(1)))
}

/// The stems of a skill's name that its description repeats, and that the other skill has nowhere.
pub fn subjects_apart(view: &View, id: FileId, other: FileId) -> Vec<u32> {
    let described =
        view.skill(id).map(|(_, skill)| digests(&written_out(skill.description()))).unwrap_or_default();
    let theirs = view.skill(other).map_or(&[][..], |(_, skill)| &skill.gist.stems);

    let name = written_out(view.label(id));
    let subjects = name
        .split(' ')
        .filter(|word| (action(word).is_none() || word.starts_with("test")) && !NAME_FILLER.is_match(word));
    subjects.map(stem_digest).filter(|stem| described.contains(stem) && !theirs.contains(stem)).collect()
}

/// The number of its group.
fn action(word: &str) -> Option<usize> {
    ACTION.captures(word)?.iter().skip(1).position(|group| group.is_some())
}
