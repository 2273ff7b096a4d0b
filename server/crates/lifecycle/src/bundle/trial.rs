//! Lays a bundle over a tree in memory, to learn what adding it would do before anything is written.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Context;

use super::gains::{self, Gain};
use super::install::{self, Places, Plan};
use super::lock::{self, Lock};
use super::origin::Origin;
use super::update::{self, Update};
use super::withheld::Exceptions;
use super::{Bundle, lacking};
use analysis::routing::moves::{self, Move};
use analysis::rules::Finding;
use analysis::workspace::known::Known;
use analysis::workspace::{Mode, Workspace};
use syntax::text::{WorkspacePath, WorkspacePathBuf, path};
use system::save::Writer;
use system::{root, without};

pub struct Wish<'a> {
    pub bundle: &'a Bundle,
    pub origin: &'a Origin,
    pub commit: Option<&'a str>,
    /// The folder of skills, as the user named it.
    pub into: Option<&'a Path>,
    pub is_update: bool,
    pub exceptions: &'a Exceptions,
}

pub enum Outcome {
    Tried(Box<Trial>),
    /// These folders differ from the source, and the lock file does not show that the user left them unedited.
    Unrecorded(Vec<WorkspacePathBuf>),
}

pub struct Trial {
    pub plan: Plan,
    pub catalog: WorkspacePathBuf,
    /// The tree as it would be.
    pub after: Workspace,
    saved: Workspace,
    /// For an update, the saved tree without its lock file, which would hide the skills' findings.
    unlocked: Option<Workspace>,
    update: Update,
}

/// `open` scans the tree as it is saved.
pub fn run(wish: &Wish, open: impl Fn(Mode) -> anyhow::Result<Workspace>) -> anyhow::Result<Outcome> {
    let saved = open(Mode::Once)?;
    let lock = Lock::read(&saved)?;
    let places = places(wish, &saved, &lock, wish.bundle)?;

    let update = match wish.is_update {
        true => Update::of(&saved, wish.bundle, &places, (&lock, wish.origin))?,
        false => Update::default(),
    };
    if !update.unrecorded.is_empty() {
        return Ok(Outcome::Unrecorded(update.unrecorded.into_iter().collect()));
    }

    let unlocked = wish.is_update.then(|| open_without(saved.root(), [lock::FILE], Mode::Once));
    let mut after = match wish.is_update {
        true => open_without(saved.root(), update.hidden_files(), Mode::Live),
        false => open(Mode::Live)?,
    };

    let mut plan = install::plan(&mut after, wish.bundle, &places, &update, wish.exceptions)?;
    lock.record(&saved, wish.bundle, (wish.origin, wish.commit), &mut plan)?;
    Ok(Outcome::Tried(Box::new(Trial { plan, catalog: places.catalog, after, saved, unlocked, update })))
}

impl Trial {
    pub fn gains(&self) -> Vec<Gain> {
        gains::of(&self.plan, &self.before().view(), &self.after.view())
    }

    /// With a note for each that is excused, because it tells of a file that was left out.
    pub fn new_findings(&self) -> (Vec<&Finding>, BTreeSet<String>) {
        let mut findings = Known::of(self.before()).new_in(&self.after);
        let notes = lacking::excuse(&self.after, &self.plan.left_out, &mut findings);
        (findings, notes)
    }

    /// The requests that would go to another skill.
    pub fn moves(&self) -> Vec<Move> {
        moves::between(self.before().index(), self.after.index(), WorkspacePath::ROOT).moves
    }

    /// One sentence for each thing that needs the user's yes.
    pub fn reasons_to_ask(&self, gains: &[Gain]) -> Vec<String> {
        let replaced = self.update.other_sources.iter().map(|(folder, source)| {
            format!("{} needs approval: the one here came from another source, {source}.", folder.file_name())
        });
        gains.iter().filter_map(Gain::reason_to_ask).chain(replaced).collect()
    }

    pub fn save(&self, writer: &Writer) -> anyhow::Result<()> {
        let swaps = Vec::from_iter(self.plan.swaps.iter().chain(&self.plan.lock));
        writer.apply_with(&self.saved, &self.plan.files, &self.plan.operations(), &swaps)?;
        Ok(())
    }

    fn before(&self) -> &Workspace {
        self.unlocked.as_ref().unwrap_or(&self.saved)
    }
}

fn places(wish: &Wish, saved: &Workspace, lock: &Lock, bundle: &Bundle) -> anyhow::Result<Places> {
    let into = wish.into.map(|folder| inside(saved.root(), folder)).transpose()?;
    let catalog = into.clone().unwrap_or_else(|| install::default_catalog(saved));
    let mut places = Places { catalog, homes: Default::default() };

    for name in bundle.skills.keys().filter(|_| wish.is_update) {
        let home = match into {
            Some(_) => Some(places.of(saved.disk(), name)?).filter(|it| saved.view().skill_in(it).is_some()),
            None => update::home_of(saved, lock, path::file_name(name)),
        };
        places.homes.extend(home.map(|home| (name.clone(), home)));
    }

    // The shared files are beside the skills that they came with.
    let first = places.homes.values().find_map(|home| saved.view().skill_in(home)).filter(|_| into.is_none());
    if let Some(skill) = first {
        places.catalog = saved.view().catalog_of(skill).to_owned();
    }
    Ok(places)
}

fn open_without<'a>(
    root: &Path,
    files: impl IntoIterator<Item = &'a WorkspacePath>,
    mode: Mode,
) -> Workspace {
    let files = files.into_iter().map(|file| root::resolve(&root.join(file))).collect();
    Workspace::new(without::disk(root.into(), files), mode).scanned()
}

fn inside(root: &Path, folder: &Path) -> anyhow::Result<WorkspacePathBuf> {
    let inside = WorkspacePath::from_root(root, &root::resolve(&std::path::absolute(folder)?));
    let inside = inside.and_then(|inside| WorkspacePath::ROOT.join(&inside));
    inside.with_context(|| format!("`{}` is outside the workspace {}", folder.display(), root.display()))
}
