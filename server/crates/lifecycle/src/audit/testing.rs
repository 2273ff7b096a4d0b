//! The items that are tests: whether they are there, are written, and did not fail last time.

use super::{Auditor, Judgement, Status, listed};
use crate::test_run::results::{self, Last};
use analysis::index::{FileId, catalog};
use analysis::routing::verdict::{Verdict, judge};
use analysis::suite::{Kind, Suite};
use syntax::text::{WorkspacePath, counted, excerpt};

impl Auditor<'_> {
    pub(super) fn tests(&self, id: FileId, suite: &Suite, kind: Kind) -> Judgement {
        let (stubs, written): (Vec<_>, Vec<_>) =
            suite.tests.iter().filter(|test| test.kind == kind).partition(|test| test.is_stub);
        if !written.is_empty() {
            self.with_last_run(id, kind, listed(written.iter().map(|test| &*test.path)))
        } else if suite.scripts.is_empty() && kind != Kind::EndToEnd {
            Judgement::new(Status::NotApplicable, "no scripts")
        } else if stubs.is_empty() {
            Judgement::new(Status::Fail, "none found")
        } else {
            Judgement::new(
                Status::Fail,
                format!("still a skeleton: {}", listed(stubs.iter().map(|test| &*test.path))),
            )
        }
    }

    /// Triggers are judged now. What takes a ranking is left to the last `test`.
    pub(super) fn routing(&self, id: FileId, suite: &Suite) -> Judgement {
        let view = self.view();
        let Some((document, skill)) = view.skill(id) else {
            return Judgement::new(Status::Fail, "none found");
        };

        let catalog_of = |file| catalog::around(view.path(file).parent());
        let is_ours = |file| view.skill_around(view.path(file)) == Some(id);
        let positive = document.names().filter_map(|name| self.cases.get(name)).flatten();
        let positive = positive.filter(|(file, _)| {
            is_ours(*file) || [document.catalog(), WorkspacePath::ROOT].contains(&catalog_of(*file))
        });

        let negative = self.cases.get("").into_iter().flatten().filter(|(file, _)| is_ours(*file));
        let verdicts: Vec<_> = positive
            .chain(negative)
            .map(|&(file, case)| (file, case, judge(&view, catalog_of(file), case)))
            .collect();

        let failed: Vec<_> = verdicts
            .iter()
            .filter(|(.., verdict)| !matches!(verdict, Verdict::Pass | Verdict::ByDescription))
            .collect();

        let files = || {
            suite
                .tests
                .iter()
                .filter(|test| test.kind == Kind::Routing && !test.is_stub)
                .map(|test| &*test.path)
        };

        if let Some((file, case, _)) = failed.first() {
            let may_quote = view.document(*file).is_some_and(|fixtures| !fixtures.is_outside());
            let example =
                if may_quote { format!(", such as \"{}\"", excerpt(&case.intent)) } else { String::new() };
            let evidence = format!("{} of {}{example}", failed.len(), counted(verdicts.len(), "fixture"));
            return Judgement::in_state(Status::Fail, "failed", evidence);
        }

        let has_positive = verdicts.iter().any(|(_, case, _)| case.skill().is_some());
        let is_all_judged = verdicts.iter().all(|(.., verdict)| matches!(verdict, Verdict::Pass))
            && files().all(|file| view.document_at(file).is_some());

        if has_positive && is_all_judged {
            Judgement::in_state(Status::Pass, "passed", counted(verdicts.len(), "fixture"))
        } else if has_positive || files().any(|file| view.document_at(file).is_none()) {
            let fixtures =
                verdicts.first().map(|(file, ..)| view.path(*file)).filter(|_| files().next().is_none());
            self.with_last_run(id, Kind::Routing, listed(files().chain(fixtures)))
        } else if skill.is_unlisted() {
            Judgement::new(Status::NotApplicable, "no agent picks it")
        } else {
            Judgement::new(Status::Fail, "no fixture expects this skill")
        }
    }

    fn with_last_run(&self, id: FileId, kind: Kind, evidence: String) -> Judgement {
        let (status, state) = match results::last(self.workspace, id, kind) {
            Last::Passed => (Status::Pass, "passed"),
            Last::Failed => (Status::Fail, "failed"),
            Last::Unwritten => (Status::Fail, "no test ran"),
            Last::NotRun => (Status::Pass, "not run"),
        };
        Judgement::in_state(status, state, evidence)
    }
}
