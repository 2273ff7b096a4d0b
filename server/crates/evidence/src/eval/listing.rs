//! The skills as a host would show them to a model, with the instructions that go with them.

use std::collections::BTreeSet;

use anyhow::Context;
use serde::Serialize;
use serde_json::{Value, json};

use super::briefing;
use crate::calls::Caller;
use analysis::hosts::{self, Host};
use analysis::index::hosting::Hosting;
use analysis::index::{FileId, View};
use analysis::listing::{self, Entry, Origin};
use analysis::workspace::Workspace;
use syntax::text::{WorkspacePathBuf, one_line};

#[derive(Default, Serialize)]
pub struct Listing {
    #[serde(skip)]
    pub text: String,
    pub shown: Vec<String>,
    /// Shown with part of the description, for lack of room.
    pub shortened: Vec<String>,
    /// Shown by name alone, for lack of room.
    pub without_description: Vec<String>,
    pub left_out: Vec<String>,
    /// Kept from the model, because git ignores them.
    pub ignored: BTreeSet<String>,
    /// The instructions and resolvers that the model is shown.
    pub instructions: Vec<WorkspacePathBuf>,
    /// Not shown, but one of those resolvers leads to them.
    pub routed: Vec<String>,
    /// The text of the instructions.
    #[serde(skip)]
    pub briefing: String,
    /// Each name with its skill's folder, which is what a resolver has.
    #[serde(skip)]
    pub folders: Vec<(String, WorkspacePathBuf)>,
}

/// The one that the user named, else the first in the settings, else Claude Code.
pub fn host(view: &View, wanted: Option<&str>) -> anyhow::Result<&'static Host> {
    match wanted {
        Some(wanted) => hosts::agents()
            .find(|host| host.id == wanted)
            .with_context(|| format!("`{wanted}` shows no listing to a model")),
        None => {
            Ok(view.settings().named_hosts().find(|host| !host.is_validator()).unwrap_or(hosts::CLAUDE_CODE))
        }
    }
}

/// What a listing calls a skill.
pub fn name_in(view: &View, host: &Host, id: FileId) -> String {
    view.hosts().listed(host, id).map_or(view.label(id), |(name, _)| name).into()
}

/// A skill as a model is told of it. `None` for one outside the root, which is never sent.
pub fn described(view: &View, id: FileId) -> Option<Value> {
    let (_, skill) = view.skill(id).filter(|(document, _)| !document.is_outside())?;
    Some(json!({ "name": view.label(id), "description": skill.description() }))
}

/// Whether a model may be told of a skill. One that git ignores stays private, unless all that were `asked` about are so.
pub fn may_tell<'a>(
    view: &'a View,
    caller: &'a Caller,
    asked: &[FileId],
) -> impl Fn(FileId) -> bool + use<'a> {
    let is_private = |id: FileId| caller.is_private(view.path(id));
    let are_all_private = asked.iter().all(|&id| is_private(id));
    move |id| are_all_private || !is_private(id)
}

/// Of some skills as if they were installed, and of what the project has in the host's own roots. `wanted` is the
/// host that the user named.
pub fn of(
    workspace: &Workspace,
    caller: &Caller,
    wanted: Option<&str>,
    skills: &[FileId],
) -> anyhow::Result<Listing> {
    let view = workspace.view();
    let host = host(&view, wanted)?;
    let may_tell = may_tell(&view, caller, skills);
    let is_installed =
        |id: &FileId| host.root_of(view.path(*id)).is_some_and(|root| host.roots.contains(&root.as_str()));
    let (told, private): (Vec<_>, Vec<_>) =
        skills.iter().copied().chain(view.skills().filter(is_installed)).partition(|&id| may_tell(id));

    let mut listing = of_descriptions(&view, host, &told);
    let private =
        private.into_iter().map(|id| view.label(id).to_owned()).filter(|name| !listing.offers(name));
    listing.ignored = private.collect();

    for (file, text) in briefing::of(workspace, caller, (host, wanted.is_some()), skills)? {
        listing.briefing +=
            &format!("<instructions file={}>\n{}\n</instructions>\n\n", json!(file), text.trim());
        listing.instructions.push(file);
    }

    let is_shown = |resolver: FileId| {
        let real = workspace.disk().real_path(view.path(resolver));
        real.is_some_and(|real| listing.instructions.contains(&real))
    };

    for id in view.skills().filter(|&id| may_tell(id) && described(&view, id).is_some()) {
        let name = name_in(&view, host, id);
        let is_offered = listing.shown.contains(&name) || listing.routed.contains(&name);

        if !is_offered && view.routes().to(id).iter().any(|route| is_shown(route.resolver)) {
            listing.routed.push(name.clone());
        }
        listing.folders.push((name, view.path(id).parent().to_owned()));
    }

    listing.routed.sort();
    Ok(listing)
}

fn of_descriptions(view: &View, host: &'static Host, skills: &[FileId]) -> Listing {
    let loaded = skills.iter().filter_map(|&id| {
        let Hosting::Loads(copy) = view.hosts().hosting(host, id) else { return None };
        Some((view.hosts().listed(host, copy)?, view.path(copy), view.document(copy)?.is_outside()))
    });

    let mut skills: Vec<_> = loaded.collect();
    skills.sort();
    skills.dedup_by(|a, b| a.0.0 == b.0.0);

    // What lies outside the root is never sent.
    let mut listing = Listing::default();
    listing.left_out.extend(skills.extract_if(.., |skill| skill.2).map(|((name, _), ..)| name.to_owned()));

    let entries = skills.into_iter().map(|((name, description), file, _)| {
        let mut entry = Entry::new(name, one_line(&description), Origin::Project);
        if host.listing.is_some_and(|room| room.has_paths) {
            entry.aside = file.to_string();
        }
        entry
    });

    for entry in listing::fitted(host, entries.collect()) {
        listing.add(entry);
    }
    listing
}

impl Listing {
    /// The names that a model may pick.
    pub fn choices(&self) -> impl Iterator<Item = &String> {
        self.shown.iter().chain(&self.routed)
    }

    pub fn offers(&self, name: &str) -> bool {
        self.choices().any(|choice| choice == name)
    }

    fn add(&mut self, entry: Entry) {
        if !entry.is_listed() {
            return self.left_out.push(entry.name);
        }

        self.text += &format!("- {}", entry.name);
        if !entry.description.is_empty() {
            self.text += &format!(": {}", entry.description);
        }
        self.text +=
            &if entry.aside.is_empty() { "\n".into() } else { format!(" (file: {})\n", entry.aside) };

        if !entry.flaws.is_empty() {
            let cut = if entry.description.is_empty() {
                &mut self.without_description
            } else {
                &mut self.shortened
            };
            cut.push(entry.name.clone());
        }
        self.shown.push(entry.name);
    }
}
