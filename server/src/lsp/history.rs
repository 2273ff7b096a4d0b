//! Asks git about missing paths on a thread of its own, so that no keystroke waits for it.

use super::server::{Message, Server};
use analysis::workspace::history::Inquiry;

impl Server {
    /// One inquiry at a time. What comes up meanwhile is asked when it has been answered.
    pub(super) fn ask_git(&mut self) {
        let mut projects = self.projects.iter_mut().filter(|_| !self.is_asking_git);
        let Some(inquiry) = projects.find_map(|project| project.workspace.inquiry()) else { return };

        let inbox = self.inbox.clone();
        let ask = move || _ = inbox.send(Message::History(Box::new(inquiry.answered())));
        self.is_asking_git = std::thread::Builder::new().spawn(ask).is_ok();
    }

    pub(super) fn hear_git(&mut self, inquiry: Inquiry) {
        self.is_asking_git = false;
        if let Some(project) =
            self.projects.iter_mut().find(|project| project.workspace.root() == inquiry.root)
        {
            project.workspace.learn(inquiry);
        }
    }
}
