//! File names that each runner collects by default and that do not clash.

use std::collections::HashSet;

use super::Subject;
use analysis::facts::test_files::words;
use analysis::suite::runner::Runner;
use analysis::suite::scripts::Script;
use syntax::parse::script::Language;
use syntax::text::path::file_name;

/// Two of these and a suffix must fit a file name.
const SLUG_BYTES: usize = 90;

pub(super) struct TestNames {
    skill: String,
    /// pytest imports test files by their bare name, so that must be unique in the repository.
    module: String,
    given: HashSet<String>,
}

impl TestNames {
    pub(super) fn new(subject: &Subject) -> Self {
        let folder = subject.folder;
        let skill = slug(if folder.is_empty() { subject.name } else { file_name(folder) });
        let mut module = skill.replace('-', "_");

        // Anywhere but in `skills/`, a namesake may be in another catalog or category.
        if folder.strip_prefix("skills/") != Some(&skill) {
            module = format!("{module}_{:04}", checksum(folder) % 10_000);
        }
        Self { skill, module, given: HashSet::new() }
    }

    pub(super) fn unit(&mut self, runner: Runner, script: &Script) -> String {
        let stem = slug(script.stem());
        let mut count = 1;
        loop {
            let stem = if count == 1 { stem.clone() } else { format!("{stem}-{count}") };
            let name = match runner {
                // The double underscore keeps `a` with `b_c.py` apart from `a-b` with `c.py`.
                Runner::Pytest => format!("test_{}__{}.py", self.module, stem.replace('-', "_")),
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
            Runner::Pytest => format!("test_{}_{label}.py", self.module),
            _ => format!("{}.{label}.{}", self.skill, extension(runner, language)),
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

/// FNV-1a. The standard hasher may change between releases, and these names must not.
fn checksum(text: &str) -> u32 {
    text.bytes().fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}
