//! An action for each item that a skill's audit finds missing.

use super::{Auditor, Requirement, Status, sections};
use analysis::facts::scripts::STUB_MARKER;
use analysis::index::FileId;
use analysis::workspace::Workspace;
use ide::fixes::edit::Operation;
use ide::fixes::{Fix, Offer, Safety, copies, offers, route, scaffold_tests};
use syntax::text::Span;

pub fn for_missing_items(workspace: &Workspace, auditor: &Auditor, id: FileId) -> Vec<Offer> {
    let mut fixes = Vec::from_iter(scaffold_tests(workspace, id).map(Offer::from));
    let items = auditor.audit(id).map(|audit| audit.items).unwrap_or_default();
    for (link, item) in items.into_iter().filter(|(_, item)| item.status == Status::Fail) {
        let fix = match link {
            Requirement::SkillFile => add_sections(workspace, id, |_| true),
            Requirement::Contract => add_sections(workspace, id, |title| *title == "Contract"),
            Requirement::Review => waive_review(workspace, id),
            // One that has a state has cases, and lacks only a pass.
            Requirement::LlmEvals if item.state.is_none() => add_eval(workspace, id),
            Requirement::Route => route::for_orphan(workspace, id),
            _ => None,
        };
        fixes.extend(fix.map(Offer::from));

        let repairs =
            auditor.faults(id, link).take(3).filter_map(|fault| offers(workspace, fault).into_iter().next());
        fixes.extend(repairs);
    }

    fixes
}

fn add_sections(workspace: &Workspace, id: FileId, is_wanted: fn(&&str) -> bool) -> Option<Fix> {
    let file = workspace.index().path(id);
    let text = &workspace.source(file)?.text;
    let absent = Some(Vec::from_iter(sections::absent(text).into_iter().filter(is_wanted)))
        .filter(|absent| !absent.is_empty())?;
    let wanted = sections::REQUIRED.iter().filter(|(title, _)| absent.contains(title));
    let added: String =
        wanted.map(|(title, advice)| format!("\n\n## {title}\n\n<!-- {STUB_MARKER} {advice} -->")).collect();

    let edit = Operation::edit(file, text, Span::at(text.trim_end().len()), &added);
    fix(workspace, format!("Add a section for {}", absent.join(", ")), edit)
}

/// The empty reason waives nothing until the author writes one.
fn waive_review(workspace: &Workspace, id: FileId) -> Option<Fix> {
    let (document, skill) = workspace.view().skill(id)?;
    let fields = Some(&skill.frontmatter)
        .filter(|fields| skill.has_frontmatter() && fields.field("review-waiver").is_none())?;
    let text = &workspace.source(&document.path)?.text;
    let edit = Operation::edit(&document.path, text, Span::at(fields.span.end()), "review-waiver: \"\"\n");
    fix(workspace, "Waive the cross-model review (then give the reason)".into(), edit)
}

fn add_eval(workspace: &Workspace, id: FileId) -> Option<Fix> {
    let (document, skill) = workspace.view().skill(id)?;
    let file = document.folder().child(&format!("evals/{}.yaml", document.folder_name));
    let trigger = skill.triggers.first().map(|trigger| &*trigger.text);
    let create = Operation::Create {
        file,
        text: ide::fixes::new_skill::pages::eval(trigger, skill.description(), None),
    };

    fix(workspace, format!("Scaffold an LLM eval for {}", document.folder_name), create)
        .filter(|fix| fix.operations.iter().all(|operation| !workspace.is_taken(operation.file())))
}

fn fix(workspace: &Workspace, title: String, operation: Operation) -> Option<Fix> {
    Some(Fix::new(title, Safety::Manual, copies::spread(workspace, vec![operation])?))
}
