//! The fixes that move files. They come last and together: a buffer cannot be moved, so the paths that they rewrite
//! lead nowhere until the plan is written, and another pass would take those for mistakes.

use std::collections::BTreeMap;

use super::super::offer::{Offer, Rest};
use super::super::rename::RenameError;
use super::super::{Fix, Safety};
use super::{Plan, Policy, best_offer};
use analysis::rules::{Finding, FixHint};
use analysis::workspace::Workspace;
use syntax::text::WorkspacePathBuf;

/// With the file of its finding.
type Wanted = (WorkspacePathBuf, Offer);

pub(super) fn is_a_move(finding: &Finding) -> bool {
    matches!(finding.fix_hint, Some(FixHint::RenameFile | FixHint::MoveIntoFolder(_)))
}

impl Plan {
    pub(super) fn add_moves(&mut self, workspace: &mut Workspace, policy: &Policy) {
        let findings =
            workspace.findings().into_iter().filter(|it| is_a_move(it) && (policy.is_wanted)(workspace, it));
        let with_its_offer = |finding: &Finding| {
            Some((workspace.index().path(finding.file).into(), best_offer(workspace, finding, policy.up_to)?))
        };
        let wanted = self.without_rivals(findings.filter_map(with_its_offer).collect());

        // Git need not be able to restore what a safe fix changes, so each level is judged apart.
        let mut allowed = Vec::new();
        for safety in [Safety::Safe, Safety::Unsafe] {
            let alike = Vec::from_iter(wanted.iter().filter(|(_, offer)| offer.safety() == safety));
            self.sort_out(workspace, policy, &alike, &mut allowed);
        }

        match together(workspace, &allowed) {
            Ok(fix) => self.take(workspace, &fix.operations),
            Err(cause) => {
                self.unmoved.extend(allowed.iter().map(|(file, _)| (file.clone(), cause.to_string())))
            }
        }
    }

    /// Of two files that would take one place, the first does.
    fn without_rivals(&mut self, mut wanted: Vec<Wanted>) -> Vec<Wanted> {
        let mut takers = BTreeMap::new();

        wanted.retain(|(file, offer)| {
            let mut moves = offer.moves().into_iter().flatten();
            let lost =
                moves.find(|(from, to)| takers.entry(to.clone()).or_insert_with(|| from.clone()) != from);
            self.unmoved.extend(lost.map(|(_, to)| (file.clone(), format!("another file moves to `{to}`"))));
            lost.is_none()
        });
        wanted
    }

    /// Each try searches the whole tree, so a group is split only if something stands in its way.
    fn sort_out<'a>(
        &mut self,
        workspace: &Workspace,
        policy: &Policy,
        group: &[&'a Wanted],
        allowed: &mut Vec<&'a Wanted>,
    ) {
        match (together(workspace, group), group) {
            (Ok(fix), _) if self.allows(&fix, policy) => allowed.extend(group),
            (Ok(_), [_]) => {}
            (Err(cause), [(file, _)]) => self.unmoved.push((file.clone(), cause.to_string())),
            _ => {
                let (first, second) = group.split_at(group.len() / 2);
                self.sort_out(workspace, policy, first, allowed);
                self.sort_out(workspace, policy, second, allowed);
            }
        }
    }
}

fn together(workspace: &Workspace, group: &[&Wanted]) -> Result<Fix, RenameError> {
    let Some(safety) = group.iter().map(|(_, offer)| offer.safety()).max() else {
        return Ok(Fix::new("", Safety::Safe, Vec::new()));
    };

    // Two copies of a skill can each have a finding that moves both.
    let mut moves = Vec::from_iter(group.iter().filter_map(|(_, offer)| offer.moves()).flatten().cloned());
    moves.sort();
    moves.dedup();
    Offer::later("", safety, Rest::Moves(moves)).try_build(workspace)
}
