//! The files that say which skills a plugin ships: `marketplace.json`, `plugin.json` and
//! `openclaw.plugin.json`.

use super::{Form, Reference, References};
use crate::hosts::entities::EntityKind;
use syntax::parse::yaml::Node;
use syntax::text::{Span, WorkspacePath, WorkspacePathBuf};

#[derive(Debug)]
pub struct Plugin {
    pub name: Box<str>,
    pub folder: WorkspacePathBuf,
    /// Where its entries are; `None` if it lists no skills.
    pub list: Option<Span>,
    /// The host loads what is listed, and does not look in `skills/` as well.
    pub ships_only_its_list: bool,
    /// The files and folders that it lists under `agents` and `commands`.
    pub parts: Vec<(EntityKind, WorkspacePathBuf)>,
}

/// The plugins whose files are in this tree, and their entries.
pub fn read(file: &WorkspacePath, root: &Node) -> (Vec<Plugin>, References) {
    let holder = file.parent();
    let home = if holder.file_name().starts_with('.') { holder.parent() } else { holder };
    let (mut plugins, mut references) = (Vec::new(), References::default());

    let listed = root.get("plugins").filter(|_| file.file_name() == "marketplace.json");
    let base = root.get("metadata").and_then(|metadata| metadata.get("pluginRoot")?.text());
    for entry in listed.map_or(std::slice::from_ref(root), Node::items) {
        // A source that is not a path is another repository.
        let source = if listed.is_some() { entry.get("source").and_then(Node::text) } else { Some(".") };
        let Some(source) = source.filter(|source| !source.contains(':')) else { continue };
        let from = base.filter(|_| !source.starts_with('.')).and_then(|base| home.join(base));
        let Some(folder) = from.as_deref().unwrap_or(home).join(source) else { continue };

        let list = entry.get("skills");
        let paths = list.into_iter().flat_map(Node::strings).filter(|(path, _)| !path.contains(['*', ':']));
        references.all.extend(paths.map(|(path, span)| Reference::at(span, path, Form::Entry)));

        plugins.push(Plugin {
            name: ["name", "id"].iter().find_map(|key| entry.get(key)?.text()).unwrap_or("").into(),
            list: list.map(|list| list.span),
            ships_only_its_list: file.file_name() == "openclaw.plugin.json"
                || (listed.is_some() && folder == home),
            parts: parts(entry, &folder),
            folder,
        });
    }

    (plugins, references)
}

fn parts(entry: &Node, folder: &WorkspacePath) -> Vec<(EntityKind, WorkspacePathBuf)> {
    let listed = |(kind, key)| {
        let paths = entry.get(key).into_iter().flat_map(Node::strings);
        paths.filter_map(move |(path, _)| Some((kind, folder.join(path)?)))
    };
    [(EntityKind::Subagent, "agents"), (EntityKind::Command, "commands")]
        .into_iter()
        .flat_map(listed)
        .collect()
}
