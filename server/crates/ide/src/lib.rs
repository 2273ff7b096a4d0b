//! What an editor can ask about a workspace, and the edits that it can be offered.
//!
//! Every answer is plain data in the analysis's own terms: paths and byte spans. This crate knows no
//! protocol, and it writes no file.

use syntax::text::{Span, WorkspacePath, WorkspacePathBuf};

pub mod annotations;
pub mod commands;
pub mod completion;
pub mod cost;
pub mod entities;
pub mod fixes;
pub mod format;
pub mod hover;
pub mod mentions;
pub mod outline;
pub mod overview;
pub mod plugins;
pub mod roster;
pub mod scaffold;
mod spelling;
pub mod symbols;
#[cfg(test)]
mod tests;

/// Some text in a file, which need not be one that the index reads.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub file: WorkspacePathBuf,
    pub span: Span,
}

impl Place {
    pub fn new(file: &WorkspacePath, span: Span) -> Place {
        Place { file: file.into(), span }
    }
}
