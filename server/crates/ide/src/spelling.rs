//! Spells a skill as a neighbouring route spells its own: same markup, same kind of name or path.

use analysis::facts::resolver::Target;
use analysis::facts::resolver::targets::Form;
use analysis::index::document::Document;
use analysis::index::link::{Lookup, Outcome};
use syntax::text::{WorkspacePath, WorkspacePathBuf};

/// The name or path of `skill`, of the kind that `target` is. `model` is the skill that `target` leads to.
pub fn spelled_like(lookup: &Lookup, target: &Target, model: Option<&Document>, skill: &Document) -> String {
    if target.form.is_path() {
        return spell_path(lookup, target, model, skill);
    }

    let nested = skill.folder().below(skill.catalog()).filter(|nested| nested.contains('/'));
    match (nested, model) {
        (Some(nested), _) if target.text.contains("--") => nested.replace('/', "--"),
        (_, Some(model)) if *model.folder_name != *target.text && !target.text.contains("--") => {
            skill.names().last().unwrap_or(&skill.folder_name).to_owned()
        }
        _ => skill.folder_name.to_string(),
    }
}

/// The path of `skill`, from the folder that `target` is written from.
fn spell_path(lookup: &Lookup, target: &Target, model: Option<&Document>, skill: &Document) -> String {
    let is_folder = target.form == Form::Folder;
    let place = |document: &Document| {
        if is_folder { document.folder().to_owned() } else { document.path.to_owned() }
    };
    let old = model.map(place);
    let resolving = lookup.bases.iter().find(|base| old.is_some() && base.join(&target.text) == old);

    // A dead path is taken to be written from where its first folder is, else from the skill's catalog.
    let first = |written: &str| {
        written.trim_start_matches("./").split('/').find(|part| *part != "..").unwrap_or("").to_owned()
    };

    let is_alike = |base: &&WorkspacePathBuf| {
        let spelled = place(skill).relative_to(base);
        first(&spelled) == first(&target.text) && spelled.starts_with("..") == target.text.starts_with("..")
    };

    let is_dead = matches!(lookup.find(target), Outcome::Moved(_) | Outcome::Absent);
    let from_catalog = || {
        // A skill that has moved is named by a path that opens from the resolver's own folder.
        if target.text.starts_with("..") || matches!(lookup.find(target), Outcome::Moved(_)) {
            lookup.bases.first()
        } else {
            lookup.bases.iter().find(|base| *base == skill.catalog())
        }
    };

    let base =
        resolving.or_else(|| lookup.bases.iter().find(is_alike).or_else(from_catalog).filter(|_| is_dead));
    let is_sibling = model.is_some_and(|model| model.folder().parent() == skill.folder().parent());
    let spelled = match (base, target.text.rsplit_once(target.name())) {
        // An install path, say, that resolves from no folder here.
        (None, Some((before, after))) if is_sibling && target.form != Form::FlatFile && !is_dead => {
            return format!("{before}{}{after}", skill.folder_name);
        }
        _ => place(skill).relative_to(base.map_or(WorkspacePath::ROOT, |base| base)),
    };

    let lead = if target.text.starts_with("./") && !spelled.starts_with("..") { "./" } else { "" };
    format!("{lead}{spelled}{}", if target.text.ends_with('/') { "/" } else { "" })
}
