//! What a name stands for, and whether it was meant as one of this tree's skills at all.

use rustc_hash::FxHashSet;

use super::{Doubt, Evidence, Followed, Referrer, Target, Verdict};
use crate::disk::Presence;
use crate::facts::references::{Form, Reference, References, sources};
use crate::index::link::{Lookup, is_built_in};
use crate::index::{FileId, catalog};

/// How many skills it takes to show that a list with no title is one of skills.
const LEAST_SKILLS: usize = 3;
/// How many of a catalog's skills are compared with its index.
const MAX_INDEXED: usize = 200;

/// How the names of one list fare.
#[derive(Default)]
struct Tally {
    skills: usize,
    /// Skills, and whatever else this tree has.
    ours: usize,
    /// The same, each counted once and without the file's own skill.
    distinct: usize,
    /// Those that nothing excuses.
    absent: usize,
}

impl Referrer<'_, '_> {
    pub(super) fn follow_names<'r>(&self, references: &'r References) -> Vec<Followed<'r>> {
        let names: Vec<&Reference> = references.names().collect();
        names.chunk_by(|a, b| a.list == b.list).flat_map(|list| self.follow_list(list)).collect()
    }

    /// A list is taken to be of this tree's skills only if enough of it resolves.
    fn follow_list<'r>(&self, list: &[&'r Reference]) -> Vec<Followed<'r>> {
        if list[0].form.is_for_a_subagent() {
            return self.follow_subagents(list);
        }

        // Most untitled lists are of other things, which one look at each name shows.
        let may_be_a_skill =
            |it: &&&Reference| it.qualifier.is_some() || self.view.named(&it.text).next().is_some();
        if list[0].form == Form::Item && list.iter().filter(may_be_a_skill).count() < LEAST_SKILLS {
            return list.iter().map(|name| Followed::new(name, Verdict::Unknown(Doubt::OtherList))).collect();
        }

        let mut all: Vec<Followed> =
            list.iter().map(|name| Followed::new(name, self.follow_name(name))).collect();
        let tally = Tally::of(&all, self.owner());

        for Followed { reference, verdict } in &mut all {
            match verdict {
                Verdict::Found(target) if !self.is_meant(reference, target, &tally) => {
                    *verdict = Verdict::Unknown(Doubt::OtherList)
                }
                Verdict::Missing(Evidence::Form) => *verdict = self.by_its_list(reference, list, &tally),
                _ => {}
            }

            // What an untitled list names is too often something else to ask git about.
            if reference.form != Form::Item && !matches!(verdict, Verdict::Found(_)) {
                *verdict = self.with_history(reference, verdict.clone());
            }
        }
        all
    }

    /// The verdict on a name by itself. [`Evidence::Form`] leaves the last word to its list.
    fn follow_name(&self, reference: &Reference) -> Verdict {
        let evidence = match self.look_up(reference) {
            Verdict::Missing(Evidence::Form) => self.slip(reference).unwrap_or(Evidence::Form),
            Verdict::Missing(evidence) => evidence,
            verdict => return verdict,
        };

        // Most loose names are ordinary words, and not worth reading the text for.
        if evidence == Evidence::Form && (reference.form > Form::Told || is_a_plain_word(reference)) {
            return Verdict::Unknown(Doubt::OnlyAWord);
        }

        match self.excuse(reference) {
            Some(excuse) if !excuse.is_vague || evidence == Evidence::Form => Verdict::Excused(excuse),
            _ if self.text().is_none() => Verdict::Unknown(Doubt::Changing),
            _ => Verdict::Missing(evidence),
        }
    }

    fn slip(&self, reference: &Reference) -> Option<Evidence> {
        if reference.form == Form::Item || is_a_plain_word(reference) {
            return None;
        }

        let skill = self.skill_misspelt_as(&reference.text).map(Evidence::NearName);
        skill.or_else(|| self.entity_misspelt_as(reference).map(Evidence::NearEntity))
    }

    fn is_meant(&self, reference: &Reference, target: &Target, tally: &Tally) -> bool {
        match reference.form {
            Form::Item => tally.skills >= LEAST_SKILLS && tally.ours >= tally.absent,
            // No skill depends on itself, so this is the package that it is named after.
            Form::Related => self.indexed.is_none_or(|(id, _)| *target != Target::Skill(id)),
            _ => true,
        }
    }

    fn by_its_list(&self, reference: &Reference, list: &[&Reference], tally: &Tally) -> Verdict {
        let (name, &Tally { skills, ours, absent, .. }) = (&*reference.text, tally);
        let is_distinct = name.contains('-');

        let has_neighbours = match reference.form {
            Form::Call | Form::OwnPrompt => return Verdict::Missing(Evidence::Form),
            // Only a plugin of this tree gets this far.
            Form::Preload if reference.qualifier.is_some() => return Verdict::Missing(Evidence::Form),
            // A plugin's tools and settings have the same prefix as its skills.
            Form::Prefixed if !name.contains('_') && (ours > 0 || is_distinct) => {
                return Verdict::Missing(Evidence::Form);
            }
            Form::Prefixed => return Verdict::Unknown(Doubt::OnlyAWord),
            Form::Told if tally.distinct >= 2 * absent => true,
            Form::Told => return Verdict::Unknown(Doubt::OnlyAWord),
            Form::Item => skills >= LEAST_SKILLS && ours >= 3 * absent && is_distinct,
            Form::Related => ours > absent && is_distinct,
            _ => ours >= absent || (skills > 0 && is_distinct && self.is_of_the_family(name, list)),
        };

        match has_neighbours {
            true => Verdict::Missing(Evidence::Neighbours),
            false if reference.form == Form::TitledItem && self.is_a_stale_index(list, tally) => {
                Verdict::Missing(Evidence::StaleIndex)
            }
            false => Verdict::Unknown(Doubt::OtherList),
        }
    }

    /// Whether a name starts with the same word as a skill in its list.
    fn is_of_the_family(&self, name: &str, list: &[&Reference]) -> bool {
        let family = name.split_inclusive('-').next().unwrap_or(name);
        list.iter()
            .take(MAX_INDEXED)
            .any(|other| other.text.starts_with(family) && self.skill_called(&other.text).is_some())
    }

    /// After a mass rename, a catalog's own list names what is gone, and leaves out what took its place.
    fn is_a_stale_index(&self, list: &[&Reference], tally: &Tally) -> bool {
        if !sources::is_index(self.file) || self.owner().is_some() {
            return false;
        }

        let folder = self.file.parent();
        let members = self.view.members(folder).chain(self.view.members(&folder.child("skills")));
        let labels = members.take(MAX_INDEXED).map(|skill| self.view.label(skill));
        let left_out: Vec<&str> = labels.filter(|label| list.iter().all(|it| *it.text != **label)).collect();

        let has_successor = |name: &&&Reference| {
            let mut stems = name.text.split('-').filter_map(|word| word.get(..5));
            name.text.contains('-') && stems.any(|stem| left_out.iter().any(|label| label.contains(stem)))
        };
        let renamed = list.iter().take(MAX_INDEXED).filter(has_successor).count();
        2 * left_out.len() >= tally.absent && (tally.skills > 0 || 2 * renamed > tally.absent)
    }

    /// The skill that the file means by a name: the one of its own catalog, else the nearest.
    pub fn skill_called(&self, name: &str) -> Option<FileId> {
        let (view, folder) = (self.view, self.file.parent());
        let mut all = view.named(name);
        let first = all.next()?;
        if all.next().is_none() {
            return Some(first);
        }

        let own = view.named_in(catalog::around(folder), name).next();
        own.or_else(|| Lookup::new(view, folder).by_name(name, None).skills().first().copied())
    }

    /// What the tree has under a name, whatever its list and its wording.
    pub(super) fn look_up(&self, reference: &Reference) -> Verdict {
        if reference.form.is_for_a_subagent() {
            return self.look_up_subagent(reference);
        }

        let (view, name) = (self.view, &*reference.text);
        let entity = self.entity_called(reference).map(|id| Verdict::Found(Target::Entity(id)));
        let skill = match reference.qualifier.as_deref() {
            Some(plugin) => match self.in_plugin(plugin, name) {
                // A skill hides a command only in its own plugin.
                Some(Verdict::Found(Target::Skill(skill)))
                    if view.plugins_of(skill).any(|own| own == plugin) =>
                {
                    return Verdict::Found(Target::Skill(skill));
                }
                Some(verdict) => return entity.unwrap_or(verdict),
                None => None,
            },
            None => self.skill_called(name),
        };

        let is_other = || view.entities().may_have(name) || view.has_plugin(name);
        let is_external = || view.settings().external.iter().any(|external| external == name);

        match skill.map(|skill| (skill, self.live_namesake(skill, name))) {
            Some((_, Some(live))) => Verdict::Found(Target::Skill(live)),
            _ if entity.is_some() || is_other() => entity.unwrap_or(Verdict::Found(Target::Other)),
            _ if is_external() => Verdict::Unknown(Doubt::External),
            _ if is_built_in(name) => Verdict::Unknown(Doubt::BuiltIn),
            Some((archived, None)) if !is_a_plain_word(reference) => {
                Verdict::Missing(Evidence::Archived(archived))
            }
            _ if self.is_a_folder_of_skills(reference) => Verdict::Found(Target::Other),
            _ => Verdict::Missing(Evidence::Form),
        }
    }

    /// The skill, or another of its name, unless all are archived. The archive's own files may name each other.
    fn live_namesake(&self, skill: FileId, name: &str) -> Option<FileId> {
        let is_live = |&id: &FileId| !self.view.is_archived(id);
        let live = [skill].into_iter().chain(self.view.named(name).take(8)).find(is_live);
        live.or_else(|| (!self.is_checked()).then_some(skill))
    }

    /// `None` if the plugin is here, and no skill has the name.
    fn in_plugin(&self, plugin: &str, name: &str) -> Option<Verdict> {
        let view = self.view;
        if let Some(skill) = self.skill_called(&format!("{plugin}:{name}")) {
            return Some(Verdict::Found(Target::Skill(skill)));
        }
        if !view.has_plugin(plugin) {
            return Some(Verdict::Unknown(Doubt::OtherPlugin));
        }

        let first = *Lookup::new(view, self.file.parent()).by_name(name, Some(plugin)).skills().first()?;
        let is_shipped = |&skill: &FileId| view.plugins_of(skill).any(|own| own == plugin);
        let is_anothers = view.plugins_of(first).next().is_some() && !view.has_prompt_file(name);

        Some(match [first].into_iter().chain(view.named(name).take(64)).find(is_shipped) {
            None if is_anothers => Verdict::Missing(Evidence::OtherPlugin(first)),
            shipped => Verdict::Found(Target::Skill(shipped.unwrap_or(first))),
        })
    }

    /// Loose names, and lists with no title, are mostly of other things and not worth a look at the disk.
    fn is_a_folder_of_skills(&self, reference: &Reference) -> bool {
        let catalog = catalog::around(self.file.parent());
        reference.form != Form::Item
            && reference.form.is_firm()
            && !catalog.is_empty()
            && self.view.probe(&catalog.child(&reference.text)) != Presence::Absent
    }
}

/// In prose, a name with no hyphen may well be an address or an ordinary word.
fn is_a_plain_word(reference: &Reference) -> bool {
    reference.form >= Form::Told && !reference.text.contains('-')
}

impl Tally {
    fn of(list: &[Followed], own: Option<FileId>) -> Tally {
        let is_another = |name: &&Followed| match name.verdict {
            Verdict::Found(Target::Skill(skill)) => Some(skill) != own,
            ref verdict => matches!(verdict, Verdict::Found(_)),
        };
        let others: FxHashSet<&str> =
            list.iter().filter(is_another).map(|name| &*name.reference.text).collect();

        let mut tally = Tally { distinct: others.len(), ..Tally::default() };
        for name in list {
            tally.skills += usize::from(matches!(name.verdict, Verdict::Found(Target::Skill(_))));
            tally.ours += usize::from(matches!(name.verdict, Verdict::Found(_)));
            tally.absent += usize::from(name.is_missing());
        }
        tally
    }
}
