//! The top of the page: the totals, and a square for each skill.

use maud::{Markup, html};

use super::fixtures::Results;
use super::pairs::Pairs;
use super::routes::Map;
use super::skills::{Reach, Skills};
use super::widgets::grouped;
use ide::cost::about;

/// Above this many skills, the squares shrink.
const LARGE_SQUARES_UP_TO: usize = 200;

pub fn draw(title: &str, skills: &Skills, map: &Map, pairs: &Pairs, fixtures: &Results) -> Markup {
    let dark = skills.all.iter().filter(|entry| entry.reach == Reach::Dark).count();
    let listed = skills.all.iter().map(|entry| entry.cost.listed).sum();
    let passing = match fixtures.passed() + fixtures.failed() {
        0 => "–".into(),
        judged => format!("{}/{judged}", fixtures.passed()),
    };

    let class_if = |count: usize, class| if count > 0 { class } else { "plain" };
    let totals = [
        ("#map", "Skills", grouped(skills.all.len()), "plain"),
        ("#map", "Dark skills", grouped(dark), class_if(dark, "dark")),
        ("#map", "Dead routes", grouped(map.dead_routes()), class_if(map.dead_routes(), "error")),
        ("#pairs", "Pairs in conflict", grouped(pairs.conflicts()), class_if(pairs.conflicts(), "error")),
        ("#fixtures", "Fixtures passing", passing, class_if(fixtures.failed(), "error")),
        ("#cost", "Tokens listed", about(listed), "plain"),
    ];

    let states =
        [("dark", "dark"), ("error", "with errors"), ("warning", "with warnings"), ("good", "sound")];
    let in_state = |class| skills.all.iter().filter(move |entry| entry.state() == class);
    html! {
        header {
            h1 { (title) " " small { "skill routing report" } }
            div.totals {
                @for (target, label, figure, class) in totals { a.total.(class) href=(target) { b { (figure) } " " (label) } }
            }

            // The map says the same in words, so these are kept from the keyboard and screen readers.
            div.squares.small[skills.all.len() > LARGE_SQUARES_UP_TO] aria-hidden="true" {
                @for entry in states.iter().flat_map(|(class, _)| in_state(*class)) {
                    a.square.(entry.state()) href={ "#" (entry.anchor()) } title=(entry.name) tabindex="-1" {}
                }
            }

            p.legend {
                @for (class, words) in states { span { i.square.(class) {} (grouped(in_state(class).count())) " " (words) } }
            }
        }
    }
}
