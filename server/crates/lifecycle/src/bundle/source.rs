//! Finds the skills in what `add` is given: a git URL, an archive, a folder or one of our skills.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use tempfile::TempDir;

use super::address::Address;
use super::choice::{Choice, require_distinct};
use super::collect::collect;
use super::folder::Escapes;
use super::origin::{BUILT_IN, Origin};
use super::skillpack::{MANIFESTS, SKILLPACK, read_routes};
use super::withheld::Exceptions;
use super::{Bundle, archive, built_in, checkout, pack, plugins};
use analysis::index::{FileId, View};
use analysis::workspace::{Mode, Workspace};
use syntax::text::{WorkspacePath, WorkspacePathBuf, counted, pattern};
use system::root;

pub struct Location<'a> {
    pub given: &'a Path,
    /// A branch, tag or commit.
    pub revision: Option<&'a str>,
    pub folder: Option<&'a str>,
}

pub struct Source {
    /// The tree that the skills are in, and what kind of thing in it was named.
    workspace: Workspace,
    kind: Kind,
    escapes: Escapes,
    notes: BTreeSet<String>,
    scratch: Option<TempDir>,
    /// The folder that the origin stands for.
    top: PathBuf,
    pub origin: Origin,
    pub commit: Option<String>,
}

enum Kind {
    /// With its manifest's name.
    Pack(&'static str),
    Skill(FileId),
    /// A repository, a catalog, a plugin or a marketplace.
    Folder(WorkspacePathBuf),
}

/// A skill that could be added.
pub struct Offer {
    pub name: String,
    pub folder: WorkspacePathBuf,
    pub plugin: Option<String>,
}

impl Source {
    pub fn open(location: &Location, choice: &Choice) -> anyhow::Result<Source> {
        let given = location.given;
        let address = given.to_str().filter(|_| !given.exists()).map(Address::parse).transpose()?.flatten();
        if let Some(address) = address {
            return Source::fetch(&address, location, choice);
        }
        ensure!(location.revision.is_none(), "--ref needs a git URL; for a local repository, use file://");

        // `./skillify` is the folder.
        let is_built_in = given.as_os_str() == BUILT_IN;
        let origin = if is_built_in { Origin::BuiltIn } else { Origin::Local(given.into()) };
        let (files, real) = if is_built_in {
            (built_in::skillify()?, given.to_owned())
        } else {
            let real = dunce::canonicalize(given)?;
            let is_in_a_folder = MANIFESTS.iter().chain(&["SKILL.md"]).any(|name| given.ends_with(name));
            match if is_in_a_folder && !real.is_dir() { real.parent() } else { Some(&*real) } {
                Some(top) if top.is_dir() => {
                    let folder = below(top, location.folder)?;
                    let marked = root::find_marked(&folder).map(root::resolve);
                    let main = folder.join("SKILL.md");
                    let around =
                        if main.is_file() { root::find(&main) } else { marked.unwrap_or(top.into()) };
                    return Source::at((origin, top), &around, &folder, choice, Escapes::Refuse);
                }
                _ if real.is_file() => (archive::read(&real)?, real),
                _ => bail!("it is not a file or a folder"),
            }
        };

        let scratch = tempfile::tempdir()?;
        let top = archive::unpack(&files, &real, &dunce::canonicalize(scratch.path())?)?;
        let source =
            Source::at((origin, &top), &top, &below(&top, location.folder)?, choice, Escapes::Refuse)?;
        Ok(Source { scratch: Some(scratch), ..source })
    }

    fn fetch(address: &Address, location: &Location, choice: &Choice) -> anyhow::Result<Source> {
        let scratch = tempfile::tempdir()?;
        let checkout = checkout::fetch(address, location.revision, &dunce::canonicalize(scratch.path())?)?;
        let top = named_after_its_skill(checkout.top)?;
        let folder = below(&below(&top, checkout.folder.as_deref())?, location.folder)?;

        let origin = Origin::of_git(address, checkout.revision);
        let source = Source::at((origin, &top), &top, &folder, choice, Escapes::Confine)?;
        let (notes, commit) = (checkout.notes.into_iter().collect(), Some(checkout.commit));
        Ok(Source { notes, scratch: Some(scratch), commit, ..source })
    }

