//! What Claude Code replaces, runs or passes over in a skill that it does load.

use crate::facts::substitutions::Meaning;
use crate::hosts::claude_code::TOOLS;
use crate::listing::entry::Entry;
use crate::listing::obstacle::{Cause, Obstacle, Stage};
use crate::listing::skill_file::SkillFile;
use syntax::text::spelling::near_miss;
use syntax::text::{Span, excerpt, pattern};

pub fn note(file: &SkillFile, entry: &mut Entry) {
    entry.refusal = refused_command(file);

    let found = [false_argument(file), example_command(file)];
    entry.misreadings.extend(found.into_iter().flatten().chain(misspelled_tools(file, "allowed-tools")));
}

/// No pattern allows a command that cannot be checked, but its own text does, and so does all of `Bash`.
fn refused_command(file: &SkillFile) -> Option<Obstacle> {
    let is_allowed = |command: &str| {
        let mut rules = file.meant.get("allowed-tools").into_iter().flat_map(|tools| tools.strings());
        rules.any(|(rules, _)| grants_bash(rules) || rules.contains(&format!("Bash({command})")))
    };

    let commands = file.portability.substitutions.uncheckable.iter();
    let mut spans = commands.filter(|(_, command)| !is_allowed(command)).map(|&(span, _)| span);

    let reason =
        "Claude Code cannot check this command before it runs, and so will refuse to load the skill.";
    let fix = "Move the command into a script that `allowed-tools` names, or do without `$(…)` and `case`.";
    Some(
        file.blame(spans.next()?, Cause::RefusedCommand, Obstacle::new(Stage::LoadsAsWritten, reason, fix))
            .blaming(spans),
    )
}

pub fn grants_bash(rules: &str) -> bool {
    pattern!(r"(?:^|[\s,\[])Bash(?:\(\*?\))?(?:$|[\s,\]])").is_match(rules)
}

fn false_argument(file: &SkillFile) -> Option<Obstacle> {
    let substitutions = &file.portability.substitutions;
    let declares_arguments = ["argument-hint", "arguments"].iter().any(|key| file.meant.field(key).is_some());

    let mut found = substitutions
        .arguments
        .iter()
        .filter(|it| !(declares_arguments && it.meaning == Meaning::ScriptParameter));
    let first = found.next()?;

    let digit = first.digit;
    let (meant, spelling) = match first.meaning == Meaning::Amount {
        true => ("this amount", format!("\\${digit}")),
        false => ("this shell parameter", format!("${{{digit}}}")),
    };
    let reason = format!(
        "Claude Code will take {meant}, `${digit}`, for one of the skill's arguments, and replace it when that is given."
    );

    let obstacle = file.misspelled(first.span, "argument", reason, &spelling);

    // The fix writes one spelling at each place, and a shell would print the backslash that an amount needs.
    let alike =
        found.filter(|other| (other.meaning == Meaning::Amount) == (first.meaning == Meaning::Amount));

    let is_minor = !substitutions.uses_arguments && !declares_arguments;
    Some(Obstacle { is_minor, ..obstacle.blaming(alike.map(|other| other.span)) })
}

fn example_command(file: &SkillFile) -> Option<Obstacle> {
    let mut spans = file.portability.substitutions.commands.iter().copied();
    let reason = "Claude Code will run this example as the skill loads, and refuse the skill if it fails.";
    Some(
        file.misread(spans.next()?, "command", reason.into(), "Put a backslash before the `!`.")
            .blaming(spans),
    )
}

pub fn misspelled_tools(file: &SkillFile, key: &str) -> Vec<Obstacle> {
    let listed = file.meant.get(key).into_iter().flat_map(|tools| tools.strings());
    let tools = listed.filter(|(text, span)| text.len() == span.range().len()).flat_map(|(text, span)| {
        let names = pattern!(r"[^\s,(]+(?:\([^)]*\)+)?")
            .find_iter(text)
            .filter_map(|it| it.as_str().split('(').next());
        names.map(move |name| (name, Span::of(name, text).shifted(span.start())))
    });

    let obstacle = |(tool, span): (&str, Span)| {
        // Short names, such as a shell's `ls`, are near a tool's by chance.
        let meant =
            near_miss(Some(tool).filter(|it| it.len() > 2 && !TOOLS.contains(it))?, TOOLS.iter().copied())?;
        let verb = if key.starts_with("disallowed") { "forbids" } else { "allows" };
        let reason = format!("Claude Code has no tool `{}`, so this entry {verb} nothing.", excerpt(tool));
        Some(file.misspelled(span, "tool", reason, meant))
    };
    tools.take(200).filter_map(obstacle).collect()
}
