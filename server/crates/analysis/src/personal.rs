//! `check --personal`: the user's own skills as part of the tree, and what they do to the project's.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::disk::folders::HOME;
use crate::disk::git::Git;
use crate::disk::{EntryKind, FileSystem, Metadata, ReadError};
use crate::listing::{self, Listing, Machine, Origin, Stage};
use crate::rules::{self, Finding};
use crate::workspace::Workspace;
use syntax::text::WorkspacePath;

/// A file system in which the workspace's root also holds the user's skills folders, below `~`.
pub struct WithPersonal {
    files: Arc<dyn FileSystem>,
    root: PathBuf,
    home: PathBuf,
    /// Nothing else in the home folder is listed.
    shown: Vec<PathBuf>,
}

/// The listing of each agent that the workspace is written for.
pub fn listings(workspace: &Workspace, machine: &Machine) -> Vec<Listing> {
    workspace.view().hosts().likely_agents().into_iter().map(|host| listing::of(host, machine)).collect()
}

impl WithPersonal {
    pub fn new(machine: &Machine, root: &Path, home: &Path, listings: &[Listing]) -> WithPersonal {
        let personal = listings
            .iter()
            .flat_map(|listing| &listing.entries)
            .filter(|entry| entry.origin == Origin::Personal);
        let roots = personal.filter_map(|entry| {
            entry
                .file
                .as_deref()?
                .ancestors()
                .filter(|above| above.starts_with(home) && above.ends_with("skills"))
                .last()
        });

        let mut shown: Vec<PathBuf> =
            roots.filter(|folder| !folder.starts_with(root)).map(PathBuf::from).collect();
        shown.dedup();
        WithPersonal { files: machine.files.clone(), root: root.into(), home: home.into(), shown }
    }

    fn real(&self, path: &Path) -> PathBuf {
        path.strip_prefix(self.root.join(HOME)).map_or_else(|_| path.into(), |rest| self.home.join(rest))
    }

    fn is_shown(&self, real: &Path) -> bool {
        self.shown.iter().any(|shown| shown.starts_with(real) || real.starts_with(shown))
    }
}

impl FileSystem for WithPersonal {
    fn entries(&self, folder: &Path) -> io::Result<Vec<(OsString, EntryKind)>> {
        let real = self.real(folder);
        let mut entries = self.files.entries(&real)?;

        if folder.starts_with(self.root.join(HOME)) {
            entries.retain(|(name, _)| self.is_shown(&real.join(name)));
        } else if folder == self.root && !self.shown.is_empty() {
            entries.push((HOME.into(), EntryKind::Folder));
        }
        Ok(entries)
    }

    fn kind_at(&self, path: &Path) -> Option<EntryKind> {
        self.files.kind_at(&self.real(path))
    }

    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        self.files.metadata(&self.real(path))
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        let real = self.files.canonicalize(&self.real(path))?;
        let is_personal = path.starts_with(self.root.join(HOME)) && self.is_shown(&real);

        Ok(match real.strip_prefix(&self.home) {
            Ok(rest) if is_personal => self.root.join(HOME).join(rest).components().collect(),
            _ => real,
        })
    }

    fn read_link(&self, link: &Path) -> io::Result<PathBuf> {
        self.files.read_link(&self.real(link))
    }

    fn read_start(&self, file: &Path, limit: usize) -> Result<Vec<u8>, ReadError> {
        self.files.read_start(&self.real(file), limit)
    }

    fn git(&self) -> Option<&dyn Git> {
        self.files.git()
    }
}

/// For each project skill that loses its place or its description to something on this machine.
pub fn findings(workspace: &Workspace, machine: &Machine, listings: &[Listing]) -> Vec<Finding> {
    let view = workspace.view();
    let anywhere =
        Machine { files: machine.files.clone(), folder: machine.folder.clone(), user: None, trial: None };
    let mut findings = Vec::new();

    for listing in
        listings.iter().filter(|_| view.settings().hosts.as_ref().is_none_or(|hosts| !hosts.is_empty()))
    {
        // What holds on every machine is for the rules to say.
        let baseline = listing::of(listing.host, &anywhere);
        let mut is_budget_reported = false;

        for entry in listing.entries.iter().filter(|entry| entry.origin == Origin::Project) {
            let (Some(file), Some(obstacle)) = (&entry.file, entry.obstacle()) else { continue };
            let usual = baseline
                .entries
                .iter()
                .find(|usual| usual.file == entry.file)
                .and_then(|usual| usual.obstacle());
            let is_loaded_by_a_link = entry
                .real_file
                .as_ref()
                .and_then(|real| listing.entry_for(&[real]))
                .is_some_and(|it| it.obstacle().is_none());
            let is_chosen = is_loaded_by_a_link || matches!(obstacle.stage, Stage::Found | Stage::NotHidden);
            let is_crowded_out = obstacle.stage == Stage::DescriptionWhole;

            if is_chosen
                || usual.is_some_and(|usual| usual.stage == obstacle.stage)
                || (is_crowded_out && is_budget_reported)
            {
                continue;
            }
            is_budget_reported |= is_crowded_out;

            let id =
                WorkspacePath::from_root(workspace.root(), file).and_then(|file| view.document_at(&file));
            let more = if is_crowded_out { " `skillsight list` shows every skill that is cut." } else { "" };
            let message = format!(
                "On this machine, {} does not get `{}` as written. {} {}{more}",
                listing.host.name, entry.name, obstacle.reason, obstacle.fix
            );
            findings.extend(id.and_then(|id| rules::about_a_machine(&view, id, message)));
        }
    }
    findings
}
