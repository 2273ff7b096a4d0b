//! A file's structure: its outline, what folds, and what a selection grows through.

use rustc_hash::FxHashSet;

use super::entities;
use analysis::facts::resolver::Evidence;
use analysis::index::document::Document;
use analysis::index::{FileId, View};
use syntax::parse::tree::BlockTree;
use syntax::parse::{frontmatter, markdown};
use syntax::text::lines::line_start;
use syntax::text::phrase::normalize;
use syntax::text::{Span, excerpt};

const MAX_MATCHES: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Skill,
    Entity,
    Key,
    Section,
    Route,
    Trigger,
}

pub struct Entry {
    pub kind: Kind,
    pub name: String,
    pub detail: String,
    pub span: Span,
    pub name_span: Span,
    pub children: Vec<Entry>,
}

pub fn outline(document: &Document, text: &str) -> Vec<Entry> {
    let entry = |kind, name: &str, detail: &str, span, name_span| Entry {
        kind,
        name: excerpt(name),
        detail: excerpt(detail),
        span,
        name_span,
        children: Vec::new(),
    };

    let mut flat: Vec<Entry> = sections(document, text)
        .into_iter()
        .map(|(span, title)| entry(Kind::Section, title.slice(text), "", span, title))
        .collect();

    if let Some(frontmatter) =
        frontmatter_of(document).filter(|it| !it.fields.is_empty() && it.span.end() > 0)
    {
        let name = match document.skill() {
            Some(_) => &document.folder_name,
            None => frontmatter.text("name").unwrap_or(document.path.file_name()),
        };
        flat.push(entry(Kind::Skill, name, "frontmatter", Span::new(0, frontmatter.span.end()), Span::at(0)));
        for field in &frontmatter.fields {
            let span = Span::new(field.key_span.start(), field.value.span.end().max(field.key_span.end()));
            flat.push(entry(Kind::Key, &field.key, field.value.text().unwrap_or(""), span, field.key_span));
        }
    }

    for route in document.facts.resolver().into_iter().flat_map(|resolver| &resolver.routes) {
        let triggers: Vec<&str> = route.triggers.iter().map(|trigger| &*trigger.text).collect();
        let target =
            route.targets.first().filter(|target| !target.is_aside && target.evidence != Evidence::Doubtful);
        flat.extend(
            target.map(|target| {
                entry(Kind::Route, target.name(), &triggers.join(", "), route.span, target.span)
            }),
        );
    }

    flat.retain(|entry| !entry.name.is_empty());
    flat.sort_by_key(|entry| (entry.span.start(), std::cmp::Reverse(entry.span.end())));
    let mut top = Vec::new();
    flat.into_iter().for_each(|entry| nest(&mut top, entry));
    top
}

fn frontmatter_of(document: &Document) -> Option<&frontmatter::Frontmatter> {
    document.skill().map(|skill| &skill.frontmatter).or(document.facts.page())
}

fn nest(siblings: &mut Vec<Entry>, entry: Entry) {
    match siblings.last_mut().filter(|last| entry.span.end() <= last.span.end()) {
        Some(outer) => nest(&mut outer.children, entry),
        None => siblings.push(entry),
    }
}

/// Each heading's section and title. They come from the facts' parser, as the block tree loses a
/// heading that follows a half-typed row.
fn sections(document: &Document, text: &str) -> Vec<(Span, Span)> {
    if !document.path.to_ascii_lowercase().ends_with(".md") {
        return Vec::new();
    }

    let head = frontmatter::parse(text);
    let headings = markdown::scan(text, if head.absence.is_none() { head.body_start } else { 0 }).headings;
    let mut ends = [text.len(); 7];
    let mut sections = Vec::new();

    for heading in headings.iter().rev() {
        let start = line_start(text, heading.title.start());
        sections.push((Span::new(start, text[..ends[heading.level]].trim_end().len()), heading.title));
        ends[heading.level..].fill(start);
    }
    sections
}

pub fn folds(document: &Document, text: &str, tree: &BlockTree) -> Vec<Span> {
    let blocks = tree.blocks().into_iter().map(|(_, span)| trimmed(span, text));
    let mut folds: Vec<Span> =
        sections(document, text).into_iter().map(|(span, _)| span).chain(blocks).collect();
    folds.sort_unstable();
    folds.dedup();
    folds
}

/// From the innermost out, each holding the one before.
pub fn selections(
    document: &Document,
    text: &str,
    tree: &BlockTree,
    offset: usize,
    word: Option<Span>,
) -> Vec<Span> {
    let blocks = tree.around(offset).into_iter().map(|(_, span)| trimmed(span, text));
    let fields = frontmatter_of(document).into_iter().flat_map(|frontmatter| &frontmatter.fields);
    let keys = fields
        .flat_map(|field| [field.value.span, Span::new(field.key_span.start(), field.value.span.end())]);
    let mut spans: Vec<Span> =
        word.into_iter().chain(keys).chain(blocks).chain([Span::new(0, text.len())]).collect();

    spans.retain(|span| span.touches(Span::at(offset)));
    spans.sort_by_key(|span| span.range().len());
    spans.dedup_by(|outer, inner| {
        outer == inner || outer.start() > inner.start() || outer.end() < inner.end()
    });
    spans
}

fn trimmed(span: Span, text: &str) -> Span {
    let end = text.floor_char_boundary(span.end());
    Span::new(span.start().min(end), text[..end].trim_end().len())
}

pub struct Match {
    pub kind: Kind,
    pub name: String,
    pub skill: FileId,
    pub file: FileId,
    pub span: Span,
}

/// The skills, subagents, commands and triggers that hold every word of the query.
pub fn search(view: &View, query: &str) -> Vec<Match> {
    let query = normalize(query);
    let matches = |normal: &str| query.split(' ').all(|word| normal.contains(word));
    let skills =
        || view.skills().filter(|&id| view.copies(id)[0] == id).filter_map(|id| Some((id, view.skill(id)?)));
    let named = skills().filter(|(_, (document, _))| document.names().any(|name| matches(&normalize(name))));
    let named = named.map(|(id, (document, skill))| Match {
        kind: Kind::Skill,
        name: document.folder_name.to_string(),
        skill: id,
        file: id,
        span: skill.anchor,
    });

    let entities =
        entities::distinct(view).into_iter().filter(|entity| matches(&normalize(&entity.called())));
    let entities = entities.map(|entity| Match {
        kind: Kind::Entity,
        name: excerpt(&entities::title(&entity)),
        skill: entity.id,
        file: entity.id,
        span: entities::anchor(&entity),
    });

    let triggered = skills()
        .filter(|(_, (document, _))| !query.is_empty() && !document.is_outside())
        .flat_map(|(id, _)| {
            let mut triggers = view.triggers().of(id);
            let mut seen = FxHashSet::default();
            triggers.retain(|(_, trigger)| matches(&trigger.normal) && seen.insert(&trigger.normal));
            triggers.into_iter().map(move |(file, trigger)| Match {
                kind: Kind::Trigger,
                name: excerpt(&trigger.text),
                skill: id,
                file,
                span: trigger.span,
            })
        });
    named.chain(entities).chain(triggered).take(MAX_MATCHES).collect()
}
