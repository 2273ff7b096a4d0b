//! The last link: whether a skill beats the others, wherever those come from, for one request.

use rustc_hash::FxHashSet;

use super::{Chain, entry_of};
use crate::index::FileId;
use crate::index::hosting::Hosting;
use crate::listing::{self, Entry, Listing, Machine, Obstacle, Origin, Stage, State};
use crate::routing::answer::{self, Router};
use crate::routing::rank::{Contender, Profiles, Ranked, Ranker};
use crate::workspace::Workspace;
use syntax::text::WorkspacePath;

/// The skills that a model can choose from, ranked for one request.
struct Contest<'a> {
    outsiders: Vec<&'a Entry>,
    ranked: Vec<Ranked<Contender>>,
}

impl<'a> Contest<'a> {
    /// `catalog` are the skills of the workspace that may take part.
    fn new(
        workspace: &Workspace,
        listing: &'a Listing,
        catalog: &[FileId],
        request: &str,
        profiles: &Profiles,
    ) -> Self {
        let view = workspace.view();
        let real_file = |id: FileId| workspace.disk().resolve(view.path(id));
        let real_files = |id: FileId| view.copies(id).into_iter().map(real_file);

        let (listed, stopped): (Vec<&Entry>, Vec<&Entry>) =
            listing.entries.iter().partition(|entry| entry.is_listed());
        let [listed_files, stopped_files] = [&listed, &stopped].map(|entries| {
            entries.iter().filter_map(|entry| entry.real_file.as_ref()).collect::<FxHashSet<_>>()
        });

        let takes_part = |&id: &FileId| {
            view.routes().is_routed(id)
                || real_files(id).any(|file| listed_files.contains(&file))
                || (!real_files(id).any(|file| stopped_files.contains(&file))
                    && view.skill(id).is_some_and(|(_, it)| !it.is_unlisted()))
        };
        let own: Vec<FileId> = catalog.iter().copied().filter(takes_part).collect();

        // An installed copy of a skill is no rival to its source.
        let own_files: FxHashSet<_> = own.iter().flat_map(|&id| real_files(id)).collect();
        let sources = own.iter().filter(|&&id| !real_files(id).any(|file| listed_files.contains(&file)));
        let source_names: FxHashSet<&str> = sources.map(|&id| view.label(id)).collect();

        let is_outsider = |entry: &&Entry| {
            entry.real_file.as_ref().is_some_and(|file| !own_files.contains(file))
                && entry.folder_name().is_none_or(|name| !source_names.contains(name))
        };
        let outsiders: Vec<&Entry> = listed.into_iter().filter(is_outsider).collect();

        let described = outsiders.iter().map(|entry| (&*entry.name, &*entry.description));
        let ranked =
            Ranker::new(workspace.index(), &own, profiles).with_outsiders(described).first(1, request);
        Contest { outsiders, ranked }
    }

    fn pick(&self) -> Option<&Ranked<Contender>> {
        self.ranked.first().filter(|first| first.fits)
    }
}

