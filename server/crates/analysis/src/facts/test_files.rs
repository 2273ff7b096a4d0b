//! What a file's name says: whether it is a test, of which kind, and of what.

use syntax::parse::script::Language;
use syntax::text::path::{extension, file_name};
use syntax::text::pattern;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    Routing,
    Unit,
    Integration,
    EndToEnd,
}

impl Kind {
    pub const ALL: [Kind; 4] = [Kind::Routing, Kind::Unit, Kind::Integration, Kind::EndToEnd];

    pub fn name(self) -> &'static str {
        ["routing", "unit", "integration", "e2e"][self as usize]
    }
}

const TEST_WORDS: [&str; 3] = ["test", "tests", "spec"];
pub const KIND_WORDS: [&str; 4] = ["unit", "integration", "e2e", "smoke"];
/// Beside those that `Language` knows.
const OTHER_CODE: [&str; 20] = [
    "bats", "go", "rs", "rb", "php", "pl", "lua", "java", "kt", "scala", "swift", "cs", "c", "cc", "cpp",
    "ex", "exs", "dart", "ps1", "r",
];

/// Lower-case runs of letters and digits.
pub fn words(text: &str) -> Vec<String> {
    text.split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect()
}

pub fn is_code(path: &str) -> bool {
    language(path).is_some()
        || extension(path).is_some_and(|it| OTHER_CODE.contains(&&*it.to_ascii_lowercase()))
}

pub fn language(path: &str) -> Option<Language> {
    Language::from_file_name(path).or(path.ends_with(".bats").then_some(Language::Shell))
}

/// What a file has to do with testing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A runner should be given it.
    Test,
    /// It serves the tests, as their data, helpers and launchers do.
    Support,
}

pub fn role(path: &str) -> Option<Role> {
    if is_test(path) {
        return Some(Role::Test);
    }
    pattern!(r"(?i)(?:^|[/._-])(?:tests?|spec|selftest)[/._-]").is_match(path).then_some(Role::Support)
}

/// Whether the file is code that is named as a test, or lies in a test folder and is no helper.
pub fn is_test(path: &str) -> bool {
    let name = file_name(path);
    if !is_code(name) || is_support(name) {
        return false;
    }

    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let marks = [".test.", ".tests.", ".spec.", "_spec.rb", "_test.go", ".bats"];
    if marks.iter().any(|mark| name.to_lowercase().contains(mark)) {
        return true;
    }

    let words = words(stem);
    match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        // These start or serve the tests.
        ["run", .., "test" | "tests"] | ["run" | "runtests"] | ["run", "all"] | ["test", "runner"] => false,
        ["test" | "spec", "helper" | "helpers"] => false,
        ["test" | "tests", ..] | [.., "test"] => true,
        _ if stem.ends_with("Test") || stem.ends_with("Tests") => true,
        ["util" | "utils" | "common" | "setup" | "fixtures" | "mod"] => false,
        _ => path.split('/').any(is_test_folder) && !path.contains("helper") && !name.starts_with('_'),
    }
}

pub fn is_test_folder(name: &str) -> bool {
    matches!(name, "test" | "tests" | "__tests__" | "spec" | "e2e")
}

pub fn is_support(name: &str) -> bool {
    matches!(name, "__init__.py" | "conftest.py" | "setup.py")
        || name.contains(".config.")
        || name.contains(".min.")
}

/// The skill's name says nothing of the kind: a skill may be called `smoke-alarm`.
pub fn kind_of(path: &str, skill: &str) -> Kind {
    let (mut words, skill) = (words(path), words(skill));

    // A folder of live tests stays one, even for a skill of the same name.
    let folders: Vec<_> = path.split('/').rev().skip(1).collect();
    while let Some(at) = (0..words.len()).find(|&at| !skill.is_empty() && words[at..].starts_with(&skill)) {
        words.drain(at..at + skill.len());
    }

    let has = |word: &str| folders.contains(&word) || words.iter().any(|other| other == word);
    if has("e2e") || has("smoke") || words.join("-").contains("end-to-end") {
        Kind::EndToEnd
    } else if has("integration") {
        Kind::Integration
    } else {
        Kind::Unit
    }
}

/// The words that say what is tested. What follows a dot, as in `sync.slow.test.ts`, says only how.
pub fn topic(name: &str) -> Vec<String> {
    let mut words = words(name.split('.').next().unwrap_or(name));
    words.retain(|word| !TEST_WORDS.contains(&word.as_str()) && !KIND_WORDS.contains(&word.as_str()));
    words
}

/// For a skill such as `smoke-alarm`, whose name `topic` would cut.
pub fn is_named_after(path: &str, skill: &str) -> bool {
    let (name, skill_words) = (file_name(path), words(skill));
    let stem = words(name.split('.').next().unwrap_or(name));
    !skill_words.is_empty()
        && stem.windows(skill_words.len()).any(|run| run == skill_words)
        && topic(name) == topic(skill)
}
