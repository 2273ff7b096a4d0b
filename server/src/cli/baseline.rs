//! `--baseline` and `--write-baseline`: findings that are known, so that only new ones fail.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use anyhow::{Context, anyhow, ensure};
use serde::Serialize;

use super::shown::{Report, Selection};
use analysis::rules::Finding;
use analysis::workspace::Workspace;
use analysis::workspace::baseline;
use analysis::workspace::known::Known;
use syntax::text::counted;
use system::atomic;

#[derive(Clone, Copy, Serialize)]
pub struct Effect {
    hidden: usize,
    /// Entries under the paths asked for that allow more findings than there are.
    stale: usize,
}

impl Effect {
    pub fn summary(self) -> String {
        let hidden = counted(self.hidden, "finding");
        match self.stale {
            0 => format!("The baseline hides {hidden}."),
            1 => format!("The baseline hides {hidden}; 1 entry is stale (--write-baseline drops it)."),
            n => format!("The baseline hides {hidden}; {n} entries are stale (--write-baseline drops them)."),
        }
    }
}

pub fn read(file: &Path) -> anyhow::Result<Known> {
    load(file).with_context(|| format!("cannot read the baseline `{}`", file.display()))
}

/// The one that the settings name.
pub fn of(workspace: &Workspace) -> anyhow::Result<Option<Known>> {
    let Some((read, file)) = workspace.baseline().zip(workspace.index().settings.baseline.as_ref()) else {
        return Ok(None);
    };
    read.as_ref()
        .map(|known| Some(known.clone()))
        .map_err(|cause| anyhow!("cannot read the baseline `{file}`, which the settings name: {cause}"))
}

/// Records the report's findings. What the file says of paths that were not asked for is kept.
pub fn write(file: &Path, report: &Report, shown: &Selection) -> anyhow::Result<Known> {
    let failure = || format!("cannot write the baseline `{}`", file.display());
    let (old, found) =
        (to_replace(file).with_context(failure)?, Known::among(report.workspace, &report.findings));

    let kept = old.counts().filter(|(known, _)| !shown.covers(known));
    let known = Known::from_counts(kept.chain(found.counts()).map(|(entry, count)| (entry.clone(), count)));
    atomic::replace_named(file, baseline::render(&known).as_bytes()).with_context(failure)?;
    Ok(known)
}

/// Renders a report without the known findings.
pub fn without<T>(
    known: Option<Known>,
    report: Report,
    shown: &Selection,
    render: impl FnOnce(&Report) -> T,
) -> T {
    let Some(mut known) = known else { return render(&report) };
    let sifted = known.sift(report.workspace, report.findings);
    let new: Vec<Finding> = sifted.new.iter().map(|news| news.shown(&report.workspace.view())).collect();

    let stale = known.counts().filter(|(entry, _)| shown.covers(entry)).count();
    let baseline = Some(Effect { hidden: sifted.old.len(), stale });
    render(&Report { findings: new.iter().collect(), baseline, ..report })
}

fn to_replace(file: &Path) -> anyhow::Result<Known> {
    match file.symlink_metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Known::default()),
        found => found?,
    };

    ensure!(file.is_file(), "it is not a regular file");
    load(file).context("the file that is there was left alone")
}

fn load(file: &Path) -> anyhow::Result<Known> {
    Ok(baseline::parse(&fs::read_to_string(file)?)?)
}
