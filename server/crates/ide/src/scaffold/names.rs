//! File names that each runner collects by default and that do not clash.

use std::collections::HashSet;

use super::Subject;
use analysis::facts::test_files::{KIND_WORDS, words};
use analysis::suite::runner::Runner;
use analysis::suite::scripts::Script;
use syntax::parse::script::Language;
use syntax::text::path::file_name;

/// Three of these and a suffix must fit a file name.
const SLUG_BYTES: usize = 70;

pub(super) struct TestNames<'a> {
    subject: &'a Subject<'a>,
    skill: String,
    given: HashSet<String>,
}

impl<'a> TestNames<'a> {
    pub(super) fn new(subject: &'a Subject) -> Self {
        let folder = subject.folder;
        let skill = slug(if folder.is_empty() { subject.name } else { file_name(folder) });
        Self { subject, skill, given: HashSet::new() }
    }

    pub(super) fn unit(&mut self, runner: Runner, script: &Script) -> String {
        let stem = slug(script.stem());
        let mut count = 1;
        loop {
            let stem = if count == 1 { stem.clone() } else { format!("{stem}-{count}") };
            let name = match runner {
                Runner::Pytest if format!("{stem}-").starts_with(&format!("{}-", self.skill)) => {
                    self.for_pytest(&stem)
                }
                // Such a name is kept for the test of the whole skill.
                Runner::Pytest if KIND_WORDS.contains(&&*stem) => {
                    self.for_pytest(&format!("{}-{stem}-script", self.skill))
                }
                Runner::Pytest => self.for_pytest(&format!("{}-{stem}", self.skill)),
                _ => format!("{stem}.{}", extension(runner, script.language)),
            };
            if self.given.insert(name.clone()) {
                return name;
            }

            count += 1;
        }
    }

    pub(super) fn whole_skill(&self, runner: Runner, language: Language, label: &str) -> String {
        match runner {
            Runner::Pytest => self.for_pytest(&format!("{}-{label}", self.skill)),
            _ => format!("{}.{label}.{}", self.skill, extension(runner, language)),
        }
    }

    /// pytest imports test files by their bare name, so one that is used elsewhere gets the folders above in front.
    fn for_pytest(&self, topic: &str) -> String {
        let mut above = self.subject.folder.ancestors().skip(1).map(|folder| folder.file_name());
        let mut topic = topic.to_owned();
        loop {
            let name = format!("test_{}.py", topic.replace('-', "_"));
            match above.find(|folder| *folder != "skills") {
                Some(folder) if (self.subject.is_used_elsewhere)(&name) => {
                    topic = format!("{}-{topic}", slug(if folder.is_empty() { "skill" } else { folder }))
                }
                _ => return name,
            }
        }
    }
}

fn slug(text: &str) -> String {
    let slug = words(text).join("-");
    if slug.is_empty() {
        "unnamed".to_owned()
    } else {
        slug[..slug.floor_char_boundary(SLUG_BYTES)].to_owned()
    }
}

fn extension(runner: Runner, language: Language) -> &'static str {
    match (runner, language) {
        (Runner::Bats, _) => "bats",
        (_, Language::TypeScript) => "test.ts",
        // Node needs telling that the file is a module; the others collect `.js` in every version.
        (Runner::Node, _) => "test.mjs",
        _ => "test.js",
    }
}
