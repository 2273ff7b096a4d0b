//! The obstacles that a host's reader meets, but for those that another rule tells.

use super::Objection;
use crate::facts::fields::DESCRIPTION_LIMIT;
use crate::facts::skill::Skill;
use crate::hosts::Host;
use crate::index::{FileId, View};
use crate::listing::{self, Cause, Entry, Obstacle};
use crate::settings::Severity;
use syntax::text::{Span, without_bom};

pub fn objections(view: &View, host: &Host, id: FileId, skill: &Skill) -> Vec<Objection> {
    let Some(entry) = view.hosts().reading(host, id) else { return Vec::new() };

    let objection = |obstacle: &Obstacle| {
        let problem = problem(view, id, skill, obstacle.cause)?;
        let (reason, fix) = (&obstacle.reason, &obstacle.fix);
        let text = match reason.strip_prefix(host.name) {
            Some(rest) => format!("{} {fix}", rest.trim_start()),
            None if entry.is_listed() => format!("will misread this file. {reason} {fix}"),
            None => format!("will skip this file. {reason} {fix}"),
        };

        // The other hosts may use the rest of a description, and a host that nobody named may never be run.
        let is_cut = obstacle.cause == Cause::Cut;
        let is_minor = obstacle.is_minor
            || obstacle.cause == Cause::ForeignVariable && view.settings().hosts.is_none()
            || is_cut && view.hosts().of(id).iter().any(|other| other.id != host.id && !other.is_validator());

        let span = if is_cut { lost_part(skill, entry) } else { obstacle.blamed.spans.first().copied() };
        Some(Objection {
            severity: if is_minor { Severity::Info } else { super::RULE.severity },
            spelling: obstacle.blamed.spelling.clone(),
            others: obstacle.blamed.spans.iter().skip(1).map(|&span| (id, span)).collect(),
            ..Objection::new(problem, span.unwrap_or(skill.anchor), text)
        })
    };
    entry.obstacles().filter_map(objection).collect()
}

/// `None` where it is no fault, or is another rule's.
fn problem(view: &View, id: FileId, skill: &Skill, cause: Cause) -> Option<&'static str> {
    let fields = &skill.frontmatter;
    match cause {
        Cause::Surroundings | Cause::Chosen(_) | Cause::TooDeep | Cause::Skip(_) => None,
        // `file-encoding`, `frontmatter-syntax`, `truncated-value` and `invalid-name`.
        Cause::Encoding | Cause::Syntax | Cause::Comment | Cause::Value("name") => None,
        // `missing-field` and `invalid-field` have the values that are not text.
        Cause::Lacks(key) | Cause::Value(key) => {
            fields.text(key).filter(|_| fields.faults.is_empty()).and(Some(key))
        }
        Cause::Fence => (!fields.fields.is_empty()).then_some("fence"),
        // Past the limit of the key itself, `invalid-field` speaks.
        Cause::Cut => (skill.description().chars().count() <= DESCRIPTION_LIMIT && !skill.is_unlisted())
            .then_some("cut"),
        Cause::RefusedCommand => (!project_allows_commands(view, id)).then_some("refused command"),
        Cause::ForeignVariable => Some("variable"),
        Cause::Misread(kind) => Some(kind),
    }
}

fn project_allows_commands(view: &View, id: FileId) -> bool {
    let Some(home) = view.path(id).ancestors().find(|folder| folder.file_name() == ".claude") else {
        return false;
    };
    let settings = view
        .text(&home.child("settings.json"))
        .and_then(|text| serde_json::from_str(without_bom(&text)).ok());
    settings.is_some_and(|settings| listing::allows_any_command(&settings))
}

fn lost_part(skill: &Skill, entry: &Entry) -> Option<Span> {
    let description = skill.description();
    let mut pairs = description.char_indices().zip(entry.description.chars().chain(['\0']));
    let Some(((kept, _), _)) = pairs.find(|&((_, written), shown)| written != shown && !written.is_control())
    else {
        return Some(skill.frontmatter.field("when_to_use")?.key_span);
    };

    let whole = skill.frontmatter.get("description")?.inner();
    let is_verbatim = whole.range().len() == description.len();
    Some(if is_verbatim { Span::new(whole.start() + kept, whole.end()) } else { whole })
}
