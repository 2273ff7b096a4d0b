//! Runs another program: without a shell, within a time limit, and leaving nothing of it behind.

pub mod confinement;
#[cfg(unix)]
mod family;
#[cfg(windows)]
mod job;
#[cfg(unix)]
pub mod keeper;

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::process::{Command, ExitStatus};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use crate::scratch::Leftovers;
#[cfg(windows)]
use job::Group;
#[cfg(unix)]
use keeper::Group;

const POLL: Duration = Duration::from_millis(10);
/// Of each stream, only the end is kept.
const KEPT_BYTES: u64 = 4 << 20;
/// A program that prints more is stuck in a loop, and would fill the disk.
const FLOOD_BYTES: u64 = 256 << 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum End {
    Exited(ExitStatus),
    TimedOut,
    Flooded,
    /// By Ctrl-C or a request to terminate. Every later run ends so too, and the caller should exit.
    Interrupted,
}

pub struct Finished {
    pub end: End,
    pub stdout: String,
    pub stderr: String,
}

/// What a program is given, and what it is held to.
#[derive(Default, Serialize, Deserialize)]
pub struct Terms {
    /// Its stdin.
    pub input: String,
    pub limit: Duration,
    /// The only folders in which it may write. This needs [`confinement::is_available`].
    pub writable: Option<Vec<PathBuf>>,
    /// What to tidy up if we are killed while it runs.
    pub leftovers: Option<Leftovers>,
}

impl Terms {
    pub fn within(limit: Duration) -> Terms {
        Terms { limit, ..Terms::default() }
    }
}

/// However the program ends, all that it started ends with it. On Unix, `main` must call `keeper::serve`.
pub fn run(command: Command, terms: &Terms) -> io::Result<Finished> {
    let _busy = Busy::start();
    if SIGNALS.interrupted.load(SeqCst) {
        return Ok(Finished { end: End::Interrupted, stdout: String::new(), stderr: String::new() });
    }

    // Files, since a pipe stays open for as long as any descendant holds it.
    let (stdout, stderr) = (stream_file(terms)?, stream_file(terms)?);

    let mut group = Group::start(command, terms, stdout.try_clone()?, stderr.try_clone()?)?;
    let started = Instant::now();
    let end = loop {
        if let Some(end) = group.try_wait()? {
            break end;
        } else if SIGNALS.interrupted.load(SeqCst) {
            break End::Interrupted;
        } else if started.elapsed() >= terms.limit {
            break End::TimedOut;
        } else if stdout.metadata()?.len() + stderr.metadata()?.len() > FLOOD_BYTES {
            break End::Flooded;
        }
        std::thread::sleep(POLL);
    };

    drop(group);
    Ok(Finished { end, stdout: tail(stdout)?, stderr: tail(stderr)? })
}

/// Windows would not look for `NAME.cmd`, which is how npm installs a program.
pub fn command(program: &str) -> Command {
    let found = cfg!(windows).then(|| find(program)).flatten();
    Command::new(found.unwrap_or_else(|| program.into()))
}

pub fn find(program: &str) -> Option<PathBuf> {
    which::which(program).ok()
}

pub fn was_interrupted() -> bool {
    SIGNALS.interrupted.load(SeqCst)
}

fn tail(mut file: File) -> io::Result<String> {
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(KEPT_BYTES)))?;
    let mut bytes = Vec::new();
    file.take(KEPT_BYTES).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// A confined program can open `/dev/stdout` only if the file behind it is where it may write.
fn stream_file(terms: &Terms) -> io::Result<File> {
    terms.writable.iter().flatten().next().map_or_else(tempfile::tempfile, tempfile::tempfile_in)
}

fn input_file(terms: &Terms) -> io::Result<File> {
    let mut file = stream_file(terms)?;
    file.write_all(terms.input.as_bytes())?;
    file.rewind()?;
    Ok(file)
}

/// A group of its own gets no Ctrl-C from the terminal, so signals are caught while a program runs.
struct Signals {
    interrupted: Arc<AtomicBool>,
    is_idle: Arc<AtomicBool>,
    running: Mutex<usize>,
}

static SIGNALS: LazyLock<Signals> = LazyLock::new(|| {
    use signal_hook::{consts, flag};
    let (interrupted, is_idle) = (Arc::new(AtomicBool::new(false)), Arc::new(AtomicBool::new(true)));
    let hang_up: &[i32] = cfg_select! {
        unix => &[consts::SIGHUP],
        _ => &[],
    };
    for &signal in consts::TERM_SIGNALS.iter().chain(hang_up) {
        _ = flag::register_conditional_default(signal, is_idle.clone());
        _ = flag::register(signal, interrupted.clone());
    }
    Signals { interrupted, is_idle, running: Mutex::new(0) }
});

struct Busy;

impl Busy {
    fn start() -> Busy {
        Busy::count(1);
        Busy
    }

    fn count(change: isize) {
        let mut running = SIGNALS.running.lock().unwrap_or_else(PoisonError::into_inner);
        *running = running.saturating_add_signed(change);
        SIGNALS.is_idle.store(*running == 0, SeqCst);
    }
}

impl Drop for Busy {
    fn drop(&mut self) {
        Busy::count(-1);
    }
}
