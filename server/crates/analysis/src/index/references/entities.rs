//! Which subagent or command a name stands for, and whether an absent subagent was meant to be in this tree.

use std::cmp::Reverse;

use super::{Doubt, Evidence, Followed, Referrer, Target, Verdict};
use crate::disk::folders;
use crate::facts::references::sources::MANUALS;
use crate::facts::references::{Form, Reference};
use crate::hosts::entities::is_built_in_subagent;
use crate::index::FileId;
use crate::index::entities::{Entity, EntityKind};
use syntax::text::pattern;
use syntax::text::phrase::normalize;
use syntax::text::spelling::{distance_from, near_miss};

/// Each guess compares a name with every one of these.
const MAX_COMPARED: usize = 2000;
const MAX_NAMESAKES: usize = 64;

impl<'a> Referrer<'_, 'a> {
    /// The nearest that has the name, and that the reference's form and prefix allow.
    pub(super) fn entity_called(&self, reference: &Reference) -> Option<FileId> {
        let entities = self.view.entities();
        let named = entities.named(&reference.text).take(MAX_NAMESAKES).filter_map(|id| entities.of(id));
        let fitting =
            named.filter(|entity| fits(entity, reference.form) && self.has_prefix(entity, reference));

        let distance = |entity: &Entity| {
            let depth = self.file.is_within(entity.owner).then_some(entity.owner.len());
            (Reverse(depth), entity.name != *reference.text, self.view.path(entity.id))
        };
        fitting.min_by_key(distance).map(|entity| entity.id)
    }

    /// A prefix names the plugin, the subfolder, or both.
    fn has_prefix(&self, entity: &Entity, reference: &Reference) -> bool {
        reference.qualifier.as_deref().is_none_or(|prefix| {
            format!(":{}", entity.called()).ends_with(&format!(":{prefix}:{}", reference.text))
                || self.view.plugins_of(entity.id).any(|plugin| prefix.split(':').next() == Some(plugin))
        })
    }

    /// The one whose name is a slip of the keyboard away. A short word is that near to many.
    pub(super) fn entity_misspelt_as(&self, reference: &Reference) -> Option<FileId> {
        let name = Some(&*reference.text).filter(|name| name.len() > 6 || is_a_call(reference.form))?;
        let entities = self.view.entities();
        let mut words = entities.possible_words().take(3 * MAX_COMPARED);
        let distance = distance_from(name);
        words.find(|word| distance(word).is_some())?;

        let word = |entity: &Entity<'a>| self.view.entities().word_of(entity);
        let digits = |text: &str| text.replace(|c: char| !c.is_ascii_digit(), "");

        let fitting = || self.all_entities().iter().filter(|entity| fits(entity, reference.form));
        let near = near_miss(name, fitting().map(word))
            .filter(|near| *near != name && digits(near) == digits(name))?;
        let meant = Reference { text: near.into(), ..reference.clone() };

        // A page's own name is near those of its kin.
        self.entity_called(&meant).filter(|&near| self.view.path(near) != self.file)
    }

    /// What the tree has under a name that is written as a subagent's.
    pub(super) fn look_up_subagent(&self, reference: &Reference) -> Verdict {
        let (view, name) = (self.view, &*reference.text);
        if let Some(subagent) = self.entity_called(reference) {
            return Verdict::Found(Target::Entity(subagent));
        }

        let plugin = reference.qualifier.as_deref().and_then(|prefix| prefix.split(':').next());
        match plugin {
            Some(plugin) if !view.has_plugin(plugin) => return Verdict::Unknown(Doubt::OtherPlugin),
            None if is_built_in_subagent(name) => return Verdict::Unknown(Doubt::BuiltIn),
            _ if view.settings().external.iter().any(|it| it == name) => {
                return Verdict::Unknown(Doubt::External);
            }
            _ => {}
        }

        let unprefixed = self.entity_called(&reference.clone().qualified(None));
        if let Some(other) = unprefixed.filter(|&id| view.plugins_of(id).next().is_some()) {
            return Verdict::Missing(Evidence::OtherPlugin(other));
        }

        // People call a subagent by its file's name, and a skill an agent. Only a host insists.
        let is_call = is_a_call(reference.form);
        if view.entities().may_have(name) {
            let is_its_file = |it: &&Entity| {
                it.kind == EntityKind::Subagent
                    && view.path(it.id).file_name().strip_suffix(".md") == Some(name)
            };
            let by_file = is_call.then(|| self.all_entities().iter().find(is_its_file)).flatten();
            return match by_file.filter(|it| normalize(view.entities().word(it.id)) != normalize(name)) {
                Some(subagent) => Verdict::Missing(Evidence::NearEntity(subagent.id)),
                None => Verdict::Found(Target::Other),
            };
        }

        match self.skill_called(name) {
            Some(skill) if is_call => Verdict::Missing(Evidence::OnlyASkill(skill)),
            Some(_) => Verdict::Unknown(Doubt::OnlyAWord),
            None => Verdict::Missing(Evidence::Form),
        }
    }

    /// The verdicts on all the names that a file writes as subagents'.
    pub(super) fn follow_subagents<'r>(&self, list: &[&'r Reference]) -> Vec<Followed<'r>> {
        let mut all: Vec<Followed> =
            list.iter().map(|it| Followed::new(it, self.look_up_subagent(it))).collect();
        let has_neighbours = all.iter().any(|it| it.entity().is_some());

        for Followed { reference, verdict } in &mut all {
            if *verdict == Verdict::Missing(Evidence::Form) {
                *verdict = self.weigh_subagent(reference, has_neighbours);
            }
            let Verdict::Missing(evidence) = &*verdict else { continue };

            let is_sure = matches!(evidence, Evidence::NearEntity(_) | Evidence::OnlyASkill(_));
            match self.excuse(reference).filter(|_| reference.form != Form::Fork) {
                Some(excuse) if !(excuse.is_vague && is_sure) => *verdict = Verdict::Excused(excuse),
                _ if self.text().is_none() => *verdict = Verdict::Unknown(Doubt::Changing),
                _ => {}
            }
        }
        all
    }

    /// Users have subagents of their own, so an absent one takes evidence.
    fn weigh_subagent(&self, reference: &Reference, has_neighbours: bool) -> Verdict {
        let (name, is_call) = (&*reference.text, is_a_call(reference.form));
        if !is_call && !name.contains('-') && reference.qualifier.is_none() {
            return Verdict::Unknown(Doubt::OnlyAWord);
        }

        // In a sentence, "the read-only agent" only describes one.
        let is_set_off = || self.text().is_some_and(|text| text[reference.span.end()..].starts_with('`'));
        let is_delegated =
            || reference.form == Form::Delegated && is_set_off() && !self.may_be_a_program(reference);
        let is_home = |it: &Entity| it.kind == EntityKind::Subagent && self.is_at_home_with(it);

        Verdict::Missing(match self.entity_misspelt_as(reference) {
            Some(near) if normalize(self.view.entities().word(near)) == normalize(name) => {
                return Verdict::Found(Target::Other);
            }
            Some(near) => Evidence::NearEntity(near),
            None if reference.qualifier.is_some() => Evidence::Form,
            None if self.teaches_subagents() => return Verdict::Unknown(Doubt::TeachesSkills),
            None if (is_call || is_delegated()) && self.is_placed_at_home(name) => {
                return Verdict::Unknown(Doubt::Installed);
            }
            None if has_neighbours && (is_call || is_delegated()) => Evidence::Neighbours,
            None if !is_call => return Verdict::Unknown(Doubt::OnlyAWord),
            None if self.all_entities().iter().any(is_home) => Evidence::OwnSubagents,
            None => return Verdict::Unknown(Doubt::Installed),
        })
    }

    /// Whether this file, a manual above it or a subagent beside it says that the user has this one at home.
    fn is_placed_at_home(&self, name: &str) -> bool {
        let (view, place) = (self.view, format!("~/.claude/agents/{name}"));
        let manuals = self.file.parent().ancestors().flat_map(|folder| MANUALS.map(|it| folder.child(it)));
        let kin = self
            .all_entities()
            .iter()
            .filter(|it| it.kind == EntityKind::Subagent && self.is_at_home_with(it));
        let kin = kin.take(MAX_NAMESAKES).map(|it| view.path(it.id).to_owned());

        let mut texts =
            [self.file.to_owned()].into_iter().chain(manuals).chain(kin).filter_map(|it| view.text(&it));
        texts.any(|text| {
            text.split(&place)
                .skip(1)
                .any(|rest| !rest.starts_with(|c: char| c == '-' || c.is_alphanumeric()))
        })
    }

    /// Services are called agents too: "start the `log-shipper` agent", "the `ssh-agent` agent".
    fn may_be_a_program(&self, reference: &Reference) -> bool {
        self.text().is_some_and(|text| {
            let (before, after) = (&text[..reference.span.start()], &text[reference.span.end()..]);
            let line = before.rsplit('\n').next().unwrap_or(before);

            after.starts_with("` agent")
                && (reference.text.ends_with("-agent")
                    || pattern!(r"(?i-u)\bstart (?:the |an? )?`$").is_match(line))
        })
    }

    /// Whether the folder that a hook in the frontmatter starts from is in this tree. A skill that is published
    /// runs in somebody else's project.
    pub(super) fn hook_runs_here(&self, script: &Reference) -> bool {
        let mut above = self.file.parent().ancestors();
        match script.qualifier {
            Some(_) => above.any(|folder| self.view.is_plugin(folder)),
            None => above
                .any(|folder| folder.file_name() == ".claude" && folder.parent().as_str() != folders::HOME),
        }
    }

    /// A page on how to write or call subagents makes up their names.
    fn teaches_subagents(&self) -> bool {
        let names = [self.owner().map_or("", |skill| self.view.label(skill)), self.file.file_name()];
        let mut words = names.iter().flat_map(|name| name.split(['-', '_', '.']));
        words.any(|word| ["agent", "subagent", "skill", "plugin"].contains(&word.trim_end_matches('s')))
    }

    /// Whether this file belongs to the same project or plugin.
    fn is_at_home_with(&self, entity: &Entity) -> bool {
        let plugin = self.file.parent().ancestors().find(|folder| self.view.is_plugin(folder));
        plugin.map_or(self.file.is_within(entity.owner), |folder| folder == entity.owner)
    }

    fn all_entities(&self) -> &[Entity<'a>] {
        let entities = self.view.entities();
        self.entities.get_or_init(|| entities.each().take(MAX_COMPARED).collect())
    }
}

/// Whether the host itself looks the name up.
fn is_a_call(form: Form) -> bool {
    matches!(form, Form::Dispatch | Form::Fork)
}

fn fits(entity: &Entity, form: Form) -> bool {
    match form {
        _ if form.is_for_a_subagent() => entity.kind == EntityKind::Subagent,
        Form::Call
        | Form::Dollar
        | Form::OwnPrompt
        | Form::Preload
        | Form::Told
        | Form::Slash
        | Form::Described => entity.kind == EntityKind::Command,
        _ => true,
    }
}
