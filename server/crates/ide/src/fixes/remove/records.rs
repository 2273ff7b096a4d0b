//! Takes what goes out of `skillsight.toml` and out of installers' lock files.

use toml_edit::{Array, Item, Value};

use super::extent::Party;
use super::json;
use crate::fixes::edit::Operation;
use crate::fixes::settings;
use analysis::facts::Kind;
use analysis::workspace::Workspace;
use syntax::parse::yaml;
use syntax::text::WorkspacePath;

/// The heir gets the old one's routes, and so its declared overlaps. It gets no other exemption.
pub fn settings(workspace: &Workspace, old: &Party, heir: Option<&Party>) -> Option<Operation> {
    let is_its_name =
        |it: &Value| old.namesakes.is_empty() && it.as_str().is_some_and(|it| old.names.contains(&it));
    let is_its_path =
        |it: &Value| it.as_str().and_then(|it| WorkspacePath::ROOT.join(it)).is_some_and(|it| old.holds(&it));
    let is_skill = workspace.view().skill(old.id).is_some();

    settings::change(workspace, |all| {
        let before = all.to_string();
        for key in ["include", "exclude", "resolvers"] {
            all.get_mut(key)
                .and_then(Item::as_array_mut)
                .into_iter()
                .for_each(|it| drop_from(it, is_its_path));
        }

        if let Some(overrides) = all.get_mut("override").and_then(Item::as_array_of_tables_mut) {
            let paths = overrides.iter_mut().filter_map(|entry| entry.get_mut("paths")?.as_array_mut());
            paths.for_each(|paths| drop_from(paths, is_its_path));
            overrides
                .retain(|entry| !entry.get("paths").and_then(Item::as_array).is_some_and(Array::is_empty));
        }

        if let Some(names) = all.get_mut("always-on").and_then(Item::as_array_mut).filter(|_| is_skill) {
            drop_from(names, is_its_name);
        }

        if let Some(groups) = all.get_mut("allow-overlap").and_then(Item::as_array_mut).filter(|_| is_skill) {
            for group in groups.iter_mut().filter_map(Value::as_array_mut) {
                let at = group.iter().position(is_its_name);
                match (at, heir.filter(|heir| group.iter().all(|it| it.as_str() != Some(heir.name)))) {
                    (Some(at), Some(heir)) => _ = group.replace(at, heir.name),
                    (Some(_), None) if group.len() <= 2 => group.clear(),
                    _ => drop_from(group, is_its_name),
                }
            }
            drop_from(groups, |group| group.as_array().is_some_and(Array::is_empty));
        }
        (all.to_string() != before).then_some(())
    })
}

fn drop_from(array: &mut Array, goes: impl Fn(&Value) -> bool) {
    let lead = array.get(0).filter(|first| goes(first)).map(|first| first.decor().clone());
    array.retain(|value| !goes(value));

    // On one line, the first item has no space before it.
    if let Some((first, lead)) = array.get_mut(0).zip(lead)
        && first.decor().prefix().and_then(|it| it.as_str()) == Some(" ")
    {
        *first.decor_mut() = lead;
    }
}

/// An entry that stayed would have the installer bring the skill back.
pub fn locks(workspace: &Workspace, old: &Party) -> Vec<Operation> {
    let view = workspace.view();
    let locks = workspace.index().documents().map(|(_, it)| it).filter(|it| it.kind == Kind::LockFile);
    let mut edits = Vec::new();

    for file in locks.filter(|lock| lock.link.is_none() && !old.holds(&lock.path)).map(|lock| &*lock.path) {
        let home =
            if file.parent().file_name() == ".clawhub" { file.parent().parent() } else { file.parent() };
        let is_below = |id: &_| view.skill(*id).is_some() && view.path(*id).is_within(home);
        let is_its_lock = old.copies.iter().any(is_below) && !old.namesakes.iter().any(is_below);

        let Some(source) = workspace.source(file).filter(|_| is_its_lock) else { continue };
        let Ok(root) = yaml::parse_json(&source.text) else { continue };

        let keys = root.get("skills").into_iter().flat_map(|skills| skills.entries()).map(|(key, _)| key);
        let own = keys.filter(|key| key.text().is_some_and(|name| old.names.contains(&name)));
        let cuts = json::cuts(&root, &own.map(|key| key.span.start()).collect::<Vec<_>>());
        edits.extend(cuts.into_iter().map(|span| Operation::edit(file, &source.text, span, "")));
    }
    edits
}
