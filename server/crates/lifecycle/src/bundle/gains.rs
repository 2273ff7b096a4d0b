//! The capabilities that a plan brings into a tree.

use std::collections::BTreeSet;

use super::install::Plan;
use analysis::capabilities::{self, Capability, Kind};
use analysis::index::View;
use syntax::text::WorkspacePath;

pub struct Gain {
    pub name: String,
    /// Then only those are listed which the installed version lacks.
    pub is_update: bool,
    pub capabilities: Vec<Capability>,
}

impl Gain {
    /// A skill needs the user's yes if it runs something by itself, is granted a shell or hides text.
    pub(super) fn reason_to_ask(&self) -> Option<String> {
        let kinds = self.capabilities.iter().filter(|it| it.needs_approval()).map(|it| it.kind);
        let deeds = Vec::from_iter(BTreeSet::from_iter(kinds).into_iter().map(|kind| match kind {
            Kind::Tool => "is granted a shell",
            Kind::Hook => "has hooks",
            Kind::HiddenText => "hides text",
            _ => "runs a command as it loads",
        }));
        (!deeds.is_empty()).then(|| format!("{} needs approval: it {}.", self.name, deeds.join(", and ")))
    }
}

/// One for each skill that gains any, and one for the files that are in no skill.
pub fn of(plan: &Plan, before: &View, after: &View) -> Vec<Gain> {
    let written = Vec::from_iter(plan.written().map(|file| &*file.path));
    let mut gains = Vec::new();

    for folder in plan.skills.values() {
        let files = Vec::from_iter(written.iter().copied().filter(|file| file.is_within(folder)));
        let is_update = before.skill_in(folder).is_some();
        let had = if is_update { capabilities::of_folder(before, folder, &files) } else { Vec::new() };

        let mut capabilities = capabilities::of_folder(after, folder, &files);
        capabilities.retain(|new| !had.iter().any(|old| new.is_same(old) && !is_rewritten(new, &files)));
        gains.push(Gain { name: folder.file_name().into(), is_update, capabilities });
    }

    let is_shared = |file: &&WorkspacePath| !plan.skills.values().any(|folder| file.is_within(folder));
    let capabilities = capabilities::of_files(after, &Vec::from_iter(written.into_iter().filter(is_shared)));
    gains.push(Gain { name: "what the skills share".into(), is_update: false, capabilities });

    gains.retain(|gain| !gain.capabilities.is_empty());
    gains
}

/// Whether it reads as before, but stands for something else.
fn is_rewritten(capability: &Capability, written: &[&WorkspacePath]) -> bool {
    match capability.kind {
        // It is told of by its length alone.
        Kind::HiddenText => written.contains(&&*capability.file),
        // What runs by itself may import or source any other file of the skill.
        Kind::Hook | Kind::LoadCommand => written.iter().any(|file| file.extension() != Some("md")),
        Kind::Tool | Kind::Script | Kind::Host => false,
    }
}
