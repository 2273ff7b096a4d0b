//! Keeps a program, and all that it starts, from writing outside some folders.

use std::fs::File;
use std::io;
use std::path::PathBuf;
use std::process::{Child, Command};

/// No file of the user's is behind these, and shells and interpreters need them.
#[cfg(target_os = "linux")]
const DEVICES: [&str; 7] =
    ["/dev/null", "/dev/zero", "/dev/full", "/dev/tty", "/dev/ptmx", "/dev/pts", "/dev/shm"];

/// Before its third version, in Linux 6.2, Landlock lets a program empty any file.
#[cfg(target_os = "linux")]
fn ruleset() -> Result<landlock::RulesetCreated, landlock::RulesetError> {
    use landlock::{ABI, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, Scope};

    Ruleset::default()
        .set_compatibility(CompatLevel::HardRequirement)
        .handle_access(AccessFs::from_write(ABI::V3))?
        .set_compatibility(CompatLevel::BestEffort)
        .scope(Scope::Signal)?
        .create()
}

#[cfg(target_os = "linux")]
pub fn is_available() -> bool {
    ruleset().is_ok()
}

#[cfg(target_os = "linux")]
pub(super) fn spawn(mut command: Command, input: File, writable: &[PathBuf]) -> io::Result<Child> {
    use landlock::{ABI, AccessFs, RulesetCreatedAttr, path_beneath_rules};

    let places = writable.iter().cloned().chain(DEVICES.map(PathBuf::from));
    let rules = path_beneath_rules(places, AccessFs::from_write(ABI::V3));
    let ruleset = ruleset().and_then(|ruleset| ruleset.add_rules(rules)).map_err(io::Error::other)?;

    // Landlock binds a thread and its children, so the rest of the keeper stays free to tidy up.
    let confined = std::thread::spawn(move || {
        ruleset.restrict_self().map_err(io::Error::other)?;
        command.stdin(input).spawn()
    });
    confined.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// It is tried, because macOS refuses a sandbox inside another.
#[cfg(not(target_os = "linux"))]
pub fn is_available() -> bool {
    let trial = || spawn(Command::new("/usr/bin/true"), File::open("/dev/null")?, &[])?.wait();
    cfg!(target_os = "macos") && trial().is_ok_and(|status| status.success())
}

#[cfg(not(target_os = "linux"))]
pub(super) fn spawn(command: Command, input: File, writable: &[PathBuf]) -> io::Result<Child> {
    const PROFILE: &str =
        r#"(version 1) (allow default) (deny file-write*) (allow file-write* (subpath "/dev"))"#;
    let (mut confined, mut profile) = (Command::new("/usr/bin/sandbox-exec"), PROFILE.to_owned());

    // As parameters, so that no path can be read as part of the profile.
    for (at, folder) in writable.iter().enumerate() {
        confined.arg("-D").arg(format!("FOLDER{at}={}", folder.display()));
        profile += &format!(r#" (allow file-write* (subpath (param "FOLDER{at}")))"#);
    }

    confined.arg("-p").arg(profile).arg(command.get_program()).args(command.get_args());
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut confined, 0);
    confined.stdin(input).spawn()
}
