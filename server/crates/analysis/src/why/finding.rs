//! The first link: whether the host comes across the skill at all.

use std::path::Path;

use super::{Chain, Subject, entry_of};
use crate::hosts;
use crate::index::entities::Entity;
use crate::index::{FileId, View};
use crate::listing::{self, Entry, Listing, Obstacle, Origin, Spot, Stage};
use crate::workspace::Workspace;
use syntax::text::accents::composed;
use syntax::text::spelling::{near_miss, nearest};
use syntax::text::{WorkspacePath, excerpt};

/// The workspace's skills of this name, the live ones and the shortest paths first.
pub fn named(view: &View, name: &str) -> Vec<FileId> {
    let answers = |id: &FileId| {
        view.document(*id)
            .is_some_and(|it| it.names().any(|own| composed(own).eq_ignore_ascii_case(&composed(name))))
    };

    let mut skills: Vec<FileId> = view.skills().filter(answers).collect();
    skills.sort_by_key(|&id| (!view.standing(id).is_live(), view.path(id).len(), view.path(id)));
    skills
}

pub fn entity_named<'a>(view: &View<'a>, name: &str) -> Option<Entity<'a>> {
    let entities = view.entities().named(name.rsplit(':').next()?).filter_map(|id| view.entities().of(id));
    entities.min_by_key(|entity| entity.called() != name)
}

pub fn skill_at(workspace: &Workspace, file: &Path) -> Option<FileId> {
    let view = workspace.view();
    let spellings = [file.to_owned(), workspace.disk().files().resolve(file)];

    let inside = spellings.iter().filter_map(|file| WorkspacePath::from_root(workspace.root(), file));
    inside.filter_map(|file| view.document_at(&file)).find(|&id| view.skill(id).is_some())
}

pub fn name_at(path: &Path) -> &str {
    let own = if path.ends_with("SKILL.md") { path.parent().unwrap_or(path) } else { path };
    own.file_name().and_then(|name| name.to_str()).map_or("", |name| name.trim_end_matches(".md"))
}

/// By the name that the model uses, with or without its plugin's, or by its folder.
pub(super) fn entry_named<'a>(listing: &'a Listing, name: &str) -> Option<&'a Entry> {
    let answers = |entry: &&Entry| {
        let names = [Some(&*entry.name), entry.name.rsplit(':').next(), entry.folder_name()];
        names.into_iter().flatten().any(|own| composed(own).eq_ignore_ascii_case(&composed(name)))
    };
    listing.all().filter(answers).min_by_key(|entry| (entry.name != name, entry.origin))
}

impl<'a> Chain<'a> {
    /// Gives no entry for a skill that the agent reads as a plain file, by way of a resolver.
    pub(super) fn find(
        &mut self,
        subject: Subject,
        name: &str,
        own: Option<FileId>,
    ) -> Result<Option<&'a Entry>, Obstacle> {
        let entry = match (own, subject) {
            (_, Subject::Listed(_, file)) => {
                let is_it = |entry: &&Entry| entry.name == name && entry.file.as_deref() == file;
                Some(self.listing.all().find(is_it).ok_or_else(|| self.nowhere(name))?)
            }
            (Some(id), _) => entry_of(self.workspace, self.listing, id),
            (None, Subject::At(path)) => {
                let reason = format!("{} does not read {}.", self.listing.host.name, self.show(path));
                let unread =
                    Obstacle::new(Stage::Found, reason, "`skillsight list` shows what it does read.");
                Some(self.listing.entry_for(&[path, &path.join("SKILL.md")]).ok_or(unread)?)
            }
            (None, _) => Some(
                entry_named(self.listing, name)
                    .ok_or_else(|| self.unseen_entity(name).unwrap_or_else(|| self.nowhere(name)))?,
            ),
        };
        let unseen = entry.and_then(|entry| entry.stop.as_ref()).filter(|stop| stop.stage <= Stage::Found);

