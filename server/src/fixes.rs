//! Turns a finding's remedy, or a request, into edits. Nothing here writes: the editor or the command
//! line applies what this returns.

pub mod edit;
mod route;
mod scaffold_tests;
mod yaml;

use crate::rules::{Finding, Remedy};
use crate::workspace::Workspace;
use edit::Operation;
pub use scaffold_tests::scaffold_tests;

#[derive(Debug)]
pub struct Fix {
    /// Starts with a verb.
    pub title: String,
    pub operations: Vec<Operation>,
}

/// The ways to mend a finding, the likeliest first.
pub fn for_finding(workspace: &Workspace, finding: &Finding) -> Vec<Fix> {
    match (&finding.remedy, finding.skill) {
        (Some(Remedy::AddRoute), Some(skill)) => route::add(workspace, skill).into_iter().collect(),
        _ => Vec::new(),
    }
}
