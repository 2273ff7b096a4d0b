//! `check --watch`.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, SystemTime};

use crate::watcher::{Event, Watcher};
use analysis::workspace::{Mode, Workspace};
use system::root;

const LOOK_FOR_READER: Duration = Duration::from_millis(500);

/// Prints each page that differs from the last, until nobody reads them. `also` is one more file that the
/// page depends on. A page that fails, as it does while the settings are half typed, is only a note.
pub fn run(
    root: PathBuf,
    also: Option<&Path>,
    page: impl Fn(&Workspace) -> anyhow::Result<String>,
) -> anyhow::Result<()> {
    let (sender, events) = mpsc::sync_channel(16);
    let watcher = Watcher::start(move |event| _ = sender.send(event));
    let mut read_at = SystemTime::now();
    let also = also.map(std::path::absolute).transpose()?;
    let beside = also.and_then(|file| Some(root::resolve(&file).parent()?.to_owned()));
    let mut workspace = crate::workspace_at(root.clone(), Mode::Live);

    workspace.refresh(&root);
    let mut last = None;
    loop {
        workspace.update();
        watcher.watch(workspace.take_new_folders().into_iter().chain(beside.clone()).collect(), read_at);
        let current = page(&workspace).map_err(|error| format!("error: {error:#}"));

        if last.as_ref() != Some(&current) {
            match &current {
                Ok(page) if !super::deliver(page)? => return Ok(()),
                Ok(_) => {}
                Err(error) => super::note(error),
            }
            last = Some(current);
        }

        let Some(changed) = next_changes(&events)? else { return Ok(()) };
        read_at = SystemTime::now();
        workspace.refresh_all(&changed);
    }
}

/// Waits for a change, and takes those that are queued behind it. `None` once stdout is closed.
fn next_changes(events: &Receiver<Event>) -> anyhow::Result<Option<Vec<PathBuf>>> {
    let mut changed = Vec::new();
    while changed.is_empty() {
        if is_stdout_closed() {
            return Ok(None);
        }

        let first = match events.recv_timeout(LOOK_FOR_READER) {
            Err(RecvTimeoutError::Disconnected) => anyhow::bail!("the watch on the disk has stopped"),
            first => first.ok(),
        };

        for event in first.into_iter().chain(events.try_iter()) {
            match event {
                Event::Changed(paths) => changed.extend(paths),
                Event::Polling(cause) => super::note(&format!("warning: {cause}")),
            }
        }
    }

    Ok(Some(changed))
}

/// The standard library can only tell by writing, which would leave `--watch | head` hanging.
#[cfg(target_os = "linux")]
fn is_stdout_closed() -> bool {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};

    // With no events asked for, only an error or a hang-up is reported.
    let stdout = std::io::stdout();
    poll(&mut [PollFd::new(&stdout, PollFlags::empty())], Some(&Timespec::default()))
        .is_ok_and(|ready| ready > 0)
}

/// Elsewhere the next page finds out.
#[cfg(not(target_os = "linux"))]
fn is_stdout_closed() -> bool {
    false
}
