//! Where a path leads.

use crate::disk::Presence;
use crate::facts::references::{Form, PathReference};
use crate::index::document::Document;
use crate::index::key::Topic;
use crate::index::{FileId, View, catalog};
use syntax::text::{WorkspacePath, WorkspacePathBuf, path};

/// How many files are searched for a name in another letter case.
const MAX_SEARCHED: usize = 400;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PathTarget {
    /// With the folder that the path is written from.
    Found {
        base: WorkspacePathBuf,
        file: WorkspacePathBuf,
    },
    /// Only this file is there, which differs in the case of its letters.
    OtherCase(WorkspacePathBuf),
    Missing,
    /// It may be on the machine where the agent runs, or it is no file of a skill at all.
    Unknown,
}

impl<'a> View<'a> {
    pub fn follow_path(&self, id: FileId, reference: &PathReference) -> PathTarget {
        let Some(document) = self.document(id) else { return PathTarget::Unknown };
        let (written, folder) = (&*reference.path, document.folder());

        let target = match reference.form {
            Form::Catalog => self.through_a_catalog(id, written),
            Form::Installed => self.as_installed(id, written),
            Form::Entry => self.look_from(self.bases_of(id, reference), written),
            Form::Bare => match self.look_from(self.bases_of(id, reference), written) {
                PathTarget::OtherCase(_) if document.skill().is_none() => PathTarget::Unknown,
                PathTarget::Missing => PathTarget::Unknown,
                target => target,
            },
            _ if document.skill().is_some() => self.beside_any_copy(id, written),
            _ if self.owner(id).is_some() => self.look_from(self.bases_of(id, reference), written),
            // Any other page has its own business too.
            Form::Link | Form::Sibling if leads_into_a_catalog(folder, written) => {
                self.look_from(self.bases_of(id, reference), written)
            }
            _ => PathTarget::Unknown,
        };

        let is_private = || {
            self.bases_of(id, reference)
                .iter()
                .filter_map(|base| base.join(written))
                .take(2)
                .any(|file| self.is_ignored(&file))
                && !self.has_ignore_rule(&document.path)
        };
        if target == PathTarget::Missing && is_private() { PathTarget::Unknown } else { target }
    }

    /// The folders that a path may be written from, the likeliest first.
    pub fn bases_of(&self, id: FileId, reference: &PathReference) -> Vec<&'a WorkspacePath> {
        let Some(document) = self.document(id) else { return Vec::new() };
        let (folder, own) = (document.folder(), self.owner(id).map(|skill| self.path(skill).parent()));

