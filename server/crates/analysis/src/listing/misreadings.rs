//! Text in a file that does not reach the model as its author meant.

use super::entry::Entry;
use super::obstacle::{Cause, Obstacle, Stage};
use super::skill_file::SkillFile;
use super::{claude_code, platforms};
use crate::facts::skill::cut_description;
use crate::hosts::entities::EntityKind;
use crate::hosts::{self, Host};
use syntax::text::{excerpt, secrets};

pub fn note(host: &Host, file: &SkillFile, entry: &mut Entry) {
    // YAML reads all after ` #` as a comment, unless the host's repair happened to quote it.
    if let Some((span, lost)) = cut_description(file.decoded, file.meant)
        && !entry.description.contains(&*lost)
    {
        let lost = excerpt(&secrets::without_keys(&lost));
        let reason = format!("YAML reads `{lost}` as a comment, so the model never sees it.");
        let flaw = Obstacle::new(Stage::DescriptionWhole, reason, "Put the description in quotes.");
        entry.flaws.insert(0, file.blame(span, Cause::Comment, flaw));
    }

    // The rest is of skills, and of Claude Code's commands, which it loads in the same way.
    if entry.kind.is_some_and(|kind| kind == EntityKind::Subagent || host.id != hosts::CLAUDE_CODE.id) {
        return;
    }

    if host.id == hosts::CLAUDE_CODE.id {
        claude_code::misreadings::note(file, entry);
    }
    entry.misreadings.extend(variables(host, file));
    entry.misreadings.extend(platforms::unknown(host, file));
}

fn variables(host: &Host, file: &SkillFile) -> Vec<Obstacle> {
    let left = |variable: &str, span, fix: &str| {
        let reason = format!("{} will leave `{variable}` as written, so the path leads nowhere.", host.name);
        file.misread(span, "unknown variable", reason, fix)
    };
    let relative = "Give it relative to the skill's folder.";

    // A skill that has the host's own spelling too was written for both.
    let used = &file.portability.variables;
    let is_for_both = used.iter().any(|&(variable, _)| host.variable == Some(variable));
    let foreign = used.iter().filter(|_| !is_for_both);
    let foreign = foreign.map(|&(variable, span)| left(variable, span, relative).of(Cause::ForeignVariable));

    let unknown = file.portability.unknown_variable.iter().map(|(variable, spans)| {
        let fix = host.variable.map_or(relative.into(), |own| format!("No host defines it. Write `{own}`."));
        left(variable, spans[0], &fix).blaming(spans[1..].iter().copied()).respelled(host.variable)
    });
    unknown.chain(foreign).collect()
}
