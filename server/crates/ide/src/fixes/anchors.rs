//! Corrects many dead anchors at once. Their finding only names the first, so each would take a check of its own.

use std::collections::VecDeque;

use super::{Fix, Offer, Safety, Site, at_site, offers};
use analysis::rules::{Finding, MAX_RELATED};
use analysis::workspace::Workspace;

/// What fixing the finding again and again would do: it stops at the first anchor that is more than a slip.
pub(super) fn respell_leading(workspace: &Workspace, finding: &Finding) -> Vec<Offer> {
    let together = at_site(workspace, finding, |site| Vec::from_iter(leading(site).map(Offer::from)));
    if together.is_empty() { offers(workspace, finding) } else { together }
}

fn leading(site: &Site) -> Option<Fix> {
    // A later anchor may have been silenced, which shows only once it is the first.
    let may_be_silenced =
        !site.document.facts.suppressions.is_empty() || site.view.settings().baseline.is_some();
    if !site.has_text || may_be_silenced {
        return None;
    }

    let mut dead = VecDeque::from(site.view.referrer(site.finding.file).anchor_slips(site.finding.span));
    let mut edits = Vec::new();
    while let Some((first, Some(anchor))) = dead.pop_front() {
        edits.push(site.edit(first, &anchor));

        // A fix takes along the same slip at its finding's related places.
        for at in (0..dead.len().min(MAX_RELATED)).rev() {
            if dead[at].0.slice(site.text) == first.slice(site.text) {
                edits.extend(dead.remove(at).map(|(span, _)| site.edit(span, &anchor)));
            }
        }
    }

    (!edits.is_empty()).then(|| Fix::new("Correct the anchors", Safety::Unsafe, edits))
}
