//! Completion. The text at the cursor is usually half typed, so each case goes by the line so far,
//! with the block tree to say what the line is in.

mod body;
mod commands;
mod data;
mod keys;
mod project;
mod routes;

use crate::entities;
use analysis::facts::references::expects_a_subagent;
use analysis::hosts::claude_code;
use analysis::index::document::Document;
use analysis::index::entities::{Entity, EntityKind};
use analysis::index::{FileId, View, catalog};
use analysis::rules;
use analysis::settings;
use analysis::workspace::Workspace;
use syntax::parse::tree::{Block, BlockTree};
use syntax::text::lines::line_start;
use syntax::text::phrase::is_unspaced;
use syntax::text::{Span, WorkspacePath, excerpt, path, pattern};

const MAX_ITEMS: usize = 300;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Key,
    Value,
    Skill,
    /// A project's task, or a script's subcommand.
    Command,
    File,
    Folder,
}

#[derive(Debug)]
pub struct Item {
    pub kind: Kind,
    pub label: String,
    pub detail: String,
    /// If more than the label is to be written.
    pub insert: Option<String>,
}

#[derive(Debug)]
pub struct Completions {
    /// The word at the cursor, which an item replaces.
    pub replaces: Span,
    pub items: Vec<Item>,
    /// A long list is cut down to what matches, so the editor must ask again as typing goes on.
    pub is_narrowed: bool,
}

struct Cursor<'a> {
    workspace: &'a Workspace,
    view: &'a View<'a>,
    indexed: Option<(FileId, &'a Document)>,
    file: &'a WorkspacePath,
    text: &'a str,
    offset: usize,
    /// The line, up to the cursor.
    line: &'a str,
    blocks: Vec<Block>,
    trigger: Option<char>,
}

/// `trigger` is the character whose typing made the editor ask, if the user did not.
pub fn complete(
    workspace: &Workspace,
    file: &WorkspacePath,
    text: &str,
    tree: &BlockTree,
    offset: usize,
    trigger: Option<char>,
) -> Option<Completions> {
    let view = workspace.view();
    let indexed = view.document_at(file).and_then(|id| Some((id, view.document(id)?)));
    let blocks = tree.around(offset.saturating_sub(1)).into_iter().map(|(block, _)| block).collect();
    let cursor = Cursor {
        workspace,
        view: &view,
        indexed,
        file,
        text,
        offset,
        line: &text[line_start(text, offset)..offset],
        blocks,
        trigger,
    };

    let is_markdown = file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("md"));
    let is_prompt =
        indexed.is_some_and(|(_, document)| document.skill().is_some()) || cursor.entity().is_some();
    let command_words = commands::complete(&cursor);
    let mut found = match indexed {
        // Prose is full of these two, so they open a menu only in a command.
        _ if command_words.is_some() || matches!(trigger, Some(' ' | '-')) => command_words,
        _ if pattern!(r"skillsight: *ignore(?:-file)?\[[^\]]*$").is_match(cursor.line) => {
            Some(cursor.offer(cursor.word(), rule_ids()))
        }
        _ if file == settings::FILE => data::in_settings(&cursor),
        _ if !is_markdown => data::in_data(&cursor),
        Some(_) if expects_a_subagent(cursor.line, true) => {
            let typed = cursor.trailing(|c| c.is_alphanumeric() || "-_:".contains(c));
            let typed =
                typed.strip_prefix("agent:").or(typed.strip_prefix("subagent_type:")).unwrap_or(typed);
            let built_in = Item::values(claude_code::SUBAGENTS.iter().copied());
            Some(cursor.offer(typed, cursor.entity_names(EntityKind::Subagent).into_iter().chain(built_in)))
        }
        _ if is_prompt && keys::is_in_frontmatter(&cursor) => keys::complete(&cursor),
        _ if is_prompt => joined(body::complete(&cursor), project::complete(&cursor)),
        Some((_, document)) if document.facts.resolver().is_some() => routes::complete(&cursor),
        _ => project::complete(&cursor),
    }?;

    found.is_narrowed = found.items.len() > MAX_ITEMS;
    if found.is_narrowed {
        let typed = path::file_name(&text[found.replaces.start()..offset]).to_lowercase();
        found.items.retain(|item| item.label.to_lowercase().contains(&typed));
        found.items.truncate(MAX_ITEMS);
    }
    Some(found)
}

fn joined(own: Option<Completions>, projects: Option<Completions>) -> Option<Completions> {
    match (own, projects) {
        (Some(mut own), Some(mut projects)) if own.replaces == projects.replaces => {
            projects.items.retain(|item| own.items.iter().all(|it| it.label != item.label));
            own.items.append(&mut projects.items);
            Some(own)
        }
        (own, projects) => projects.or(own),
    }
}

impl<'a> Cursor<'a> {
    /// Whether a code span is open on the line. A fence opens none.
    fn is_in_a_span(&self) -> bool {
        self.line.matches('`').count() % 2 == 1 && !self.line.contains("```")
    }

    fn is_in_code(&self) -> bool {
        self.is_in_a_span() || self.blocks.contains(&Block::Code)
    }

