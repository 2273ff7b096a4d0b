//! Edits `skillsight.toml`, keeping its comments and layout, or creates it.

use toml_edit::{Array, ArrayOfTables, DocumentMut, InlineTable, Item, RawString, Table, Value, value};

use super::edit::Operation;
use super::{Fix, Safety};
use analysis::settings::FILE;
use analysis::workspace::Workspace;
use syntax::text::lines::line_ending;
use syntax::text::{WorkspacePath, excerpt, pattern, without_bom};

pub(super) fn allow_overlap(workspace: &Workspace, pair: [&str; 2]) -> Option<Operation> {
    change(workspace, |settings| {
        append(list(settings, "allow-overlap")?, Array::from_iter(pair).into());
        Some(())
    })
}

/// Never applied in bulk: it would as well silence a name that is simply wrong.
pub(super) fn add_external(workspace: &Workspace, name: &str) -> Option<Fix> {
    let operation = change(workspace, |settings| {
        let names = list(settings, "external")?;
        let last = names.iter().last().map(|last| last.clone().decorated("", "").to_string());
        let is_literal = last.is_some_and(|last| last.starts_with('\''));

        let literal = is_literal.then(|| format!("'{name}'").parse::<Value>().ok()).flatten();
        append(names, literal.filter(|it| it.as_str() == Some(name)).unwrap_or_else(|| name.into()));
        Some(())
    })?;

    let title = format!("Add `{}` to `external` in the settings", excerpt(name));
    Some(Fix::new(title, Safety::Manual, vec![operation]))
}

/// For settings that name no baseline yet.
pub fn name_baseline(workspace: &Workspace, file: &str) -> Option<Operation> {
    change(workspace, |settings| {
        top_level(settings, "baseline", file.into());
        Some(())
    })
}

/// The list under a key, which is made if need be.
fn list<'a>(settings: &'a mut DocumentMut, key: &str) -> Option<&'a mut Array> {
    top_level(settings, key, Array::new().into()).as_array_mut()
}

/// What a key holds. If it is missing, it is added with `default`.
fn top_level<'a>(settings: &'a mut DocumentMut, key: &str, default: Value) -> &'a mut Item {
    let is_before_a_table = !settings.is_empty() && settings.iter().all(|(_, item)| !item.is_value());
    let default = default.decorated(" ", if is_before_a_table { "\n" } else { "" });
    settings.entry(key).or_insert(Item::Value(default))
}

/// On a line of its own if the last item is, and after that item's comment.
fn append(list: &mut Array, item: Value) {
    let text = |raw: Option<&RawString>| raw.and_then(RawString::as_str).unwrap_or("").to_owned();
    let (count, trailing) = (list.len(), text(Some(list.trailing())));
    let Some(last) = list.iter_mut().last() else { return list.push(item) };

    let (before, after) = (text(last.decor().prefix()), text(last.decor().suffix()) + &trailing);
    last.decor_mut().set_suffix("");

    let (prefix, closing) = match before.rfind('\n') {
        Some(line) => {
            let (comments, closing) = after.split_at(after.rfind('\n').unwrap_or(0));
            (format!("{comments}{}", &before[line..]), closing)
        }
        None => (if count > 1 { before } else { " ".into() }, &*after),
    };
    list.push_formatted(item.decorated(prefix, ""));
    list.set_trailing(closing);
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
    let content = without_bom(old).replace("\r\n", "\n");

    // The comments that open the file stay on top, where toml_edit would put a first key above them.
    // A later comment that stands directly on a key or a table is about that one.
    let opening = pattern!(r"^(?:[ \t]*\n)*(?:[ \t]*#.*\n)*(?:(?:[ \t]*(?:#.*)?\n)*[ \t]*(?:(?:#.*)?$|\n))?");
    let opening = opening.find(&content);
    let (opening, rest) = content.split_at(opening.map_or(0, |found| found.end()));
    let mut settings: DocumentMut = rest.parse().ok()?;
    edit(&mut settings)?;

    let gap = if opening.is_empty() || opening.ends_with('\n') { "" } else { "\n" };
    let text = format!("{opening}{gap}{settings}").replace('\n', line_ending(old));
    Some(match source {
        Some(_) => Operation::rewrite(
            WorkspacePath::new(FILE),
            old,
            &format!("{}{text}", &old[..old.len() - without_bom(old).len()]),
        ),
        None => Operation::Create { file: WorkspacePath::new(FILE).into(), text },
    })
}
