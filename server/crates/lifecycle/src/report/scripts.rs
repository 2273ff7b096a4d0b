//! How many scripts an agent can reach, and those that none can.

use maud::{Markup, html};

use super::Scope;
use super::skills::Skills;
use super::widgets::{section, table};
use crate::audit::scripts::Census;
use syntax::text::Span;

/// `None` for a tree with no scripts.
pub fn draw(scope: &Scope, skills: &Skills) -> Option<Markup> {
    let (view, all) = (&scope.view, Vec::from_iter(skills.all.iter().map(|entry| entry.id)));
    let census = Census::of(view, &all);

    let rows = census.dark.iter().map(|&script| {
        let owner = view.owner(script).map_or(html! { "shared" }, |skill| skills.link(view, skill));
        vec![scope.place(script, Span::at(0)), owner]
    });
    Some(section("scripts", "Scripts", &census.summary()?, table(&["Dark script", "Belongs to"], rows)))
}
