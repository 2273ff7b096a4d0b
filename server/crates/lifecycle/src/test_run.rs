//! Runs a skill's tests with the repository's own runner, and remembers the result.

mod plan;
pub mod results;
pub mod run;
mod tool;
