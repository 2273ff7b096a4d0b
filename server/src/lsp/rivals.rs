//! The rivals of the skill whose description the cursor is in.

use lsp_types::TextDocumentPositionParams;

use super::at::At;
use super::server::Server;
use analysis::index::FileId;
use analysis::routing::answer::scope_around;
use analysis::routing::rivals::{self, Pair};
use ide::hover;
use syntax::text::Span;

const MAX_ACTIONS: usize = 3;

impl Server {
    pub(super) fn rivals_hover(&self, params: &TextDocumentPositionParams) -> Option<(At<'_>, Span, String)> {
        let at = self.at(&params.text_document.uri)?;
        let (id, span, pairs) = rivals_at(&at, Span::at(at.offset(params.position)))?;
        let page = hover::rivals(&at.project.workspace, id, &pairs)?;
        Some((at, span, page))
    }
}

/// The few that get code actions.
pub(super) fn closest(at: &At, lines: Span) -> Vec<Pair> {
    rivals_at(at, lines).into_iter().flat_map(|(.., pairs)| pairs).take(MAX_ACTIONS).collect()
}

/// With the description's span.
fn rivals_at(at: &At, place: Span) -> Option<(FileId, Span, Vec<Pair>)> {
    let (id, document) = at.document()?;
    let span = document.skill()?.frontmatter.get("description")?.span;

    let workspace = &at.project.workspace;
    let find = || rivals::of_some(workspace.index(), &scope_around(&workspace.view(), id), &[id]);
    span.touches(place).then(|| (id, span, find()))
}
