//! The rules, one to a file, and the check that runs them on one file.

mod blocked_invocation;
mod catalog_choice;
mod conflict_marker;
mod context;
mod dead_anchor;
mod dead_route;
mod duplicate_block;
mod duplicate_name;
mod entities;
mod faults;
mod field_report;
mod file_encoding;
mod filing_hardcoded_path;
mod filing_undeclared;
mod filing_unknown_directory;
mod frontmatter_missing;
mod frontmatter_syntax;
mod hidden_text;
mod host_compat;
mod input_limit;
mod invalid_eval;
mod invalid_field;
mod invalid_filing_rules;
mod invalid_manifest;
mod invalid_name;
mod invalid_routing_fixture;
mod invalid_task;
mod lane_collision;
mod listing_budget;
mod long_skill;
mod mirror_drift;
mod missing_field;
mod missing_file;
mod misspelled_field;
mod name_mismatch;
mod orphan_skill;
mod partial_resolver;
pub mod reference;
mod retired_route;
mod routing_ambiguous;
mod routing_false_positive;
mod routing_miss;
mod script_not_callable;
mod shared_cause;
mod similar_lane;
mod similar_skill;
mod skill_file_name;
mod stale_command;
mod stale_path;
mod step_numbering;
mod stray_markup;
mod stub_left;
mod trigger_overlap;
mod trigger_shadowed;
mod truncated_value;
mod unclosed_fence;
mod unknown_skill;
mod unlisted_skill;
mod unportable_path;
mod unreachable_script;
mod unwired_gate;
mod vague_description;
mod version_mismatch;
mod weak_trigger;

use std::panic::{AssertUnwindSafe, catch_unwind};

use rayon::iter::Either;
use rustc_hash::FxHashSet;

use crate::facts::Kind;
use crate::facts::fixtures::Case;
use crate::facts::skill::Skill;
use crate::index::document::LinkTarget;
use crate::index::{FileId, View, catalog};
use crate::routing::verdict::{self, Verdict};
pub use crate::rule_id::RuleId;
use crate::settings::Severity;
use context::Context;
pub use context::MAX_RELATED;
pub use context::{Finding, FixHint};
pub use faults::{Fault, Place};
use syntax::text::Span;
use syntax::text::decode::is_garbled;

pub const ALL: &[&Rule] = &[
    &orphan_skill::RULE,
    &partial_resolver::RULE,
    &dead_route::RULE,
    &retired_route::RULE,
    &trigger_overlap::RULE,
    &lane_collision::RULE,
    &unwired_gate::RULE,
    &unknown_skill::RULE,
    &unlisted_skill::RULE,
    &blocked_invocation::RULE,
    &frontmatter_missing::RULE,
    &frontmatter_syntax::RULE,
    &truncated_value::RULE,
    &missing_field::RULE,
    &invalid_field::RULE,
    &misspelled_field::RULE,
    &invalid_name::RULE,
    &name_mismatch::RULE,
    &duplicate_name::RULE,
    &skill_file_name::RULE,
    &file_encoding::RULE,
    &host_compat::RULE,
    &invalid_manifest::RULE,
    &version_mismatch::RULE,
    &listing_budget::RULE,
    &missing_file::RULE,
    &stale_path::RULE,
    &stale_command::RULE,
    &dead_anchor::RULE,
    &unportable_path::RULE,
    &filing_undeclared::RULE,
    &filing_unknown_directory::RULE,
    &filing_hardcoded_path::RULE,
    &invalid_filing_rules::RULE,
    &routing_miss::RULE,
    &routing_ambiguous::RULE,
    &routing_false_positive::RULE,
    &invalid_routing_fixture::RULE,
    &invalid_eval::RULE,
    &invalid_task::RULE,
    &trigger_shadowed::RULE,
    &weak_trigger::RULE,
    &vague_description::RULE,
    &similar_skill::RULE,
    &similar_lane::RULE,
    &duplicate_block::RULE,
    &mirror_drift::RULE,
    &script_not_callable::RULE,
    &unreachable_script::RULE,
    &stub_left::RULE,
    &conflict_marker::RULE,
    &stray_markup::RULE,
    &hidden_text::RULE,
    &unclosed_fence::RULE,
    &step_numbering::RULE,
    &long_skill::RULE,
    &field_report::RULE,
    &input_limit::RULE,
];

#[derive(Debug)]
pub struct Rule {
    pub id: RuleId,
    /// The usual one; the explanation says when it differs.
    pub severity: Severity,
    pub summary: &'static str,
    /// Markdown, for `skillsight rule` and the reference.
    pub explanation: &'static str,
    pub example: Option<Example>,
    check: Check,
}

/// Files, each after a `-- path --` line. The tests run both halves.
#[derive(Debug)]
pub struct Example {
    pub bad: &'static str,
    /// The files to change or add so that the finding clears.
    pub good: &'static str,
}

