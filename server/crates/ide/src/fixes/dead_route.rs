//! Repoints or removes a dead or retired route, or creates its skill.

use super::edit::{Operation, whole_lines, with_separator};
use super::new_skill::{Request, pages};
use super::{Fix, Safety, Site, settings};
use crate::spelling::spelled_like;
use analysis::facts::fields::name_fault;
use analysis::facts::resolver::{Dialect, Group, Route, Target};
use analysis::index::FileId;
use analysis::index::catalog::around;
use analysis::index::link::{Lookup, Outcome};
use syntax::text::spelling::near_miss;
use syntax::text::{Span, WorkspacePath, pattern};

pub(super) fn fixes(site: &Site, position: usize, place: usize) -> Vec<Fix> {
    let Some((resolver, links)) =
        site.document.facts.resolver().zip(site.view.routes().links(site.finding.file))
    else {
        return Vec::new();
    };

    let route = &resolver.routes[position];
    let target = &route.targets[place];
    let catalog = links.governs.first().map(|catalog| &**catalog);
    let mut fixes = Vec::new();

    if let Outcome::Moved(first) = links.outcomes[position][place] {
        let namesakes: Vec<FileId> =
            site.view.named_in(site.view.catalog_of(first), site.view.label(first)).take(5).collect();
        let safety = if namesakes.len() == 1 { Safety::Unsafe } else { Safety::Manual };
        fixes.extend(namesakes.into_iter().filter_map(|skill| repoint(site, route, target, skill, safety)));
    } else if let Some(&retired) = links.outcomes[position][place].skills().first() {
        let successor = site
            .view
            .skill(retired)
            .and_then(|(_, skill)| site.view.referrer(retired).skill_called(skill.successor()?));
        fixes.extend(successor.and_then(|skill| repoint(site, route, target, skill, Safety::Manual)));
    } else {
        let skills = || {
            site.view.skills().filter(|&id| {
                catalog.is_none()
                    || links.governs.iter().any(|governed| **governed == *site.view.catalog_of(id))
            })
        };

        let meant = near_miss(target.name(), skills().map(|id| site.view.label(id)));
        if let Some(skill) = skills().find(|&id| Some(site.view.label(id)) == meant) {
            // A near name that has its own routes is more likely another skill than this one misspelt.
            let safety =
                if site.view.routes().to(skill).is_empty() { Safety::Unsafe } else { Safety::Manual };
            fixes.extend(repoint(site, route, target, skill, safety));
        }
        fixes.extend(create(site, route, target, catalog));
    }

    fixes.extend(remove(site, &resolver.groups[route.group], route, target));

    // A path says that the skill should be in this tree, and a name does not.
    if links.outcomes[position][place] == Outcome::Absent && !target.form.is_path() {
        fixes.extend(settings::add_external(site.workspace, target.name()));
    }
    fixes
}

fn repoint(site: &Site, route: &Route, target: &Target, skill: FileId, safety: Safety) -> Option<Fix> {
    let document = site.view.document(skill)?;
    let spelled = spelled_like(&Lookup::new(site.view, site.document.folder()), target, None, document);
    let mut operations = vec![site.edit(target.span, &spelled.replace(' ', "%20"))];

    // The label of a link, or a name column, repeats what the path says.
    let label = Span::new(target.outer.start(), target.span.start());
    let old = if label.slice(site.text).contains(&*target.text) { &target.text } else { target.name() };
    let new = if old == target.name() { &document.folder_name } else { spelled.as_str() };
    let repeats = label
        .slice(site.text)
        .find(old)
        .filter(|_| label.slice(site.text).contains("]("))
        .map(|at| Span::new(at, at + old.len()).shifted(label.start()));

    operations.extend(repeats.filter(|_| old != new).map(|span| site.edit(span, new)));
    let twins = route
        .targets
        .iter()
        .filter(|twin| !twin.form.is_path() && twin.span != target.span && twin.name() == target.name());

    operations.extend(
        twins
            .filter(|twin| *twin.text != *document.folder_name)
            .map(|twin| site.edit(twin.span, &document.folder_name)),
    );
    Some(Fix::new(format!("Point the route at `{spelled}`"), safety, operations))
}

