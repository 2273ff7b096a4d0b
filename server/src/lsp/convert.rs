//! Between the analysis's paths and byte ranges, and the protocol's URIs and positions.

use std::collections::BTreeSet;
use std::path::PathBuf;

use lsp_types::{self as lsp, DocumentChangeOperation, OneOf, Position, Range, ResourceOp, TextEdit, Url};

use super::buffers::{Buffer, is_saved};
use super::projects::Project;
use super::server::Server;
use ide::fixes::edit::Operation;
use syntax::text::lines::{Source, Unit};
use syntax::text::{Span, WorkspacePath};

const LOOSE: &str = "loose";

/// `None` for `untitled:`, `git:` and other schemes, whose paths are not the files that they look like.
pub fn path(uri: &Url) -> Option<PathBuf> {
    (uri.scheme() == "file").then(|| uri.to_file_path().ok()).flatten()
}

pub fn range(source: &Source, span: Span, unit: Unit) -> Range {
    let [start, end] = [span.start(), span.end()].map(|offset| source.position(offset, unit));
    Range::new(Position::new(start.0 as u32, start.1 as u32), Position::new(end.0 as u32, end.1 as u32))
}

pub fn offset(source: &Source, position: Position, unit: Unit) -> usize {
    source.offset(position.line as usize, position.character as usize, unit)
}

impl Server {
    /// The client's own spelling, with the version if the file is open.
    pub(super) fn identify(&self, project: &Project, file: &WorkspacePath) -> Option<(Url, Option<i32>)> {
        match self.buffers.of(&project.real_path(file)).next() {
            Some(buffer) => Some((buffer.uri.clone(), Some(buffer.version))),
            None => Some((project.uri(file)?, None)),
        }
    }

    pub(super) fn location(
        &self,
        project: &Project,
        file: &WorkspacePath,
        span: Span,
    ) -> Option<lsp::Location> {
        let source = project.workspace.source(file).filter(|_| span.end() > 0);
        let range = source.map_or(Range::default(), |source| range(&source, span, self.client.unit));
        Some(lsp::Location::new(self.identify(project, file)?.0, range))
    }

    fn move_steps(
        &self,
        project: &Project,
        from: &WorkspacePath,
        to: &WorkspacePath,
        operations: &[Operation],
    ) -> Option<Vec<DocumentChangeOperation>> {
        let open = self
            .buffers
            .all()
            .filter_map(|buffer| WorkspacePath::from_root(project.workspace.root(), &buffer.real));

        let held = open
            .chain(operations.iter().map(|operation| operation.file().to_owned()))
            .filter(|_| self.client.strands_buffers);

        // Moving a file that has already gone with its folder only repoints its buffer.
        let inside: BTreeSet<String> =
            held.filter_map(|file| Some(file.below(from)?.to_owned())).chain([String::new()]).collect();
        let step = |rest: &String| {
            let [old_uri, new_uri] = [from, to].map(|folder| project.uri(&folder.child(rest)));
            Some(DocumentChangeOperation::Op(ResourceOp::Rename(lsp::RenameFile {
                old_uri: old_uri?,
                new_uri: new_uri?,
                options: None,
                annotation_id: None,
            })))
        };
        inside.iter().map(step).collect()
    }

    /// Where an edit to a file is sent. `None` if it moves while a tab at a link holds unsaved text, which would
    /// stay behind.
    fn edit_target(
        &self,
        project: &Project,
        file: &WorkspacePath,
        moves: &[&Operation],
    ) -> Option<(Url, Option<i32>)> {
        let real = project.real_path(file);
        let moved = WorkspacePath::from_root(project.workspace.root(), &real).and_then(|inside| {
            moves.iter().find_map(|operation| match operation {
                Operation::Move { file: from, to } if inside == *from => Some((to.clone(), inside.clone())),
                Operation::Move { file: from, to } => Some((to.child(inside.below(from)?), inside.clone())),
                _ => None,
            })
        });
        let Some((to, from)) = moved else { return self.identify(project, file) };

        let is_carried =
            |buffer: &Buffer| path(&buffer.uri).is_some_and(|open| open == project.spelled.join(&from));
        (self.buffers.of(&real).all(is_carried) || is_saved(&project.workspace, file))
            .then_some((project.uri(&to)?, None))
    }

