//! Renames a skill, a subagent, a command or a lane as one edit.

mod entity;
mod leftovers;

use super::edit::Operation;
use super::offer::{Offer, Rest};
use super::relocate::{Move, SideEffect, edits_for, link_edits, with_paths};
use super::{Fix, Safety, Site, baseline, copies, yaml};
use crate::mentions::{self, Mention};
use analysis::facts::Kind;
use analysis::facts::fields::{InvalidName, name_fault, require_valid_name};
use analysis::index::{FileId, View};
use analysis::rules::RuleId;
use analysis::workspace::Workspace;
use syntax::text::accents::are_same;
use syntax::text::lines::{Unit, line_at};
use syntax::text::phrase::normalize;
use syntax::text::{WorkspacePath, excerpt, secrets};

#[derive(Debug, thiserror::Error)]
pub enum RenameError {
    #[error(transparent)]
    InvalidName(#[from] InvalidName),
    #[error("the name `{name}` is taken by `{holder}`")]
    NameTaken { name: String, holder: String },
    #[error("`{0}` already exists")]
    FolderTaken(String),

    #[error("a lane needs a letter or digit, and cannot hold commas, pipes, quotes or backslashes")]
    InvalidLane,
    #[error("`{owner}` already has the lane `{lane}`")]
    LaneTaken { owner: String, lane: String },
    #[error("`{0}` is changing; try again")]
    Changing(String),
    #[error("`{0}` would have to change, and is not valid text. Save it as UTF-8 first")]
    InvalidText(String),
    #[error("a file that would have to change is outside the workspace")]
    Outside,
    #[error("`{0}` would keep the old name: {1}. Correct that first")]
    Unreadable(String, String),
    #[error(transparent)]
    SideEffect(#[from] SideEffect),
}

/// For a skill, a subagent or a command.
pub fn plan(workspace: &Workspace, id: FileId, new: &str) -> Result<Vec<Operation>, RenameError> {
    let moves = match workspace.view().entities().of(id) {
        Some(entity) => entity::moves_for(workspace, &entity, new)?,
        None => moves_for(workspace, id, new)?,
    };
    let mut old = mentions::names_of(&workspace.view(), id);
    let mut operations = name_edits(workspace, id, &old, new);

    let relinks = link_edits(workspace, &moves);
    for relink in &relinks {
        if let Operation::Relink { file, to, .. } = relink
            && file.file_name() != to.file_name()
            && workspace.is_taken(to)
        {
            return Err(RenameError::FolderTaken(to.to_string()));
        }
    }

    operations.append(&mut with_paths(workspace, moves, relinks)?);
    let operations = in_every_copy(workspace, operations)?;

    old.retain(|name| *name != new);
    leftovers::require_none(workspace, id, &old, &operations)?;
    Ok(operations)
}

/// The folder of each copy, with its new name.
fn moves_for(workspace: &Workspace, id: FileId, new: &str) -> Result<Vec<Move>, RenameError> {
    let view = workspace.view();
    check_name(&view, id, new)?;
    let mut moves: Vec<Move> = Vec::new();

    for copy in view.copies(id).into_iter().filter_map(|copy| view.document(copy)) {
        let folder = workspace
            .disk()
            .real_path(copy.folder())
            .filter(|_| !copy.is_outside())
            .ok_or(RenameError::Outside)?;

        let to = folder.parent().child(new);
        if folder.is_empty() || folder == to || moves.iter().any(|(from, _)| *from == folder) {
            continue;
        }

        // Where case is ignored, the folder seems to be in its own way.
        let is_itself = folder.to_lowercase() == to.to_lowercase() && workspace.disk().is_in_other_case(&to);
        if workspace.is_taken(&to) && !is_itself {
            return Err(RenameError::FolderTaken(to.to_string()));
        }

        moves.push((folder, to));
    }

    Ok(moves)
}

/// The edits to make before the user's own moves happen.
pub fn follow(workspace: &Workspace, moves: &[Move]) -> Vec<Operation> {
    let view = workspace.view();
    let mut operations = edits_for(workspace, moves);

    // Code that names other code is for its own language's tools to follow, and they may be doing so.
    let is_ours = |file: &WorkspacePath| {
        view.document_at(file).is_some_and(|id| view.document(id).is_some_and(|it| it.kind != Kind::Script))
            || view.skill_around(file).is_some()
    };
    let holds_ours = |from: &WorkspacePath| {
        is_ours(from) || view.skills().chain(view.entities().all()).any(|id| view.path(id).is_within(from))
    };
    if !moves.iter().any(|(from, _)| holds_ours(from)) {
        operations.retain(|it| matches!(it, Operation::Edit { file, .. } if is_ours(file)));
    }

    for (id, new) in moves.iter().filter_map(|each| entity::renamed_by(&view, each)) {
        operations.extend(name_edits(workspace, id, &[view.entities().word(id)], new));
    }

    for (from, to) in moves.iter().map(|(from, to)| (from, to.file_name())) {
        let renamed =
            view.skill_in(from).filter(|&id| view.label(id) != to && check_name(&view, id, to).is_ok());

        // While a copy keeps the old folder, the old name is still right for it.
        let is_only = |&id: &FileId| {
            view.copies(id)
                .iter()
                .all(|&copy| copy == id || view.document(copy).is_some_and(|copy| copy.link.is_some()))
        };

        operations.extend(
            renamed
                .filter(is_only)
                .into_iter()
                .flat_map(|id| name_edits(workspace, id, &[view.label(id)], to)),
        );
    }

    baseline::carried(workspace, copies::spread(workspace, operations).unwrap_or_default(), moves)
}

/// For the links that would dangle once the user has renamed a skill's folder.
pub fn links_to_follow(workspace: &Workspace, (from, to): &Move) -> Vec<Operation> {
    if from.parent() != to.parent() || workspace.view().skill_in(from).is_none() {
        return Vec::new();
    }
    super::relocate::link_edits(workspace, &[(from.clone(), to.clone())])
}

pub fn lane(
    workspace: &Workspace,
    catalog: &WorkspacePath,
    normal: &str,
    new: &str,
) -> Result<Vec<Operation>, RenameError> {
    let (view, new) = (workspace.view(), new.trim());
    let wanted = normalize(new);
    if wanted.is_empty() || new.contains(['\n', '\r', ',', '|', '`', '"', '\'', '\\']) {
        return Err(RenameError::InvalidLane);
    }
    if let Some(claim) = view.lanes().claims_on(catalog, &wanted).next().filter(|_| wanted != normal) {
        return Err(RenameError::LaneTaken { owner: view.title(claim.owner).into(), lane: excerpt(new) });
    }

    let mut operations = Vec::new();
    for (document, skill) in view.members(catalog).filter_map(|id| view.skill(id)) {
        let lanes = skill.lanes.iter().chain(skill.matrix.iter().map(|row| &row.lane));
        for lane in lanes.filter(|lane| *lane.normal == *normal) {
            let source = workspace
                .source(&document.path)
                .ok_or_else(|| RenameError::Changing(document.path.to_string()))?;
            let is_bare_yaml = skill.frontmatter.span.contains(lane.span.start())
                && !source.text[..lane.span.start()].ends_with(['"', '\'']);
            operations.push(Operation::edit(
                &document.path,
                &source.text,
                lane.span,
                &if is_bare_yaml { yaml::scalar(new) } else { new.into() },
            ));
        }
    }

    in_every_copy(workspace, operations)
}

pub(super) fn offers(site: &Site) -> Vec<Offer> {
    let offers = match_name_and_folder(site);
    if offers.is_empty() && site.finding.rule.id == RuleId::DuplicateName {
        return Vec::from_iter(set_apart(site));
    }
    offers
}

/// A free name for one of two namesakes: after the folder that groups it, or else with a number.
fn set_apart(site: &Site) -> Option<Offer> {
    let (id, name, group) = (site.finding.file, &site.document.folder_name, site.document.folder().parent());
    let grouped = (group != site.document.catalog()).then(|| format!("{} {name}", group.file_name()));
    let numbered = (2..10).map(|number| format!("{name} {number}"));

    let mut slugs = grouped.into_iter().chain(numbered).map(|words| normalize(&words).replace(' ', "-"));
    Some(rename_to(id, slugs.find(|slug| moves_for(site.workspace, id, slug).is_ok())?))
}

fn rename_to(id: FileId, name: String) -> Offer {
    Offer::later(
        format!("Rename the skill and its folder to `{name}`"),
        Safety::Manual,
        Rest::Rename(id, name),
    )
}

/// Either the name follows the folder, or the folder follows the name.
fn match_name_and_folder(site: &Site) -> Vec<Offer> {
    let (view, id, folder) = (site.view, site.finding.file, &*site.document.folder_name);
    let Some(name) = site
        .skill()
        .and_then(|skill| skill.name())
        .filter(|name| *name != folder || name_fault(name).is_some())
    else {
        return Vec::new();
    };

    let mut fixes = Vec::new();
    let agree = view.copies(id).iter().all(|&copy| view.label(copy) == folder);
    if agree && check_name(view, id, folder).is_ok() {
        let safety = super::names::safety_of_dropping(site, name);
        let is_shared = view.named_in(site.document.catalog(), name).any(|other| other != id);

        // Other files may mean the other skill by a shared name, and `shelf--book` leads to `shelf/book` regardless.
        let stays_valid = is_shared || name.ends_with(&format!("--{folder}"));
        let title = format!("Set `name` to `{folder}`");
        fixes.push(match stays_valid {
            true => Fix::new(title, safety, vec![site.edit(site.finding.span, folder)]).into(),
            false => Offer::later(title, safety, Rest::DropName(id, name.into())),
        });
    }

    let slug = normalize(name).replace(' ', "-");
    if slug != folder && moves_for(site.workspace, id, &slug).is_ok() {
        fixes.push(rename_to(id, slug));
    }

    fixes
}

pub(super) fn in_every_copy(
    workspace: &Workspace,
    operations: Vec<Operation>,
) -> Result<Vec<Operation>, RenameError> {
    Ok(baseline::carried(workspace, spread(workspace, operations)?, &[]))
}

/// [`copies::spread`], with the cause of a refusal.
pub(super) fn spread(
    workspace: &Workspace,
    operations: Vec<Operation>,
) -> Result<Vec<Operation>, RenameError> {
    if let Some(file) =
        operations.iter().map(Operation::file).find(|file| copies::is_invalid_text(workspace, file))
    {
        return Err(RenameError::InvalidText(file.to_string()));
    }
    copies::spread(workspace, operations).ok_or(RenameError::Outside)
}

fn check_name(view: &View, id: FileId, new: &str) -> Result<(), RenameError> {
    require_valid_name(new)?;

    let copies = view.copies(id);
    let mut rivals = view.named(new).filter(|other| !copies.contains(other));
    match rivals.find(|&other| copies.iter().any(|&copy| view.catalog_of(copy) == view.catalog_of(other))) {
        Some(other) => Err(RenameError::NameTaken { name: new.into(), holder: view.path(other).to_string() }),
        None => Ok(()),
    }
}

/// Rewrites each firm reference to it by one of the `old` names.
fn name_edits(workspace: &Workspace, id: FileId, old: &[&str], new: &str) -> Vec<Operation> {
    name_edits_among(workspace, mentions::of(workspace, id, old), old, new)
}

/// The same for mentions that have been found already.
pub(super) fn name_edits_among(
    workspace: &Workspace,
    found: Vec<Mention>,
    old: &[&str],
    new: &str,
) -> Vec<Operation> {
    let view = workspace.view();
    let edit = |Mention { file, text, found }: Mention| {
        let span = found.reference.span;
        let facts = view.document_at(&file).and_then(|id| view.document(id)).map(|document| &document.facts);
        let head = facts.and_then(|facts| facts.skill().map(|skill| &skill.frontmatter).or(facts.page()));
        let is_bare_yaml = head.and_then(|head| head.get("name")).is_some_and(|it| it.span == span)
            && !text[..span.start()].ends_with(['"', '\'']);
        Operation::Edit { file, span, text: if is_bare_yaml { yaml::scalar(new) } else { new.to_owned() } }
    };
    namings(found, old, new).filter(|it| it.found.reference.form.is_firm()).map(edit).collect()
}

/// The edits to words that may or may not mean it, which [`plan`] leaves for the user to confirm.
pub fn loose_edits(workspace: &Workspace, id: FileId, new: &str) -> Vec<Operation> {
    let old = mentions::names_of(&workspace.view(), id);
    let loose = namings(mentions::of(workspace, id, &old), &old, new)
        .filter(|it| !it.found.reference.form.is_firm() && !copies::is_invalid_text(workspace, &it.file));

    let edits =
        loose.map(|it| Operation::Edit { file: it.file, span: it.found.reference.span, text: new.into() });
    copies::spread(workspace, edits.collect()).unwrap_or_default()
}

/// Each edited line, once: its `path:line` after the moves among `operations`, and the words round the edit.
pub fn places(workspace: &Workspace, edits: &[Operation], operations: &[Operation]) -> Vec<(String, String)> {
    let mut places: Vec<(String, String)> = Vec::new();

    for same in edits.chunk_by(|a, b| a.file() == b.file()) {
        let Some(source) = workspace.source(same[0].file()) else { continue };
        let moved = operations.iter().find_map(|operation| match operation {
            Operation::Move { file, to } => Some(to.child(same[0].file().below(file)?)),
            _ => None,
        });
        let file = moved.as_deref().unwrap_or(same[0].file());

        for edit in same {
            let Operation::Edit { span, .. } = edit else { continue };
            let (number, _) = source.position(span.start(), Unit::Bytes);
            let line = secrets::masked(line_at(&source.text, span.start()).slice(&source.text));

            let at = line.find(span.slice(&source.text)).unwrap_or(0);
            let words = excerpt(line[line.floor_char_boundary(at.saturating_sub(30))..].trim());
            places.push((format!("{file}:{}", number + 1), words));
        }
    }

    places.dedup_by(|next, kept| next.0 == kept.0);
    places
}

fn namings(found: Vec<Mention>, old: &[&str], new: &str) -> impl Iterator<Item = Mention> {
    found.into_iter().filter(move |mention| {
        let reference = &mention.found.reference;
        reference.form.is_name()
            && *reference.text != *new
            && old.iter().any(|old| are_same(old, &reference.text))
    })
}
