//! "Add … to the resolver": a new route, written the way its neighbours are.

mod data;
mod markdown;
mod placement;
mod target;

use super::edit::Operation;
use super::{Fix, Safety};
use analysis::facts::resolver::{Dialect, Group, Route};
use analysis::facts::triggers::Origin;
use analysis::index::document::Document;
use analysis::index::link::Outcome;
use analysis::index::{FileId, View};
use analysis::workspace::Workspace;
use syntax::text::phrase::normalize;
use syntax::text::{Span, WorkspacePath, counted, excerpt, one_line, pattern};

const MAX_TRIGGERS: usize = 6;

/// What the new route says.
struct Entry<'a> {
    skill: &'a Document,
    /// Empty if the skill has none; then `summary` stands in.
    triggers: Vec<String>,
    summary: String,
}

/// Where the new route goes, and the route that it imitates.
struct Place<'a> {
    view: &'a View<'a>,
    resolver: &'a Document,
    text: &'a str,
    group: &'a Group,
    /// With the outcomes of its targets. An empty table has none.
    model: Option<(&'a Route, &'a [Outcome])>,
}

pub fn add(workspace: &Workspace, skill: FileId) -> Option<Fix> {
    add_with_triggers(workspace, skill, &[])
}

/// With no `triggers`, the route takes the skill's own.
pub fn add_with_triggers(workspace: &Workspace, skill: FileId, triggers: &[String]) -> Option<Fix> {
    let view = workspace.view();
    let mut entry = Entry::of(&view, skill)?;
    if !triggers.is_empty() {
        entry.triggers = triggers.to_vec();
    }

    let Some((id, group, model)) = placement::choose(&view, skill) else {
        return add_section(workspace, skill, &entry);
    };

    let resolver = view.document(id)?;
    let source = workspace.source(&resolver.path)?;
    let place = Place { view: &view, resolver, text: &source.text, group, model };
    let (span, text) = match group.dialect {
        Dialect::YamlList | Dialect::YamlMap | Dialect::SkillRules => data::write(&place, &entry),
        _ => markdown::write(&place, &entry),
    }?;

    let section = if group.heading.is_empty() {
        String::new()
    } else {
        format!(" under \"{}\"", excerpt(&group.heading))
    };

    Some(Fix {
        title: format!("Add {} to the resolver{section}", entry.skill.folder_name),
        safety: Safety::Unsafe,
        operations: vec![Operation::edit(&resolver.path, &source.text, span, &text)],
    })
}

/// A first resolver, for a catalog that has none: a row for each skill that an agent may pick.
pub fn create_resolver(workspace: &Workspace, catalog: &WorkspacePath) -> Option<Fix> {
    let view = workspace.view();
    let file = catalog.child("RESOLVER.md");
    if !view.resolvers_of(catalog).is_empty()
        || workspace.is_taken(&file)
        || workspace.disk().real_path(&file).is_none()
    {
        return None;
    }

    let listed =
        view.members(catalog).filter(|&id| view.skill(id).is_some_and(|(_, skill)| !skill.is_unlisted()));
    let entries: Vec<Entry> = listed.filter_map(|id| Entry::of(&view, id)).collect();
    let text = format!(
        "# Resolver\n\nMatch the request to a row, then read that skill before acting.\n\n{}\n",
        markdown::new_table(&entries, catalog)
    );

    let title = format!("Create a resolver for {}", counted(entries.len(), "skill"));
    Some(Fix::new(title, Safety::Manual, vec![Operation::Create { file, text }]))
}

/// For a resolver with no table or list that the skill belongs in.
fn add_section(workspace: &Workspace, skill: FileId, entry: &Entry) -> Option<Fix> {
    let view = workspace.view();
    let mut resolvers =
        view.resolvers_of(view.catalog_of(skill)).into_iter().filter_map(|id| view.document(id));
    let resolver = resolvers.find(|resolver| !resolver.is_outside() && resolver.path.ends_with(".md"))?;
    let text = &workspace.source(&resolver.path)?.text;
    let section =
        format!("\n\n## Skills\n\n{}", markdown::new_table(std::slice::from_ref(entry), resolver.folder()));

    Some(Fix {
        title: format!("Add {} to the resolver, in a new section", entry.skill.folder_name),
        safety: Safety::Unsafe,
        operations: vec![Operation::edit(&resolver.path, text, Span::at(text.trim_end().len()), &section)],
    })
}

impl<'a> Entry<'a> {
    fn of(view: &View<'a>, id: FileId) -> Option<Entry<'a>> {
        let (document, skill) = view.skill(id)?;
        let mut entry = Entry {
            skill: document,
            triggers: Vec::new(),
            summary: document.folder_name.replace(['-', '_'], " "),
        };
        if document.is_outside() {
            return Some(entry);
        }

        // A hint that another skill has too would become an overlap once it stood in a row.
        let is_free =
            |normal: &str| view.with_trigger(document.catalog(), normal).all(|(owner, _)| owner == id);
        let usable =
            skill.triggers.iter().filter(|trigger| !trigger.origin.is_loose() || is_free(&trigger.normal));
        let has_firm = skill.triggers.first().is_some_and(|first| !first.origin.is_loose());

        let usable = usable.filter(|trigger| !(has_firm && trigger.origin.is_loose()));
        let requests =
            usable.filter(|trigger| trigger.origin != Origin::Description || trigger.normal.contains(' '));
        entry.triggers = requests.take(MAX_TRIGGERS).map(|trigger| one_line(&trigger.text)).collect();
        entry.triggers.dedup();

        if !skill.description().is_empty() {
            entry.summary = first_sentence(&one_line(skill.description()));
        }

        if !is_free(&normalize(&entry.summary)) {
            entry.summary += &format!(" ({})", document.folder_name);
        }
        Some(entry)
    }

    fn phrases(&self) -> &[String] {
        if self.triggers.is_empty() { std::slice::from_ref(&self.summary) } else { &self.triggers }
    }
}

fn first_sentence(description: &str) -> String {
    const LIMIT: usize = 160;
    let end =
        pattern!(r"(?:\w{2}|\W)[.!?](?: |$)|。").find(description).map_or(description.len(), |end| end.end());
    let sentence = description[..end].trim_end_matches(['.', '。', ' ']);

    match sentence.char_indices().nth(LIMIT) {
        Some((cut, _)) => {
            sentence[..sentence[..cut].rfind(' ').unwrap_or(cut)].trim_end_matches([',', ';']).to_owned()
        }
        None => sentence.to_owned(),
    }
}
