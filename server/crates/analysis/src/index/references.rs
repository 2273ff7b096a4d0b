//! Where a file's references lead, and why. Rules, navigation, rename, the report and the agents' grid all read
//! these verdicts.
//!
//! A verdict looks at the tree first, and reads the wording only if the target is absent. None is stored: following a
//! reference reads through the view, so adding or removing a skill checks its referrers again.

mod anchors;
mod anywhere;
mod entities;
mod names;
mod nearest;
mod paths;
mod project;
mod verdict;
mod weighing;

use std::borrow::Cow;
use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use super::document::Document;
use super::entities::Entity;
use super::key::Topic;
use super::last::Last;
use super::{FileId, View};
use crate::facts::Kind;
use crate::facts::references::wording::{Excuse, Wording};
use crate::facts::references::{Reference, References, sources};
use syntax::parse::frontmatter;
use syntax::parse::markdown::{self, Markdown};
use syntax::text::{Span, WorkspacePath, WorkspacePathBuf};

pub use paths::Location;
pub use verdict::{Doubt, Evidence, Target, Verdict};

#[derive(Clone, Debug, PartialEq)]
pub struct Followed<'a> {
    pub reference: Cow<'a, Reference>,
    pub verdict: Verdict,
}

/// One file, as the place that references are followed from.
pub struct Referrer<'v, 'a> {
    view: &'v View<'a>,
    file: &'a WorkspacePath,
    /// If the index reads it.
    indexed: Option<(FileId, &'a Document)>,
    /// Read only once a target has proved to be absent.
    content: OnceCell<Rc<Content>>,
    /// Gathered only once a name has proved to be absent.
    entities: OnceCell<Vec<Entity<'a>>>,
    /// What each Makefile or the like defines, if all of that can be known.
    tasks: RefCell<BTreeMap<WorkspacePathBuf, Option<Rc<[String]>>>>,
}

struct Content {
    /// `None` if the file has changed since its facts were read.
    text: Option<Arc<str>>,
    body: OnceCell<Arc<Markdown>>,
}

/// What a view has worked out for its last referrer.
#[derive(Default)]
pub(super) struct Remembered {
    content: Last<Rc<Content>>,
    paths: Last<Rc<[Verdict]>>,
    names: Last<Rc<[Verdict]>>,
}

impl<'a> View<'a> {
    pub fn referrer(&self, id: FileId) -> Referrer<'_, 'a> {
        Referrer::new(self, self.path(id), Some(id))
    }

    /// For a file that the index may not read. `text` is what it holds now.
    ///
    /// Ask it for the references in that text. Those that the index has stored keep the verdicts of the indexed text.
    pub fn referrer_at(&self, file: &'a WorkspacePath, text: Arc<str>) -> Referrer<'_, 'a> {
        let content = Content::of(Some(text)).into();
        Referrer { content, ..Referrer::new(self, file, self.document_at(file)) }
    }

    /// The files with a reference that is spelled like this name, whether or not it leads anywhere.
    pub fn referrers(&self, name: &str) -> impl Iterator<Item = FileId> + use<'a> {
        self.subjects(Topic::Referrers, name)
    }

    /// The files outside a skill that refer to it. A resolver's routes are not among them.
    pub fn callers_of(&self, skill: FileId) -> Vec<FileId> {
        let (Some(document), copies) = (self.document(skill), self.copies(skill)) else { return Vec::new() };
        let is_own = |file: FileId| self.owner(file).is_some_and(|owner| copies.contains(&owner));
        let refers =
            |file: FileId| self.referrer(file).skills().iter().any(|(_, target)| copies.contains(target));

        let mut files: Vec<FileId> = document.names().flat_map(|name| self.referrers(name)).collect();
        files.sort_by_key(|&file| self.path(file));
        files.dedup();
        files.retain(|&file| self.copies(file)[0] == file && !is_own(file) && refers(file));
        files
    }

    /// Where other files firmly name a subagent or a command, in order.
    pub fn calls_of(&self, entity: FileId) -> Vec<(FileId, Span)> {
        let twins = self.entities().twins(entity);
        let files = self.referrers(self.entities().word(entity));
        let files = files.filter(|file| self.copies(*file)[0] == *file && !twins.contains(file));

        let mut calls = Vec::new();
        for file in files {
            let names = self.referrer(file).followed_names().into_iter();
            let names = names.filter(|it| {
                it.reference.form.is_firm() && it.entity().is_some_and(|id| twins.contains(&id))
            });
            calls.extend(names.map(|it| (file, it.reference.span)));
        }

        calls.sort_by_key(|&(file, span)| (self.path(file), span));
        calls.dedup();
        calls
    }
}

impl<'v, 'a> Referrer<'v, 'a> {
    fn new(view: &'v View<'a>, file: &'a WorkspacePath, id: Option<FileId>) -> Self {
        Referrer {
            view,
            file,
            indexed: id.and_then(|id| Some((id, view.document(id)?))),
            content: OnceCell::new(),
            entities: OnceCell::new(),
            tasks: RefCell::default(),
        }
    }

