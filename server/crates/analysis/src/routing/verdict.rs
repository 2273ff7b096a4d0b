//! Judges one routing fixture by the triggers alone.

use crate::facts::fixtures::Case;
use crate::facts::patterns::Fit;
use crate::index::firing::Firing;
use crate::index::{FileId, View};
use syntax::text::WorkspacePath;
use syntax::text::phrase::normalize;

const MAX_EXTRAS: usize = 10;

#[derive(Debug)]
pub enum Verdict<'a> {
    Pass,
    /// The skill has no triggers and no row, so only a ranking can judge.
    ByDescription,
    /// The settings say that the skill lives elsewhere.
    External,
    Miss(FileId),
    /// The expected skill fires, and so do these.
    Ambiguous(FileId, Vec<Firing<'a>>),
    FalsePositive(Vec<Firing<'a>>),
    UnknownSkill,
    /// The intent is a trigger word for word, and so tests nothing.
    CopiesTrigger(Firing<'a>),
}

/// `catalog` is the one around the fixture's file. A skill that is not in it is looked for in the others.
pub fn judge<'a>(view: &View<'a>, catalog: &WorkspacePath, case: &Case) -> Verdict<'a> {
    judge_for(view, catalog, case, case.skill())
}

/// For one of the skills that a case would accept.
pub fn judge_for<'a>(
    view: &View<'a>,
    catalog: &WorkspacePath,
    case: &Case,
    expected: Option<&str>,
) -> Verdict<'a> {
    let request = normalize(&case.intent);
    let Some(name) = expected else {
        let extras = extras(view, catalog, &request, |firing| !view.routes().is_always_on(firing.skill));
        return if extras.is_empty() { Verdict::Pass } else { Verdict::FalsePositive(extras) };
    };

    let Some(skill) = view.named_in(catalog, name).next().or_else(|| view.named(name).next()) else {
        let is_external = view.settings().external.iter().any(|external| external == name);
        return if is_external { Verdict::External } else { Verdict::UnknownSkill };
    };

    // A resolver's rows may lead to another copy only.
    let copies = || std::iter::once(skill).chain(view.copies(skill));
    let Some(own) = copies().find_map(|copy| view.triggers().fires(copy, &request)) else {
        return if view.triggers().has_firm(skill) { Verdict::Miss(skill) } else { Verdict::ByDescription };
    };
    if *own.trigger.normal == *request {
        return Verdict::CopiesTrigger(own);
    }

    let is_allowed =
        |other: FileId| view.document(other).is_some_and(|document| document.is_among(&case.ambiguous_with));
    let extras = extras(view, view.catalog_of(skill), &request, |firing| {
        !is_allowed(firing.skill)
            && view.triggers().competes(skill, firing.skill)
            && !view.triggers().share_a_route(firing.skill, skill, firing.trigger)
    });
    if extras.is_empty() { Verdict::Pass } else { Verdict::Ambiguous(skill, extras) }
}

fn extras<'a>(
    view: &View<'a>,
    catalog: &WorkspacePath,
    request: &str,
    counts: impl Fn(&Firing) -> bool,
) -> Vec<Firing<'a>> {
    let firing =
        view.triggers().may_fire(catalog, request).filter_map(|skill| view.triggers().fires(skill, request));
    firing.filter(|firing| firing.fit == Fit::Firm && counts(firing)).take(MAX_EXTRAS).collect()
}
