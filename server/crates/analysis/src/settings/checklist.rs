//! The items that `audit` holds a skill to.

use serde::{Serialize, Serializer};

use super::{Item, SettingsError, array, fail, one_of, string};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Requirement {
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

/// Each with its id and title, in the order of [`Requirement`].
const LINKS: [(Requirement, &str, &str); 14] = [
    (Requirement::SkillFile, "skill-file", "SKILL.md"),
    (Requirement::Code, "code", "Code"),
    (Requirement::Review, "review", "Cross-model review"),
    (Requirement::UnitTests, "unit-tests", "Unit tests"),
    (Requirement::IntegrationTests, "integration-tests", "Integration tests"),
    (Requirement::LlmEvals, "llm-evals", "LLM evals"),
    (Requirement::Route, "route", "Resolver route"),
    (Requirement::RoutingEvals, "routing-evals", "Routing evals"),
    (Requirement::NoConflicts, "no-conflicts", "No conflicts"),
    (Requirement::SmokeTest, "smoke-test", "Smoke test"),
    (Requirement::Filing, "filing", "Filing"),
    (Requirement::Contract, "contract", "Contract"),
    (Requirement::Description, "description", "Description"),
    (Requirement::References, "references", "References"),
];

pub const PRESETS: [&str; 3] = ["basic", "skillify", "reviewed"];

#[derive(Clone, Debug, PartialEq)]
pub struct Checklist {
    pub links: Vec<Requirement>,
    /// The review is shown, but does not count.
    is_review_optional: bool,
}

impl Requirement {
    pub fn ids() -> [&'static str; LINKS.len()] {
        LINKS.map(|(_, id, _)| id)
    }

    pub fn title(self) -> &'static str {
        LINKS[self as usize].2
    }
}

impl Serialize for Requirement {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(LINKS[*self as usize].1)
    }
}

impl Default for Checklist {
    fn default() -> Checklist {
        let links = LINKS[..=Requirement::Filing as usize].iter().map(|(link, ..)| *link).collect();
        Checklist { links, is_review_optional: true }
    }
}

impl Checklist {
    /// From the names of presets and the ids of items, in any mixture.
    pub fn of<'a>(words: impl IntoIterator<Item = &'a str>) -> Result<Checklist, String> {
        let (mut links, mut is_review_optional) = (Vec::new(), true);

        for word in words {
            let added = match (word, LINKS.iter().find(|(_, id, _)| *id == word)) {
                ("basic", _) => vec![
                    Requirement::Contract,
                    Requirement::Description,
                    Requirement::References,
                    Requirement::RoutingEvals,
                ],
                ("skillify" | "reviewed", _) => Checklist::default().links,
                (_, Some((link, ..))) => vec![*link],
                _ => {
                    return Err(format!(
                        "use {}, or any of {}",
                        PRESETS.join(", "),
                        Requirement::ids().join(", ")
                    ));
                }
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

    pub fn requires(&self, link: Requirement) -> bool {
        link != Requirement::Review || !self.is_review_optional
    }
}

pub(super) fn read(item: &Item) -> Result<Checklist, SettingsError> {
    let known = [&PRESETS[..], &Requirement::ids()].concat();
    let items = if item.get_ref().is_str() { std::slice::from_ref(item) } else { array(item)? };

    let words =
        items.iter().map(|word| one_of(string(word)?, word.span().into(), "checklist or item", &known));
    Checklist::of(words.collect::<Result<Vec<_>, _>>()?).or_else(|cause| fail(item, cause))
}
