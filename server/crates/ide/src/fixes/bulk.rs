//! Applies many fixes to a workspace's buffers, pass after pass, until none is left. Nothing is written here.

mod moves;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rayon::prelude::*;

use super::edit::{Conversion, Operation, edited};
use super::{Fix, Offer, Safety, anchors, is_ever_automatic, offers, route};
use analysis::rules::{Finding, FixHint, RuleId};
use analysis::settings::Severity;
use analysis::workspace::Workspace;
use syntax::text::{Span, WorkspacePath, WorkspacePathBuf};

/// Fixes at one place take a pass each. Any more passes than this would mean that fixes undo each other.
const MAX_PASSES: usize = 2000;

#[derive(Default)]
pub struct Plan {
    pub files: BTreeMap<WorkspacePathBuf, Change>,
    /// The files that unsafe fixes wanted to change and were not allowed to.
    pub withheld: BTreeSet<WorkspacePathBuf>,
    /// The skills that got no route, because they have no phrase to route on.
    pub unrouted: Vec<WorkspacePathBuf>,
    /// The files that a fix would have moved, each with what stood in the way.
    pub unmoved: Vec<(WorkspacePathBuf, String)>,
}

pub struct Change {
    pub before: Arc<str>,
    pub after: String,
    pub conversions: BTreeSet<Conversion>,
    pub moved_to: Option<WorkspacePathBuf>,
}

impl Change {
    pub fn new(before: Arc<str>, after: String) -> Change {
        Change { before, after, conversions: BTreeSet::new(), moved_to: None }
    }

    pub fn convert(&mut self, to: Conversion) {
        if to == Conversion::LineFeeds {
            self.after = self.after.replace("\r\n", "\n");
        }
        self.conversions.insert(to);
    }
}

pub struct Policy<'a> {
    pub up_to: Safety,
    pub is_wanted: &'a dyn Fn(&Workspace, &Finding) -> bool,
    /// Whether an unsafe fix may change a file.
    pub is_restorable: &'a dyn Fn(&WorkspacePath) -> bool,
}

/// `workspace` must be live, and holds the fixed text afterwards.
pub fn plan(workspace: &mut Workspace, policy: &Policy) -> Plan {
    let mut plan = Plan::default();
    for _ in 0..MAX_PASSES {
        let findings = workspace
            .findings()
            .into_iter()
            .filter(|finding| !moves::is_a_move(finding) && (policy.is_wanted)(workspace, finding));
        let (orphans, others): (Vec<_>, Vec<_>) =
            findings.partition(|finding| matches!(finding.fix_hint, Some(FixHint::AddRoute)));
        let mut next = |mut fixes: Vec<Fix>| {
            fixes.retain(|fix| !plan.has_done(fix) && plan.allows(fix, policy));
            compatible(fixes)
        };

        let mut fixes = next(best_fixes(workspace, others, policy.up_to));

        // Routes come last: a repaired key or row may reach the skill, or hold its triggers. Orphans at
        // info level are in a catalog that the resolver was never meant to list.
        if fixes.is_empty() && policy.up_to > Safety::Safe {
            let view = workspace.view();
            let (worded, wordless): (Vec<_>, Vec<_>) = orphans
                .into_iter()
                .filter(|orphan| orphan.severity > Severity::Info)
                .partition(|orphan| orphan.skill.is_some_and(|skill| route::has_words(&view, skill)));

            // Of two skills that would take one phrase, the second waits a pass, and then sees that it is taken.
            let mut taken = BTreeSet::new();
            let mut is_first = |skill| {
                route::borrowed_words(&view, skill)
                    .into_iter()
                    .all(|phrase| taken.insert((view.catalog_of(skill), phrase)))
            };
            let skills =
                worded.into_iter().filter_map(|orphan| orphan.skill).filter(|&skill| is_first(skill));
            let routes = route::for_orphans(workspace, skills).into_iter();
            fixes =
                next(routes.filter_map(|fix| Offer::from(fix).spread(workspace)?.build(workspace)).collect());

            plan.unrouted = wordless.into_iter().map(|orphan| view.path(orphan.file).into()).collect();
        }

        if fixes.is_empty() {
            break;
        }

        plan.take(workspace, &fixes.into_iter().flat_map(|fix| fix.operations).collect::<Vec<_>>());
        workspace.update();
    }

    plan.add_moves(workspace, policy);
    plan
}

