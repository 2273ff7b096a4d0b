//! Judges a case: by triggers where the skill has any, and else by rank.

use super::answer::{Answer, Router};

use super::verdict::{Verdict, judge_for};
use crate::facts::fixtures::Case;
use crate::facts::patterns::Fit;
use crate::index::FileId;
use crate::index::firing::Firing;

/// From best to worst, each but the first with its reason.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    Passed,
    Skipped(String),
    Failed(String),
}

impl Router<'_> {
    /// `answer` must be the case's own, from [`Router::answer_all`].
    pub fn outcome(&self, case: &Case, answer: &Answer) -> Outcome {
        let expected = case.expected.iter().map(|name| self.reaches(name, case, answer)).min();
        let unwanted = case.not.iter().map(|name| match self.find(name) {
            Some(id) if self.taken_by(answer).contains(&id) => {
                Outcome::Failed(format!("`{name}` should not take it"))
            }
            None if case.expected.is_empty() => self.unknown(name, case),
            _ => Outcome::Passed,
        });

        expected.into_iter().chain(unwanted).max().unwrap_or_else(|| {
            let mut takers = self.taken_by(answer);
            takers.retain(|&id| !self.view.routes().is_always_on(id));
            if takers.is_empty() {
                Outcome::Passed
            } else {
                Outcome::Failed(format!("no skill should take it, but it reaches {}", self.names(takers)))
            }
        })
    }

    fn reaches(&self, name: &str, case: &Case, answer: &Answer) -> Outcome {
        let Some(id) = self.find(name) else { return self.unknown(name, case) };
        if !self.serves_agent(id) {
            return Outcome::Skipped(format!("`{name}` does not apply to this agent"));
        }

        let standing = || match (answer.expected_place, answer.ranked.first()) {
            (Some(place @ 2..), Some(first)) => {
                format!("is number {place}, after `{}`", self.view.title(first.skill))
            }
            (Some(_), _) => "is first".into(),
            (None, _) => "is not ranked".into(),
        };
        match judge_for(&self.view, self.view.catalog_of(id), case, Some(name)) {
            Verdict::Miss(_) => {
                Outcome::Failed(format!("no trigger of `{name}` matches; by rank it {}", standing()))
            }
            Verdict::ByDescription => {
                let is_allowed =
                    |other| self.view.document(other).is_some_and(|it| it.is_among(&case.ambiguous_with));
                let mut ranked = answer.ranked.iter().map(|ranked| ranked.skill);

                if ranked.find(|&other| other == id || !is_allowed(other)) == Some(id) {
                    Outcome::Passed
                } else {
                    Outcome::Failed(format!("`{name}` {}", standing()))
                }
            }
            Verdict::Ambiguous(_, others) if others.iter().any(|firing| self.serves_agent(firing.skill)) => {
                let others = others.iter().map(|firing| firing.skill).filter(|&id| self.serves_agent(id));
                Outcome::Failed(format!("it reaches `{name}`, but also {}", self.names(others)))
            }
            _ => Outcome::Passed,
        }
    }

    /// The skills whose triggers fire, and the first by rank if it has no triggers to go by.
    fn taken_by(&self, answer: &Answer) -> Vec<FileId> {
        let firm = answer.matched.iter().filter(|firing: &&Firing| firing.fit == Fit::Firm);
        firm.map(|firing| firing.skill)
            .chain(answer.pick().filter(|&id| !self.view.triggers().has_firm(id)))
            .collect()
    }

    fn find(&self, name: &str) -> Option<FileId> {
        self.view.named(name).find(|&id| self.position_in(&self.skills, id).is_some())
    }

    fn unknown(&self, name: &str, case: &Case) -> Outcome {
        let reason = format!("there is no skill `{name}` here");
        let is_external = self.view.settings().external.iter().any(|external| external == name);
        if is_external || case.may_name_no_skill { Outcome::Skipped(reason) } else { Outcome::Failed(reason) }
    }

    fn names(&self, skills: impl IntoIterator<Item = FileId>) -> String {
        skills.into_iter().map(|id| format!("`{}`", self.view.title(id))).collect::<Vec<_>>().join(", ")
    }
}
