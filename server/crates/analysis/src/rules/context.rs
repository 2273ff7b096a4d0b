//! What a rule is given, and what it gives back.

use super::Rule;
use super::faults::Faults;
use crate::facts::Kind;
use crate::facts::conflicts::Conflict;
use crate::facts::references::manifests::Mend;
use crate::facts::references::sources;
use crate::facts::writing::Writing;
use crate::index::document::Document;
use crate::index::firing::Firing;
use crate::index::{FileId, View};
use crate::routing::verdict::Verdict;
use crate::settings::Severity;
use syntax::text::{Span, WorkspacePathBuf, excerpt};

/// Thousands of skills on one trigger would otherwise make a quadratic report.
pub const MAX_RELATED: usize = 10;
/// Of the places that share one cause, a finding shows this many.
pub const MAX_PLACES: usize = 100;
/// Up to this many faults with one cause each have a finding of their own.
pub const FEW: usize = 3;

#[derive(Clone, Debug)]
pub struct Finding {
    pub rule: &'static Rule,
    pub severity: Severity,
    pub file: FileId,
    pub span: Span,
    pub message: String,
    /// The skill that it is about, which need not be the file that it is in.
    pub skill: Option<FileId>,
    pub related: Vec<Related>,
    pub fix_hint: Option<FixHint>,
    /// Other checks may find the same fault in the same text, and only one finding is shown.
    pub is_one_of_many: bool,
    pub(super) faults: Faults,
}

#[derive(Clone, Debug)]
pub struct Related {
    pub file: FileId,
    pub span: Span,
    pub message: String,
}

/// What would fix a finding. `fixes` turns it into edits when somebody asks.
#[derive(Clone, Debug)]
pub enum FixHint {
    AddRoute,
    /// Name the skill in this file, after the gate that is named there.
    Wire(FileId, Span),
    Reroute {
        route: usize,
        place: usize,
    },
    /// The value of this key.
    Quote(Box<str>),
    QuoteItem,
    /// Put each of these entries on a line of its own.
    SplitKeys(Vec<Span>),
    UsePlainSpace,
    RepairFences,
    /// With the key's first place.
    DropRepeat(Span),
    AddName,
    AddDescription,
    UseFolderName,
    RenameFile,
    Reencode,
    /// The likely spelling of the underlined text.
    Respell(Box<str>),
    /// A name that may be meant, but is too far from the underlined one to be guessed at.
    Suggest(Box<str>),
    /// The underlined name, from its list.
    DropName,
    /// This name may be another pack's. With what else might be done, which comes first.
    MaybeExternal(Box<str>, Option<Box<FixHint>>),
    ShareOrDropTrigger(Vec<FileId>),
    DropLane,
    FindFile(Box<str>),
    /// Where each of these paths has moved.
    NewPaths(Vec<(Span, String)>),
    DeclareFolders,
    Refile(Box<str>),
    Decide(Box<crate::field_notes::Proposal>),
    /// A script, and the program that could run it as it is.
    MakeCallable(WorkspacePathBuf, Box<str>),
    MakeExecutable(WorkspacePathBuf),
    UseLineFeeds,
    /// Stray markup, and whether it surely means nothing.
    DropMarkup(Vec<Span>, bool),
    DropHidden(Vec<Span>),
    /// The underlined fence and this one, to this length.
    LengthenFences(Span, usize),
    /// The manifest to list the skills in, and the place of its list.
    AddEntry(FileId, Span),
    /// The README or index to list the skills in.
    AddToIndex(FileId),
    /// Values of a manifest, each with what to write in its place.
    Mend(Vec<Mend>),
    /// The other copy of the skill.
    Mirror(FileId),
    Resolve(Conflict),
    /// Into a folder of this name, as its `SKILL.md`.
    MoveIntoFolder(Box<str>),
    /// One that this request would fire.
    AddTrigger(Box<str>),
    AllowAmbiguity(Vec<FileId>),
    /// A passage, and where else it stands.
    Share(Span, Vec<(FileId, Span)>),
}

