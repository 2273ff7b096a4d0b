//! Turns what `add` is given into a bundle: an archive, a pack's folder, a skill's folder or one of our skills.

use std::fs;
use std::path::Path;

use anyhow::{Context, bail, ensure};
use globset::GlobBuilder;

use super::collect::{add_linked, collect, route_triggers};
use super::folder::{Escapes, Reader};
use super::skillpack::{MANIFESTS, Manifest, read_routes};
use super::{Bundle, CATALOG, Files, archive, built_in, require_plain};
use crate::system::root;
use analysis::workspace::{Mode, Workspace};
use syntax::text::{WorkspacePath, WorkspacePathBuf, path};

pub fn read(given: &Path) -> anyhow::Result<Bundle> {
    // `./skillify` is the folder.
    if given.as_os_str() == "skillify" {
        return built_in::skillify();
    }

    let real = dunce::canonicalize(given)?;
    match real.parent() {
        _ if real.is_dir() => from_folder(&real, true),
        Some(folder) if given.ends_with("SKILL.md") || MANIFESTS.iter().any(|name| given.ends_with(name)) => {
            from_folder(folder, true)
        }
        _ if real.is_file() => from_archive(&archive::read(&real)?, &real),
        _ => bail!("it is not a file or a folder"),
    }
}

/// Unpacked in a scratch folder, an archive is read like any other.
fn from_archive(files: &Files, archive: &Path) -> anyhow::Result<Bundle> {
    let scratch = tempfile::tempdir()?;
    let stem = archive.file_name().unwrap_or_default().to_string_lossy();
    let stem = stem.split('.').find(|part| !part.is_empty()).unwrap_or("skill");
    let folder = dunce::canonicalize(scratch.path())?.join(stem);

    for (name, file) in files.iter() {
        let save = || {
            fs::create_dir_all(folder.join(path::parent(name)))?;
            let mut options = fs::File::options();
            #[cfg(unix)]
            std::os::unix::fs::OpenOptionsExt::mode(
                &mut options,
                if file.is_executable { 0o700 } else { 0o600 },
            );

            std::io::Write::write_all(
                &mut options.write(true).create_new(true).open(folder.join(name))?,
                &file.bytes,
            )
        };
        save().with_context(|| format!("cannot unpack `{name}`"))?;
    }

    let top = files.iter().next().and_then(|(name, _)| name.split_once('/')).map(|(top, _)| top);
    let top = top.filter(|top| files.iter().all(|(name, _)| path::is_within(name, top)));
    from_folder(&top.map_or_else(|| folder.clone(), |top| folder.join(top)), false)
}

fn from_folder(folder: &Path, may_look_around: bool) -> anyhow::Result<Bundle> {
    if let Some(manifest) = MANIFESTS.iter().find(|name| folder.join(name).exists()) {
        return from_pack(&open(folder), manifest);
    }

    let main = folder.join("SKILL.md");
    ensure!(main.is_file(), "it holds no SKILL.md, {}", MANIFESTS.join(" or "));

    // In its own tree a skill has routes, tests and shared files. One that the tree ignores has only itself.
    let around = may_look_around.then(|| root::find(&main));
    for workspace in around.iter().map(|root| &**root).chain([folder]).map(open) {
        let inside = WorkspacePath::from_root(workspace.root(), folder);
        if let Some(skill) = inside.and_then(|inside| workspace.view().skill_in(&inside)) {
            return collect(&workspace, &[skill], Escapes::Refuse);
        }
    }

    bail!("its SKILL.md is ignored or excluded")
}

fn from_pack(pack: &Workspace, manifest_file: &str) -> anyhow::Result<Bundle> {
    let (view, disk) = (pack.view(), pack.disk());
    let mut routes = read_routes(disk)?;
    let manifest = Manifest::read(disk, WorkspacePath::new(manifest_file))?;
    let reader = Reader { disk, escapes: Escapes::Refuse };
    let mut bundle = Bundle::default();
    let existing = |listed: &str| {
        let file = tidy(listed)?;
        ensure!(disk.root().join(&file).exists(), "`{manifest_file}` lists `{listed}`, which is not there");
        Ok(file)
    };

    let excluded: Vec<WorkspacePathBuf> =
        manifest.excluded_from_install.iter().map(|file| tidy(file)).collect::<Result<_, _>>()?;
    for listed in &manifest.skills {
        if excluded.contains(&tidy(listed)?) {
            continue;
        }

        let listed = existing(listed)?;

        // A plugin may list the folder that holds its skills.
        let folders: Vec<&WorkspacePath> = if disk.root().join(&listed).join("SKILL.md").is_file() {
            vec![&listed]
        } else {
            let all = view.skills().map(|id| view.path(id).parent());
            all.filter(|folder| folder.is_within(&listed) && !excluded.iter().any(|it| it == folder))
                .collect()
        };
        ensure!(!folders.is_empty(), "`{manifest_file}` lists `{listed}`, which holds no SKILL.md");

        for folder in folders {
            let name = path::child(CATALOG, path::below(folder, CATALOG).unwrap_or(folder.file_name()));
            reader.copy(folder, &name, &mut bundle)?;
            let triggers = match &mut routes {
                Some(routes) => routes.remove(folder.as_str()),
                None => view.skill_in(folder).map(|id| route_triggers(&view, id)),
            };
            bundle.skills.insert(name, triggers.unwrap_or_default());
        }
    }

    ensure!(!bundle.skills.is_empty(), "`{manifest_file}` lists no skills");
    for listed in &manifest.shared_deps {
        let shared = existing(listed)?;
        reader.copy(&shared, &shared, &mut bundle)?;
    }

    add_linked(&view, &reader, &mut bundle)?;
    for listed in manifest.tests() {
        for test in matching(disk.root(), &tidy(listed)?)? {
            if !bundle.is_in_a_skill(&test) && !excluded.iter().any(|folder| test.is_within(folder)) {
                let read = reader.copy(&test, &test, &mut bundle)?;
                bundle.tests.extend(read.iter().map(WorkspacePathBuf::to_string));
            }
        }
    }

    Ok(bundle)
}

fn tidy(listed: &str) -> anyhow::Result<WorkspacePathBuf> {
    let file = listed.trim_start_matches("./").trim_end_matches('/');
    require_plain(file).map(|()| WorkspacePath::new(file).to_owned())
}

fn matching(root: &Path, glob: &str) -> anyhow::Result<Vec<WorkspacePathBuf>> {
    if root.join(glob).exists() {
        return Ok(vec![WorkspacePath::new(glob).to_owned()]);
    }
    let glob = GlobBuilder::new(glob).literal_separator(true).build()?.compile_matcher();
    let walk = ignore::WalkBuilder::new(root).parents(false).git_global(false).require_git(false).build();
    let files = walk.flatten().filter_map(|entry| WorkspacePath::from_root(root, entry.path()));
    Ok(files.filter(|file| glob.is_match(file)).collect())
}

fn open(root: &Path) -> Workspace {
    Workspace::new(crate::system::disk(root.to_owned()), Mode::Once).scanned()
}
