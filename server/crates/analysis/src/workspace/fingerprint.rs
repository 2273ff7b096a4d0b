//! What makes a fault the same one after an edit. Users keep these in their repositories, so working one out
//! differently needs a new version of the baseline.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::Workspace;
use crate::index::FileId;
use crate::rules::{Fault, Finding, Place};
use syntax::text::{Span, WorkspacePath, WorkspacePathBuf};

#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Fingerprint {
    pub path: WorkspacePathBuf,
    pub rule: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    skill: Option<String>,
    /// Of the underlined words, whatever the space between them.
    text_hash: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    problem_hash: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rival: Option<String>,
}

/// A change that is about to be made, as far as fingerprints can see it.
pub trait Change {
    fn path(&self, old: &WorkspacePath) -> WorkspacePathBuf;

    /// What a span of a file's present text will hold.
    fn text(&self, file: &WorkspacePath, text: &str, span: Span) -> String;
}

pub struct NoChange;

impl Change for NoChange {
    fn path(&self, old: &WorkspacePath) -> WorkspacePathBuf {
        old.into()
    }

    fn text(&self, _: &WorkspacePath, text: &str, span: Span) -> String {
        span.slice(text).into()
    }
}

/// Takes the fingerprints of a workspace's findings.
pub struct Printer<'a> {
    workspace: &'a Workspace,
    change: &'a dyn Change,
}

impl<'a> Printer<'a> {
    pub fn now(workspace: &'a Workspace) -> Printer<'a> {
        Printer { workspace, change: &NoChange }
    }

    pub fn after(workspace: &'a Workspace, change: &'a dyn Change) -> Printer<'a> {
        Printer { workspace, change }
    }

    /// Of the place where a finding is shown, whatever else it stands for. SARIF and version 1 of the
    /// baseline know a finding by this.
    pub fn whole(&self, finding: &Finding) -> Fingerprint {
        Fingerprint {
            rule: finding.rule.id.to_string(),
            skill: finding.skill.map(|skill| self.label(skill)),
            ..self.at(finding.file, finding.span)
        }
    }

    /// The same whether the fault has a finding of its own or shares one.
    pub fn fault(&self, finding: &Finding, fault: &Fault) -> Fingerprint {
        let place = match &fault.place {
            Place::Folder(folder) => Fingerprint { path: self.change.path(folder), ..Fingerprint::default() },
            &Place::Text(file, span) => {
                // In a skill's own files, the path says whose fault it is.
                let skill = fault.skill.filter(|_| self.workspace.view().owner(file).is_none());
                Fingerprint { skill: skill.map(|skill| self.label(skill)), ..self.at(file, span) }
            }
        };

        let is_outside = matches!(fault.place, Place::Text(file, _) if !self.may_quote(file));
        Fingerprint {
            rule: finding.rule.id.to_string(),
            problem_hash: (!fault.problem.is_empty() && !is_outside).then(|| hash(&fault.problem)),
            rival: fault.rival.map(|skill| self.label(skill)),
            ..place
        }
    }

    fn at(&self, file: FileId, span: Span) -> Fingerprint {
        let path = self.workspace.index().path(file);
        let source = self.workspace.source(path).filter(|_| self.may_quote(file));
        let text = source.map(|source| self.change.text(path, &source.text, span)).unwrap_or_default();

        Fingerprint {
            path: self.change.path(path),
            text_hash: hash(&text.split_whitespace().collect::<Vec<_>>().join(" ")),
            ..Fingerprint::default()
        }
    }

    /// Of a file outside the root, even a hash would give a short secret away.
    fn may_quote(&self, file: FileId) -> bool {
        self.workspace.index().document(file).is_some_and(|document| !document.is_outside())
    }

    fn label(&self, skill: FileId) -> String {
        let folder = self.workspace.index().path(skill).parent();
        match self.change.path(folder) {
            moved if *moved != *folder => moved.file_name().into(),
            _ => self.workspace.view().label(skill).into(),
        }
    }
}

impl Fingerprint {
    /// Sorts before all others of that path.
    pub(super) fn first_at(path: &WorkspacePath) -> Fingerprint {
        Fingerprint { path: path.into(), ..Fingerprint::default() }
    }

    pub(super) fn moved(self, change: &dyn Change) -> Fingerprint {
        Fingerprint { path: change.path(&self.path), ..self }
    }

    pub fn digest(&self) -> String {
        hash(
            &[self.path.as_str(), &self.rule, self.skill.as_deref().unwrap_or(""), &self.text_hash]
                .join("\0"),
        )
    }
}

fn hash(text: &str) -> String {
    format!("{:016x}", xxh3_64(text.as_bytes()))
}