    /// `None` if the client cannot carry it out, or a file has changed under it.
    pub(super) fn workspace_edit(
        &self,
        project: &Project,
        operations: &[Operation],
    ) -> Option<lsp::WorkspaceEdit> {
        self.edit_to_confirm(project, operations, &[])
    }

    /// The same, where the user is to say which of the `loose` ones among the operations are made. They are sorted.
    pub(super) fn edit_to_confirm(
        &self,
        project: &Project,
        operations: &[Operation],
        loose: &[Operation],
    ) -> Option<lsp::WorkspaceEdit> {
        let mut steps: Vec<DocumentChangeOperation> = Vec::new();
        let (early_moves, rest): (Vec<_>, Vec<_>) =
            operations.iter().partition(|it| self.client.moves_first && matches!(it, Operation::Move { .. }));

        for &operation in early_moves.iter().chain(&rest) {
            let (file, edit) = match operation {
                Operation::Edit { file, span, text } => (
                    file,
                    TextEdit::new(
                        range(&*project.workspace.source(file)?, *span, self.client.unit),
                        text.clone(),
                    ),
                ),
                Operation::Convert { .. } | Operation::Remove { .. } => return None,
                // No editor can make a link, so `links` does that once the folder has moved.
                Operation::Relink { .. } => continue,
                Operation::Move { .. } if !self.client.moves_files => return None,
                Operation::Move { file, to } => {
                    steps.append(&mut self.move_steps(project, file, to, operations)?);
                    continue;
                }
                Operation::Create { .. } if !self.client.creates_files => return None,
                Operation::Create { file, text } => {
                    // With `ignoreIfExists`, Neovim would not make the folder.
                    let create =
                        lsp::CreateFile { uri: project.uri(file)?, options: None, annotation_id: None };
                    steps.push(DocumentChangeOperation::Op(ResourceOp::Create(create)));
                    (file, TextEdit::new(Range::default(), text.clone()))
                }
            };

            let (uri, version) = self.edit_target(project, file, &early_moves)?;

            let edit = match loose.binary_search(operation) {
                Ok(_) => {
                    OneOf::Right(lsp::AnnotatedTextEdit { text_edit: edit, annotation_id: LOOSE.into() })
                }
                Err(_) => OneOf::Left(edit),
            };

            // All edits to one file count from its text before any of them.
            let earlier = steps.iter_mut().rev().find_map(|step| match step {
                DocumentChangeOperation::Edit(earlier) if earlier.text_document.uri == uri => Some(earlier),
                _ => None,
            });

            match earlier {
                Some(earlier) => earlier.edits.push(edit),
                None => steps.push(DocumentChangeOperation::Edit(lsp::TextDocumentEdit {
                    text_document: lsp::OptionalVersionedTextDocumentIdentifier { uri, version },
                    edits: vec![edit],
                })),
            }
        }

        if self.client.takes_document_changes {
            let annotation = lsp::ChangeAnnotation {
                label: "Mentions that may mean something else".into(),
                needs_confirmation: Some(true),
                description: None,
            };
            return Some(lsp::WorkspaceEdit {
                change_annotations: (!loose.is_empty()).then(|| [(LOOSE.into(), annotation)].into()),
                document_changes: Some(lsp::DocumentChanges::Operations(steps)),
                ..Default::default()
            });
        }

        let plain = |edit| match edit {
            OneOf::Left(edit) => edit,
            OneOf::Right(lsp::AnnotatedTextEdit { text_edit, .. }) => text_edit,
        };

        let changes = steps.into_iter().filter_map(|step| match step {
            DocumentChangeOperation::Edit(step) => {
                Some((step.text_document.uri, step.edits.into_iter().map(plain).collect()))
            }
            DocumentChangeOperation::Op(_) => None,
        });
        Some(lsp::WorkspaceEdit::new(changes.collect()))
    }
}
