//! Every place where a file refers to a skill or to another file: the edges of the reference graph, and the
//! looser mentions that count only because they resolve. Found on request, so typing never pays for it.

mod names;
mod paths;

use rayon::prelude::*;

use analysis::index::document::Document;
use analysis::index::{FileId, View, catalog};
use analysis::workspace::Workspace;
use syntax::parse::script::Language;
use syntax::text::lines::line_at;
use syntax::text::{Span, WorkspacePath, WorkspacePathBuf, accents, path};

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
    /// The lines to search, sorted.
    regions: &'a [Span],
    /// If the index reads it.
    indexed: Option<(FileId, &'a Document)>,
    catalog: &'a WorkspacePath,
}

impl Page<'_> {
    fn covers(&self, span: Span) -> bool {
        let next = self.regions.partition_point(|region| region.end() < span.start());
        self.regions.get(next).is_some_and(|region| region.touches(span))
    }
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

/// Those on some whole lines of a file, in order and never overlapping. A resolver can be too long to search whole.
pub fn in_lines(view: &View, file: &WorkspacePath, text: &str, regions: &[Span]) -> Vec<Mention> {
    let indexed = view.document_at(file).and_then(|id| Some((id, view.document(id)?)));
    let page = Page { view, file, text, regions, indexed, catalog: catalog::around(file.parent()) };
    let mut found: Vec<Mention> = paths::find(&page).into_iter().map(Mention::Path).collect();
    found.extend(names::find(&page).into_iter().map(Mention::Name));
    found.sort_by_key(|mention| (mention.span().start(), std::cmp::Reverse(mention.span().end())));
    found.dedup_by(|next, kept| next.span().start() < kept.span().end());
    found
}

/// The mentions of a skill or any of its copies, its own `name` included.
pub fn of_skill(workspace: &Workspace, id: FileId) -> Vec<(WorkspacePathBuf, Mention)> {
    of_skill_as(workspace, id, &names_of(&workspace.view(), id))
}

/// Every name of a skill and of its copies.
pub fn names_of<'a>(view: &View<'a>, id: FileId) -> Vec<&'a str> {
    view.copies(id).into_iter().filter_map(|copy| view.document(copy)).flat_map(Document::names).collect()
}

/// [`of_skill`], on the lines that have one of these names.
pub fn of_skill_as(workspace: &Workspace, id: FileId, names: &[&str]) -> Vec<(WorkspacePathBuf, Mention)> {
    let view = workspace.view();
    let copies = view.copies(id);

    let mut found = everywhere(workspace, names, |_| false);
    found.retain(|(_, mention)| mention.skill(&view).is_some_and(|skill| copies.contains(&skill)));
    found
}

/// The mentions in documents, data files and scripts: on each line with one of `words`, and all through a file that
/// `is_wanted_whole`.
pub fn everywhere(
    workspace: &Workspace,
    words: &[&str],
    is_wanted_whole: impl Fn(&WorkspacePath) -> bool + Sync,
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
        let text = ((is_text || is_script()) && !is_record)
            .then(|| workspace.text_at_real_path(file).ok())
            .flatten();
        let text = text?;

        let regions =
            if is_wanted_whole(file) { vec![Span::new(0, text.len())] } else { lines_with(&text, words) };
        if regions.is_empty() || index.disk.real_path(file).as_deref() != Some(*file) {
            return None;
        }

        let is_current =
            index.id(file).is_none() || workspace.source(file).is_some_and(|source| source.text == text);
        Some(
            in_lines(&view, file, &text, &regions)
                .into_iter()
                .filter(|_| is_current)
                .map(|mention| (WorkspacePathBuf::from(*file), mention))
                .collect::<Vec<_>>(),
        )
    };
    files.par_iter().filter_map(search).flatten().collect()
}

fn lines_with(text: &str, words: &[&str]) -> Vec<Span> {
    let mut lines = Vec::new();
    for word in words.iter().filter(|word| !word.is_empty()).flat_map(|word| accents::spellings(word)) {
        let (finder, mut from) = (memchr::memmem::Finder::new(&word), 0);
        while let Some(at) = finder.find(&text.as_bytes()[from..]) {
            let line = line_at(text, from + at);
            from = line.end().max(from + at + word.len());
            lines.push(line);
        }
    }

    lines.sort_unstable();
    lines.dedup();
    lines
}
