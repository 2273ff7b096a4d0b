//! Whether a skill fires, stage by stage: the one answer that the command line and the editors give.

mod briefing;
mod contest;
mod finding;
mod plugins;
mod resolvers;

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::hosts::Host;
use crate::index::entities::EntityKind;
use crate::index::{FileId, View};
use crate::listing::{self, Entry, Listing, Machine, Obstacle, Spot, Stage};
use crate::routing::rank::Profiles;
use crate::rules::RuleId;
use crate::settings::Severity;
use crate::workspace::Workspace;
use resolvers::Resolvers;
use syntax::text::Span;
use syntax::text::lines::Unit;

pub use briefing::briefing;
pub use contest::warnings_about;
pub use plugins::shipped;

pub struct Question<'a> {
    pub skill: Subject<'a>,
    pub request: Option<&'a str>,
    /// Without one, it is the host that the skill's place or the settings point to.
    pub host: Option<&'static Host>,
}

#[derive(Clone, Copy)]
pub enum Subject<'a> {
    Own(FileId),
    /// The workspace's skill of this name if it has one, and else any that the host knows.
    Named(&'a str),
    /// A skill's folder or file outside the workspace, or a command. The path is canonical.
    At(&'a Path),
    /// One entry of the host's listing, by its name and file there. A bundled skill has no file.
    Listed(&'a str, Option<&'a Path>),
}

pub struct Explanation {
    pub host: &'static Host,
    pub skill: String,
    /// They end at the first that is broken.
    pub steps: Vec<Step>,
    pub problems: Vec<String>,
    /// Whether the host lists the skill.
    is_listed: bool,
    /// The resolver that the answer rests on, where nothing says which agent is meant, or tells it of that file.
    assumed: Option<String>,
}

pub struct Step {
    pub stage: Stage,
    pub message: String,
    /// Only a broken stage has one.
    pub fix: Option<String>,
    pub spot: Option<Spot>,
}

/// One walk along the chain.
struct Chain<'a> {
    workspace: &'a Workspace,
    view: View<'a>,
    machine: &'a Machine,
    listing: &'a Listing,
    resolvers: Resolvers,
    steps: Vec<Step>,
    is_listed: bool,
}

pub fn explain(
    workspace: &Workspace,
    machine: &Machine,
    profiles: &Profiles,
    question: &Question,
) -> Explanation {
    let view = workspace.view();
    let (skill, candidates) = match question.skill {
        Subject::Own(id) => (view.label(id), vec![id]),
        Subject::Named(name) => (name, finding::named(&view, name)),
        Subject::At(path) => (finding::name_at(path), Vec::new()),
        Subject::Listed(name, file) => {
            (name, Vec::from_iter(file.and_then(|file| finding::skill_at(workspace, file))))
        }
    };

    let own_host = || {
        let held_to: Vec<&str> =
            candidates.iter().flat_map(|&id| view.hosts().of(id)).map(|host| host.id).collect();
        view.hosts().likely_agents().into_iter().find(|host| held_to.contains(&host.id)).or_else(|| {
            finding::entity_named(&view, skill).filter(|_| candidates.is_empty()).map(|entity| entity.host)
        })
    };
    let listing = listing::of(
        question.host.or_else(own_host).unwrap_or_else(|| view.hosts().likely_agents()[0]),
        machine,
    );

    let likeness =
        |&id: &FileId| entry_of(workspace, &listing, id).map_or(2, |entry| usize::from(entry.name != skill));
    let own = candidates.iter().copied().min_by_key(likeness);

    // A routed tree may be written for an agent that is set up elsewhere.
    let mut resolvers = Resolvers::new(workspace, machine, &listing);
    let unrouted = own.filter(|&id| !view.routes().is_routed_by(id, &|resolver| resolvers.is_read(resolver)));
    let hostless = unrouted.filter(|&id| {
        question.host.is_none()
            && view.hosts().of(id).is_empty()
            && entry_of(workspace, &listing, id).is_none()
    });
    let assumed = hostless.and_then(|id| {
        let told = resolvers.assume_told();
        let is_its_own = |&resolver: &FileId| view.routes().is_routed_by(id, &|other| other == resolver);
        let governing =
            || view.routes().resolvers_of(view.catalog_of(id)).into_iter().find(|it| told.contains(it));
        told.iter().copied().find(is_its_own).or_else(governing)
    });

    let mut chain = Chain {
        workspace,
        view: workspace.view(),
        machine,
        listing: &listing,
        resolvers,
        steps: Vec::new(),
        is_listed: false,
    };
    if let Err(broken) = chain.walk(question.skill, skill, own, question.request, profiles) {
        chain.steps.push(Step {
            stage: broken.stage,
            message: broken.reason,
            fix: Some(broken.fix),
            spot: broken.spot,
        });
    }

    Explanation {
        host: listing.host,
        skill: skill.into(),
        is_listed: chain.is_listed,
        assumed: assumed.filter(|_| !chain.is_listed).map(|resolver| view.path(resolver).to_string()),
        steps: chain.steps,
        problems: listing.problems,
    }
}

