//! Turns a finding's remedy, or a request, into edits. Only `write` touches the disk, and only for a
//! command that the user gave.

pub mod bulk;
pub mod checklist;
mod conflicts;
mod copies;
mod dead_route;
pub mod edit;
mod filing;
pub mod fixtures;
mod frontmatter;
pub mod manifest;
mod missing_file;
pub mod new_skill;
mod proof;
mod quote;
pub mod relocate;
pub mod rename;
pub mod route;
mod scaffold_tests;
mod settings;
mod share;
mod suppress;
pub mod transaction;
pub mod write;
pub mod yaml;

use crate::facts::skill::Skill;
use crate::index::View;
use crate::index::document::Document;
use crate::rules::{Finding, Remedy};
use crate::text::{Span, excerpt};
use crate::workspace::Workspace;
use edit::Operation;
pub use scaffold_tests::scaffold_tests;
pub use suppress::suppress;

#[derive(Debug)]
pub struct Fix {
    /// Starts with a verb.
    pub title: String,
    pub safety: Safety,
    pub operations: Vec<Operation>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Safety {
    /// It cannot change what the author meant.
    Safe,
    /// A guess, but with one clear answer.
    Unsafe,
    /// A choice, or a change to prose or triggers: never applied in bulk.
    Manual,
}

impl Fix {
    fn new(title: impl Into<String>, safety: Safety, operations: Vec<Operation>) -> Fix {
        Fix { title: title.into(), safety, operations }
    }
}

/// A finding with the text around it.
struct Site<'a> {
    workspace: &'a Workspace,
    view: &'a View<'a>,
    finding: &'a Finding,
    document: &'a Document,
    text: &'a str,
    has_text: bool,
}

/// The ways to mend a finding, the likeliest first.
pub fn for_finding(workspace: &Workspace, finding: &Finding) -> Vec<Fix> {
    let Some(remedy) = &finding.remedy else { return Vec::new() };
    at_site(workspace, finding, |site| {
        let one = |fix: Option<Fix>| Vec::from_iter(fix);
        match remedy {
            Remedy::AddRoute => one(finding.skill.and_then(|skill| route::add(workspace, skill))),
            _ if !site.has_text => Vec::new(),
            Remedy::Reroute { route, place } => dead_route::fixes(site, *route, *place),
            Remedy::Quote(key) => one(quote::value(site, key)),
            Remedy::QuoteItem => one(quote::item(site)),
            Remedy::MendFences => one(frontmatter::mend_fences(site)),
            Remedy::DropRepeat(first) => one(frontmatter::drop_repeat(site, *first)),
            Remedy::AddName => one(frontmatter::add_name(site)),
            Remedy::AddDescription => one(frontmatter::add_description(site)),
            Remedy::UseFolderName => rename::match_name_and_folder(site),
            Remedy::RenameFile => one(relocate::to_proper_file_name(site)),
            Remedy::Reencode => one(frontmatter::reencode(site)),
            Remedy::Respell(spelling) => vec![site.replace(spelling, Safety::Unsafe)],
            Remedy::FindSkill => one(conflicts::find_skill(site)),
            Remedy::ShareOrDropTrigger(rivals) => conflicts::overlap(site, rivals),
            Remedy::DropLane => one(conflicts::drop_lane(site)),
            Remedy::FindFile(written) => missing_file::fixes(site, written),
            Remedy::AddTrigger(intent) => one(fixtures::add_trigger(site, intent)),
            Remedy::AllowAmbiguity(others) => one(fixtures::allow_ambiguity(site, others)),
            Remedy::Share(span, twins) => one(share::passage(site, *span, twins)),
            Remedy::NameInterpreter(program) => {
                let before = &site.text[..finding.span.start()];
                let word = before.trim_end_matches(|c: char| !c.is_whitespace() && c != '`').len();
                let edit = site.edit(Span::at(word), &format!("{program} "));
                vec![Fix::new(format!("Run it with `{program}`"), Safety::Manual, vec![edit])]
            }
            Remedy::Decide(proposal) => {
                let is_here =
                    proposal.target.as_ref().is_some_and(|target| *target.path == *site.document.path);
                let replacement =
                    proposal.change.replacement.as_ref().filter(|new| is_here && !new.is_empty());
                one(replacement.map(|new| site.replace(new, Safety::Manual)))
            }
            Remedy::DeclareFolders => filing::declare(site),
            Remedy::Refile(folder) => filing::refile(site, folder),
        }
    })
}

/// Whether [`for_finding`] has anything, without the cost of choosing a place for a route.
pub fn is_fixable(workspace: &Workspace, finding: &Finding) -> bool {
    match finding.remedy {
        Some(
            Remedy::AddRoute | Remedy::Reroute { .. } | Remedy::ShareOrDropTrigger(_) | Remedy::Share(..),
        ) => true,
        _ => !for_finding(workspace, finding).is_empty(),
    }
}

fn at_site(workspace: &Workspace, finding: &Finding, find: impl FnOnce(&Site) -> Vec<Fix>) -> Vec<Fix> {
    let view = workspace.view();
    let Some(document) = view.document(finding.file) else { return Vec::new() };
    // What cannot be read, or may not be quoted, can still be routed or silenced from other files.
    let source = workspace.source(&document.path).filter(|_| !document.is_outside());
    let site = Site {
        workspace,
        view: &view,
        finding,
        document,
        has_text: source.is_some(),
        text: source.as_ref().map_or("", |source| &source.text),
    };
    let spread = |fix: Fix| Some(Fix { operations: copies::spread(workspace, fix.operations)?, ..fix });
    find(&site).into_iter().filter_map(spread).collect()
}

impl<'a> Site<'a> {
    fn skill(&self) -> Option<&'a Skill> {
        self.document.skill()
    }

    fn edit(&self, span: Span, new: &str) -> Operation {
        Operation::edit(&self.document.path, self.text, span, new)
    }

    /// Replaces the underlined text.
    fn replace(&self, new: &str, safety: Safety) -> Fix {
        Fix::new(format!("Change to `{}`", excerpt(new)), safety, vec![self.edit(self.finding.span, new)])
    }
}
