//! A skill's checklist, as lenses, hints, hover and the Skills view show it.

use serde_json::{Value, json};

use analysis::index::FileId;
use analysis::workspace::Workspace;
use ide::hover::plain;
use lifecycle::audit::{Audit, Auditor, Requirement, Status, receipts};

pub(super) fn auditor(workspace: &Workspace) -> Auditor<'_> {
    Auditor::new(workspace, receipts::user_folder())
}

/// `None` unless the settings choose a checklist. A skill can work well and meet little of the default one.
pub(super) fn of(workspace: &Workspace, id: FileId) -> Option<Audit> {
    workspace.view().settings().checklist.as_ref()?;
    workspace.view().skill(id)?;
    auditor(workspace).audit(id)
}

pub(super) fn headline(audit: &Audit) -> String {
    let (passed, total) = audit.score();
    format!("audit {passed}/{total}: {}", audit.verdict())
}

pub(super) fn markdown(audit: &Audit) -> String {
    let (passed, total) = audit.score();

    // The hover has listed the routes already.
    let items =
        audit.items.iter().filter(|(link, item)| (*link, item.status) != (Requirement::Route, Status::Pass));
    let lines = items.map(|(link, item)| {
        format!(
            "\n  - {} {}: {}",
            audit.mark(*link, item).replace('-', "–"),
            link.title(),
            plain(&item.summary())
        )
    });
    format!("\n- Audit: {passed}/{total}, {}{}", audit.verdict(), lines.collect::<String>())
}

pub(super) fn to_json(workspace: &Workspace, id: FileId) -> Option<Value> {
    let (audit, is_chosen) = (auditor(workspace).audit(id)?, workspace.view().settings().checklist.is_some());
    let items = audit.items.iter().map(|(link, item)| {
        json!({ "label": link.title(), "detail": item.summary(), "status": item.status, "required": audit.requires(*link) })
    });
    let (score, total) = audit.score();
    let items = Vec::from_iter(items);
    Some(
        json!({ "chosen": is_chosen, "score": score, "total": total, "verdict": audit.verdict(), "items": items }),
    )
}
