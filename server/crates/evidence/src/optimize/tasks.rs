//! Where a run's tasks come from: its own files, or else the skill's eval cases.

use std::collections::{BTreeMap, HashMap};

use anyhow::ensure;

use super::folder::{Split, digest};
use analysis::suite::cases::{self, Located};
use analysis::workspace::Workspace;
use syntax::text::{WorkspacePath, excerpt, one_line};

/// A file of tasks or cases.
pub struct TaskFile {
    pub split: Split,
    pub name: String,
    pub text: String,
}

/// The split of each eval case, by a digest of its prompt.
pub type Dealt = BTreeMap<String, Split>;

#[derive(Default)]
pub struct Tasks {
    pub by_split: BTreeMap<Split, Vec<Located>>,
    /// Whether they are the skill's eval cases.
    pub are_evals: bool,
    /// Each case that can never have a score, and why.
    pub left_out: Vec<String>,
}

impl Tasks {
    pub fn gather(
        workspace: &Workspace,
        skill: &WorkspacePath,
        files: &[TaskFile],
        dealt: &mut Dealt,
    ) -> anyhow::Result<Tasks> {
        let (mut tasks, mut homes) = (Tasks::default(), HashMap::new());
        for TaskFile { split, name, text } in files {
            for task in cases::in_text(workspace, skill.parent(), split.name(), (name, text))? {
                for (part, value) in [("id", &task.id), ("prompt", &task.case.prompt)] {
                    let home = homes.entry((part, plain(value))).or_insert((split, name));
                    ensure!(
                        home.0 == split,
                        "{name}:{}: `{}` is in two splits: a task in {} has the same {part}",
                        task.line,
                        excerpt(&task.id),
                        home.1
                    );
                }

                if tasks.can_score(&task) {
                    tasks.by_split.entry(*split).or_default().push(task);
                }
            }
        }

        match workspace.view().document_at(skill) {
            Some(id) if homes.is_empty() => Ok(Tasks::dealt(cases::of_skill(workspace, id)?.all, dealt)),
            _ => Ok(tasks),
        }
    }

    /// In turn. A prompt keeps its split, or the proposer would come to be validated on what it has seen.
    fn dealt(cases: Vec<Located>, homes: &mut Dealt) -> Tasks {
        let mut tasks = Tasks { are_evals: !cases.is_empty(), ..Tasks::default() };
        for case in cases {
            if tasks.can_score(&case) {
                let next = [Split::Train, Split::Val][homes.len() % 2];
                let split = *homes.entry(digest(&plain(&case.case.prompt))).or_insert(next);
                tasks.by_split.entry(split).or_default().push(case);
            }
        }
        tasks
    }

    fn can_score(&mut self, Located { file, line, case, .. }: &Located) -> bool {
        let cause = case.why_skipped().or(case.unsupported()).filter(|_| !case.is_manual());
        self.left_out.extend(cause.map(|cause| format!("{file}:{line} is left out: {cause}")));
        cause.is_none()
    }
}

fn plain(text: &str) -> String {
    one_line(text).to_lowercase()
}
