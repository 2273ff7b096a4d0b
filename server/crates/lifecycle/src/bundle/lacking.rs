//! The findings that `add` causes itself, by leaving out a file that a skill refers to.

use std::collections::BTreeSet;

use analysis::facts::references::after_skill_variable;
use analysis::rules::{Fault, Finding, Place, RuleId};
use analysis::workspace::Workspace;
use syntax::text::WorkspacePathBuf;

/// Takes them from `findings`, and returns a note for each file that a skill lacks.
pub fn excuse(
    trial: &Workspace,
    left_out: &[WorkspacePathBuf],
    findings: &mut Vec<&Finding>,
) -> BTreeSet<String> {
    let view = trial.view();
    let note = |fault: &Fault| {
        let Place::Text(id, span) = fault.place else { return None };
        let (source, from) = (trial.source(view.path(id))?, trial.disk().real_path(view.path(id))?);
        let written = span.slice(&source.text).split('#').next()?.replace("%20", " ");
        let written = after_skill_variable(&written).unwrap_or(&written).trim_start_matches('/');

        // A link may also be to the folder that only such files would have made.
        let mut meant = from.parent().ancestors().filter_map(|base| base.join(written));
        let file =
            meant.find(|file| left_out.iter().any(|left| file.is_within(left) || left.is_within(file)))?;
        Some(format!(
            "{} refers to {file}, which was left out, so that step will fail. Read it in the source, then copy it there, or add the skill with the --include given above.",
            view.path(id)
        ))
    };

    let mut notes = BTreeSet::new();
    findings.retain(|finding| {
        let is_missing = finding.rule.id == RuleId::MissingFile;
        let own: Option<Vec<String>> =
            is_missing.then(|| finding.faults().iter().map(note).collect()).flatten();
        own.map(|own| notes.extend(own)).is_none()
    });
    notes
}
