//! Searches the whole tree for the references to a skill, a subagent, a command or a file.

use std::collections::BTreeSet;
use std::sync::Arc;

use aho_corasick::AhoCorasick;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use analysis::facts::Kind;
use analysis::index::document::Document;
use analysis::index::references::Followed;
use analysis::index::{FileId, View};
use analysis::workspace::Workspace;
use syntax::text::lines::line_at;
use syntax::text::{Span, WorkspacePath, WorkspacePathBuf, accents, path, pattern};

/// A reference that leads somewhere.
#[derive(Clone)]
pub struct Mention {
    pub file: WorkspacePathBuf,
    /// All of the file's.
    pub text: Arc<str>,
    pub found: Followed<'static>,
}

/// A skill with its copies, or a subagent or a command with its twins.
pub fn copies_of(view: &View, id: FileId) -> Vec<FileId> {
    if view.skill(id).is_some() { view.copies(id).to_vec() } else { view.entities().twins(id) }
}

/// Every name of a skill and of its copies, or that of a subagent or a command.
pub fn names_of<'a>(view: &View<'a>, id: FileId) -> Vec<&'a str> {
    if view.skill(id).is_none() {
        return vec![view.entities().word(id)];
    }
    view.copies(id).into_iter().filter_map(|copy| view.document(copy)).flat_map(Document::names).collect()
}

/// The mentions of anything in [`copies_of`], its own `name` included, on the lines that have one of `names`.
pub fn of(workspace: &Workspace, id: FileId, names: &[&str]) -> Vec<Mention> {
    ByTarget::search(workspace, names).of(&workspace.view(), id)
}

/// One search of the tree, for however many skills, subagents and commands.
pub struct ByTarget {
    all: Vec<Mention>,
    positions: FxHashMap<FileId, Vec<usize>>,
}

impl ByTarget {
    pub fn search(workspace: &Workspace, names: &[&str]) -> ByTarget {
        let (view, all) = (workspace.view(), everywhere(workspace, names, |_| false));

        let mut positions = FxHashMap::<_, Vec<_>>::default();
        for (at, Mention { found, .. }) in all.iter().enumerate() {
            if let Some(target) = found.skill(&view).or(found.entity()) {
                positions.entry(target).or_default().push(at);
            }
        }
        ByTarget { all, positions }
    }

    /// Those of anything in [`copies_of`], in order.
    pub fn of(&self, view: &View, id: FileId) -> Vec<Mention> {
        let of_copies = copies_of(view, id).into_iter().filter_map(|copy| self.positions.get(&copy));
        BTreeSet::from_iter(of_copies.flatten()).into_iter().map(|&at| self.all[at].clone()).collect()
    }
}

/// The mentions in every text file that is no record: on each line with one of `words`, and all through a file
/// that `is_wanted_whole`.
pub fn everywhere(
    workspace: &Workspace,
    words: &[&str],
    is_wanted_whole: impl Fn(&WorkspacePath) -> bool + Sync,
) -> Vec<Mention> {
    let spellings =
        BTreeSet::from_iter(words.iter().filter(|it| !it.is_empty()).flat_map(|it| accents::spellings(it)));
    let Ok(words) = AhoCorasick::new(spellings) else { return Vec::new() };

    let index = workspace.index();
    let mut files = workspace.test_files();
    files.extend(index.files_within(WorkspacePath::ROOT).cloned());
    files.sort();
    files.dedup();

    let search = |file: &WorkspacePathBuf| {
        let document = index.id(file).and_then(|id| index.document(id));
        let is_searched = match document {
            Some(document) => document.kind != Kind::LockFile,
            None => {
                !path::is_media(file) && !is_record(file) && index.settings.baseline.as_ref() != Some(file)
            }
        };
        let text = is_searched.then(|| workspace.text_at_real_path(file).ok())??;

        let regions =
            if is_wanted_whole(file) { vec![Span::new(0, text.len())] } else { lines_with(&text, &words) };
        if regions.is_empty() || index.disk.real_path(file).as_ref() != Some(file) {
            return None;
        }
        if document.is_some() && workspace.source(file)?.text != text {
            return None;
        }

        let found = workspace.view().referrer_at(file, text.clone()).found_in(&regions);
        Some(Vec::from_iter(found.into_iter().map(|found| Mention {
            file: file.clone(),
            text: text.clone(),
            found,
        })))
    };
    files.par_iter().filter_map(search).flatten().collect()
}

/// History stays as it was, and a lock file is its tool's.
fn is_record(file: &WorkspacePath) -> bool {
    let name = pattern!(
        r"(?xi-u)
          ^(?:changelog|changes|history|release[-_]?notes)(?:[._-]|$)
        | (?:^|[._-])lock(?:\.(?:json|ya?ml|toml))?$
        | \.(?:log|patch|diff|snap)$
        | (?:^|[._-])(?:baseline|results?|benchmark|grading|transcripts?)(?:[._-][\w.-]*)?\.(?:jsonl?|csv|tsv)$
        | \d{4}-\d\d-\d\d"
    );
    let folder = pattern!(
        r"(?i-u)^(?:runs|results|logs|history|transcripts|changelogs?|iteration-\d+)$|\d{4}-\d\d-\d\d"
    );

    // Directly under `skills`, such a word is a skill's name.
    let mut folders = file.parent().ancestors().filter(|above| above.parent().file_name() != "skills");
    name.is_match(file.file_name()) || folders.any(|above| folder.is_match(above.file_name()))
}

fn lines_with(text: &str, words: &AhoCorasick) -> Vec<Span> {
    let mut from = 0;
    let next = || {
        let found = words.find(&text.as_bytes()[from..])?;
        let line = line_at(text, from + found.start());
        from = line.end().max(from + found.end());
        Some(line)
    };
    std::iter::from_fn(next).collect()
}
