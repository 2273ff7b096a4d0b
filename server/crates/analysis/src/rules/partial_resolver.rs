//! `partial-resolver`: the resolvers reach under a quarter of a large catalog.

use super::context::{Context, code};
use super::{Check, Rule, RuleId};
use crate::settings::Severity;
use syntax::text::Span;

pub const RULE: Rule = Rule {
    id: RuleId::PartialResolver,
    severity: Severity::Warning,
    summary: "The resolvers reach under a quarter of a large catalog.",
    explanation: "\
In a catalog of more than 20 skills, so few routes more likely mean that the resolver was never meant to
list everything than that each skill was forgotten. This is said once, and the catalog's `orphan-skill`
findings drop to info.

Route the rest or, if the host finds them by description, turn off both rules in the settings.",
    example: None,
    check: Check::File(check),
};

fn check(cx: &mut Context) {
    let Some(resolver) = cx.document.facts.resolver() else { return };
    let Some(links) = cx.view.routes().links(cx.id) else { return };

    for catalog in &links.governs {
        let Some((reached, size)) = cx.view.catalog(catalog).partial else { continue };
        if cx.view.routes().resolvers_of(catalog).first() != Some(&cx.id) {
            continue;
        }

        let first_route = links.routed().map(|(_, route)| resolver.routes[route].span).min();
        let place = if catalog.is_empty() { "this tree".into() } else { code(catalog) };
        let message = format!(
            "The resolvers reach only {reached} of the {size} skills in {place}, so an agent that relies on them misses the rest. Route them, or turn off `orphan-skill` and this rule if the host finds them by description."
        );
        cx.report(first_route.unwrap_or(Span::at(0)), message).of_folder(catalog);
    }
}
