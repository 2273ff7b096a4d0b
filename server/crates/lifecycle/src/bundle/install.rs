//! What adding a bundle would do to a tree, worked out in its buffers. Nothing is written here.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, ensure};

use super::update::{Outcome, Update};
use super::withheld::{self, Exceptions};
use super::{Bundle, CATALOG, Route, digest, is_configuration, placement};
use analysis::disk::{Disk, Staged};
use analysis::index::FileId;
use analysis::settings;
use analysis::workspace::Workspace;
use ide::fixes::edit::NewFile;
use ide::fixes::edit::{Operation, edited};
use ide::fixes::{manifest, route};
use syntax::text::decode::decode;
use syntax::text::{WorkspacePath, WorkspacePathBuf, one_line, path, pattern};
use system::save::Swap;

#[derive(Default)]
pub struct Plan {
    /// The real folder of each skill, by its name in the bundle.
    pub skills: BTreeMap<String, WorkspacePathBuf>,
    pub files: Vec<NewFile>,
    /// The files that an update replaces or deletes.
    pub swaps: Vec<Swap>,
    /// The files that an update leaves as the user made them.
    pub kept: Vec<WorkspacePathBuf>,
    /// The files that both the user and the source have changed.
    pub conflicts: Vec<WorkspacePathBuf>,
    /// The digests of the files that it writes outside any skill.
    pub(super) shared: BTreeMap<WorkspacePathBuf, String>,
    pub lock: Option<Swap>,
    /// Paths that hold something else already.
    pub taken: Vec<WorkspacePathBuf>,
    /// The text of each resolver and manifest, before and after.
    pub edited: BTreeMap<WorkspacePathBuf, (Arc<str>, String)>,
    /// Where the files and folders that are not taken would be.
    pub left_out: Vec<WorkspacePathBuf>,
    pub notes: Vec<String>,
}

/// Where a bundle's files go.
pub struct Places {
    pub catalog: WorkspacePathBuf,
    /// The folders of the skills that are updated, by their names in the bundle.
    pub homes: BTreeMap<String, WorkspacePathBuf>,
}

impl Places {
    /// The real path.
    pub fn of(&self, disk: &Disk, name: &str) -> anyhow::Result<WorkspacePathBuf> {
        let at_home = self.homes.iter().find_map(|(skill, home)| Some(home.child(path::below(name, skill)?)));
        let file = at_home.or_else(|| path::below(name, CATALOG).map(|rest| self.catalog.child(rest)));
        let file = file.unwrap_or_else(|| WorkspacePath::new(name).to_owned());
        disk.real_path(&file).with_context(|| format!("a link leads `{file}` out of the workspace"))
    }
}

/// The catalog that a resolver governs, else the fullest, else an empty one that is there.
pub fn default_catalog(workspace: &Workspace) -> WorkspacePathBuf {
    let (view, disk) = (workspace.view(), workspace.disk());
    let usual = [CATALOG, ".claude/skills", ".agents/skills"]
        .map(WorkspacePath::new)
        .into_iter()
        .filter(|folder| view.exists(folder));

    let catalogs = workspace.index().catalog_folders().into_iter().chain(usual);

    // Skills that lie about in other folders make the root a catalog, but no place for one more.
    let is_top_level = |id| view.path(id).matches('/').count() == 1;
    let catalogs =
        catalogs.filter(|catalog| !catalog.is_empty() || view.members(WorkspacePath::ROOT).any(is_top_level));
    let best = catalogs.filter(|catalog| disk.real_path(catalog).is_some()).min_by_key(|catalog| {
        (
            view.routes().resolvers_of(catalog).is_empty(),
            Reverse(view.members(catalog).count()),
            disk.is_link(catalog),
        )
    });
    best.unwrap_or(WorkspacePath::new(CATALOG)).to_owned()
}

