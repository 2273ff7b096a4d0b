//! Decides for each reference whether it is taken out, goes to the heir, or is left for its author.

mod data;
mod pages;

use super::extent::{Party, nearness};
use super::{heir, json};
use crate::fixes::dead_route;
use crate::fixes::edit::{Operation, edited};
use crate::mentions::{self, Mention};
use analysis::facts::resolver::{Dialect, Resolver, Route};
use analysis::index::View;
use analysis::settings;
use analysis::workspace::Workspace;
use syntax::parse::frontmatter;
use syntax::parse::markdown;
use syntax::parse::yaml::{self, Node};
use syntax::text::{Span, WorkspacePath, WorkspacePathBuf, pattern};

enum Fate {
    Cut(Span),
    /// The member of a JSON list that starts here.
    CutMember(usize),
    Respelled(Span, String),
    Left,
    /// It will mean a namesake.
    StillRight,
}

/// One file that mentions the one that goes.
struct Referrer<'a> {
    workspace: &'a Workspace,
    view: &'a View<'a>,
    old: &'a Party<'a>,
    heir: Option<&'a Party<'a>>,
    file: &'a WorkspacePath,
    text: &'a str,
    ours: Vec<&'a Mention>,
    /// The heir's.
    theirs: Vec<&'a Mention>,
}

/// The edits, and an empty one for each mention that is left, at the place that it has after them.
pub fn edits(
    workspace: &Workspace,
    old: &Party,
    heir: Option<&Party>,
    gone: &[WorkspacePathBuf],
) -> (Vec<Operation>, Vec<Operation>) {
    let view = &workspace.view();
    let parties = || [old].into_iter().chain(heir);
    let mut words: Vec<&str> = parties().flat_map(|party| party.names.iter().copied()).collect();
    words.extend(parties().flat_map(|party| &party.places).map(|place| place.file_name()));

    let mut found = mentions::everywhere(workspace, &words, |_| false);
    found.retain(|it| {
        it.file != *WorkspacePath::new(settings::FILE) && !gone.iter().any(|place| it.file.is_within(place))
    });

    found.retain(|it| view.document_at(&it.file).is_some() || !is_of_another_time(&it.file));

    let (mut edits, mut left) = (Vec::new(), Vec::new());
    for same in found.chunk_by(|a, b| a.file == b.file) {
        let of = |party: &Party| same.iter().filter(|it| party.is_meant_by(view, it)).collect::<Vec<_>>();
        let (file, text, ours, theirs) =
            (&*same[0].file, &*same[0].text, of(old), heir.map(of).unwrap_or_default());

        if !ours.is_empty() {
            let (made, kept) = Referrer { workspace, view, old, heir, file, text, ours, theirs }.settle();
            edits.extend(made);
            left.extend(kept);
        }
    }
    (edits, left)
}

/// An old plan or decision says what was there then, and no other skill can stand in for that.
fn is_of_another_time(file: &WorkspacePath) -> bool {
    pattern!(r"(?i)(?:^|/)_?(?:archived?|plans|adrs?|decisions)/").is_match(file)
}

