//! Ends every process that the keeper's program started, also one that left its group.

use std::io;

use rustix::process::{Pid, Signal, WaitOptions, kill_process, kill_process_group, wait};

/// From now on, an orphan among our descendants becomes our child. Only Linux offers that.
pub fn adopt_orphans() -> io::Result<()> {
    #[cfg(target_os = "linux")]
    rustix::process::set_child_subreaper(Some(rustix::process::getpid()))?;
    Ok(())
}

/// Collects the children that have ended, and gives the leader's raw status if it is among them.
pub fn collect(leader: Pid) -> Option<i32> {
    let mut ended = std::iter::from_fn(|| wait(WaitOptions::NOHANG).ok().flatten());
    ended.find(|(child, _)| *child == leader).map(|(_, status)| status.as_raw())
}

pub fn end(leader: Pid) {
    _ = kill_process_group(leader, Signal::KILL);

    // Each round's orphans are the next round's children.
    while wait(WaitOptions::NOHANG).is_ok() {
        let ended = children().filter(|child| kill_process(*child, Signal::KILL).is_ok()).count();
        if ended == 0 {
            break;
        }
        _ = wait(WaitOptions::empty());
    }
}

fn children() -> impl Iterator<Item = Pid> {
    let us = std::process::id().to_string();

    std::fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(move |entry| {
        let process = Pid::from_raw(entry.file_name().to_str()?.parse().ok()?)?;
        let record = std::fs::read(entry.path().join("stat")).ok()?;

        // The parent follows the state, which follows a name in brackets that may hold anything.
        let record = String::from_utf8_lossy(&record);
        (record.rsplit_once(')')?.1.split_whitespace().nth(1)? == us).then_some(process)
    })
}
