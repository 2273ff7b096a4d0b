//! One root with its index and findings, kept current as buffers and files change. The command line
//! and the server both drive this, which is why they agree.

pub mod baseline;
mod findings;
pub mod fingerprint;
pub mod history;
pub mod known;
mod loading;
mod reader;
mod sharing;
mod test_files;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use crate::disk::{Disk, ReadError, Staged};
use crate::field_notes::FieldNotes;
use crate::index::{Index, View};
use crate::rules::Finding;
use crate::settings::{self, Settings, SettingsError};
use baseline::BaselineError;
use findings::{Findings, Listener};
use known::Known;
use syntax::text::lines::Source;
use syntax::text::{Span, WorkspacePath, WorkspacePathBuf};

/// Where commands keep their files. A change in here outdates the field notes.
pub const STATE_FOLDER: &str = ".skillsight";
/// Where a command keeps its new texts until they are all ready to go in.
pub const PENDING_FOLDER: &str = ".skillsight-pending";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// Checked once; nothing is kept for later updates.
    Once,
    Live,
    /// Live, for a lone file in a folder too wide to search: only open files are read.
    OpenFilesOnly,
}

pub struct Workspace {
    index: Index,
    mode: Mode,
    findings: Findings,
    /// Open buffers by their real, absolute path. They win over the disk.
    buffers: BTreeMap<PathBuf, Arc<str>>,
    /// The files of [`Workspace::stage`].
    staged: Vec<(WorkspacePathBuf, Staged)>,
    /// Each followed link with its target, to find the other names of a changed file.
    links: BTreeMap<WorkspacePathBuf, PathBuf>,
    /// Folders of tests, which are not entered.
    test_folders: BTreeSet<WorkspacePathBuf>,
    /// Folders entered since [`Workspace::take_new_folders`].
    new_folders: Vec<PathBuf>,
    settings_error: Option<(SettingsError, Source)>,
    /// What the file that the settings name as their baseline holds.
    baseline: Option<Result<Known, BaselineError>>,
    /// It has changed since the last update, so that any finding may now be hidden or shown.
    has_new_baseline: bool,
    /// The disk has changed since git was asked.
    is_history_outdated: bool,
    /// Gives the field notes of a root.
    read_field_notes: fn(&Path) -> FieldNotes,
}

impl Workspace {
    /// Reads the settings only; [`Workspace::refresh`] of the root reads the rest.
    pub fn new(disk: Disk, mode: Mode) -> Workspace {
        let mut workspace = Workspace {
            index: Index::new(disk, Settings::default()),
            mode,
            findings: Findings::default(),
            buffers: BTreeMap::new(),
            staged: Vec::new(),
            links: BTreeMap::new(),
            test_folders: BTreeSet::new(),
            new_folders: Vec::new(),
            settings_error: None,
            baseline: None,
            has_new_baseline: false,
            is_history_outdated: false,
            read_field_notes: |_| FieldNotes::default(),
        };

        workspace.load_settings();
        workspace.load_baseline();
        workspace
    }

    pub fn with_field_notes(self, read_field_notes: fn(&Path) -> FieldNotes) -> Workspace {
        Workspace { read_field_notes, ..self }
    }

    /// Reads and checks the whole tree.
    pub fn scanned(mut self) -> Workspace {
        let root = self.root().to_owned();
        self.refresh(&root);
        self.check_beside_git();
        self.update();
        self
    }

    pub fn disk(&self) -> &Disk {
        &self.index.disk
    }

    pub fn root(&self) -> &Path {
        self.index.disk.root()
    }

    pub fn is_searched(&self) -> bool {
        self.mode != Mode::OpenFilesOnly
    }

    pub fn index(&self) -> &Index {
        &self.index
    }

