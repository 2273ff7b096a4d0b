//! Frontmatter keys and their values.

use std::collections::BTreeSet;

use super::{Completions, Cursor, Item, Kind};
use crate::entities;
use analysis::facts::fields::{self, Shape};
use analysis::facts::references::takes_skills;
use analysis::hosts::claude_code;
use analysis::index::agents::misspelt_as;
use syntax::parse::tree::Block;
use syntax::text::lines::{line_end, lines};
use syntax::text::{pattern, without_bom};

/// The tree knows a closed block; one being typed has only its first fence.
pub(super) fn is_in_frontmatter(cursor: &Cursor) -> bool {
    let above = without_bom(&cursor.text[..cursor.offset - cursor.line.len()]);
    let mut above = lines(above).map(str::trim_end);
    let is_open = above.next() == Some("---") && above.all(|line| line != "---");
    is_open && (cursor.blocks.contains(&Block::Frontmatter) || !cursor.text[..cursor.offset].contains("\n# "))
}

pub(super) fn complete(cursor: &Cursor) -> Option<Completions> {
    let (_, document) = cursor.indexed?;
    let (frontmatter, known, name) = match cursor.entity() {
        Some(entity) => {
            (entity.frontmatter, entities::keys(&entity), cursor.file.file_name().trim_end_matches(".md"))
        }
        None => (&document.skill()?.frontmatter, fields::KEYS, &*document.folder_name),
    };
    let word = cursor.word();

    if word.len() == cursor.line.len() && !word.starts_with('-') {
        let has_colon = cursor.text[cursor.offset..line_end(cursor.text, cursor.offset)].contains(':');
        let whole = [word, cursor.rest(word)].concat();
        let absent = known.iter().filter(|key| key.name == whole || frontmatter.field(key.name).is_none());
        let item = |key: &fields::Key| Item {
            insert: (!has_colon).then(|| format!("{}: ", key.name)),
            ..Item::new(Kind::Key, key.name, key.meaning)
        };
        return Some(cursor.offer(word, absent.map(item)));
    }

    let above: Vec<&str> = lines(&cursor.text[..cursor.offset]).collect();
    let key =
        above.iter().rev().find_map(|line| pattern!(r"^\s*([\w-]+)\s*:").captures(line))?.get(1)?.as_str();
    let items = match key {
        "name" => Item::values([name]),
        "tools" | "disallowedTools" | "allowed-tools" | "disallowed-tools" if !known.is_empty() => {
            Item::values(claude_code::TOOLS.iter().copied())
        }
        "blocks" | "lanes" => return Some(cursor.offer(cursor.lane(), cursor.lanes())),
        "applies-to" => Item::values(agents(cursor)),
        "writes_to" => {
            let (_, rules) = cursor.view.filing_rules(document.catalog())?;
            let mut folders: Vec<_> = rules.folders.iter().collect();
            folders.sort_by_key(|folder| &folder.path);
            folders.dedup_by_key(|folder| &folder.path);
            folders
                .into_iter()
                .map(|folder| Item::new(Kind::Folder, &format!("{}/", folder.path), &folder.purpose))
                .collect()
        }
        _ if takes_skills(key) => cursor.skill_names(),
        _ => match known.iter().find(|known| known.name == key).or_else(|| fields::known(key))? {
            known if known.shape == Shape::Boolean => Item::values(["true", "false"]),
            known => Item::values(known.values.iter().copied()),
        },
    };

    // The dash that opens an item is no part of its value.
    let typed = cursor.path().trim_start_matches('-');
    Some(cursor.offer(typed, items))
}

/// Those in the settings, else those of the tree and those that other skills name.
fn agents<'a>(cursor: &Cursor<'a>) -> BTreeSet<&'a str> {
    let listed = &cursor.view.settings().agents;
    if listed.is_empty() {
        let own = cursor.view.agents().all();
        return cursor
            .skills()
            .into_iter()
            .filter_map(|document| document.skill())
            .flat_map(|skill| skill.agents())
            .filter(|name| misspelt_as(name, &own).is_none())
            .chain(own.iter().map(|agent| agent.name))
            .collect();
    }

    listed.iter().map(String::as_str).collect()
}
