//! What a fix does to files.

use crate::text::Span;
use crate::text::lines::line_ending;

/// Paths are relative to the root.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Operation {
    Edit {
        file: String,
        span: Span,
        text: String,
    },
    /// Only ever of a path that was free when the fix was made.
    Create {
        file: String,
        text: String,
    },
}

impl Operation {
    /// Replaces `span` of a file whose text is `old`. Lines of `new` get that file's endings.
    pub fn edit(file: &str, old: &str, span: Span, new: &str) -> Operation {
        Operation::Edit { file: file.into(), span, text: new.replace('\n', line_ending(old)) }
    }
}
