//! Gathers a skill's cases from files of every format, for `eval`, `audit` and `optimize` alike.

use std::path::PathBuf;

use super::plugin_evals;
use crate::facts::cases::Case;
use crate::facts::evals;
use crate::facts::scripts::is_stub;
use crate::facts::tasks::{self, TaskFault};
use crate::index::FileId;
use crate::workspace::Workspace;
use syntax::text::lines::{Source, Unit};
use syntax::text::{Span, WorkspacePath, WorkspacePathBuf, excerpt};

/// A case whose files are all there.
#[derive(Clone, Debug)]
pub struct Located {
    /// Its own, or one made from its number.
    pub id: String,
    /// From 1.
    pub number: usize,
    pub file: String,
    pub line: usize,
    pub case: Case,
    /// The real paths of its `files`.
    pub inputs: Vec<PathBuf>,
}

#[derive(Debug, Default)]
pub struct Cases {
    pub all: Vec<Located>,
    /// Generated files that nobody has filled in or reviewed yet.
    pub skeletons: Vec<WorkspacePathBuf>,
    /// Files where cases belong that hold none in a known format.
    pub unknown: Vec<WorkspacePathBuf>,
}

#[derive(Debug, thiserror::Error)]
#[error("{place}: {cause}")]
pub struct Fault {
    pub(super) place: String,
    pub(super) cause: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Yaml,
    /// skill-creator's.
    Json,
    /// One to a line.
    Tasks,
}

impl Format {
    pub const ALL: [Format; 3] = [Format::Tasks, Format::Yaml, Format::Json];

    /// Of a file that the user names. A file of tasks may be called anything.
    pub fn of(name: &str, text: &str) -> Format {
        let end = name.rsplit('.').next().unwrap_or_default().to_ascii_lowercase();
        let format = match &*end {
            "yaml" | "yml" => Format::Yaml,
            "json" => Format::Json,
            _ => Format::Tasks,
        };
        if tasks::read(text).cases.is_empty() { format } else { Format::Tasks }
    }

    pub fn extension(self) -> &'static str {
        match self {
            Format::Yaml => "yaml",
            Format::Json => "json",
            Format::Tasks => "jsonl",
        }
    }

    fn read(self, text: &str) -> (Vec<Case>, Option<(Span, String)>) {
        if self == Format::Tasks {
            let read = tasks::read(text);
            return (read.cases, read.faults.first().map(|(span, cause)| (*span, cause.to_string())));
        }

        let read = evals::read_as(self == Format::Json, text);
        (read.cases, read.faults.into_iter().next())
    }

    fn is_skeleton(self, text: &str) -> bool {
        match self {
            Format::Yaml => is_stub(text),
            Format::Json => false,
            Format::Tasks => tasks::read(text).faults.iter().any(|it| matches!(it.1, TaskFault::Unreviewed)),
        }
    }
}

/// One fault stops them all, even if its finding is silenced.
pub fn of_skill(workspace: &Workspace, id: FileId) -> Result<Cases, Fault> {
    let view = workspace.view();
    let folder = view.path(id).parent();
    let name = view.skill(id).and_then(|(_, skill)| skill.checked_name()).unwrap_or(view.label(id));
    let files = || workspace.index().files_within(folder);
    let mut cases = Cases::default();

    for file in files().filter(|file| evals::is_file_of(file, folder)) {
        let format = if evals::is_json(file) { Format::Json } else { Format::Yaml };
        cases.add_file(workspace, folder, name, file, format)?;
    }

    for (file, case) in plugin_evals::find(workspace, id)? {
        cases.add(name, file.as_str(), 1, case, Vec::new());
    }

    for file in files().filter(|file| tasks::is_benchmark(file) && file.parent() == folder) {
        cases.add_file(workspace, folder, name, file, Format::Tasks)?;
    }
    Ok(cases)
}

/// Those in a file that the user names, for the skill in `folder`. `label` starts the ids that are made.
pub fn in_text(
    workspace: &Workspace,
    folder: &WorkspacePath,
    label: &str,
    (file, text): (&str, &str),
) -> Result<Vec<Located>, Fault> {
    let (format, mut cases) = (Format::of(file, text), Cases::default());
    let fault = |cause: &str| Err(Fault { place: file.into(), cause: cause.into() });
    if format == Format::Yaml && format.is_skeleton(text) {
        return fault("it is still a skeleton");
    }

    cases.add_text(workspace, folder, label, (file, text), format)?;
    if cases.all.is_empty() && format != Format::Tasks {
        return fault("it holds no behaviour cases in a known format");
    }
    Ok(cases.all)
}

impl Cases {
    fn add_file(
        &mut self,
        workspace: &Workspace,
        folder: &WorkspacePath,
        label: &str,
        file: &WorkspacePath,
        format: Format,
    ) -> Result<(), Fault> {
        // What is read here goes to a model, so no link may lead it out of the root.
        let fault = |cause: String| Fault { place: file.to_string(), cause };
        workspace.disk().real_path(file).ok_or_else(|| fault("it is outside the workspace".into()))?;
        let text = workspace.current_text(file).map_err(|cause| fault(cause.to_string()))?;

        if format.is_skeleton(&text) {
            self.skeletons.push(file.to_owned());
            return Ok(());
        }

        let before = self.all.len();
        self.add_text(workspace, folder, label, (file.as_str(), &text), format)?;
        if self.all.len() == before {
            self.unknown.push(file.to_owned());
        }
        Ok(())
    }

    fn add_text(
        &mut self,
        workspace: &Workspace,
        folder: &WorkspacePath,
        label: &str,
        (file, text): (&str, &str),
        format: Format,
    ) -> Result<(), Fault> {
        let source = Source::new(text.into());
        let line = |span: Span| source.position(span.start(), Unit::Chars).0 + 1;
        let fault = |span: Span, cause: String| Fault { place: format!("{file}:{}", line(span)), cause };

        let (cases, first_fault) = format.read(text);
        if let Some((span, cause)) = first_fault {
            return Err(fault(span, cause));
        }

        for case in cases {
            let locate = |written: &str| {
                let wrong = |what: &str| fault(case.span, format!("`{}` is {what}", excerpt(written)));
                let found = folder.join(written).filter(|found| workspace.view().exists(found));
                let real = workspace.disk().real_path(&found.ok_or_else(|| wrong("not there"))?);
                Ok(workspace.root().join(&real.ok_or_else(|| wrong("outside the workspace"))?))
            };

            case.paths().try_for_each(|(written, _)| locate(written).map(drop))?;
            let inputs = case.files.iter().map(|(file, _)| locate(file)).collect::<Result<_, Fault>>()?;
            self.add(label, file, line(case.span), case, inputs);
        }
        Ok(())
    }

    fn add(&mut self, label: &str, file: &str, line: usize, case: Case, inputs: Vec<PathBuf>) {
        let number = self.all.len() + 1;
        let id = case.id.clone().unwrap_or_else(|| format!("{label}-{number}"));
        self.all.push(Located { id, number, file: file.into(), line, case, inputs });
    }
}
