//! The hooks and servers of a plugin, and the hooks in a project's settings.

use super::{Found, hooks};
use crate::facts::Kind;
use crate::facts::references::manifests::{CLAUDE_FOLDER, GEMINI_FILE};
use crate::index::{FileId, View};
use syntax::parse::yaml::{self, Node};
use syntax::text::{WorkspacePath, without_bom};

/// Each part's key in a manifest, and the file that is read for it unasked.
const PARTS: [(&str, &str); 3] =
    [("hooks", "hooks/hooks.json"), ("mcpServers", ".mcp.json"), ("lspServers", ".lsp.json")];

/// `None` for anything else, and for a file of hooks that a manifest answers for or that no host reads.
pub fn name_of(view: &View, id: FileId) -> Option<String> {
    let document = view.document(id)?;
    let name = match (document.kind, document.facts.manifest()?) {
        (Kind::Hooks, _) => return is_a_projects(&document.path).then(|| document.path.to_string()),
        (_, _) if document.path.file_name() == "marketplace.json" => None,
        (_, manifest) => manifest.plugins.first().map(|it| &*it.name).or(manifest.extension.as_deref()),
    };
    Some(name.filter(|name| !name.is_empty()).unwrap_or(&document.path).to_owned())
}

pub fn of_manifest(found: &mut Found, id: FileId) {
    let (view, file) = (found.view, found.view.path(id));
    let (Some(document), Some(root)) = (view.document(id), read(view, file)) else { return };
    if file.file_name() == GEMINI_FILE {
        return add_plugin(found, &root, file, file.parent(), !view.is_plugin(file.parent()));
    }

    let entries = root.get("plugins").into_iter().flat_map(Node::items);
    for plugin in document.facts.plugins() {
        let entry = entries.clone().find(|it| it.get("name").and_then(Node::text) == Some(&plugin.name));

        // Several manifests may describe one folder. Its files are told of once.
        let first = view.manifests_of(&plugin.folder).min_by_key(|&other| {
            let path = view.path(other);
            (path.file_name() == "marketplace.json", path.parent().file_name() != CLAUDE_FOLDER, path)
        });
        add_plugin(found, entry.unwrap_or(&root), file, &plugin.folder, first == Some(id));
    }
}

pub fn of_hooks_file(found: &mut Found, id: FileId) {
    let file = found.view.path(id);
    let is_below_home = is_a_projects(file) || file.parent().file_name() == "hooks";
    let home = if is_below_home { file.parent().parent() } else { file.parent() };

    if let Some(events) = read(found.view, file).as_ref().and_then(|root| root.get("hooks")) {
        hooks::add(found, events, file, home);
    }
}

fn add_plugin(found: &mut Found, entry: &Node, file: &WorkspacePath, home: &WorkspacePath, has_usual: bool) {
    for (key, usual) in PARTS {
        let listed = entry.get(key).map_or(&[][..], Node::items);
        listed.iter().for_each(|part| add_part(found, key, part, file, home));

        let named = listed.iter().filter_map(|part| home.join(part.text()?));
        let usual = home.child(usual);
        for file in named.filter(|it| *it != usual).chain(has_usual.then(|| usual.clone())) {
            read(found.view, &file).iter().for_each(|part| add_part(found, key, part, &file, home));
        }
    }
}

fn add_part(found: &mut Found, key: &str, part: &Node, file: &WorkspacePath, home: &WorkspacePath) {
    let part = part.get(key).unwrap_or(part);
    match key {
        "hooks" => hooks::add(found, part, file, home),
        "mcpServers" => hooks::add_servers(found, "MCP server", part, file, home),
        _ => hooks::add_servers(found, "language server", part, file, home),
    }
}

fn is_a_projects(file: &WorkspacePath) -> bool {
    file.parent().file_name().starts_with('.')
}

fn read(view: &View, file: &WorkspacePath) -> Option<Node> {
    yaml::parse_json(without_bom(&view.text(file)?)).ok()
}
