//! The tests that a skill already has, under whichever usual name and in whichever usual place.

use std::cell::OnceCell;

use super::Kind;
use super::scripts::Script;
use crate::disk::Disk;
use crate::facts::scripts::stem_of;
use crate::facts::test_files::{
    KIND_WORDS, is_named_after, is_test, is_test_folder, kind_of, language, topic, words,
};
use syntax::parse::script::Language;
use syntax::text::path::{self, file_name};
use syntax::text::{WorkspacePath, WorkspacePathBuf};

/// Many skills have a script so named, so the name alone does not say whose test it is.
const COMMON_STEMS: [&str; 9] =
    ["main", "run", "index", "cli", "utils", "helpers", "common", "config", "lib"];

pub struct ExistingTests<'a> {
    disk: &'a Disk,
    /// The words of the skill's name and of its folder's name.
    skill_names: [Vec<String>; 2],
    /// The skill's own first, then outwards.
    tests: Vec<Test>,
}

struct Test {
    path: WorkspacePathBuf,
    kind: Kind,
    /// The words of the file name that say what is tested.
    topic: Vec<String>,
    /// In the skill's folder, or in a shared test folder under the skill's name.
    is_own: bool,
    text: OnceCell<String>,
}

impl<'a> ExistingTests<'a> {
    pub fn find(disk: &'a Disk, folder: &WorkspacePath, name: &str) -> Self {
        let skill_names = [words(name), words(file_name(folder))];
        let is_skill = |topic: &[String]| {
            let bare = topic.strip_suffix(&["skill".to_owned()]).unwrap_or(topic);
            !topic.is_empty() && skill_names.iter().any(|skill| skill == topic || skill == bare)
        };
        let mut tests = Vec::new();

        let enter = |path: &str| {
            let top = path.split('/').next().unwrap_or(path);
            !folder.is_empty() || top == "scripts" || is_test_folder(top)
        };
        for path in disk.walk(folder, enter).iter().filter(|path| is_test(path)) {
            tests.push(Test::new(folder, path, true, name));
        }

        // A subfolder under any other name holds the tests of something else, unless a file's name is distinctive.
        let is_near = |path: &str| {
            let name = file_name(path);
            matches!(name, "" | "skills" | "scripts")
                || KIND_WORDS.contains(&name)
                || path.split('/').any(|part| is_skill(&topic(part)) || is_skill(&words(part)))
        };
        let skill = &skill_names[1];
        let is_sibling =
            |name: &[String]| disk.has_file(&folder.parent().child(&format!("{}/SKILL.md", name.join("-"))));
        // `tide-table-dst.test.ts` is this skill's. One plain word opens too many names.
        let opens_with_skill = |path: &str| {
            let topic = topic(file_name(path));
            skill.len() > 1
                && topic.starts_with(skill)
                && !(skill.len() + 1..=topic.len()).any(|length| is_sibling(&topic[..length]))
        };
        for parent in folder.ancestors().skip(1) {
            for shared in ["tests", "test", "__tests__", "spec", "e2e"] {
                for inside in disk.walk(&parent.child(shared), |path| is_near(path) || !path.contains('/')) {
                    let (path, is_near) = (path::child(shared, &inside), is_near(path::parent(&inside)));
                    if !is_test(&path) || !(is_near || topic(file_name(&path)).len() > 1) {
                        continue;
                    }

                    let is_own = path.split('/').any(|part| is_skill(&topic(part)))
                        || is_named_after(&path, name)
                        || opens_with_skill(&path);
                    tests.push(Test::new(parent, &path, is_own, name));
                }
            }
        }
        Self { disk, skill_names, tests }
    }

    /// The skill's own tests, and those in shared folders that are about one of its `scripts`.
    pub fn of_skill(&self, folder: &WorkspacePath, scripts: &[Script]) -> Vec<(WorkspacePathBuf, Kind)> {
        let is_about = |test: &Test, script: &Script| {
            let stem = words(script.stem());
            // A namesake in a shared folder may test the repository's own module of that name.
            self.is_after_skill(test, &stem)
                || (test.topic == stem && (stem.len() > 1 || self.names_skill(test)))
                || self.text(test).contains(folder.child(&script.path).as_str())
        };

        let tests =
            self.tests.iter().filter(|test| test.is_own || scripts.iter().any(|it| is_about(test, it)));
        tests.map(|test| (test.path.clone(), test.kind)).collect()
    }

    /// The tests of a script that the skills share: in the repository's test folders, or beside the script.
    pub fn of_shared(&self, script: &WorkspacePath) -> Vec<(WorkspacePathBuf, Kind)> {
        let beside = self.disk.walk(script.parent(), |_| true);
        let beside = beside
            .iter()
            .filter(|path| is_test(path))
            .map(|path| Test::new(script.parent(), path, false, ""));
        let (beside, stem) = (beside.collect::<Vec<_>>(), words(stem_of(script)));

        let written = &script[script.rfind("scripts/").unwrap_or(0)..];
        let is_about = |test: &&Test| test.topic == stem || self.text(test).contains(written);
        self.tests.iter().chain(&beside).filter(is_about).map(|test| (test.path.clone(), test.kind)).collect()
    }

    pub fn include(&self, kind: Kind) -> bool {
        self.tests.iter().any(|test| test.is_own && test.kind == kind)
    }

    /// Whether `script`, one of the skill's `scripts`, has unit tests.
    pub fn cover(&self, script: &Script, scripts: &[Script]) -> bool {
        let stem = words(script.stem());
        let has_twin = scripts.iter().filter(|other| other.stem() == script.stem()).count() > 1;
        let after_skill = |test: &Test| self.is_after_skill(test, &stem);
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
    pub fn languages(&self) -> impl Iterator<Item = Language> {
        self.tests.iter().filter_map(|test| language(&test.path))
    }

    /// The text of each JavaScript or TypeScript test file, nearest first, read when asked for.
    pub fn javascript_sources(&self) -> impl Iterator<Item = &str> {
        let is_javascript =
            |test: &&Test| matches!(language(&test.path), Some(Language::JavaScript | Language::TypeScript));
        self.tests.iter().filter(is_javascript).map(|test| self.text(test))
    }

    fn is_after_skill(&self, test: &Test, stem: &[String]) -> bool {
        self.skill_names.iter().any(|skill| test.topic.strip_prefix(&skill[..]) == Some(stem))
    }

    fn names_skill(&self, test: &Test) -> bool {
        self.skill_names.iter().any(|name| !name.is_empty() && self.text(test).contains(&name.join("-")))
    }

    fn text<'t>(&self, test: &'t Test) -> &'t str {
        test.text.get_or_init(|| self.disk.text_inside(&test.path).unwrap_or_default())
    }
}

impl Test {
    fn new(folder: &WorkspacePath, path: &str, is_own: bool, skill: &str) -> Self {
        let (kind, topic) = (kind_of(path, skill), topic(file_name(path)));
        Self { path: folder.child(path), kind, topic, is_own, text: OnceCell::new() }
    }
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
