//! Rename, and following the user's own moves of files and folders.

use lsp_types::{self as lsp, TextDocumentPositionParams, Url, WorkspaceEdit};

use super::refusal::Refusal;
use super::server::Server;
use ide::fixes::edit::Operation;
use ide::fixes::relocate::{self, Move};
use ide::fixes::rename;
use ide::symbols::Symbol;
use syntax::text::Span;

/// An editor shows a message on a line or two.
const MAX_TOLD: usize = 5;

impl Server {
    pub(super) fn prepare_rename(
        &self,
        params: &TextDocumentPositionParams,
    ) -> Option<lsp::PrepareRenameResponse> {
        let (at, span, symbol) = self.symbol_at(params)?;
        let written = span.slice(at.text());
        let (span, placeholder) = match symbol {
            Symbol::Lane { .. } => (span, written),
            Symbol::Skill(id) | Symbol::Entity(id) => {
                let view = at.project.workspace.view();
                let name = if view.skill(id).is_some() { view.label(id) } else { view.entities().word(id) };
                let own = written
                    .rfind(name)
                    .map(|start| Span::new(start, start + name.len()).shifted(span.start()));
                // Editors refuse a range that the cursor is not in.
                (own.filter(|own| own.touches(Span::at(at.offset(params.position)))).unwrap_or(span), name)
            }
            _ => return None,
        };

        Some(lsp::PrepareRenameResponse::RangeWithPlaceholder {
            range: at.range(span),
            placeholder: placeholder.into(),
        })
    }

    pub(super) fn rename(&self, params: &lsp::RenameParams) -> Result<WorkspaceEdit, Refusal> {
        let refusal = "Only a skill, a subagent, a command or a lane can be renamed";
        let (at, _, symbol) =
            self.symbol_at(&params.text_document_position).ok_or(Refusal::Because(refusal))?;
        let workspace = &at.project.workspace;
        let new = params.new_name.trim();
        let (mut operations, loose) = match symbol {
            Symbol::Skill(id) | Symbol::Entity(id) => {
                (rename::plan(workspace, id, new)?, rename::loose_edits(workspace, id, new))
            }
            Symbol::Lane { catalog, normal } => {
                (rename::lane(workspace, &catalog, &normal, new)?, Vec::new())
            }
            _ => return Err(Refusal::Because(refusal)),
        };

        let (offered, listed) =
            if self.client.confirms_edits { (loose, Vec::new()) } else { (Vec::new(), loose) };
        operations.extend(offered.iter().cloned());
        operations.sort();

        let edit = self.edit_to_confirm(at.project, &operations, &offered).ok_or(Refusal::Because(
            "Cannot rename: this editor cannot move folders, or a file is changing, or is open through a link and unsaved. Save, and run `skillsight rename OLD NEW`",
        ))?;
        self.expect_moves(Some(&edit));
        self.expect_relinks(at.project, &operations);
        self.tell_of_loose(rename::places(workspace, &listed, &operations));
        Ok(edit)
    }

    fn tell_of_loose(&self, places: Vec<(String, String)>) {
        let mut shown: Vec<String> = places.iter().take(MAX_TOLD).map(|(place, _)| place.clone()).collect();
        shown.extend((places.len() > MAX_TOLD).then(|| format!("{} more", places.len() - MAX_TOLD)));

        if !shown.is_empty() {
            let message =
                format!("The old name stays where it may mean something else: {}.", shown.join(", "));
            self.peer.show(lsp::MessageType::INFO, &message);
        }
    }

    /// Editors report the moves in our own edits back to us, and following those would edit twice.
    pub(super) fn expect_moves(&self, edit: Option<&WorkspaceEdit>) {
        let Some(lsp::DocumentChanges::Operations(steps)) =
            edit.and_then(|edit| edit.document_changes.as_ref())
        else {
            return;
        };

        let moves = steps.iter().filter_map(|step| match step {
            lsp::DocumentChangeOperation::Op(lsp::ResourceOp::Rename(rename)) => {
                Some((self.owner_of(&rename.old_uri)?.1, self.owner_of(&rename.new_uri)?.1))
            }
            _ => None,
        });
        self.own_moves.replace(moves.collect());
    }

    pub(super) fn will_rename_files(&self, params: &lsp::RenameFilesParams) -> Option<WorkspaceEdit> {
        let owner = |uri: &str| self.owner_of(&Url::parse(uri).ok()?);
        let (project, _) = owner(&params.files.first()?.old_uri)?;
        let inside =
            |uri: &str| owner(uri).filter(|(owner, _)| std::ptr::eq(*owner, project)).map(|(_, file)| file);
        let mut moves: Vec<Move> =
            params.files.iter().filter_map(|file| inside(&file.old_uri).zip(inside(&file.new_uri))).collect();

        // Each is reported once. After an undo, the user may make the same move by hand.
        let own: Vec<Move> =
            self.own_moves.borrow_mut().extract_if(.., |each| moves.contains(each)).collect();
        moves.retain(|each| !own.contains(each) && !each.0.is_empty());

        for each in &moves {
            let mut steps = rename::links_to_follow(&project.workspace, each);
            if !steps.is_empty() {
                steps.push(Operation::Move { file: each.0.clone(), to: each.1.clone() });
                self.expect_relinks(project, &steps);
            }
        }

        let operations =
            if moves.is_empty() { Vec::new() } else { rename::follow(&project.workspace, &moves) };

        // The protocol has no way to refuse the user's own move.
        if let Some(effect) = relocate::side_effect(&project.workspace, &moves, &operations) {
            self.peer
                .show(lsp::MessageType::WARNING, &format!("Check this move before you commit: {effect}."));
        }
        self.workspace_edit(project, &operations).filter(|_| !operations.is_empty())
    }
}
