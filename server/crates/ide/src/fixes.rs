//! Turns a finding's hint, or a request, into edits. Whoever asked for them applies them.

mod anchors;
mod baseline;
pub mod bulk;
mod conflicts;
pub mod copies;
mod dead_route;
pub mod description;
pub mod edit;
mod filing;
pub mod fixtures;
mod frontmatter;
mod index_entry;
pub mod manifest;
mod missing_file;
mod names;
pub mod namesakes;
pub mod new_skill;
mod offer;
mod proof;
mod quote;
pub mod relocate;
pub mod remove;
pub mod rename;
pub mod route;
mod scaffold_tests;
mod scripts;
mod settings;
mod share;
mod split_keys;
mod suppress;
mod wire;
mod writing;
pub mod yaml;

use analysis::facts::skill::Skill;
use analysis::index::document::Document;
use analysis::index::{FileId, View};
use analysis::rules::{Finding, FixHint};
use analysis::settings::Severity;
use analysis::workspace::Workspace;
use edit::Operation;
pub use offer::Offer;
pub use scaffold_tests::scaffold_tests;
pub use settings::name_baseline;
pub use suppress::suppress;
use syntax::text::{Span, counted, excerpt};

#[derive(Debug)]
pub struct Fix {
    /// Starts with a verb.
    pub title: String,
    pub safety: Safety,
    pub operations: Vec<Operation>,
    /// It only inserts, and others like it may insert at the same place in one go.
    pub stacks: bool,
    /// Text that it inserts for the author to replace.
    pub placeholder: Option<String>,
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
    pub fn new(title: impl Into<String>, safety: Safety, operations: Vec<Operation>) -> Fix {
        Fix { title: title.into(), safety, operations, stacks: false, placeholder: None }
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

/// The ways to fix a finding, the likeliest first.
pub fn offers(workspace: &Workspace, finding: &Finding) -> Vec<Offer> {
    let Some(fix_hint) = &finding.fix_hint else { return Vec::new() };
    at_site(workspace, finding, |site| offers_for(site, fix_hint))
}

fn offers_for(site: &Site, fix_hint: &FixHint) -> Vec<Offer> {
    let Site { workspace, finding, .. } = *site;
    let one = |fix: Option<Fix>| Vec::from_iter(fix);
    let fixes = match fix_hint {
        FixHint::AddRoute => one(finding.skill.and_then(|skill| route::for_orphan(workspace, skill))),
        _ if !site.has_text => Vec::new(),
        FixHint::Reroute { route, place } => dead_route::fixes(site, *route, *place),
        FixHint::Wire(file, span) => one(wire::gate(site, *file, *span)),
        FixHint::Quote(key) => one(quote::value(site, key)),
        FixHint::UsePlainSpace => {
            vec![Fix::new("Use an ordinary space", Safety::Safe, vec![site.edit(finding.span, " ")])]
        }
        FixHint::QuoteItem => one(quote::item(site)),
        FixHint::SplitKeys(entries) => one(split_keys::fix(site, entries)),
        FixHint::RepairFences => one(frontmatter::repair_fences(site)),
        FixHint::DropRepeat(first) => one(frontmatter::drop_repeat(site, *first)),
        FixHint::AddName => one(frontmatter::add_name(site)),
        FixHint::AddDescription => one(frontmatter::add_description(site)),
        FixHint::UseFolderName => return rename::offers(site),
        FixHint::RenameFile => return Vec::from_iter(relocate::to_proper_file_name(site)),
        FixHint::Reencode => one(frontmatter::reencode(site)),
        FixHint::Respell(spelling) => {
            vec![names::respell(site, spelling, names::safety_of_respelling(site, spelling))]
        }
        FixHint::Suggest(spelling) => vec![names::respell(site, spelling, Safety::Manual)],
        FixHint::DropName => one(names::drop_from_list(site)),
        FixHint::AddEntry(manifest, list) => one(manifest::add_to_plugin(site, *manifest, *list)),
        FixHint::AddToIndex(page) => one(index_entry::add(site, *page)),
        FixHint::MaybeExternal(name, first) => {
            let first = first.iter().flat_map(|hint| offers_for(site, hint));
            return first.chain(settings::add_external(workspace, name).map(Offer::from)).collect();
        }
        FixHint::Mend(mends) => one(manifest::mend(site, mends)),
        FixHint::Mirror(other) => conflicts::mirror(site, *other),
        FixHint::Resolve(conflict) => conflicts::keep_one_side(site, conflict),
        FixHint::MoveIntoFolder(name) => return Vec::from_iter(relocate::into_own_folder(site, name)),
        FixHint::UseLineFeeds => vec![scripts::use_line_feeds(site)],
        FixHint::DropMarkup(spans, is_sure) => vec![writing::drop_markup(site, spans, *is_sure)],
        FixHint::DropHidden(runs) => vec![writing::drop_hidden(site, runs)],
        FixHint::LengthenFences(closing, length) => {
            vec![writing::lengthen_fences(site, *closing, *length)]
        }
        FixHint::ShareOrDropTrigger(rivals) => conflicts::overlap(site, rivals),
        FixHint::DropLane => one(conflicts::drop_lane(site)),
        FixHint::NewPaths(paths) => vec![missing_file::follow_move(site, paths)],
        FixHint::FindFile(written) => missing_file::fixes(site, written),
        FixHint::AddTrigger(intent) => one(fixtures::add_trigger(site, intent)),
        FixHint::AllowAmbiguity(others) => one(fixtures::allow_ambiguity(site, others)),
        FixHint::Share(span, twins) => one(share::passage(site, *span, twins)),
        FixHint::MakeCallable(script, program) => scripts::make_callable(site, script, program),
        FixHint::MakeExecutable(script) => one(scripts::make_executable(site, script)),
        FixHint::Decide(proposal) => {
            let is_here = proposal.target.as_ref().is_some_and(|target| *target.path == *site.document.path);
            let is_at_the_word = is_here && site.view.reports().place_of(proposal).is_some();
            let replacement =
                proposal.change.replacement.as_ref().filter(|new| is_at_the_word && !new.is_empty());
            one(replacement.map(|new| site.replace(new, Safety::Manual)))
        }
        FixHint::DeclareFolders => filing::declare(site),
        FixHint::Refile(folder) => filing::refile(site, folder),
    };
    fixes.into_iter().map(Offer::from).collect()
}

/// Whether `check --fix` or `--unsafe-fixes` would act on a finding. The dearest fixes are not built to tell.
pub fn is_fixable(workspace: &Workspace, finding: &Finding) -> bool {
    match finding.fix_hint {
        Some(FixHint::AddRoute) => {
            finding.severity > Severity::Info
                && finding.skill.is_some_and(|skill| route::has_words(&workspace.view(), skill))
        }
        _ => {
            is_ever_automatic(workspace, finding)
                && offers(workspace, finding).first().is_some_and(|offer| offer.safety() < Safety::Manual)
        }
    }
}

/// Some hints lead only to choices, and so are not worth working out in bulk.
fn is_ever_automatic(workspace: &Workspace, finding: &Finding) -> bool {
    let hint = match &finding.fix_hint {
        Some(FixHint::MaybeExternal(_, first)) => first.as_deref(),
        hint => hint.as_ref(),
    };

    match hint {
        // A passage that skills share has no home until its author chooses one.
        Some(FixHint::Share(_, twins)) => !share::is_among_skills(&workspace.view(), twins),
        Some(FixHint::FindFile(_)) => missing_file::has_one_near_file(&workspace.view(), finding),
        None
        | Some(
            FixHint::ShareOrDropTrigger(_)
            | FixHint::Mirror(_)
            | FixHint::Suggest(_)
            | FixHint::AddTrigger(_)
            | FixHint::AddToIndex(_),
        ) => false,
        Some(_) => true,
    }
}

fn at_site(workspace: &Workspace, finding: &Finding, find: impl FnOnce(&Site) -> Vec<Offer>) -> Vec<Offer> {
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

    find(&site).into_iter().filter_map(|offer| offer.spread(workspace)).collect()
}

impl<'a> Site<'a> {
    fn skill(&self) -> Option<&'a Skill> {
        self.document.skill()
    }

    /// The skill that the finding is in, and any others that it stands for.
    fn skills(&self) -> Vec<(FileId, &'a Document)> {
        let others = self.finding.related.iter().map(|related| related.file);
        let all = std::iter::once(self.finding.file).chain(others);
        all.filter_map(|id| Some((id, self.view.skill(id)?.0))).collect()
    }

    /// [`Site::skills`], for a title.
    fn skills_in_words(&self) -> String {
        match self.skills().len() {
            1 => self.document.folder_name.to_string(),
            count => counted(count, "skill"),
        }
    }

    fn edit(&self, span: Span, new: &str) -> Operation {
        Operation::edit(&self.document.path, self.text, span, new)
    }

    /// Replaces the underlined text.
    fn replace(&self, new: &str, safety: Safety) -> Fix {
        Fix::new(format!("Change to `{}`", excerpt(new)), safety, vec![self.edit(self.finding.span, new)])
    }
}
