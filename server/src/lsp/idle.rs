//! Work for when no message waits: reading the skills' profiles, which the first hover on an intent would
//! otherwise wait for.

use super::projects::Project;
use super::server::Server;

/// A message that comes meanwhile waits for no more than this many skills.
const STEP: usize = 8;

impl Project {
    /// Profiles take memory, so a tree with no intent to hover over leaves them until a request needs them.
    pub(super) fn expect_intent_hovers(&mut self) {
        if self.workspace.index().documents().any(|(_, document)| document.facts.fixtures().is_some()) {
            self.unprofiled = self.workspace.view().skills().collect();
        }
    }
}

impl Server {
    pub(super) fn has_idle_work(&self) -> bool {
        self.projects.iter().any(|project| !project.unprofiled.is_empty())
    }

    pub(super) fn do_some_idle_work(&mut self) {
        if let Some(project) = self.projects.iter_mut().find(|project| !project.unprofiled.is_empty()) {
            let step = project.unprofiled.split_off(project.unprofiled.len().saturating_sub(STEP));
            project.profiles.read(project.workspace.index(), &step);
        }
    }
}
