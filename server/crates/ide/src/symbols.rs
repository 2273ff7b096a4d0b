//! What is under the cursor, where it is defined, and where else it is used.

use std::sync::Arc;

use super::commands::{self, Definition};
use super::mentions::{self, Mention};
use super::{Place, entities};
use analysis::disk::Presence;
use analysis::facts::fields::{self, Key};
use analysis::facts::filing::folder_of;
use analysis::index::references::{Target, Verdict};
use analysis::index::{FileId, View, catalog};
use analysis::workspace::Workspace;
use syntax::text::lines::line_at;
use syntax::text::{Span, WorkspacePath, WorkspacePathBuf};

#[derive(Clone)]
pub enum Symbol {
    Skill(FileId),
    /// A subagent or a command.
    Entity(FileId),
    File(WorkspacePathBuf),
    /// A project's task, or a script's flag or subcommand.
    CommandWord(Definition),
    Trigger {
        catalog: WorkspacePathBuf,
        normal: Box<str>,
    },
    Lane {
        catalog: WorkspacePathBuf,
        normal: Box<str>,
    },
    Key(&'static Key),
    EntityKey(&'static Key),
    Agent(String),
    FilingFolder {
        catalog: WorkspacePathBuf,
        folder: String,
    },
}

/// In the order to prefer them where they overlap.
pub fn in_file(view: &View, file: &WorkspacePath, text: &Arc<str>) -> Vec<(Span, Symbol)> {
    near(view, file, text, Span::new(0, text.len()))
}

/// At least those on some whole lines.
fn near(view: &View, file: &WorkspacePath, text: &Arc<str>, lines: Span) -> Vec<(Span, Symbol)> {
    let mut found = Vec::new();
    let indexed = view.document_at(file).and_then(|id| Some((id, view.document(id)?)));
    let trigger = |catalog: &WorkspacePath, normal: &str| Symbol::Trigger {
        catalog: catalog.into(),
        normal: normal.into(),
    };

    if let Some((document, skill)) = indexed.and_then(|(id, _)| view.skill(id)) {
        let catalog = document.catalog();
        let folder = |folder: &str| Symbol::FilingFolder { catalog: catalog.into(), folder: folder.into() };
        found.extend(
            skill
                .frontmatter
                .fields
                .iter()
                .filter_map(|field| Some((field.key_span, Symbol::Key(fields::known(&field.key)?)))),
        );

        found.extend(skill.triggers.iter().map(|own| (own.span, trigger(catalog, &own.normal))));
        let lanes = skill.lanes.iter().chain(skill.matrix.iter().map(|row| &row.lane));
        found.extend(
            lanes.map(|lane| {
                (lane.span, Symbol::Lane { catalog: catalog.into(), normal: lane.normal.clone() })
            }),
        );

        found.extend(
            skill.frontmatter.listed("applies-to").map(|(name, span)| (span, Symbol::Agent(name.into()))),
        );
        found.extend(skill.filing_folders().map(|(written, span)| (span, folder(written))));
        found.extend(skill.page_writes.iter().map(|write| (write.span, folder(folder_of(&write.path)))));
    }

    if let Some(entity) = indexed.and_then(|(id, _)| view.entities().of(id)) {
        let known = |name: &str| entities::keys(&entity).iter().find(|key| key.name == name);
        let fields = entity.frontmatter.fields.iter();
        found
            .extend(fields.filter_map(|field| Some((field.key_span, Symbol::EntityKey(known(&field.key)?)))));
    }

    let mentioned = view.referrer_at(file, text.clone()).found_in(&[lines]).into_iter().filter_map(|found| {
        let symbol = match (found.skill(view), found.verdict) {
            (Some(skill), _) => Symbol::Skill(skill),
            (None, Verdict::Found(Target::Entity(id))) => Symbol::Entity(id),
            (None, Verdict::Found(Target::Path { file, .. })) if view.probe(&file) == Presence::File => {
                Symbol::File(file)
            }
            _ => return None,
        };
        Some((found.reference.span, symbol))
    });

    found.extend(mentioned);
    if let Some((id, document)) = indexed {
        let routes = document.facts.resolver().into_iter().flat_map(|resolver| &resolver.routes);
        let routes = routes.zip(view.routes().links(id).into_iter().flat_map(|links| &links.outcomes));
        for (route, outcomes) in routes.filter(|(route, _)| route.span.touches(lines)) {
            let skills = route
                .targets
                .iter()
                .zip(outcomes)
                .filter_map(|(target, outcome)| Some((target, *outcome.skills().first()?)));

            let skills: Vec<_> = skills.collect();
            let catalog =
                skills.first().map_or(catalog::around(file.parent()), |&(_, skill)| view.catalog_of(skill));
            found.extend(skills.into_iter().map(|(target, skill)| (target.span, Symbol::Skill(skill))));
            found.extend(route.triggers.iter().map(|own| (own.span, trigger(catalog, &own.normal))));
        }
    }

    found
}

pub fn at(view: &View, file: &WorkspacePath, text: &Arc<str>, offset: usize) -> Option<(Span, Symbol)> {
    // In `make deploy`, the word is the target even if a skill has that name.
    if let Some((span, definition)) = commands::named_at(view, file, text, offset) {
        return Some((span, Symbol::CommandWord(definition)));
    }

    near(view, file, text, line_at(text, offset)).into_iter().find(|(span, _)| span.touches(Span::at(offset)))
}

pub fn definition(view: &View, symbol: &Symbol) -> Vec<Place> {
    let anchor =
        |id: FileId| view.skill(id).map(|(document, skill)| Place::new(&document.path, skill.anchor));
    match symbol {
        Symbol::Skill(id) => {
            let real = view.document(*id).and_then(|document| view.document_at(document.real_inside()?));
            Vec::from_iter(anchor(real.unwrap_or(*id)))
        }
        Symbol::Entity(id) => Vec::from_iter(
            view.entities().of(*id).map(|it| Place::new(view.path(*id), entities::anchor(&it))),
        ),
        Symbol::File(file) => vec![Place::new(file, Span::at(0))],
        Symbol::CommandWord(definition) => vec![definition.place.clone()],
        Symbol::Trigger { catalog, normal } => {
            owners(view, catalog, normal).into_iter().filter_map(anchor).collect()
        }
        Symbol::Lane { catalog, normal } => {
            view.lanes().claims_on(catalog, normal).filter_map(|claim| anchor(claim.owner)).collect()
        }
        Symbol::FilingFolder { catalog, folder } => {
            let rule = view
                .filing_rules(catalog)
                .and_then(|(file, rules)| Some(Place::new(view.path(file), rules.rule_for(folder)?.span)));
            Vec::from_iter(rule)
        }
        Symbol::Agent(name) => {
            let agent = view.agents().all().into_iter().find(|agent| agent.name.eq_ignore_ascii_case(name));
            Vec::from_iter(
                agent.and_then(|agent| Some(Place::new(view.path(*agent.files.first()?), Span::at(0)))),
            )
        }
        Symbol::Key(_) | Symbol::EntityKey(_) => Vec::new(),
    }
}

pub fn references(workspace: &Workspace, symbol: &Symbol, with_declaration: bool) -> Vec<Place> {
    let view = workspace.view();
    let place = |mention: &Mention| Place::new(&mention.file, mention.found.reference.span);
    let mut places: Vec<Place> = match symbol {
        Symbol::Skill(id) | Symbol::Entity(id) => {
            mentions::of(workspace, *id, &mentions::names_of(&view, *id)).iter().map(place).collect()
        }
        Symbol::File(target) => {
            let leads_there = |mention: &&Mention| matches!(&mention.found.verdict, Verdict::Found(Target::Path { file, .. }) if file == target);
            mentions::everywhere(workspace, &[target.file_name()], |_| false)
                .iter()
                .filter(leads_there)
                .map(place)
                .collect()
        }
        Symbol::Trigger { catalog, normal } => {
            let triggers = owners(&view, catalog, normal).into_iter().flat_map(|id| view.triggers().of(id));
            triggers
                .filter(|(_, trigger)| trigger.normal == *normal)
                .map(|(file, trigger)| Place::new(view.path(file), trigger.span))
                .collect()
        }
        Symbol::Lane { catalog, normal } => view
            .lanes()
            .claims_on(catalog, normal)
            .map(|claim| Place::new(view.path(claim.file), claim.lane.span))
            .collect(),
        Symbol::FilingFolder { catalog, folder } => {
            let skills = view.members(catalog).filter_map(|id| view.skill(id));
            let entries = skills
                .flat_map(|(document, skill)| skill.filing_folders().map(move |entry| (document, entry)));
            entries
                .filter(|(_, (listed, _))| listed == folder)
                .map(|(document, (_, span))| Place::new(&document.path, span))
                .collect()
        }
        Symbol::Agent(name) => {
            let skills = view.skills().filter_map(|id| view.skill(id));
            let entries = skills.flat_map(|(document, skill)| {
                skill.frontmatter.listed("applies-to").map(move |entry| (document, entry))
            });
            let naming = entries.filter(|(_, (listed, _))| listed.eq_ignore_ascii_case(name));
            naming.map(|(document, (_, span))| Place::new(&document.path, span)).collect()
        }
        Symbol::Key(_) | Symbol::EntityKey(_) | Symbol::CommandWord(_) => Vec::new(),
    };

    if let (Symbol::Skill(id), false) = (symbol, with_declaration) {
        let declarations: Vec<Place> =
            view.copies(*id).into_iter().flat_map(|copy| definition(&view, &Symbol::Skill(copy))).collect();
        places.retain(|place| !declarations.contains(place));
    }

    if matches!(symbol, Symbol::Entity(_)) && !with_declaration {
        let declarations = definition(&view, symbol);
        places.retain(|place| !declarations.contains(place));
    }

    places.sort();
    places.dedup();
    places
}

/// The skills that fire on a phrase, each once.
pub fn owners(view: &View, catalog: &WorkspacePath, normal: &str) -> Vec<FileId> {
    let mut owners: Vec<FileId> = view.triggers().holders(catalog, normal).map(|(owner, _)| owner).collect();
    owners.dedup();
    owners
}
