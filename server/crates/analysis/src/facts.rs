//! Each file reduced to a small record. Facts depend on the file's own path and text alone.

pub mod anchors;
pub mod cases;
pub mod conflicts;
pub mod evals;
pub mod fields;
pub mod filing;
pub mod fixtures;
pub mod gist;
mod homes;
pub mod joined_keys;
mod kind;
pub mod lanes;
pub mod passages;
pub mod patterns;
pub mod portability;
mod reading;
pub mod references;
pub mod resolver;
pub mod script_calls;
pub mod scripts;
pub mod skill;
pub mod substitutions;
pub mod suppressions;
pub mod task_files;
pub mod tasks;
pub mod test_files;
pub mod toml_page;
pub mod triggers;
pub mod writing;

use filing::FilingRules;
use fixtures::Fixtures;
pub use kind::Kind;
use references::{References, manifests};
use resolver::Resolver;
use skill::Skill;
use suppressions::Suppression;
use syntax::parse::frontmatter::Frontmatter;
use syntax::text::Span;
use writing::Writing;

/// What any file may have, and what only its kind has.
#[derive(Debug, Default)]
pub struct Facts {
    pub particulars: Particulars,
    pub references: References,
    pub passages: Vec<passages::Passage>,
    pub conflicts: Vec<conflicts::Conflict>,
    pub writing: Option<Box<Writing>>,
    pub stubs: Vec<Span>,
    /// See [`scripts::stems_named`].
    pub script_stems: Vec<Box<str>>,
    /// A script with no sign of a parser of arguments, which need not be read again for one.
    pub lacks_parser: bool,
    /// Each of its links into itself leads to a heading, so it need not be read again for those.
    pub are_own_anchors_sound: bool,
    pub suppressions: Vec<Suppression>,
    /// Why some or all of the file was not read.
    pub limit: Option<(Span, String)>,
}

#[derive(Debug, Default)]
pub enum Particulars {
    #[default]
    None,
    /// With where it should lead, if it is a link that was checked out as text.
    Skill(Box<Skill>, Option<Box<str>>),
    /// A resolver of pages holds filing rules too.
    Resolver(Box<Resolver>, Option<Box<FilingRules>>),
    Filing(Box<FilingRules>),
    Fixtures(Box<Fixtures>),
    Evals(Box<evals::Evals>),
    Tasks(Vec<(Span, tasks::TaskFault)>),
    Manifest(Box<manifests::Manifest>),
    /// The frontmatter of a page that has a `name`, or that may be a subagent or a command. One of those two has its
    /// text up to the body with it, if no host would read further.
    Page(Box<Frontmatter>, Option<Box<str>>),
    /// What an `agents/openai.yaml` says under `policy.allow_implicit_invocation`, and where.
    Policy(bool, Span),
    /// A shell script's first line, which ends in CRLF.
    CrlfScript(Span),
    /// Where a link should lead that was checked out as text, or that dangles.
    Link(Box<str>),
}

impl Facts {
    pub fn of(particulars: Particulars) -> Facts {
        Facts { particulars, ..Facts::default() }
    }

    pub fn skill(&self) -> Option<&Skill> {
        if let Particulars::Skill(skill, _) = &self.particulars { Some(skill) } else { None }
    }

    pub fn page(&self) -> Option<&Frontmatter> {
        if let Particulars::Page(head, _) = &self.particulars { Some(head) } else { None }
    }

    pub fn head_of_page(&self) -> Option<&str> {
        if let Particulars::Page(_, text) = &self.particulars { text.as_deref() } else { None }
    }

    pub fn frontmatter(&self) -> Option<&Frontmatter> {
        self.skill().map(|skill| &skill.frontmatter).or(self.page())
    }

    pub fn resolver(&self) -> Option<&Resolver> {
        if let Particulars::Resolver(resolver, _) = &self.particulars { Some(resolver) } else { None }
    }

    pub fn fixtures(&self) -> Option<&Fixtures> {
        if let Particulars::Fixtures(fixtures) = &self.particulars { Some(fixtures) } else { None }
    }

    pub fn manifest(&self) -> Option<&manifests::Manifest> {
        if let Particulars::Manifest(manifest) = &self.particulars { Some(manifest) } else { None }
    }

    pub fn plugins(&self) -> &[manifests::Plugin] {
        self.manifest().map_or(&[], |manifest| &manifest.plugins)
    }

    pub fn filing(&self) -> Option<&FilingRules> {
        match &self.particulars {
            Particulars::Filing(rules) | Particulars::Resolver(_, Some(rules)) => Some(rules),
            _ => None,
        }
    }

    pub fn link_target(&self) -> Option<&str> {
        match &self.particulars {
            Particulars::Link(target) | Particulars::Skill(_, Some(target)) => Some(target),
            _ => None,
        }
    }
}
