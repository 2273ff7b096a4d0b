//! What the hook tells the model: each finding with its fix, within the size that agents pass on whole.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use similar::{ChangeTag, TextDiff};

use crate::cli::shown::{Report, Selection};
use crate::cli::terminal;
use analysis::rules::Finding;
use analysis::workspace::Workspace;
use ide::fixes::edit::{self, Operation};
use ide::fixes::{self, Fix};
use lifecycle::hook::MAX_REPLY_BYTES;
use syntax::text::{counted, without_line_breaks};

/// A longer fix is only named.
const MAX_EDIT_BYTES: usize = 800;
const MAX_OTHER_FIXES: usize = 2;

#[derive(Default)]
pub struct Page {
    text: String,
    left_out: usize,
}

impl Page {
    pub fn add_findings(&mut self, workspace: &Workspace, mut findings: Vec<&Finding>) {
        if findings.is_empty() {
            return;
        }

        self.add_text(&format!(
            "skillsight found {} in the skills at {}. Fix each, or tell the user why not.\n",
            counted(findings.len(), "new problem"),
            workspace.root().display(),
        ));

        let report = Report::new(workspace, &Selection::under(Vec::new()));
        findings.sort_by_key(|finding| Reverse(finding.severity));
        for finding in findings {
            let is_added = self.left_out == 0
                && self.add_text(&format!(
                    "\n{}{}",
                    terminal::one_line(&report, finding),
                    advice(workspace, finding)
                ));
            self.left_out += usize::from(!is_added);
        }
    }

    /// Returns whether there was room.
    pub fn add_text(&mut self, text: &str) -> bool {
        let text = terminal::harmless(text);
        let has_room = self.text.len() + text.len() <= MAX_REPLY_BYTES;
        if has_room {
            self.text += &text;
        }
        has_room
    }

    pub fn finish(mut self) -> Option<String> {
        if self.left_out > 0 {
            self.text += &format!("\nRun `skillsight check` to see the other {}.\n", self.left_out);
        }
        Some(self.text).filter(|text| !text.is_empty())
    }
}

/// Every message says what to do. This adds the fixes that an editor would offer, with the first one's edits.
fn advice(workspace: &Workspace, finding: &Finding) -> String {
    let mut offers = fixes::offers(workspace, finding).into_iter();
    let Some(first) = offers.next() else { return String::new() };
    let mut advice = format!("  Fix: {}\n", first.title());

    // The others must search the whole tree before their edits are known.
    let fix = Some(first).filter(|offer| offer.is_ready()).and_then(|offer| offer.build(workspace));
    advice.extend(fix.map(|fix| edits(workspace, &fix)).filter(|edits| edits.len() <= MAX_EDIT_BYTES));
    advice.extend(offers.take(MAX_OTHER_FIXES).map(|offer| format!("  Or: {}\n", offer.title())));
    advice
}

fn edits(workspace: &Workspace, fix: &Fix) -> String {
    let edited = fix.operations.iter().filter(|operation| matches!(operation, Operation::Edit { .. }));
    let mut lines = String::new();

    for file in edited.map(Operation::file).collect::<BTreeSet<_>>() {
        let Some(source) = workspace.source(file) else { continue };
        let after = edit::edited(file, &source.text, &fix.operations);
        let diff = TextDiff::from_lines(&*source.text, after.as_str());

        for hunk in diff.grouped_ops(0) {
            lines += &format!("    {}:{}\n", without_line_breaks(file), hunk[0].old_range().start + 1);
            let changes = hunk.iter().flat_map(|change| diff.iter_changes(change));
            for line in changes.filter(|line| line.tag() != ChangeTag::Equal) {
                lines += &format!("    {} {}\n", line.tag(), line.value().trim_end());
            }
        }
    }

    let placeholder = fix.placeholder.as_ref().filter(|_| !lines.is_empty());
    lines.extend(placeholder.map(|text| format!("    Write your own words in place of `{text}`.\n")));
    lines
}