fn create(site: &Site, route: &Route, target: &Target, catalog: Option<&WorkspacePath>) -> Option<Fix> {
    let name = Some(target.name()).filter(|name| name_fault(name).is_none())?;
    let (lookup, catalog) =
        (Lookup::new(site.view, site.document.folder()), catalog.unwrap_or(WorkspacePath::new("skills")));
    let folder = target.text.strip_suffix("/SKILL.md").and_then(|written| {
        let candidates = lookup.bases.iter().filter_map(|base| base.join(written));
        candidates
            .into_iter()
            .find(|folder| around(folder.parent()) == catalog && !folder.contains("skills/skills"))
    });

    let file = folder.unwrap_or_else(|| catalog.child(name)).child("SKILL.md");
    let phrases: Vec<String> = route.triggers.iter().map(|trigger| trigger.text.to_string()).collect();
    let description = match phrases.as_slice() {
        [] => format!("Handles {}.", name.replace('-', " ")),
        _ => format!("Use for: {}.", phrases.join("; ")),
    };

    let description = description[..description.floor_char_boundary(1000)].into();
    let text = pages::skill(&Request { name: name.into(), description, ..Request::default() }, None);
    (!site.workspace.is_taken(&file)).then(|| {
        Fix::new(format!("Create the skill `{name}`"), Safety::Manual, vec![Operation::Create { file, text }])
    })
}

fn remove(site: &Site, group: &Group, route: &Route, target: &Target) -> Option<Fix> {
    let has_others = route.targets.iter().any(|other| other.name() != target.name() && !other.is_aside);
    let title = match has_others {
        true => format!("Remove `{}` from the route", target.name()),
        false => "Remove this route".into(),
    };

    let span = cut(site.text, group, route, target, has_others)?;
    Some(Fix::new(title, Safety::Manual, vec![site.edit(span, "")]))
}

/// What to delete to take a target out of its route: the whole route, unless it `has_others`.
pub(super) fn cut(
    text: &str,
    group: &Group,
    route: &Route,
    target: &Target,
    has_others: bool,
) -> Option<Span> {
    if target.is_aside {
        return None;
    }

    if has_others {
        let own = whole_lines(text, target.outer);
        let is_whole_item = own.slice(text).trim().strip_prefix("- ") == Some(target.outer.slice(text));
        let joiner_after = pattern!(r"^\s*(?:[+/,→]|->|or\b|and\b)\s*(?:then\s+)?")
            .find(&text[target.outer.end()..route.span.end()]);
        let joiner_before = pattern!(r"\s*(?:[+/,→]|->|\bor|\band)(?:\s*then)?\s*$")
            .find(&text[route.span.start()..target.outer.start()]);

        let span = match (joiner_before, joiner_after) {
            _ if is_whole_item => own,
            (Some(before), _) => Span::new(route.span.start() + before.start(), target.outer.end()),
            (None, after) => Span::new(target.outer.start(), target.outer.end() + after?.end()),
        };

        let is_quoted =
            text[..span.start()].ends_with(['"', '\'']) || text[span.end()..].starts_with(['"', '\'']);
        return (!is_quoted).then_some(span);
    }

    let lines = whole_lines(text, route.span);
    let is_alone = pattern!(r"^[\s>-]*$").is_match(&text[lines.start()..route.span.start()])
        && !text[route.span.end()..lines.end()].contains([',', ']', '}', '<']);
    let span = match group.dialect {
        Dialect::SkillRules => {
            let (before, after) =
                (text[..route.span.start()].trim_end(), text[route.span.end()..].trim_start());
            match (before.strip_suffix(','), after.strip_prefix(',')) {
                (Some(before), _) => Span::new(before.len(), route.span.end()),
                (None, Some(after)) => Span::new(route.span.start(), text.len() - after.trim_start().len()),
                (None, None) => route.span,
            }
        }
        Dialect::Table | Dialect::List => lines,
        _ if is_alone => lines,
        _ => with_separator(text, route.span).unwrap_or(route.span),
    };
    Some(span)
}
