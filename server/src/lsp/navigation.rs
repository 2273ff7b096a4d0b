//! Definition, references, links, hover and completion.

use lsp_types::{self as lsp, CompletionItemKind, Location, TextDocumentPositionParams};

use super::at::At;
use super::server::Server;
use ide::completion::{self, Kind};
use ide::symbols::{self, Symbol};
use ide::{Place, hover};
use syntax::parse::markdown;
use syntax::text::Span;

impl Server {
    pub(super) fn symbol_at(&self, params: &TextDocumentPositionParams) -> Option<(At<'_>, Span, Symbol)> {
        let at = self.at(&params.text_document.uri)?;
        let (span, symbol) =
            symbols::at(&at.project.workspace.view(), &at.file, &at.source.text, at.offset(params.position))?;
        Some((at, span, symbol))
    }

    pub(super) fn definition(&self, params: &TextDocumentPositionParams) -> Option<Vec<Location>> {
        let (at, _, symbol) = self.symbol_at(params)?;
        let mut places = symbols::definition(&at.project.workspace.view(), &symbol);
        places.sort();
        places.dedup();
        Some(self.locations(&at, &places))
    }

    pub(super) fn references(&self, params: &lsp::ReferenceParams) -> Option<Vec<Location>> {
        let (at, _, symbol) = self.symbol_at(&params.text_document_position)?;
        Some(self.locations(
            &at,
            &symbols::references(&at.project.workspace, &symbol, params.context.include_declaration),
        ))
    }

    pub(super) fn document_links(&self, params: &lsp::DocumentLinkParams) -> Option<Vec<lsp::DocumentLink>> {
        let at = self.at(&params.text_document.uri)?;
        let view = at.project.workspace.view();
        let mut found = symbols::in_file(&view, &at.file, &at.source.text);
        found.retain(|(_, symbol)| {
            matches!(
                symbol,
                Symbol::Skill(_) | Symbol::Entity(_) | Symbol::File(_) | Symbol::FilingFolder { .. }
            )
        });

        found.sort_by_key(|(span, _)| (span.start(), std::cmp::Reverse(span.end())));
        found.dedup_by(|(next, _), (kept, _)| next.start() < kept.end());
        let link = |(span, symbol): (Span, Symbol)| {
            let place = symbols::definition(&view, &symbol).pop().filter(|place| place.file != at.file)?;
            Some(lsp::DocumentLink {
                range: at.range(span),
                target: at.project.uri(&place.file),
                tooltip: None,
                data: None,
            })
        };
        Some(found.into_iter().filter_map(link).collect())
    }

    pub(super) fn hover(&self, params: &TextDocumentPositionParams) -> Option<lsp::Hover> {
        let found = self.intent_hover(params).or_else(|| {
            let (at, span, symbol) = self.symbol_at(params)?;
            let mut value = hover::describe(&at.project.workspace, &symbol)?;
            if let Symbol::Skill(id) = symbol
                && let Some(audit) = super::audit::of(&at.project.workspace, id)
            {
                value += &super::audit::markdown(&audit);
            }
            Some((at, span, value))
        });
        let verdict = self.at(&params.text_document.uri).and_then(|at| {
            let view = at.project.workspace.view();
            let (span, value) = hover::verdict(&view, &at.file, &at.source.text, at.offset(params.position))?;
            Some((at, span, value))
        });

        let (at, span, value) = match (found, verdict) {
            (Some((at, span, value)), Some((_, _, verdict))) => (at, span, format!("{value}\n\n{verdict}")),
            (found, verdict) => found.or(verdict).or_else(|| self.rivals_hover(params)).or_else(|| {
                let at = self.at(&params.text_document.uri)?;
                let (span, value) = hover::plugin(
                    &at.project.workspace.view(),
                    &at.file,
                    &at.source.text,
                    at.offset(params.position),
                )?;
                Some((at, span, value))
            })?,
        };

        let content = if self.client.shows_markdown {
            lsp::MarkupContent { kind: lsp::MarkupKind::Markdown, value }
        } else {
            lsp::MarkupContent { kind: lsp::MarkupKind::PlainText, value: markdown::plain_text(&value) }
        };
        Some(lsp::Hover { contents: lsp::HoverContents::Markup(content), range: Some(at.range(span)) })
    }

    pub(super) fn completion(&self, params: &lsp::CompletionParams) -> Option<lsp::CompletionList> {
        let trigger = params.context.as_ref().and_then(|it| it.trigger_character.as_ref()?.chars().next());
        let params = &params.text_document_position;
        let at = self.at(&params.text_document.uri)?;
        let offset = at.offset(params.position);
        let found = self.with_tree(&at, |tree| {
            completion::complete(&at.project.workspace, &at.file, at.text(), tree, offset, trigger)
        })?;
        let range = at.range(found.replaces);

        let item = |item: completion::Item| lsp::CompletionItem {
            kind: Some(match item.kind {
                Kind::Key => CompletionItemKind::PROPERTY,
                Kind::Value => CompletionItemKind::VALUE,
                Kind::Skill => CompletionItemKind::MODULE,
                Kind::Command => CompletionItemKind::FUNCTION,
                Kind::File => CompletionItemKind::FILE,
                Kind::Folder => CompletionItemKind::FOLDER,
            }),
            detail: Some(item.detail).filter(|detail| !detail.is_empty()),
            text_edit: Some(
                lsp::TextEdit::new(range, item.insert.unwrap_or_else(|| item.label.clone())).into(),
            ),
            label: item.label,
            ..Default::default()
        };

        Some(lsp::CompletionList {
            is_incomplete: found.is_narrowed,
            items: found.items.into_iter().map(item).collect(),
        })
    }

    fn locations(&self, at: &At, places: &[Place]) -> Vec<Location> {
        places.iter().filter_map(|place| self.location(at.project, &place.file, place.span)).collect()
    }
}
