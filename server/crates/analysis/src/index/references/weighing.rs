//! Whether a path that leads nowhere was meant to lead somewhere: the evidence in the tree, against the wording.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;

use super::{Doubt, Evidence, Followed, Location, Referrer, Target, Verdict};
use crate::cues;
use crate::disk::Presence;
use crate::facts::references::wording::{Excuse, Ground};
use crate::facts::references::{Form, Reference, References};
use syntax::text::pattern;

/// How many of a page's links show whether it was written for this tree.
const SAMPLED_LINKS: usize = 40;

/// A file's paths, each with where it leads, once that has been asked.
type Located<'r> = [(&'r Reference, OnceCell<Location>)];

impl Referrer<'_, '_> {
    pub(super) fn follow_paths<'r>(&self, references: &'r References) -> Vec<Followed<'r>> {
        self.follow_some_paths(references, |_| true)
    }

    /// `is_wanted` must treat all mentions of one path alike.
    pub(super) fn follow_some_paths<'r>(
        &self,
        references: &'r References,
        is_wanted: impl Fn(&Reference) -> bool,
    ) -> Vec<Followed<'r>> {
        let all: Vec<_> = references.paths().map(|reference| (reference, OnceCell::new())).collect();
        let wanted = all.iter().filter(|(reference, _)| is_wanted(reference));
        let wanted: Vec<_> = wanted.map(|path| (path.0, self.location(path))).collect();

        let is_absent = |location: &Location| matches!(location, Location::Absent | Location::OtherCase(_));
        let excuses: Vec<_> = wanted
            .iter()
            .map(|(reference, location)| is_absent(location).then(|| self.excuse(reference))?)
            .collect();

        // What the skill makes or tests for is not there until the skill is used, on whichever line it is read.
        let is_made =
            |excuse: &Excuse| !excuse.is_vague && matches!(excuse.ground, Ground::Written | Ground::Tested);
        let made = wanted.iter().zip(&excuses).filter(|(_, excuse)| excuse.as_ref().is_some_and(is_made));
        let made: FxHashSet<&str> = made.map(|((reference, _), _)| reference.plain()).collect();

        let follow = |((reference, location), excuse): (&(&'r Reference, &Location), Option<Excuse>)| {
            let verdict = match ((*location).clone(), excuse) {
                (Location::At { base, file }, _) => Verdict::Found(Target::Path { base, file }),
                (Location::Unknown(doubt), _) => Verdict::Unknown(doubt),
                (_, Some(excuse)) if !excuse.is_vague => Verdict::Excused(excuse),
                (Location::OtherCase(file), _) => Verdict::Missing(Evidence::OtherCase(file)),
                _ if self.text().is_none() => Verdict::Unknown(Doubt::Changing),
                _ => self.weigh(reference, excuse, made.contains(reference.plain()), &all),
            };
            Followed::new(reference, self.with_history(reference, verdict))
        };
        wanted.iter().zip(excuses).map(follow).collect()
    }

    fn location<'p>(&self, (reference, location): &'p (&Reference, OnceCell<Location>)) -> &'p Location {
        location.get_or_init(|| self.locate(reference))
    }

    fn weigh(&self, reference: &Reference, excuse: Option<Excuse>, is_made: bool, all: &Located) -> Verdict {
        if reference.form == Form::Entry {
            return Verdict::Missing(Evidence::Form);
        }
        if is_built(reference) {
            return Verdict::Unknown(Doubt::Built);
        }

        if matches!(reference.form, Form::Part | Form::Hook) {
            return if self.is_put_in_by_a_build(reference) {
                Verdict::Unknown(Doubt::Built)
            } else {
                Verdict::Missing(Evidence::Form)
            };
        }

        let near = self.near_file(reference).map(Evidence::NearFile);
        if is_made && (near.is_none() || reference.form != Form::Link) {
            return Verdict::Unknown(Doubt::MadeInUse);
        }
        if reference.form != Form::Link && self.teaches_skills() {
            return Verdict::Unknown(Doubt::TeachesSkills);
        }

        let is_shown = excuse.is_some_and(|excuse| excuse.ground == Ground::Shown);
        let has_neighbours = || !is_shown && self.has_sound_neighbours(reference, all);
        match (near.or_else(|| has_neighbours().then_some(Evidence::Neighbours)), excuse) {
            (Some(evidence), _) => Verdict::Missing(evidence),
            (None, Some(excuse)) => Verdict::Excused(excuse),
            (None, None) => {
                self.doubt_of_form(reference, all).map_or(Verdict::Missing(Evidence::Form), Verdict::Unknown)
            }
        }
    }

    /// No marketplace here installs the plugin from its folder, and the repository keeps that file for all its plugins.
    fn is_put_in_by_a_build(&self, reference: &Reference) -> bool {
        let view = self.view;
        let plugin = self.file.ancestors().find(|folder| view.is_plugin(folder));

        plugin.is_some_and(|folder| {
            let mut above = folder.ancestors().skip(1).filter_map(|base| base.join(&reference.text));
            view.manifests_of(folder).all(|manifest| view.path(manifest).file_name() != "marketplace.json")
                && above.any(|file| view.probe(&file) == Presence::File)
        })
    }

    /// Whether another path in its list starts from the same folder, and leads into the same skill or catalog.
    fn has_sound_neighbours(&self, reference: &Reference, all: &Located) -> bool {
        let Some(list) = self.wording().map(|wording| wording.list_around(reference.span)) else {
            return false;
        };
        let (top, base) = (top_folder(reference), self.bases_of(reference).first().copied());

        let from = all.partition_point(|(other, _)| other.span.start() < list.start());
        let mut listed = all[from..].iter().take_while(|(other, _)| other.span.start() < list.end());
        listed.any(|path @ (other, _)| {
            matches!(self.location(path), Location::At { base: from, .. } if Some(&**from) == base)
                && other.form == reference.form
                && top_folder(other) == top
        })
    }

    /// Why, with no other evidence, such a path is too often something else.
    fn doubt_of_form(&self, reference: &Reference, all: &Located) -> Option<Doubt> {
        let (view, owner) = (self.view, self.owner());
        let has_folder =
            |name: &str| owner.is_some_and(|skill| view.exists(&view.path(skill).parent().child(name)));
        let is_a_siblings = || self.sibling_with(reference).is_some();

        let is_meant = match reference.form {
            // A skill that writes guides shows where their pictures go.
            Form::Link if is_a_picture(reference) => {
                top_folder(reference).is_none_or(|top| top == "assets" || has_folder(top))
            }
            Form::Link | Form::Variable if self.is_skill() => true,
            Form::References | Form::Scripts if self.is_skill() && is_a_siblings() => true,
            Form::Link if owner.is_some() && reference.skill_name().is_none() => {
                // A page may show what the agent is to write, with links into folders of the user's project.
                let is_ours = top_folder(reference).is_none_or(|top| {
                    top == ".." || has_folder(top) || view.exists(&self.file.parent().child(top))
                });
                if is_ours && !self.most_links_lead_somewhere(all) {
                    return Some(Doubt::CopiedPage);
                }
                is_ours
            }
            Form::References => (self.is_skill() || has_folder("references")) && !is_a_siblings(),
            Form::Scripts => self.is_skill() && has_folder("scripts"),
            Form::Assets => false,
            _ => true,
        };
        (!is_meant).then_some(Doubt::Project)
    }

    /// A page that was copied from some product's manual brings along links that were never meant to work here.
    fn most_links_lead_somewhere(&self, all: &Located) -> bool {
        let links = all.iter().filter(|(link, _)| link.form == Form::Link).take(SAMPLED_LINKS);
        let (absent, others): (Vec<_>, Vec<_>) =
            links.partition(|path| *self.location(path) == Location::Absent);
        absent.len() <= others.len()
    }

    /// Such a skill is full of paths that are only illustrations.
    fn teaches_skills(&self) -> bool {
        let owner = self.owner().and_then(|skill| self.view.skill(skill));
        let names = [owner.map_or("", |(document, _)| &document.folder_name), self.file.file_name()];
        let mut words = names.iter().flat_map(|name| name.split(['-', '_']));

        words.any(|word| word.starts_with("skill") && word != "skill.md")
            || owner
                .is_some_and(|(_, skill)| cues::descriptions::TEACHES_SKILLS.is_match(skill.description()))
    }
}

fn top_folder(reference: &Reference) -> Option<&str> {
    reference.plain().split_once('/').map(|(top, _)| top)
}

fn is_a_picture(reference: &Reference) -> bool {
    [".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp"].iter().any(|ending| reference.text.ends_with(ending))
}

fn is_built(reference: &Reference) -> bool {
    pattern!(r"^(?:outputs?|out|build|te?mp|reports?)/|(?:^|/)(?:dist|node_modules|\.?venv)/|^scripts/(?:build|out)/")
        .is_match(reference.plain())
        || (reference.form == Form::Hook && pattern!(r"(?:^|/)(?:vendor|target|[._]?build|out|obj|\.tox|\.bin)/").is_match(reference.plain()))
}
