//! The tests that a skill already has, under whichever usual name and in whichever usual place.

use std::cell::OnceCell;

use super::Subject;
use super::disk::{Disk, ancestors, file_name, join};
use super::names::words;
use super::scripts::{Script, is_support, is_test_folder};
use crate::parse::script::Language;

const TEST_WORDS: [&str; 3] = ["test", "tests", "spec"];
const KIND_WORDS: [&str; 4] = ["unit", "integration", "e2e", "smoke"];
/// Many skills have a script so named, so the name alone does not say whose test it is.
const COMMON_STEMS: [&str; 9] =
    ["main", "run", "index", "cli", "utils", "helpers", "common", "config", "lib"];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Unit,
    Integration,
    EndToEnd,
}

pub(super) struct ExistingTests<'a> {
    disk: &'a Disk,
    /// The words of the skill's name and of its folder's name.
    skill_names: [Vec<String>; 2],
    /// The skill's own first, then outwards.
    tests: Vec<Test>,
}

struct Test {
    path: String,
    kind: Kind,
    /// The words of the file name that say what is tested.
    topic: Vec<String>,
    /// In the skill's folder, or in a shared test folder under the skill's name.
    is_own: bool,
    text: OnceCell<String>,
}

impl<'a> ExistingTests<'a> {
    pub(super) fn find(disk: &'a Disk, subject: &Subject) -> Self {
        let skill_names = [words(subject.name), words(file_name(subject.folder))];
        let is_skill = |name: &[String]| !name.is_empty() && skill_names.iter().any(|skill| skill == name);
        let mut tests = Vec::new();

        let enter = |path: &str| {
            let top = path.split('/').next().unwrap_or(path);
            !subject.folder.is_empty() || top == "scripts" || is_test_folder(top)
        };
        for path in disk.walk(subject.folder, enter).iter().filter(|path| is_test(path)) {
            tests.push(Test::new(subject.folder, path, true));
        }

        // A subfolder under any other name holds the tests of something else.
        let enter = |path: &str| {
            let name = file_name(path);
            matches!(name, "skills" | "scripts")
                || KIND_WORDS.contains(&name)
                || path.split('/').any(|part| is_skill(&topic(part)))
        };
        for parent in ancestors(subject.folder).skip(1) {
            for shared in ["tests", "test", "__tests__", "spec", "e2e"] {
                let paths = disk.walk(&join(parent, shared), enter).into_iter();
                for path in paths.map(|path| join(shared, &path)).filter(|path| is_test(path)) {
                    let is_own = path.split('/').any(|part| is_skill(&topic(part)));
                    tests.push(Test::new(parent, &path, is_own));
                }
            }
        }
        Self { disk, skill_names, tests }
    }

    pub(super) fn include(&self, kind: Kind) -> bool {
        self.tests.iter().any(|test| test.is_own && test.kind == kind)
    }

    /// Whether `script`, one of the skill's `scripts`, has unit tests.
    pub(super) fn cover(&self, script: &Script, scripts: &[Script]) -> bool {
        let stem = words(script.stem());
        let has_twin = scripts.iter().filter(|other| other.stem() == script.stem()).count() > 1;
        let after_skill = |test: &Test| {
            self.skill_names.iter().any(|skill| test.topic.strip_prefix(&skill[..]) == Some(&stem[..]))
        };
        self.tests.iter().filter(|test| test.kind == Kind::Unit).any(|test| {
            let is_namesake = test.topic == stem || after_skill(test);
            if has_twin {
                let is_beside = test.path.contains(script.path.trim_end_matches(file_name(&script.path)));
                let is_same_language = language(&test.path) == Some(script.language);
                test.is_own
                    && ((is_namesake && is_beside && is_same_language)
                        || self.text(test).contains(&script.path))
            } else if test.is_own {
                is_namesake || uses(self.text(test), script)
            } else {
                after_skill(test)
                    || (is_namesake && (!COMMON_STEMS.contains(&script.stem()) || self.names_skill(test)))
            }
        })
    }

    /// The language of each test file near the skill, nearest first.
    pub(super) fn languages(&self) -> impl Iterator<Item = Language> {
        self.tests.iter().filter_map(|test| language(&test.path))
    }

    /// The text of each JavaScript or TypeScript test file, nearest first, read when asked for.
    pub(super) fn javascript_sources(&self) -> impl Iterator<Item = &str> {
        let is_javascript =
            |test: &&Test| matches!(language(&test.path), Some(Language::JavaScript | Language::TypeScript));
        self.tests.iter().filter(is_javascript).map(|test| self.text(test))
    }

    fn names_skill(&self, test: &Test) -> bool {
        self.skill_names.iter().any(|name| !name.is_empty() && self.text(test).contains(&name.join("-")))
    }

    fn text<'t>(&self, test: &'t Test) -> &'t str {
        test.text.get_or_init(|| self.disk.read(&test.path).unwrap_or_default())
    }
}

impl Test {
    /// Only `path` tells the kind: a skill may itself be called `smoke-alarm`.
    fn new(folder: &str, path: &str, is_own: bool) -> Self {
        let skill = words(file_name(folder));
        let mut words = words(path);
        if let Some(at) = (0..words.len()).find(|&at| words[at..].starts_with(&skill)) {
            words.drain(at..at + skill.len());
        }
        let has = |word: &str| words.iter().any(|other| other == word);
        let kind = if has("e2e") || has("smoke") || words.join("-").contains("end-to-end") {
            Kind::EndToEnd
        } else if has("integration") {
            Kind::Integration
        } else {
            Kind::Unit
        };
        Self { path: join(folder, path), kind, topic: topic(file_name(path)), is_own, text: OnceCell::new() }
    }
}

/// Whether the file is code that is named as a test, or lies in a test folder and is no helper.
pub(super) fn is_test(path: &str) -> bool {
    let name = file_name(path);
    if language(name).is_none() || is_support(name) {
        return false;
    }
    let stem = words(name.rsplit_once('.').map_or(name, |(stem, _)| stem));
    name.ends_with(".bats")
        || name.contains(".spec.")
        || [stem.first(), stem.last()].into_iter().flatten().any(|word| word == "test" || word == "tests")
        || (path.split('/').any(is_test_folder) && !name.contains("helper"))
}

fn language(path: &str) -> Option<Language> {
    Language::from_file_name(path).or(path.ends_with(".bats").then_some(Language::Shell))
}

fn topic(name: &str) -> Vec<String> {
    let mut words = words(name.rsplit_once('.').map_or(name, |(stem, _)| stem));
    words.retain(|word| !TEST_WORDS.contains(&word.as_str()) && !KIND_WORDS.contains(&word.as_str()));
    words
}

/// Whether the test imports the script or names its file.
fn uses(text: &str, script: &Script) -> bool {
    let name = file_name(&script.path);
    let is_name_part = |c: char| c.is_alphanumeric() || c == '_' || c == '-';
    text.lines().filter(|line| line.contains(script.stem())).any(|line| {
        let is_import = ["import ", "from ", "require("].iter().any(|keyword| line.contains(keyword));
        let is_comment = line.trim_start().starts_with(['#', '/']);
        if is_import && !is_comment {
            line.split(|c| !is_name_part(c)).any(|word| word == script.stem())
        } else {
            name.contains('.') && line.split(|c| !is_name_part(c) && c != '.').any(|word| word == name)
        }
    })
}
