//! The checklist: whether each link from a request to tested code is there. Worked out on request.

pub mod actions;
mod chain;
pub mod evals;
pub mod receipts;
pub mod scripts;
pub mod sections;
mod testing;

use std::path::PathBuf;

use rustc_hash::FxHashMap;
use serde::Serialize;

use analysis::facts::fixtures::Case;
use analysis::index::{FileId, View};

use analysis::rules::Finding;
use analysis::settings::checklist::Checklist;
pub use analysis::settings::checklist::Requirement;
use analysis::suite::{self, Kind};
use analysis::workspace::Workspace;

/// What is missing is best made in this order. Whatever is broken comes before all of it.
const ORDER_OF_WORK: [Requirement; 14] = [
    Requirement::Route,
    Requirement::References,
    Requirement::Code,
    Requirement::NoConflicts,
    Requirement::Filing,
    Requirement::Description,
    Requirement::RoutingEvals,
    Requirement::UnitTests,
    Requirement::Contract,
    Requirement::SkillFile,
    Requirement::LlmEvals,
    Requirement::IntegrationTests,
    Requirement::SmokeTest,
    Requirement::Review,
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Pass,
    Fail,
    NotApplicable,
}

#[derive(Debug)]
pub struct Judgement {
    pub status: Status,
    /// Of a review, or of the last run of tests or evals.
    pub state: Option<&'static str>,
    pub evidence: String,
    /// It fails by something that is there and wrong, and not by something that is missing.
    is_broken: bool,
}

pub struct Audit {
    pub skill: FileId,
    /// In the checklist's order.
    pub items: Vec<(Requirement, Judgement)>,
    checklist: Checklist,
}

/// What all audits of one workspace share.
pub struct Auditor<'a> {
    workspace: &'a Workspace,
    /// By the first copy of the skill that each is about.
    findings: FxHashMap<FileId, Vec<&'a Finding>>,
    /// By the expected skill's name, each with its file.
    cases: FxHashMap<&'a str, Vec<(FileId, &'a Case)>>,
    receipts: receipts::Receipts,
    /// At first, the one in the settings.
    pub checklist: Checklist,
}

impl<'a> Auditor<'a> {
    /// `user_receipts` is where gbrain keeps them, outside the workspace.
    pub fn new(workspace: &'a Workspace, user_receipts: Option<PathBuf>) -> Self {
        let view = workspace.view();
        let (mut findings, mut cases) =
            (FxHashMap::<_, Vec<_>>::default(), FxHashMap::<_, Vec<_>>::default());

        for finding in workspace.findings() {
            if let Some(skill) = finding.skill {
                findings.entry(view.copies(skill)[0]).or_default().push(finding);
            }
        }

        for (file, document) in workspace.index().documents() {
            let Some(fixtures) = document.facts.fixtures().filter(|_| !view.is_mirrored(file)) else {
                continue;
            };
            for case in &fixtures.cases {
                cases.entry(case.skill().unwrap_or("")).or_default().push((file, case));
            }
        }

        Auditor {
            workspace,
            findings,
            cases,
            receipts: receipts::Receipts::list(workspace.root(), user_receipts),
            checklist: view.settings().checklist.clone().unwrap_or_default(),
        }
    }

    pub fn audit(&self, id: FileId) -> Option<Audit> {
        let view = self.workspace.view();
        let id = view.ranked_copies(id)[0];
        let (document, skill) = view.skill(id)?;
        let suite = suite::find(self.workspace, id);
        let source = self.workspace.source(&document.path);
        let text = source.as_ref().map_or("", |source| &source.text);

        let judge = |link: Requirement| match link {
            Requirement::SkillFile => self.skill_file(id, text),
            Requirement::Code => self.code(id, &suite),
            Requirement::Review => self.receipts.judge(document, skill, text),
            Requirement::UnitTests => self.tests(id, &suite, Kind::Unit),
            Requirement::IntegrationTests => self.tests(id, &suite, Kind::Integration),
            Requirement::LlmEvals => evals::judge(self.workspace, id, &suite),
            Requirement::Route => self.route(id),
            Requirement::RoutingEvals => self.routing(id, &suite),
            Requirement::NoConflicts => {
                self.without(id, link, "no orphan, overlap, lane or duplication finding")
            }
            Requirement::SmokeTest => self.tests(id, &suite, Kind::EndToEnd),
            Requirement::Filing => self.filing(id),
            Requirement::Contract => self.contract(id, text),
            Requirement::Description => self.description(id),
            Requirement::References => self.without(id, link, "no missing file or unknown skill"),
        };

        let items = self.checklist.links.iter().map(|&link| (link, judge(link))).collect();
        Some(Audit { skill: id, items, checklist: self.checklist.clone() })
    }