/// How a host's listing has this very skill, or an identical copy of it in the workspace.
pub fn entry_of<'a>(workspace: &Workspace, listing: &'a Listing, id: FileId) -> Option<&'a Entry> {
    let view = workspace.view();
    let files: Vec<PathBuf> =
        view.copies(id).into_iter().map(|copy| workspace.disk().resolve(view.path(copy))).collect();
    listing.entry_for(&files)
}

impl<'a> Chain<'a> {
    fn walk(
        &mut self,
        subject: Subject,
        name: &str,
        own: Option<FileId>,
        request: Option<&str>,
        profiles: &Profiles,
    ) -> Result<(), Obstacle> {
        self.install(subject, own)?;
        let entry = self.find(subject, name, own)?;
        self.is_listed = entry.is_some_and(Entry::is_listed);

        match (entry, own) {
            (Some(entry), _) => self.load(entry)?,
            (None, Some(id)) => self.parse(id)?,
            (None, None) => {}
        }

        self.route(own)?;

        // A subagent does not contend with skills for a request.
        let request = request.filter(|_| entry.is_none_or(|entry| entry.kind != Some(EntityKind::Subagent)));
        request.map_or(Ok(()), |request| self.win(request, own, entry, profiles))?;

        let is_grave = |it: &&Obstacle| it.stage == Stage::LoadsAsWritten && !it.is_minor;
        entry.and_then(|entry| entry.obstacles().find(is_grave)).cloned().map_or(Ok(()), Err)
    }

    fn hold(&mut self, stage: Stage, message: impl Into<String>, spot: Option<Spot>) {
        self.steps.push(Step { stage, message: message.into(), fix: None, spot });
    }

    fn load(&mut self, entry: &Entry) -> Result<(), Obstacle> {
        let whole = self.listing.names_only.unwrap_or("The model gets its whole description.");
        let is_alone = format!("No other {} takes its name.", entry.noun());

        for (stage, message) in [
            (Stage::Parsed, "Its frontmatter is read."),
            (Stage::NotShadowed, &*is_alone),
            (Stage::NotHidden, "No key or setting hides it."),
            (Stage::DescriptionWhole, whole),
        ] {
            if let Some(obstacle) = entry.obstacles().find(|obstacle| obstacle.stage == stage) {
                return Err(obstacle.clone());
            }
            self.hold(stage, message, None);
        }
        Ok(())
    }

    /// No host reads this skill's frontmatter, but the tools around its resolver do.
    fn parse(&mut self, id: FileId) -> Result<(), Obstacle> {
        let rules = [RuleId::FrontmatterSyntax, RuleId::InputLimit];
        self.refuse_findings(id, Stage::Parsed, &rules, Severity::Error)?;

        self.hold(Stage::Parsed, "The file can be read.", None);
        Ok(())
    }

    fn route(&mut self, own: Option<FileId>) -> Result<(), Obstacle> {
        let Some(id) = own else {
            self.hold(Stage::Routed, "It needs no route, since the host lists it.", None);
            return Ok(());
        };

        let catalog = self.view.catalog_of(id);
        if !self.is_listed || (self.is_governed(id) && self.view.routes().has_whole_resolver(catalog)) {
            self.refuse_findings(id, Stage::Routed, &[RuleId::OrphanSkill], Severity::Info)?;
        }

        match self.view.routes().distinct_to(id).iter().find(|to| self.resolvers.is_read(to.resolver)) {
            Some(to) => {
                let message = format!("`{}` routes to it.", self.view.path(to.resolver));
                self.hold(Stage::Routed, message, Some(self.spot(to.resolver, to.route.span)));
            }
            None if self.is_routed(id) => {
                self.hold(Stage::Routed, "A resolver leads to it indirectly.", None)
            }
            None if self.is_listed => {
                self.hold(Stage::Routed, "It needs no route, since the host lists it.", None)
            }
            None => {
                let reason = self.unread_route(id).unwrap_or("No resolver routes to it.".into());
                let fix = "Add a route for it to a resolver that the agent reads.";
                return Err(Obstacle::new(Stage::Routed, reason, fix).at(self.start_of(id)));
            }
        }
        Ok(())
    }

