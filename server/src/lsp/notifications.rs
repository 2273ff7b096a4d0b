//! What the client tells us.

use std::path::Path;

use lsp_types::{self as lsp, Url};
use serde_json::{Value, from_value};

use super::buffers::Backing;
use super::convert;
use super::server::{Phase, Server};
use analysis::settings;
use system::root;

impl Server {
    pub(super) fn take_notice(&mut self, method: &str, params: Value) -> serde_json::Result<()> {
        self.start();
        if self.phase != Phase::Running {
            return Ok(());
        }

        match method {
            "textDocument/didOpen" => self.did_open(from_value(params)?),
            "textDocument/didChange" => self.did_change(from_value(params)?),
            "textDocument/didClose" => {
                self.did_close(&from_value::<lsp::DidCloseTextDocumentParams>(params)?.text_document.uri)
            }
            "textDocument/didSave" => {
                self.reread([from_value::<lsp::DidSaveTextDocumentParams>(params)?.text_document.uri])
            }
            "workspace/didChangeWatchedFiles" => {
                self.reread(
                    from_value::<lsp::DidChangeWatchedFilesParams>(params)?
                        .changes
                        .into_iter()
                        .map(|change| change.uri),
                );
            }
            "workspace/didChangeWorkspaceFolders" => {
                let event = from_value::<lsp::DidChangeWorkspaceFoldersParams>(params)?.event;
                event.removed.iter().for_each(|folder| self.remove_folder(&folder.uri));
                event.added.iter().for_each(|folder| self.add_folder(&folder.uri));
            }
            _ => {}
        }

        Ok(())
    }

    /// Runs the first scan on `initialized`, or on whatever a client sends in its place.
    pub(super) fn start(&mut self) {
        if let Phase::Starting(folders) = &mut self.phase {
            let folders = std::mem::take(folders);
            self.phase = Phase::Running;
            folders.iter().for_each(|folder| self.add_folder(folder));
        }
    }

    fn did_open(
        &mut self,
        lsp::DidOpenTextDocumentParams { text_document: item }: lsp::DidOpenTextDocumentParams,
    ) {
        let Some(spelled) = convert::path(&item.uri) else { return };
        let backing = self.backing_of(&root::resolve(&spelled));
        let Some(real) =
            self.buffers.open(item.uri, item.version, &item.text, backing).map(|buffer| buffer.real.clone())
        else {
            return;
        };

        // The editor opens a moved file before the watcher tells that the old one has gone.
        let moved = self.follow_renames();
        if !moved.is_empty() {
            self.refresh(&moved);
        }

        self.edited.insert(real.clone());
        self.share_edits();
        self.adopt(&spelled, &real);
        self.respell(&spelled, &real);
        self.publish_again(&real);
        self.stale.insert(real);
    }

    /// An editor opens a file to edit it, and may have moved it by the time that we hear of that.
    fn backing_of(&self, real: &Path) -> Backing {
        let is_drafted = self.edited.contains(real) || self.buffers.of(real).next().is_some();
        let was_read = || !is_drafted && !real.ends_with(settings::FILE) && self.project_of(real).is_some();
        if real.exists() || was_read() { Backing::File } else { Backing::Draft }
    }

    fn did_change(&mut self, params: lsp::DidChangeTextDocumentParams) {
        let Some(buffer) = self.buffers.get_mut(&params.text_document.uri) else { return };
        params.content_changes.iter().for_each(|change| buffer.apply(change, self.client.unit));
        buffer.version = params.text_document.version;
        self.edited.insert(buffer.real.clone());
    }

    fn did_close(&mut self, uri: &Url) {
        let Some(buffer) = self.buffers.close(uri) else { return };
        self.edited.insert(buffer.real.clone());
        self.respell(&convert::path(uri).unwrap_or_default(), &buffer.real);
        self.stale.insert(buffer.real);
        self.drop_unused_projects();
    }

    /// Related locations name an open file as the editor does, so a link's name comes and goes with its buffer.
    fn respell(&mut self, spelled: &Path, real: &Path) {
        if spelled != real {
            self.stale.extend(self.published.keys().cloned());
        }
    }

    fn reread(&mut self, uris: impl IntoIterator<Item = Url>) {
        let paths: Vec<_> =
            uris.into_iter().filter_map(|uri| Some(root::resolve(&convert::path(&uri)?))).collect();
        self.refresh(&paths);
    }
}
