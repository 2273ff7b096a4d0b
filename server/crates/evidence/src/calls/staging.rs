//! Copies a skill and a task's files into a scratch folder.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Context;

use super::identity::Identity;
use super::{Job, Staged};
use lifecycle::bundle::folder::Reader;
use syntax::text::{WorkspacePath, WorkspacePathBuf, secrets};

/// These hold the answers.
const ANSWERS: [&str; 6] =
    ["evals", "evaluations", "routing-eval.jsonl", "skillopt-benchmark.jsonl", "skillopt", "skillopt_runs"];
/// In a folder of their own, no input can pass for the agent's settings.
pub(super) const INPUTS: &str = "inputs";

/// What an agent gets of a skill.
#[derive(Default)]
pub(super) struct Delivery {
    text: String,
    /// Where each other file is, and its path in the skill.
    files: Vec<(PathBuf, String)>,
    /// What was left out, and why.
    pub notes: BTreeSet<String>,
}

impl Delivery {
    /// Fails if one of the task's own files must stay behind.
    pub fn of(job: &Job, reader: &Reader) -> anyhow::Result<Delivery> {
        for file in job.files {
            let file = in_workspace(file, reader)?;
            reader.require(&file).with_context(|| format!("`{file}` is not given to the agent"))?;
        }
        job.skill.as_ref().map_or_else(|| Ok(Delivery::default()), |skill| Delivery::of_skill(skill, reader))
    }

    /// Not what `pack` would withhold, hidden files, or what a link leads out of the folder to.
    fn of_skill(skill: &Staged, reader: &Reader) -> anyhow::Result<Delivery> {
        let folder = in_workspace(skill.folder, reader)?;
        let is_unwanted = |file: &WorkspacePath| {
            let real = reader.disk.real_path(file);
            [Some(file), real.as_deref()].into_iter().any(|it| {
                it.and_then(|it| it.below(&folder)).is_none_or(|inside| {
                    inside.eq_ignore_ascii_case("SKILL.md")
                        || inside.split('/').any(|it| ANSWERS.contains(&it))
                })
            })
        };

        let mut notes = BTreeSet::new();
        let files = reader.files(&folder, is_unwanted, &mut notes)?;
        let files = files.iter().filter_map(|file| {
            let inside = file.below(&folder)?;
            let is_hidden = inside.split('/').any(|part| part.starts_with('.'));
            (!is_hidden || reader.exceptions.covers(file))
                .then(|| (reader.disk.root().join(file), inside.into()))
        });

        let main = folder.child("SKILL.md");
        let text = if reader.exceptions.covers(&main) {
            skill.text.into()
        } else {
            secrets::without_keys(skill.text)
        };
        if text != skill.text {
            notes.insert(format!(
                "Masked a secret in {main}. To give it to the agent, pass that path to --include."
            ));
        }
        Ok(Delivery { text, files: files.collect(), notes })
    }

    pub fn stage(&self, to: &Path) -> std::io::Result<()> {
        fs::create_dir_all(to)?;
        for (file, inside) in &self.files {
            fs::create_dir_all(to.join(inside).parent().unwrap_or(to))?;
            fs::copy(file, to.join(inside))?;
        }
        fs::write(to.join("SKILL.md"), &self.text)
    }

    /// Of all that would be staged, so that an answer is reused only for the same files.
    pub fn digest(&self, job: &Job) -> u128 {
        let mut identity = Identity::default();
        identity.add_text(&self.text);

        for file in self.files.iter().map(|(file, _)| file).chain(job.files) {
            identity.add_text(file);
            identity.add_file(file);
        }
        identity.digest()
    }
}

/// Returns their paths from `work`.
pub(super) fn stage_inputs(files: &[PathBuf], work: &Path) -> std::io::Result<Vec<String>> {
    let copy = |file: &PathBuf| {
        // A second file of one name gets a numbered folder.
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let mut places = (2..=files.len()).map(|number| format!("{INPUTS}/{number}/{name}"));
        let mut inside = format!("{INPUTS}/{name}");
        if work.join(&inside).exists() {
            inside =
                places.find(|place| !work.join(place).exists()).ok_or(std::io::ErrorKind::AlreadyExists)?;
        }

        fs::create_dir_all(work.join(&inside).parent().unwrap_or(work))?;
        fs::copy(file, work.join(&inside)).map(|_| inside)
    };
    files.iter().map(copy).collect()
}

fn in_workspace(file: &Path, reader: &Reader) -> anyhow::Result<WorkspacePathBuf> {
    let inside = WorkspacePath::from_root(reader.disk.root(), file).and_then(|it| reader.disk.real_path(&it));
    inside.with_context(|| format!("`{}` is outside the workspace", file.display()))
}
