//! The skills as a host would show them to a model.

use serde::Serialize;

use analysis::hosts::Host;
use analysis::index::hosting::Hosting;
use analysis::index::{FileId, View};
use syntax::text::WorkspacePath;

#[derive(Serialize)]
pub struct Listing {
    #[serde(skip)]
    pub text: String,
    pub shown: Vec<String>,
    /// Shown by name alone, for lack of room.
    pub without_description: Vec<String>,
    pub left_out: Vec<String>,
}

/// Of a catalog, and of what the project has in the host's own roots.
pub fn of(view: &View, host: &Host, catalog: &WorkspacePath) -> Listing {
    let is_installed =
        |id: &FileId| host.root_of(view.path(*id)).is_some_and(|root| host.roots.contains(&root.as_str()));
    let loaded = view.members(catalog).chain(view.skills().filter(is_installed)).filter_map(|id| {
        let Hosting::Loads(copy) = view.hosting(host, id) else { return None };
        Some((view.listed(host, copy)?, view.path(copy)))
    });

    let mut entries: Vec<_> = loaded.collect();
    entries.sort();
    entries.dedup_by(|a, b| a.0.0 == b.0.0);

    let mut listing = Listing {
        text: String::new(),
        shown: Vec::new(),
        without_description: Vec::new(),
        left_out: Vec::new(),
    };

    let (mut room, overhead) = host.listing.map_or((usize::MAX, 0), |room| (room.characters, room.overhead));
    let most = host.listing.and_then(|room| room.skills).unwrap_or(usize::MAX);
    let mut named = Vec::new();

    // Names get their room first, then descriptions while they fit.
    for ((name, description), file) in entries {
        let file = host.listing.is_some_and(|room| room.has_paths).then_some(file);
        let cost = overhead + name.chars().count() + file.map_or(0, |file| file.chars().count());
        if cost > room || named.len() == most {
            listing.left_out.push(name.into());
        } else {
            room -= cost;
            named.push((name, description, file));
        }
    }

    for (name, description, file) in named {
        listing.text += &format!("- {name}");
        match room.checked_sub(description.chars().count()) {
            Some(left) => {
                room = left;
                listing.text += &format!(": {}", description.replace(['\r', '\n'], " ").trim());
            }
            None => listing.without_description.push(name.into()),
        }

        listing.text += &file.map_or("\n".into(), |file| format!(" (file: {file})\n"));
        listing.shown.push(name.into());
    }

    listing
}
