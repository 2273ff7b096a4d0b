//! Tells old findings from new ones, for baselines, the hook, and each command that tries a change out before it
//! makes it. A finding is new if any one of its faults is.

use std::collections::{BTreeMap, BTreeSet};

use super::Workspace;
use super::fingerprint::{Change, Fingerprint, Printer};
use crate::index::View;
use crate::rules::{Fault, Finding, Place};
use crate::settings::Severity;
use syntax::text::{WorkspacePath, counted};

/// Faults that have been seen before, with how many there were of each.
#[derive(Clone, Default)]
pub struct Known(BTreeMap<Entry, usize>);

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry {
    pub fingerprint: Fingerprint,
    /// A fault that has become graver than this is new. `None` is from version 1 of the baseline, where an
    /// entry stands for a whole finding at any level.
    pub severity: Option<Severity>,
}

/// Findings, in the order that they were given in.
#[derive(Default)]
pub struct Sifted<'a> {
    pub new: Vec<News<'a>>,
    pub old: Vec<&'a Finding>,
}

pub struct News<'a> {
    pub finding: &'a Finding,
    /// Those that were not known.
    faults: Vec<Fault>,
}

impl Known {
    /// All that a workspace has now.
    pub fn of(workspace: &Workspace) -> Known {
        Known::among(workspace, &workspace.findings())
    }

    pub fn among(workspace: &Workspace, findings: &[&Finding]) -> Known {
        let (printer, mut known) = (Printer::now(workspace), Known::default());
        for finding in findings {
            for fault in finding.faults() {
                known.add(printer.fault(finding, &fault), Some(finding.severity), 1);
            }
        }
        known
    }

    /// A merge can leave an entry twice, which must not let a second finding through.
    pub fn from_counts(counts: impl IntoIterator<Item = (Entry, usize)>) -> Known {
        let mut known = BTreeMap::new();
        for (entry, count) in counts {
            let most: &mut usize = known.entry(entry).or_default();
            *most = count.max(*most);
        }
        Known(known)
    }

    /// How many of each are known, and have not been met by [`Known::sift`].
    pub fn counts(&self) -> impl Iterator<Item = (&Entry, usize)> {
        self.0.iter().map(|(entry, count)| (entry, *count)).filter(|(_, count)| *count > 0)
    }

    /// All that either knows.
    pub fn with(self, other: Known) -> Known {
        Known::from_counts(self.0.into_iter().chain(other.0))
    }

    pub fn without(mut self, other: &Known) -> Known {
        for (entry, count) in &mut self.0 {
            *count = count.saturating_sub(other.0.get(entry).copied().unwrap_or(0));
        }
        self
    }

    /// Ticks the findings' faults off. Of equal ones, those past the count are new.
    pub fn sift<'a>(&mut self, workspace: &Workspace, findings: Vec<&'a Finding>) -> Sifted<'a> {
        let printer = Printer::now(workspace);
        let mut all: Vec<News> =
            findings.into_iter().map(|finding| News { finding, faults: finding.faults() }).collect();

        // An entry with no level goes to the mildest finding that fits it, so that it hides no new error.
        let mut mildest_first: Vec<&mut News> = all.iter_mut().collect();
        mildest_first.sort_by_key(|news| news.finding.severity);

        for News { finding, faults } in mildest_first {
            faults.retain(|fault| self.take(printer.fault(finding, fault), finding.severity).is_none());
            if !faults.is_empty() && self.take_exactly(printer.whole(finding), None) {
                faults.clear();
            }
        }

        let (old, new): (Vec<_>, _) = all.into_iter().partition(|news| news.faults.is_empty());
        Sifted { new, old: old.into_iter().map(|news| news.finding).collect() }
    }

    /// Those of the findings that were not known. This copies only the entries that they could use.
    pub fn new_among<'a>(&self, workspace: &Workspace, findings: Vec<&'a Finding>) -> Vec<&'a Finding> {
        let view = workspace.view();
        let faults: Vec<Fault> = findings.iter().flat_map(|finding| finding.faults()).collect();
        let shown_in = findings.iter().map(|finding| view.path(finding.file));
        let paths: BTreeSet<_> = faults.iter().map(|fault| fault.place.path(&view)).chain(shown_in).collect();

        let mut near = Known(paths.into_iter().flat_map(|path| self.at(path)).collect());
        near.sift(workspace, findings).new.into_iter().map(|news| news.finding).collect()
    }

    /// The findings of a workspace that were not known.
    pub fn new_in<'a>(&self, workspace: &'a Workspace) -> Vec<&'a Finding> {
        self.new_among(workspace, workspace.findings())
    }

    /// What will hide the same findings once a change has moved files and rewritten names.
    pub fn carried(mut self, workspace: &Workspace, change: &dyn Change) -> Known {
        let (now, after) = (Printer::now(workspace), Printer::after(workspace, change));
        let mut carried = Known::default();

        let mut findings = workspace.findings();
        findings.sort_by_key(|finding| finding.severity);

        for finding in findings {
            for fault in finding.faults() {
                if let Some(severity) = self.take(now.fault(finding, &fault), finding.severity) {
                    carried.add(after.fault(finding, &fault), Some(severity), 1);
                }
            }

            // A shared finding may be shown at another of its places afterwards.
            if self.take_exactly(now.whole(finding), None) {
                for fault in finding.faults() {
                    carried.add(after.fault(finding, &fault), Some(finding.severity), 1);
                }
            }
        }

        for (entry, count) in self.0.into_iter().filter(|(_, count)| *count > 0) {
            carried.add(entry.fingerprint.moved(change), entry.severity, count);
        }
        carried
    }

    fn add(&mut self, fingerprint: Fingerprint, severity: Option<Severity>, count: usize) {
        *self.0.entry(Entry { fingerprint, severity }).or_default() += count;
    }

    /// Uses up the mildest entry that is grave enough, and returns its level.
    fn take(&mut self, fingerprint: Fingerprint, severity: Severity) -> Option<Severity> {
        let mut levels = [Severity::Info, Severity::Warning, Severity::Error].into_iter();
        levels.find(|&level| level >= severity && self.take_exactly(fingerprint.clone(), Some(level)))
    }

    fn take_exactly(&mut self, fingerprint: Fingerprint, severity: Option<Severity>) -> bool {
        let left = self.0.get_mut(&Entry { fingerprint, severity });
        left.filter(|left| **left > 0).map(|left| *left -= 1).is_some()
    }

    fn at<'a>(&'a self, path: &'a WorkspacePath) -> impl Iterator<Item = (Entry, usize)> + 'a {
        let first = Entry { fingerprint: Fingerprint::first_at(path), severity: None };
        let own = self.0.range(first..).take_while(move |(entry, _)| *entry.fingerprint.path == *path);
        own.map(|(entry, count)| (entry.clone(), *count))
    }
}

impl News<'_> {
    /// The finding as it is to be shown. Where only its other places are new, it points at those.
    pub fn shown(&self, view: &View) -> Finding {
        let mut finding = self.finding.clone();
        let places = self.faults.iter().filter_map(|fault| match fault.place {
            Place::Text(file, span) => Some((file, span)),
            Place::Folder(_) => None,
        });
        let places: Vec<_> = places.collect();

        if let Some(&(file, _)) = places.first().filter(|_| !places.contains(&(finding.file, finding.span))) {
            let more = match places.len() - 1 {
                0 => String::new(),
                count => format!(" and {}", counted(count, "other place")),
            };
            finding.message += &format!(" Only what is in `{}`{more} is new.", view.path(file));
            finding.related.clear();
            finding.see_all(places, "this one is new");
        }
        finding
    }
}
