//! Tests of the built program, from the outside.

#[cfg(unix)]
mod add_sources;
mod add_trust;
#[cfg(unix)]
mod against;
mod baseline;
mod bundle;
mod calls;
#[cfg(unix)]
mod cases;
mod check;
mod eval;
mod explain;
mod factory;
#[cfg(unix)]
mod failure_to_skill;
#[cfg(target_os = "linux")]
mod faults;
mod fix;
mod formats;
#[cfg(unix)]
mod git;
#[cfg(unix)]
mod history;
#[cfg(unix)]
mod hook;
#[cfg(unix)]
mod hook_shell;
#[cfg(unix)]
mod hook_shortcut;
mod hosts;
mod layout;
mod life;
#[cfg(unix)]
mod moves;
mod new;
mod optimize;
mod optimize_description;
#[cfg(unix)]
mod optimize_scorers;
#[cfg(unix)]
mod plugin_evals;
mod portable;
#[cfg(unix)]
mod recover;
mod reflect;
mod release;
#[cfg(unix)]
mod remove;
mod rename;
mod report;
mod review;
mod rivals;
mod route;
#[cfg(unix)]
mod route_against;
mod scan;
mod secrets;
mod server;
#[cfg(unix)]
mod snapshots;
#[cfg(unix)]
mod stored;
#[cfg_attr(windows, expect(dead_code, reason = "the snapshots use the rest"))]
mod support;
mod test;
#[cfg(unix)]
mod tracked;
mod watch;
#[cfg(windows)]
mod windows;
mod wire;
