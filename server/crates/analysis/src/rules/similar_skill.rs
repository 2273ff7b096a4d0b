//! `similar-skill`: two skills do the same job in other words.

use super::context::{Context, MAX_RELATED, code};
use super::{Check, Example, FixHint, Rule, RuleId};
use crate::facts::skill::Skill;
use crate::index::document::Document;
use crate::index::{FileId, View};
use crate::settings::Severity;
use syntax::text::{abbreviations, stems};

pub const RULE: Rule = Rule {
    id: RuleId::SimilarSkill,
    severity: Severity::Info,
    summary: "Two skills do the same job in other words.",
    explanation: "\
Half or more of the word stems in their names and descriptions are shared, or their names have the same
words, in any order and with common abbreviations such as `k8s` written out. The agent may pick either, and the two drift apart.

Nothing is said of variants, where each name has a word that the other skill lacks (`python-tests`,
`go-tests`), of a series whose names share two words, of a skill that holds the other or names it in its description, of deprecated skills, or of pairs
that `trigger-overlap` excuses. `skillsight rivals` finds more pairs, by who would win whose requests.",
    example: Some(Example {
        bad: "
-- skills/book-room/SKILL.md --
---
name: book-room
description: Reserves a meeting room for a given time and headcount.
---
-- skills/room-reservations/SKILL.md --
---
name: room-reservations
description: Booking meeting rooms by time and headcount.
---
",
        good: "
-- skills/room-reservations/SKILL.md --
---
name: room-reservations
description: Lists who holds which room this week.
---
",
    }),
    check: Check::Skill(check),
};

const MAX_EVIDENCE: usize = 8;

fn check(cx: &mut Context, skill: &Skill) {
    let (view, id) = (cx.view, cx.id);
    let alike = view.likeness().alike(id).into_iter().filter(|&other| are_rivals(view, id, other));
    let alike: Vec<_> =
        alike.take(MAX_RELATED).filter_map(|other| Some((other, view.skill(other)?))).collect();
    let Some((_, (nearest, theirs))) = alike.first() else { return };

    let mut shared = stems::words_among(skill.description(), &theirs.gist.stems);
    shared.truncate(MAX_EVIDENCE);
    let evidence = match skill.gist.resembles(&theirs.gist) && !nearest.is_outside() {
        true => format!("both descriptions speak of {}", shared.join(", ")),
        false => "their names have the same words".into(),
    };

    let others = alike.iter().map(|(other, _)| *other);
    let message = format!(
        "{} reads like {} ({evidence}), so the agent may pick either. Merge them, or say in each description what sets it apart.",
        cx.label(),
        cx.labels(others.clone())
    );

    let finding = cx
        .report(skill.anchor, message)
        .against(others.clone())
        .with_fix(FixHint::ShareOrDropTrigger(others.collect()));
    for (other, (_, theirs)) in alike {
        finding.see(other, theirs.anchor, format!("{} is here", code(view.title(other))));
    }
}

fn are_rivals(view: &View, id: FileId, other: FileId) -> bool {
    let (Some(ours), Some(theirs)) = (view.skill(id), view.skill(other)) else { return false };

    let own_words = |(document, _): (&Document, &Skill), (_, other): (&Document, &Skill)| {
        let mut named = name_stems(document);
        named.retain(|stem| !other.gist.stems.contains(stem));
        named
    };

    let are_variants = || {
        let own = [(ours.1, own_words(ours, theirs)), (theirs.1, own_words(theirs, ours))];
        let [a, b] = [ours, theirs].map(|(document, _)| name_stems(document));
        let is_described =
            |(skill, own): &(&Skill, Vec<u32>)| stems::shared(own, &stems::digests(skill.description())) > 0;
        own.iter().all(|(_, own)| !own.is_empty())
            && (stems::shared(&a, &b) > 0 || own.iter().all(is_described))
    };

    let is_excused = ours.1.is_unlisted()
        || theirs.1.is_unlisted()
        // That is `duplicate-name`.
        || ours.1.name().is_some_and(|name| Some(name) == theirs.1.name())
        || view.triggers().are_a_family(id, other)
        || [ours, theirs].iter().all(|(document, _)| document.folder_name.contains("-to-"))
        || are_variants();
    !is_excused && view.triggers().competes(id, other) && !view.routes().is_always_on(id)
}

fn name_stems(document: &Document) -> Vec<u32> {
    stems::digests(&abbreviations::written_out(&document.folder_name))
}
