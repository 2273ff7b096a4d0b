//! Finds what a move would change for git besides the paths.

use super::{Move, afterwards};
use crate::fixes::edit::Operation;
use analysis::disk::ignores::{Ignores, Rule};
use analysis::disk::{Disk, EntryKind};
use analysis::workspace::Workspace;
use syntax::text::{WorkspacePath, WorkspacePathBuf};

#[derive(Debug, thiserror::Error)]
pub enum SideEffect {
    #[error("git ignores `{from}` by {rule}, but would see it as `{to}`. Add a rule for the new path")]
    Exposed { from: WorkspacePathBuf, to: WorkspacePathBuf, rule: String },
    #[error(
        "git sees `{from}`, but would ignore it as `{to}` by {rule}, and leave it out of the next commit. Change that rule, or add an exception to it"
    )]
    Hidden { from: WorkspacePathBuf, to: WorkspacePathBuf, rule: String },
    #[error(
        "`{from}` was added to git in spite of {rule}, so git would ignore it as `{to}`, and leave it out of the next commit. Add a `!` rule for it, or make the move with `git mv`"
    )]
    Forced { from: WorkspacePathBuf, to: WorkspacePathBuf, rule: String },
    #[error(
        "`{file}` is marked `--{flag}`, and git would see its local changes at the new path. Set them aside, and run `git update-index --no-{flag}` on it"
    )]
    Overlooked { file: WorkspacePathBuf, flag: &'static str },
    #[error("`{0}` is a git submodule, which only `git mv` can move without breaking it")]
    Submodule(WorkspacePathBuf),
    #[error(
        "`{0}` is a work tree whose repository is elsewhere, and only git can move it without breaking it"
    )]
    WorkTree(WorkspacePathBuf),
}

struct Comparison<'a> {
    disk: &'a Disk,
    before: Ignores,
    after: Ignores,
}

/// The first that `moves` would have, when `operations` are carried out with them.
pub fn find(workspace: &Workspace, moves: &[Move], operations: &[Operation]) -> Option<SideEffect> {
    let disk = workspace.disk();
    let comparison = Comparison {
        disk,
        // A server's own answers may be older than a change to a file that it does not watch.
        before: Ignores::new(disk.files().clone(), disk.root().into()),
        after: afterwards::ignores(workspace, moves, operations),
    };

    moves.iter().find_map(|(from, to)| {
        let submodule = comparison.before.submodules_within(from).into_iter().next();
        submodule.map(SideEffect::Submodule).or_else(|| comparison.at(from, to, disk.kind_at(from)?))
    })
}

impl Comparison<'_> {
    fn at(&self, from: &WorkspacePath, to: &WorkspacePath, kind: EntryKind) -> Option<SideEffect> {
        if kind != EntryKind::Folder {
            return match self.before.overlooked_by(from) {
                Some(flag) => Some(SideEffect::Overlooked { file: from.into(), flag }),
                None => self.as_a_whole(from, to, false),
            };
        }

        match self.disk.kind_at(&from.child(".git")) {
            Some(EntryKind::File) => return Some(SideEffect::WorkTree(from.into())),
            // A clone takes its own rules along.
            Some(EntryKind::Folder) if !self.before.is_tracked(from) => {
                return self.as_a_whole(from, to, true);
            }
            _ if self.before.is_ignored(from, true) && self.after.is_ignored(to, true) => return None,
            _ => {}
        }

        let Ok(mut entries) = self.disk.files().entries(&self.disk.root().join(from)) else {
            return self.as_a_whole(from, to, true);
        };
        entries.sort_by(|a, b| a.0.cmp(&b.0));

        entries.into_iter().filter(|(name, _)| name != ".git").find_map(|(name, kind)| {
            let name = name.to_string_lossy();
            self.at(&from.child(&name), &to.child(&name), kind)
        })
    }

    fn as_a_whole(&self, from: &WorkspacePath, to: &WorkspacePath, is_folder: bool) -> Option<SideEffect> {
        let matching = self.before.rule(from, is_folder);
        let before = matching.clone().filter(|_| !self.before.is_tracked(from));
        let after = self.after.rule(to, is_folder).filter(|_| !self.after.is_tracked(to));

        // The planned edits add and shift lines, so a rule is cited as the user can find it now.
        let awaiting = self.before.rule(to, is_folder);
        let (from, to) = (from.into(), to.into());

        match (before, after) {
            (Some(rule), None) => Some(SideEffect::Exposed { from, to, rule: self.cited(&rule) }),
            (None, Some(rule)) => Some(match matching {
                Some(rule) => SideEffect::Forced { from, to, rule: self.cited(&rule) },
                None => SideEffect::Hidden { from, to, rule: self.cited(&awaiting.unwrap_or(rule)) },
            }),
            _ => None,
        }
    }

    fn cited(&self, rule: &Rule) -> String {
        match WorkspacePath::from_root(self.disk.root(), &rule.file) {
            Some(file) => format!("`{}` at {file}:{}", rule.pattern, rule.line),
            // What is outside the root is never quoted.
            None => format!("the rule at {}:{}", rule.file.display(), rule.line),
        }
    }
}
