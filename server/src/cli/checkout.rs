//! Where the root lies in its repository. Code hosts place annotations by paths from the repository's top.

use std::path::Path;

use syntax::text::{WorkspacePath, WorkspacePathBuf};
use system::root;

/// The root, from the top of the repository being worked in; with no repository, from the working folder.
pub fn path_to(root: &Path) -> WorkspacePathBuf {
    let working = std::env::current_dir().map(|folder| root::resolve(&folder));
    let start = working.as_deref().ok().filter(|folder| root.starts_with(folder)).unwrap_or(root);
    let mut above = start.ancestors().take_while(|folder| *folder == start || !root::is_too_wide(folder));
    let top = above.find(|folder| folder.join(".git").exists()).unwrap_or(start);
    WorkspacePath::from_root(top, root).unwrap_or_default()
}
