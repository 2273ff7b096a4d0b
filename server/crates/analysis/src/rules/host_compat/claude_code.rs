//! What Claude Code replaces, runs or passes over in a skill that it does load.

use super::Objection;
use crate::facts::skill::Skill;
use crate::facts::substitutions::Meaning;
use crate::hosts::claude_code::{COMMANDS, TOOLS};
use crate::hosts::{self, Host};
use crate::index::{FileId, View};
use crate::rules::context::code;
use crate::settings::Severity;
use syntax::text::spelling::near_miss;
use syntax::text::{Span, pattern};

pub fn objections(view: &View, host: &Host, id: FileId, skill: &Skill) -> Vec<Objection> {
    if host.id != hosts::CLAUDE_CODE.id {
        return Vec::new();
    }

    let found = [false_argument(id, skill), example_command(id, skill), clash(view, host, id, skill)];
    found.into_iter().flatten().chain(misspelled_tools(skill)).collect()
}

fn false_argument(id: FileId, skill: &Skill) -> Option<Objection> {
    let substitutions = &skill.portability.substitutions;
    let declares_arguments =
        ["argument-hint", "arguments"].iter().any(|key| skill.frontmatter.field(key).is_some());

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
    let text = format!(
        "will take {meant}, `${digit}`, for one of the skill's arguments, and replace it when that is given. Write `{spelling}`."
    );

    let mut objection = Objection::new("argument", first.span, text).respelled(spelling);

    // The fix writes one spelling at each place, and a shell would print the backslash that an amount needs.
    let alike =
        found.filter(|other| (other.meaning == Meaning::Amount) == (first.meaning == Meaning::Amount));
    objection.others = alike.map(|other| (id, other.span)).collect();

    if !substitutions.uses_arguments && !declares_arguments {
        objection.severity = Severity::Info;
    }
    Some(objection)
}

fn example_command(id: FileId, skill: &Skill) -> Option<Objection> {
    let (&first, others) = skill.portability.substitutions.commands.split_first()?;

    let text = "will run this example as the skill loads, and refuse the skill if it fails. Put a backslash before the `!`.";
    Some(Objection {
        others: others.iter().map(|&span| (id, span)).collect(),
        ..Objection::new("command", first, text.into())
    })
}

/// A plugin's skills carry the plugin's name, and so clash with nothing.
fn clash(view: &View, host: &Host, id: FileId, skill: &Skill) -> Option<Objection> {
    let name = view.label(id);
    view.plain_root(host, id).filter(|_| COMMANDS.contains(&name))?;

    let text =
        format!("will run this skill in place of its own command `/{name}`. Rename the skill to keep both.");
    Some(Objection::new("clash", skill.anchor, text))
}

fn misspelled_tools(skill: &Skill) -> Vec<Objection> {
    let listed = skill.frontmatter.get("allowed-tools").into_iter().flat_map(|tools| tools.strings());
    let tools = listed.filter(|(text, span)| text.len() == span.range().len()).flat_map(|(text, span)| {
        let names =
            pattern!(r"([^\s,(]+)(?:\([^)]*\)+)?").captures_iter(text).filter_map(|found| found.get(1));
        names.map(move |name| (name.as_str(), Span::from(name.range()).shifted(span.start())))
    });

    let objection = |(tool, span): (&str, Span)| {
        // Short names, such as a shell's `ls`, are near a tool's by chance.
        let meant =
            near_miss(tool, TOOLS.iter().copied()).filter(|_| tool.len() > 2 && !TOOLS.contains(&tool))?;
        let text = format!("has no tool {}, so this entry allows nothing. Write `{meant}`.", code(tool));
        Some(Objection::new("tool", span, text).respelled(meant))
    };
    tools.take(200).filter_map(objection).collect()
}
