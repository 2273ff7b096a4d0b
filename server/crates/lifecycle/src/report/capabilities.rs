//! What each skill, subagent, command and plugin may do.

use maud::{Markup, html};

use super::Scope;
use super::skills::Skills;
use super::widgets::{chips, section, table};
use analysis::capabilities::{self, Capability, Kind};
use syntax::text::Span;

/// The map has every script, and here they would crowd out the rest.
const MAX_SCRIPTS: usize = 6;

/// `None` for a tree with none.
pub fn draw(scope: &Scope, skills: &Skills) -> Option<Markup> {
    let view = &scope.view;
    let holders = capabilities::holders(view).into_iter().filter(|&(id, _)| scope.shows(id));

    let row = |(id, name)| {
        let all = Some(capabilities::of(view, id)).filter(|all| !all.is_empty())?;
        let name = match skills.get(id) {
            Some(entry) => entry.link(),
            None => scope.link(view.path(id), Span::at(0), html! { (name) }),
        };
        let lines = html! { @for (kind, run) in capabilities::by_kind(&all) { (line(scope, kind, run)) } };
        Some((!all.iter().any(Capability::needs_approval), vec![name, lines]))
    };

    // A shortened list keeps those that act unasked.
    let mut rows = Vec::from_iter(holders.filter_map(row));
    rows.sort_by_key(|(only_when_asked, _)| *only_when_asked);

    let lead = "What each may do, as far as its files show. Its prose can ask an agent for more.";
    let content =
        (!rows.is_empty()).then(|| table(&["Name", "Capabilities"], rows.into_iter().map(|it| it.1)))?;
    Some(section("capabilities", "Capabilities", lead, content))
}

fn line(scope: &Scope, kind: Kind, run: &[Capability]) -> Markup {
    let shown = if kind == Kind::Script { run.len().min(MAX_SCRIPTS) } else { run.len() };
    html! {
        div {
            (kind.heading()) ": "
            @for it in &run[..shown] { (scope.link(&it.file, Span::at(0), chips([&it.text]))) }
            @if shown < run.len() { "+" (run.len() - shown) }
        }
    }
}
