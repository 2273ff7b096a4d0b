//! The scripts of a skill: its own code, not its tests, samples or configuration.

use std::cmp::Reverse;

use super::disk::{Disk, file_name, join};
use super::existing::is_test;
use crate::parse::script::Language;

const CODE_FOLDERS: [&str; 5] = ["scripts", "bin", "lib", "src", "tools"];
const SAMPLE_FOLDERS: [&str; 9] =
    ["assets", "references", "reference", "examples", "example", "samples", "templates", "docs", "evals"];
const SHEBANG_BYTES: u64 = 256;

pub(super) struct Script {
    /// Relative to the skill's folder.
    pub(super) path: String,
    pub(super) language: Language,
}

impl Script {
    pub(super) fn stem(&self) -> &str {
        let name = file_name(&self.path);
        name.rsplit_once('.').map_or(name, |(stem, _)| stem)
    }
}

pub(super) fn find(disk: &Disk, folder: &str) -> Vec<Script> {
    let enter = |path: &str| {
        // A skill at the root shares its folder with the rest of the repository.
        let is_own =
            !folder.is_empty() || path.split('/').next().is_some_and(|top| CODE_FOLDERS.contains(&top));
        is_own && !SAMPLE_FOLDERS.contains(&file_name(path)) && !is_test_folder(file_name(path))
    };
    let script = |path: String| {
        let (name, full) = (file_name(&path), join(folder, &path));
        let language = if name.contains('.') {
            Language::from_file_name(name).filter(|_| disk.has_file(&full))
        } else {
            Language::from_shebang(&disk.read_start(&full, SHEBANG_BYTES)?)
        }?;
        Some(Script { path, language })
    };
    let paths = disk.walk(folder, enter).into_iter();
    paths.filter(|path| !is_test(path) && !is_support(file_name(path))).filter_map(script).collect()
}

/// The language of most scripts; of the earliest, in a tie.
pub(super) fn main_language(scripts: &[Script]) -> Option<Language> {
    let count = |language: &Language| scripts.iter().filter(|script| script.language == *language).count();
    scripts.iter().map(|script| script.language).min_by_key(|language| Reverse(count(language)))
}

pub(super) fn is_test_folder(name: &str) -> bool {
    matches!(name, "test" | "tests" | "__tests__" | "spec" | "e2e")
}

pub(super) fn is_support(name: &str) -> bool {
    matches!(name, "__init__.py" | "conftest.py" | "setup.py")
        || name.contains(".config.")
        || name.contains(".min.")
}
