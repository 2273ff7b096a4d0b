//! Frontmatter that a host ignores to some effect, or rejects.

use super::Objection;
use crate::facts::Particulars;
use crate::facts::fields::{self, Shape};
use crate::facts::skill::Skill;
use crate::hosts::{Host, OtherKeys};
use crate::index::{FileId, View};
use crate::rules::context::code;
use syntax::parse::frontmatter::Field;
use syntax::parse::yaml::Value;
use syntax::text::{Span, pattern};

/// Where Codex takes the switches that other hosts take from frontmatter.
const CODEX_POLICY: &str = "agents/openai.yaml";

pub fn objections(view: &View, host: &Host, id: FileId, skill: &Skill) -> Vec<Objection> {
    let frontmatter = &skill.frontmatter;

    // Broken and misspelled keys have rules of their own.
    let is_misspelled = |key| fields::intended(key).is_some_and(|meant| frontmatter.field(meant).is_none());
    let sound = frontmatter.fields.iter().filter(|field| !field.recovered);
    let objection = |field: &Field| match (host.other_keys, host.reads(&field.key)) {
        (OtherKeys::Ignored, false) => ignored(view, host, id, field),
        (OtherKeys::Rejected, false) => Some(undefined(field)),
        (OtherKeys::Rejected, true) if host.id == "spec" => flow(skill, field),
        (OtherKeys::Rejected, true) => refused_in_upload(field),
        _ => None,
    };

    // Each finding is compared with the others, so a generated file must not have thousands.
    let objections = sound.take(200).filter(|field| !is_misspelled(&field.key)).filter_map(objection);
    objections.chain(ignored_policy(view, host, id, skill)).collect()
}

/// Whether the policy beside any copy of the skill keeps Codex's model from starting it, and where.
fn closed_by_policy(view: &View, id: FileId) -> Option<(FileId, Span)> {
    view.copies(id).into_iter().find_map(|copy| {
        let policy = view.document_at(&view.path(copy).parent().child(CODEX_POLICY))?;
        let Particulars::Policy(is_allowed, span) = view.document(policy)?.facts.particulars else {
            return None;
        };
        (!is_allowed).then_some((policy, span))
    })
}

fn ignored_policy(view: &View, host: &Host, id: FileId, skill: &Skill) -> Option<Objection> {
    // A key that says `false` in so many words is a choice.
    if !host.reads("disable-model-invocation")
        || skill.frontmatter.field("disable-model-invocation").is_some()
    {
        return None;
    }

    let others = vec![closed_by_policy(view, id)?];
    let text = format!(
        "will ignore the policy in `{CODEX_POLICY}`, so the model can still start this skill. Add `disable-model-invocation: true`."
    );
    Some(Objection { others, ..Objection::new("policy", skill.anchor, text) })
}

fn refused_in_upload(field: &Field) -> Option<Objection> {
    let (value, whole) = (field.value.text()?, field.value.inner());
    let (found, cause) = match &*field.key {
        "description" => (
            pattern!(r"<[^<>\n]*>|[<>]").find(value)?,
            "a description may hold no `<` or `>`. Say it in words",
        ),
        "name" => (
            pattern!(r"anthropic|claude").find(value)?,
            "a name may not hold `claude` or `anthropic`. Rename the skill",
        ),
        _ => return None,
    };

    let is_verbatim = whole.range().len() == value.len();
    let span = if is_verbatim { Span::from(found.range()).shifted(whole.start()) } else { whole };
    Some(Objection::new("upload", span, format!("will reject this file because {cause}.")))
}

fn ignored(view: &View, host: &Host, id: FileId, field: &Field) -> Option<Objection> {
    let value = &field.value;
    let is_set = !value.entries().is_empty() || value.strings().next().is_some();
    let effect = match &*field.key {
        "disable-model-invocation" if value.boolean() != Some(true) => return None,
        "disable-model-invocation" if host.id == "codex" => {
            if closed_by_policy(view, id).is_some() {
                return None;
            }
            &format!(
                "the model can still start this skill. Set `policy.allow_implicit_invocation: false` in `{CODEX_POLICY}`"
            )
        }
        "disable-model-invocation" => {
            "the model can still start this skill. Keep the skill out of that host's folders"
        }
        // These say nothing of loading, so they wait until the user names the host.
        _ if view.settings().hosts.is_none() => return None,
        "context" if value.text() == Some("fork") => {
            "the skill runs in the main conversation. Ask for a subagent in the body if it needs one"
        }
        "hooks" if is_set => "they never run. Put the steps that matter in the body",
        "disallowed-tools" if is_set => "those tools stay available. Forbid them in the body too",
        _ => return None,
    };
    Some(Objection::new(
        "ignored key",
        field.key_span,
        format!("will ignore {}, so {effect}.", code(&field.key)),
    ))
}

fn undefined(field: &Field) -> Objection {
    let text = format!(
        "will reject this file because {} is not a standard key. Move it under `metadata`, or remove it.",
        code(&field.key)
    );
    Objection::new("undefined key", field.key_span, text)
}

fn flow(skill: &Skill, field: &Field) -> Option<Objection> {
    // `invalid-field` has the values of the wrong type.
    match (fields::known(&field.key)?.shape, &field.value.value) {
        (Shape::Text(_), _) | (Shape::Map, Value::List(_)) | (Shape::Strings, Value::Map(_)) => return None,
        _ => {}
    }

    let &(_, span) = skill.portability.flow.iter().find(|(key, _)| *key == field.key_span)?;
    let text = "will reject this file because it reads no `[…]` or `{…}` in YAML. Write one item to a line.";
    Some(Objection::new("flow", span, text.into()))
}
