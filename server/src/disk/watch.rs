//! Watches folders for changes. Editors cannot be relied on for this: Neovim and Helix report next to nothing.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant, SystemTime};

use notify::event::{EventKind, ModifyKind};
use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};

/// Lets a save by rename, or a checkout, arrive as one change.
const SETTLE: Duration = Duration::from_millis(25);
const LONGEST_WAIT: Duration = Duration::from_millis(400);
const POLL_EVERY: Duration = Duration::from_secs(2);
/// File times come from a coarser clock than ours.
const CLOCK_SLACK: Duration = Duration::from_millis(50);

pub enum Event {
    /// Real, absolute paths at or below which something changed.
    Changed(Vec<PathBuf>),
    /// Sent once, with a message for the user, when the system refuses a watch.
    Polling(String),
}

pub struct Watcher(Sender<Input>);

enum Input {
    Watch(Vec<PathBuf>, SystemTime),
    Noticed(notify::Result<notify::Event>),
}

impl Watcher {
    pub fn start(report: impl Fn(Event) + Send + 'static) -> Watcher {
        let (sender, inputs) = mpsc::channel();
        let events = sender.clone();
        std::thread::spawn(move || {
            let config = Config::default().with_event_kinds(EventKindMask::CORE).with_follow_symlinks(false);
            let system =
                RecommendedWatcher::new(move |event| _ = events.send(Input::Noticed(event)), config).ok();
            let (watched, polled, changed) = Default::default();
            State { system, watched, polled, changed, report: Box::new(report) }.run(&inputs);
        });
        Watcher(sender)
    }

    /// `read_at` is when the folders were listed. What changed in them since then is reported too.
    pub fn watch(&self, folders: Vec<PathBuf>, read_at: SystemTime) {
        if !folders.is_empty() {
            _ = self.0.send(Input::Watch(folders, read_at));
        }
    }
}

struct State {
    system: Option<RecommendedWatcher>,
    watched: BTreeSet<PathBuf>,
    polled: BTreeSet<PathBuf>,
    changed: BTreeSet<PathBuf>,
    report: Box<dyn Fn(Event)>,
}

impl State {
    fn run(mut self, inputs: &Receiver<Input>) {
        let (mut quiet_at, mut polled_at) = (Instant::now(), SystemTime::now());
        loop {
            let wait = match (self.changed.is_empty(), self.polled.is_empty()) {
                (false, _) => SETTLE,
                (true, false) => POLL_EVERY,
                (true, true) => Duration::MAX,
            };
            let input = inputs.recv_timeout(wait);
            if self.changed.is_empty() {
                quiet_at = Instant::now();
            }
            let is_settled = input.is_err();
            match input {
                Ok(Input::Watch(folders, read_at)) => {
                    folders.iter().for_each(|folder| self.add(folder, read_at))
                }
                Ok(Input::Noticed(event)) => self.take(event),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return,
            }
            if polled_at.elapsed().is_ok_and(|elapsed| elapsed >= POLL_EVERY) {
                let since = std::mem::replace(&mut polled_at, SystemTime::now());
                self.changed.extend(self.polled.iter().flat_map(|folder| modified_since(folder, since)));
            }
            if !self.changed.is_empty() && (is_settled || quiet_at.elapsed() > LONGEST_WAIT) {
                (self.report)(Event::Changed(std::mem::take(&mut self.changed).into_iter().collect()));
            }
        }
    }

    fn add(&mut self, folder: &Path, read_at: SystemTime) {
        if self.watched.contains(folder) {
            return;
        }
        // One that is missing is awaited in the nearest folder above it.
        let nearest =
            folder.ancestors().find_map(|above| dunce::canonicalize(above).ok().filter(|real| real.is_dir()));
        let Some(folder) = nearest.filter(|real| !self.watched.contains(real)) else { return };
        // inotify watches one folder at a time, so ignored ones can be spared. Elsewhere a tree is one watch.
        let by_folder = cfg!(target_os = "linux");
        let mode = if by_folder { RecursiveMode::NonRecursive } else { RecursiveMode::Recursive };
        let is_covered = !by_folder && folder.ancestors().any(|above| self.watched.contains(above));
        let is_watched =
            is_covered || self.system.as_mut().is_some_and(|system| system.watch(&folder, mode).is_ok());
        if !is_watched && folder.read_dir().is_ok() {
            if self.polled.is_empty() {
                (self.report)(Event::Polling(format!(
                    "the system will not watch {} (its limit on watches may be used up), so changes on disk are looked for every {} seconds",
                    folder.display(),
                    POLL_EVERY.as_secs()
                )));
            }
            self.polled.insert(folder.clone());
        }
        self.changed.extend(modified_since(&folder, read_at));
        self.watched.insert(folder);
    }

    fn take(&mut self, event: notify::Result<notify::Event>) {
        let Some(event) = event.ok().filter(|event| !event.need_rescan()) else {
            // Events were lost, so anything may have changed or been made anew.
            self.changed.append(&mut self.watched);
            return;
        };
        for path in event.paths {
            match event.kind {
                EventKind::Access(_) => continue,
                EventKind::Modify(ModifyKind::Any | ModifyKind::Data(_)) if path.is_dir() => continue,
                EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_) | ModifyKind::Metadata(_)) => {
                    self.forget(&path)
                }
                _ => {}
            }
            self.changed.insert(path);
        }
    }

    /// So that a folder made anew at the same path is watched anew.
    fn forget(&mut self, gone: &Path) {
        let below = self.watched.range(gone.to_owned()..).take_while(|folder| folder.starts_with(gone));
        for folder in below.cloned().collect::<Vec<_>>() {
            self.system.iter_mut().for_each(|system| _ = system.unwatch(&folder));
            self.watched.remove(&folder);
        }
    }
}

/// The folder if its entries changed, else its files that did.
fn modified_since(folder: &Path, since: SystemTime) -> Vec<PathBuf> {
    let is_newer = |found: std::fs::Metadata| {
        found.modified().is_ok_and(|at| at + CLOCK_SLACK >= since && at <= SystemTime::now())
    };
    if folder.metadata().is_ok_and(is_newer) {
        return vec![folder.to_owned()];
    }
    let files = folder
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_file()));
    files.filter(|entry| entry.metadata().is_ok_and(is_newer)).map(|entry| entry.path()).collect()
}
