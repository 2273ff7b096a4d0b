//! The one owner of all state. It takes messages in batches, so a burst of edits costs one check.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender};
use std::time::{Instant, SystemTime};

use super::links::RenamedLinks;
use futures::channel::oneshot;
use lsp_types::{MessageType, Url, request};
use rustc_hash::FxHashMap;
use serde_json::Value;
use tower_lsp::jsonrpc::{self, Id};

use super::buffers::{Backing, Buffers};
use super::capabilities::Client;
use super::overview::DidChange;
use super::peer::Peer;
use super::projects::Project;
use crate::watcher::{Event, Watcher};
use analysis::settings;
use ide::fixes::relocate::Move;
use syntax::text::WorkspacePath;

const MAX_BATCH: usize = 1000;

pub enum Message {
    Request {
        id: Id,
        method: String,
        params: Value,
        reply: oneshot::Sender<jsonrpc::Result<Value>>,
    },
    Notification {
        method: String,
        params: Value,
    },
    Disk(Event),
    Scanned(Box<super::scan::Scanned>),
    History(Box<analysis::workspace::history::Inquiry>),
    /// Dropped in its turn, which tells the sender that all before it has been handled.
    Marker(oneshot::Sender<()>),
}

#[derive(PartialEq, Eq)]
pub enum Phase {
    Uninitialized,
    /// Holds the client's folders until it is ready for diagnostics.
    Starting(Vec<Url>),
    Running,
    ShutDown,
}

pub struct Server {
    pub(super) peer: Peer,
    pub(super) client: Client,
    pub(super) phase: Phase,
    pub(super) buffers: Buffers,
    pub(super) projects: Vec<Project>,
    pub(super) watcher: Watcher,
    /// Real paths whose buffer has changed since the projects last heard.
    pub(super) edited: BTreeSet<PathBuf>,
    /// Real paths whose diagnostics may differ from what was last sent.
    pub(super) stale: BTreeSet<PathBuf>,
    /// A digest of what each URI was last sent, unless that was nothing.
    pub(super) published: FxHashMap<PathBuf, Vec<(Url, u64)>>,
    /// The moves in the last edit that we handed out.
    pub(super) own_moves: RefCell<Vec<Move>>,
    pub(super) renamed_links: RefCell<Vec<RenamedLinks>>,
    /// The roots with the changes of a killed command, of which the user has heard.
    pub(super) told_of_pending: BTreeSet<PathBuf>,
    pub(super) inbox: Sender<Message>,
    /// Requests that came during a first scan. Half a tree would give them wrong answers.
    pub(super) waiting: Vec<Message>,
    /// The roots being scanned, each with the paths that have changed meanwhile.
    pub(super) scans: FxHashMap<PathBuf, BTreeSet<PathBuf>>,
    pub(super) is_asking_git: bool,
    batch_started: SystemTime,
}

impl Server {
    pub fn new(peer: Peer, inbox: Sender<Message>) -> Server {
        Server {
            peer,
            client: Client::new(&Value::Null),
            phase: Phase::Uninitialized,
            buffers: Buffers::default(),
            projects: Vec::new(),
            inbox: inbox.clone(),
            waiting: Vec::new(),
            scans: FxHashMap::default(),
            watcher: Watcher::start(move |event| {
                _ = inbox.send(Message::Disk(event));
                super::transport::wait_for_server(&inbox);
            }),
            edited: BTreeSet::new(),
            stale: BTreeSet::new(),
            published: FxHashMap::default(),
            own_moves: RefCell::default(),
            renamed_links: RefCell::default(),
            told_of_pending: BTreeSet::new(),
            is_asking_git: false,
            batch_started: SystemTime::now(),
        }
    }

    pub fn run(mut self, messages: &Receiver<Message>) {
        while let Some(first) = self.next_message(messages) {
            self.batch_started = SystemTime::now();
            let batch: Vec<Message> =
                std::iter::once(first).chain(messages.try_iter().take(MAX_BATCH)).collect();
            let cancelled: Vec<Id> = batch.iter().filter_map(cancelled_id).collect();
            let is_news = batch.iter().any(is_news);
            let is_from_disk =
                batch.iter().any(|message| matches!(message, Message::Disk(_) | Message::Scanned(_)));

            for message in batch {
                self.guarded(|server| server.handle(message, &cancelled));
            }

            for message in std::mem::take(&mut self.waiting) {
                self.guarded(|server| server.handle(message, &cancelled));
            }

            self.guarded(Server::catch_up);
            if is_news && self.phase == Phase::Running {
                self.announce(is_from_disk);
            }
        }
    }

    fn next_message(&mut self, messages: &Receiver<Message>) -> Option<Message> {
        while self.has_idle_work() {
            if let Ok(message) = messages.try_recv() {
                return Some(message);
            }
            self.guarded(Server::do_some_idle_work);
        }
        messages.recv().ok()
    }