        match (own, entry, unseen) {
            (_, Some(entry), None) => Ok(Some(self.found(entry))),
            (Some(id), None, _) if self.is_governed(id) => Ok(self.found_by_resolver(id)),
            (Some(id), _, _) if self.is_routed(id) => Ok(self.found_by_resolver(id)),
            (_, _, Some(unseen)) => Err(unseen.clone()),
            (Some(id), None, None) => self.installed_copy(id).map(Some).map_err(|mut unseen| {
                unseen.reason.extend(self.unread_route(id).map(|route| format!(" {route}")));
                unseen
            }),
            (None, None, None) => Err(self.nowhere(name)),
        }
    }

    /// The workspace has a subagent or a command of this name, which the host does not come across.
    fn unseen_entity(&self, name: &str) -> Option<Obstacle> {
        let (entity, host) = (entity_named(&self.view, name)?, self.listing.host);
        let file = self.view.path(entity.id);

        let fix = match entity.plugin {
            _ if entity.host.id != host.id => {
                format!("It is for {0}, so add `--host {1}`.", entity.host.name, entity.host.id)
            }
            Some(plugin) => format!("Install the plugin, or add `--plugin {plugin}` to ask as if you had."),
            None => format!("Start {} in the folder that it belongs to.", host.name),
        };
        let reason = format!("{} does not read the {} at `{file}`.", host.name, entity.kind.noun());
        Some(Obstacle::new(Stage::Found, reason, fix).at(self.start_of(entity.id)))
    }

    fn found(&mut self, entry: &'a Entry) -> &'a Entry {
        let place = entry.file.as_deref().map(|file| format!(", at {}", self.show(file))).unwrap_or_default();
        let proviso = entry.proviso.map(|proviso| format!(" {proviso}")).unwrap_or_default();
        let message = format!("It is a {} {}{place}.{proviso}", entry.origin.name(), entry.noun());

        self.hold(Stage::Found, message, entry.file.as_deref().map(Spot::start_of));
        entry
    }

    fn found_by_resolver(&mut self, id: FileId) -> Option<&'a Entry> {
        let message = format!("It is at `{}`, where a resolver can send the agent.", self.view.path(id));
        self.hold(Stage::Found, message, Some(self.start_of(id)));
        None
    }

    /// The host does not look where this skill is, but its author may have installed it.
    fn installed_copy(&mut self, id: FileId) -> Result<&'a Entry, Obstacle> {
        let text =
            |file: &Path| self.machine.files.read_text(file).map(|(text, _)| text.replace("\r\n", "\n"));
        let ours = text(&self.workspace.root().join(self.view.path(id)));

        // A plugin's skill is installed as part of its plugin, so a personal namesake is another skill.
        let catalog = self.view.catalog_of(id);
        let is_in_plugin = !catalog.is_empty() && self.view.is_plugin(catalog.parent());
        let namesakes =
            self.listing.entries.iter().filter(|entry| entry.folder_name() == Some(self.view.label(id)));
        let namesakes = namesakes.filter_map(|entry| Some((entry, entry.file.as_deref()?)));

        let copies = namesakes
            .filter(|(entry, file)| text(file) == ours || is_in_plugin == (entry.origin == Origin::Plugin));
        let Some((entry, file)) = copies.min_by_key(|(entry, file)| (text(file) != ours, entry.state()))
        else {
            return Err(self.out_of_sight(id));
        };

        if text(file) != ours {
            let reason = format!(
                "{} does not read this file. It reads {}, which differs.",
                self.listing.host.name,
                self.show(file)
            );
            return Err(Obstacle::new(Stage::Found, reason, "Install this version over that one.")
                .at(Spot::start_of(file)));
        }

        match &entry.stop {
            Some(stop) if stop.stage <= Stage::Found => Err(stop.clone()),
            _ => Ok(self.found(entry)),
        }
    }

    fn out_of_sight(&self, id: FileId) -> Obstacle {
        let (host, file, catalog) = (self.listing.host, self.view.path(id), self.view.catalog_of(id));
        let place = if catalog.is_empty() { file.parent() } else { catalog };
        let reason =
            format!("{} does not look in `{}`.", host.name, if place.is_empty() { "." } else { place });

        if let Some(base) =
            host.root_of(file).map(|root| root.parent().parent()).filter(|base| !base.is_empty())
        {
            let reason = match host.id == hosts::CLAUDE_CODE.id {
                true => format!("Claude Code lists it only once the agent touches a file in `{base}`."),
                false => reason,
            };
            return Obstacle::new(
                Stage::Found,
                reason,
                format!("Start the agent in `{base}`, or move the skill up."),
            )
            .at(self.start_of(id));
        }

        let mut fix = match host.root_of(file) {
            Some(_) => format!("Start it in `{}`.", self.workspace.root().display()),
            _ if !catalog.is_empty() && self.view.is_plugin(catalog.parent()) => {
                "Install and enable its plugin, or ask with `--plugin NAME`.".into()
            }
            _ => format!("Move or link the skill's folder into `{}`.", host.roots.first().unwrap_or(&"")),
        };

        if let Some(other) =
            hosts::agents().find(|other| other.id != host.id && other.root_of(file).is_some())
        {
            fix += &format!(" If you use {}, ask with `--host {}`.", other.name, other.id);
        }
        Obstacle::new(Stage::Found, reason, fix).at(self.start_of(id))
    }

    fn nowhere(&self, name: &str) -> Obstacle {
        let host = self.listing.host;

        let user_home = self.machine.user.as_ref().map(|user| &user.home);
        let homes = std::iter::once(&self.machine.folder).chain(user_home);
        let mut folders =
            homes.flat_map(|home| host.roots.iter().map(move |root| home.join(root).join(name)));

        if let Some(folder) = folders.find(|folder| self.machine.files.kind_at(folder).is_some()) {
            let (cause, fix) = match self.machine.files.entries(&folder) {
                Ok(_) => ("has no `SKILL.md`", "Add one."),
                Err(_) if self.machine.files.metadata(&folder).is_err() => {
                    ("is a link that leads nowhere", "Point it at the skill's folder.")
                }
                Err(_) => ("cannot be read as a folder", "Make it a folder that you may read."),
            };
            return Obstacle::new(Stage::Found, format!("{} {cause}.", self.show(&folder)), fix);
        }

        for other in hosts::agents().filter(|other| other.id != host.id) {
            let listing = listing::of(other, self.machine);
            let Some(file) = entry_named(&listing, name).and_then(|entry| entry.file.as_deref()) else {
                continue;
            };

            let reason = format!(
                "It is at {}, where {} looks and {} does not.",
                self.show(file),
                other.name,
                host.name
            );
            let fix = format!("Move or link its folder into `{}`.", host.roots.first().unwrap_or(&""));
            return Obstacle::new(Stage::Found, reason, fix).at(Spot::start_of(file));
        }

        let listed = self
            .listing
            .entries
            .iter()
            .filter(|entry| entry.origin != Origin::Bundled)
            .map(|entry| &*entry.name);
        let known: Vec<&str> = listed.chain(self.view.skills().map(|id| self.view.label(id))).collect();

        let fix = match (near_miss(name, known.iter().copied()), nearest(name, known)) {
            (Some(near), _) => format!("Did you mean `{near}`?"),
            (None, Some(far)) => format!("The nearest name is `{far}`. `skillsight list` shows them all."),
            (None, None) => "Create it with `skillsight new`.".into(),
        };
        Obstacle::new(Stage::Found, format!("There is no skill `{}` here.", excerpt(name)), fix)
    }
}
