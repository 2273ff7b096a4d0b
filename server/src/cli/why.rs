//! `skillsight why`.

use std::path::Path;
use std::process::ExitCode;

use anyhow::{bail, ensure};
use clap::Args;
use serde_json::json;

use super::hosts::{self, HostOption, PluginOption};
use super::terminal::harmless;
use super::{Format, skills};
use analysis::listing::{Machine, Stage};
use analysis::routing::rank::Profiles;
use analysis::why::{self, Explanation, Question, Subject};
use syntax::text::{one_line, phrase};
use system::root;

#[derive(Args)]
pub struct Options {
    /// The skill's name, or the path of its folder
    skill: String,
    /// A request that the skill should win, as a user would put it
    request: Vec<String>,
    #[command(flatten)]
    host: HostOption,
    #[command(flatten)]
    plugin: PluginOption,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

pub fn run(options: &Options) -> anyhow::Result<ExitCode> {
    let request = (!options.request.is_empty()).then(|| options.request.join(" "));
    ensure!(
        request.as_deref().is_none_or(|request| !phrase::normalize(request).is_empty()),
        "the request has no words in it"
    );

    let (workspace, mut machine) = hosts::here()?;
    let host = options.plugin.install(&workspace, &mut machine, &options.host)?;
    let word = &options.skill;

    let is_path = (word.contains(std::path::is_separator) || word == "." || word.ends_with(".md"))
        && Path::new(word).exists();
    let real = root::resolve(&std::path::absolute(word).unwrap_or_default());
    let chosen = is_path.then(|| skills::choose(&workspace, std::slice::from_ref(word)));

    let skill = if let Some(chosen) = chosen {
        match chosen.as_deref() {
            Ok(&[id]) => Subject::Own(id),
            Ok(_) => bail!("`{word}` holds several skills; give one of them"),
            Err(_) => Subject::At(&real),
        }
    } else {
        // As people type it to their agent.
        Subject::Named(word.trim_start_matches(['/', '$']))
    };

    let question = Question { skill, request: request.as_deref(), host };
    let explanation = why::explain(&workspace, &machine, &Profiles::default(), &question);

    hosts::warn_of(&explanation.problems);
    super::print(&match options.format {
        Format::Text => harmless(&describe(&explanation, &machine)),
        Format::Json => {
            format!(
                "{:#}\n",
                explanation.to_json(|spot| json!({ "path": spot.file.to_string_lossy(), "line": spot.line }))
            )
        }
    })?;
    Ok(ExitCode::from(u8::from(explanation.broken().is_some())))
}

fn describe(explanation: &Explanation, machine: &Machine) -> String {
    let mut page = format!("{}\n\n", one_line(&explanation.verdict()));

    for step in &explanation.steps {
        let mark = if step.fix.is_some() { "no" } else { "ok" };
        page += &format!("  {mark}  {:<17}  {}\n", title(step.stage), one_line(&step.message));
    }

    if let Some(step) = explanation.broken() {
        page += "\n";
        page.extend(
            step.spot
                .as_ref()
                .map(|spot| format!("  at:  {}:{}\n", one_line(&machine.show(&spot.file)), spot.line)),
        );
        page.extend(step.fix.as_ref().map(|fix| format!("  fix: {}\n", one_line(fix))));
    }
    page
}

fn title(stage: Stage) -> &'static str {
    match stage {
        Stage::Marketplace => "marketplace",
        Stage::Manifest => "manifest",
        Stage::Found => "found",
        Stage::Parsed => "parsed",
        Stage::NotShadowed => "not shadowed",
        Stage::NotHidden => "not hidden",
        Stage::DescriptionWhole => "description whole",
        Stage::Routed => "routed",
        Stage::WinsRequest => "wins the request",
        Stage::LoadsAsWritten => "loads as written",
    }
}
