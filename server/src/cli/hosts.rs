//! What the commands about hosts share.

use std::path::Path;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::check::{locate, open};
use analysis::hosts::{self, Host};
use analysis::listing::Machine;
use analysis::workspace::{Mode, Workspace};
use lifecycle::system::{self, root};

#[derive(Args)]
pub struct HostOption {
    /// The agent; by default the one that the settings or the folders point to, or else Claude Code
    #[arg(long, value_parser = agents())]
    pub host: Option<&'static Host>,
}

fn agents() -> impl TypedValueParser<Value = &'static Host> {
    PossibleValuesParser::new(hosts::agents().map(|host| host.id))
        .try_map(|id| hosts::with_id(&id).ok_or("not a host"))
}

/// The workspace around the current folder, and the user starting an agent there.
pub fn here() -> anyhow::Result<(Workspace, Machine)> {
    let (top, _) = locate(&[])?;

    // People ask about their personal skills from their home folder, which is no tree to search.
    let workspace = if root::is_too_wide(&top) {
        crate::workspace_at(top, Mode::OpenFilesOnly)
    } else {
        open(top, Mode::Once)?
    };
    Ok((workspace, system::machine(root::resolve(&std::path::absolute(Path::new("."))?), true)))
}

pub fn warn_of(problems: &[String]) {
    problems.iter().for_each(|problem| super::note(&format!("warning: {problem}")));
}
