//! Copies a skill and a task's files into a scratch folder.

use std::fs;
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::Xxh3;

use super::{Job, Staged};
use lifecycle::bundle::withheld::{is_cache, is_secret};
use lifecycle::system::{self, git, root};
use syntax::text::WorkspacePath;

/// These hold the answers.
const ANSWERS: [&str; 6] =
    ["evals", "evaluations", "routing-eval.jsonl", "skillopt-benchmark.jsonl", "skillopt", "skillopt_runs"];
/// In a folder of their own, no input can pass for the agent's settings.
pub(super) const INPUTS: &str = "inputs";

pub(super) fn stage(skill: &Staged, to: &Path) -> std::io::Result<()> {
    fs::create_dir_all(to)?;
    for (file, inside) in files_of(skill) {
        fs::create_dir_all(to.join(&inside).parent().unwrap_or(to))?;
        fs::copy(file, to.join(inside))?;
    }
    fs::write(to.join("SKILL.md"), skill.text)
}

/// Returns their paths from `work`.
pub(super) fn stage_inputs(files: &[PathBuf], work: &Path) -> std::io::Result<Vec<String>> {
    let copy = |file: &PathBuf| {
        let inside = format!("{INPUTS}/{}", file.file_name().unwrap_or_default().to_string_lossy());
        fs::create_dir_all(work.join(INPUTS))?;
        fs::copy(file, work.join(&inside)).map(|_| inside)
    };
    files.iter().map(copy).collect()
}

/// Of all that would be staged, so that an answer is reused only for the same files.
pub(super) fn digest(job: &Job) -> u128 {
    let mut hasher = Xxh3::new();
    hasher.update(job.skill.as_ref().map_or("", |skill| skill.text).as_bytes());
    for file in job.skill.iter().flat_map(files_of).map(|(file, _)| file).chain(job.files.iter().cloned()) {
        hasher.update(file.as_os_str().as_encoded_bytes());
        hasher.update(&lifecycle::system::read_bytes(&file).unwrap_or_default());
    }
    hasher.digest128()
}

/// Not what `pack` would withhold, hidden files, what git ignores, or what a link leads out of the folder to.
fn files_of(skill: &Staged) -> Vec<(PathBuf, PathBuf)> {
    let Ok(folder) = dunce::canonicalize(skill.folder) else { return Vec::new() };
    let disk = system::disk(root::find(&folder));
    let Some(own) = WorkspacePath::from_root(disk.root(), &folder) else { return Vec::new() };
    let ignores = disk.ignores().asking_for(&own);

    let mut walk = git::visible(&disk, &own);
    walk.sort_by_file_name(Ord::cmp);
    let is_allowed = |file: &Path| {
        file.strip_prefix(&folder).is_ok_and(|inside| !inside.ancestors().any(is_withheld))
            && WorkspacePath::from_root(disk.root(), file)
                .is_some_and(|file| !ignores.is_ignored(&file, false))
    };

    let is_inside = |file: &PathBuf| {
        is_allowed(file) && dunce::canonicalize(file).is_ok_and(|real| real.is_file() && is_allowed(&real))
    };

    let files = walk.build().flatten().map(|entry| entry.into_path()).filter(is_inside);
    let files = files.filter_map(|file| Some((file.clone(), file.strip_prefix(&folder).ok()?.to_owned())));
    files.filter(|(_, inside)| !inside.as_os_str().eq_ignore_ascii_case("SKILL.md")).collect()
}

fn is_withheld(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    ANSWERS.contains(&&*name) || is_secret(&name) || is_cache(&name)
}