        match reference.form {
            // The agent opens such a link from the page that has it, wherever else it might fit.
            Form::Link if reference.path.starts_with("..") => {
                [Some(folder), document.real_inside().map(WorkspacePath::parent)]
                    .into_iter()
                    .flatten()
                    .collect()
            }
            Form::Link => folder.ancestors().collect(),
            Form::Bare | Form::Sibling => own.into_iter().chain([folder]).collect(),
            Form::Entry => plugin_folder(document, reference).into_iter().chain([folder.parent()]).collect(),
            Form::Catalog => self
                .holder_of_catalog(folder, &reference.path)
                .into_iter()
                .chain(folder.ancestors())
                .collect(),
            Form::Installed => {
                let named = self
                    .skill_called(id, reference.skill_name().unwrap_or(""))
                    .map(|skill| self.path(skill).parent());
                named.or(own).map(WorkspacePath::parent).into_iter().collect()
            }
            _ => own.into_iter().chain(folder.ancestors()).collect(),
        }
    }

    /// For `steep/scripts/x`, as it would stand below a host's skills folder once `steep` is installed.
    pub fn as_installed(&self, id: FileId, below: &str) -> PathTarget {
        // A pack or a category may come first.
        let mut tails = std::iter::once(below).chain(below.split_once('/').map(|(_, tail)| tail));
        let named = tails.find_map(|tail| {
            let (name, rest) = tail.split_once('/').unwrap_or((tail, ""));
            let is_plausible = |&skill: &FileId| {
                tail.len() == below.len()
                    || self.exists(&self.path(skill).parent().child(rest.trim_end_matches('/')))
            };
            Some((self.skill_called(id, name).filter(is_plausible)?, name, rest))
        });

        let Some((skill, name, rest)) = named else {
            // A skill's own script under some other name is a name that it used to have.
            let rest = below.split_once('/').map_or("", |(_, rest)| rest);
            let is_own = |skill| {
                rest.contains('/') && is_authored(rest) && self.exists(&self.path(skill).parent().child(rest))
            };
            return if self.owner(id).is_some_and(is_own) {
                PathTarget::Missing
            } else {
                PathTarget::Unknown
            };
        };

        let folders = self.named(name).take(8).chain([skill]).map(|skill| self.path(skill).parent());
        match self.look_from(std::iter::once(self.path(skill).parent()).chain(folders), rest) {
            PathTarget::Found { base, file } => PathTarget::Found { base: base.parent().into(), file },
            PathTarget::Missing if !is_authored(rest) => PathTarget::Unknown,
            target => target,
        }
    }

    fn through_a_catalog(&self, id: FileId, written: &str) -> PathTarget {
        let folder = self.path(id).parent();
        let target = self.look_from(folder.ancestors(), written);
        let Some((prefix, below)) = split_at_catalog(written).filter(|_| target == PathTarget::Missing)
        else {
            return target;
        };

        let Some(base) = self.holder_of_catalog(folder, written) else {
            // `.claude/skills/steep` is where a project will have it.
            let is_a_hosts = prefix.trim_start_matches("./").matches('/').count() <= 1
                && (prefix.starts_with('.') || prefix == "skills");
            return if is_a_hosts { self.as_installed(id, below) } else { PathTarget::Unknown };
        };

        // A skill of another catalog may well be installed into this one. One of this catalog has moved.
        let installed = self.as_installed(id, below);
        if let PathTarget::Found { file, .. } = &installed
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
            PathTarget::Missing
        } else {
            PathTarget::Unknown
        }
    }

    /// The folder, at or above `folder`, from which a path leads through a catalog that has skills.
    fn holder_of_catalog(&self, folder: &'a WorkspacePath, written: &str) -> Option<&'a WorkspacePath> {
        let (prefix, _) = split_at_catalog(written)?;
        folder
            .ancestors()
            .find(|base| base.join(prefix).is_some_and(|catalog| self.members(&catalog).next().is_some()))
    }

    fn beside_any_copy(&self, id: FileId, written: &str) -> PathTarget {
        let copies = std::iter::once(id).chain(self.copies(id)).filter_map(|copy| self.document(copy));
        let mut verdict = PathTarget::Missing;

        // `None` is a real path outside the root.
        for file in copies.flat_map(|copy| {
            std::iter::once(Some(&*copy.path)).chain(copy.link.as_ref().map(|_| copy.real_inside()))
        }) {
            match file.map_or(PathTarget::Unknown, |file| self.look_from(file.parent().ancestors(), written))
            {
                PathTarget::Missing => {}
                other_case @ PathTarget::OtherCase(_) => verdict = other_case,
                target => return target,
            }
        }
        verdict
    }

    fn look_from(&self, bases: impl IntoIterator<Item = &'a WorkspacePath>, written: &str) -> PathTarget {
        let mut verdict = PathTarget::Missing;

        for (rank, base) in bases.into_iter().enumerate() {
            let Some(file) = base.join(written) else {
                if rank == 0 { return PathTarget::Unknown } else { continue }
            };

            let file = self.as_stored(&file).into_owned();
            let presence = self.probe(&file);
            let is_listed = presence == Presence::Folder || self.index.files.contains(&file);
            match (presence, (!is_listed && rank < 2).then(|| self.in_other_case(base, &file)).flatten()) {
                (_, Some(twin)) => verdict = PathTarget::OtherCase(twin.into()),
                (Presence::File | Presence::Folder, None) => {
                    return PathTarget::Found { base: base.into(), file };
                }
                (Presence::Unknowable, None) => return PathTarget::Unknown,
                (Presence::Absent, None) => {}
            }
        }
        verdict
    }

    fn in_other_case(&self, base: &WorkspacePath, file: &WorkspacePath) -> Option<&'a WorkspacePath> {
        let near = self.skill_around(file).map(|skill| self.path(skill).parent());
        let folder = near.or_else(|| self.skill_in(base).map(|skill| self.path(skill).parent()))?;

        self.read(Topic::Listing, folder);
        self.index
            .files_within(folder)
            .take(MAX_SEARCHED)
            .map(|other| &**other)
            .find(|other| other.eq_ignore_ascii_case(file))
    }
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

fn plugin_folder<'a>(manifest: &'a Document, entry: &PathReference) -> Option<&'a WorkspacePath> {
    let mut plugins = manifest.facts.plugins.iter();
    plugins
        .find(|plugin| plugin.list.is_some_and(|list| list.touches(entry.span)))
        .map(|plugin| &*plugin.folder)
}