    fn at(
        (origin, top): (Origin, &Path),
        around: &Path,
        folder: &Path,
        choice: &Choice,
        escapes: Escapes,
    ) -> anyhow::Result<Source> {
        let source = |workspace, kind, escapes| {
            let (notes, top) = (BTreeSet::new(), top.into());
            Ok(Source { workspace, kind, escapes, notes, scratch: None, top, origin, commit: None })
        };

        let manifest = MANIFESTS.into_iter().find(|name| folder.join(name).exists());
        if let Some(manifest) = manifest.filter(|_| choice.plugins.is_empty()) {
            // An OpenClaw plugin need not list its skills.
            let pack = open(folder);
            if manifest == SKILLPACK || !pack::skills(&pack, manifest)?.is_empty() {
                return source(pack, Kind::Pack(manifest), escapes);
            }
        }

        // In its own tree a skill has routes, tests and shared files. One that the tree ignores has only itself.
        let is_skill = folder.join("SKILL.md").is_file();
        for workspace in [around, folder].into_iter().map(open) {
            let Some(inside) = WorkspacePath::from_root(workspace.root(), folder) else { continue };
            let view = workspace.view();
            if let Some(skill) = view.skill_in(&inside).filter(|_| choice.is_everything()) {
                return source(workspace, Kind::Skill(skill), escapes);
            }

            let has_skills = view.skills().any(|id| view.path(id).is_within(&inside));
            if has_skills || (!is_skill && workspace.root() == folder) {
                return source(workspace, Kind::Folder(inside), Escapes::Confine);
            }
        }

        bail!("its SKILL.md is ignored or excluded")
    }

    /// What `bundle` would take, even if two of them share a name.
    pub fn list(&mut self, choice: &Choice) -> anyhow::Result<Vec<Offer>> {
        let chosen = self.chosen(choice)?;
        let view = self.workspace.view();
        let offer = |(id, plugin)| Offer {
            name: view.label(id).to_owned(),
            folder: view.path(id).parent().to_owned(),
            plugin,
        };
        Ok(chosen.into_iter().map(offer).collect())
    }

    pub fn bundle(&mut self, choice: &Choice, exceptions: &Exceptions) -> anyhow::Result<Bundle> {
        let mut bundle = self.gather(choice, exceptions)?;

        // The tree that was read may begin above or below the source's top.
        let from_top = |(name, folder): (String, WorkspacePathBuf)| {
            Some((name, WorkspacePath::from_root(&self.top, &self.workspace.root().join(folder))?))
        };
        bundle.folders_there = bundle.folders_there.into_iter().filter_map(from_top).collect();
        Ok(bundle)
    }

    fn gather(&mut self, choice: &Choice, exceptions: &Exceptions) -> anyhow::Result<Bundle> {
        let mut exceptions = exceptions.clone();
        exceptions.is_published = self.scratch.is_some();

        if let Kind::Pack(manifest) = self.kind
            && choice.is_everything()
        {
            return pack::whole(&self.workspace, manifest, self.escapes, &exceptions);
        }

        let chosen: Vec<FileId> = self.chosen(choice)?.into_iter().map(|(id, _)| id).collect();
        require_distinct(&self.workspace.view(), &chosen)?;
        let mut bundle = collect(&self.workspace, &chosen, self.escapes, &exceptions)?;

        if let Kind::Pack(_) = self.kind {
            for (skill, stored) in read_routes(self.workspace.disk())?.into_iter().flatten() {
                bundle.skills.entry(skill).and_modify(|route| *route = stored);
            }
        }
        Ok(bundle)
    }

    /// Where the skills came from, and what was left there.
    pub fn notes(&self) -> impl Iterator<Item = &String> {
        self.notes.iter()
    }

