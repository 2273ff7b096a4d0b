//! Spells the heir in the way that a reference spelled the one that goes.

use std::cmp::Reverse;

use super::extent::{Party, nearness};
use crate::fixes::relocate;
use crate::mentions::Mention;
use analysis::facts::references::Form;
use analysis::index::references::{Target, Verdict};
use analysis::index::{FileId, View};
use analysis::workspace::Workspace;
use syntax::text::{Span, WorkspacePath, pattern};

/// What to replace, and with what. `None` for a path to a file that only the old one had.
pub fn spelling(
    workspace: &Workspace,
    old: &Party,
    heir: &Party,
    mention: &Mention,
) -> Option<(Span, String)> {
    let (view, reference) = (workspace.view(), &mention.found.reference);
    let (before, after) = (&mention.text[..reference.span.start()], &mention.text[reference.span.end()..]);

    if let Verdict::Found(Target::Path { file, .. }) = &mention.found.verdict {
        let at = old.places.iter().position(|place| file.is_within(place))?;
        let nearest = (0..heir.places.len()).min_by_key(|&it| Reverse(nearness(heir.places[it], file)))?;

        let to = match &**file {
            file if file == view.path(old.copies[at]) => view.path(heir.copies[nearest]),
            // The path may go on to a file that is yet to be written.
            file if file == old.places[at] && !pattern!(r"^/?[\w*<{$]").is_match(after) => {
                heir.places[nearest]
            }
            _ => return None,
        };
        return Some((
            reference.span,
            relocate::respelled(workspace, mention, &[(file.clone(), to.into())])?,
        ));
    }

    if reference.form == Form::Folder
        && pattern!(r"^/[\w.]").is_match(after)
        && !after.starts_with("/SKILL.md")
    {
        return None;
    }

    // The plugin, and a command's folders, are part of what it is called.
    let lead = pattern!(r"(?:[\w-]+:)+$")
        .find(&before[before.floor_char_boundary(before.len().saturating_sub(200))..]);
    let lead = lead.map_or("", |lead| lead.as_str());
    let [ours, theirs] = [old.id, heir.id].map(|id| prefix(&view, id));

    let (was, is) = match () {
        () if !ours.0.is_empty() && lead.ends_with(&format!("{}{}", ours.0, ours.1)) => {
            (ours.0.len() + ours.1.len(), theirs.0 + &theirs.1)
        }
        () if lead.ends_with(&ours.1) => (ours.1.len(), theirs.1),
        () => (0, String::new()),
    };
    Some((Span::new(reference.span.start() - was, reference.span.end()), is + heir.name))
}

/// `plugin:` and `folder:`, either of which may be empty.
fn prefix(view: &View, id: FileId) -> (String, String) {
    let (plugin, folders) = match view.entities().of(id) {
        Some(entity) => {
            let folders = entity.name.strip_suffix(view.entities().word(id)).unwrap_or("");
            (entity.plugin, if folders.ends_with(':') { folders.into() } else { String::new() })
        }
        None => (plugin_around(view, view.path(id)), String::new()),
    };
    (plugin.map_or(String::new(), |name| format!("{name}:")), folders)
}

fn plugin_around<'a>(view: &View<'a>, file: &WorkspacePath) -> Option<&'a str> {
    file.parent().ancestors().find_map(|folder| {
        let manifests = view.manifests_of(folder).filter_map(|id| view.document(id));
        let plugins = manifests.flat_map(|manifest| manifest.facts.plugins());
        plugins.filter(|it| *it.folder == *folder && !it.name.is_empty()).last().map(|it| &*it.name)
    })
}
