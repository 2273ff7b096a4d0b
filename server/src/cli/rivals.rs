//! `skillsight rivals`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::ensure;
use clap::Args;
use serde_json::{Value, json};

use super::terminal::harmless;
use super::{Format, calls, note, route, skills};
use analysis::index::View;
use analysis::routing::requests::{self, NONE_KNOWN};
use analysis::routing::rivals::{self, Challenge, Pair};
use evidence::eval::rivals::{Confirmation, confirm};
use syntax::text::{counted, excerpt};

const SHOWN_EVIDENCE: usize = 3;

#[derive(Args)]
pub struct Options {
    /// Show only the pairs of this skill, by name or path
    skill: Option<String>,
    /// Compare the catalog at this folder, or the catalogs below it
    #[arg(long, value_name = "DIR")]
    root: Option<PathBuf>,
    /// With --model or --agent, how often to ask about each request
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u16).range(1..))]
    repeats: u16,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    #[command(flatten)]
    calls: calls::Options,
}

pub fn run(options: &Options) -> anyhow::Result<ExitCode> {
    let place = route::Place::open(options.root.as_deref(), None)?;
    let (workspace, view) = (&place.workspace, place.workspace.view());

    let mut found = rivals::among(workspace.index(), &place.skills());
    if let Some(skill) = &options.skill {
        let names: Vec<&str> = skills::choose(workspace, std::slice::from_ref(skill))?
            .into_iter()
            .map(|id| view.label(id))
            .collect();
        found.pairs.retain(|pair| pair.skills.iter().any(|&id| names.contains(&view.label(id))));
    }

    requests::warnings(workspace.index()).iter().for_each(|warning| note(warning));
    if found.known == 0 {
        note(NONE_KNOWN);
    }

    let mut confirmations = Vec::new();
    if options.calls.names_someone() {
        confirmations =
            confirm(workspace, &place.skills(), &found.pairs, options.repeats, &options.calls.to_calls())?;
        if options.calls.dry_run() {
            return Ok(ExitCode::SUCCESS);
        }
    }

    let pairs = || found.pairs.iter().enumerate().map(|(at, pair)| (pair, confirmations.get(at)));
    super::print(&match options.format {
        Format::Text => {
            let page: String =
                pairs().map(|(pair, confirmation)| describe(&view, pair, confirmation)).collect();
            let (count, known) = (counted(found.pairs.len(), "pair"), counted(found.known, "known request"));
            harmless(&format!("{page}Found {count} of rivals, by {known}.\n"))
        }
        Format::Json => {
            let pairs: Value =
                pairs().map(|(pair, confirmation)| to_json(&view, pair, confirmation)).collect();
            format!("{:#}\n", json!({ "version": 1, "requests": found.known, "pairs": pairs }))
        }
    })?;

    let errors = confirmations.iter().filter_map(|confirmation| confirmation.error.as_ref());
    ensure!(errors.clone().count() == 0, "{} could not be confirmed", counted(errors.count(), "pair"));

    // A guess from shared words is advice. Only what a model showed is a failure.
    Ok(ExitCode::from(u8::from(confirmations.iter().any(|it| it.taken > 0))))
}

pub fn describe(view: &View, pair: &Pair, confirmation: Option<&Confirmation>) -> String {
    let [one, other] = pair.skills.map(|id| view.title(id));
    let mut page =
        format!("{one} and {other}  {:.2}{}\n", pair.strength, if pair.is_weak() { " (weak)" } else { "" });

    for challenge in pair.evidence.iter().take(SHOWN_EVIDENCE) {
        let Challenge { request, owner, rival, words, .. } = challenge;
        let (owner, rival, intent) = (view.title(*owner), view.title(*rival), excerpt(&request.intent));
        page += &format!("  {rival} {} \"{intent}\"\n", challenge.verb());
        page += &format!("    from the {} of {owner}, by: {}\n", request.source.name(), words.join(", "));
    }

    let more = pair.evidence.len().saturating_sub(SHOWN_EVIDENCE);
    page.extend((more > 0).then(|| format!("  and {more} more\n")));
    page.extend(confirmation.map(|confirmation| format!("  {confirmation}\n")));
    page + "\n"
}

pub fn to_json(view: &View, pair: &Pair, confirmation: Option<&Confirmation>) -> Value {
    let rounded = |number: f32| (f64::from(number) * 100.0).round() / 100.0;
    let evidence = pair.evidence.iter().map(|challenge| {
        json!({
            "intent": challenge.request.intent,
            "expected_skill": view.label(challenge.owner),
            "rival": view.label(challenge.rival),
            "wins": challenge.share > 1.0,
            "share": rounded(challenge.share),
            "words": challenge.words,
            "source": challenge.request.source.name(),
            "path": challenge.request.file,
        })
    });

    json!({
        "skills": pair.skills.map(|id| view.label(id)),
        "paths": pair.skills.map(|id| view.path(id)),
        "strength": rounded(pair.strength),
        "evidence": evidence.collect::<Value>(),
        "confirmation": confirmation,
    })
}
