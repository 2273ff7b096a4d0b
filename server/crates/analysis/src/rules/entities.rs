//! What a host drops or misreads in a subagent or a command. Each fault goes to the rule that has it for a skill.

use super::context::{Context, code};
use super::{FixHint, Rule};
use super::{
    blocked_invocation, duplicate_name, frontmatter_missing, frontmatter_syntax, invalid_field,
    missing_field, misspelled_field, truncated_value,
};
use crate::facts::references::{Form, sources};
use crate::hosts::CLAUDE_CODE;
use crate::index::FileId;
use crate::index::entities::{Entity, EntityKind};
use crate::index::references::{Followed, Target, Verdict};
use crate::listing::{Cause, Obstacle};
use crate::settings::Severity;
use syntax::parse::frontmatter::Absence;
use syntax::text::lines::line_at;
use syntax::text::{Span, WorkspacePath, pattern};

/// Each is read to see whether it includes a page.
const MAX_READERS: usize = 500;

pub fn check(cx: &mut Context) {
    let Some(entity) = cx.view.entities().of(cx.id) else { return };
    let Some(entry) = cx.view.entities().reading(&entity) else { return };

    // An empty file is not written yet, and a conflict is `conflict-marker`.
    if cx.document.text_length == 0 || !cx.document.facts.conflicts.is_empty() || is_a_note(cx, &entity) {
        return;
    }

    for obstacle in entry.obstacles().filter(|obstacle| !obstacle.is_minor) {
        report(cx, &entity, obstacle, !entry.is_listed());
    }

    if entry.is_listed() {
        check_namesakes(cx, &entity);
    }
    if entity.host.id == CLAUDE_CODE.id {
        match entity.kind {
            EntityKind::Subagent => check_skill_tool(cx, &entity),
            EntityKind::Command => check_hidden_by_skill(cx, &entity),
        }
    }
}

/// People keep a README, shared text and plain prompts in these folders too, and do not mean them to load.
fn is_a_note(cx: &Context, entity: &Entity) -> bool {
    let (view, file, head) = (cx.view, &cx.document.path, entity.frontmatter);
    if entity.kind == EntityKind::Command || file.ends_with(".toml") {
        return false;
    }

    let name = file.file_name();
    let is_named_as_one = sources::is_index(file)
        || name.starts_with(['_', '.'])
        || name.to_lowercase().contains("template")
        || !name.trim_end_matches(".md").contains(char::is_lowercase);
    let is_among_subagents = || {
        file.parent().file_name() == "agents"
            || view.entities().each().any(|it| {
                view.path(it.id).parent() == file.parent() && it.frontmatter.text("description").is_some()
            })
    };
    let is_included = || {
        let instructions =
            ["CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md"].map(|name| entity.owner.child(name));
        // `reports/taster.md` is what it writes, and not the file itself.
        let is_elsewhere = |before: &str| {
            let folder = before.strip_suffix('/').filter(|it| it.ends_with(char::is_alphanumeric));
            folder.is_some_and(|folder| !folder.ends_with(file.parent().file_name()))
        };
        let has_its_name = |reader: &WorkspacePath| {
            view.text(reader).is_some_and(|text| {
                memchr::memmem::find_iter(text.as_bytes(), name).any(|at| !is_elsewhere(&text[..at]))
            })
        };
        let others = view.entities().all().chain(view.skills()).filter(|&id| id != entity.id);
        let readers =
            others.map(|id| view.path(id)).filter(|it| it.is_within(entity.owner) && !sources::is_index(it));

        instructions.iter().any(|it| has_its_name(it)) || readers.take(MAX_READERS).any(has_its_name)
    };

    match (head.field("name"), head.field("description")) {
        (Some(_), Some(_)) => false,
        (None, None) => is_named_as_one || !is_among_subagents() || is_included(),
        _ => is_named_as_one,
    }
}

fn report(cx: &mut Context, entity: &Entity, obstacle: &Obstacle, is_dropped: bool) {
    let (head, is_command) = (entity.frontmatter, entity.kind == EntityKind::Command);
    let span = obstacle.blamed.spans.first().copied().unwrap_or(Span::at(0));
    let respell = || obstacle.blamed.spelling.as_deref().map(|spelling| FixHint::Respell(spelling.into()));

    let (rule, fix) = match (obstacle.cause, head.absence) {
        // A command needs no frontmatter.
        (Cause::Syntax, Some(Absence::None(_))) | (Cause::Lacks("description"), _) if is_command => return,
        (Cause::Syntax, Some(Absence::None(_))) => (&frontmatter_missing::RULE, None),
        (Cause::Syntax, Some(_)) => (&frontmatter_missing::RULE, Some(FixHint::RepairFences)),
        (Cause::Syntax | Cause::Fence, _) => {
            (&frontmatter_syntax::RULE, head.faults.first().and_then(|it| it.key.clone()).map(FixHint::Quote))
        }
        (Cause::Lacks(_), _) => (&missing_field::RULE, None),
        (Cause::Comment, _) => (&truncated_value::RULE, Some(FixHint::Quote("description".into()))),
        (Cause::Misread("key"), _) => (&misspelled_field::RULE, respell()),
        (Cause::Misread("tool"), _) => (&invalid_field::RULE, respell()),
        _ => return,
    };

    let (name, noun) = (code(&entity.name), entity.kind.noun());
    let lead = match obstacle.cause {
        Cause::Misread(_) | Cause::Comment => String::new(),
        _ if is_dropped => format!("{} does not load the {noun} {name}. ", entity.host.name),
        _ => format!("{} misreads the {noun} {name}. ", entity.host.name),
    };
    let advice = match obstacle.cause {
        Cause::Syntax if head.absence.is_none() && !cx.document.path.ends_with(".toml") => {
            "Quote the value, or write it as a `|` block with each of its lines indented."
        }
        _ => &obstacle.fix,
    };
    warn(cx, rule, span, format!("{lead}{} {advice}", obstacle.reason)).with_fix(fix);
}

