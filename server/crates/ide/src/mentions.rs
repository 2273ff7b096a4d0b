//! Every place where a file refers to a skill or to another file: the edges of the reference graph, and the
//! looser mentions that count only because they resolve. Found on request, so typing never pays for it.

mod names;
mod paths;

use rayon::prelude::*;

use analysis::index::document::Document;
use analysis::index::{FileId, View, catalog};
use analysis::workspace::Workspace;
use syntax::parse::script::Language;
use syntax::text::{Span, WorkspacePath, WorkspacePathBuf, path};

const SEARCHED: [&str; 9] = ["md", "mdc", "txt", "ps1", "json", "jsonl", "yaml", "yml", "toml"];

/// Files with no such ending that are full of paths, which they write from their own folder or the root.
const PATH_LISTS: [&str; 9] = [
    ".gitignore",
    ".gitattributes",
    ".dockerignore",
    ".npmignore",
    ".prettierignore",
    "codeowners",
    "makefile",
    "justfile",
    "dockerfile",
];

#[derive(Clone, Debug)]
pub enum Mention {
    Name(NameMention),
    Path(PathMention),
}

#[derive(Clone, Debug)]
pub struct NameMention {
    pub span: Span,
    pub written: Box<str>,
    pub skill: FileId,
    /// Something depends on it, as on a route, a key or a fixture. In prose the word may mean something else.
    pub is_binding: bool,
}

#[derive(Clone, Debug)]
pub struct PathMention {
    pub span: Span,
    /// Percent-decoded.
    pub written: String,
    /// The folder that it is written from, and what it leads to, both relative to the root.
    pub base: WorkspacePathBuf,
    pub target: WorkspacePathBuf,
    pub is_link: bool,
    /// Alone in quotes or backticks, where a space does not end it.
    pub is_enclosed: bool,
}

/// One file being searched.
struct Page<'a> {
    view: &'a View<'a>,
    file: &'a WorkspacePath,
    text: &'a str,
    /// If the index reads it.
    indexed: Option<(FileId, &'a Document)>,
    catalog: &'a WorkspacePath,
}

impl Mention {
    pub fn span(&self) -> Span {
        match self {
            Mention::Name(name) => name.span,
            Mention::Path(path) => path.span,
        }
    }

    /// The skill that it names, or whose folder or `SKILL.md` it leads to.
    pub fn skill(&self, view: &View) -> Option<FileId> {
        match self {
            Mention::Name(name) => Some(name.skill),
            Mention::Path(path) => view
                .document_at(&path.target)
                .filter(|&id| view.skill(id).is_some())
                .or_else(|| view.skill_in(&path.target)),
        }
    }
}

/// In order, and never overlapping.
pub fn in_file(view: &View, file: &WorkspacePath, text: &str) -> Vec<Mention> {
    let indexed = view.document_at(file).and_then(|id| Some((id, view.document(id)?)));
    let page = Page { view, file, text, indexed, catalog: catalog::around(file.parent()) };
    let mut found: Vec<Mention> = paths::find(&page).into_iter().map(Mention::Path).collect();
    found.extend(names::find(&page).into_iter().map(Mention::Name));
    found.sort_by_key(|mention| (mention.span().start(), std::cmp::Reverse(mention.span().end())));
    found.dedup_by(|next, kept| next.span().start() < kept.span().end());
    found
}

/// The mentions of a skill or any of its copies, its own `name` included.
pub fn of_skill(workspace: &Workspace, id: FileId) -> Vec<(WorkspacePathBuf, Mention)> {
    let view = workspace.view();
    let copies = view.copies(id);
    let names: Vec<&str> =
        copies.iter().filter_map(|&copy| view.document(copy)).flat_map(Document::names).collect();
    let mut found = everywhere(workspace, |_, text| names.iter().any(|name| text.contains(name)));
    found.retain(|(_, mention)| mention.skill(&view).is_some_and(|skill| copies.contains(&skill)));
    found
}

/// The mentions in each document, data file and script that `is_relevant`, given its path and text.
pub fn everywhere(
    workspace: &Workspace,
    is_relevant: impl Fn(&WorkspacePath, &str) -> bool + Sync,
) -> Vec<(WorkspacePathBuf, Mention)> {
    let index = workspace.index();
    let files: Vec<&WorkspacePath> = index.files_within(WorkspacePath::ROOT).map(|file| &**file).collect();
    let search = |file: &&WorkspacePath| {
        let (view, name) = (workspace.view(), file.file_name().to_ascii_lowercase());
        let is_text = path::extension(&name).is_some_and(|extension| SEARCHED.contains(&extension))
            || PATH_LISTS.contains(&&*name);
        let is_script = || Language::from_file_name(&name).is_some();

        // History stays as it was, and a lock file is its tool's.
        let is_record =
            name.starts_with("changelog") || name.contains("lock.") || name.starts_with("release-notes");
        let text =
            ((is_text || is_script()) && !is_record).then(|| workspace.current_text(file).ok()).flatten();
        let text = text
            .filter(|text| is_relevant(file, text) && index.disk.real_path(file).as_deref() == Some(*file))?;

        let is_current =
            index.id(file).is_none() || workspace.source(file).is_some_and(|source| source.text == text);
        Some(
            in_file(&view, file, &text)
                .into_iter()
                .filter(|_| is_current)
                .map(|mention| (WorkspacePathBuf::from(*file), mention))
                .collect::<Vec<_>>(),
        )
    };
    files.par_iter().filter_map(search).flatten().collect()
}
