//! The first scan of a root. It runs on a thread of its own, so that open files need not wait for it.

use std::collections::BTreeSet;
use std::panic::catch_unwind;
use std::path::PathBuf;
use std::sync::mpsc;
use std::time::{Duration, SystemTime};

use lsp_types::MessageType;
use tower_lsp::jsonrpc::{Error, ErrorCode};

use super::convert;
use super::server::{Message, Server};
use analysis::rules::Finding;
use analysis::rules::RuleId;
use analysis::settings::Severity;
use analysis::workspace::{Mode, Workspace};
use syntax::text::counted;
use system::root;

/// A tree that is read in this time shows all its findings at once.
const PATIENCE: Duration = Duration::from_millis(25);

pub struct Scanned {
    root: PathBuf,
    started: SystemTime,
    /// `None` after a panic.
    workspace: Option<Workspace>,
}

/// Whether a finding stands whatever the unread files hold.
pub fn needs_no_other_file(finding: &Finding) -> bool {
    match finding.rule.id {
        RuleId::FrontmatterMissing
        | RuleId::FrontmatterSyntax
        | RuleId::TruncatedValue
        | RuleId::InvalidField
        | RuleId::MisspelledField
        | RuleId::InvalidName
        | RuleId::NameMismatch
        | RuleId::FileEncoding
        | RuleId::FilingUndeclared
        | RuleId::InputLimit => true,
        // A missing `name` may be the whole catalog's habit.
        RuleId::MissingField => finding.severity == Severity::Error,
        _ => false,
    }
}

impl Server {
    pub(super) fn scan(&mut self, position: usize) {
        let project = &self.projects[position];
        let (root, title) = (project.workspace.root().to_owned(), project.spelled.display().to_string());
        let (inbox, peer) = (self.inbox.clone(), self.client.shows_progress.then(|| self.peer.clone()));

        // A scan outlives its project, and serves the next one of that root.
        if self.scans.contains_key(&root) {
            return;
        }

        self.scans.insert(root.clone(), BTreeSet::new());
        let (sender, result) = mpsc::sync_channel(0);
        let scan = move || {
            let (started, mut workspace) = (SystemTime::now(), None);
            let mut read = || {
                let outcome = catch_unwind(|| {
                    let mut workspace = crate::workspace_at(root.clone(), Mode::Live);
                    workspace.refresh(&root);
                    workspace.update();
                    workspace
                });

                workspace = outcome.ok();
                counted(workspace.as_ref().map_or(0, |workspace| workspace.view().skills().count()), "skill")
            };

            match peer {
                Some(peer) => peer.with_progress(title, read),
                None => _ = read(),
            }

            if let Err(mpsc::SendError(scanned)) = sender.send(Box::new(Scanned { root, started, workspace }))
            {
                _ = inbox.send(Message::Scanned(scanned));
            }
        };

        std::thread::Builder::new().stack_size(16 << 20).spawn(scan).expect("a thread for the scan");
        if let Ok(scanned) = result.recv_timeout(PATIENCE) {
            self.finish_scan(*scanned);
        }
    }

    pub(super) fn finish_scan(&mut self, Scanned { root, started, workspace }: Scanned) {
        let changed = Vec::from_iter(self.scans.remove(&root).unwrap_or_default());
        let Some(position) = self.projects.iter().position(|project| project.workspace.root() == root) else {
            return;
        };
        let Some(mut workspace) = workspace else {
            return self
                .peer
                .show(MessageType::ERROR, "hit a bug in the first scan, and checks only open files");
        };

        workspace.refresh_all(&changed);
        let mut workspace = self.with_buffers(workspace);
        self.projects[position].is_partial = false;
        self.watcher.watch(workspace.take_new_folders(), started);
        self.projects[position].workspace = workspace;
        self.projects[position].expect_intent_hovers();
        self.mark_all_stale(position);
    }

    pub(super) fn with_buffers(&self, mut workspace: Workspace) -> Workspace {
        for buffer in self.buffers.all() {
            workspace.set_buffer(&buffer.real, self.open_text(&buffer.real));
        }
        workspace.update_without_git();
        workspace
    }

    /// Whether a request is about a root that is still being scanned, or about all roots.
    pub(super) fn must_wait(&self, params: &serde_json::Value) -> bool {
        let file =
            || Some(root::resolve(&convert::path(&params["textDocument"]["uri"].as_str()?.parse().ok()?)?));
        self.scans.keys().any(|root| file().is_none_or(|file| file.starts_with(root)))
    }

    /// Refuses the waiting requests about a file that has since been edited: their positions have moved.
    pub(super) fn outdate_waiting(&mut self, uri: &serde_json::Value) {
        let is_about = |message: &mut Message| matches!(message, Message::Request { params, .. } if params["textDocument"]["uri"] == *uri);
        for message in self.waiting.extract_if(.., is_about) {
            if let Message::Request { reply, .. } = message {
                _ = reply.send(Err(Error::new(ErrorCode::ContentModified)));
            }
        }
    }
}
