//! What an editor and the report show of a subagent or a command.

use analysis::facts::fields::{self, Key};
use analysis::index::entities::{Entity, EntityKind};
use analysis::index::{FileId, View};
use syntax::text::{Span, one_line, secrets};

/// Each once, however many hosts or links have it, by kind and then by name.
pub fn distinct<'a>(view: &View<'a>) -> Vec<Entity<'a>> {
    let entities = view.entities();
    let is_first = |&id: &FileId| entities.twins(id).iter().all(|&twin| view.path(twin) >= view.path(id));

    let mut all: Vec<Entity> = entities.all().filter(is_first).filter_map(|id| entities.of(id)).collect();
    all.sort_by_cached_key(|entity| (entity.kind, entity.called(), view.path(entity.id)));
    all
}

/// As a person writes it: `deck:pilot` or `/deck:moor`.
pub fn title(entity: &Entity) -> String {
    match entity.kind {
        EntityKind::Subagent => entity.called(),
        EntityKind::Command => format!("/{}", entity.called()),
    }
}

/// Where it is defined: its `name`, or else the start of its file.
pub fn anchor(entity: &Entity) -> Span {
    entity.name_span.unwrap_or(Span::at(0))
}

/// Empty for a file outside the root, which may not be quoted.
pub fn description(view: &View, entity: &Entity) -> String {
    let may_quote = view.document(entity.id).is_some_and(|document| !document.is_outside());
    one_line(&secrets::without_keys(
        entity.frontmatter.text("description").filter(|_| may_quote).unwrap_or(""),
    ))
}

/// The keys that its host reads, where they are known.
pub fn keys(entity: &Entity) -> &'static [Key] {
    match entity.kind {
        _ if entity.host.id != "claude-code" => &[],
        EntityKind::Subagent => fields::SUBAGENT_KEYS,
        EntityKind::Command => fields::KEYS,
    }
}
