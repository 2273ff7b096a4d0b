//! `check --fix` and `--diff`.

use std::collections::BTreeMap;

use clap::Args;

use super::shown::Selection;
use super::{note, terminal};
use analysis::rules::Finding;
use analysis::workspace::Workspace;
use ide::fixes::Safety;
use ide::fixes::bulk::{self, Change, Plan, Policy};
use ide::fixes::edit::Conversion;
use syntax::text::{WorkspacePath, WorkspacePathBuf, counted};
use system::git;
use system::save::Writer;

#[derive(Args)]
#[group(id = "fixing")]
pub struct Options {
    /// Apply the fixes that cannot change what you meant
    #[arg(long, conflicts_with = "watch")]
    fix: bool,
    /// Also apply guesses that have one clear answer, in files that git can restore
    #[arg(long, conflicts_with = "watch")]
    unsafe_fixes: bool,
    /// Let unsafe fixes change files that git cannot restore
    #[arg(long)]
    allow_dirty: bool,
    /// Print what the fixes would change, and write nothing
    #[arg(long, conflicts_with_all = ["watch", "format", "write_baseline"])]
    pub diff: bool,
}

impl Options {
    pub fn is_wanted(&self) -> bool {
        self.fix || self.unsafe_fixes || self.diff
    }

    pub fn plan(&self, workspace: &mut Workspace, shown: &Selection) -> Plan {
        let is_guarded = self.unsafe_fixes && !self.allow_dirty && !self.diff;
        let restorable = is_guarded.then(|| git::restorable(workspace.root()).unwrap_or_default());
        let is_wanted = |workspace: &Workspace, finding: &Finding| shown.has(&workspace.view(), finding);
        let is_restorable =
            |file: &WorkspacePath| restorable.as_ref().is_none_or(|files| files.contains(file.as_str()));

        let up_to = if self.unsafe_fixes { Safety::Unsafe } else { Safety::Safe };
        bulk::plan(workspace, &Policy { up_to, is_wanted: &is_wanted, is_restorable: &is_restorable })
    }
}

/// Returns whether the plan was written.
pub fn apply(writer: &Writer, plan: &Plan) -> bool {
    if let Err(error) = writer.save(&plan.files) {
        note(&format!("error: {error}"));
        note("To fix the rest, give the paths to fix, or choose rules with --rule.");
        return false;
    }

    for file in &plan.unrouted {
        note(&format!(
            "{file} got no route, since it has no phrase to route on. Give it `triggers`, or add the route in an editor."
        ));
    }

    for (file, cause) in &plan.unmoved {
        note(&format!("{file} was not moved: {cause}."));
    }

    for file in &plan.withheld {
        note(&format!(
            "{file} was left without its unsafe fixes: git could not restore it. Commit it, or pass --allow-dirty."
        ));
    }

    if !plan.files.is_empty() {
        note(&format!("Fixed {}.", counted(plan.files.len(), "file")));
    }
    true
}

pub fn diff(files: &BTreeMap<WorkspacePathBuf, Change>) -> String {
    let mut page = String::new();
    for (file, change) in files {
        let moved_to = change.moved_to.as_ref().unwrap_or(file);
        for conversion in &change.conversions {
            let what = match conversion {
                Conversion::Utf8 => "convert to plain UTF-8",
                Conversion::LineFeeds => "convert to LF line endings",
                Conversion::Executable => "make executable",
            };
            page += &format!("# {file}: {what}\n");
        }

        if moved_to != file {
            page += &format!("# {file}: rename to {moved_to}\n");
        }

        let lines = similar::TextDiff::from_lines(&*change.before, change.after.as_str());
        page += &lines.unified_diff().header(&format!("a/{file}"), &format!("b/{moved_to}")).to_string();
    }

    // A patch needs its CRLF endings; any other control character could drive the terminal.
    page.split("\r\n").map(terminal::harmless).collect::<Vec<_>>().join("\r\n")
}
