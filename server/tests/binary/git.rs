//! What is read from git: ignored files, submodules and old commits.

mod ignored;
mod reading;
mod same_as_git;
