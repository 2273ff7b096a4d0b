//! `dead-route`: a route whose target is not there.

use super::context::{Context, code};
use super::{Check, Example, FixHint, Rule, RuleId};
use crate::facts::Kind;
use crate::facts::references::manifests::{CLAUDE_FOLDER, Mend, Plugin};
use crate::facts::references::{Form, Reference};
use crate::index::link::Outcome;
use crate::settings::Severity;

pub const RULE: Rule = Rule {
    id: RuleId::DeadRoute,
    severity: Severity::Error,
    summary: "A route whose target is not there.",
    explanation: r#"The agent is sent to a skill that it cannot open, and improvises instead. A skill that has only moved is
one dead route, and not also an orphan.

A path to a `SKILL.md` always counts. A bare name counts under a `skill` or `skills` key, or where at
least half of its column or list names local skills. Nothing is said of targets that are planned, built
in, "if present", global, marked as another pack's, listed under `external` in the settings, in a
submodule or behind a dangling link.

A path in a plugin's manifest is a route too, and so is a `source` in a marketplace. The host drops a dead one without a
word. Claude Code also drops an entry under `skills` that names a `SKILL.md` in place of its folder."#,
    example: Some(Example {
        bad: r#"
-- skills/RESOLVER.md --
| Trigger | Skill |
|---|---|
| "what is on today" | `skills/agenda/SKILL.md` |
| "book a room" | `skills/book-room/SKILL.md` |
-- skills/agenda/SKILL.md --
---
name: agenda
description: Lists the day's meetings.
---
"#,
        good: "
-- skills/book-room/SKILL.md --
---
name: book-room
description: Books a meeting room.
---
",
    }),
    check: Check::File(check),
};

fn check(cx: &mut Context) {
    check_routes(cx);
    check_entries(cx);
}

fn check_entries(cx: &mut Context) {
    if cx.document.kind != Kind::Manifest {
        return;
    }

    // Templates name the usual folder whether or not the plugin has any skills.
    let is_usual = |path: &str| path.trim_matches(['.', '/']) == "skills";
    let referrer = cx.view.referrer(cx.id);

    let all = referrer.followed_paths();
    let is_source = |plugin: &Plugin, span| plugin.source.as_ref().is_some_and(|(own, _)| *own == span);
    let plugins = cx.document.facts.plugins();
    let plugin_at = |span| plugins.iter().find(|plugin| plugin.span.touches(span));

    // All else that is said of a plugin is gone with its folder.
    let is_gone = |plugin| all.iter().any(|it| it.is_missing() && is_source(plugin, it.reference.span));
    let mut skill_files = Vec::new();

    for followed in all.iter().filter(|it| matches!(it.reference.form, Form::Entry | Form::Part)) {
        let entry = &*followed.reference;
        let effect = match plugin_at(entry.span) {
            _ if !followed.is_missing() => {
                skill_files.extend(folder_for_file(entry));
                continue;
            }
            Some(plugin) if is_source(plugin, entry.span) => "nobody can install the plugin",
            plugin if is_usual(&entry.text) || plugin.is_some_and(is_gone) => continue,
            _ => "the plugin ships without it",
        };

        let nearest =
            referrer.files_meant(entry).0.first().map(|file| code(&referrer.respelled(entry, file)));
        let advice = nearest
            .map_or("Correct or remove the entry.".into(), |nearest| format!("Did you mean {nearest}?"));

        let message = format!("{} does not exist, so {effect}. {advice}", code(&entry.text));
        cx.report(entry.span, message).with_fix(FixHint::FindFile(entry.text.clone()));
    }

    if let [first, others @ ..] = &skill_files[..]
        && cx.document.folder().file_name() == CLAUDE_FOLDER
    {
        let (id, folder) = (cx.id, code(&first.text));
        let message = format!(
            "This entry names a `SKILL.md`, so Claude Code drops the skill. Name its folder, {folder}."
        );
        cx.report(first.span, message)
            .with_fix(FixHint::Mend(skill_files.clone()))
            .also(others.iter().map(|other| (id, other.span)), "also here");
    }
}

fn folder_for_file(entry: &Reference) -> Option<Mend> {
    let folder = entry
        .text
        .strip_suffix("/SKILL.md")
        .filter(|it| entry.form == Form::Entry && !it.contains(['"', '\\']))?;
    Some(Mend { span: entry.span, text: folder.into(), is_sure: true })
}

fn check_routes(cx: &mut Context) {
    let Some(resolver) = cx.document.facts.resolver() else { return };
    let Some(links) = cx.view.routes().links(cx.id) else { return };

    for &(route, place) in &links.dead {
        let target = &resolver.routes[route].targets[place];
        let name = code(target.name());
        if let Outcome::Moved(skill) = links.outcomes[route][place] {
            let message = format!(
                "{name} is not at {}, so the agent cannot open it. Point this route at {}.",
                code(&target.text),
                code(cx.view.path(skill))
            );

            let anchor = cx.view.skill(skill).map(|(_, skill)| skill.anchor).unwrap_or_default();
            cx.report(target.span, message)
                .with_fix(FixHint::Reroute { route, place })
                .see(skill, anchor, "a skill of that name is here")
                .skill = Some(skill);
        } else {
            let message = format!(
                "{name} does not exist, so this route sends the agent nowhere. Correct or remove the route, or mark it `(planned)`."
            );
            cx.report(target.span, message).with_fix(FixHint::Reroute { route, place });
        }
    }
}
