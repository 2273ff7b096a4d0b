//! skillsight: a language server and checker for trees of agent skills.
//!
//! The binary holds the two ways in, [`cli`] and [`lsp`], and the [`watcher`] that both use. The work is
//! done by the crates under `crates/`; `docs/internals/architecture.md` is the map.

mod cli;
mod lsp;
mod watcher;

use std::path::PathBuf;

use analysis::workspace::{Mode, Workspace};

/// A scan makes millions of small allocations on several threads.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    #[cfg(unix)]
    if let Some(status) = system::process::keeper::serve() {
        return status;
    }

    cli::main()
}

/// Makes this thread one of the pool's, for a command that is over in moments. Otherwise each step would hand its work
/// to a sleeping thread and go to sleep itself. No other thread may then give the pool work while this one waits.
fn work_in_the_pool() {
    _ = rayon::ThreadPoolBuilder::new().use_current_thread().build_global();
}

/// A workspace on the real disk, at a canonical root. Only its settings have been read.
fn workspace_at(root: PathBuf, mode: Mode) -> Workspace {
    Workspace::new(system::disk(root), mode).with_field_notes(evidence::ledger::field_notes)
}