    /// Each with the name of its plugin.
    fn chosen(&mut self, choice: &Choice) -> anyhow::Result<Vec<(FileId, Option<String>)>> {
        let view = self.workspace.view();
        let within = |place: &WorkspacePath| -> Vec<FileId> {
            let all = view.skills().filter(|&id| view.path(id).is_within(place));
            view.skill_in(place)
                .filter(|_| choice.skills.is_empty())
                .map_or_else(|| all.collect(), |id| vec![id])
        };

        let mut plugins = Vec::new();
        let offered: Vec<FileId> = match &self.kind {
            Kind::Skill(id) => vec![*id],
            Kind::Pack(manifest) => {
                let folders = pack::skills(&self.workspace, manifest)?;
                folders.iter().filter_map(|folder| view.skill_in(folder)).collect()
            }
            Kind::Folder(folder) => {
                plugins = plugins::read(self.workspace.disk(), folder, &choice.plugins)?;
                self.notes.extend(plugins.iter().flat_map(|plugin| plugin.notes.clone()));
                let places = plugins.iter().flat_map(|plugin| &plugin.places);
                let shipped: Vec<FileId> = places.flat_map(|place| within(place)).collect();

                // A plugin with no `skills/` may still keep some elsewhere. Those beside a list of other
                // people's plugins are the maintainer's own.
                let is_only_a_list = !plugins.is_empty() && plugins.iter().all(|it| it.places.is_empty());
                if shipped.is_empty() && choice.plugins.is_empty() && !is_only_a_list {
                    within(folder)
                } else {
                    let others = within(folder).into_iter().filter(|id| !shipped.contains(id));
                    self.notes
                        .extend(unshipped(&view, others.collect()).filter(|_| choice.plugins.is_empty()));
                    shipped
                }
            }
        };
        ensure!(!offered.is_empty(), "it holds no SKILL.md");

        let plugin_of = |id: FileId| {
            let ships = |place: &WorkspacePathBuf| view.path(id).is_within(place);
            plugins.iter().find(|plugin| plugin.places.iter().any(ships)).map(|plugin| plugin.name.clone())
        };
        let chosen = choice.among(&view, &offered, &mut self.notes)?;
        Ok(chosen.into_iter().map(|id| (id, plugin_of(id))).collect())
    }
}

fn unshipped(view: &View, skills: Vec<FileId>) -> Option<String> {
    let example = view.path(*skills.first()?).parent();
    let count = counted(skills.len(), "skill");
    Some(format!("Left out {count} that no plugin ships, such as {example}. Take those with --folder."))
}

fn below(top: &Path, folder: Option<&str>) -> anyhow::Result<PathBuf> {
    let Some(folder) = folder.filter(|folder| !["", ".", "./"].contains(folder)) else {
        return Ok(top.into());
    };
    let real = root::resolve(&top.join(pack::tidy(folder)?));
    ensure!(real.starts_with(top), "the link `{folder}` leaves the folder");
    ensure!(real.is_dir(), "it has no folder `{folder}`");
    Ok(real)
}

/// A repository that is one skill is often called `NAME-skill`, and hosts want the folder to match the name.
fn named_after_its_skill(top: PathBuf) -> anyhow::Result<PathBuf> {
    if !top.join("SKILL.md").is_file() {
        return Ok(top);
    }

    let workspace = open(&top);
    let view = workspace.view();
    let name = view.skill_in(WorkspacePath::ROOT).and_then(|id| view.skill(id)?.1.name());
    let Some(name) = name.filter(|name| pattern!("^[a-z0-9-]{1,64}$").is_match(name)) else { return Ok(top) };

    let renamed = top.with_file_name(name);
    fs::rename(&top, &renamed).with_context(|| format!("cannot name its folder `{name}`"))?;
    Ok(renamed)
}

fn open(root: &Path) -> Workspace {
    Workspace::new(system::disk(root.to_owned()), Mode::Once).scanned()
}