    /// The name being typed.
    fn word(&self) -> &'a str {
        self.trailing(|c| c.is_alphanumeric() || "-_".contains(c))
    }

    /// The name or path being typed.
    fn path(&self) -> &'a str {
        self.trailing(|c| c.is_alphanumeric() || "-_./".contains(c))
    }

    fn trailing(&self, is_part: impl Fn(char) -> bool) -> &'a str {
        let typed = &self.line[self.line.trim_end_matches(is_part).len()..];
        // Chinese and Japanese put no space before a Latin name.
        Some(typed.trim_start_matches(is_unspaced)).filter(|latin| !latin.is_empty()).unwrap_or(typed)
    }

    /// The lane being typed, which may be several words.
    fn lane(&self) -> &'a str {
        let typed = self.trailing(|c| !"[,|:`\"'".contains(c)).trim_start();
        typed.strip_prefix("- ").unwrap_or(typed).trim_start_matches(['-', ' '])
    }

    /// The rest of the name or path that the cursor is in the middle of.
    fn rest(&self, typed: &str) -> &'a str {
        let is_path = typed.contains(['/', '.']) || self.before(typed).ends_with(['(', '`']);
        let is_part = |c: char| {
            (c.is_alphanumeric() && !is_unspaced(c)) || "-_".contains(c) || (is_path && "./".contains(c))
        };
        let after = &self.text[self.offset..];
        after[..after.len() - after.trim_start_matches(|c| !typed.is_empty() && is_part(c)).len()]
            .trim_end_matches('.')
    }

    /// The line before what is being typed.
    fn before(&self, typed: &str) -> &'a str {
        &self.line[..self.line.len() - typed.len()]
    }

    fn offer(&self, typed: &str, items: impl IntoIterator<Item = Item>) -> Completions {
        Completions {
            replaces: Span::new(self.offset - typed.len(), self.offset + self.rest(typed).len()),
            items: items.into_iter().collect(),
            is_narrowed: false,
        }
    }

    fn catalog(&self) -> &'a WorkspacePath {
        catalog::around(self.file.parent())
    }

    /// The skills that this file is about: its catalog's, those it governs, or else all.
    fn skills(&self) -> Vec<&'a Document> {
        let view = self.view;
        let governed =
            self.indexed.and_then(|(id, _)| view.routes().links(id)).map_or(&[][..], |links| &links.governs);
        let mut skills: Vec<FileId> = governed.iter().flat_map(|catalog| view.members(catalog)).collect();

        if skills.is_empty() {
            skills.extend(view.members(self.catalog()));
        }

        if skills.is_empty() {
            skills.extend(view.skills().filter(|&id| view.copies(id)[0] == id));
        }

        skills
            .into_iter()
            .filter_map(|id| view.document(id))
            .filter(|skill| *skill.path != *self.file)
            .collect()
    }

    fn skill_names(&self) -> Vec<Item> {
        let item = |skill: &Document| {
            let item = Item::skill(skill, skill.folder_name.to_string());
            match self.view.document_at(&skill.path).map(|id| self.view.title(id)) {
                Some(folder) if folder != item.label => {
                    Item { detail: excerpt(&format!("{folder}: {}", item.detail)), ..item }
                }
                _ => item,
            }
        };
        self.skills().into_iter().map(item).collect()
    }

    /// The subagent or command that this file is.
    fn entity(&self) -> Option<Entity<'a>> {
        self.view.entities().of(self.indexed?.0)
    }

    /// The others of a kind, as their host calls them.
    fn entity_names(&self, kind: EntityKind) -> Vec<Item> {
        let mut all = entities::distinct(self.view);
        all.retain(|entity| entity.kind == kind && self.view.path(entity.id) != self.file);
        all.iter()
            .map(|it| Item::new(Kind::Skill, &it.called(), &entities::description(self.view, it)))
            .collect()
    }

    /// Each lane of the catalog once, with an owner.
    fn lanes(&self) -> Vec<Item> {
        let claims = self.view.members(self.catalog()).flat_map(|id| self.view.lanes().of(id));
        let mut claims: Vec<_> = claims
            .filter(|claim| {
                !(self.view.path(claim.file) == self.file && claim.lane.span.touches(Span::at(self.offset)))
            })
            .collect();

        claims.sort_by_key(|claim| &claim.lane.normal);
        claims.dedup_by_key(|claim| &claim.lane.normal);
        claims
            .into_iter()
            .map(|claim| {
                Item::new(
                    Kind::Value,
                    &claim.lane.text,
                    &format!("owned by {}", self.view.title(claim.owner)),
                )
            })
            .collect()
    }
}

impl Item {
    fn new(kind: Kind, label: &str, detail: &str) -> Item {
        Item { kind, label: label.into(), detail: excerpt(detail), insert: None }
    }

    fn skill(skill: &Document, label: String) -> Item {
        Item::new(
            Kind::Skill,
            &label,
            skill.skill().filter(|_| !skill.is_outside()).map_or("", |skill| skill.description()),
        )
    }

    fn values<'a>(values: impl IntoIterator<Item = &'a str>) -> Vec<Item> {
        values.into_iter().map(|value| Item::new(Kind::Value, value, "")).collect()
    }
}

fn rule_ids() -> Vec<Item> {
    rules::ALL.iter().map(|rule| Item::new(Kind::Value, rule.id.name(), rule.summary)).collect()
}
