//! The scripts of a skill: its own code, not its tests, samples or configuration.

use std::cmp::Reverse;

use crate::disk::Disk;
use crate::facts::test_files::{is_code, is_support, is_test, is_test_folder};
use syntax::parse::script::Language;
use syntax::text::WorkspacePath;
use syntax::text::path::file_name;

const CODE_FOLDERS: [&str; 5] = ["scripts", "bin", "lib", "src", "tools"];
const SAMPLE_FOLDERS: [&str; 9] =
    ["assets", "references", "reference", "examples", "example", "samples", "templates", "docs", "evals"];
const SHEBANG_BYTES: usize = 256;

pub struct Script {
    /// Relative to the skill's folder.
    pub path: String,
    pub language: Language,
}

impl Script {
    pub fn stem(&self) -> &str {
        let name = file_name(&self.path);
        name.rsplit_once('.').map_or(name, |(stem, _)| stem)
    }
}

/// The scripts in any language, relative to `folder`.
pub fn paths(disk: &Disk, folder: &WorkspacePath) -> Vec<String> {
    let is_script = |path: &String| {
        let full = folder.child(path);
        if file_name(path).contains('.') {
            is_code(path) && disk.has_file(&full)
        } else {
            disk.start_inside(&full, SHEBANG_BYTES).is_some_and(|start| start.starts_with("#!"))
        }
    };

    let paths = disk.walk(folder, |path| may_hold_scripts(folder, path)).into_iter();
    paths.filter(|path| !is_test(path) && !is_support(file_name(path))).filter(is_script).collect()
}

/// For a subfolder of a skill's `folder`, whose parents may.
pub fn may_hold_scripts(folder: &WorkspacePath, subfolder: &str) -> bool {
    // A skill at the root shares its folder with the rest of the repository.
    let is_own =
        !folder.is_empty() || subfolder.split('/').next().is_some_and(|top| CODE_FOLDERS.contains(&top));
    is_own && !SAMPLE_FOLDERS.contains(&file_name(subfolder)) && !is_test_folder(file_name(subfolder))
}

/// The scripts in the languages that skillsight can read.
pub fn find(disk: &Disk, folder: &WorkspacePath) -> Vec<Script> {
    let script = |path: String| {
        let (name, full) = (file_name(&path), folder.child(&path));
        let language = if name.contains('.') {
            Language::from_file_name(name)
        } else {
            Language::from_shebang(&disk.start_inside(&full, SHEBANG_BYTES)?)
        }?;
        Some(Script { path, language })
    };
    paths(disk, folder).into_iter().filter_map(script).collect()
}

/// The language of most scripts; of the earliest, in a tie.
pub fn main_language(scripts: &[Script]) -> Option<Language> {
    let count = |language: &Language| scripts.iter().filter(|script| script.language == *language).count();
    scripts.iter().map(|script| script.language).min_by_key(|language| Reverse(count(language)))
}
