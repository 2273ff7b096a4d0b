//! What each skill costs in tokens, dearest first.

use std::cmp::Reverse;

use maud::{Markup, html};

use super::skills::{Entry, Skills};
use super::widgets::{grouped, section, table};

pub fn draw(skills: &Skills) -> Markup {
    let tables = html! {
        div.columns {
            (ranking(skills, "Listed, in every conversation", |entry| entry.cost.listed))
            (ranking(skills, "Loaded, when it is opened", |entry| entry.cost.loaded))
        }
    };
    section("cost", "Token cost", "Estimated at four bytes to a token.", tables)
}

fn ranking(skills: &Skills, heading: &str, tokens: fn(&Entry) -> usize) -> Markup {
    let mut entries: Vec<&Entry> = skills.all.iter().collect();
    entries.sort_by_key(|entry| Reverse(tokens(entry)));
    let most = entries.first().map_or(0, |entry| tokens(entry)).max(1);
    let rows = entries.into_iter().map(|entry| {
        // The page's policy allows no style attribute, so a bar is a drawing.
        let bar = html! {
            span.bar {
                span { (grouped(tokens(entry))) }
                svg aria-hidden="true" { rect width={ (tokens(entry) * 100 / most) "%" } height="100%" rx="2" {} }
            }
        };
        vec![entry.link(), bar]
    });
    table(&["Skill", heading], rows)
}
