//! Edits `skillsight.toml`, keeping its comments and layout, or creates it.

use toml_edit::{Array, ArrayOfTables, DocumentMut, InlineTable, Item, Table, value};

use super::edit::Operation;
use analysis::settings::FILE;
use analysis::workspace::Workspace;
use syntax::text::lines::line_ending;
use syntax::text::{WorkspacePath, without_bom};

pub(super) fn allow_overlap(workspace: &Workspace, pair: [&str; 2]) -> Option<Operation> {
    change(workspace, |settings| {
        settings
            .entry("allow-overlap")
            .or_insert(value(Array::new()))
            .as_array_mut()?
            .push(Array::from_iter(pair));
        Some(())
    })
}

pub(super) fn turn_off(workspace: &Workspace, rule: &str, file: &WorkspacePath) -> Option<Operation> {
    let mut entry = Table::new();
    entry["paths"] = value(Array::from_iter([globset::escape(file)]));
    entry["rules"] = value(InlineTable::from_iter([(rule, "off")]));
    change(workspace, |settings| {
        match settings.entry("override").or_insert(Item::ArrayOfTables(ArrayOfTables::new())) {
            Item::ArrayOfTables(overrides) => overrides.push(entry),
            inline => inline.as_array_mut()?.push(entry.into_inline_table()),
        }
        Some(())
    })
}

pub(super) fn change(
    workspace: &Workspace,
    edit: impl FnOnce(&mut DocumentMut) -> Option<()>,
) -> Option<Operation> {
    let source = if workspace.is_taken(WorkspacePath::new(FILE)) {
        Some(workspace.source(WorkspacePath::new(FILE))?)
    } else {
        None
    };

    let old = source.as_ref().map_or("", |source| &source.text);
    let mut settings: DocumentMut = without_bom(old).parse().ok()?;
    edit(&mut settings)?;

    let text = settings.to_string().replace("\r\n", "\n").replace('\n', line_ending(old));
    Some(match source {
        Some(_) => Operation::rewrite(
            WorkspacePath::new(FILE),
            old,
            &format!("{}{text}", &old[..old.len() - without_bom(old).len()]),
        ),
        None => Operation::Create { file: WorkspacePath::new(FILE).into(), text },
    })
}
