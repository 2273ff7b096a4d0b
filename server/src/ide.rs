//! What an editor can ask about a workspace, in the analysis's own terms.

pub mod annotations;
pub mod completion;
pub mod cost;
pub mod format;
pub mod hover;
pub mod mentions;
pub mod outline;
pub mod overview;
pub mod symbols;

use crate::text::Span;

/// Some text in a file, which need not be one that the index reads.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub file: String,
    pub span: Span,
}

impl Place {
    pub fn new(file: &str, span: Span) -> Place {
        Place { file: file.into(), span }
    }
}
