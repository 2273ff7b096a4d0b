//! Where a workspace begins.

use std::path::{Path, PathBuf};

use crate::RealFiles;
use analysis::disk::FileSystem;
use analysis::disk::folders::is_agents_own;
use analysis::settings;

/// The nearest folder at or above `start` with settings or `.git`. The search stops short of the home
/// folder, where a dotfiles repository would otherwise claim everything.
pub fn find_marked(start: &Path) -> Option<&Path> {
    let home = home();
    let mut folders =
        start.ancestors().take_while(|folder| *folder == start || Some(*folder) != home.as_deref());
    folders.find(|folder| folder.join(settings::FILE).is_file() || folder.join(".git").exists())
}

/// The root for a file or folder, canonical. With no marker above it, a folder is its own root.
pub fn find(given: &Path) -> PathBuf {
    let folder = if given.is_dir() { given } else { given.parent().unwrap_or(given) };
    let real = resolve(folder);
    // A link that leaves its repository still belongs to that repository.
    let marked = find_marked(&real).or_else(|| find_marked(folder));
    marked.map_or_else(|| if given.is_dir() { real.clone() } else { around_file(&real).to_owned() }, resolve)
}

/// A lone skill is judged with its catalog and the resolvers beside that.
fn around_file(folder: &Path) -> &Path {
    let Some(catalog) = folder.ancestors().take(4).find(|above| above.ends_with("skills")) else {
        return folder;
    };

    let is_hidden =
        |above: &Path| above.file_name().and_then(|name| name.to_str()).is_some_and(is_agents_own);
    let holder =
        catalog.parent().and_then(|above| if is_hidden(above) { above.parent() } else { Some(above) });
    holder.filter(|holder| !is_too_wide(holder)).unwrap_or(catalog)
}

/// A folder that is too wide to search on account of one file in it.
pub fn is_too_wide(folder: &Path) -> bool {
    folder.parent().is_none() || folder == std::env::temp_dir() || Some(folder) == home().as_deref()
}

/// The path with links resolved as far as it exists.
pub fn resolve(given: &Path) -> PathBuf {
    RealFiles.resolve(given)
}

fn home() -> Option<PathBuf> {
    std::env::home_dir().map(|home| resolve(&home))
}
