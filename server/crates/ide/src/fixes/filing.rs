//! Declares, corrects or allows a filing folder.

use serde_json::json;

use super::edit::Operation;
use super::frontmatter::set_key;
use super::{Fix, Safety, Site, yaml};
use analysis::facts::filing::folder_of;
use syntax::parse::table::tables;
use syntax::parse::{self, markdown};
use syntax::text::lines::{line_end, line_start};
use syntax::text::spelling::near_miss;
use syntax::text::{Span, excerpt};

/// The folders that the text already saves to; failing that, a choice among the allowed ones.
pub(super) fn declare(site: &Site) -> Vec<Fix> {
    let Some(skill) = site.skill() else { return Vec::new() };
    let rules = site.view.filing_rules(site.document.catalog()).map(|(_, rules)| rules);
    let fix = |folders: &[&str], safety| {
        let listed = yaml::flow_list(&folders.iter().map(|folder| format!("{folder}/")).collect::<Vec<_>>());
        let edit = set_key(site.document, skill, site.text, "writes_to", &listed)?;
        Some(Fix::new(format!("Add `writes_to: {}`", excerpt(&listed)), safety, vec![edit]))
    };

    let mut used: Vec<&str> = skill.page_writes.iter().map(|write| folder_of(&write.path)).collect();
    used.retain(|folder| !folder.is_empty() && rules.is_none_or(|rules| rules.allows(folder)));
    used.sort_unstable();
    used.dedup();
    if !used.is_empty() {
        return Vec::from_iter(fix(&used, Safety::Unsafe));
    }

    let mut allowed: Vec<&str> =
        rules.iter().flat_map(|rules| &rules.folders).map(|folder| &*folder.path).collect();
    allowed.sort_by_key(|folder| (!site.text.contains(folder), *folder));
    allowed.dedup();
    allowed.into_iter().take(5).filter_map(|folder| fix(&[folder], Safety::Manual)).collect()
}

pub(super) fn refile(site: &Site, folder: &str) -> Vec<Fix> {
    let Some((file, rules)) = site.view.filing_rules(site.document.catalog()) else { return Vec::new() };
    let written = site.finding.span.slice(site.text);
    let is_prose =
        site.skill().is_some_and(|skill| !skill.frontmatter.span.contains(site.finding.span.start()));
    let top = folder.split('/').next().unwrap_or(folder);
    let meant = [folder, top]
        .into_iter()
        .find_map(|part| Some((part, near_miss(part, rules.folders.iter().map(|allowed| &*allowed.path))?)));

    let correct = meant.map(|(part, meant)| {
        site.replace(
            &written.replacen(part, meant, 1),
            if is_prose { Safety::Manual } else { Safety::Unsafe },
        )
    });

    let allow = site.workspace.source(site.view.path(file)).and_then(|source| {
        let (file, text) = (site.view.path(file), &*source.text);
        let (at, new) = if file.ends_with(".json") {
            json_rule(text, folder)
        } else {
            table_rule(text, rules.folders.last()?.span, folder)
        }?;

        Some(Fix::new(
            format!("Add a filing rule for `{}/`", excerpt(folder)),
            Safety::Manual,
            vec![Operation::edit(file, text, Span::at(at), &new)],
        ))
    });
    correct.into_iter().chain(allow).collect()
}

fn json_rule(text: &str, folder: &str) -> Option<(usize, String)> {
    let root = parse::yaml::parse_json(text).ok()?;
    let rules = root.get("rules")?;
    let rule = format!(
        "{{\"kind\": {}, \"directory\": {}}}",
        json!(folder.replace('/', "-")),
        json!(format!("{folder}/"))
    );
    let Some(last) = rules.items().last() else { return Some((rules.span.start() + 1, rule)) };

    let indent = &text[line_start(text, last.span.start())..last.span.start()];
    Some((
        last.span.end(),
        if indent.trim().is_empty() { format!(",\n{indent}{rule}") } else { format!(", {rule}") },
    ))
}

/// A row in the table that names `model`, with the folder in the same column.
fn table_rule(text: &str, model: Span, folder: &str) -> Option<(usize, String)> {
    let prose = markdown::scan(text, 0).prose(text, 0);
    let table = tables(&prose).into_iter().find(|table| table.span(&prose).contains(model.start()))?;
    let column = table
        .rows
        .iter()
        .find_map(|row| row.cells.iter().position(|cell| Span::of(cell, &prose).contains(model.start())))?;

    let cell = |position| {
        if position == column {
            format!("`{}/`", folder.replace('`', ""))
        } else if position == 0 {
            folder.replace('|', "\\|")
        } else {
            String::new()
        }
    };

    let cells: Vec<String> = (0..table.header.cells.len().max(column + 1)).map(cell).collect();
    Some((line_end(text, table.span(&prose).end()), format!("\n| {} |", cells.join(" | "))))
}
