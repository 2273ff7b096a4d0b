//! Gathers skills from a workspace, with their tests, routes and the shared files that they refer to.

use std::collections::BTreeSet;

use anyhow::ensure;

use super::folder::{Escapes, Reader};
use super::withheld::Exceptions;
use super::{Bundle, CATALOG, Route, is_configuration};
use analysis::disk::Presence;
use analysis::facts::references::{Reference, after_skill_variable};
use analysis::index::document::Document;
use analysis::index::{FileId, View};
use analysis::suite;
use analysis::workspace::Workspace;
use syntax::text::{WorkspacePath, WorkspacePathBuf, path, pattern};

pub fn collect(
    workspace: &Workspace,
    skills: &[FileId],
    escapes: Escapes,
    exceptions: &Exceptions,
) -> anyhow::Result<Bundle> {
    let view = workspace.view();
    let reader = Reader { disk: workspace.disk(), escapes, exceptions };
    let mut bundle = Bundle::default();

    for (id, document) in skills.iter().filter_map(|&id| Some((id, view.document(id)?))) {
        ensure!(!document.is_outside(), "`{}` is outside the workspace, so it is not packed", document.path);
        let name = name_in_bundle(document);
        let own = reader.copy_skill(&document.path, &name, &mut bundle)?;

        bundle.skills.insert(name, route_to(&view, id));
        for test in suite::find(workspace, id).tests {
            if !test.is_shared && !test.path.is_within(document.folder()) {
                let name = name_of(document, &test.path, false);
                if !is_configuration(&name) && !reader.copy(&test.path, &name, &mut bundle)?.is_empty() {
                    bundle.tests.insert(name);
                }
            }
        }

        Sharing { view: &view, reader: &reader, document, packed: skills }.follow(own, &mut bundle)?;
    }

    Ok(bundle)
}

/// Adds the files that the skills of a pack link to, which its manifest may have forgotten.
pub(super) fn add_linked(view: &View, reader: &Reader, bundle: &mut Bundle) -> anyhow::Result<()> {
    let packed: Vec<FileId> =
        bundle.skills.keys().filter_map(|folder| view.skill_in(WorkspacePath::new(folder))).collect();
    let mut documents = packed.iter().filter_map(|&id| view.document(id));
    documents.try_for_each(|document| {
        Sharing { view, reader, document, packed: &packed }.follow(Vec::new(), bundle)
    })
}

/// What the skill's routes answer to, apart from how their resolver spells it.
pub(super) fn route_to(view: &View, skill: FileId) -> Route {
    let mut routes = view.routes().distinct_to(skill);
    routes.retain(|to| view.document(to.resolver).is_some_and(|resolver| !resolver.is_outside()));

    let mut seen = BTreeSet::new();
    let triggers = routes.iter().flat_map(|to| &to.route.triggers);
    let triggers = triggers.filter(|trigger| !trigger.origin.is_loose() && seen.insert(&trigger.normal));
    Route {
        triggers: triggers.map(|trigger| trigger.text.to_string()).collect(),
        always_on: routes.iter().find(|to| to.group.always_on).map(|to| to.group.heading.to_string()),
    }
}

pub(super) fn name_in_bundle(skill: &Document) -> String {
    match skill.folder().as_str() {
        "" => path::child(CATALOG, &skill.folder_name),
        folder => path::child(CATALOG, path::below(folder, base_of(skill)).unwrap_or(folder)),
    }
}

/// The folder that becomes the bundle's catalog.
fn base_of(skill: &Document) -> &WorkspacePath {
    if skill.catalog().is_empty() { skill.folder().parent() } else { skill.catalog() }
}

/// What a file outside the skill is called in the bundle, so that the way to it stays the same.
fn name_of(skill: &Document, file: &WorkspacePath, is_relative: bool) -> String {
    let in_catalog = file.below(base_of(skill)).filter(|_| is_relative || !skill.catalog().is_empty());
    match in_catalog {
        Some(rest) => path::child(CATALOG, rest),
        None => file.below(base_of(skill).parent()).unwrap_or(file).to_string(),
    }
}

struct Sharing<'a> {
    view: &'a View<'a>,
    reader: &'a Reader<'a>,
    document: &'a Document,
    packed: &'a [FileId],
}

impl Sharing<'_> {
    /// Takes what the skill surely needs from anywhere, and whatever its files mention from the catalog.
    /// A mention of any other path is usually about the user's project.
    fn follow(&self, mut unread: Vec<WorkspacePathBuf>, bundle: &mut Bundle) -> anyhow::Result<()> {
        let mut seen = BTreeSet::new();
        let mut take = |from: &WorkspacePath, written: &str, is_needed: bool, bundle: &mut Bundle| {
            let Some(file) = self.resolve(from, written) else { return Ok(Vec::new()) };
            let name = name_of(self.document, &file, written.starts_with('.'));
            let is_wanted = is_needed || path::is_within(&name, CATALOG);
            if !is_wanted || file.is_within(self.document.folder()) || !seen.insert(file.clone()) {
                return Ok(Vec::new());
            }

            let label = &self.document.folder_name;
            match self.view.skill_around(&file).filter(|&id| self.view.path(id).contains('/')) {
                Some(owner) if self.packed.contains(&owner) => {}
                Some(owner) => {
                    let owner = self.view.label(owner);
                    bundle
                        .notes
                        .insert(format!("{label} refers to the skill {owner}, which is not included."));
                }
                None if is_configuration(&name) => {
                    bundle
                        .notes
                        .extend(is_needed.then(|| format!("Left out {file}: it configures this tree.")));
                }
                None => return self.reader.copy(&file, &name, bundle),
            }

            Ok(Vec::new())
        };

        if let Some(skill) = self.document.skill() {
            let referrer = self.view.document_at(&self.document.path).map(|id| self.view.referrer(id));
            let is_needed = |it: &&Reference| referrer.as_ref().is_none_or(|from| from.excuse(it).is_none());
            let references = self.document.facts.references.bundled().filter(is_needed);
            let sources = skill.frontmatter.listed("sources").map(|(source, _)| source);
            for written in references.map(|reference| &*reference.text).chain(sources) {
                unread.extend(take(&self.document.path, written, true, bundle)?);
            }
        }

        while let Some(file) = unread.pop() {
            let Ok((text, _)) = self.reader.disk.read(&file) else { continue };
            for word in pattern!(r"[\w.${}-]*/[\w./-]*\w").find_iter(&text).map(|word| word.as_str()) {
                unread.extend(take(&file, after_skill_variable(word).unwrap_or(word), false, bundle)?);
            }
        }

        Ok(())
    }

    fn resolve(&self, from: &WorkspacePath, written: &str) -> Option<WorkspacePathBuf> {
        let bases = from.parent().ancestors().filter(|_| !written.starts_with('/'));
        let files = bases.take(if written.starts_with("..") { 1 } else { usize::MAX });

        // An import may leave out the extension.
        let endings: &[&str] = if written.starts_with('.') { &["", ".ts", ".js", ".mjs"] } else { &[""] };
        files
            .filter_map(|base| base.join(written))
            .flat_map(|file| {
                endings.iter().map(move |ending| WorkspacePath::new(&format!("{file}{ending}")).to_owned())
            })
            .find(|file| self.view.probe(file) == Presence::File)
    }
}
