//! The items that `audit` holds a skill to.

use serde::{Serialize, Serializer};

use super::{Item, SettingsError, array, fail, one_of, string};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Link {
    SkillFile,
    Code,
    Review,
    UnitTests,
    IntegrationTests,
    LlmEvals,
    Route,
    RoutingEvals,
    NoConflicts,
    SmokeTest,
    Filing,
    Contract,
    Description,
    References,
}

/// Each with its id and title, in the order of [`Link`].
const LINKS: [(Link, &str, &str); 14] = [
    (Link::SkillFile, "skill-file", "SKILL.md"),
    (Link::Code, "code", "Code"),
    (Link::Review, "review", "Cross-model review"),
    (Link::UnitTests, "unit-tests", "Unit tests"),
    (Link::IntegrationTests, "integration-tests", "Integration tests"),
    (Link::LlmEvals, "llm-evals", "LLM evals"),
    (Link::Route, "route", "Resolver route"),
    (Link::RoutingEvals, "routing-evals", "Routing evals"),
    (Link::NoConflicts, "no-conflicts", "No conflicts"),
    (Link::SmokeTest, "smoke-test", "Smoke test"),
    (Link::Filing, "filing", "Filing"),
    (Link::Contract, "contract", "Contract"),
    (Link::Description, "description", "Description"),
    (Link::References, "references", "References"),
];

pub const PRESETS: [&str; 3] = ["basic", "skillify", "reviewed"];

#[derive(Clone, Debug, PartialEq)]
pub struct Checklist {
    pub links: Vec<Link>,
    /// The review is shown, but does not count.
    is_review_optional: bool,
}

impl Link {
    pub fn ids() -> [&'static str; LINKS.len()] {
        LINKS.map(|(_, id, _)| id)
    }

    pub fn title(self) -> &'static str {
        LINKS[self as usize].2
    }
}

impl Serialize for Link {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(LINKS[*self as usize].1)
    }
}

impl Default for Checklist {
    fn default() -> Checklist {
        let links = LINKS[..=Link::Filing as usize].iter().map(|(link, ..)| *link).collect();
        Checklist { links, is_review_optional: true }
    }
}

impl Checklist {
    /// From the names of presets and the ids of items, in any mixture.
    pub fn of<'a>(words: impl IntoIterator<Item = &'a str>) -> Result<Checklist, String> {
        let (mut links, mut is_review_optional) = (Vec::new(), true);

        for word in words {
            let added = match (word, LINKS.iter().find(|(_, id, _)| *id == word)) {
                ("basic", _) => vec![Link::Contract, Link::Description, Link::References, Link::RoutingEvals],
                ("skillify" | "reviewed", _) => Checklist::default().links,
                (_, Some((link, ..))) => vec![*link],
                _ => return Err(format!("use {}, or any of {}", PRESETS.join(", "), Link::ids().join(", "))),
            };

            is_review_optional &= !["review", "reviewed"].contains(&word);
            links.extend(added.into_iter().filter(|link| !links.contains(link)).collect::<Vec<_>>());
        }

        if links.is_empty() {
            Err("a checklist needs an item".into())
        } else {
            Ok(Checklist { links, is_review_optional })
        }
    }

    pub fn requires(&self, link: Link) -> bool {
        link != Link::Review || !self.is_review_optional
    }
}

pub(super) fn read(item: &Item) -> Result<Checklist, SettingsError> {
    let known = [&PRESETS[..], &Link::ids()].concat();
    let items = if item.get_ref().is_str() { std::slice::from_ref(item) } else { array(item)? };

    let words =
        items.iter().map(|word| one_of(string(word)?, word.span().into(), "checklist or item", &known));
    Checklist::of(words.collect::<Result<Vec<_>, _>>()?).or_else(|cause| fail(item, cause))
}
