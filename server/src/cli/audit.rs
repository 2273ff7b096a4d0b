//! `skillsight audit`.

use std::process::ExitCode;

use clap::Args;
use rayon::prelude::*;
use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

use super::Format;
use super::check::{locate, open};
use super::terminal::harmless;
use analysis::index::View;
use analysis::settings::checklist::Checklist;
use analysis::workspace::Mode;
use lifecycle::audit::scripts::Census;
use lifecycle::audit::{Audit, Auditor, receipts};
use syntax::text::counted;

const SHOWN: usize = 5;

#[derive(Args)]
pub struct Options {
    /// Skills, by name or path; without any, a table of all
    skills: Vec<String>,
    /// basic, skillify, reviewed, or the ids of items with commas between [default: the settings', or skillify]
    #[arg(long, value_name = "CHECKLIST", value_parser = |list: &str| Checklist::of(list.split(',').map(str::trim)))]
    checklist: Option<Checklist>,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

pub fn run(options: &Options) -> anyhow::Result<ExitCode> {
    let workspace = open(locate(&[])?.0, Mode::Once)?;
    let skills = super::skills::choose(&workspace, &options.skills)?;
    let mut auditor = Auditor::new(&workspace, receipts::user_folder());
    if let Some(checklist) = &options.checklist {
        auditor.checklist = checklist.clone();
    }

    let mut audits: Vec<Audit> = skills.par_iter().filter_map(|&id| auditor.audit(id)).collect();
    if options.skills.is_empty() {
        audits.sort_by_cached_key(Audit::place_in_line);
    }

    let view = workspace.view();
    let census = Census::of(&view, &skills);
    super::print(&match options.format {
        Format::Json => {
            let whole = json!({
                "version": 1,
                "root": workspace.root().to_string_lossy(),
                "skills": audits.iter().map(|audit| to_json(&view, audit)).collect::<Value>(),
                "scripts": {
                    "reached": census.reached,
                    "dark": census.dark.len(),
                    "dark_paths": census.dark.iter().map(|&script| view.path(script).as_str()).collect::<Value>(),
                },
            });
            format!("{whole:#}\n")
        }
        Format::Text if options.skills.is_empty() => {
            harmless(&(table(&view, &audits) + &scripts(&view, &census) + &first_steps(&view, &audits)))
        }
        Format::Text => {
            harmless(&audits.iter().map(|audit| checklist(&view, audit)).collect::<Vec<_>>().join("\n"))
        }
    })?;
    Ok(ExitCode::from(u8::from(audits.iter().any(|audit| audit.missing().next().is_some()))))
}

fn checklist(view: &View, audit: &Audit) -> String {
    let mut page = format!("{} ({})\n", view.label(audit.skill), view.path(audit.skill));
    for (number, (link, item)) in (1..).zip(&audit.items) {
        page +=
            &format!("{number:>4} {} {:<18}  {}\n", audit.mark(*link, item), link.title(), item.summary());
    }
    let (passed, total) = audit.score();
    page += &format!("{passed}/{total}: {}\n", audit.conclusion());

    let first = audit.first_step().filter(|_| total > passed + 1);
    page.extend(first.map(|(link, _)| format!("Start with: {}\n", link.title())));
    page
}

fn scripts(view: &View, census: &Census) -> String {
    let mut page = census.summary().map_or(String::new(), |summary| format!("{summary}\n"));
    page.extend(census.dark.iter().take(SHOWN).map(|&script| format!("  dark: {}\n", view.path(script))));
    page
}

/// `audits` must be in order.
fn first_steps(view: &View, audits: &[Audit]) -> String {
    let step = |audit: &Audit| {
        let (link, item) = audit.first_step()?;
        Some(format!("  {}: {}: {}\n", view.title(audit.skill), link.title(), item.summary()))
    };

    let steps: String = audits.iter().take(SHOWN).filter_map(step).collect();
    if steps.is_empty() { steps } else { format!("\nStart with:\n{steps}") }
}

fn table(view: &View, audits: &[Audit]) -> String {
    let Some(first) = audits.first() else { return "No skills.\n".into() };
    let width = audits.iter().map(|audit| view.title(audit.skill).width()).max().unwrap_or(0);
    let row = |name: &str, cells: Vec<String>, rest: &str| {
        let cells: String = cells.iter().map(|cell| format!("{cell:>3}")).collect();
        format!("{name}{}{cells}  {rest}\n", " ".repeat(width - name.width()))
    };

    let mut page = row("", (1..=first.items.len()).map(|number| number.to_string()).collect(), "Score");
    for audit in audits {
        let (marks, (passed, total)) =
            (audit.items.iter().map(|(link, item)| audit.mark(*link, item).into()), audit.score());
        page += &row(
            view.title(audit.skill),
            marks.collect(),
            &format!("{:>5}  {}", format!("{passed}/{total}"), audit.conclusion()),
        );
    }

    let legend: Vec<String> =
        (1..).zip(&first.items).map(|(number, (link, _))| format!("{number} {}", link.title())).collect();
    let tally = ["properly skilled", "close", "needs skillify"].map(|verdict| {
        format!("{} {verdict}", audits.iter().filter(|audit| audit.verdict() == verdict).count())
    });
    let legend: Vec<String> = legend.chunks(6).map(|line| line.join("  ")).collect();

    page + &format!(
        "\n{}\n✓ passes  ✗ fails  - not applicable  ○ optional. `skillsight audit SKILL` gives the evidence.\n\n{}: {}\n",
        legend.join("\n"),
        counted(audits.len(), "skill"),
        tally.join(", ")
    )
}

fn to_json(view: &View, audit: &Audit) -> Value {
    let items = (1..).zip(&audit.items).map(|(number, (link, item))| {
        json!({
            "number": number,
            "id": link,
            "title": link.title(),
            "required": audit.requires(*link),
            "status": item.status,
            "state": item.state,
            "evidence": item.evidence,
        })
    });

    let (score, total) = audit.score();
    json!({
        "skill": view.label(audit.skill),
        "path": view.path(audit.skill),
        "score": score,
        "total": total,
        "verdict": audit.verdict(),
        "missing": audit.missing().collect::<Vec<_>>(),
        "next": audit.first_step().map(|(link, _)| link),
        "items": items.collect::<Vec<_>>(),
    })
}
