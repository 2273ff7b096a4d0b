//! The first scan of a root. It runs on a thread of its own, so that open files need not wait for it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc;
use std::time::{Duration, SystemTime};

use tower_lsp::jsonrpc::{Error, ErrorCode};
use tower_lsp::lsp_types::MessageType;

use super::server::{Message, Server};
use crate::rules::Finding;
use crate::settings::Severity;
use crate::text::counted;
use crate::workspace::{Mode, Workspace};

/// A tree that is read in this time shows all its findings at once.
const PATIENCE: Duration = Duration::from_millis(25);

pub struct Scanned {
    workspace: Workspace,
    started: SystemTime,
    is_whole: bool,
}

/// Whether a finding stands whatever the unread files hold.
pub fn needs_no_other_file(finding: &Finding) -> bool {
    match finding.rule.id {
        "frontmatter-missing"
        | "frontmatter-syntax"
        | "truncated-value"
        | "invalid-field"
        | "misspelled-field"
        | "invalid-name"
        | "name-mismatch"
        | "file-encoding"
        | "filing-undeclared"
        | "input-limit" => true,
        // A missing `name` may be the whole catalog's habit.
        "missing-field" => finding.severity == Severity::Error,
        _ => false,
    }
}

impl Server {
    pub(super) fn scan(&mut self, position: usize) {
        let project = &self.projects[position];
        let (root, title) = (project.workspace.root().to_owned(), project.spelled.display().to_string());
        let (inbox, peer) = (self.inbox.clone(), self.client.shows_progress.then(|| self.peer.clone()));
        let (sender, result) = mpsc::sync_channel(0);
        std::thread::spawn(move || {
            let mut scanned = Scanned {
                started: SystemTime::now(),
                workspace: Workspace::new(root.clone(), Mode::Live),
                is_whole: false,
            };
            let mut read = || {
                let outcome = catch_unwind(AssertUnwindSafe(|| {
                    scanned.workspace.refresh(&root);
                    scanned.workspace.update();
                }));
                scanned.is_whole = outcome.is_ok();
                counted(scanned.workspace.view().skills().count(), "skill")
            };
            match peer {
                Some(peer) => peer.with_progress(title, read),
                None => _ = read(),
            }
            if let Err(mpsc::SendError(scanned)) = sender.send(Box::new(scanned)) {
                _ = inbox.send(Message::Scanned(scanned));
            }
        });
        if let Ok(scanned) = result.recv_timeout(PATIENCE) {
            self.finish_scan(*scanned);
        }
    }

    pub(super) fn finish_scan(&mut self, Scanned { workspace, started, is_whole }: Scanned) {
        let mut waiting = self
            .projects
            .iter()
            .map(|project| project.is_scanning && project.workspace.root() == workspace.root());
        let Some(position) = waiting.position(|is_waiting| is_waiting) else { return };
        self.projects[position].is_scanning = false;
        if !is_whole {
            return self
                .peer
                .show(MessageType::ERROR, "hit a bug in the first scan, and checks only open files");
        }
        let mut workspace = self.with_buffers(workspace);
        self.watcher.watch(workspace.take_new_folders(), started);
        self.projects[position].workspace = workspace;
        self.mark_all_stale(position);
    }

    pub(super) fn with_buffers(&self, mut workspace: Workspace) -> Workspace {
        for buffer in self.buffers.all() {
            workspace.set_buffer(&buffer.real, Some(buffer.rope.to_string().into()));
        }
        workspace.update();
        workspace
    }

    pub(super) fn is_scanning(&self) -> bool {
        self.projects.iter().any(|project| project.is_scanning)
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
