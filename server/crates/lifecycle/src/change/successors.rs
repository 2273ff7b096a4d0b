//! Which file of today each earlier one has become, so that a rename brings no news.

use std::collections::BTreeMap;

use analysis::capabilities::{self, Capability};
use analysis::facts::Kind;
use analysis::index::{FileId, View};
use analysis::workspace::Workspace;
use analysis::workspace::fingerprint::Change;
use analysis::workspace::known::Known;
use syntax::text::{Span, WorkspacePath, WorkspacePathBuf, pattern};

#[derive(Default)]
pub struct Successors {
    /// Of files, and of skills' folders.
    places: BTreeMap<WorkspacePathBuf, WorkspacePathBuf>,
    earlier_places: BTreeMap<WorkspacePathBuf, WorkspacePathBuf>,
    names: BTreeMap<String, String>,
}

impl Successors {
    /// `renames` are git's, which knows nothing of files that are not added, nor of one that was much rewritten.
    pub fn find(old: &View, new: &View, renames: Vec<(WorkspacePathBuf, WorkspacePathBuf)>) -> Successors {
        let mut places = BTreeMap::from_iter(renames);
        let mut names = BTreeMap::new();

        let mut came = Vec::from_iter(named(new).filter(|&id| old.document_at(new.path(id)).is_none()));
        for was in named(old) {
            let file = old.path(was);
            let kept = new.document_at(places.get(file).map_or(file, |moved| moved));
            let Some(mut is) = kept.or_else(|| {
                let at = came.iter().position(|&is| is_the_same((old, was), (new, is)));
                at.map(|at| came.remove(at)).or_else(|| old.skill(was).and(new.named(old.label(was)).next()))
            }) else {
                continue;
            };

            // What copies share is reported in the first of them, which may now be another.
            if old.ranked_copies(was)[0] == was {
                is = new.ranked_copies(is)[0];
            }
            if new.path(is) == file {
                continue;
            }

            places.insert(file.into(), new.path(is).into());
            if old.skill(was).is_some() {
                places.insert(file.parent().into(), new.path(is).parent().into());
            } else if is_a_manifest(old, was) && file.parent().file_name().starts_with('.') {
                let [from, to] = [file, new.path(is)].map(|manifest| manifest.parent().parent());
                places.extend((!from.is_empty()).then(|| (from.into(), to.into())));
            }
            names.insert(name(old, was).to_owned(), name(new, is).to_owned());
        }

        names.retain(|was, is| was != is);
        let earlier_places = places.iter().map(|(was, is)| (is.clone(), was.clone())).collect();
        Successors { places, earlier_places, names }
    }

    pub fn predecessor(&self, old: &View, new: &View, id: FileId) -> Option<FileId> {
        let earlier = |copy: FileId| {
            let file = new.path(copy);
            old.document_at(file).or_else(|| old.document_at(self.earlier_places.get(file)?))
        };
        [id].into_iter().chain(new.copies(id)).find_map(earlier)
    }

    /// An old name in a finding's text may have been rewritten or left, and it is the same finding either way.
    pub fn carry_findings_of(&self, old: &Workspace) -> Known {
        let known = Known::of(old);
        if self.places.is_empty() {
            return known;
        }

        let left = Successors { places: self.places.clone(), ..Successors::default() };
        known.clone().carried(old, self).with(known.carried(old, &left))
    }

    pub fn is_the_same_capability(&self, was: &Capability, is: &Capability) -> bool {
        // A shared script is told of by its whole path.
        let is_moved_script = was.kind == capabilities::Kind::Script && self.path(&was.file) == is.file;
        was.kind == is.kind && (is_moved_script || self.rewritten(&was.text) == self.rewritten(&is.text))
    }

    /// With the new names in place of the old.
    fn rewritten(&self, text: &str) -> String {
        let word = pattern!(r"[\w-]+");
        word.rewrite(text, |found| self.names.get(&found[0]).map_or(found[0].to_owned(), String::clone))
            .into()
    }
}

impl Change for Successors {
    fn path(&self, old: &WorkspacePath) -> WorkspacePathBuf {
        let moved = old.ancestors().find_map(|above| Some(self.places.get(above)?.child(old.below(above)?)));
        moved.unwrap_or_else(|| old.into())
    }

    fn text(&self, _: &WorkspacePath, text: &str, span: Span) -> String {
        self.rewritten(span.slice(text))
    }
}

/// Skills, subagents, commands and plugins.
fn named<'a>(view: &View<'a>) -> impl Iterator<Item = FileId> + use<'a> {
    let plugins = view.documents().filter(|&id| is_a_manifest(view, id));
    view.skills().chain(Vec::from_iter(view.entities().all().chain(plugins)))
}

fn is_a_manifest(view: &View, id: FileId) -> bool {
    view.document(id).is_some_and(|document| document.kind == Kind::Manifest)
}

fn name<'a>(view: &View<'a>, id: FileId) -> &'a str {
    match view.document(id).map(|document| document.kind) {
        Some(Kind::Skill) => view.label(id),
        Some(Kind::Manifest) => {
            let plugins = view.document(id).into_iter().flat_map(|document| document.facts.plugins());
            plugins.map(|plugin| &*plugin.name).next().unwrap_or("")
        }
        _ => view.entities().word(id),
    }
}

/// One that went and one that came are the same if they have one name, one description or one text.
fn is_the_same(was: (&View, FileId), is: (&View, FileId)) -> bool {
    let marks = |(view, id): (&View, FileId)| {
        let document = view.document(id)?;
        let head = document.skill().map(|skill| &skill.frontmatter).or(document.facts.page());
        let own = name(view, id);
        // A rename changes the name in the description too.
        let description = head.and_then(|head| head.text("description")).map(|it| it.replace(own, ""));
        Some((document.kind, own.to_owned(), description, document.copy_hash))
    };

    let Some(((kind, name, description, text), is)) = marks(was).zip(marks(is)) else { return false };
    kind == is.0
        && ((!name.is_empty() && name == is.1)
            || (description.is_some() && description == is.2)
            || text == is.3)
}
