//! Where a path leads.

use super::{Doubt, Referrer};
use crate::disk::{Presence, folders};
use crate::facts::references::{Form, Reference};
use crate::index::document::Document;
use crate::index::key::Topic;
use crate::index::{FileId, catalog};
use syntax::text::{WorkspacePath, WorkspacePathBuf, path};

/// How many files are searched for a name in another letter case.
const MAX_SEARCHED: usize = 400;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Location {
    /// With the folder that the path is written from.
    At {
        base: WorkspacePathBuf,
        file: WorkspacePathBuf,
    },
    /// Only this file is there, which differs in the case of its letters.
    OtherCase(WorkspacePathBuf),
    Absent,
    Unknown(Doubt),
}

impl<'a> Referrer<'_, 'a> {
    /// Where a path leads, whatever its wording.
    pub fn locate(&self, reference: &Reference) -> Location {
        let location = self.look_for(reference, &reference.text);
        if location != Location::Absent {
            return location;
        }

        // A file's own name may hold what looks like an escape.
        if reference.form == Form::Link
            && reference.text.len() < reference.span.range().len()
            && let Some(found @ Location::At { .. }) =
                self.text().map(|text| self.look_for(reference, reference.span.slice(text)))
        {
            return found;
        }

        let bases = self.bases_of(reference);
        let mut likeliest = bases.iter().filter_map(|base| base.join(&reference.text)).take(2);
        let is_private =
            likeliest.any(|file| self.view.is_ignored(&file)) && !self.view.has_ignore_rule(self.file);
        if is_private { Location::Unknown(Doubt::Ignored) } else { Location::Absent }
    }

    fn look_for(&self, reference: &Reference, written: &str) -> Location {
        let from_its_bases = || self.look_from(self.bases_of(reference), written);

        match reference.form {
            Form::Catalog => self.through_a_catalog(written),
            Form::Installed => self.as_installed(written),
            Form::Project => self.in_the_project(written),
            Form::Hook if self.file.parent().parent().as_str() == folders::HOME => {
                Location::Unknown(Doubt::Project)
            }
            Form::Hook if self.is_markdown() && !self.hook_runs_here(reference) => {
                Location::Unknown(Doubt::Project)
            }
            Form::Entry | Form::Part | Form::Hook => from_its_bases(),
            Form::Bare => match from_its_bases() {
                Location::OtherCase(_) if !self.is_skill() => Location::Unknown(Doubt::Project),
                Location::Absent => Location::Unknown(Doubt::Project),
                location => location,
            },
            _ if self.is_skill() => self.beside_any_copy(written, climbs(reference)),
            _ if self.owner().is_some() => from_its_bases(),
            Form::Link | Form::Sibling if leads_into_a_catalog(self.file.parent(), written) => {
                from_its_bases()
            }
            // Any other page has its own business too.
            _ => Location::Unknown(Doubt::Project),
        }
    }

    /// The folders that a path may be written from, the likeliest first.
    pub fn bases_of(&self, reference: &Reference) -> Vec<&'a WorkspacePath> {
        let document = self.indexed.map(|(_, document)| document);
        let (folder, own) = (self.file.parent(), self.owner().map(|skill| self.view.path(skill).parent()));

        match reference.form {
            _ if climbs(reference) => {
                [Some(folder), document.and_then(Document::real_inside).map(WorkspacePath::parent)]
                    .into_iter()
                    .flatten()
                    .collect()
            }
            Form::Link => folder.ancestors().collect(),
            Form::Bare | Form::Sibling => own.into_iter().chain([folder]).collect(),
            Form::Entry => document
                .and_then(|it| plugin_folder(it, reference))
                .into_iter()
                .chain([folder.parent()])
                .collect(),
            Form::Part | Form::Hook => match document.and_then(|it| plugin_folder(it, reference)) {
                Some(plugin) => vec![plugin],
                None if self.view.is_plugin(folder.parent()) && folder.file_name() == "hooks" => {
                    vec![folder.parent()]
                }
                // Nothing says which folder the file will be installed from.
                None => folder.parent().ancestors().chain([folder]).collect(),
            },
            Form::Catalog => self
                .holder_of_catalog(folder, &reference.text)
                .into_iter()
                .chain(folder.ancestors())
                .collect(),
            Form::Installed => {
                let named = self
                    .skill_called(reference.skill_name().unwrap_or(""))
                    .map(|skill| self.view.path(skill).parent());
                named.or(own).map(WorkspacePath::parent).into_iter().collect()
            }
            _ => own.into_iter().chain(folder.ancestors()).collect(),
        }
    }

    /// For `steep/scripts/x`, as it would stand below a host's skills folder once `steep` is installed.
    fn as_installed(&self, below: &str) -> Location {
        // A pack or a category may come first.
        let mut tails = std::iter::once(below).chain(below.split_once('/').map(|(_, tail)| tail));
        let named = tails.find_map(|tail| {
            let (name, rest) = tail.split_once('/').unwrap_or((tail, ""));
            let is_plausible = |&skill: &FileId| {
                tail.len() == below.len()
                    || self.view.path(skill).parent().parent().file_name()
                        == &below[..below.len() - tail.len() - 1]
                    || self.view.exists(&self.view.path(skill).parent().child(rest.trim_end_matches('/')))
            };
            Some((self.skill_called(name).filter(is_plausible)?, name, rest))
        });

        let Some((skill, name, rest)) = named else {
            // A skill's own script under some other name is a name that it used to have.
            let rest = below.split_once('/').map_or("", |(_, rest)| rest);
            let is_own = |skill| {
                rest.contains('/')
                    && is_authored(rest)
                    && self.view.exists(&self.view.path(skill).parent().child(rest))
            };
            return if self.owner().is_some_and(is_own) {
                Location::Absent
            } else {
                Location::Unknown(Doubt::Installed)
            };
        };

        let folders =
            self.view.named(name).take(8).chain([skill]).map(|skill| self.view.path(skill).parent());
        match self.look_from(std::iter::once(self.view.path(skill).parent()).chain(folders), rest) {
            Location::At { base, file } => Location::At { base: base.parent().into(), file },
            Location::Absent if !is_authored(rest) => Location::Unknown(Doubt::Installed),
            target => target,
        }
    }

    fn through_a_catalog(&self, written: &str) -> Location {
        let folder = self.file.parent();
        let target = self.look_from(folder.ancestors(), written);
        let Some((prefix, below)) = split_at_catalog(written).filter(|_| target == Location::Absent) else {
            return target;
        };

        let Some(base) = self.holder_of_catalog(folder, written) else {
            // `.claude/skills/steep` is where a project will have it.
            let is_a_hosts = prefix.trim_start_matches("./").matches('/').count() <= 1
                && (prefix.starts_with('.') || prefix == "skills");
            return if is_a_hosts { self.as_installed(below) } else { Location::Unknown(Doubt::Project) };
        };

        // A skill of another catalog may well be installed into this one. One of this catalog has moved.
        let installed = self.as_installed(below);
        if let Location::At { file, .. } = &installed
            && base.join(prefix).is_some_and(|catalog| !file.is_within(&catalog))
        {
            return installed;
        }

        // "skills/agents/commands" is prose.
        let (name, rest) = below.split_once('/').unwrap_or((below, ""));
        let is_a_folder = !name.contains('.') && name.contains('-') && rest.is_empty();
        // Some installers pour one skill's files straight into a host's folder.
        let is_poured = prefix.starts_with('.')
            && !prefix.starts_with("..")
            && !prefix.starts_with("./")
            && (name.contains('.') || ["references", "scripts"].contains(&name));

        if !is_poured && (is_a_folder || is_authored(below)) {
            Location::Absent
        } else {
            Location::Unknown(Doubt::Installed)
        }
    }

    /// The folder, at or above `folder`, from which a path leads through a catalog that has skills.
    fn holder_of_catalog(&self, folder: &'a WorkspacePath, written: &str) -> Option<&'a WorkspacePath> {
        let (prefix, _) = split_at_catalog(written)?;
        folder.ancestors().find(|base| {
            base.join(prefix).is_some_and(|catalog| self.view.members(&catalog).next().is_some())
        })
    }

    fn beside_any_copy(&self, written: &str, climbs: bool) -> Location {
        let ids =
            self.indexed.into_iter().flat_map(|(id, _)| std::iter::once(id).chain(self.view.copies(id)));
        let copies = ids.filter_map(|copy| self.view.document(copy));
        let mut verdict = Location::Absent;

        for file in copies.flat_map(|copy| {
            std::iter::once(Some(&*copy.path)).chain(copy.link.as_ref().map(|_| copy.real_inside()))
        }) {
            let Some(file) = file else { return Location::Unknown(Doubt::Outside) };
            match self.look_from(file.parent().ancestors().take(if climbs { 1 } else { usize::MAX }), written)
            {
                Location::Absent => {}
                other_case @ Location::OtherCase(_) => verdict = other_case,
                location => return location,
            }
        }
        verdict
    }

    pub(super) fn look_from(
        &self,
        bases: impl IntoIterator<Item = &'a WorkspacePath>,
        written: &str,
    ) -> Location {
        let mut verdict = Location::Absent;

        for (rank, base) in bases.into_iter().enumerate() {
            let Some(file) = base.join(written) else {
                if rank == 0 { return Location::Unknown(Doubt::Outside) } else { continue }
            };

            // Most paths are ASCII, and are spared a copy.
            let file = if file.is_ascii() { file } else { self.view.as_stored(&file).into_owned() };
            let presence = self.view.probe(&file);
            let is_listed = presence == Presence::Folder
                || (presence == Presence::File && self.view.index.is_listed(&file));
            match (presence, (!is_listed && rank < 2).then(|| self.in_other_case(base, &file)).flatten()) {
                (_, Some(twin)) => verdict = Location::OtherCase(twin.into()),
                (Presence::File | Presence::Folder, None) => {
                    return Location::At { base: base.into(), file };
                }
                (Presence::Unknowable, None) => return Location::Unknown(Doubt::Outside),
                (Presence::Absent, None) => {}
            }
        }
        verdict
    }

    fn in_other_case(&self, base: &WorkspacePath, file: &WorkspacePath) -> Option<&'a WorkspacePath> {
        let near = self.view.skill_around(file).map(|skill| self.view.path(skill).parent());
        let folder = near.or_else(|| self.view.skill_in(base).map(|skill| self.view.path(skill).parent()))?;

        self.view.read(Topic::Listing, folder);
        self.view
            .index
            .files_within(folder)
            .take(MAX_SEARCHED)
            .map(|other| &**other)
            .find(|other| other.eq_ignore_ascii_case(file))
    }
}

