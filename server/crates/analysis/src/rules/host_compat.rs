//! `host-compat`: a skill's host would skip or misread it.

mod keys;
mod loading;
mod reading;
mod triggers;

use super::context::Context;
use super::{Check, Example, FixHint, Rule, RuleId};
use crate::facts::skill::Skill;
use crate::hosts::claude_code::COMMANDS;
use crate::hosts::{self, Host};
use crate::index::hosting::Hosting;
use crate::index::{FileId, View};
use crate::settings::Severity;
use syntax::text::Span;
use syntax::text::decode::Encoding;

pub const RULE: Rule = Rule {
    id: RuleId::HostCompat,
    severity: Severity::Warning,
    summary: "A skill's host would skip or misread it.",
    explanation: "\
A skill is held to the [host](hosts.md) whose own folder or plugin it is in, such as Claude Code for `.claude/skills`.
The rule reports what that host skips, cuts or changes in silence:

- a skill that lies too deep, is linked or encoded in a way that the host passes over, or is too large;
- an amount such as `$2`, or a shell function's `$1`, which Claude Code replaces with an argument. This is info if the
  skill says nothing of arguments;
- frontmatter that is valid, but that the host refuses or ends early, as `list` and `why` also say;
- an example of a load-time command, which Claude Code really runs;
- a load-time command with `case` or a `$(…)` argument, which Claude Code refuses unless all of `Bash` is allowed;
- a variable for the skill's folder that no host defines, such as `${CLAUDE_SKILL_ROOT}`;
- the name of a built-in command, or a misspelled entry of `allowed-tools`;
- a `platforms` or `os` value that matches no system;
- a `disable-model-invocation` that the policy in `agents/openai.yaml` does not repeat, or the other way round.

With `hosts` set, every skill is held to those hosts instead, and `hosts = []` turns the rule off. The rule then also
reports folders where a host does not look, ignored keys that change what a skill does, and `triggers` that neither the description nor a resolver shows to the model. For `spec` and `claude-ai` it
reports what they reject. A skill with several copies is fine if the copy in the host's own root is.

A description that a host cuts short is info when the skill has other hosts too, since they may use the rest. Another
host's variable for the skill's folder is info unless `hosts` is set.",
    example: Some(Example {
        bad: r#"
-- skillsight.toml --
hosts = ["codex"]
-- skills/agenda/SKILL.md --
---
name: agenda
description: Lists the day's meetings.
triggers: [free slots]
---
"#,
        good: "
-- skills/agenda/SKILL.md --
---
name: agenda
description: Lists the day's meetings and free slots.
triggers: [free slots]
---
",
    }),
    check: Check::Skill(check),
};

struct Objection {
    /// See [`crate::rules::Fault::problem`].
    problem: &'static str,
    span: Span,
    /// Follows the names of the hosts, however many: "will skip this file because …".
    text: String,
    severity: Severity,
    /// What to write in place of the underlined text.
    spelling: Option<String>,
    /// Other places with the same cause.
    others: Vec<(FileId, Span)>,
}

impl Objection {
    fn new(problem: &'static str, span: Span, text: String) -> Objection {
        Objection { problem, span, text, severity: RULE.severity, spelling: None, others: Vec::new() }
    }
}

fn check(cx: &mut Context, skill: &Skill) {
    // Such a file has its finding already, and every host agrees.
    if !skill.has_frontmatter() {
        return;
    }

    let mut shared: Vec<(Objection, Vec<&Host>)> = Vec::new();
    let mut objections_of = |host: &'static Host, objections: Vec<Objection>| {
        for objection in objections {
            match shared
                .iter_mut()
                .find(|(known, _)| (known.span, &known.text) == (objection.span, &objection.text))
            {
                Some((_, hosts)) => hosts.push(host),
                None => shared.push((objection, vec![host])),
            }
        }
    };

    let hosts = cx.view.hosts().of(cx.id);
    for &host in &hosts {
        let objections = match cx.view.hosts().hosting(host, cx.id) {
            Hosting::Loads(copy) => {
                let mut objections = keys::objections(cx.view, host, copy, skill);
                objections.extend(reading::objections(cx.view, host, copy, skill));
                objections.extend(triggers::unseen(cx.view, host, copy, skill));
                objections.extend(clash(cx.view, host, copy, skill));
                objections
            }
            hosting => Vec::from_iter(loading::objection(cx, host, skill, hosting)),
        };

        objections_of(host, objections);
    }

    // A skill with settings for Hermes is meant for it, wherever it lies, and so are its `platforms`.
    let is_for_hermes = skill.frontmatter.get("metadata").is_some_and(|it| it.get("hermes").is_some());
    if let Some(hermes) =
        hosts::with_id("hermes").filter(|_| is_for_hermes && cx.view.settings().hosts.is_none())
        && hosts.iter().all(|host| host.id != hermes.id)
    {
        let mut objections = reading::objections(cx.view, hermes, cx.id, skill);
        objections.retain(|objection| ["one system", "all systems"].contains(&objection.problem));
        objections_of(hermes, objections);
    }

    shared.sort_by_key(|(objection, _)| objection.span);
    for place in shared.chunk_by(|(a, _), (b, _)| a.span == b.span) {
        let sentences =
            place.iter().map(|(objection, hosts)| format!("{} {}", listed(hosts), objection.text));
        let (first, _) = &place[0];
        let respelling = first.spelling.as_deref().map(|spelling| FixHint::Suggest(spelling.into()));
        let is_about_bom = first.span == Span::at(0) && cx.document.encoding == Encoding::Utf8Bom;
        let finding = cx
            .report(first.span, sentences.collect::<Vec<_>>().join(" "))
            .at_level(first.severity)
            .with_fix(is_about_bom.then_some(FixHint::Reencode).or(respelling));

        for (objection, hosts) in place {
            for host in hosts {
                finding.because(format!("{} {}", host.id, objection.problem));
                finding.also(objection.others.iter().copied(), "the same cause");
            }
        }
    }
}

/// A plugin's skills carry the plugin's name, and so clash with nothing.
fn clash(view: &View, host: &Host, id: FileId, skill: &Skill) -> Option<Objection> {
    let name =
        Some(view.label(id)).filter(|name| host.id == hosts::CLAUDE_CODE.id && COMMANDS.contains(name))?;
    view.hosts().plain_root(host, id)?;

    let text =
        format!("will run this skill in place of its own command `/{name}`. Rename the skill to keep both.");
    Some(Objection::new("clash", skill.anchor, text))
}

fn listed(hosts: &[&Host]) -> String {
    let names: Vec<&str> = hosts.iter().map(|host| host.name).collect();
    match names.split_last() {
        Some((last, rest @ [_, ..])) => format!("{} and {last}", rest.join(", ")),
        _ => names.concat(),
    }
}
