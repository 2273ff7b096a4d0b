//! `skillsight review`.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use serde_json::{Map, Value, json};

use super::Format;
use super::calls;
use super::check::{locate, open};
use super::terminal::harmless;
use super::{print, skills};
use analysis::workspace::Mode;
use evidence::review::page;
use evidence::review::run::{self, Outcome, Review};
use evidence::review::scores::Verdict;

#[derive(Args)]
pub struct Options {
    /// A skill, by name or path
    #[arg(required_unless_present = "subject")]
    skill: Option<String>,
    /// Score this file, such as a result of the skill, instead of the skill's text
    #[arg(long, value_name = "FILE", requires = "task")]
    subject: Option<PathBuf>,
    /// What the text is meant to achieve
    #[arg(long, value_name = "TEXT")]
    task: Option<String>,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    #[command(flatten)]
    calls: calls::Options,
}

pub fn run(options: &Options) -> anyhow::Result<ExitCode> {
    let workspace = open(locate(&[])?.0, Mode::Once)?;
    let wanted = run::Options {
        skill: options.skill.as_deref().map(|word| skills::choose_one(&workspace, word)).transpose()?,
        subject: options.subject.as_deref(),
        task: options.task.as_deref(),
        calls: options.calls.to_calls(),
    };

    match run::run(&workspace, &wanted)? {
        Outcome::Reviewed(review) => return show(options.format, &review),
        Outcome::DryRun => {}
        Outcome::Skipped { slug, reason } => print(&match options.format {
            Format::Text => harmless(&format!("{slug}: skipped, {reason}\n")),
            Format::Json => {
                format!("{:#}\n", json!({ "version": 1, "verdict": "skipped", "reason": reason }))
            }
        })?,
    }
    Ok(ExitCode::SUCCESS)
}

fn show(format: Format, review: &Review) -> anyhow::Result<ExitCode> {
    let Review { receipt, history, warnings, is_reused } = review;
    let earlier = history.before(receipt);
    print(&match format {
        Format::Text => harmless(&page::render(receipt, &earlier)),
        Format::Json => {
            let changes: Map<String, Value> = page::dimensions(receipt)
                .filter_map(|(key, it)| Some((key.into(), page::change(key, it, &earlier)?.into())))
                .collect();
            let report = json!({
                "version": 1,
                "verdict": receipt.aggregate.verdict,
                "reused": is_reused,
                "warnings": warnings,
                "changes": changes,
                "known_gaps": page::known_gaps(receipt, &earlier),
                "receipt": receipt,
            });
            format!("{report:#}\n")
        }
    })?;

    Ok(ExitCode::from(match receipt.aggregate.verdict {
        Verdict::Pass => 0,
        Verdict::Fail => 1,
        Verdict::Inconclusive => 2,
    }))
}