/// `workspace` must be live. Unless a path is taken or in conflict, it holds the bundle and its routes afterwards.
pub fn plan(
    workspace: &mut Workspace,
    bundle: &Bundle,
    places: &Places,
    update: &Update,
    exceptions: &Exceptions,
) -> anyhow::Result<Plan> {
    let (view, disk, catalog) = (workspace.view(), workspace.disk(), &*places.catalog);
    let real_catalog = disk.real_path(catalog).unwrap_or_default();
    let place = |name: &str| places.of(disk, name);

    let left_out = bundle.left_out.iter().filter_map(|name| place(name).ok()).collect();
    let mut plan = Plan { left_out, swaps: update.dropped.clone(), ..Plan::default() };
    let mut skills = Vec::new();
    for (name, route) in &bundle.skills {
        let folder = place(name)?;
        ensure!(
            !real_catalog.is_empty() || !folder.split('/').take(1).any(placement::is_loaded_folder),
            "at the root, `{folder}` would configure this tree; choose a folder with --into"
        );

        // A skill that is updated keeps the routes that the user gave it.
        plan.skills.insert(name.clone(), folder.clone());
        if !places.homes.contains_key(name) {
            plan.taken.extend(workspace.is_taken(&folder).then(|| folder.clone()));
            skills.push((folder, route));
        }
    }

    for (name, file) in bundle.files.iter() {
        let is_own = bundle.is_in_a_skill(name);
        ensure!(
            is_own || !is_configuration(name),
            "`{name}` is no part of a skill, and would configure this tree"
        );

        let path = place(name)?;
        if !is_own && !exceptions.covers(&path) && !holds(workspace, &path, &file.bytes) {
            let is_in_ours = view.skill_around(&path).is_some_and(|id| view.path(id).contains('/'));
            let objection = placement::objection(&path, &real_catalog, bundle.tests.contains(name));
            if let Some(cause) = objection.or(is_in_ours.then_some("it would join a skill of this tree")) {
                plan.notes.push(withheld::note(&path, cause));
                plan.left_out.push(path);
                continue;
            }
        }

        let new =
            || NewFile { path: path.clone(), bytes: file.bytes.clone(), is_executable: file.is_executable };
        let blocker = path.ancestors().skip(1).find(|above| workspace.root().join(above).is_file());
        match (update.outcomes.get(&path), blocker) {
            (Some(Outcome::Same), _) => {}
            (Some(Outcome::Keep), _) => plan.kept.push(path.clone()),
            (Some(Outcome::Conflict), _) => plan.conflicts.push(path.clone()),
            (Some(Outcome::Replace(before)), _) => {
                plan.swaps.push(Swap {
                    path: path.clone(),
                    before: Some(before.clone()),
                    after: Some(new()),
                });
            }
            (None, Some(blocker)) => plan.taken.push(blocker.to_owned()),
            (None, None) if !workspace.is_taken(&path) => plan.files.push(new()),
            (None, None) if is_own && plan.taken.iter().any(|folder| path.is_within(folder)) => {}
            (None, None) if holds(workspace, &path, &file.bytes) => {}
            (None, None) => plan.taken.push(path.clone()),
        }
    }

    plan.taken.dedup();
    if !plan.taken.is_empty() || !plan.conflicts.is_empty() {
        return Ok(plan);
    }

    let shared =
        plan.written().filter(|file| !plan.skills.values().any(|folder| file.path.is_within(folder)));
    plan.shared = shared.map(|file| (file.path.clone(), digest::of_file(&file.bytes))).collect();

    if catalog != CATALOG && plan.shared.keys().any(|file| bundle.tests.contains(file.as_str())) {
        plan.notes.push(format!("The tests outside the skills may need their paths changed to `{catalog}`."));
    }

    let goes_by_place = |file: &&NewFile| {
        let text = String::from_utf8_lossy(&file.bytes);
        file.path.is_within(catalog) && pattern!(r"\.\./\.\./\w|(?:^|[\s`(])skills/[\w-]+/").is_match(&text)
    };

    let moved = plan.files.iter().filter(|_| catalog != CATALOG).filter(goes_by_place);
    plan.notes.extend(moved.map(|file| {
        format!(
            "`{}` has paths written for `{CATALOG}`, which may need changing to suit `{catalog}`.",
            file.path
        )
    }));

    plan.notes.extend(plan.files.iter().filter_map(caution));

    let staged = |file: &NewFile| Staged {
        text: decode(&file.bytes).map(|(text, _)| text).unwrap_or_default().into(),
        is_executable: file.is_executable,
    };

    workspace.stage(plan.written().map(|file| (file.path.clone(), staged(file))).collect());
    workspace.update();
    for (folder, route) in skills {
        let skill = workspace.view().skill_in(&folder);
        let skill = skill.with_context(|| {
            format!("`{folder}` would be ignored or excluded here; choose a folder with --into")
        })?;
        plan.add_route(workspace, skill, route)?;
        let entry = manifest::add_entry(workspace, skill);
        plan.edit(workspace, entry.into_iter().collect())?;
    }

    Ok(plan)
}

