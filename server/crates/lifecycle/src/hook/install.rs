//! Adds the hook to an agent's settings, or brings it up to date, by insertions alone. The rest of the file stays as it is.

use std::collections::BTreeMap;

use anyhow::Context;
use serde::Serialize;
use serde_json::ser::{PrettyFormatter, Serializer};
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::{Agent, NEVER_FAIL};
use analysis::disk::folders::is_agents_own;
use analysis::workspace::Workspace;
use ide::fixes::edit::Operation;
use syntax::text::lines::line_ending;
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

/// Brings a hook that these settings have up to date. `None` if they have none, or it needs nothing.
pub fn update(workspace: &Workspace, agent: Agent, file: &WorkspacePath) -> Option<Operation> {
    let text = workspace.current_text(file).ok()?;
    let handler = handler_in(&text, agent)?;

    let completed = completed(&text, agent, &handler).ok()?;
    (completed != *text).then(|| Operation::rewrite(file, &text, &completed))
}

/// `None` if the settings have the hook already, however old.
pub fn plan(workspace: &Workspace, agent: Agent, file: &WorkspacePath) -> anyhow::Result<Option<Operation>> {
    let ours = agent.settings();
    if !workspace.is_taken(file) {
        return Ok(Some(Operation::Create { file: file.into(), text: format!("{ours:#}\n") }));
    }

    let text = workspace.current_text(file).with_context(|| format!("cannot read `{file}`"))?;
    let theirs = handler_in(&text, agent);
    let completed =
        completed(&text, agent, theirs.as_ref().unwrap_or(&agent.handler())).map_err(|cause| {
            anyhow::anyhow!(
                "cannot add to `{file}`: {cause:#}. Correct it, or merge this in yourself:\n{ours:#}"
            )
        })?;
    Ok(theirs.is_none().then(|| Operation::rewrite(file, &text, &completed)))
}

/// How these settings run the hook, which may be through `npx` or by a path.
fn handler_in(text: &str, agent: Agent) -> Option<Value> {
    let settings: Value = serde_json::from_str(without_bom(text)).ok()?;
    let entries = settings["hooks"][agent.event()].as_array()?;
    let mut handler = entries.iter().flat_map(handlers).find(|handler| is_ours(handler))?.clone();

    // A condition on the edited file would hold for no command.
    handler.as_object_mut()?.shift_remove("if");
    Some(handler)
}

/// Cursor's entries are their own handlers.
fn handlers(entry: &Value) -> &[Value] {
    entry["hooks"].as_array().map_or(std::slice::from_ref(entry), Vec::as_slice)
}

fn is_ours(handler: &Value) -> bool {
    let arguments = handler["args"].as_array().into_iter().flatten();
    let words: Vec<&str> =
        [&handler["command"]].into_iter().chain(arguments).filter_map(Value::as_str).collect();
    pattern!(r#"skillsight[^\s"]*"? hook\b"#).is_match(&words.join(" "))
}

/// The settings with all that they lack of the hook.
fn completed(text: &str, agent: Agent, handler: &Value) -> anyhow::Result<String> {
    let (mut text, ending) = (text.to_owned(), line_ending(text));
    for (event, tools) in agent.events() {
        if let Some((place, added)) = insertion(&text, agent, (event, &tools), handler)? {
            text.replace_range(place.start()..place.end(), &added.replace('\n', ending));
        }
    }

    let bare = pattern!(r#"(skillsight[^\s"]*"? hook --host[ =]gemini)""#);
    Ok(bare.replace_all(&text, format!("${{1}}{NEVER_FAIL}\"")).into_owned())
}

/// What makes the hook follow one event's tools.
fn insertion(
    text: &str,
    agent: Agent,
    (event, tools): (&str, &[&str]),
    handler: &Value,
) -> anyhow::Result<Option<(Span, String)>> {
    let (mut ours, mut holder) = (agent.settings(), without_bom(text).trim());
    if holder.is_empty() {
        return Ok(Some((Span::of(without_bom(text), text), format!("{ours:#}\n"))));
    }
    ours["hooks"] = json!({ event: [agent.entry(tools, handler)] });

    let indent = pattern!(r"(?m)^[ \t]+").find(text).map_or("  ", |indent| indent.as_str());
    let mut wanted = &ours;
    for (depth, key) in ["hooks", event].into_iter().enumerate() {
        let members =
            members(holder).context(["it is not a JSON object", "`hooks` is not an object"][depth])?;

        let Some(inner) = members.get(key) else {
            let missing =
                wanted.as_object().into_iter().flatten().filter(|(key, _)| !members.contains_key(*key));
            let missing = Value::Object(missing.map(|(key, value)| (key.clone(), value.clone())).collect());
            return append(text, holder, &missing, indent, depth).map(Some);
        };
        (holder, wanted) = (inner.get(), &wanted[key]);
    }

    let written: Vec<&RawValue> =
        serde_json::from_str(holder).with_context(|| format!("`{event}` is not a list"))?;
    let entries: Vec<Value> = serde_json::from_str(holder)?;

    let is_followed =
        |tools: &str| entries.iter().any(|entry| follows(entry, tools, tools == agent.shell_tools()));
    let missing: Vec<&str> = tools.iter().copied().filter(|tools| !is_followed(tools)).collect();
    if missing.is_empty() {
        return Ok(None);
    }

    match entries.iter().position(may_be_widened) {
        Some(at) => {
            let matcher = members(written[at].get())?["matcher"].get();
            Ok(Some((Span::at(Span::of(matcher, text).end() - 1), format!("|{}", missing.join("|")))))
        }
        None => append(text, holder, &json!([agent.entry(&missing, handler)]), indent, 2).map(Some),
    }
}

fn members(object: &str) -> serde_json::Result<BTreeMap<String, &RawValue>> {
    serde_json::from_str(object)
}

/// Whether an entry runs the hook after any of the tools. Whoever left some of them out meant to.
fn follows(entry: &Value, tools: &str, are_shells: bool) -> bool {
    let matcher = entry["matcher"].as_str().unwrap_or("");
    let mut names = matcher.split(|c: char| !c.is_alphanumeric() && c != '_');
    let is_named =
        |name: &str| tools.split('|').any(|tool| tool == name) || (!are_shells && name == "apply_patch");

    let runs = |handler: &Value| {
        is_ours(handler)
            && (!are_shells || handler["if"].as_str().is_none_or(|rule| rule.starts_with("Bash")))
    };
    handlers(entry).iter().any(runs) && (["", "*", ".*"].contains(&matcher) || names.any(is_named))
}

/// A wider matcher must not set off anybody else's hook.
fn may_be_widened(entry: &Value) -> bool {
    let is_only_ours = matches!(handlers(entry), [handler] if is_ours(handler) && handler["if"].is_null());
    is_only_ours && entry["matcher"].as_str().is_some_and(|matcher| !matcher.contains(','))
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