#[derive(Debug)]
enum Check {
    File(fn(&mut Context)),
    Skill(for<'a> fn(&mut Context<'a>, &'a Skill)),
    Fixture(fn(&mut Context, &Case, &Verdict)),
}

/// All that is wrong with one file. The first copy of a skill answers for the others.
pub fn check(view: &View, id: FileId) -> Vec<Finding> {
    let Some(document) = view.document(id) else { return Vec::new() };
    if view.copies(id)[0] != id || (document.skill().is_none() && !view.is_first_of_its_links(id, document)) {
        return Vec::new();
    }

    let mut findings = Vec::new();
    let mut shared = FxHashSet::default();
    for copy in view.ranked_copies(id) {
        // In a copy with other line endings, the same fault is at other offsets.
        let marks = |finding: &Finding| {
            let (rule, file) = (finding.rule.id, view.copies(finding.file)[0]);
            [(rule, file, Either::Left(finding.span)), (rule, file, Either::Right(finding.message.clone()))]
        };

        let mut own = run_rules(view, copy);
        own.retain(|finding| shared.is_empty() || !marks(finding).iter().any(|mark| shared.contains(mark)));
        shared.extend(own.iter().flat_map(marks));
        findings.extend(own.into_iter().filter_map(|finding| finish(view, finding)));
    }

    findings
}

fn run_rules(view: &View, id: FileId) -> Vec<Finding> {
    let Some(document) = view.document(id) else { return Vec::new() };
    let cases = document.facts.fixtures().map_or(&[][..], |fixtures| &fixtures.cases);
    if (document.facts.fixtures().is_some() || matches!(document.kind, Kind::Page | Kind::Prompt))
        && view.is_mirrored(id)
    {
        return Vec::new();
    }

    let catalog = catalog::around(document.folder());
    let judge = || cases.iter().map(|case| verdict::judge(view, catalog, case)).collect::<Vec<Verdict>>();
    let verdicts = catch_unwind(AssertUnwindSafe(judge)).unwrap_or_default();
    let mut context =
        Context { view, id, document, verdicts: &verdicts, rule: &input_limit::RULE, findings: Vec::new() };

    if verdicts.len() < cases.len() {
        context
            .report(Span::at(0), "Judging these cases hit a bug in skillsight, so they were skipped.".into());
        return context.findings;
    }

    for rule in ALL {
        context.rule = rule;
        let outcome = catch_unwind(AssertUnwindSafe(|| match (&rule.check, document.skill()) {
            #[cfg(test)]
            _ if document.folder_name.strip_prefix("panics-in-") == Some(rule.id.name()) => {
                panic!("as the test asks")
            }
            (Check::File(check), _) => check(&mut context),
            (Check::Skill(check), Some(skill)) => check(&mut context, skill),
            (Check::Skill(_), None) => {}
            (Check::Fixture(check), _) => cases
                .iter()
                .zip(&verdicts)
                .filter(|(case, _)| !is_garbled(&case.intent))
                .for_each(|(case, verdict)| check(&mut context, case, verdict)),
        }));

        if outcome.is_err() {
            context.rule = &input_limit::RULE;
            context.report(
                Span::at(0),
                format!("The rule `{}` hit a bug in skillsight on this file and was skipped.", rule.id),
            );
        }
    }

    if document.kind == Kind::Page
        && catch_unwind(AssertUnwindSafe(|| entities::check(&mut context))).is_err()
    {
        context.rule = &input_limit::RULE;
        context.report(Span::at(0), "Reading this file as its host does hit a bug in skillsight.".into());
    }

    context.findings
}

/// A `host-compat` finding about a skill as a whole, for a cause that lies outside the workspace.
pub fn about_a_machine(view: &View, id: FileId, message: String) -> Option<Finding> {
    let (document, skill) = view.skill(id)?;
    let mut context =
        Context { view, id, document, verdicts: &[], rule: &host_compat::RULE, findings: Vec::new() };

    context.report(skill.anchor, message).because("machine");
    finish(view, context.findings.pop()?)
}

/// Applies comments and settings. Reading a document here is what makes a check depend on the
/// positions that it reports in it.
fn finish(view: &View, mut finding: Finding) -> Option<Finding> {
    finding.file = without_link(view, finding.file);
    for related in &mut finding.related {
        related.file = without_link(view, related.file);
        // No edit moves a file's start. Else each keystroke in a resolver would re-check all its orphans.
        if related.span != Span::at(0) {
            view.document(related.file);
        }
    }

    for fault in &mut finding.faults.others {
        if let Place::Text(file, _) = &mut fault.place {
            *file = without_link(view, *file);
            view.document(*file);
        }
    }

    let document = view.document(finding.file)?;
    if document.facts.suppressions.iter().any(|comment| comment.silences(finding.rule.id, finding.span)) {
        return None;
    }

    finding.severity = view.settings().level(finding.rule.id, &document.path, finding.severity)?;

    // Nobody here keeps such a file up, so only what would stop a host from loading it is worth a word.
    if !view.standing(finding.file).is_live() {
        let stops_loading = matches!(
            finding.rule.id,
            RuleId::FrontmatterMissing | RuleId::FrontmatterSyntax | RuleId::InputLimit
        );
        if !stops_loading || view.is_set_aside(finding.file) {
            return None;
        }
        finding.severity = Severity::Info;
    }

    if document.is_outside() {
        finding.message =
            format!("{} (The file is outside the workspace, so it is not quoted.)", finding.rule.summary);
        finding.related.clear();
    }
    Some(finding)
}

/// The real file, where the index has it under its own name too.
fn without_link(view: &View, id: FileId) -> FileId {
    match view.link_of(id) {
        Some(LinkTarget::Inside(real)) => view.document_at(real).unwrap_or(id),
        Some(LinkTarget::Outside(_)) | None => id,
    }
}