/// The agent opens such a link from the page that has it, wherever else it might fit.
fn climbs(reference: &Reference) -> bool {
    reference.form == Form::Link && reference.text.starts_with("..")
}

/// `a/skills/x/y` as `a/skills` and `x/y`.
fn split_at_catalog(written: &str) -> Option<(&str, &str)> {
    let start = written
        .match_indices("skills/")
        .map(|(at, _)| at)
        .find(|&at| at == 0 || written[..at].ends_with('/'))?;
    Some((&written[..start + "skills".len()], &written[start + "skills/".len()..]))
}

/// Whether a path is to something that authors write. Data, settings and logs appear when a skill is used.
fn is_authored(written: &str) -> bool {
    let written = written.trim_end_matches('/');
    match path::extension(written) {
        Some(extension) => {
            ["md", "py", "sh", "js", "mjs", "ts"].contains(&extension)
                && !written.contains("node_modules/")
                && !written.contains("dist/")
        }
        None => {
            written.contains('/')
                && ["scripts", "references", "templates", "agents"].contains(&path::file_name(written))
        }
    }
}

fn leads_into_a_catalog(folder: &WorkspacePath, written: &str) -> bool {
    written.ends_with("SKILL.md")
        || folder.join(written).is_some_and(|file| !catalog::around(file.parent()).is_empty())
}

fn plugin_folder<'a>(manifest: &'a Document, entry: &Reference) -> Option<&'a WorkspacePath> {
    let plugin = manifest.facts.plugins().iter().find(|plugin| plugin.span.touches(entry.span))?;
    let source = plugin.source.as_ref().filter(|(span, _)| *span == entry.span);
    Some(source.map_or(&plugin.folder, |(_, base)| base))
}
