//! On Unix a program runs under a keeper: a second copy of skillsight that holds one end of a socket.
//!
//! The system closes the other end however we die, so the keeper can end the program even after `kill -9`.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::Shutdown;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitCode, ExitStatus};
use std::time::Instant;

use rustix::process::{Pid, Signal, kill_process_group};
use serde::{Deserialize, Serialize};

use super::{Busy, End, POLL, Terms, confinement, family, input_file};

const FLAG: &str = "--keep-a-program";

#[derive(Serialize, Deserialize)]
enum Report {
    Started(i32),
    Ended(i32),
    NotStarted(String),
    TimedOut,
    Stopped,
}

/// Our side of a kept program.
pub(super) struct Group {
    keeper: Child,
    line: UnixStream,
}

impl Group {
    pub fn start(command: Command, terms: &Terms, stdout: File, stderr: File) -> io::Result<Group> {
        // This path outlasts an upgrade, and gives the keeper a name that `killall skillsight` misses.
        let us = if cfg!(target_os = "linux") { "/proc/self/exe".into() } else { std::env::current_exe()? };
        let mut keeper = Command::new(us);
        keeper.arg(FLAG).arg(command.get_program()).args(command.get_args());

        for (name, value) in command.get_envs() {
            match value {
                Some(value) => keeper.env(name, value),
                None => keeper.env_remove(name),
            };
        }
        if let Some(folder) = command.get_current_dir() {
            keeper.current_dir(folder);
        }

        let (line, other_end) = UnixStream::pair()?;
        keeper.stdin(OwnedFd::from(other_end)).stdout(stdout).stderr(stderr).process_group(0);
        let mut group = Group { keeper: keeper.spawn()?, line };
        drop(keeper);

        group.line.write_all((serde_json::to_string(terms)? + "\n").as_bytes())?;
        Ok(group)
    }

    pub fn try_wait(&mut self) -> io::Result<Option<End>> {
        if self.keeper.try_wait()?.is_none() {
            return Ok(None);
        }

        let reports = serde_json::Deserializer::from_reader(&self.line).into_iter().map_while(Result::ok);
        match reports.last() {
            Some(Report::Ended(status)) => return Ok(Some(End::Exited(ExitStatus::from_raw(status)))),
            Some(Report::TimedOut) => return Ok(Some(End::TimedOut)),
            Some(Report::NotStarted(cause)) => return Err(io::Error::other(cause)),
            // The keeper itself was killed.
            Some(Report::Started(leader)) => {
                _ = Pid::from_raw(leader).map(|it| kill_process_group(it, Signal::KILL))
            }
            Some(Report::Stopped) | None => {}
        }
        Err(io::Error::other("it was ended from outside"))
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        // The keeper takes this as the sign to stop. It can still answer, and so knows that we live.
        _ = self.line.shutdown(Shutdown::Write);
        _ = self.keeper.wait();
    }
}

/// Does the keeper's work, if this process was started as one.
pub fn serve() -> Option<ExitCode> {
    let mut arguments = std::env::args_os().skip(1);
    arguments.next().filter(|first| first == FLAG)?;
    Some(if keep(arguments).is_ok() { ExitCode::SUCCESS } else { ExitCode::from(2) })
}

fn keep(mut words: impl Iterator<Item = OsString>) -> io::Result<()> {
    let _catching_signals = Busy::start();

    let mut line = BufReader::new(UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?));
    let mut terms = String::new();
    line.read_line(&mut terms)?;
    let terms: Terms = serde_json::from_str(&terms)?;

    let mut command = Command::new(words.next().ok_or(io::ErrorKind::InvalidInput)?);
    command.args(words);
    let answer = line.get_ref().try_clone()?;
    let send = |report: &Report| serde_json::to_writer(&answer, report);
    let hang_up = std::thread::spawn(move || line.read_exact(&mut [0]));

    let report = match start(command, &terms) {
        Ok(leader) => {
            _ = send(&Report::Started(leader.as_raw_nonzero().get()));
            watch(leader, &terms, || hang_up.is_finished())
        }
        Err(error) => Report::NotStarted(error.to_string()),
    };

    // If nobody takes the report, nobody else will tidy up.
    if send(&report).is_err() {
        terms.leftovers.iter().for_each(|leftovers| _ = leftovers.tidy());
    }
    Ok(())
}

fn start(mut command: Command, terms: &Terms) -> io::Result<Pid> {
    family::adopt_orphans()?;
    command.process_group(0);

    let leader = match &terms.writable {
        Some(writable) => confinement::spawn(command, input_file(terms)?, writable)?,
        None => command.stdin(input_file(terms)?).spawn()?,
    };
    Ok(Pid::from_child(&leader))
}

/// The limit is kept here too, since the skillsight that started us may be suspended.
fn watch(leader: Pid, terms: &Terms, must_stop: impl Fn() -> bool) -> Report {
    let started = Instant::now();
    let report = loop {
        if let Some(status) = family::collect(leader) {
            break Report::Ended(status);
        } else if started.elapsed() >= terms.limit {
            break Report::TimedOut;
        } else if must_stop() || super::was_interrupted() {
            break Report::Stopped;
        }
        std::thread::sleep(POLL);
    };

    family::end(leader);
    report
}