    /// An editor asks again about the file being typed in, but must be told when others are affected.
    fn announce(&self, is_from_disk: bool) {
        if self.client.wants_change_notices {
            self.peer.notify::<DidChange>(());
        }

        let reaches_others = self.buffers.all().count() > usize::from(!is_from_disk);
        if reaches_others && self.client.refreshes_lenses {
            self.peer.ask::<request::CodeLensRefresh>(());
        }

        if reaches_others && self.client.refreshes_hints {
            self.peer.ask::<request::InlayHintRefreshRequest>(());
        }
    }

    fn handle(&mut self, message: Message, cancelled: &[Id]) {
        if matches!(&message, Message::Request { method, .. } if method != "shutdown" && method != "initialize")
        {
            self.start();
        }

        match message {
            Message::Request { id, reply, .. } if cancelled.contains(&id) => {
                _ = reply.send(Err(jsonrpc::Error::request_cancelled()))
            }
            Message::Request { ref method, ref params, .. }
                if self.must_wait(params) && method != "shutdown" =>
            {
                self.waiting.push(message)
            }
            Message::Scanned(scanned) => self.finish_scan(*scanned),
            Message::History(inquiry) => self.hear_git(*inquiry),
            Message::Request { method, params, reply, .. } => {
                let started = Instant::now();
                _ = reply.send(self.answer(&method, params));
                tracing::debug!(method, elapsed = ?started.elapsed(), "answered");
            }
            Message::Notification { method, params } => {
                tracing::debug!(method, "notified");
                if method == "textDocument/didChange" {
                    self.outdate_waiting(&params["textDocument"]["uri"]);
                }
                if let Err(error) = self.take_notice(&method, params) {
                    self.peer.log(MessageType::ERROR, format!("Ignored a malformed {method}: {error}"));
                }
            }
            Message::Disk(Event::Changed(paths)) => self.refresh(&paths),
            Message::Disk(Event::Polling(cause)) => self.peer.show(MessageType::WARNING, &cause),
            Message::Marker(reached) => drop(reached),
        }
    }

    pub(super) fn refresh(&mut self, paths: &[PathBuf]) {
        let paths = &[paths, &self.follow_renames()].concat();
        tracing::debug!(?paths, "changed on disk");
        self.edited.extend(self.buffers.follow_disk());
        self.scans.values_mut().for_each(|changed| changed.extend(paths.iter().cloned()));
        self.projects.iter_mut().for_each(|project| project.workspace.refresh_all(paths));
    }

    /// The text that counts in place of the disk's.
    pub(super) fn open_text(&self, real: &Path) -> Option<Arc<str>> {
        let present = self.buffers.of(real).filter(|buffer| buffer.backing != Backing::Gone);
        let latest = present.max_by_key(|buffer| buffer.edited_at).filter(|_| !self.is_left_behind(real));
        latest.map(|buffer| String::from(&buffer.rope).into())
    }

    /// Hands the edited buffers to the projects.
    pub(super) fn share_edits(&mut self) {
        for real in std::mem::take(&mut self.edited) {
            let text = self.open_text(&real);
            self.projects.iter_mut().for_each(|project| project.workspace.set_buffer(&real, text.clone()));
        }
    }

    /// Brings findings and diagnostics up to date with every message so far.
    pub(super) fn catch_up(&mut self) {
        if self.phase != Phase::Running {
            return;
        }

        let typed_in = self.edited.first().filter(|_| self.edited.len() == 1).cloned();
        self.share_edits();

        // The author is looking at this file, and should not wait while thousands of others are checked.
        if let Some(real) = typed_in
            && let Some(owner) =
                self.project_of(&real).map(|(project, _)| project.workspace.root().to_owned())
            && self
                .projects
                .iter_mut()
                .any(|it| it.workspace.root() == owner && it.workspace.update_ahead(&real))
        {
            self.publish(real);
        }

        for project in &mut self.projects {
            let mut files = project.workspace.update_without_git();
            files.insert(WorkspacePath::new(settings::FILE).into());
            self.stale.extend(files.iter().map(|file| project.real_path(file)));

            // A file that has gone can no longer say what it was a link to.
            if files.iter().any(|file| file != settings::FILE && project.workspace.index().id(file).is_none())
            {
                self.stale.extend(self.published.keys().cloned());
            }
            self.watcher.watch(project.workspace.take_new_folders(), self.batch_started);
        }

        for real in std::mem::take(&mut self.stale) {
            self.publish(real);
        }
        self.tell_of_pending();
        self.ask_git();
    }

    /// A panic costs the one message: its reply is dropped, which the transport turns into an error.
    fn guarded(&mut self, work: impl FnOnce(&mut Server)) {
        if catch_unwind(AssertUnwindSafe(|| work(self))).is_err() {
            self.peer.show(
                MessageType::ERROR,
                "hit a bug and skipped one message; the server's log has the details",
            );
        }
    }
}

fn is_news(message: &Message) -> bool {
    match message {
        Message::Request { .. } | Message::Marker(_) => false,
        Message::Notification { method, .. } => !method.starts_with("$/"),
        Message::Disk(_) | Message::Scanned(_) | Message::History(_) => true,
    }
}

fn cancelled_id(message: &Message) -> Option<Id> {
    match message {
        Message::Notification { method, params } if method == "$/cancelRequest" => {
            serde_json::from_value(params["id"].clone()).ok()
        }
        _ => None,
    }
}
