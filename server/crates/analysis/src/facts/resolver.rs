//! What a resolver says, before anyone has looked whether its targets exist. Entries are taken
//! generously here; linking decides which of them are routes.

pub mod columns;
pub mod data;

pub mod lists;
pub mod markdown;
mod phrases;
pub mod retyped;
pub mod reuse;
pub mod sections;
mod tables;
pub mod targets;

use smallvec::SmallVec;

use super::triggers::Trigger;
use syntax::text::Span;
use targets::{Form, Mention};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// `RESOLVER.md`, the data files, and whatever the settings add: there only to route.
    #[default]
    Dedicated,
    /// `DISPATCH.md`.
    Dispatch,
    /// `AGENTS.md` and `CLAUDE.md`, which mostly do other things.
    Instructions,
}

#[derive(Debug, Default, PartialEq)]
pub struct Resolver {
    pub role: Role,
    pub groups: Vec<Group>,
    pub routes: Vec<Route>,
    /// The words outside trigger cells, sorted, with their repeats. A skill whose name is among them is no orphan.
    pub words: Vec<Word>,
    /// Names that the file marks as another pack's.
    pub foreign: Vec<Box<str>>,
    pub unreadable: bool,
}

/// A table, a list or a run of entries: routes written alike, to which one more could be added.
#[derive(Debug, PartialEq)]
pub struct Group {
    pub dialect: Dialect,
    pub span: Span,
    pub heading: Box<str>,
    /// Its structure alone says that it routes skills.
    pub declares_routing: bool,
    pub always_on: bool,
    /// List items that point at nothing.
    pub prose_items: usize,
    /// Groups of one shape vouch for each other's bare names when they are too small to tell.
    pub shape: Box<str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Table,
    List,
    Sections,
    AvailableSkills,
    YamlList,
    YamlMap,
    SkillRules,
    Prose,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Route {
    pub group: usize,
    /// The whole row, item or entry.
    pub span: Span,
    pub targets: SmallVec<[Target; 1]>,
    pub triggers: Vec<Trigger>,
    /// Planned, built in, optional or the like: its targets may be absent.
    pub is_exempt: bool,
    /// A hash of all that it was read from, or else of its targets and triggers. While typing, one with the same
    /// is not linked again, nor read again if it is Markdown.
    pub digest: u64,
    /// What reading it added to the resolver besides.
    notes: Option<Box<reuse::Notes>>,
}

/// Words are only ever looked up, so a hash stands for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Word(u64);

impl Word {
    pub fn new(text: &str) -> Word {
        Word(xxhash_rust::xxh3::xxh3_64(text.as_bytes()))
    }

    /// The index keeps words in about a thousand piles. This is the number of its own.
    pub fn pile(self) -> u32 {
        self.0 as u32 % 1024
    }

    pub fn to_bytes(self) -> [u8; 8] {
        self.0.to_le_bytes()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    /// A path as written, or a name without its slash, namespace or arguments.
    pub text: Box<str>,
    pub span: Span,
    /// With its backticks, link or other markup.
    pub outer: Span,
    pub form: Form,
    pub namespace: Option<Box<str>>,
    /// Written `/name`.
    pub is_command: bool,
    pub evidence: Evidence,
    /// In a note or a sentence: it names the skill and lends it no triggers.
    pub is_aside: bool,
}

/// What it takes to call the target dead when it is absent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Evidence {
    /// Nothing more: it can only be meant as a skill.
    Certain,
    /// Half of its column or list must name local skills.
    Majority,
    /// It may be prose or somebody else's skill, and is never dead.
    Doubtful,
}

impl Resolver {
    /// Where its routes spell out a skill's file or name, in order.
    pub fn paths_to_skills(&self) -> Vec<Span> {
        let targets = self.routes.iter().flat_map(|route| &route.targets);
        let mut spans: Vec<Span> =
            targets.filter(|target| target.form != Form::FlatFile).map(|target| target.outer).collect();
        spans.sort_unstable();
        spans
    }
}

impl Target {
    fn new(mention: &Mention, text: &str) -> Target {
        Target {
            text: mention.text.into(),
            span: Span::of(mention.text, text),
            outer: Span::of(mention.outer, text),
            form: mention.form,
            namespace: mention.namespace.map(Box::from),
            is_command: mention.outer.trim_start_matches(['`', '*']).starts_with('/'),
            evidence: match mention.form {
                Form::SkillFile | Form::Token => Evidence::Certain,
                _ if mention.is_foreign || mention.is_filler() => Evidence::Doubtful,
                Form::Name | Form::FlatFile | Form::Folder => Evidence::Majority,
            },
            is_aside: false,
        }
    }

    fn aside(mention: &Mention, text: &str) -> Target {
        Target { is_aside: true, ..Target::new(mention, text) }
    }

    /// The name of the skill that it points at.
    pub fn name(&self) -> &str {
        self.form.name_in(&self.text)
    }
}
