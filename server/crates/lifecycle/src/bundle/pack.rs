//! Reads a pack's folder, as its manifest says. A bundle is one too.

use anyhow::ensure;
use globset::GlobBuilder;

use super::collect::{add_linked, route_to};
use super::folder::{Escapes, Reader};
use super::skillpack::{Manifest, read_routes};
use super::withheld::Exceptions;
use super::{Bundle, CATALOG, require_plain};
use analysis::disk::Disk;
use analysis::workspace::Workspace;
use syntax::text::{WorkspacePath, WorkspacePathBuf, path};

/// The folders of the skills that it installs.
pub(super) fn skills(pack: &Workspace, manifest_file: &str) -> anyhow::Result<Vec<WorkspacePathBuf>> {
    let (view, disk) = (pack.view(), pack.disk());
    let manifest = Manifest::read(disk, WorkspacePath::new(manifest_file))?;
    let excluded = excluded(&manifest)?;

    let mut skills = Vec::new();
    for listed in &manifest.skills {
        if excluded.contains(&tidy(listed)?) {
            continue;
        }

        let listed = existing(pack, manifest_file, listed)?;

        // A plugin may list the folder that holds its skills.
        let folders: Vec<&WorkspacePath> = if disk.root().join(&listed).join("SKILL.md").is_file() {
            vec![&listed]
        } else {
            let all = view.skills().map(|id| view.path(id).parent());
            all.filter(|folder| folder.is_within(&listed) && !excluded.iter().any(|it| it == folder))
                .collect()
        };
        ensure!(!folders.is_empty(), "`{manifest_file}` lists `{listed}`, which holds no SKILL.md");
        skills.extend(folders.into_iter().map(WorkspacePath::to_owned));
    }

    Ok(skills)
}

pub(super) fn whole(
    pack: &Workspace,
    manifest_file: &str,
    escapes: Escapes,
    exceptions: &Exceptions,
) -> anyhow::Result<Bundle> {
    let (view, disk) = (pack.view(), pack.disk());
    let mut routes = read_routes(disk)?;
    let manifest = Manifest::read(disk, WorkspacePath::new(manifest_file))?;
    let reader = Reader { disk, escapes, exceptions };
    let mut bundle = Bundle::default();

    for folder in skills(pack, manifest_file)? {
        let name = path::child(CATALOG, path::below(&folder, CATALOG).unwrap_or(folder.file_name()));
        reader.copy_skill(&folder.child("SKILL.md"), &name, &mut bundle)?;
        let route = match &mut routes {
            Some(routes) => routes.remove(folder.as_str()),
            None => view.skill_in(&folder).map(|id| route_to(&view, id)),
        };
        bundle.skills.insert(name, route.unwrap_or_default());
    }

    ensure!(!bundle.skills.is_empty(), "`{manifest_file}` lists no skills");
    for listed in &manifest.shared_deps {
        let shared = existing(pack, manifest_file, listed)?;
        reader.copy(&shared, &shared, &mut bundle)?;
    }

    let excluded = excluded(&manifest)?;
    add_linked(&view, &reader, &mut bundle)?;
    for listed in manifest.tests() {
        for test in matching(disk, &tidy(listed)?)? {
            if !bundle.is_in_a_skill(&test) && !excluded.iter().any(|folder| test.is_within(folder)) {
                let read = reader.copy(&test, &test, &mut bundle)?;
                bundle.tests.extend(read.iter().map(WorkspacePathBuf::to_string));
            }
        }
    }

    Ok(bundle)
}

fn excluded(manifest: &Manifest) -> anyhow::Result<Vec<WorkspacePathBuf>> {
    manifest.excluded_from_install.iter().map(|file| tidy(file)).collect()
}

fn existing(pack: &Workspace, manifest_file: &str, listed: &str) -> anyhow::Result<WorkspacePathBuf> {
    let file = tidy(listed)?;
    ensure!(pack.root().join(&file).exists(), "`{manifest_file}` lists `{listed}`, which is not there");
    Ok(file)
}

pub(super) fn tidy(listed: &str) -> anyhow::Result<WorkspacePathBuf> {
    let file = listed.trim_start_matches("./").trim_end_matches('/');
    require_plain(file).map(|()| WorkspacePath::new(file).to_owned())
}

fn matching(disk: &Disk, glob: &str) -> anyhow::Result<Vec<WorkspacePathBuf>> {
    let root = disk.root();
    if root.join(glob).exists() {
        return Ok(vec![WorkspacePath::new(glob).to_owned()]);
    }
    let glob = GlobBuilder::new(glob).literal_separator(true).build()?.compile_matcher();
    let walk = system::git::visible(disk, WorkspacePath::ROOT).build();
    let files = walk.flatten().filter_map(|entry| WorkspacePath::from_root(root, entry.path()));
    Ok(files.filter(|file| glob.is_match(file)).collect())
}
