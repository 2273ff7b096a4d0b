//! Which skills `add --update` takes, and from where.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::ensure;

use super::choice::Choice;
use super::lock::{self, Lock};
use super::origin::Origin;
use super::source::Offer;
use super::update::home_of;
use analysis::workspace::Workspace;
use syntax::text::{WorkspacePath, path};

/// What to take from one source.
pub struct Request {
    pub given: PathBuf,
    pub revision: Option<String>,
    pub folder: Option<String>,
    pub choice: Choice,
    /// How the lock file has it, if it was read from there.
    pub recorded: Option<Origin>,
}

/// One for each source in the lock file. Here skills are chosen by the names that it has for them.
pub fn requests(workspace: &Workspace, choice: &Choice, note: impl Fn(&str)) -> anyhow::Result<Vec<Request>> {
    let lock = Lock::read(workspace)?;
    for name in choice.skills.iter().chain(&choice.skipped) {
        ensure!(lock.entry(name).is_some(), "`{}` has no skill `{name}`; give its source", lock::FILE);
    }

    let is_chosen = |name: &str| {
        let is_among = |names: &[String]| names.iter().any(|it| it == name);
        (choice.skills.is_empty() || is_among(&choice.skills)) && !is_among(&choice.skipped)
    };

    let mut sources: BTreeMap<Origin, Vec<(&str, &str)>> = BTreeMap::new();
    for (name, entry) in lock.entries().filter(|(name, _)| is_chosen(name)) {
        match entry.origin {
            _ if home_of(workspace, &lock, name).is_none() => {
                note(&format!("Left out {name}: it is not here."))
            }
            None => note(&format!("Left out {name}: only the installer that added it can read its source.")),
            Some(origin) => sources.entry(origin).or_default().push((name, entry.folder_there.unwrap_or(""))),
        }
    }
    ensure!(!sources.is_empty(), "`{}` records no skill to update; give a source", lock::FILE);

    let request = |(origin, skills): (Origin, Vec<(&str, &str)>)| {
        let mut above = WorkspacePath::new(skills[0].1).ancestors();
        let shared = above.find(|folder| skills.iter().all(|(_, there)| path::is_within(there, folder)));
        let called = |&(name, there): &(&str, &str)| if there.is_empty() { name } else { there }.to_owned();

        // One skill's own folder needs no further choice.
        let is_alone = matches!(skills[..], [(_, there)] if !there.is_empty());
        Request {
            given: origin.argument(workspace.root()),
            revision: origin.revision().map(str::to_owned),
            folder: shared.map(WorkspacePath::to_string),
            choice: Choice {
                skills: skills.iter().filter(|_| !is_alone).map(called).collect(),
                ..Choice::default()
            },
            recorded: Some(origin),
        }
    };
    Ok(sources.into_iter().map(request).collect())
}

/// The folders of the offers that were added before. `None` if they all were.
pub fn added_before(
    workspace: &Workspace,
    lock: &Lock,
    offers: &[Offer],
) -> anyhow::Result<Option<Vec<String>>> {
    let mut here = Vec::from_iter(offers.iter().filter(|it| home_of(workspace, lock, &it.name).is_some()));
    ensure!(!here.is_empty(), "none of its skills is here yet; leave out --update to add them");

    // Beside skills that are recorded, one that is not is likely the user's own.
    if here.iter().any(|offer| lock.entry(&offer.name).is_some()) {
        here.retain(|offer| lock.entry(&offer.name).is_some());
    }
    Ok((here.len() < offers.len()).then(|| here.iter().map(|offer| offer.folder.to_string()).collect()))
}
