//! Tells the user of the changes that a killed command left, and of what became of them.

use std::path::Path;

use lsp_types::MessageType;

use super::server::Server;
use system::save::{self, WriteError, Writer};

impl Server {
    /// Once for each kill.
    pub(super) fn tell_of_pending(&mut self) {
        self.told_of_pending.retain(|root| save::is_pending(root));

        for root in self.projects.iter().map(|project| project.workspace.root()) {
            if !self.told_of_pending.contains(root)
                && let Some(notice) = save::notice_now(root)
            {
                self.peer.show(MessageType::WARNING, &notice);
                self.told_of_pending.insert(root.into());
            }
        }
    }

    pub(super) fn writer(&self, root: &Path) -> Result<Writer, WriteError> {
        let writer = Writer::wait_for(root, || ())?;
        if let Some(recovery) = &writer.recovery {
            self.peer.show(MessageType::INFO, &recovery.to_string());
        }
        Ok(writer)
    }
}