    /// The verdict on each reference that could be a finding.
    pub fn followed(&self) -> Vec<Followed<'a>> {
        self.stored().map_or(Vec::new(), |references| self.follow(references))
    }

    /// The same for those of some forms.
    pub fn followed_paths(&self) -> Vec<Followed<'a>> {
        let follow = |references| self.follow_paths(references);
        self.remembered(&self.view.last_referrer.paths, References::paths, follow)
    }

    /// The mentions of one path, given without a leading `./`.
    pub fn followed_mentions_of(&self, plain: &str) -> Vec<Followed<'a>> {
        self.stored()
            .map_or(Vec::new(), |references| self.follow_some_paths(references, |it| it.plain() == plain))
    }

    pub fn followed_names(&self) -> Vec<Followed<'a>> {
        let follow = |references| self.follow_names(references);
        self.remembered(&self.view.last_referrer.names, References::names, follow)
    }

    /// The skills that it firmly refers to, by name or by a path to them or into them.
    pub fn skills(&self) -> Vec<(Span, FileId)> {
        let Some(references) = self.stored() else { return Vec::new() };

        let by_path = references.paths().filter_map(|reference| {
            let Location::At { file, .. } = self.locate(reference) else { return None };
            Some((reference.span, self.view.skill_in(&file).or_else(|| self.view.skill_around(&file))?))
        });
        let by_name = self.followed_names().into_iter().filter_map(|name| match name.verdict {
            Verdict::Found(Target::Skill(skill)) if name.reference.form.is_firm() => {
                Some((name.reference.span, skill))
            }
            _ => None,
        });
        by_path.chain(by_name).collect()
    }

    /// Whether the faults in its references are reported here. A copy's are reported in its original.
    pub fn is_checked(&self) -> bool {
        let Some((id, document)) = self.indexed else { return false };
        let is_source = document.kind != Kind::Page
            || sources::is_index(self.file)
            || sources::is_caller(self.file)
            || self.owner().is_some();

        is_source && self.view.standing(id).is_live() && !self.view.is_mirrored(id)
    }

    /// The words that would let a reference's target be absent.
    pub fn excuse(&self, reference: &Reference) -> Option<Excuse> {
        self.wording().filter(|_| self.is_markdown())?.excuse(reference)
    }

    fn follow<'r>(&self, references: &'r References) -> Vec<Followed<'r>> {
        [
            self.follow_paths(references),
            self.follow_anchors(references),
            self.follow_tasks(references),
            self.follow_names(references),
        ]
        .concat()
    }

    /// `follow` must give a verdict on each of those `chosen`, in their order.
    fn remembered<Chosen: Iterator<Item = &'a Reference>>(
        &self,
        last: &Last<Rc<[Verdict]>>,
        chosen: impl Fn(&'a References) -> Chosen,
        follow: impl FnOnce(&'a References) -> Vec<Followed<'a>>,
    ) -> Vec<Followed<'a>> {
        let Some((id, document)) = self.indexed else { return Vec::new() };
        let references = &document.facts.references;
        if chosen(references).next().is_none() {
            return Vec::new();
        }

        let verdicts = last.about(id, || follow(references).into_iter().map(|it| it.verdict).collect());
        chosen(references)
            .zip(&*verdicts)
            .map(|(reference, it)| Followed::new(reference, it.clone()))
            .collect()
    }

    fn stored(&self) -> Option<&'a References> {
        self.indexed.map(|(_, document)| &document.facts.references)
    }

    /// The skill that it is, or belongs to.
    fn owner(&self) -> Option<FileId> {
        self.view.owner(self.indexed?.0)
    }

    fn is_skill(&self) -> bool {
        self.indexed.is_some_and(|(_, document)| document.skill().is_some())
    }

    fn text(&self) -> Option<&Arc<str>> {
        self.content().text.as_ref()
    }

    fn content(&self) -> &Content {
        self.content.get_or_init(|| {
            let Some((id, document)) = self.indexed else { return Content::of(None) };
            self.view.last_referrer.content.about(id, || Content::of(document.text(&self.view.index.disk)))
        })
    }

    fn wording(&self) -> Option<Wording<'_>> {
        let text = self.text()?;
        let scan = || Arc::new(markdown::scan(text, frontmatter::parse(text).body_start));
        let body = self.content().body.get_or_init(|| match self.indexed {
            _ if !self.is_markdown() => Arc::default(),
            Some((_, document)) => document.body(text, scan),
            None => scan(),
        });
        Some(Wording { text, body })
    }

    fn is_markdown(&self) -> bool {
        self.file
            .extension()
            .is_some_and(|ending| ["md", "mdc", "mdx"].iter().any(|it| ending.eq_ignore_ascii_case(it)))
    }
}

impl Content {
    fn of(text: Option<Arc<str>>) -> Rc<Content> {
        Rc::new(Content { text, body: OnceCell::new() })
    }
}

impl<'a> Followed<'a> {
    fn new(reference: &'a Reference, verdict: Verdict) -> Followed<'a> {
        Followed { reference: Cow::Borrowed(reference), verdict }
    }

    /// The skill that it names, or whose folder or `SKILL.md` it leads to.
    pub fn skill(&self, view: &View) -> Option<FileId> {
        match &self.verdict {
            Verdict::Found(Target::Skill(skill)) | Verdict::Missing(Evidence::Archived(skill)) => {
                Some(*skill)
            }
            Verdict::Found(Target::Path { file, .. }) => {
                view.document_at(file).filter(|&id| view.skill(id).is_some()).or_else(|| view.skill_in(file))
            }
            _ => None,
        }
    }

    /// The subagent or command that it names.
    pub fn entity(&self) -> Option<FileId> {
        if let Verdict::Found(Target::Entity(id)) = self.verdict { Some(id) } else { None }
    }

    pub fn is_missing(&self) -> bool {
        matches!(self.verdict, Verdict::Missing(_))
    }
}
