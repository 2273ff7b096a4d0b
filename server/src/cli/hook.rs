//! `skillsight hook`. Agents take any other exit status as a reason to discard the edit's result, so it is always 0.

mod page;

use std::io::{IsTerminal, Read};
use std::process::ExitCode;
use std::sync::mpsc;
use std::time::Duration;

use anyhow::{anyhow, ensure};
use clap::Args;

use super::{note, one_of, print};
use lifecycle::hook::Agent;
use lifecycle::hook::event::Event;
use lifecycle::hook::news::{Call, News};
use page::Page;

/// The agent waits for us, so a tree that takes longer is not worth checking after each edit or command.
const PATIENCE: Duration = Duration::from_secs(10);

#[derive(Args)]
pub struct Options {
    /// The agent that calls the hook
    #[arg(long, value_parser = one_of(Agent::BY_ID), default_value = "claude-code")]
    host: Agent,
}

pub fn run(options: &Options) -> ExitCode {
    let (host, (sender, answer)) = (options.host, mpsc::channel());
    _ = std::thread::Builder::new().stack_size(8 << 20).spawn(move || _ = sender.send(news(host)));

    let news =
        answer.recv_timeout(PATIENCE).unwrap_or_else(|cause| Err(anyhow!("the check did not end: {cause}")));
    let told = news.and_then(|news| news.map_or(Ok(()), |reply| print(&format!("{reply}\n"))));
    if let Err(error) = told {
        note(&format!("skillsight hook: {error:#}"));
    }
    ExitCode::SUCCESS
}

fn news(host: Agent) -> anyhow::Result<Option<serde_json::Value>> {
    let (mut stdin, mut bytes) = (std::io::stdin(), Vec::new());
    ensure!(
        !stdin.is_terminal(),
        "an agent sends this its event on stdin; set that up with `skillsight init --hook HOST`"
    );
    stdin.read_to_end(&mut bytes)?;
    let event = Event::parse(&String::from_utf8_lossy(&bytes))?;

    crate::work_in_the_pool();
    let mut page = Page::default();
    for (root, edited) in event.roots() {
        let (conversation, field_notes) = (&event.conversation, evidence::ledger::field_notes);
        add_news(
            &Call {
                root: &root,
                edited: &edited,
                command: event.command.as_ref(),
                conversation,
                field_notes,
            },
            &mut page,
        )?;
    }
    Ok(page.finish().map(|text| event.sender.unwrap_or(host).reply(&text, event.has_failed)))
}

fn add_news(call: &Call, page: &mut Page) -> anyhow::Result<()> {
    if let Some(notice) = call.notice() {
        page.add_text(&format!("{notice} Ask the user before you run that.\n"));
    }

    match call.news()? {
        News::Unchanged => {}
        News::BrokenSettings(error) => {
            page.add_text(&format!("skillsight cannot check any skill until this is corrected: {error}\n"));
        }
        News::Checked(mut checked) => {
            page.add_findings(&checked.workspace, checked.new.iter().collect());
            if let Err(error) = checked.remember() {
                note(&format!("warning: {error:#}"));
            }

            // Freeing a large index takes longer than the process has left to live.
            std::mem::forget(checked);
        }
    }
    Ok(())
}