impl Chain<'_> {
    pub(super) fn win(
        &mut self,
        request: &str,
        own: Option<FileId>,
        entry: Option<&Entry>,
        profiles: &Profiles,
    ) -> Result<(), Obstacle> {
        let catalog =
            own.map(|id| answer::scope(&self.view, self.view.path(id).parent())).unwrap_or_default();

        // Only a resolver shows triggers to the model, and only then do they decide.
        if let Some(id) = own.filter(|&id| self.is_routed(id)) {
            let mut matched =
                Router::new(self.workspace.index(), catalog.clone(), None, profiles).answer(request).matched;
            matched.retain(|firing| !self.resolvers.unread().any(|resolver| resolver == firing.file));
            let firing = matched.iter().find(|firing| firing.skill == id).or(matched.first());

            if let Some(firing) = firing {
                let (trigger, spot) =
                    (answer::why_matched(&self.view, firing), self.spot(firing.file, firing.trigger.span));
                if firing.skill != id {
                    let reason =
                        format!("The request goes to `{}`, by {trigger}.", self.view.title(firing.skill));
                    return Err(Obstacle::new(
                        Stage::WinsRequest,
                        reason,
                        "Narrow that trigger, and give this skill one for the request.",
                    )
                    .at(spot));
                }

                self.hold(Stage::WinsRequest, format!("The request matches {trigger}."), Some(spot));
                return Ok(());
            }
        }

        if entry.is_some_and(|entry| entry.origin == Origin::Bundled) {
            let reason = "The words of a bundled skill's description are not known, so it cannot be ranked.";
            return Err(Obstacle::new(Stage::WinsRequest, reason, "Ask about one of your own skills."));
        }

        let contest = Contest::new(self.workspace, self.listing, &catalog, request, profiles);
        let is_ours = |contender| match contender {
            Contender::Own(id) => own == Some(id),
            Contender::Outsider(place) => {
                entry.is_some_and(|entry| std::ptr::eq(entry, contest.outsiders[place]))
            }
        };
        let words = |ranked: &Ranked<Contender>| {
            Vec::from_iter(ranked.evidence.iter().map(|it| format!("\"{}\"", it.words))).join(", ")
        };

        let reason = match contest.pick() {
            Some(pick) if is_ours(pick.skill) => {
                self.hold(Stage::WinsRequest, format!("It ranks first, on the words {}.", words(pick)), None);
                return Ok(());
            }
            Some(pick) => {
                let rival = match pick.skill {
                    Contender::Own(id) => format!("`{}`", self.view.title(id)),
                    Contender::Outsider(place) => format!(
                        "The {} skill `{}`",
                        contest.outsiders[place].origin.name(),
                        contest.outsiders[place].name
                    ),
                };
                format!("{rival} ranks first, on the words {}.", words(pick))
            }
            None => "Its name and description share too little with the request.".into(),
        };

        let own_spot =
            || Some(self.spot(own?, self.view.skill(own?)?.1.frontmatter.field("description")?.key_span));
        let obstacle = Obstacle::new(
            Stage::WinsRequest,
            reason,
            "Say in its description, in the user's own words, that it is for such requests.",
        );
        Err(obstacle.at(own_spot().or_else(|| entry?.description_spot())))
    }
}

/// What `route` adds, as ids and messages: a host would not load its winner whole, or has a better skill.
pub fn warnings_about(
    workspace: &Workspace,
    machine: &Machine,
    winner: Option<FileId>,
    request: &str,
    profiles: &Profiles,
) -> Vec<(&'static str, String)> {
    let (view, mut warnings) = (workspace.view(), Vec::new());

    let mut hosts = winner.map(|id| view.hosts().of(id)).unwrap_or_default();
    if hosts.is_empty() && machine.user.is_some() {
        hosts = view.hosts().likely_agents();
    }

    for host in hosts.into_iter().filter(|host| !host.is_validator()) {
        let listing = listing::of(host, machine);

        if let Some(warning) = winner.and_then(|id| loss(workspace, &listing, id)) {
            warnings.push(warning);
        } else if machine.user.is_some() && winner.is_none_or(|id| !view.routes().is_routed(id)) {
            let home = winner.map_or(WorkspacePath::ROOT, |id| view.path(id).parent());
            let contest = Contest::new(workspace, &listing, &answer::scope(&view, home), request, profiles);
            let Some(Contender::Outsider(place)) = contest.pick().map(|pick| pick.skill) else { continue };

            let rival = contest.outsiders[place];
            warnings.push((
                "outranked",
                format!("In {}, the {} skill {} ranks first.", host.name, rival.origin.name(), rival.name),
            ));
        }
    }
    warnings
}

fn loss(workspace: &Workspace, listing: &Listing, id: FileId) -> Option<(&'static str, String)> {
    let (view, host) = (workspace.view(), listing.host);
    let (label, entry) = (view.label(id), entry_of(workspace, listing, id));

    // An agent that follows a route opens the file by itself, unless a namesake stands in its way.
    if view.routes().is_routed(id) && entry.is_none_or(|entry| entry.state() != State::Shadowed) {
        return None;
    }

    let cause = match (entry, view.hosts().hosting(host, id)) {
        (Some(entry), _) if entry.is_listed() && entry.refusal.is_none() => {
            let flaw = entry.flaws.last().filter(|_| entry.description.is_empty())?;
            return Some((
                "no-description",
                format!("{} would not describe {label}. {}", host.name, flaw.reason),
            ));
        }
        (Some(entry), _) => entry.obstacle().map(|stop| format!("{} {}", stop.reason, stop.fix))?,
        (None, Hosting::Elsewhere(root)) => format!("It does not look in `{root}`."),
        (None, Hosting::TooDeep(_, root)) => {
            format!("It skips the file because {}.", host.too_deep(&format!("`{root}`")))
        }
        (None, _) => return None,
    };
    Some(("not-loaded", format!("{} would not load {label}. {cause}", host.name)))
}
