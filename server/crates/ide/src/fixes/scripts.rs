//! Makes a script run as its skill says.

use super::edit::{Conversion, Operation};
use super::{Fix, Safety, Site};
use syntax::text::{Span, WorkspacePath};

pub(super) fn make_callable(site: &Site, script: &WorkspacePath, program: &str) -> Vec<Fix> {
    let before = &site.text[..site.finding.span.start()];
    let word = before.trim_end_matches(|c: char| !c.is_whitespace() && c != '`').len();
    let by_interpreter = Fix::new(
        format!("Run it with `{program}`"),
        Safety::Manual,
        vec![site.edit(Span::at(word), &format!("{program} "))],
    );

    make_executable(site, script).into_iter().chain([by_interpreter]).collect()
}

pub(super) fn make_executable(site: &Site, script: &WorkspacePath) -> Option<Fix> {
    // With no `#!` line, the system would hand it to a shell whatever its language.
    let names_its_interpreter =
        site.workspace.source(script).is_some_and(|source| source.text.starts_with("#!"));
    names_its_interpreter.then(|| {
        let convert = Operation::Convert { file: script.into(), to: Conversion::Executable };
        Fix::new(format!("Make `{}` executable", script.file_name()), Safety::Safe, vec![convert])
    })
}

pub(super) fn use_line_feeds(site: &Site) -> Fix {
    let convert = Operation::Convert { file: site.document.path.clone(), to: Conversion::LineFeeds };
    Fix::new("Save it with LF line endings", Safety::Safe, vec![convert])
}
