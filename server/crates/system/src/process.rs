//! Runs another program: without a shell, within a time limit, and leaving nothing of it behind.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::process::{Child, Command, ExitStatus};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};
use std::time::{Duration, Instant};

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

/// Gives the program `input` on stdin. However it ends, its whole process group ends with it.
pub fn run(mut command: Command, input: &[u8], limit: Duration) -> io::Result<Finished> {
    let _busy = Busy::start();
    if SIGNALS.interrupted.load(SeqCst) {
        return Ok(Finished { end: End::Interrupted, stdout: String::new(), stderr: String::new() });
    }

    // Files, since a pipe stays open for as long as any descendant holds it.
    let (mut stdin, stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?, tempfile::tempfile()?);
    stdin.write_all(input)?;
    stdin.rewind()?;
    command.stdin(stdin).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);

    let (mut group, started) = (Group::start(command)?, Instant::now());
    let end = loop {
        if let Some(status) = group.leader.try_wait()? {
            break End::Exited(status);
        } else if SIGNALS.interrupted.load(SeqCst) {
            break End::Interrupted;
        } else if started.elapsed() >= limit {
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
    let found = cfg!(windows).then(|| which::which(program).ok()).flatten();
    Command::new(found.unwrap_or_else(|| program.into()))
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

/// A program and all that it starts.
struct Group {
    leader: Child,
    /// Windows ends a job's processes when it is closed, even if we were killed.
    #[cfg(windows)]
    job: win32job::Job,
}

impl Group {
    #[cfg(unix)]
    fn start(mut command: Command) -> io::Result<Group> {
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        Ok(Group { leader: command.spawn()? })
    }

    #[cfg(windows)]
    fn start(mut command: Command) -> io::Result<Group> {
        use std::os::windows::io::AsRawHandle;
        use win32job::{ExtendedLimitInfo, Job};

        let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?;
        let group = Group { leader: command.spawn()?, job };

        // This fails for a program that has already ended, which is no fault.
        _ = group.job.assign_process(group.leader.as_raw_handle() as isize);
        Ok(group)
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        #[cfg(unix)]
        {
            use rustix::process::{Pid, Signal, kill_process_group};
            _ = kill_process_group(Pid::from_child(&self.leader), Signal::KILL);
        }

        _ = self.leader.kill();
        _ = self.leader.wait();
    }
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