    /// The findings that break a link.
    pub fn faults(&self, id: FileId, link: Requirement) -> impl Iterator<Item = &'a Finding> {
        let about = self.findings.get(&self.view().copies(id)[0]).into_iter().flatten().copied();
        about.filter(move |finding| chain::broken_by(&self.view(), finding).contains(&link))
    }

    fn view(&self) -> View<'a> {
        self.workspace.view()
    }
}

impl Judgement {
    fn new(status: Status, evidence: impl Into<String>) -> Judgement {
        Judgement { status, state: None, evidence: evidence.into(), is_broken: false }
    }

    fn broken(evidence: impl Into<String>) -> Judgement {
        Judgement { is_broken: true, ..Judgement::new(Status::Fail, evidence) }
    }

    fn in_state(status: Status, state: &'static str, evidence: impl Into<String>) -> Judgement {
        Judgement { state: Some(state), is_broken: state == "failed", ..Judgement::new(status, evidence) }
    }

    /// The state where there is one, which says more than the status.
    pub fn summary(&self) -> String {
        self.state.map_or(self.evidence.clone(), |state| format!("{state}: {}", self.evidence))
    }
}

impl Audit {
    pub fn requires(&self, link: Requirement) -> bool {
        self.checklist.requires(link)
    }

    pub fn mark(&self, link: Requirement, item: &Judgement) -> &'static str {
        match item.status {
            Status::Pass => "✓",
            Status::Fail if self.requires(link) => "✗",
            Status::Fail => "○",
            Status::NotApplicable => "-",
        }
    }

    /// The failing item to see to first.
    pub fn first_step(&self) -> Option<&(Requirement, Judgement)> {
        let failing =
            self.items.iter().filter(|(link, item)| self.requires(*link) && item.status == Status::Fail);
        failing.min_by_key(|(link, item)| urgency(*link, item))
    }

    /// Sorts by the first step, and then the skill with less left to do first. One with nothing to do is last.
    pub fn place_in_line(&self) -> impl Ord + use<> {
        let first = self.first_step().map(|(link, item)| urgency(*link, item));
        (first.is_none(), first, self.missing().count())
    }

    pub fn missing(&self) -> impl Iterator<Item = Requirement> {
        self.with(Status::Fail)
    }

    /// How many of how many required, applicable items pass.
    pub fn score(&self) -> (usize, usize) {
        let passed = self.with(Status::Pass).count();
        (passed, passed + self.missing().count())
    }

    pub fn verdict(&self) -> &'static str {
        match self.missing().count() {
            0 => "properly skilled",
            1 | 2 => "close",
            _ => "needs skillify",
        }
    }

    /// The verdict, with what is left to do if that is little.
    pub fn conclusion(&self) -> String {
        let missing: Vec<&str> = self.missing().map(Requirement::title).collect();
        match self.verdict() {
            "close" => format!("close — create: {}", missing.join(", ")),
            verdict => verdict.into(),
        }
    }

    fn with(&self, status: Status) -> impl Iterator<Item = Requirement> {
        let items =
            self.items.iter().filter(move |(link, item)| self.requires(*link) && item.status == status);
        items.map(|(link, _)| *link)
    }
}

fn urgency(link: Requirement, item: &Judgement) -> (bool, Option<usize>) {
    (!item.is_broken, ORDER_OF_WORK.iter().position(|&it| it == link))
}

/// The first few of some files, for evidence.
fn listed(files: impl IntoIterator<Item = impl ToString>) -> String {
    let files: Vec<String> = files.into_iter().map(|file| file.to_string()).collect();
    match files.len() {
        ..=3 => files.join(", "),
        count => format!("{} and {} more", files[..2].join(", "), count - 2),
    }
}
