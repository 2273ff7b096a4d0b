//! `skillsight hook`. Agents take any other exit status as a reason to discard the edit's result, so it is always 0.

mod page;

use std::io::{IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use anyhow::{anyhow, ensure};
use clap::Args;

use super::check::require_settings;
use super::{note, one_of, print};
use analysis::disk::Disk;
use analysis::index::FileId;
use analysis::rules::Finding;
use analysis::settings::{self, Severity};
use analysis::workspace::known::Known;
use analysis::workspace::{Mode, Workspace};
use lifecycle::hook::Agent;
use lifecycle::hook::event::{Conversation, Event};
use lifecycle::hook::memory::Memory;
use lifecycle::save;
use lifecycle::system::git::Revision;
use page::Page;

/// The agent waits for us, so a tree that takes longer is not worth checking after each edit.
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

    let mut page = Page::default();
    for (root, edited) in event.roots() {
        let pending = save::notice(&root, || ());
        if let Some(notice) = pending.filter(|notice| Memory::is_news(&root, &event.conversation, notice)) {
            page.add_text(&format!("{notice} Ask the user before you run that.\n"));
        }
        check(&root, &edited, &event.conversation, &mut page)?;
    }
    Ok(page.finish().map(|text| event.sender.unwrap_or(host).reply(&text)))
}

fn check(
    root: &Path,
    edited: &[PathBuf],
    conversation: &Conversation,
    page: &mut Page,
) -> anyhow::Result<()> {
    let (memory, doubts) = (Memory::of(root, conversation), Memory::of_doubts(root, conversation));
    let (workspace, known) = match memory.known() {
        Some(known) => (crate::workspace_at(root.into(), Mode::Once).scanned(), Some(known)),
        None => with_findings_at_head(root, edited),
    };

    if let Err(error) = require_settings(&workspace) {
        if !edited.contains(&root.join(settings::FILE)) {
            return Err(error);
        }
        page.add_text(&format!("skillsight cannot check any skill until this is corrected: {error}\n"));
        return Ok(());
    }

    let (mut new, mut doubtful) = (Vec::new(), serious(workspace.new_findings()));
    if let Some(mut known) = known {
        let sifted = known.sift(&workspace, doubtful);
        new.extend(sifted.new.iter().map(|news| news.shown(&workspace.view())));
        doubtful = doubts.known().unwrap_or_default().sift(&workspace, sifted.old).old;
    }
    new.extend(doubtful.extract_if(.., |finding| concerns(&workspace, finding, edited)).cloned());
    page.add_findings(&workspace, new.iter().collect());

    let kept = memory.keep(&Known::among(&workspace, &serious(workspace.findings())));
    if let Err(error) = kept.and_then(|()| doubts.keep(&Known::among(&workspace, &doubtful))) {
        note(&format!("warning: {error:#}"));
    }

    // Freeing a large index takes longer than the process has left to live.
    std::mem::forget(workspace);
    Ok(())
}

/// The workspace as it is, and what it had at the last commit if there is one. One scan and an update give both.
fn with_findings_at_head(root: &Path, edited: &[PathBuf]) -> (Workspace, Option<Known>) {
    let inside: Vec<PathBuf> = edited.iter().filter(|file| file.starts_with(root)).cloned().collect();
    let Ok(head) = Revision::open(root, "HEAD", &inside).map(Arc::new) else {
        return (crate::workspace_at(root.into(), Mode::Once).scanned(), None);
    };

    let mut workspace = Workspace::new(Disk::new(head.clone(), root.into()), Mode::Live)
        .with_field_notes(evidence::ledger::field_notes)
        .scanned();
    let known = Known::among(&workspace, &serious(workspace.findings()));

    workspace.refresh_all(&head.catch_up());
    workspace.update();
    (workspace, head.require_complete().is_ok().then_some(known))
}

fn serious(mut findings: Vec<&Finding>) -> Vec<&Finding> {
    findings.retain(|finding| finding.severity > Severity::Info);
    findings
}

/// With nothing to compare with, a finding counts as new if it points at an edited file.
fn concerns(workspace: &Workspace, finding: &Finding, edited: &[PathBuf]) -> bool {
    let is_edited = |id: FileId| edited.contains(&workspace.disk().resolve(workspace.index().path(id)));
    finding
        .related
        .iter()
        .map(|related| related.file)
        .chain(finding.files())
        .chain(finding.skill)
        .any(is_edited)
}
