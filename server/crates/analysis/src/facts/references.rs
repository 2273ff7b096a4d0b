//! The scanner of references: whatever in a file points at a skill, a subagent, a command, a file or a heading,
//! before anyone has looked where it leads. `index::references` does that.
//!
//! A file's facts keep the references that could become findings. [`words`] and [`exact`] give the rest, which
//! count only if they resolve, for the lines that somebody asks about.

mod calls;
pub mod exact;
pub mod homes;
mod keys;
mod links;
mod lists;
pub mod manifests;
mod paths;
pub mod project;
pub mod sources;
mod subagents;
pub mod tasks;
pub mod wording;
pub mod words;

use std::cell::{Cell, OnceCell};

use super::resolver::Resolver;
use syntax::parse::frontmatter::Frontmatter;
use syntax::parse::markdown::Markdown;
use syntax::text::{Span, path};

pub use keys::{SUCCESSOR_KEYS, takes_skills};
pub use paths::after_skill_variable;
pub use subagents::is_expected_after as expects_a_subagent;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct References {
    /// Paths are in the order of the text, and the names of one list stand together.
    pub all: Vec<Reference>,
    /// The paths into one person's home folder, each with the length of that folder's own path.
    pub homes: Vec<(Span, usize)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Reference {
    /// A name without its markup or prefix, or a path without its escapes.
    pub text: Box<str>,
    pub span: Span,
    pub form: Form,
    /// The `plugin` of `plugin:name`, or what else its form says.
    pub qualifier: Option<Box<str>>,
    /// For a name, tells its list from the others in the file.
    pub list: u32,
}

/// How a reference is written. The first five point at a bundled file, from the surest sign of one to the weakest.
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
    /// `~/.claude/skills/steep/…`. The text is what follows `skills/`.
    Installed,
    /// `../steep/SKILL.md`, in code.
    Sibling,
    /// A Markdown file's name alone, which the agent is told to read.
    Bare,
    /// An entry under `skills` in a manifest.
    Entry,
    /// Any other path of a manifest, such as a plugin's `source` or `commands`.
    Part,
    /// The script that a hook runs, from its plugin's folder or its project's.
    Hook,
    /// Any other path in a project's own skill, subagent or command.
    Project,
    /// Any other path. The qualifier `/` says that it leads from the root.
    Exact,
    /// Any other name of a Markdown file.
    FileName,

    /// A link's `#part`. The qualifier is its page, unless that is the same file.
    Anchor,

    /// `npm run steep`. The qualifier of these three is the folder that they are run in.
    PackageScript,
    MakeTarget,
    JustRecipe,

    /// Under `related_skills` or a key like it.
    Key,
    /// Under a key or a title, such as `dependencies` or "See also", that fits other things as well as skills.
    Related,
    /// Under `skills` in a subagent's frontmatter.
    Preload,
    /// Under `agent`, beside `context: fork`.
    Fork,
    /// In a list or table whose heading says that it holds skills.
    TitledItem,
    /// In any other list or table of names.
    Item,
    /// `Skill(steep)`.
    Call,
    /// `subagent_type: taster`.
    Dispatch,
    /// `kitchen:steep`.
    Prefixed,
    /// `Use $steep`.
    Dollar,
    /// `$steep`, in the prompt that a skill offers for itself.
    OwnPrompt,
    /// "Run `/steep`", or "invoke the steep skill".
    Told,
    /// "Dispatch the `taster` agent", or `@agent-taster`.
    Delegated,
    /// A skill's own `name` or title, a link's label, or a value in a lane matrix, a fixture or a setting.
    Value,
    /// The skill's folder in an installed path. The qualifier is a file that the skill must have for it to count.
    Folder,
    /// A resolver's target.
    Route,
    /// Any other `/steep`.
    Slash,
    /// "The `steep` skill".
    Described,
    /// "The `taster` agent".
    DescribedAgent,
    /// A word that is the name of a skill, a subagent or a command.
    Word,
}

impl Form {
    pub fn is_path(self) -> bool {
        self < Form::Anchor
    }

    pub fn is_name(self) -> bool {
        self > Form::JustRecipe
    }

    pub fn is_task(self) -> bool {
        (Form::PackageScript..=Form::JustRecipe).contains(&self)
    }

    pub fn is_bundled(self) -> bool {
        self <= Form::Assets
    }

    pub fn is_for_a_subagent(self) -> bool {
        matches!(self, Form::Fork | Form::Dispatch | Form::Delegated | Form::DescribedAgent)
    }

    /// Whether it is a reference by its form. A loose one may be only a word, so it is a finding only on
    /// evidence, and is rewritten only if the user says so.
    pub fn is_firm(self) -> bool {
        !matches!(self, Form::FileName | Form::Slash | Form::Described | Form::DescribedAgent | Form::Word)
    }
}

