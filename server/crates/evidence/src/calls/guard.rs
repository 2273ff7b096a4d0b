//! What keeps a preset's agent from changing the user's files.

use super::isolation::{claude_code, codex};
use system::process::confinement;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Guard {
    /// We confine the agent, and all that it starts.
    System,
    /// The agent confines the commands that it runs.
    Agent,
    /// Nothing does, for this reason, so the user must agree.
    Absent(&'static str),
}

pub(super) type Choose = fn() -> anyhow::Result<Guard>;

pub(super) fn usual() -> anyhow::Result<Guard> {
    Ok(match confinement::is_available() {
        true => Guard::System,
        false if cfg!(target_os = "linux") => Guard::Absent("that needs Landlock, from Linux 6.2"),
        false => Guard::Absent("this system has no means for that"),
    })
}

/// Turning its sandbox off would drop the user's rules for reading and for the network.
pub(super) fn claude_code() -> anyhow::Result<Guard> {
    match claude_code::has_sandbox()? {
        true => Ok(Guard::Absent("the `sandbox` in your settings cannot start inside ours")),
        false => usual(),
    }
}

pub(super) fn codex() -> anyhow::Result<Guard> {
    Ok(if codex::has_own_permissions()? {
        Guard::Absent("the `default_permissions` in your settings cannot start inside ours")
    } else if cfg!(target_os = "linux") && confinement::is_available() {
        Guard::System
    } else if cfg!(windows) {
        // Its sandbox there is set up in the user's own folder, and may be off.
        usual()?
    } else {
        Guard::Agent
    })
}
