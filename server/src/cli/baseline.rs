//! `--baseline` and `--write-baseline`: findings that are known, so that only new ones fail.

use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use anyhow::{Context, bail, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::shown::Report;
use analysis::known::{Fingerprint, Known};
use lifecycle::system::atomic;
use syntax::text::{WorkspacePathBuf, counted, without_bom};

const FORMAT: &str = "skillsight-baseline";
const VERSION: u64 = 1;

/// How often each finding is known to occur.
#[derive(Default)]
pub struct Baseline(BTreeMap<Fingerprint, usize>);

#[derive(Serialize, Deserialize)]
struct Entry {
    #[serde(flatten)]
    fingerprint: Fingerprint,
    count: usize,
}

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

impl Baseline {
    pub fn read(file: &Path) -> anyhow::Result<Baseline> {
        Self::load(file).with_context(|| format!("cannot read the baseline `{}`", file.display()))
    }

    /// Records the report's findings. What the file says of paths that were not asked for is kept.
    pub fn write(file: &Path, report: &Report, shown: &[WorkspacePathBuf]) -> anyhow::Result<Baseline> {
        let failure = || format!("cannot write the baseline `{}`", file.display());
        let mut baseline = Self::to_replace(file).with_context(failure)?;
        baseline.0.retain(|known, _| !is_shown(known, shown));
        let found = Known::among(report.workspace, &report.findings);
        baseline.0.extend(found.counts().map(|(fingerprint, count)| (fingerprint.clone(), count)));

        atomic::replace_named(file, baseline.render().as_bytes()).with_context(failure)?;
        Ok(baseline)
    }

    /// Takes the known findings out.
    pub fn hide(self, report: &mut Report, shown: &[WorkspacePathBuf]) {
        let (mut known, all) = (Known::from_counts(self.0), report.findings.len());
        report.findings.retain(|finding| !known.take(report.workspace, finding));

        let stale =
            known.counts().filter(|(fingerprint, left)| *left > 0 && is_shown(fingerprint, shown)).count();
        report.baseline = Some(Effect { hidden: all - report.findings.len(), stale });
    }

    fn to_replace(file: &Path) -> anyhow::Result<Baseline> {
        match file.symlink_metadata() {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Baseline::default()),
            found => found?,
        };
        ensure!(file.is_file(), "it is not a regular file");
        Self::load(file).context("the file that is there was left alone")
    }

    fn load(file: &Path) -> anyhow::Result<Baseline> {
        let text = fs::read_to_string(file)?;
        let whole: Value = serde_json::from_str(without_bom(&text)).context("not valid JSON")?;
        ensure!(whole["format"] == FORMAT, "not a skillsight baseline");

        match whole["version"].as_u64() {
            Some(VERSION) => {}
            Some(newer) if newer > VERSION => {
                bail!("it has version {newer} and this release reads version {VERSION}; upgrade skillsight")
            }
            _ => bail!("`version` is missing or invalid"),
        }

        // serde's own message would quote the file, which may be outside the root.
        let entries = whole["entries"].as_array().context("`entries` is not a list")?;
        let mut baseline = Baseline::default();

        for (index, entry) in entries.iter().enumerate() {
            let entry = Entry::deserialize(entry).ok().with_context(|| {
                format!("entry {} needs a `path`, `rule`, `text_hash` and whole `count`", index + 1)
            })?;
            // A merge can leave an entry twice, which must not let a second finding through.
            let count = baseline.0.entry(entry.fingerprint).or_default();
            *count = entry.count.max(*count);
        }

        Ok(baseline)
    }

    fn render(&self) -> String {
        let entries = self.0.iter().map(|(known, &count)| Entry { fingerprint: known.clone(), count });
        format!(
            "{:#}\n",
            json!({ "format": FORMAT, "version": VERSION, "entries": entries.collect::<Vec<_>>() })
        )
    }
}

fn is_shown(known: &Fingerprint, shown: &[WorkspacePathBuf]) -> bool {
    shown.iter().any(|folder| known.path.is_within(folder))
}