impl References {
    pub fn in_markdown(text: &str, head: &Frontmatter, body: &Markdown, is_subagent: bool) -> References {
        let mut references = paths::find(text, head.body_start, body, |_| true);
        references.all.splice(..0, manifests::hooks_in_frontmatter(head, text));
        references.all.append(&mut keys::find(head, is_subagent));
        references.all.extend(subagents::forked_into(head));
        references.all.append(&mut lists::find(text, head.body_start, body));

        // An entry of a list may be written as a call.
        let mut listed: Vec<Span> = references.names().map(|name| name.span).collect();
        listed.sort_unstable();
        let calls = calls::find(text, head.body_start, body).into_iter();
        references
            .all
            .extend(calls.filter(|it| it.form < Form::Told || listed.binary_search(&it.span).is_err()));

        references.all.shrink_to_fit();
        references
    }

    /// A resolver's lists and its paths to skills are routes, which are linked apart. This is the rest.
    pub fn in_resolver(text: &str, start: usize, body: &Markdown, resolver: &Resolver) -> References {
        // Offsets are mostly asked about in order, so the last answer or the next is tried before a search.
        let (routed, last) = (resolver.paths_to_skills(), Cell::new(0));
        let is_route = |at: usize| {
            let has_it = |&place: &usize| routed.get(place).is_some_and(|target| target.contains(at));
            let near = [last.get(), last.get() + 1].into_iter().find(has_it);
            last.set(near.unwrap_or_else(|| routed.partition_point(|target| target.end() <= at)));
            has_it(&last.get())
        };

        let entries = OnceCell::new();
        let is_in_an_entry = |at: usize| {
            let entries: &Vec<Span> = entries.get_or_init(|| {
                let mut spans: Vec<Span> = resolver.routes.iter().map(|route| route.span).collect();
                spans.sort_unstable();
                spans
            });
            entries[..entries.partition_point(|it| it.start() <= at)].last().is_some_and(|it| it.contains(at))
        };

        let mut references = paths::find(text, start, body, |at| !is_route(at));
        references.all.extend(calls::find(text, start, body).into_iter().filter(|name| {
            !is_route(name.span.start()) && (name.form < Form::Told || !is_in_an_entry(name.span.start()))
        }));
        references
    }

    /// For a host's settings and a plugin's hooks, whose commands may run a skill's script.
    pub fn in_commands(text: &str) -> References {
        let mut all = paths::find(text, 0, &Markdown::default(), |at| paths::is_in_a_command(text, at)).all;
        all.retain(|found| matches!(found.form, Form::Catalog | Form::Installed));
        References { all, ..References::default() }
    }

    /// For `agents/openai.yaml`.
    pub fn in_prompt(text: &str) -> References {
        References { all: calls::in_prompt(text), ..References::default() }
    }

    pub fn spans_mut(&mut self) -> impl Iterator<Item = &mut Span> {
        let all = self.all.iter_mut().map(|reference| &mut reference.span);
        all.chain(self.homes.iter_mut().map(|(span, _)| span))
    }

    pub fn paths(&self) -> impl DoubleEndedIterator<Item = &Reference> + Clone {
        self.all.iter().filter(|found| found.form.is_path())
    }

    pub fn names(&self) -> impl Iterator<Item = &Reference> {
        self.all.iter().filter(|found| found.form.is_name())
    }

    /// The paths that are written as those of a skill's own files.
    pub fn bundled(&self) -> impl Iterator<Item = &Reference> {
        self.all.iter().filter(|found| found.form.is_bundled())
    }

    /// The name of each skill that may be meant, by which the index finds who refers to it.
    pub fn skill_names(&self) -> impl Iterator<Item = &str> {
        self.all.iter().filter_map(Reference::skill_name)
    }
}

impl Reference {
    /// For a `part` of `whole` that means what it says.
    pub fn new(part: &str, whole: &str, form: Form) -> Reference {
        Reference::at(Span::of(part, whole), part, form)
    }

    pub fn at(span: Span, text: &str, form: Form) -> Reference {
        Reference { text: text.into(), span, form, qualifier: None, list: 0 }
    }

    pub fn qualified(self, qualifier: Option<&str>) -> Reference {
        Reference { qualifier: qualifier.map(Box::from), ..self }
    }

    /// A path without its `./`.
    pub fn plain(&self) -> &str {
        path::without_dot(&self.text)
    }

    /// The name, or the folder that the path treats as a skill's, going by its spelling alone.
    pub fn skill_name(&self) -> Option<&str> {
        if !self.form.is_path() {
            return self.form.is_name().then_some(&self.text);
        }

        let written = self.text.trim_end_matches('/');
        if let Some(folder) = written.strip_suffix("/SKILL.md") {
            return Some(path::file_name(folder)).filter(|name| !name.starts_with('.'));
        }

        let mut parts = written.split('/');
        match self.form {
            Form::Installed => parts.next(),
            Form::Entry => parts.next_back(),
            Form::Sibling => parts.find(|part| *part != ".."),
            Form::Link if self.text.ends_with('/') => parts.next_back(),
            _ => parts.skip_while(|part| *part != "skills").nth(1),
        }
    }
}
