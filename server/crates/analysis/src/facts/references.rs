//! Whatever in a file points at a skill, or at a file of one. These are the edges of the reference graph,
//! before anyone has looked where they lead; `index::references` does that.

mod calls;
mod context;
mod keys;
mod lists;
pub mod manifests;
mod paths;
pub mod sources;

use std::cell::Cell;

use syntax::parse::frontmatter::Frontmatter;
use syntax::parse::markdown::Markdown;
use syntax::text::{Span, path};

pub use keys::{SUCCESSOR_KEYS, takes_skills};
pub use paths::{after_skill_variable, word_around};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct References {
    /// In the order of the text.
    pub paths: Vec<PathReference>,
    /// Those of one list stand together.
    pub names: Vec<NameReference>,
    pub anchors: Vec<Anchor>,
    /// The paths into one person's home folder, each with the length of that folder's own path.
    pub homes: Vec<(Span, usize)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PathReference {
    pub path: Box<str>,
    pub span: Span,
    pub form: Form,
    /// The text shows that the file need not be there: an output, an example or an option.
    pub is_optional: bool,
}

/// The first five are ways to point at a bundled file, from the surest sign of one to the weakest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    Link,
    /// After `${CLAUDE_SKILL_DIR}/` or one of its other spellings.
    Variable,
    References,
    Scripts,
    Assets,
    /// `skills/steep/…`, from the root or from a project in it.
    Catalog,
    /// `~/.claude/skills/steep/…`. The path is what follows `skills/`.
    Installed,
    /// `../steep/SKILL.md`, in code.
    Sibling,
    /// A Markdown file's name alone. It counts only if the skill has that file.
    Bare,
    /// An entry of a manifest.
    Entry,
}

#[derive(Clone, Debug, PartialEq)]
pub struct NameReference {
    pub name: Box<str>,
    /// Of the name, without its markup or prefix.
    pub span: Span,
    /// The `plugin` of `plugin:name`.
    pub namespace: Option<Box<str>>,
    pub form: NameForm,
    /// Where its list starts, which tells one list from another.
    pub list: u32,
    /// The text says that it is planned, optional, an example or another pack's.
    pub is_optional: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameForm {
    /// Under `related_skills` or a key like it.
    Key,
    /// Under a key or a title, such as `dependencies` or "See also", that fits other things as well as skills.
    Loose,
    /// Under `skills` in a subagent's frontmatter.
    Preload,
    /// In a list or table whose heading says that it holds skills.
    TitledItem,
    /// In any other list or table of names.
    Item,
    /// `Skill(steep)`.
    Call,
    /// `kitchen:steep`.
    Prefixed,
    /// `$steep`, in prose.
    Dollar,
    /// `$steep`, in the prompt that a skill offers for itself.
    OwnPrompt,
}

/// A link to a heading.
#[derive(Clone, Debug, PartialEq)]
pub struct Anchor {
    /// Empty for a heading of the same file.
    pub path: Box<str>,
    pub part: Box<str>,
    /// Of the part, without its `#`.
    pub span: Span,
}

impl References {
    pub fn in_markdown(text: &str, head: &Frontmatter, body: &Markdown, is_subagent: bool) -> References {
        let mut references = paths::find(text, head.body_start, body, |_| true);
        references.names = keys::find(head, is_subagent);
        references.names.append(&mut lists::find(text, head.body_start, body));
        references.names.append(&mut calls::find(text, head.body_start, body));
        references.names.shrink_to_fit();
        references
    }

    /// A resolver's lists and its paths to skills are routes, which are linked apart. This is the rest.
    pub fn in_resolver(text: &str, start: usize, body: &Markdown, routed: &[Span]) -> References {
        // Offsets are mostly asked about in order, so the last answer or the next is tried before a search.
        let last = Cell::new(0);
        let is_route = |at: usize| {
            let has_it = |&place: &usize| routed.get(place).is_some_and(|target| target.contains(at));
            let near = [last.get(), last.get() + 1].into_iter().find(has_it);
            last.set(near.unwrap_or_else(|| routed.partition_point(|target| target.end() <= at)));
            has_it(&last.get())
        };

        let mut references = paths::find(text, start, body, |at| !is_route(at));
        references.names = calls::find(text, start, body);
        references.names.retain(|name| !is_route(name.span.start()));
        references
    }

    /// For a host's settings and a plugin's hooks, whose commands may run a skill's script.
    pub fn in_commands(text: &str) -> References {
        let mut references =
            paths::find(text, 0, &Markdown::default(), |at| paths::is_in_a_command(text, at));
        references.paths.retain(|found| matches!(found.form, Form::Catalog | Form::Installed));
        References { paths: references.paths, ..References::default() }
    }

    /// For `agents/openai.yaml`.
    pub fn in_prompt(text: &str) -> References {
        References { names: calls::in_prompt(text), ..References::default() }
    }

    pub fn spans_mut(&mut self) -> impl Iterator<Item = &mut Span> {
        let paths = self.paths.iter_mut().map(|path| &mut path.span);
        let names = self.names.iter_mut().map(|name| &mut name.span);
        let anchors = self.anchors.iter_mut().map(|anchor| &mut anchor.span);
        paths.chain(names).chain(anchors).chain(self.homes.iter_mut().map(|(span, _)| span))
    }

    /// The paths that are written as those of a skill's own files.
    pub fn bundled(&self) -> impl Iterator<Item = &PathReference> {
        self.paths.iter().filter(|found| found.form <= Form::Assets)
    }

    /// The name of each skill that may be meant, by which the index finds who refers to it.
    pub fn skill_names(&self) -> impl Iterator<Item = &str> {
        self.paths
            .iter()
            .filter_map(PathReference::skill_name)
            .chain(self.names.iter().map(|found| &*found.name))
    }
}

impl PathReference {
    /// The folder that the path treats as a skill's, going by its spelling alone.
    pub fn skill_name(&self) -> Option<&str> {
        let written = self.path.trim_end_matches('/');
        if let Some(folder) = written.strip_suffix("/SKILL.md") {
            return Some(path::file_name(folder)).filter(|name| !name.starts_with('.'));
        }

        let mut parts = written.split('/');
        match self.form {
            Form::Installed => parts.next(),
            Form::Entry => parts.next_back(),
            Form::Sibling => parts.find(|part| *part != ".."),
            Form::Link if self.path.ends_with('/') => parts.next_back(),
            _ => parts.skip_while(|part| *part != "skills").nth(1),
        }
    }
}
