//! Syntax, with byte ranges. Parsing never fails: it yields what it could read, and what it could not.

pub mod frontmatter;
pub mod json;
pub mod markdown;
pub mod script;
pub mod table;
pub mod tree;
pub mod yaml;

/// The deepest nesting that any reader accepts.
pub const MAX_DEPTH: usize = 128;
