//! Compares a newer version of some skills with the installed one, and with what the lock file says was installed.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use anyhow::Context;

use super::install::Places;
use super::lock::{self, Entry, Lock};
use super::origin::Origin;
use super::withheld::is_cache;
use super::{Bundle, File, digest};
use analysis::workspace::Workspace;
use syntax::text::{WorkspacePath, WorkspacePathBuf, path};
use system::save::Swap;

#[derive(Default)]
pub struct Update {
    /// For the files that are or were installed. Any other is new.
    pub(super) outcomes: BTreeMap<WorkspacePathBuf, Outcome>,
    /// The unedited files that the newer version no longer has.
    pub dropped: Vec<Swap>,
    /// The skills for which nothing tells an edit from an older version.
    pub unrecorded: Vec<WorkspacePathBuf>,
    /// The skills that came from somewhere else, each with that source.
    pub other_sources: Vec<(WorkspacePathBuf, String)>,
}

pub(super) enum Outcome {
    Same,
    /// With the bytes that are there now.
    Replace(Vec<u8>),
    /// Only the user has changed it.
    Keep,
    /// Both have.
    Conflict,
}

/// The real folder of the skill that was added under a name.
pub fn home_of(workspace: &Workspace, lock: &Lock, name: &str) -> Option<WorkspacePathBuf> {
    let view = workspace.view();
    let recorded = lock.entry(name).and_then(|entry| view.skill_in(&entry.receipt?.folder));
    let mut candidates = recorded.into_iter().chain(view.named(name).filter(|&id| view.label(id) == name));
    candidates.find_map(|id| Some(view.document(id)?.real_inside()?.parent().to_owned()))
}

impl Update {
    pub fn of(
        workspace: &Workspace,
        bundle: &Bundle,
        places: &Places,
        (lock, origin): (&Lock, &Origin),
    ) -> anyhow::Result<Update> {
        let mut update = Update::default();

        for (name, home) in &places.homes {
            let entry = lock.entry(home.file_name());
            let earlier = entry.as_ref().and_then(|entry| entry.origin.as_ref());
            let other = earlier.filter(|earlier| !origin.continues(earlier));
            update.other_sources.extend(other.map(|other| (home.clone(), other.written().1)));

            let here = read_folder(workspace, home).with_context(|| format!("cannot read `{home}`"))?;
            let newer = BTreeMap::from_iter(bundle.files_of(name));
            let is_left_out = |file: &str| {
                let file = path::child(name, file);
                bundle.left_out.iter().any(|left| path::is_within(&file, left))
            };

            match entry.and_then(|entry| installed(entry, &here)) {
                Some(base) => update.compare(workspace, home, &base, here, &newer, &is_left_out),
                None if newer.iter().all(|(name, file)| is_same(here.get(*name), file)) => {
                    update.outcomes.extend(newer.keys().map(|name| (home.child(name), Outcome::Same)));
                }
                None => update.unrecorded.push(home.clone()),
            }
        }

        let receipts = lock.entries().filter_map(|(_, entry)| entry.receipt);
        let shared = BTreeSet::from_iter(receipts.flat_map(|receipt| receipt.shared));
        for (name, file) in bundle.files.iter().filter(|(name, _)| !bundle.is_in_a_skill(name)) {
            let path = places.of(workspace.disk(), name)?;
            let was = |digest: String| shared.contains(&(path.clone(), digest));
            if workspace.disk().has_file(&path) && shared.iter().any(|(known, _)| *known == path) {
                let here = fs::read(workspace.root().join(&path));
                let here = here.with_context(|| format!("cannot read `{path}`"))?;
                let outcome = outcome(Some(here), file, was);
                update.outcomes.insert(path, outcome);
            }
        }
        Ok(update)
    }

    fn compare(
        &mut self,
        workspace: &Workspace,
        home: &WorkspacePath,
        base: &BTreeMap<String, String>,
        mut here: BTreeMap<String, Vec<u8>>,
        newer: &BTreeMap<&str, &File>,
        is_left_out: &dyn Fn(&str) -> bool,
    ) {
        for (&name, file) in newer {
            let (path, bytes) = (home.child(name), here.remove(name));
            let outcome = match outcome(bytes.clone(), file, |digest| base.get(name) == Some(&digest)) {
                Outcome::Conflict if !base.contains_key(name) && !workspace.is_taken(&path) => continue,
                Outcome::Same if file.is_executable && workspace.disk().lacks_execute_bit(&path) => {
                    Outcome::Replace(bytes.unwrap_or_default())
                }
                outcome => outcome,
            };
            self.outcomes.insert(path, outcome);
        }

        for (name, bytes) in here {
            if base.get(&name) == Some(&digest::of_file(&bytes)) && !is_left_out(&name) {
                self.dropped.push(Swap { path: home.child(&name), before: Some(bytes), after: None });
            }
        }
    }

    /// What the newer version is tried without. The lock file would excuse its faults.
    pub fn hidden_files(&self) -> impl Iterator<Item = &WorkspacePath> {
        self.dropped.iter().map(|swap| &*swap.path).chain([lock::FILE])
    }
}

/// `was` tells whether a digest is that of the version which was installed.
fn outcome(here: Option<Vec<u8>>, newer: &File, was: impl Fn(String) -> bool) -> Outcome {
    match here {
        _ if is_same(here.as_ref(), newer) => Outcome::Same,
        Some(bytes) if was(digest::of_file(&bytes)) => Outcome::Replace(bytes),
        _ if was(digest::of_file(&newer.bytes)) => Outcome::Keep,
        _ => Outcome::Conflict,
    }
}

fn is_same(here: Option<&Vec<u8>>, newer: &File) -> bool {
    here.is_some_and(|bytes| digest::plain(bytes) == digest::plain(&newer.bytes))
}

/// The digests of what was installed. Another installer's one hash tells them only while nothing has been edited.
fn installed(entry: Entry, here: &BTreeMap<String, Vec<u8>>) -> Option<BTreeMap<String, String>> {
    if let Some(receipt) = entry.receipt {
        return Some(receipt.files);
    }

    let as_saved = digest::of_folder(here.iter().map(|(name, bytes)| (&**name, bytes.as_slice().into())));
    let as_sent = digest::of_folder(here.iter().map(|(name, bytes)| (&**name, digest::plain(bytes))));
    let is_unedited = [as_saved, as_sent].iter().any(|hash| entry.folder_hash == Some(hash));
    is_unedited.then(|| here.iter().map(|(name, bytes)| (name.clone(), digest::of_file(bytes))).collect())
}

/// The regular files, by their paths from the folder. A link is the user's own, and is never followed.
fn read_folder(workspace: &Workspace, home: &WorkspacePath) -> std::io::Result<BTreeMap<String, Vec<u8>>> {
    let (mut files, mut waiting) = (BTreeMap::new(), vec![String::new()]);

    while let Some(folder) = waiting.pop() {
        for entry in fs::read_dir(workspace.root().join(home.child(&folder)))? {
            let entry = entry?;
            let (name, kind) =
                (path::child(&folder, &entry.file_name().to_string_lossy()), entry.file_type()?);
            if is_cache(&name) {
                continue;
            } else if kind.is_dir() {
                waiting.push(name);
            } else if kind.is_file() {
                files.insert(name, fs::read(entry.path())?);
            }
        }
    }
    Ok(files)
}
