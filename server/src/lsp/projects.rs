//! The workspaces being served: one for each root among the client's folders and its stray open files.

use std::path::{Path, PathBuf};

use lsp_types::{MessageType, Url};

use super::convert;
use super::server::Server;
use analysis::facts::Kind;
use analysis::facts::resolver::Role;
use analysis::index::FileId;
use analysis::routing::rank::Profiles;
use analysis::settings;
use analysis::workspace::{Mode, Workspace};
use syntax::text::{WorkspacePath, WorkspacePathBuf};
use system::root;

pub struct Project {
    pub workspace: Workspace,
    pub profiles: Profiles,
    /// The skills whose profiles are to be read while the server is idle.
    pub(super) unprofiled: Vec<FileId>,
    /// Its first scan has not ended, and `workspace` holds only the open files.
    pub is_partial: bool,
    /// The root as the client spells it, which may be through a link.
    pub(super) spelled: PathBuf,
    /// The client's folders in it, relative to the root. None, for a project opened by a lone file.
    folders: Vec<WorkspacePathBuf>,
}

impl Project {
    pub fn uri(&self, file: &WorkspacePath) -> Option<Url> {
        Url::from_file_path(self.spelled.join(file)).ok()
    }

    pub fn real_path(&self, file: &WorkspacePath) -> PathBuf {
        let index = self.workspace.index();
        let document = index.id(file).and_then(|id| index.document(id));
        self.workspace.root().join(document.map_or(file.as_ref(), |document| document.real_path()))
    }

    fn is_searched(&self) -> bool {
        self.is_partial || self.workspace.is_searched()
    }

    /// The whole root is analysed, but closed files outside the client's folders are not its concern.
    pub fn shows(&self, file: &WorkspacePath) -> bool {
        self.folders.is_empty()
            || file == settings::FILE
            || self.folders.iter().any(|folder| file.is_within(folder))
    }

    /// The names under which this project reads a real, absolute path.
    pub fn indexed_names(&self, real: &Path) -> Vec<WorkspacePathBuf> {
        let mut names = self.workspace.names_of(real);
        names.retain(|name| name == settings::FILE || self.workspace.index().id(name).is_some());
        names
    }
}

impl Server {
    /// The innermost project that reads the file, and its names there.
    pub(super) fn project_of(&self, real: &Path) -> Option<(&Project, Vec<WorkspacePathBuf>)> {
        let readers = self.projects.iter().map(|project| (project, project.indexed_names(real)));
        let rank = |root: &Path| (real.starts_with(root), root.as_os_str().len());
        readers
            .filter(|(_, names)| !names.is_empty())
            .max_by_key(|(project, _)| rank(project.workspace.root()))
    }

    pub(super) fn locate(&self, uri: &Url) -> Option<(&Project, Vec<WorkspacePathBuf>)> {
        self.project_of(&root::resolve(&convert::path(uri)?))
    }

    pub(super) fn add_folder(&mut self, uri: &Url) {
        let Some(folder) = convert::path(uri) else { return };

        // Zed names a lone file as the folder, even one that is not saved yet. It finds its root when it is opened.
        if !folder.is_dir() {
            return self.peer.log(MessageType::INFO, format!("{} is not a folder", folder.display()));
        }

        let root = root::find(&folder);

        // A terminal editor started in the home folder names that; each opened skill then finds its own root.
        if root::is_too_wide(&root) && root::find_marked(&root).is_none() {
            return;
        }

        let inside = WorkspacePath::from_root(&root, &root::resolve(&folder)).unwrap_or_default();
        let position = self.open_project(root, &folder, Mode::Live);
        self.projects[position].folders.push(inside);
        self.mark_all_stale(position);
    }

    pub(super) fn remove_folder(&mut self, uri: &Url) {
        let Some(folder) = convert::path(uri).map(|folder| root::resolve(&folder)) else { return };
        for position in 0..self.projects.len() {
            self.mark_all_stale(position);
            let Project { workspace, folders, .. } = &mut self.projects[position];
            folders.retain(|inside| workspace.root().join(inside) != folder);
        }
        self.drop_unused_projects();
    }

    /// Gives an opened file the root that `check` would give it, if no project reads it already.
    pub(super) fn adopt(&mut self, spelled: &Path, real: &Path) {
        let kind = spelled.file_name().and_then(|name| Kind::of(WorkspacePath::new(name.to_str()?)));
        let root = root::find(spelled);
        let is_marked = root::find_marked(&root).is_some();
        let is_covered = match self.project_of(real) {
            Some((project, _)) => project.is_searched() && !root.join(settings::FILE).is_file(),
            None => {
                !is_marked
                    && self
                        .projects
                        .iter()
                        .any(|project| real.starts_with(project.workspace.root()) && project.is_searched())
            }
        };

        let is_telling =
            |kind: Kind| !kind.is_incidental() && (is_marked || kind != Kind::Resolver(Role::Instructions));
        if kind.is_some_and(is_telling) && !is_covered {
            let mode = if root::is_too_wide(&root) { Mode::OpenFilesOnly } else { Mode::Live };
            self.open_project(root, spelled, mode);
        }
    }

    pub(super) fn drop_unused_projects(&mut self) {
        for position in (0..self.projects.len()).rev() {
            let project = &self.projects[position];
            if project.folders.is_empty()
                && self.buffers.all().all(|buffer| project.indexed_names(&buffer.real).is_empty())
            {
                self.mark_all_stale(position);
                self.projects.remove(position);
            }
        }
    }

    fn open_project(&mut self, root: PathBuf, spelled: &Path, mode: Mode) -> usize {
        if let Some(position) = self.projects.iter().position(|project| project.workspace.root() == root) {
            return position;
        }

        let spelled =
            spelled.ancestors().find(|above| root::resolve(above) == root).unwrap_or(&root).to_owned();
        let workspace = self.with_buffers(crate::workspace_at(root.clone(), Mode::OpenFilesOnly));
        let is_partial = mode == Mode::Live;
        self.projects.push(Project {
            profiles: Profiles::default(),
            unprofiled: Vec::new(),
            workspace,
            is_partial,
            spelled,
            folders: Vec::new(),
        });

        self.mark_all_stale(self.projects.len() - 1);
        if is_partial {
            self.scan(self.projects.len() - 1);
        }
        self.projects.len() - 1
    }

    /// For when a project comes, goes or changes what it shows: any file in it may be due other diagnostics.
    pub(super) fn mark_all_stale(&mut self, position: usize) {
        let project = &self.projects[position];
        let files = project
            .workspace
            .findings()
            .into_iter()
            .map(|finding| project.workspace.index().path(finding.file));

        self.stale
            .extend(files.chain([WorkspacePath::new(settings::FILE)]).map(|file| project.real_path(file)));
        self.stale.extend(self.published.keys().cloned());
    }
}
