//! What git is asked about a path that is missing, and what it can answer.

use std::collections::BTreeMap;

use syntax::text::WorkspacePathBuf;

/// Was `path` once there, at a time when `file` held `text`?
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Question {
    pub file: WorkspacePathBuf,
    pub text: Box<str>,
    pub path: WorkspacePathBuf,
}

/// It was, and has gone.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Gone {
    /// Its short hash. `None` until the change is committed.
    pub commit: Option<Box<str>>,
    /// Where it was moved.
    pub to: Option<WorkspacePathBuf>,
}

/// For the questions whose answer is yes. `None` with no repository, or in a shallow clone.
pub type Answers = Option<BTreeMap<Question, Gone>>;

impl Gone {
    /// Follows "it was moved" or "it was deleted".
    pub fn when(&self) -> String {
        self.commit.as_ref().map_or("since the last commit".into(), |commit| format!("in commit {commit}"))
    }
}
