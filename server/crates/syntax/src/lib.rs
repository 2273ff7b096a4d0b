//! Text, and the syntax of the files that skillsight reads.
//!
//! Everything here is a function from text to values with byte spans. This crate does not know what a
//! skill is, and it never touches a disk.

pub mod parse;
pub mod text;