    pub fn view(&self) -> View<'_> {
        View::untracked(&self.index)
    }

    /// While the settings are broken, the last good ones stay in force.
    pub fn settings_error(&self) -> Option<&(SettingsError, Source)> {
        self.settings_error.as_ref()
    }

    /// Re-checks whatever the changes since the last call can have reached. Returns the files whose
    /// findings, or the positions of those, may differ.
    pub fn update(&mut self) -> BTreeSet<WorkspacePathBuf> {
        let mut files = self.update_without_git();

        // A finding that an answer brings may be shared with files that have not asked yet.
        while let Some(inquiry) = self.inquiry() {
            self.learn(inquiry.answered());
            files.append(&mut self.update_without_git());
        }
        files
    }

    /// The same with what git has said so far. [`Workspace::inquiry`] has the open questions.
    pub fn update_without_git(&mut self) -> BTreeSet<WorkspacePathBuf> {
        self.check_stale(&mut |_| ())
    }

    fn check_stale(&mut self, listen: Listener) -> BTreeSet<WorkspacePathBuf> {
        let started = Instant::now();
        self.update_index();
        let mut stale = self.findings.update(&self.index, self.mode != Mode::Once, listen);
        if std::mem::take(&mut self.has_new_baseline) {
            stale.extend(self.findings.all().map(|finding| finding.file));
        }
        self.index.sweep_keys(&self.findings.readers);
        tracing::debug!(files_reported = stale.len(), elapsed = ?started.elapsed(), "checked");

        let probed = if self.mode == Mode::Once { Vec::new() } else { self.index.disk.take_probed_folders() };
        if self.mode == Mode::Live {
            self.new_folders.extend(probed.iter().map(|folder| self.index.disk.root().join(folder)));
        }
        stale.into_iter().map(|id| self.index.path(id).to_owned()).collect()
    }

    /// Where an edit to a real, absolute path reaches hundreds of files, brings that one's findings up to date
    /// ahead of theirs, and returns true. [`Workspace::update`] must follow.
    pub fn update_ahead(&mut self, real: &Path) -> bool {
        self.update_index();
        let file = WorkspacePath::from_root(self.root(), real).and_then(|file| self.index.id(&file));
        file.is_some_and(|file| self.findings.update_ahead(&self.index, file))
    }

    fn update_index(&mut self) {
        self.staged.iter().for_each(|(file, staged)| self.index.disk.assume(file, staged));
        let changes = self.index.update(self.mode != Mode::Once);
        self.findings.note(&changes);
    }

    pub fn findings(&self) -> Vec<&Finding> {
        self.sorted(self.findings.all().collect())
    }

    /// All that the baseline in the settings does not hide.
    pub fn new_findings(&self) -> Vec<&Finding> {
        match &self.baseline {
            Some(Ok(baseline)) => baseline.new_in(self),
            _ => self.findings(),
        }
    }

    pub fn findings_in(&self, file: &WorkspacePath) -> Vec<&Finding> {
        self.sorted(self.index.id(file).into_iter().flat_map(|id| self.findings.in_file(id)).collect())
    }

    /// Those that the baseline in the settings does not hide.
    pub fn new_findings_in(&self, file: &WorkspacePath) -> Vec<&Finding> {
        match &self.baseline {
            Some(Ok(baseline)) => baseline.new_among(self, self.findings_in(file)),
            _ => self.findings_in(file),
        }
    }

    pub fn baseline(&self) -> Option<&Result<Known, BaselineError>> {
        self.baseline.as_ref()
    }

    /// The text that the index knows a file by; for other files, their buffer or what is on disk.
    pub fn source(&self, file: &WorkspacePath) -> Option<Arc<Source>> {
        match self.index.id(file).and_then(|id| self.index.document(id)) {
            Some(document) => document.source(&self.index.disk),
            None => self.current_text(file).ok().map(|text| Arc::new(Source::new(text))),
        }
    }

    /// Whether creating a file at this path would destroy anything, saved or not.
    pub fn is_taken(&self, file: &WorkspacePath) -> bool {
        self.disk().kind_at(file).is_some() || self.buffer(file).is_some()
    }

    /// The folders where a change on disk matters, that were not handed out before or were made anew.
    pub fn take_new_folders(&mut self) -> Vec<PathBuf> {
        std::mem::take(&mut self.new_folders)
    }

    /// Whether a path is a followed link, or lies below one.
    pub fn is_through_a_link(&self, path: &WorkspacePath) -> bool {
        path.ancestors().any(|above| self.links.contains_key(above))
    }

    /// The links that lead to this folder, or into it.
    pub fn links_into<'a>(&'a self, folder: &'a WorkspacePath) -> impl Iterator<Item = &'a WorkspacePath> {
        let real = self.root().join(folder);

        self.links.iter().filter(move |(_, target)| target.starts_with(&real)).map(|(link, _)| &**link)
    }

    fn buffer(&self, file: &WorkspacePath) -> Option<&Arc<str>> {
        if self.buffers.is_empty() {
            return None;
        }
        self.buffers.get(&self.disk().resolve(file))
    }

    /// A file's buffer, else what is on disk now.
    pub fn current_text(&self, file: &WorkspacePath) -> Result<Arc<str>, ReadError> {
        self.buffer(file).cloned().map_or_else(|| self.index.disk.read_as(file).map(|(text, _)| text), Ok)
    }

    /// [`Workspace::current_text`] for a path with no link in it. Resolving links costs more than the reading.
    pub fn text_at_real_path(&self, file: &WorkspacePath) -> Result<Arc<str>, ReadError> {
        let buffer = self.buffers.get(&self.root().join(file));
        buffer.cloned().map_or_else(|| self.index.disk.read_as(file).map(|(text, _)| text), Ok)
    }

    /// Returns whether other files must now be read.
    fn load_settings(&mut self) -> bool {
        let text = if self.is_taken(WorkspacePath::new(settings::FILE)) {
            self.current_text(WorkspacePath::new(settings::FILE))
        } else {
            Ok("".into())
        };

        let parsed = match &text {
            Ok(text) => Settings::parse(text),
            Err(cause) => Err(SettingsError { span: Span::at(0), message: cause.to_string() }),
        };

        let unquoted = |error| match self.index.disk.real_path(WorkspacePath::new(settings::FILE)) {
            Some(_) => error,
            None => SettingsError {
                message: "invalid; the file is outside the workspace, so it is not quoted".into(),
                ..error
            },
        };

        let parsed = parsed.map_err(unquoted);
        self.settings_error =
            parsed.as_ref().err().map(|error| (error.clone(), Source::new(text.unwrap_or_default())));
        let Some(settings) = parsed.ok().filter(|settings| *settings != self.index.settings) else {
            return false;
        };

        let is_new_scope = settings.scope != self.index.settings.scope;
        self.index.set_settings(settings);
        is_new_scope
    }

    fn load_baseline(&mut self) {
        let read = |file: &WorkspacePathBuf| {
            // This gets its folder watched.
            self.disk().probe(file);
            baseline::parse(&self.disk().read(file)?.0)
        };

        let baseline = self.index.settings.baseline.as_ref().map(read);
        self.has_new_baseline |= baseline.is_some() || self.baseline.is_some();
        self.baseline = baseline;
    }

    fn sorted<'a>(&self, mut findings: Vec<&'a Finding>) -> Vec<&'a Finding> {
        findings.sort_by_key(|finding| {
            (self.index.path(finding.file), finding.span, finding.rule.id, &finding.message)
        });
        let subject = |finding: &Finding| (finding.file, finding.span, finding.rule.id);
        findings.dedup_by(|next, kept| next.is_one_of_many && subject(next) == subject(kept));
        findings
    }
}
