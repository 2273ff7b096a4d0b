//! What skillsight does to the machine: it reads the real disk, asks git, starts processes and writes files whole.
//!
//! This is the lowest crate that touches any of them, and it knows nothing of a skill's life.

pub mod atomic;
pub mod git;
pub mod process;
mod real_files;
pub mod root;
pub mod save;
pub mod scratch;
pub mod store;
#[cfg(any(test, feature = "testing"))]
pub mod testing;
pub mod without;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use analysis::disk::{Disk, FileSystem, ReadError};
use analysis::listing::{Machine, User};
use analysis::settings;
use analysis::workspace::Workspace;
use syntax::text::decode::Encoding;
use syntax::text::lines::Unit;

pub use real_files::RealFiles;

/// The real disk below a canonical root.
pub fn disk(root: PathBuf) -> Disk {
    Disk::new(Arc::new(RealFiles), root)
}

/// An agent started in a canonical folder. With `is_personal`, it is started by the user who runs us.
pub fn machine(folder: PathBuf, is_personal: bool) -> Machine {
    let system = match std::env::consts::OS {
        "macos" => "darwin",
        "windows" => "win32",
        other => other,
    };

    let home = std::env::home_dir().filter(|_| is_personal);
    let user =
        home.map(|home| User { home: root::resolve(&home), variable: |name| std::env::var_os(name), system });
    Machine { files: Arc::new(RealFiles), folder, user, trial: None }
}

/// Fails with the place of the fault if the workspace's settings are broken.
pub fn require_settings(workspace: &Workspace) -> anyhow::Result<()> {
    let Some((error, source)) = workspace.settings_error() else { return Ok(()) };
    let (line, column) = source.position(error.span.start(), Unit::Chars);
    let file = workspace.root().join(settings::FILE);
    anyhow::bail!("{}:{}:{}: {}", file.display(), line + 1, column + 1, error.message)
}

pub fn read_text(file: &Path) -> Result<(String, Encoding), ReadError> {
    RealFiles.read_text(file)
}

pub fn read_bytes(file: &Path) -> Result<Vec<u8>, ReadError> {
    RealFiles.read_bytes(file)
}
