//! "Add … to the resolver": a new route, written the way its neighbours are.

mod data;
pub(super) mod entry;
pub(super) mod markdown;
mod placement;
pub mod planned;
mod target;
pub(super) mod vocabulary;

use rustc_hash::FxHashMap;

use super::edit::Operation;
use super::offer::{Offer, Rest};
use super::{Fix, Safety};
use analysis::cues;
use analysis::facts::resolver::{Dialect, Group, Route};

use analysis::index::document::Document;
use analysis::index::link::Outcome;
use analysis::index::{FileId, View};
use analysis::workspace::Workspace;
use entry::Entry;
use markdown::Tables;
use placement::Placement;
use syntax::text::phrase::normalize;
use syntax::text::{Span, WorkspacePath, counted, excerpt};

/// Where the new route goes, and the route that it imitates.
struct Place<'a> {
    view: &'a View<'a>,
    resolver: &'a Document,
    text: &'a str,
    tables: &'a Tables<'a>,
    group: &'a Group,
    /// With the outcomes of its targets. An empty table has none.
    model: Option<(&'a Route, &'a [Outcome])>,
    /// How many other new routes go into the group before this one.
    rank: u32,
}

/// Whether a skill has words of its own that suit its resolver.
pub fn has_words(view: &View, skill: FileId) -> bool {
    Entry::of(view, skill).is_some_and(|mut entry| entry.find_words(view, skill))
}

/// The phrases that its route would take from its description, normalized.
pub(super) fn borrowed_words(view: &View, skill: FileId) -> Vec<String> {
    let Some(mut entry) = Entry::of(view, skill).filter(|_| !view.triggers().has_firm(skill)) else {
        return Vec::new();
    };

    entry.find_words(view, skill);
    entry.phrases().iter().map(|phrase| normalize(phrase)).collect()
}

/// Where the skill has no such words, the route gets a placeholder and is left for its author to finish.
pub fn for_orphan(workspace: &Workspace, skill: FileId) -> Option<Fix> {
    let view = workspace.view();
    let mut entry = Entry::of(&view, skill)?;
    if entry.find_words(&view, skill) {
        return write(workspace, skill, &entry, None);
    }

    let placeholder = format!("a request for {}", entry.skill.folder_name);
    entry.triggers.push(placeholder.clone());
    Some(Fix {
        safety: Safety::Manual,
        placeholder: Some(placeholder),
        ..write(workspace, skill, &entry, None)?
    })
}

/// The routes of those skills that have words of their own, in order.
pub(super) fn for_orphans(workspace: &Workspace, skills: impl Iterator<Item = FileId>) -> Vec<Fix> {
    let view = workspace.view();
    let worded = skills.filter_map(|skill| {
        let mut entry = Entry::of(&view, skill)?;
        entry.find_words(&view, skill).then_some((skill, entry))
    });

    let worded: Vec<_> = worded.collect();
    write_all(workspace, &Vec::from_iter(worded.iter().map(|(skill, entry)| (*skill, entry))), None)
}

/// For a skill that is being added, and must not start out unrouted. With no `triggers`, the route takes the
/// skill's own words, or at worst the start of its description.
pub fn add(workspace: &Workspace, skill: FileId, triggers: &[String]) -> Option<Fix> {
    write(workspace, skill, &entry_with(&workspace.view(), skill, triggers)?, None)
}

/// Like `add`, but among the always-on routes. Where there are none, `heading` starts a section for them.
pub fn add_always_on(
    workspace: &Workspace,
    skill: FileId,
    triggers: &[String],
    heading: &str,
) -> Option<Fix> {
    // The words may have been in a heading further up, and markup could change how the rest is read.
    let is_fit = cues::routes::ALWAYS_ON.is_match(heading)
        && !cues::absence::IN_TITLE.is_match(heading)
        && !heading.contains(|c: char| c.is_control() || c == '<' || c == '`');
    let heading = if is_fit { heading } else { "Always-on" };
    write(workspace, skill, &entry_with(&workspace.view(), skill, triggers)?, Some(heading))
}

fn entry_with<'a>(view: &View<'a>, skill: FileId, triggers: &[String]) -> Option<Entry<'a>> {
    let mut entry = Entry::of(view, skill)?;
    if triggers.is_empty() {
        entry.find_words(view, skill);
    } else {
        entry.triggers = triggers.to_vec();
    }
    Some(entry)
}

fn write(workspace: &Workspace, skill: FileId, entry: &Entry, always_on: Option<&str>) -> Option<Fix> {
    write_all(workspace, &[(skill, entry)], always_on).pop()
}

