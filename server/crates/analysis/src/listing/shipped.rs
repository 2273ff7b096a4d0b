//! A plugin of the workspace as its users will get it, and whether a host would install it.

use std::path::{Path, PathBuf};

use super::machine::Machine;
use super::obstacle::{Obstacle, Spot, Stage};
use super::skill_file::line_number;
use super::survey::Survey;
use crate::facts::references::manifests;
use syntax::parse::yaml;
use syntax::text::WorkspacePath;

#[derive(Clone, Debug)]
pub struct Shipped {
    pub name: String,
    pub folder: PathBuf,
    pub manifest: Option<PathBuf>,
    pub marketplace: Option<PathBuf>,
}

impl Shipped {
    /// Each file that the host reads to install it, with what it would refuse there.
    pub fn links(&self, machine: &Machine) -> Vec<(Stage, &Path, Option<Obstacle>)> {
        let files = [(Stage::Marketplace, &self.marketplace), (Stage::Manifest, &self.manifest)];
        let files = files.into_iter().filter_map(|(stage, file)| Some((stage, file.as_deref()?)));
        files.map(|(stage, file)| (stage, file, refusal(machine, stage, file, &self.name))).collect()
    }

    /// Stops the entries from `first` on, if the host would not install it.
    pub(super) fn admit(&self, survey: &mut Survey, first: usize) {
        if let Some(stop) = self.links(survey.machine).into_iter().find_map(|(_, _, stop)| stop) {
            let entities = survey.entities.iter_mut().filter(|entry| {
                entry.origin == super::Origin::Plugin
                    && entry.file.as_ref().is_some_and(|file| file.starts_with(&self.folder))
            });
            survey.entries[first..]
                .iter_mut()
                .chain(entities)
                .for_each(|entry| entry.stop = Some(stop.clone()));
        }
    }
}

fn refusal(machine: &Machine, stage: Stage, file: &Path, name: &str) -> Option<Obstacle> {
    let (text, _) = machine.files.read_text(file).ok()?;
    let stop = |offset: usize, reason: &str, fix: &str| {
        Obstacle::new(stage, reason, fix).at(Spot { file: file.into(), line: line_number(&text, offset) })
    };

    let root = match yaml::parse_json(&text) {
        Ok(root) => root,
        Err(error) => {
            let reason = format!("`{}` is not JSON ({}).", machine.show(file), error.cause);
            return Some(stop(error.offset, &reason, "Correct the syntax."));
        }
    };

    let home =
        file.ancestors().nth(if file.ends_with(".agents/plugins/marketplace.json") { 3 } else { 2 })?;
    let (manifest, _) = manifests::read(&WorkspacePath::from_root(home, file)?, &text, &root);
    let offer = manifest.plugins.iter().find(|plugin| *plugin.name == *name);

    let mut fatal = manifest.flaws.iter().filter(|flaw| flaw.is_fatal);
    if let Some(flaw) = fatal.find(|flaw| flaw.entry.is_none() || flaw.entry == offer.map(|it| it.span)) {
        let (reason, fix) = flaw.message.rsplit_once(". ")?;
        return Some(stop(flaw.span.start(), &format!("{reason}."), fix));
    }

    let offer = offer.filter(|offer| !machine.files.is_folder(&home.join(&*offer.folder)))?;
    let reason = "The folder that the marketplace gives as its plugin's `source` does not exist.";
    Some(stop(offer.source.as_ref()?.0.start(), reason, "Correct the path."))
}
