//! The items that the index and its findings decide.

use super::{Auditor, Judgement, Requirement, Status, listed, sections};
use analysis::index::{FileId, View};
use analysis::rules::RuleId;
use analysis::rules::{Finding, FixHint};
use analysis::settings::Severity;
use analysis::suite::Suite;
use syntax::text::{WorkspacePath, counted};

pub(super) fn broken_by(view: &View, finding: &Finding) -> &'static [Requirement] {
    let is_firm = finding.severity > Severity::Info;
    let misses_script =
        || matches!(&finding.fix_hint, Some(FixHint::FindFile(file)) if file.contains("scripts/"));

    match finding.rule.id {
        RuleId::StubLeft if view.skill(finding.file).is_none() => &[Requirement::Code],
        RuleId::StubLeft
        | RuleId::FrontmatterMissing
        | RuleId::FrontmatterSyntax
        | RuleId::MissingField
        | RuleId::InputLimit => &[Requirement::SkillFile, Requirement::Contract],
        RuleId::VagueDescription | RuleId::TruncatedValue => &[Requirement::Description],
        RuleId::ScriptNotCallable => &[Requirement::Code],
        RuleId::MissingFile if is_firm && misses_script() => &[Requirement::Code, Requirement::References],
        RuleId::MissingFile | RuleId::UnknownSkill if is_firm => &[Requirement::References],
        // A phrase that two descriptions quote is only a hint.
        RuleId::TriggerOverlap if !is_firm => &[],
        RuleId::OrphanSkill
        | RuleId::TriggerOverlap
        | RuleId::LaneCollision
        | RuleId::DuplicateName
        | RuleId::SimilarSkill
        | RuleId::DuplicateBlock => &[Requirement::NoConflicts],
        RuleId::FilingUndeclared | RuleId::FilingUnknownDirectory | RuleId::FilingHardcodedPath => {
            &[Requirement::Filing]
        }
        _ => &[],
    }
}

impl Auditor<'_> {
    pub(super) fn skill_file(&self, id: FileId, text: &str) -> Judgement {
        let (sound, absent) = (
            self.without(id, Requirement::SkillFile, "frontmatter, Contract, Phases and Output Format"),
            sections::absent(text),
        );
        if sound.status == Status::Fail || absent.is_empty() {
            return sound;
        }

        Judgement::new(Status::Fail, format!("no section for {}", absent.join(", ")))
    }

    pub(super) fn contract(&self, id: FileId, text: &str) -> Judgement {
        match self.without(id, Requirement::Contract, "frontmatter and Contract") {
            sound if sound.status == Status::Pass && sections::absent(text).contains(&"Contract") => {
                Judgement::new(Status::Fail, "no section for Contract")
            }
            judgement => judgement,
        }
    }

    pub(super) fn description(&self, id: FileId) -> Judgement {
        match self.view().skill(id).map_or(0, |(_, skill)| skill.description().trim().chars().count()) {
            0 => Judgement::broken("none"),
            length => self.without(id, Requirement::Description, &counted(length, "character")),
        }
    }

    pub(super) fn code(&self, id: FileId, suite: &Suite) -> Judgement {
        let folder = self.view().path(id).parent();
        let scripts = suite.scripts.iter().map(|script| script.below(folder).unwrap_or(script));
        match self.without(id, Requirement::Code, &listed(scripts)) {
            sound if sound.status == Status::Pass && suite.scripts.is_empty() => {
                Judgement::new(Status::NotApplicable, "no scripts")
            }
            judgement => judgement,
        }
    }

    pub(super) fn route(&self, id: FileId) -> Judgement {
        let view = self.view();
        let mut resolvers: Vec<&WorkspacePath> =
            view.routes().distinct_to(id).iter().map(|to| view.path(to.resolver)).collect();
        resolvers.dedup();

        match view.routes().resolvers_of(view.catalog_of(id)).first() {
            _ if !resolvers.is_empty() => Judgement::new(Status::Pass, listed(resolvers)),
            None => Judgement::new(Status::NotApplicable, "no resolver governs this catalog"),
            Some(_) if view.routes().is_reached(id) => {
                Judgement::new(Status::Pass, "named by a resolver, or reached through another skill")
            }
            Some(&resolver) if view.routes().is_orphan(id) => {
                Judgement::broken(format!("no route in {}", view.path(resolver)))
            }
            Some(_) => Judgement::new(Status::NotApplicable, "it is exempt from routing"),
        }
    }

    pub(super) fn filing(&self, id: FileId) -> Judgement {
        let writer = self.view().skill(id).filter(|(document, skill)| {
            let has_rules = || self.view().filing_rules(document.catalog()).is_some();
            skill.frontmatter.is_true("writes_pages") || (skill.files_pages() && has_rules())
        });
        let Some((document, skill)) = writer else {
            return Judgement::new(Status::NotApplicable, "writes no pages");
        };
        let folders = skill.filing_folders().map(|(folder, _)| folder).filter(|_| !document.is_outside());
        self.without(id, Requirement::Filing, &format!("writes to {}", listed(folders)))
    }

    /// Passes, with this evidence, unless a finding breaks the link.
    pub(super) fn without(&self, id: FileId, link: Requirement, evidence: &str) -> Judgement {
        let view = self.view();
        let mut faults: Vec<String> = self
            .faults(id, link)
            .map(|fault| format!("{} in {}", fault.rule.id, view.path(fault.file)))
            .collect();

        faults.sort();
        faults.dedup();
        match faults.is_empty() {
            true => Judgement::new(Status::Pass, evidence),
            false => Judgement {
                is_broken: self.faults(id, link).any(|fault| fault.severity > Severity::Info),
                ..Judgement::new(Status::Fail, listed(faults))
            },
        }
    }
}