/// Each catalog's groups are weighed once, and each resolver is parsed once, however many routes they get.
fn write_all(workspace: &Workspace, entries: &[(FileId, &Entry)], always_on: Option<&str>) -> Vec<Fix> {
    let view = workspace.view();
    let mut placements = FxHashMap::default();
    let mut by_resolver: FxHashMap<FileId, Vec<_>> = FxHashMap::default();
    let mut fixes = Vec::from_iter(entries.iter().map(|_| None));

    for (at, &(skill, entry)) in entries.iter().enumerate() {
        // No route can name such a path.
        if entry.skill.path.contains(['\n', '\r']) {
            continue;
        }

        let catalog = view.catalog_of(skill);
        let placement =
            placements.entry(catalog).or_insert_with(|| Placement::new(&view, catalog, always_on.is_some()));
        match placement.choose(&view, skill) {
            Some((id, group, model)) => by_resolver.entry(id).or_default().push((at, group, model)),
            None => fixes[at] = add_section(workspace, skill, entry, always_on.unwrap_or("Skills")),
        }
    }

    for (id, chosen) in by_resolver {
        let Some(resolver) = view.document(id) else { continue };
        let Some(source) = workspace.source(&resolver.path) else { continue };
        let prose = syntax::parse::markdown::scan(&source.text, 0).prose(&source.text, 0);
        let tables = Tables::of(&prose);

        let mut counts = FxHashMap::<Span, u32>::default();
        for (at, group, model) in chosen {
            let count = counts.entry(group.span).or_default();
            let place = Place {
                view: &view,
                resolver,
                text: &source.text,
                tables: &tables,
                group,
                model,
                rank: *count,
            };

            fixes[at] = write_at(&place, entries[at].1);
            *count += u32::from(fixes[at].is_some());
        }
    }

    fixes.into_iter().flatten().collect()
}

fn write_at(place: &Place, entry: &Entry) -> Option<Fix> {
    let Place { resolver, group, model, .. } = *place;
    let (span, text) = match group.dialect {
        Dialect::YamlList | Dialect::YamlMap | Dialect::SkillRules => data::write(place, entry),
        _ => markdown::write(place, entry),
    }?;

    let section = if group.heading.is_empty() {
        String::new()
    } else {
        format!(" under \"{}\"", excerpt(&group.heading))
    };

    let title = format!("Add {} to the resolver{section}", entry.skill.folder_name);
    let edit = Operation::edit(&resolver.path, place.text, span, &text);

    // The first entry of a list depends on there being none before it.
    let stacks = span.range().is_empty() && (model.is_some() || group.dialect == Dialect::Table);
    Some(Fix { stacks, ..Fix::new(title, Safety::Unsafe, vec![edit]) })
}

/// A first resolver, for a catalog that has none: a row for each skill that an agent may pick.
pub fn create_resolver(workspace: &Workspace, catalog: &WorkspacePath) -> Option<Offer> {
    let view = workspace.view();
    let file = catalog.child("RESOLVER.md");
    let count = pickable(&view, catalog).count();
    if count == 0
        || !view.routes().resolvers_of(catalog).is_empty()
        || workspace.is_taken(&file)
        || workspace.disk().real_path(&file).is_none()
    {
        return None;
    }

    let title = format!("Create a resolver for {}", counted(count, "skill"));
    Some(Offer::later(title, Safety::Manual, Rest::NewResolver(catalog.into())))
}

fn pickable(view: &View, catalog: &WorkspacePath) -> impl Iterator<Item = FileId> {
    view.members(catalog).filter(|&id| view.skill(id).is_some_and(|(_, skill)| !skill.is_unlisted()))
}

pub(super) fn new_resolver(workspace: &Workspace, catalog: &WorkspacePath) -> Operation {
    let view = workspace.view();
    let entries: Vec<Entry> = pickable(&view, catalog).filter_map(|id| Entry::of(&view, id)).collect();
    let text = format!(
        "# Resolver\n\nMatch the request to a row, then read that skill before acting.\n\n{}\n",
        markdown::new_table(&entries, catalog)
    );

    Operation::Create { file: catalog.child("RESOLVER.md"), text }
}

/// For a resolver with no table or list that the skill belongs in.
fn add_section(workspace: &Workspace, skill: FileId, entry: &Entry, heading: &str) -> Option<Fix> {
    let view = workspace.view();
    let mut resolvers =
        view.routes().resolvers_of(view.catalog_of(skill)).into_iter().filter_map(|id| view.document(id));
    let resolver = resolvers.find(|resolver| !resolver.is_outside() && resolver.path.ends_with(".md"))?;
    let text = &workspace.source(&resolver.path)?.text;
    let section = format!(
        "\n\n## {heading}\n\n{}",
        markdown::new_table(std::slice::from_ref(entry), resolver.folder())
    );

    let title = format!("Add {} to the resolver, in a new section", entry.skill.folder_name);
    let edit = Operation::edit(&resolver.path, text, Span::at(text.trim_end().len()), &section);
    Some(Fix::new(title, Safety::Unsafe, vec![edit]))
}
