//! The files that a host's model has read by the time that it picks a skill.

use std::path::{Path, PathBuf};

use super::resolvers::{Lead, MAX_STEPS, Resolvers};
use crate::listing::{Listing, Machine};
use crate::workspace::Workspace;
use syntax::parse::frontmatter;

struct Visit {
    file: PathBuf,
    real: PathBuf,
    /// The visits that led here.
    way: Vec<usize>,
    is_read: bool,
}

/// Its instructions, what those import, and each resolver that they lead to, with the files on the way there.
/// The agent is taken to have the files in `told` as instructions too. The paths are real, and may be anywhere.
pub fn briefing(
    workspace: &Workspace,
    machine: &Machine,
    listing: &Listing,
    told: Vec<PathBuf>,
) -> Vec<PathBuf> {
    let resolvers = Resolvers::new(workspace, machine, listing);
    let mut visits: Vec<Visit> = Vec::new();

    let add = |visits: &mut Vec<Visit>, file: PathBuf, way: Vec<usize>, is_read: bool| {
        let real = machine.files.resolve(&file);
        match visits.iter_mut().find(|visit| visit.real == real) {
            Some(visit) => visit.is_read |= is_read,
            None => visits.push(Visit { file, real, way, is_read }),
        }
    };

    let standing = listing.instructions.iter().filter(|file| !waits_for_a_file(machine, file));
    for file in standing.cloned().chain(told) {
        add(&mut visits, file, Vec::new(), true);
    }

    // A skill's own text is read only after the pick, and so is a resolver that only a skill leads to.
    let is_skill = |file: &Path| file.file_name().is_some_and(|name| name.eq_ignore_ascii_case("SKILL.md"));

    let mut at = 0;
    while let Some(visit) = visits.get(at).filter(|visit| visit.way.len() < MAX_STEPS) {
        let (way, is_read) = ([&visit.way[..], &[at]].concat(), visit.is_read);
        for Lead { file, is_import } in resolvers.leads_from(&visit.file, workspace.root(), machine) {
            if is_import || !is_skill(&file) {
                add(&mut visits, file, way.clone(), is_read && is_import);
            }
        }
        at += 1;
    }

    for at in 0..visits.len() {
        if resolvers.is_resolver(&visits[at].real) {
            [&visits[at].way[..], &[at]].concat().into_iter().for_each(|step| visits[step].is_read = true);
        }
    }
    visits.into_iter().filter(|visit| visit.is_read).map(|visit| visit.real).collect()
}

/// A rule for certain paths is loaded only once the agent touches one of them.
fn waits_for_a_file(machine: &Machine, file: &Path) -> bool {
    let Ok((text, _)) = machine.files.read_text(file) else { return false };
    let keys = frontmatter::parse(&text);

    let mut patterns = ["paths", "globs", "applyTo"].into_iter().flat_map(|key| keys.listed(key));
    let is_scoped = patterns.any(|(pattern, _)| !matches!(pattern, "" | "**" | "**/*"));
    (is_scoped || keys.get("alwaysApply").is_some()) && !keys.is_true("alwaysApply")
}
