//! The tests that a skill lacks, and a new skill's script, as files to create. Reads the disk and never writes.

mod names;
mod routing;
mod starter;
mod templates;
#[cfg(test)]
mod tests;

use analysis::disk::Disk;
use analysis::facts::fixtures::FILE as ROUTING_FILE;
use analysis::suite::existing::ExistingTests;
use analysis::suite::runner::{Runner, Runners};
use analysis::suite::scripts::{self, Script};
use analysis::suite::{Kind, ROUTING_PLACES};
pub use starter::Starter;
use syntax::parse::script::{self as code, Language};
use syntax::text::{WorkspacePath, WorkspacePathBuf, path};

/// The skill to write tests for.
pub struct Subject<'a> {
    pub disk: &'a Disk,
    /// Relative to the root, with forward slashes; empty for the root itself.
    pub folder: &'a WorkspacePath,
    /// What fixtures put in `expected_skill`.
    pub name: &'a str,
    pub description: &'a str,
    /// As written; may be empty.
    pub triggers: &'a [String],
    /// What users have really asked. With none, the fixtures are made up from the triggers.
    pub requests: &'a [String],
    /// Whether a root-relative path exists, on disk or as an open buffer.
    pub is_taken: &'a dyn Fn(&WorkspacePath) -> bool,
    /// Whether a file outside the skill has this name.
    pub is_used_elsewhere: &'a dyn Fn(&str) -> bool,
    /// Whether an intent matches a trigger of any skill, this one included.
    pub fires_any_skill: &'a dyn Fn(&str) -> bool,
    /// The other skills that an intent matches.
    pub fires_another_skill: &'a dyn Fn(&str) -> Vec<String>,
}

pub struct NewFile {
    /// Relative to the root.
    pub path: WorkspacePathBuf,
    pub text: String,
}

/// The script of a skill that is about to be made. No language means the repository's own.
pub fn starter(disk: &Disk, folder: &WorkspacePath, name: &str, language: Option<Language>) -> Starter {
    let runners = Runners::detect(disk, folder, &ExistingTests::find(disk, folder, name));
    let language = language.unwrap_or(runners.usual_language);
    Starter::new(name, language, runners.for_language(language) == Runner::Jest)
}

/// Empty when nothing is missing, as it is once the files have been created.
pub fn missing_tests(subject: &Subject) -> Vec<NewFile> {
    first_tests(subject, None, None)
}

/// Also for a script that is not on disk yet, and for the failure that the skill answers.
pub fn first_tests(subject: &Subject, starter: Option<&Starter>, incident: Option<&str>) -> Vec<NewFile> {
    let disk = subject.disk;
    if !disk.can_hold_files(subject.folder) {
        return Vec::new();
    }

    let mut files = Vec::new();
    let is_taken = |place: &str| (subject.is_taken)(&subject.folder.child(&path::child(place, ROUTING_FILE)));
    if !ROUTING_PLACES.into_iter().any(is_taken) {
        files.push(NewFile { path: subject.folder.child(ROUTING_FILE), text: routing::cases(subject) });
    }

    if disk.can_hold_files(&subject.folder.child("tests")) {
        files.extend(code_tests(subject, disk, starter, incident));
    }
    files
}

fn code_tests(
    subject: &Subject,
    disk: &Disk,
    starter: Option<&Starter>,
    incident: Option<&str>,
) -> Vec<NewFile> {
    let mut scripts = scripts::find(disk, subject.folder);
    scripts.extend(starter.map(|starter| Script { path: starter.path.clone(), language: starter.language }));
    let existing = ExistingTests::find(disk, subject.folder, subject.name);
    let runners = Runners::detect(disk, subject.folder, &existing);
    let free_path = |name: &str| {
        Some(subject.folder.child(&format!("tests/{name}"))).filter(|path| !(subject.is_taken)(path))
    };

    let mut files = Vec::new();
    let mut names = names::TestNames::new(subject);
    for script in &scripts {
        let runner = runners.for_language(script.language);

        // Named even if already tested, so that a name does not depend on which other tests exist.
        let name = names.unit(runner, script);
        if let Some(path) = free_path(&name).filter(|_| !existing.cover(script, &scripts)) {
            let source = disk.text_inside(&subject.folder.child(&script.path));
            let source = source.or_else(|| Some(starter?.text.clone())).unwrap_or_default();
            let parsed = code::Script::new(script.language, source.into());
            files.push(NewFile {
                path,
                text: templates::unit(runner, &script.path, &parsed.exports().functions),
            });
        }
    }

    let language = scripts::main_language(&scripts).unwrap_or(runners.usual_language);
    let runner = runners.for_language(language);
    for (kind, applies, skeleton) in [
        (Kind::Integration, !scripts.is_empty(), &templates::INTEGRATION),
        (Kind::EndToEnd, true, &templates::END_TO_END),
    ] {
        if applies
            && !existing.include(kind)
            && let Some(path) = free_path(&names.whole_skill(runner, language, skeleton.label))
        {
            files.push(NewFile { path, text: templates::whole_skill(runner, subject.name, skeleton) });
        }
    }
    if let Some(incident) = incident
        && let Some(path) = free_path(&names.whole_skill(runner, language, "regression"))
    {
        files.push(NewFile { path, text: templates::regression(runner, subject.name, incident) });
    }
    files
}
