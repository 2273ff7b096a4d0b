//! Watches folders for changes. Editors cannot be relied on for this: Neovim and Helix report next to nothing.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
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
/// Beyond this many waiting events, all is read again instead.
const MAX_QUEUED: usize = 1 << 16;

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
        Watcher::start_with(|events, config| RecommendedWatcher::new(events, config).ok(), report)
    }

    fn start_with(
        connect: fn(Queue, Config) -> Option<RecommendedWatcher>,
        report: impl Fn(Event) + Send + 'static,
    ) -> Watcher {
        let (sender, inputs) = mpsc::channel();
        let queued = Arc::new(AtomicUsize::new(0));
        let events = Queue { inputs: sender.clone(), queued: queued.clone() };
        std::thread::spawn(move || {
            let config = Config::default().with_event_kinds(EventKindMask::CORE).with_follow_symlinks(false);
            let system = connect(events, config);
            let (watched, polled, changed) = Default::default();
            State { system, watched, polled, changed, report: Box::new(report) }.run(&inputs, &queued);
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

/// The system's events, which must not pile up while nobody takes our reports.
struct Queue {
    inputs: Sender<Input>,
    queued: Arc<AtomicUsize>,
}

impl notify::EventHandler for Queue {
    fn handle_event(&mut self, event: notify::Result<notify::Event>) {
        let event = match self.queued.load(SeqCst) {
            ..MAX_QUEUED => event,
            MAX_QUEUED => Err(notify::Error::generic("events were dropped")),
            _ => return,
        };
        self.queued.fetch_add(1, SeqCst);
        _ = self.inputs.send(Input::Noticed(event));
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
    fn run(mut self, inputs: &Receiver<Input>, queued: &AtomicUsize) {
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
                Ok(Input::Noticed(event)) => {
                    queued.fetch_sub(1, SeqCst);
                    self.take(event)
                }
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

#[cfg(test)]
mod tests {
    use std::fs;

    use notify::EventHandler;

    use super::*;

    use analysis::workspace::Mode;

    #[test]
    fn without_watches_it_says_so_once_and_polls() {
        let scratch = tempfile::tempdir().unwrap();
        let root = dunce::canonicalize(scratch.path()).unwrap();
        let write = |file: &str, text: &str| {
            fs::create_dir_all(root.join(file).parent().unwrap()).unwrap();
            fs::write(root.join(file), text).unwrap();
        };
        for name in ["a", "b", "c"] {
            write(
                &format!("skills/{name}/SKILL.md"),
                &format!("---\nname: {name}\ndescription: About {name}.\n---\n"),
            );
        }

        let (sender, events) = mpsc::channel();
        let watcher = Watcher::start_with(|_, _| None, move |event| _ = sender.send(event));
        let next = || events.recv_timeout(Duration::from_secs(60)).unwrap();
        let mut workspace = crate::workspace_at(root.clone(), Mode::Live).scanned();
        watcher.watch(workspace.take_new_folders(), SystemTime::now());
        assert!(matches!(next(), Event::Polling(cause) if cause.contains("limit on watches")));
        // Only a poll can find the second round's changes.
        for (edited, added) in [("a", "d"), ("b", "e")] {
            let files = [edited, added].map(|name| format!("skills/{name}/SKILL.md"));
            files.iter().for_each(|file| write(file, file));
            while files.iter().any(|file| {
                workspace.findings_in(syntax::text::WorkspacePath::new(file)).into_iter().next().is_none()
            }) {
                let Event::Changed(paths) = next() else { panic!("said twice") };
                workspace.refresh_all(&paths);
                workspace.update();
            }
        }
    }

    #[test]
    fn events_that_nobody_takes_end_in_one_sign_of_loss() {
        let (inputs, taken) = mpsc::channel();
        let mut queue = Queue { inputs, queued: Arc::default() };
        (0..2 * MAX_QUEUED).for_each(|_| queue.handle_event(Ok(notify::Event::default())));
        let rest: Vec<Input> = taken.try_iter().skip(MAX_QUEUED).collect();
        assert!(matches!(rest[..], [Input::Noticed(Err(_))]));
    }
}
