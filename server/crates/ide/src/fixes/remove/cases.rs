//! Hands the routing fixtures in a skill's folder to its heir.

use std::collections::BTreeSet;

use super::extent::Party;
use super::{RemoveError, json};
use crate::fixes::edit::{Operation, edited};
use analysis::facts::fixtures;
use analysis::index::View;
use analysis::workspace::Workspace;
use syntax::parse::yaml::{self, Node};
use syntax::text::lines::lines;
use syntax::text::phrase::normalize;
use syntax::text::{Span, WorkspacePath, WorkspacePathBuf, without_bom};

/// Adds to `operations`, which may edit the heir's own fixtures too.
pub fn hand_over(
    workspace: &Workspace,
    old: &Party,
    heir: &Party,
    operations: &mut Vec<Operation>,
) -> Result<(), RemoveError> {
    let view = workspace.view();
    let text_of = |file: &WorkspacePath| match workspace.is_taken(file) {
        true => {
            workspace.source(file).map(|it| Some(it.text.clone())).ok_or(RemoveError::Unreadable(file.into()))
        }
        false => Ok(None),
    };

    let mut moving = Vec::new();
    for file in files_of(workspace, &view, old) {
        let text = text_of(&file)?.unwrap_or_default();
        moving.extend(lines(without_bom(&text)).map(|line| for_heir(line.trim(), old, heir)));
    }
    if fixtures::read(&moving.join("\n")).cases.is_empty() {
        return Ok(());
    }

    let files = files_of(workspace, &view, heir);
    if files.is_empty() {
        return Err(RemoveError::Outside(heir.places[0].into()));
    }

    for file in files {
        let text = text_of(&file)?;
        let present = edited(&file, text.as_deref().unwrap_or(""), &*operations);
        let mut seen: BTreeSet<String> = lines(&present).map(identity).collect();

        let new = moving.iter().filter(|line| !line.is_empty() && seen.insert(identity(line)));
        let new: String = new.map(|line| format!("{line}\n")).collect();

        operations.extend(match text {
            _ if new.is_empty() => None,
            None => Some(Operation::Create { file, text: new }),
            Some(text) => {
                let gap = if without_bom(&present).is_empty() || present.ends_with('\n') { "" } else { "\n" };
                Some(Operation::edit(&file, &text, Span::at(text.len()), &format!("{gap}{new}")))
            }
        });
    }
    Ok(())
}

/// Where each copy has its fixtures, or would have them.
fn files_of(workspace: &Workspace, view: &View, party: &Party) -> BTreeSet<WorkspacePathBuf> {
    let of_copy = |place: &&WorkspacePath| {
        let within = workspace.index().files_within(place);
        let present = within
            .filter(|file| file.file_name().eq_ignore_ascii_case(fixtures::FILE))
            .min_by_key(|file| file.len());
        workspace.disk().real_path(&present.cloned().unwrap_or_else(|| place.child(fixtures::FILE)))
    };
    party.places.iter().filter(|_| view.skill(party.id).is_some()).filter_map(of_copy).collect()
}

/// Two cases for one request would only repeat or contradict each other.
fn identity(line: &str) -> String {
    fixtures::read(line).cases.first().map_or_else(|| line.trim().into(), |case| normalize(&case.intent))
}

/// A line that is no case stays as it is.
fn for_heir(line: &str, old: &Party, heir: &Party) -> String {
    let Ok(case) = yaml::parse_json(line) else { return line.into() };
    let get = |keys: [&str; 2]| keys.iter().find_map(|key| case.get(key));
    let is = |party: &Party, node: &Node| node.text().is_some_and(|name| party.names.contains(&name.trim()));

    let allowed = get(["ambiguous_with", "ambiguousWith"]).map_or(&[][..], Node::items);
    let names = get(["expected_skill", "expectedSkill"]).into_iter().chain(allowed);

    // The first of the two skills' names becomes the heir's, and any later one would repeat it.
    let mut both = names.filter(|node| is(old, node) || is(heir, node));
    let first = both.next().map(|node| (node.inner(), heir.name));
    let repeats: Vec<usize> = both.map(|node| node.span.start()).collect();

    let file = WorkspacePath::new(fixtures::FILE);
    let changes = json::cuts(&case, &repeats).into_iter().map(|span| (span, "")).chain(first);
    let edits: Vec<Operation> = changes.map(|(span, new)| Operation::edit(file, line, span, new)).collect();
    edited(file, line, &edits)
}