    /// By a resolver that this host reads.
    fn is_routed(&self, id: FileId) -> bool {
        self.view.routes().is_routed_by(id, &|resolver| self.resolvers.is_read(resolver))
    }

    /// The same, for the skill's catalog.
    fn is_governed(&self, id: FileId) -> bool {
        let catalog = self.view.catalog_of(id);
        self.view.routes().are_known(catalog)
            && self
                .view
                .routes()
                .resolvers_of(catalog)
                .into_iter()
                .any(|resolver| self.resolvers.is_read(resolver))
    }

    /// Says which resolver would lead to the skill, if only the host read it.
    fn unread_route(&self, id: FileId) -> Option<String> {
        let unread =
            self.resolvers.unread().find(|&it| self.view.routes().is_routed_by(id, &|other| other == it))?;
        Some(format!(
            "`{}` routes to it, but {} does not read that file, and nothing that it reads leads there.",
            self.view.path(unread),
            self.listing.host.name
        ))
    }

    /// A finding's message ends with what to do.
    fn refuse_findings(
        &self,
        id: FileId,
        stage: Stage,
        rules: &[RuleId],
        least: Severity,
    ) -> Result<(), Obstacle> {
        let mut findings = self
            .view
            .copies(id)
            .into_iter()
            .flat_map(|copy| self.workspace.findings_in(self.view.path(copy)));
        let Some(finding) = findings.find(|it| rules.contains(&it.rule.id) && it.severity >= least) else {
            return Ok(());
        };

        let (reason, fix) = match finding.message.rfind(". ") {
            Some(end) => (&finding.message[..=end], &finding.message[end + 2..]),
            None => (&*finding.message, "Run `skillsight check`."),
        };
        Err(Obstacle::new(stage, reason, fix).at(self.spot(finding.file, finding.span)))
    }

    fn spot(&self, id: FileId, span: Span) -> Spot {
        let file = self.view.path(id);
        let line =
            self.workspace.source(file).map_or(0, |source| source.position(span.start(), Unit::Chars).0);
        Spot { file: self.workspace.root().join(file), line: line + 1 }
    }

    fn start_of(&self, id: FileId) -> Spot {
        self.spot(id, Span::at(0))
    }

    fn show(&self, path: &Path) -> String {
        format!("`{}`", self.machine.show(path))
    }
}

impl Explanation {
    pub fn broken(&self) -> Option<&Step> {
        self.steps.last().filter(|step| step.fix.is_some())
    }

    /// The answer in one sentence.
    pub fn verdict(&self) -> String {
        let told =
            self.assumed.as_ref().map(|resolver| format!("an agent that is told to read `{resolver}`"));
        let (skill, host) = (&self.skill, told.as_deref().unwrap_or(self.host.name));

        match self.steps.last().map(|step| (step.stage, step.fix.is_some())) {
            Some((Stage::WinsRequest, false)) => {
                format!("`{skill}` is the likely pick for this request in {host}.")
            }
            Some((Stage::WinsRequest, true)) => {
                format!("`{skill}` is not the likely pick for this request in {host}.")
            }
            Some((Stage::Parsed | Stage::DescriptionWhole | Stage::LoadsAsWritten, true)) => {
                format!("`{skill}` does not reach the model as written in {host}.")
            }
            Some((Stage::Found | Stage::NotHidden, true)) if !self.is_listed => {
                format!("`{skill}` is not in the listing that {host} starts with.")
            }
            Some((_, true)) => format!("`{skill}` cannot fire in {host}."),
            _ => format!("`{skill}` can fire in {host}."),
        }
    }

    /// `place` writes a spot as the caller's readers expect it.
    pub fn to_json(&self, place: impl Fn(&Spot) -> Value) -> Value {
        let steps = self.steps.iter().map(|step| {
            json!({
                "link": step.stage,
                "holds": step.fix.is_none(),
                "message": step.message,
                "fix": step.fix,
                "location": step.spot.as_ref().map(&place),
            })
        });

        json!({
            "version": 1,
            "host": self.host.id,
            "hostName": self.host.name,
            "skill": self.skill,
            "verdict": self.verdict(),
        "fires": self.broken().is_none(),
            "steps": steps.collect::<Value>(),
            "problems": self.problems,
        })
    }
}
