//! The files that say what a plugin ships, and which hooks run: manifests, marketplaces, `hooks.json` and a host's
//! settings.

mod commands;
mod flaws;
mod hooks;
mod schema;

use super::{Form, Reference, References};
use crate::hosts::entities::EntityKind;
use commands::Home;
pub use flaws::{Flaw, Mend};
pub(super) use hooks::in_frontmatter as hooks_in_frontmatter;
use syntax::parse::yaml::{Node, SyntaxError};
use syntax::text::lines::line_at;
use syntax::text::{Span, WorkspacePath, WorkspacePathBuf};

pub const CLAUDE_FOLDER: &str = ".claude-plugin";
pub const GEMINI_FILE: &str = "gemini-extension.json";
/// The keys, beside `skills`, that name a plugin's files.
const PARTS: [&str; 7] = ["commands", "agents", "hooks", "mcpServers", "lspServers", "outputStyles", "apps"];

#[derive(Debug, Default)]
pub struct Manifest {
    /// The plugins whose files are in this tree.
    pub plugins: Vec<Plugin>,
    /// The name of the Gemini CLI extension that it describes.
    pub extension: Option<Box<str>>,
    pub flaws: Vec<Flaw>,
    /// The hooks' scripts that no interpreter stands before.
    pub run_directly: Vec<Span>,
}

#[derive(Debug)]
pub struct Plugin {
    pub name: Box<str>,
    pub folder: WorkspacePathBuf,
    /// All that the file says of it.
    pub span: Span,
    /// In a marketplace, the path to its folder, and the folder that the path is written from.
    pub source: Option<(Span, WorkspacePathBuf)>,
    pub version: Option<(Box<str>, Span)>,
    /// Where its entries are; `None` if it lists no skills.
    pub list: Option<Span>,
    /// The host loads what is listed, and does not look in `skills/` as well.
    pub ships_only_its_list: bool,
    /// The files and folders that it lists under `agents` and `commands`.
    pub parts: Vec<(EntityKind, WorkspacePathBuf)>,
}

pub fn read(file: &WorkspacePath, text: &str, root: &Node) -> (Manifest, References) {
    let (holder, is_marketplace) = (file.parent(), file.file_name() == "marketplace.json");
    let mut manifest = Manifest { flaws: schema::check(file, text, root), ..Manifest::default() };
    let mut references = References::default();

    if file.file_name() == GEMINI_FILE {
        manifest.extension = root.get("name").and_then(Node::text).map(Box::from);
        return (manifest, references);
    }

    let home = match holder.file_name() {
        "plugins" if is_marketplace => holder.parent().parent(),
        name if name.starts_with('.') => holder.parent(),
        _ => holder,
    };
    let listed = root.get("plugins").filter(|_| is_marketplace);
    let base = root.get("metadata").and_then(|metadata| metadata.get("pluginRoot")?.text());

    for entry in listed.map_or(std::slice::from_ref(root), Node::items) {
        let source = listed.and_then(|_| local_source(entry));
        let Some(written) = source.and_then(Node::text).or(listed.is_none().then_some(".")) else { continue };
        let from = base.filter(|_| !written.starts_with('.')).and_then(|base| home.join(base));
        let from = from.unwrap_or_else(|| home.into());
        let Some(folder) = from.join(written) else { continue };

        let list = entry.get("skills");
        references.all.extend(source.map(|source| Reference::at(source.inner(), written, Form::Part)));
        references.all.extend(paths(list, Form::Entry));
        if file.file_name() != "openclaw.plugin.json" {
            add_parts(entry, &mut references);
            hooks::find(entry, text, Home::Plugin, &mut manifest, &mut references);
        }

        manifest.plugins.push(Plugin {
            name: ["name", "id"].iter().find_map(|key| entry.get(key)?.text()).unwrap_or("").into(),
            span: entry.span,
            source: source.map(|source| (source.inner(), from)),
            version: entry.get("version").and_then(|it| Some((it.text()?.into(), it.inner()))),
            list: list.map(|list| list.span),
            ships_only_its_list: file.file_name() == "openclaw.plugin.json"
                || holder.file_name() == ".codex-plugin"
                || (listed.is_some() && folder == home),
            parts: parts(entry, &folder),
            folder,
        });
    }

    references.all.sort_by_key(|reference| reference.span);
    (manifest, references)
}

/// For a `hooks.json` or a host's settings.
pub fn read_hooks(
    file: &WorkspacePath,
    text: &str,
    parsed: Result<Node, SyntaxError>,
) -> (Manifest, References) {
    let (mut manifest, mut references) = (Manifest::default(), References::in_commands(text));
    let is_in_a_project = file.parent().file_name().starts_with('.');
    let is_settings = file.ends_with(".claude/settings.json") && text.contains("\"hooks\"");
    let may_be_claudes = is_settings || file.parent().file_name() == "hooks";

    match parsed {
        Ok(root) => {
            let home = if is_in_a_project { Home::Project } else { Home::Plugin };
            hooks::find(&root, text, home, &mut manifest, &mut references);
            references.all.sort_by_key(|reference| reference.span);

            // Cursor's and Copilot's files have that key, and events of their own.
            if may_be_claudes && root.get("version").is_none() {
                manifest.flaws = hooks::check_file(text, &root, is_settings);
            }
        }
        Err(error) if may_be_claudes && !error.too_deep && !text.trim().is_empty() => {
            let message = format!(
                "This file is not JSON ({}), so Claude Code runs none of its hooks. Correct the syntax.",
                error.cause
            );
            manifest.flaws.push(Flaw::ignored(line_at(text, error.offset), "syntax", message));
        }
        Err(_) => {}
    }
    (manifest, references)
}

/// Any other source is another repository.
fn local_source(entry: &Node) -> Option<&Node> {
    let source = entry.get("source")?;
    let is_local = source.get("source").and_then(Node::text) == Some("local");
    let path = if is_local { source.get("path")? } else { source };
    path.text().filter(|path| !path.contains(':')).map(|_| path)
}

fn add_parts(entry: &Node, references: &mut References) {
    let commands = entry.get("commands").into_iter().flat_map(Node::entries);
    let named = commands.map(|(_, command)| command.get("source"));

    for value in PARTS.iter().map(|key| entry.get(key)).chain(named) {
        // Without the dot it is refused, and may not be meant as a path at all.
        references.all.extend(paths(value, Form::Part).filter(|part| part.text.starts_with("./")));
    }
}

fn paths(value: Option<&Node>, form: Form) -> impl Iterator<Item = Reference> {
    let paths = value.into_iter().flat_map(Node::strings).filter(|(path, _)| !path.contains(['*', ':', '$']));
    paths.map(move |(path, span)| Reference::at(span, path, form))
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
