//! Outline, symbols, folding, selection, formatting, lenses and hints.

use lsp_types::{self as lsp, SymbolKind};
use serde_json::{Value, json};

use super::at::At;
use super::audit;
use super::commands::SHOW_ROUTES;
use super::server::Server;
use analysis::index::FileId;
use analysis::workspace::Workspace;
use ide::outline::{self, Entry, Kind};
use ide::{annotations, format, symbols};
use syntax::text::Span;
use syntax::text::lines::line_end;

impl Server {
    /// As JSON, because the protocol's symbol types have deprecated fields that must be filled in.
    pub(super) fn document_symbols(&self, params: &lsp::DocumentSymbolParams) -> Option<Vec<Value>> {
        let at = self.at(&params.text_document.uri)?;
        let entries = outline::outline(at.document()?.1, at.text());
        Some(if self.client.nests_symbols {
            entries.iter().map(|entry| document_symbol(&at, entry)).collect()
        } else {
            flat_symbols(&at, &params.text_document.uri, &entries, "")
        })
    }

    pub(super) fn workspace_symbols(&self, params: &lsp::WorkspaceSymbolParams) -> Vec<Value> {
        let mut symbols = Vec::new();
        for project in &self.projects {
            let view = project.workspace.view();
            symbols.extend(outline::search(&view, &params.query).into_iter().filter_map(|found| {
                let container: &str = match found.kind {
                    Kind::Skill => view.path(found.skill).parent().parent(),
                    Kind::Entity => view.path(found.file).parent(),
                    _ => view.title(found.skill),
                };
                let location = self.location(project, view.path(found.file), found.span)?;
                Some(json!({ "name": found.name, "kind": symbol_kind(found.kind), "containerName": container, "location": location }))
            }));
        }

        symbols
    }

    pub(super) fn folding_ranges(&self, params: &lsp::FoldingRangeParams) -> Option<Vec<lsp::FoldingRange>> {
        let at = self.at(&params.text_document.uri)?;
        let (_, document) = at.document()?;
        let ranges = self
            .with_tree(&at, |tree| outline::folds(document, at.text(), tree))
            .into_iter()
            .map(|span| at.range(span));

        let fold = |range: lsp::Range| lsp::FoldingRange {
            start_line: range.start.line,
            end_line: range.end.line,
            ..Default::default()
        };
        Some(ranges.filter(|range| range.end.line > range.start.line).map(fold).collect())
    }

    pub(super) fn selection_ranges(
        &self,
        params: &lsp::SelectionRangeParams,
    ) -> Option<Vec<lsp::SelectionRange>> {
        let at = self.at(&params.text_document.uri)?;
        let (_, document) = at.document()?;
        let chain = |position: &lsp::Position| {
            let offset = at.offset(*position);
            let word = symbols::at(&at.project.workspace.view(), &at.file, &at.source.text, offset)
                .map(|(span, _)| span);
            let spans =
                self.with_tree(&at, |tree| outline::selections(document, at.text(), tree, offset, word));
            spans.into_iter().rev().fold(None, |parent: Option<lsp::SelectionRange>, span| {
                Some(lsp::SelectionRange { range: at.range(span), parent: parent.map(Box::new) })
            })
        };
        params.positions.iter().map(chain).collect()
    }

    pub(super) fn formatting(&self, params: &lsp::DocumentFormattingParams) -> Option<Vec<lsp::TextEdit>> {
        let at = self.at(&params.text_document.uri)?;
        at.document().filter(|(_, document)| {
            document.facts.resolver().is_some() && at.file.to_ascii_lowercase().ends_with(".md")
        })?;
        Some(
            format::align_tables(at.text())
                .into_iter()
                .map(|(span, new)| lsp::TextEdit::new(at.range(span), new))
                .collect(),
        )
    }

    pub(super) fn code_lenses(&self, params: &lsp::CodeLensParams) -> Option<Vec<lsp::CodeLens>> {
        let at = self.at(&params.text_document.uri)?;
        let (span, title) = own_note(&at.project.workspace, at.document()?.0)?;
        let command =
            lsp::Command::new(title, SHOW_ROUTES.into(), Some(vec![json!(params.text_document.uri)]));
        Some(vec![lsp::CodeLens { range: at.range(span), command: Some(command), data: None }])
    }

    pub(super) fn inlay_hints(&self, params: &lsp::InlayHintParams) -> Option<Vec<Value>> {
        let at = self.at(&params.text_document.uri)?;
        let (view, (id, _)) = (at.project.workspace.view(), at.document()?);
        let within = Span::new(at.offset(params.range.start), at.offset(params.range.end));

        // An editor with lenses shows the same words in one.
        let own = (!self.client.shows_lenses)
            .then(|| own_note(&at.project.workspace, id))
            .flatten()
            .filter(|(span, _)| span.touches(within));

        let notes = own
            .map(|(span, note)| (line_end(at.text(), span.end()), note))
            .into_iter()
            .chain(annotations::of_routes(&view, id, within));
        Some(notes.map(|(offset, label)| json!({ "position": at.range(Span::at(offset)).start, "label": label, "paddingLeft": true })).collect())
    }
}

fn own_note(workspace: &Workspace, id: FileId) -> Option<(Span, String)> {
    let view = workspace.view();
    let Some((span, note)) = annotations::of_skill(&view, id) else {
        return annotations::of_entity(&view, id);
    };
    let score = audit::of(workspace, id).map(|audit| format!(" · {}", audit::headline(&audit)));
    Some((span, note + &score.unwrap_or_default()))
}

fn document_symbol(at: &At, entry: &Entry) -> Value {
    json!({
        "name": entry.name,
        "detail": entry.detail,
        "kind": symbol_kind(entry.kind),
        "range": at.range(entry.span),
        "selectionRange": at.range(entry.name_span),
        "children": entry.children.iter().map(|child| document_symbol(at, child)).collect::<Vec<_>>(),
    })
}

fn flat_symbols(at: &At, uri: &lsp::Url, entries: &[Entry], container: &str) -> Vec<Value> {
    let mut symbols = Vec::new();
    for entry in entries {
        let location = lsp::Location::new(uri.clone(), at.range(entry.span));
        symbols.push(json!({ "name": entry.name, "kind": symbol_kind(entry.kind), "containerName": container, "location": location }));
        symbols.extend(flat_symbols(at, uri, &entry.children, &entry.name));
    }
    symbols
}

fn symbol_kind(kind: Kind) -> SymbolKind {
    match kind {
        Kind::Skill => SymbolKind::MODULE,
        Kind::Entity => SymbolKind::CLASS,
        Kind::Key => SymbolKind::PROPERTY,
        Kind::Section => SymbolKind::NAMESPACE,
        Kind::Route => SymbolKind::FUNCTION,
        Kind::Trigger => SymbolKind::STRING,
    }
}