/// What will not work here as it did where it came from.
fn caution(file: &NewFile) -> Option<String> {
    let text = String::from_utf8_lossy(&file.bytes);
    let caution = if text.starts_with("version https://git-lfs.github.com/spec/") {
        "is only a pointer to a file in Git LFS, which is not fetched"
    } else if file.path.ends_with(".claude-plugin/plugin.json") {
        "makes its skill a plugin, whose hooks and servers an agent may start"
    } else if file.path.file_name() == "SKILL.md" && text.contains("CLAUDE_PLUGIN_ROOT") {
        "uses CLAUDE_PLUGIN_ROOT, which is set only in a plugin"
    } else {
        return None;
    };
    Some(format!("`{}` {caution}.", file.path))
}

/// The same bytes, or the same text as another system saves it.
fn holds(workspace: &Workspace, file: &WorkspacePath, bytes: &[u8]) -> bool {
    let saved = workspace.root().join(file);
    let lines = |bytes: Vec<u8>| {
        decode(&bytes).map(|(text, _)| syntax::text::without_bom(&text).replace("\r\n", "\n"))
    };
    saved.is_file()
        && std::fs::read(saved).is_ok_and(|saved| {
            saved == bytes || lines(saved).is_some_and(|text| Some(text) == lines(bytes.into()))
        })
}

impl Plan {
    /// The bundle's files that are created or replaced.
    pub fn written(&self) -> impl Iterator<Item = &NewFile> {
        self.files.iter().chain(self.swaps.iter().filter_map(|swap| swap.after.as_ref()))
    }

    pub fn operations(&self) -> Vec<Operation> {
        self.edited.iter().map(|(file, (before, after))| Operation::rewrite(file, before, after)).collect()
    }

    fn add_route(&mut self, workspace: &mut Workspace, skill: FileId, sent: &Route) -> anyhow::Result<()> {
        let view = workspace.view();
        let label = view.label(skill);
        let is_unlisted = view.skill(skill).is_some_and(|(_, skill)| skill.is_unlisted());
        let had_route = !sent.triggers.is_empty() || sent.always_on.is_some();
        if !view.routes().to(skill).is_empty() || (is_unlisted && !had_route) {
            return Ok(());
        }

        if view.routes().resolvers_of(view.catalog_of(skill)).is_empty() {
            if had_route {
                self.notes.push(format!("No resolver governs {label} here, so its route was not added."));
            }
            return Ok(());
        }

        let triggers: Vec<String> = sent.triggers.iter().map(|trigger| one_line(trigger)).collect();
        let always_on = sent.always_on.as_ref().and_then(|heading| {
            let fix = route::add_always_on(workspace, skill, &triggers, heading);
            self.notes.push(match fix {
                Some(_) => format!("{label} is always-on, so its route goes under such a heading."),
                None => format!(
                    "{label} was always-on, but this resolver has no headings. List it under `always-on` in {}.",
                    settings::FILE
                ),
            });
            fix
        });

        match always_on.or_else(|| route::add(workspace, skill, &triggers)) {
            Some(fix) => self.edit(workspace, fix.operations),
            None => {
                self.notes.push(format!("The resolver has no place for a route to {label}."));
                Ok(())
            }
        }
    }

    /// Applies edits to the buffers, so that the next ones are made on top of them.
    fn edit(&mut self, workspace: &mut Workspace, operations: Vec<Operation>) -> anyhow::Result<()> {
        let files: std::collections::BTreeSet<&WorkspacePath> =
            operations.iter().map(Operation::file).collect();
        for file in files {
            let before = workspace
                .current_text(file)
                .map_err(|cause| anyhow::anyhow!("cannot edit `{file}`: {cause}"))?;
            let after = edited(file, &before, &operations);
            let real = workspace.disk().real_path(file);
            let real = real.with_context(|| format!("`{file}` is outside the workspace"))?;

            workspace.set_buffer(&workspace.root().join(&real), Some(after.as_str().into()));
            self.edited.entry(real).or_insert((before, String::new())).1 = after;
        }

        workspace.update();
        Ok(())
    }
}