fn warn<'c>(cx: &'c mut Context, rule: &'static Rule, span: Span, message: String) -> &'c mut super::Finding {
    cx.rule = rule;
    cx.report(span, message).at_level(Severity::Warning)
}

fn check_namesakes(cx: &mut Context, entity: &Entity) {
    let view = cx.view;
    let is_twin = |other: &Entity| {
        (other.kind, other.host.id, other.owner, &other.name)
            == (entity.kind, entity.host.id, entity.owner, &entity.name)
            && view.document(other.id).is_some_and(|it| it.copy_hash != cx.document.copy_hash)
            && view.standing(other.id).is_live()
            && view.entities().reading(other).is_some_and(|entry| entry.is_listed())
    };

    let earlier = view.entities().named(&entity.name).take_while(|&other| other != entity.id);
    let Some(twin) = earlier.filter_map(|other| view.entities().of(other)).find(is_twin) else { return };

    let message = format!(
        "{} is also the name of {}, so {} loads only one of them. Rename one.",
        code(&entity.name),
        code(view.path(twin.id)),
        entity.host.name
    );
    warn(cx, &duplicate_name::RULE, anchor(entity), message).see(
        twin.id,
        anchor(&twin),
        "it has this name too",
    );
}

fn check_hidden_by_skill(cx: &mut Context, command: &Entity) {
    let view = cx.view;
    let root = command.owner.child(if command.plugin.is_some() { "skills" } else { ".claude/skills" });
    let Some(id) = view.skill_in(&root.child(&command.name)) else { return };
    let Some((_, skill)) = view.skill(id).filter(|_| !is_a_front_for(cx, command, id)) else { return };

    let message = format!(
        "The skill at {} has this command's name, so Claude Code loads only one of them. Rename one, or merge them.",
        code(view.path(id).parent())
    );
    warn(cx, &duplicate_name::RULE, Span::at(0), message).see(id, skill.anchor, "the skill with this name");
}

/// Nothing is lost with a command that only starts the skill, or that repeats it.
fn is_a_front_for(cx: &Context, command: &Entity, skill: FileId) -> bool {
    let sends_to_it = |line: &str| line.contains(&command.name) && pattern!(r"(?i)skill").is_match(line);

    cx.view.text(&cx.document.path).is_none_or(|text| text.lines().any(sends_to_it))
        || cx.view.skill(skill).is_some_and(|(_, skill)| {
            skill.frontmatter.text("description") == command.frontmatter.text("description")
        })
}

fn check_skill_tool(cx: &mut Context, subagent: &Entity) {
    let head = subagent.frontmatter;
    let names =
        |key, tool: &str| head.listed(key).any(|(tools, _)| tools.split([' ', '(']).any(|it| it == tool));

    let (key, advice) = if names("disallowedTools", "Skill") {
        ("disallowedTools", "Remove it from there")
    } else if head.listed("tools").next().is_some() && !names("tools", "Skill") && !names("tools", "*") {
        ("tools", "Add it there")
    } else {
        return;
    };

    let referrer = cx.view.referrer(cx.id);
    let is_preloaded = |name: &str| head.listed("skills").any(|(it, _)| it.rsplit(':').next() == Some(name));
    // A slash command is for a person to type, and a skill's file can be read with no `Skill` tool.
    let is_its_own_task = |name: Span| {
        let other_way = pattern!(r"(?i-u)[ `*]/\w|SKILL\.md|\b(?:users?|caller|parent|suggest|recommend)\b");
        cx.view
            .text(&cx.document.path)
            .is_some_and(|text| !other_way.is_match(line_at(&text, name.start()).slice(&text)))
    };
    let call = referrer.followed_names().into_iter().find(|Followed { reference, verdict }| {
        (reference.form == Form::Call || (reference.form == Form::Told && is_its_own_task(reference.span)))
            && matches!(verdict, Verdict::Found(Target::Skill(_)))
            && !is_preloaded(&reference.text)
            && referrer.excuse(reference).is_none()
    });
    let (Some(Followed { reference: call, .. }), Some(field)) = (call, head.field(key)) else { return };

    let message = format!(
        "This subagent cannot call {}, since `{key}` keeps the `Skill` tool from it. {advice}, or preload the skill under `skills`.",
        code(&call.text)
    );
    warn(cx, &blocked_invocation::RULE, call.span, message).see(subagent.id, field.key_span, "its tools");
}

fn anchor(entity: &Entity) -> Span {
    entity.name_span.unwrap_or(Span::at(0))
}
