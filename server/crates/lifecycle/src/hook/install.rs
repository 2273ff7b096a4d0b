//! Adds the hook to an agent's settings as one insertion, so that the rest of the file stays as it is.

use std::collections::BTreeMap;

use anyhow::Context;
use serde::Serialize;
use serde_json::Value;
use serde_json::ser::{PrettyFormatter, Serializer};
use serde_json::value::RawValue;

use super::{Agent, NEVER_FAIL};
use analysis::disk::folders::is_agents_own;
use analysis::workspace::Workspace;
use ide::fixes::edit::Operation;
use syntax::text::{Span, WorkspacePath, pattern, without_bom};

/// The folder whose settings the agent reads, for a user who works in `here`. Nobody starts an agent among the
/// skills themselves, and settings in a skill would travel with it.
pub fn folder<'a>(workspace: &Workspace, agent: Agent, here: &'a WorkspacePath) -> &'a WorkspacePath {
    if !agent.reads_where_it_starts() {
        return WorkspacePath::ROOT;
    }

    let holds_skills = |folder: &&WorkspacePath| {
        folder.file_name() == "skills"
            || is_agents_own(folder.file_name())
            || workspace.is_taken(&folder.child("SKILL.md"))
    };
    let outermost = here.ancestors().filter(|folder| !folder.is_empty()).filter(holds_skills).last();
    outermost.map_or(here, WorkspacePath::parent)
}

/// Mends a hook in these settings that can make an edit look failed. `None` if there is no such hook.
pub fn update(workspace: &Workspace, file: &WorkspacePath) -> Option<Operation> {
    let text = workspace.current_text(file).ok()?;
    let bare = pattern!(r#"(skillsight[^\s"]*"? hook --host[ =]gemini)""#);

    let mended = bare.replace_all(&text, format!("${{1}}{NEVER_FAIL}\""));
    (mended != *text).then(|| Operation::rewrite(file, &text, &mended))
}

/// `None` if the settings have the hook already.
pub fn plan(workspace: &Workspace, agent: Agent, file: &WorkspacePath) -> anyhow::Result<Option<Operation>> {
    let ours = agent.settings();
    if !workspace.is_taken(file) {
        return Ok(Some(Operation::Create { file: file.into(), text: format!("{ours:#}\n") }));
    }

    let text = workspace.current_text(file).with_context(|| format!("cannot read `{file}`"))?;
    let insertion = insertion(&text, agent).map_err(|cause| {
        anyhow::anyhow!("cannot add to `{file}`: {cause:#}. Correct it, or merge this in yourself:\n{ours:#}")
    })?;
    Ok(insertion.map(|(place, added)| Operation::edit(file, &text, place, &added)))
}

fn insertion(text: &str, agent: Agent) -> anyhow::Result<Option<(Span, String)>> {
    let (ours, mut holder) = (agent.settings(), without_bom(text).trim());
    if holder.is_empty() {
        return Ok(Some((Span::of(without_bom(text), text), format!("{ours:#}\n"))));
    }

    let indent = pattern!(r"(?m)^[ \t]+").find(text).map_or("  ", |indent| indent.as_str());
    let mut wanted = &ours;
    for (depth, key) in ["hooks", agent.event()].into_iter().enumerate() {
        let members: BTreeMap<String, &RawValue> = serde_json::from_str(holder)
            .context(["it is not a JSON object", "`hooks` is not an object"][depth])?;

        let Some(inner) = members.get(key) else {
            let missing =
                wanted.as_object().into_iter().flatten().filter(|(key, _)| !members.contains_key(*key));
            let missing = Value::Object(missing.map(|(key, value)| (key.clone(), value.clone())).collect());
            return append(text, holder, &missing, indent, depth).map(Some);
        };
        (holder, wanted) = (inner.get(), &wanted[key]);
    }

    let entries: Vec<Value> =
        serde_json::from_str(holder).with_context(|| format!("`{}` is not a list", agent.event()))?;
    let is_there = entries.iter().any(|entry| {
        pattern!(r#"skillsight[^\s"]*"? hook\b"#).is_match(&entry.to_string())
            && pattern!(r"(?i)^\.?\*?$|write|edit|patch").is_match(entry["matcher"].as_str().unwrap_or(""))
    });
    (!is_there).then(|| append(text, holder, wanted, indent, 2)).transpose()
}

/// Puts the members of `more` at the end of `holder`, an object or a list in `text` that is `depth` levels deep.
fn append(
    text: &str,
    holder: &str,
    more: &Value,
    indent: &str,
    depth: usize,
) -> anyhow::Result<(Span, String)> {
    let mut written = Vec::new();
    more.serialize(&mut Serializer::with_formatter(
        &mut written,
        PrettyFormatter::with_indent(indent.as_bytes()),
    ))?;
    let written = String::from_utf8(written)?.replace('\n', &format!("\n{}", indent.repeat(depth)));

    let members = holder[1..holder.len() - 1].trim_end();
    Ok(match members {
        "" => (Span::of(holder, text), written),
        _ => (
            Span::at(Span::of(members, text).end()),
            format!(",{}", written[1..written.len() - 1].trim_end()),
        ),
    })
}