impl Referrer<'_> {
    fn settle(&self) -> (Vec<Operation>, Vec<Operation>) {
        let extension = self.file.extension().unwrap_or("").to_ascii_lowercase();
        let documents = self.json_documents(&extension);
        let page = matches!(&*extension, "md" | "mdx" | "mdc" | "markdown").then(|| {
            let head = frontmatter::parse(self.text);
            (markdown::scan(self.text, head.body_start), head)
        });

        let fate = |mention: &Mention| match (&page, self.resolver()) {
            _ if self.means_a_namesake(mention) => Fate::StillRight,
            _ if !mention.found.reference.form.is_firm() => Fate::Left,
            (_, Some(resolver)) if let Some(fate) = self.in_route(resolver, mention) => fate,
            (Some((body, head)), _) => self.in_page(head, body, mention),
            _ if extension.starts_with("json") => self.in_json(&documents, mention),
            _ if mention.found.reference.form.is_name() => self.respelled(mention),
            // Code that opens the old one's files is about those files.
            _ => Fate::Left,
        };
        let fates: Vec<Fate> = self.ours.iter().map(|mention| fate(mention)).collect();

        let mut edits = self.as_edits(&fates, &documents);
        if !self.still_parses(&extension, &edited(self.file, self.text, &edits)) {
            edits.clear();
        }

        let open = self.ours.iter().zip(&fates).filter(|(_, fate)| !matches!(fate, Fate::StillRight));
        let left = open.filter_map(|(mention, _)| shifted(mention.found.reference.span, &edits));
        let left =
            left.map(|span| Operation::Edit { file: self.file.into(), span, text: String::new() }).collect();
        (edits, left)
    }

    /// In order, and never overlapping.
    fn as_edits(&self, fates: &[Fate], documents: &[Node]) -> Vec<Operation> {
        let (mut changes, mut members) = (Vec::new(), Vec::new());
        for fate in fates {
            match fate {
                Fate::Cut(span) => changes.push((*span, "")),
                Fate::CutMember(start) => members.push(*start),
                Fate::Respelled(span, new) => changes.push((*span, new.as_str())),
                Fate::Left | Fate::StillRight => {}
            }
        }
        changes.extend(documents.iter().flat_map(|root| json::cuts(root, &members)).map(|span| (span, "")));

        changes.sort_by_key(|(span, _)| (span.start(), std::cmp::Reverse(span.end())));
        changes.dedup_by(|(next, _), (kept, _)| {
            let overlaps = next.start() < kept.end();
            *kept = Span::new(kept.start(), if overlaps { kept.end().max(next.end()) } else { kept.end() });
            overlaps
        });
        changes.into_iter().map(|(span, new)| Operation::edit(self.file, self.text, span, new)).collect()
    }

    fn still_parses(&self, extension: &str, after: &str) -> bool {
        let faults = |text: &str| match extension {
            "json" => usize::from(yaml::parse_json(text).is_err()),
            "yaml" | "yml" => usize::from(yaml::parse(text, Span::new(0, text.len())).is_err()),
            _ => frontmatter::parse(text).faults.len(),
        };
        faults(after) <= faults(self.text)
    }

    /// A bare name stays right where the heir has it too, or where another of that name is as near.
    fn means_a_namesake(&self, mention: &Mention) -> bool {
        let reference = &mention.found.reference;
        let near = |id: &_| nearness(self.view.path(*id), self.file);

        reference.form.is_name()
            && reference.qualifier.is_none()
            && (self.heir.is_some_and(|heir| *heir.name == *reference.text && self.old.namesakes.is_empty())
                || self.old.namesakes.iter().map(near).max() >= self.old.copies.iter().map(near).max())
    }

    /// `Left` if there is no heir, or it would only point at itself.
    fn respelled(&self, mention: &Mention) -> Fate {
        let Some(heir) = self.heir.filter(|_| !self.is_the_heirs()) else { return Fate::Left };
        let spell = |mention| heir::spelling(self.workspace, self.old, heir, mention);

        // A link's label changes only with its destination.
        let end = mention.found.reference.span.end();
        let destination = pattern!(r"^[`*]*\]\(")
            .find(&self.text[end..])
            .and_then(|gap| self.ours.iter().find(|it| it.found.reference.span.contains(end + gap.end())));

        match spell(mention).filter(|_| destination.is_none_or(|it| spell(it).is_some())) {
            Some((span, new)) if span.slice(self.text) == new => Fate::StillRight,
            Some((span, new)) => Fate::Respelled(span, new),
            None => Fate::Left,
        }
    }

    /// For an entry of a list. It is cut if the heir cannot take it, or `is_listed` there already.
    fn handed_on(&self, mention: &Mention, is_listed: bool, cut: Option<Fate>) -> Fate {
        match (self.respelled(mention), cut) {
            (Fate::Left, Some(cut)) => cut,
            (_, Some(cut)) if is_listed => cut,
            (fate, _) => fate,
        }
    }

    fn is_the_heirs(&self) -> bool {
        let owner = self.view.skill_around(self.file).or(self.view.document_at(self.file));
        self.heir.zip(owner).is_some_and(|(heir, owner)| heir.copies.contains(&owner))
            && self.file.extension() != Some("jsonl")
    }

    fn has_heir_in(&self, span: Span) -> bool {
        self.theirs.iter().any(|it| span.contains(it.found.reference.span.start()))
    }

    fn resolver(&self) -> Option<&Resolver> {
        self.view.document(self.view.document_at(self.file)?)?.facts.resolver()
    }

    /// `None` if it is no route's target.
    fn in_route(&self, resolver: &Resolver, mention: &Mention) -> Option<Fate> {
        let at = mention.found.reference.span.start();
        let (route, target) = resolver.routes.iter().find_map(|route| {
            Some((route, route.targets.iter().find(|it| it.outer.contains(at) || it.span.contains(at))?))
        })?;
        let group = &resolver.groups[route.group];
        if target.is_aside || group.dialect == Dialect::Prose {
            return None;
        }

        let is_ours = |span: Span| self.ours.iter().any(|it| it.found.reference.span.touches(span));
        let has_others = route.targets.iter().any(|other| !other.is_aside && !is_ours(other.span));
        let cut = dead_route::cut(self.text, group, route, target, has_others);

        // Where a skill's name is the key of its entry, it can have only one.
        let is_keyed = matches!(group.dialect, Dialect::SkillRules | Dialect::AvailableSkills)
            || (group.dialect == Dialect::YamlMap
                && self.text[target.span.end()..].trim_start_matches(['"', '\'']).starts_with(':'));
        let is_covered_by = |other: &Route| {
            let has = |normal: &str| other.triggers.iter().any(|it| *it.normal == *normal);
            (is_keyed || route.triggers.iter().all(|trigger| has(&trigger.normal)))
                && other.targets.iter().any(|it| !it.is_aside && self.has_heir_in(it.span))
        };
        Some(self.handed_on(mention, resolver.routes.iter().any(is_covered_by), cut.map(Fate::Cut)))
    }
}

/// Where a span is after some edits; `None` if one of them changes it.
fn shifted(place: Span, edits: &[Operation]) -> Option<Span> {
    let mut start = place.start();
    for edit in edits {
        match edit {
            Operation::Edit { span, text, .. } if span.end() <= place.start() => {
                start = start + text.len() - span.range().len();
            }
            Operation::Edit { span, .. } if span.start() < place.end() => return None,
            _ => {}
        }
    }
    Some(Span::new(start, start + place.range().len()))
}