/// One pass of the safe text edits for one file's findings.
pub fn safe_edits(workspace: &Workspace, file: &WorkspacePath) -> Vec<Operation> {
    let mut findings = workspace.findings_in(file);
    findings.retain(|finding| !moves::is_a_move(finding));

    let mut fixes = best_fixes(workspace, findings, Safety::Safe);
    fixes.retain(|fix| fix.operations.iter().all(|operation| matches!(operation, Operation::Edit { .. })));
    compatible(fixes).into_iter().flat_map(|fix| fix.operations).collect()
}

fn best_fixes(workspace: &Workspace, findings: Vec<&Finding>, up_to: Safety) -> Vec<Fix> {
    let best = findings.into_par_iter().filter_map(|finding| best_offer(workspace, finding, up_to));
    Offer::build_all(workspace, best.collect())
}

fn best_offer(workspace: &Workspace, finding: &Finding, up_to: Safety) -> Option<Offer> {
    // Routes are written together, and none is a safe fix.
    if !is_ever_automatic(workspace, finding) || matches!(finding.fix_hint, Some(FixHint::AddRoute)) {
        return None;
    }

    let offers = match finding.rule.id {
        RuleId::DeadAnchor if up_to > Safety::Safe => anchors::respell_leading(workspace, finding),
        _ => offers(workspace, finding),
    };
    offers.into_iter().next().filter(|offer| offer.safety() <= up_to)
}

/// Those that can be applied together: none touches text that an earlier one does.
fn compatible(fixes: Vec<Fix>) -> Vec<Fix> {
    let mut taken: BTreeMap<WorkspacePathBuf, Vec<(Span, bool)>> = BTreeMap::new();
    let mut kept = Vec::new();
    for fix in fixes {
        let edits = fix.operations.iter().filter_map(|operation| match operation {
            Operation::Edit { file, span, .. } => Some((file, *span, fix.stacks)),
            _ => None,
        });

        let edits: Vec<_> = edits.collect();
        let clashes = |&(file, span, stacks): &(&WorkspacePathBuf, Span, bool)| {
            taken.get(file).is_some_and(|taken| {
                taken.iter().any(|&(other, other_stacks)| other.touches(span) && !(stacks && other_stacks))
            })
        };

        if !edits.iter().any(clashes) {
            edits
                .into_iter()
                .for_each(|(file, span, stacks)| taken.entry(file.clone()).or_default().push((span, stacks)));
            kept.push(fix);
        }
    }

    kept
}

impl Plan {
    /// A buffer has no encoding or mode of its own, so those findings stay until the plan is written.
    fn has_done(&self, fix: &Fix) -> bool {
        fix.operations.iter().all(|operation| match (operation, self.files.get(operation.file())) {
            (Operation::Convert { to, .. }, Some(change)) => change.conversions.contains(to),
            _ => false,
        })
    }

    fn allows(&mut self, fix: &Fix, policy: &Policy) -> bool {
        let files = fix
            .operations
            .iter()
            .map(Operation::file)
            .filter(|file| fix.safety > Safety::Safe && !(policy.is_restorable)(file));

        let withheld: Vec<WorkspacePathBuf> = files.map(WorkspacePathBuf::from).collect();
        let is_allowed = withheld.is_empty();
        self.withheld.extend(withheld);
        is_allowed
    }

    fn take(&mut self, workspace: &mut Workspace, operations: &[Operation]) {
        let mut by_file: BTreeMap<&WorkspacePath, Vec<&Operation>> = BTreeMap::new();
        operations.iter().for_each(|operation| by_file.entry(operation.file()).or_default().push(operation));
        for (file, operations) in by_file {
            let Some(source) = workspace.source(file) else { continue };
            let fresh = || Change::new(source.text.clone(), String::new());

            let change = self.files.entry(file.into()).or_insert_with(fresh);
            change.after = edited(file, &source.text, operations.iter().copied());
            for operation in operations {
                match operation {
                    Operation::Convert { to, .. } => change.convert(*to),
                    Operation::Move { to, .. } => change.moved_to = Some(to.clone()),
                    Operation::Edit { .. }
                    | Operation::Create { .. }
                    | Operation::Relink { .. }
                    | Operation::Remove { .. } => {}
                }
            }

            let real = workspace.root().join(file);
            workspace.set_buffer(&real, Some(change.after.as_str().into()));
        }
    }
}
