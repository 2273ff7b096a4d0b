//! How many of a tree's scripts an agent can reach.

use std::collections::BTreeSet;

use analysis::index::{FileId, View, catalog};
use syntax::text::counted;

pub struct Census {
    pub reached: usize,
    /// In order of path.
    pub dark: Vec<FileId>,
}

impl Census {
    /// Of the skills' own scripts, and of the shared folders beside their catalogs.
    pub fn of(view: &View, skills: &[FileId]) -> Census {
        let (mut census, mut homes) = (Census { reached: 0, dark: Vec::new() }, BTreeSet::new());

        for &id in skills.iter().filter(|&&id| view.standing(id).is_live()) {
            let mut dark = view.scripts().unreached(id);
            dark.retain(|&script| view.scripts().schedule_of(id, script).is_none());

            census.reached += view.scripts().entries(id).len().saturating_sub(dark.len());
            census.dark.append(&mut dark);
            homes.extend(catalog::around(view.path(id).parent()).ancestors().skip(1).take(2));
        }

        for home in homes {
            let is_shared = view
                .scripts()
                .shared_files(home)
                .first()
                .and_then(|file| view.scripts().home_of_shared(file))
                .is_some();
            let mut shared = if is_shared { view.scripts().shared(home) } else { continue };
            census.reached += shared.reached.len();
            census.dark.append(&mut shared.dark);
        }

        census.dark.sort_by_key(|&script| view.path(script));
        census
    }

    /// `None` if there are no scripts.
    pub fn summary(&self) -> Option<String> {
        let all = self.reached + self.dark.len();
        (all > 0).then(|| {
            format!("{}: {} reached, {} dark.", counted(all, "script"), self.reached, self.dark.len())
        })
    }
}
