//! Corrects a path that nearly names a file.

use super::edit::Operation;
use super::{Fix, Safety, Site};
use analysis::facts::references::{Form, PathReference};
use syntax::text::{WorkspacePathBuf, path};

pub(super) fn fixes(site: &Site, written: &str) -> Vec<Fix> {
    let (view, id, plain) = (site.view, site.finding.file, written.trim_start_matches("./"));
    let all = site.document.facts.references.paths.iter();
    let mentions: Vec<&PathReference> =
        all.filter(|mention| mention.path.trim_start_matches("./") == plain).collect();
    let Some(&first) = mentions.iter().find(|mention| mention.span == site.finding.span) else {
        return Vec::new();
    };

    let (candidates, is_near) = view.files_meant(id, first);
    let safety = if is_near && candidates.len() == 1 { Safety::Unsafe } else { Safety::Manual };
    let correct = |file: &WorkspacePathBuf| {
        let edit = |mention: &&PathReference| {
            let spelled = view.respelled(id, mention, file);
            site.edit(
                mention.span,
                &if mention.form == Form::Link { path::for_link(&spelled) } else { spelled },
            )
        };
        Fix::new(
            format!("Change to `{}`", view.respelled(id, first, file)),
            safety,
            mentions.iter().map(edit).collect(),
        )
    };

    match candidates.as_slice() {
        [] => Vec::from_iter(create(site, first)),
        _ => candidates.iter().take(4).map(correct).collect(),
    }
}

/// A page of the skill's own, as a stub.
fn create(site: &Site, reference: &PathReference) -> Option<Fix> {
    let skill = site.view.owner(site.finding.file).filter(|_| reference.form <= Form::Assets)?;
    let file = site.view.bases_of(site.finding.file, reference).first()?.join(&reference.path)?;

    let is_own_page = file.is_within(site.view.path(skill).parent())
        && file.extension() == Some("md")
        && !file.ends_with("SKILL.md");
    let text = format!(
        "<!-- SKILLIFY_STUB: write what {} needs from this file -->\n",
        site.view.label(skill).replace("--", "-")
    );
    let title = format!("Create `{}`", reference.path.trim_start_matches("./"));
    (is_own_page && !site.workspace.is_taken(&file))
        .then(|| Fix::new(title, Safety::Manual, vec![Operation::Create { file, text }]))
}
