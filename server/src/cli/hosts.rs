//! What the commands about hosts share.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{bail, ensure};
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::check::{locate, open};
use analysis::hosts::{self, Host};
use analysis::listing::{Machine, Shipped};
use analysis::why;
use analysis::workspace::{Mode, Workspace};
use syntax::text::excerpt;
use system::root;

#[derive(Args)]
pub struct HostOption {
    /// The agent; by default the one that the settings or the folders point to, or else Claude Code
    #[arg(long, value_parser = agents())]
    pub host: Option<&'static Host>,
}

#[derive(Args)]
pub struct PluginOption {
    /// Answer as if this plugin of the workspace were installed and on
    #[arg(long, value_name = "NAME")]
    plugin: Option<String>,
}

impl PluginOption {
    /// Puts the plugin on the machine. Gives the host that was asked for, or else one that the plugin is for.
    pub fn install(
        &self,
        workspace: &Workspace,
        machine: &mut Machine,
        host: &HostOption,
    ) -> anyhow::Result<Option<&'static Host>> {
        let Some(name) = &self.plugin else { return Ok(host.host) };
        let asked = hosts::agents().filter(|it| host.host.is_none_or(|asked| asked.id == it.id));
        let all: Vec<_> = asked
            .flat_map(|host| why::shipped(workspace, host).into_iter().map(move |it| (host, it)))
            .collect();

        // A manifest that is too broken to give a name may be the one meant.
        let called = |name: &str| all.iter().find(|(_, plugin)| plugin.name == name);
        if let Some((host, plugin)) = called(name).or_else(|| called("")) {
            machine.trial = Some(Shipped { name: name.clone(), ..plugin.clone() });
            return Ok(Some(*host));
        }

        let names: BTreeSet<String> = all.iter().map(|(_, plugin)| excerpt(&plugin.name)).collect();
        let whose = host.host.map(|host| format!(" for {}", host.name)).unwrap_or_default();
        ensure!(!names.is_empty(), "this workspace has no plugin{whose}");
        bail!(
            "there is no plugin `{}`{whose} here; there are {}",
            excerpt(name),
            Vec::from_iter(names).join(", ")
        )
    }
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
