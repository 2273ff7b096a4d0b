//! A skill's entry in the `manifest.json` of its catalog or in a plugin's manifest, laid out like the entry before it.

use serde_json::json;

use super::edit::Operation;
use super::{Fix, Safety, Site};
use analysis::facts::references::manifests::Mend;
use analysis::index::FileId;
use analysis::workspace::Workspace;
use syntax::parse::yaml::{self, Node, Value};
use syntax::text::lines::line_start;
use syntax::text::{Span, one_line, path};

/// `None` if no manifest lists skills by name, or it has this one.
pub fn add_entry(workspace: &Workspace, id: FileId) -> Option<Operation> {
    let view = workspace.view();
    let (document, skill) = view.skill(id)?;
    let (file, from_manifest) = document.folder().parent().ancestors().find_map(|folder| {
        let file = folder.child("manifest.json");
        let rest = document.path.below(folder)?;
        (folder.is_within(document.catalog()) && workspace.is_taken(&file)).then_some((file, rest))
    })?;

    workspace.disk().real_path(&file)?;
    let text = &workspace.source(&file)?.text;
    let root = yaml::parse(&text.replace('\t', " "), Span::new(0, text.len())).ok()?;
    let list = root.get("skills").filter(|list| matches!(list.value, Value::List(_)))?;
    let name = &*document.folder_name;
    if list.items().iter().any(|item| item.get("name").unwrap_or(item).text() == Some(name)) {
        return None;
    }

    let Some(last) = list.items().last() else {
        let entry = json!({ "name": name, "path": from_manifest }).to_string();
        return Some(Operation::edit(&file, text, Span::at(list.span.start() + 1), &entry));
    };

    last.get("name")?;
    let location = match last.get("path").and_then(Node::text) {
        Some(model) => {
            let is_from_root =
                model.strip_prefix(file.parent().as_str()).is_some_and(|it| it.starts_with('/'));
            let location = if is_from_root { document.path.as_str() } else { from_manifest };
            if model.ends_with(".md") { location } else { path::parent(location) }
        }
        None => from_manifest,
    };

    let description = one_line(skill.description());
    let fields = [("name", name), ("path", location), ("description", &description)]
        .into_iter()
        .filter(|(key, _)| last.get(key).is_some())
        .map(|(key, value)| format!("\"{key}\": {}", json!(value)));

    let outer = break_before(text, last.span);
    let inner = break_before(text, last.entries().first()?.0.span);
    let fields = fields.collect::<Vec<_>>().join(&format!(",{inner}"));
    let entry = if inner == " " { format!("{{{fields}}}") } else { format!("{{{inner}{fields}{outer}}}") };
    Some(Operation::edit(&file, text, Span::at(last.span.end()), &format!(",{outer}{entry}")))
}

pub(super) fn add_to_plugin(site: &Site, manifest: FileId, list: Span) -> Option<Fix> {
    let document = site.view.document(manifest)?;
    let plugin = document.facts.plugins().iter().find(|plugin| plugin.list == Some(list))?;
    let last = document.facts.references.paths().rfind(|entry| list.touches(entry.span))?;
    let text = &site.workspace.source(&document.path)?.text;

    let lead = if last.text.starts_with("./") { "./" } else { "" };
    let quoted = Span::new(last.span.start() - 1, last.span.end() + 1);
    let entries = site.skills().into_iter().map(|(_, skill)| {
        let place = if last.text.ends_with(".md") { &skill.path } else { skill.folder() };
        let entry = json!(format!("{lead}{}", place.relative_to(&plugin.folder)));
        format!(",{}{entry}", break_before(text, quoted))
    });

    let edit = Operation::edit(&document.path, text, Span::at(quoted.end()), &entries.collect::<String>());
    let title = format!("Add {} to {}", site.skills_in_words(), document.path.file_name());
    list.slice(text).starts_with('[').then(|| Fix::new(title, Safety::Unsafe, vec![edit]))
}

/// A new line with the same indent if `span` opens its line, else a space.
fn break_before(text: &str, span: Span) -> String {
    let indent = &text[line_start(text, span.start())..span.start()];
    if indent.trim().is_empty() { format!("\n{indent}") } else { " ".into() }
}

pub(super) fn mend(site: &Site, mends: &[Mend]) -> Option<Fix> {
    let others = if mends.len() > 1 { ", and the others likewise" } else { "" };
    let title = format!("Change to `{}`{others}", syntax::text::excerpt(&mends.first()?.text));
    let safety = if mends.iter().all(|mend| mend.is_sure) { Safety::Safe } else { Safety::Unsafe };

    Some(Fix::new(title, safety, mends.iter().map(|mend| site.edit(mend.span, &mend.text)).collect()))
}