pub struct Context<'a> {
    pub view: &'a View<'a>,
    pub id: FileId,
    pub document: &'a Document,
    /// Of a fixtures file's cases.
    pub(super) verdicts: &'a [Verdict<'a>],
    pub(super) rule: &'static Rule,
    pub(super) findings: Vec<Finding>,
}

impl<'a> Context<'a> {
    /// What there is to say of the file's own text, if an agent reads the file and no copy answers for it.
    pub fn writing(&self) -> Option<&'a Writing> {
        let writing = self.document.facts.writing.as_deref()?;
        let path = &self.document.path;
        let is_read = self.document.kind != Kind::Page
            || (!sources::is_index(path) && (sources::is_caller(path) || self.view.owner(self.id).is_some()));
        (is_read && !self.view.is_mirrored(self.id)).then_some(writing)
    }

    pub fn report(&mut self, span: Span, message: String) -> &mut Finding {
        self.report_in(self.id, span, message)
    }

    pub fn report_in(&mut self, file: FileId, span: Span, message: String) -> &mut Finding {
        let (rule, skill) = (
            self.rule,
            self.view
                .owner(self.id)
                .filter(|_| matches!(self.document.kind, Kind::Skill | Kind::Page | Kind::Prompt)),
        );
        let finding = Finding {
            rule,
            severity: rule.severity,
            file,
            span,
            message,
            skill,
            related: Vec::new(),
            fix_hint: None,
            is_one_of_many: false,
            faults: Faults::default(),
        };
        self.findings.push_mut(finding)
    }

    /// The skill being checked, as messages call it.
    pub fn label(&self) -> String {
        code(self.view.title(self.id))
    }

    /// The file being checked, as messages call it: a skill by its name, and any other by its file's.
    pub fn source(&self) -> String {
        if self.document.skill().is_some() { self.label() } else { code(self.document.path.file_name()) }
    }

    /// "`a`, `b` and others".
    pub fn labels(&self, skills: impl IntoIterator<Item = FileId>) -> String {
        let mut labels: Vec<String> =
            skills.into_iter().take(4).map(|id| code(self.view.title(id))).collect();
        if labels.len() == 4 {
            labels[3] = "others".into();
        }

        match labels.split_last() {
            Some((last, rest @ [_, ..])) => format!("{} and {last}", rest.join(", ")),
            _ => labels.concat(),
        }
    }
}

impl Finding {
    pub fn at_level(&mut self, severity: Severity) -> &mut Self {
        self.severity = severity;
        self
    }

    pub fn see(&mut self, file: FileId, span: Span, message: impl Into<String>) -> &mut Self {
        if self.related.len() < MAX_RELATED {
            self.related.push(Related { file, span, message: message.into() });
        }
        self
    }

    pub fn see_all(&mut self, places: impl IntoIterator<Item = (FileId, Span)>, message: &str) -> &mut Self {
        self.related.extend(places.into_iter().take(MAX_PLACES).map(|(file, span)| Related {
            file,
            span,
            message: message.into(),
        }));
        self
    }

    pub fn see_firing(&mut self, view: &View, all: &[Firing]) -> &mut Self {
        self.against(all.iter().map(|firing| firing.skill));
        for firing in all {
            self.see(
                firing.file,
                firing.trigger.span,
                format!("{} fires on this", code(view.title(firing.skill))),
            );
        }
        self
    }

    pub fn about(&mut self, skill: FileId) -> &mut Self {
        self.skill = Some(skill);
        self
    }

    pub fn with_fix(&mut self, fix_hint: impl Into<Option<FixHint>>) -> &mut Self {
        self.fix_hint = fix_hint.into();
        self
    }
}

/// A user's text in a message.
pub fn code(text: &str) -> String {
    format!("`{}`", excerpt(text))
}
