//! The map's branches for what stands beside the skills: subagents, commands and shared scripts.

use std::collections::BTreeMap;

use maud::{Markup, html};

use super::Scope;
use super::skills::Skills;
use super::widgets::chips;
use analysis::index::FileId;
use analysis::index::entities::{Entity, EntityKind};
use ide::entities;
use syntax::text::{Span, WorkspacePath, counted};

pub fn draw(scope: &Scope, skills: &Skills) -> Markup {
    let all = entities::distinct(&scope.view);
    let cards = |kind: EntityKind| {
        let shown = all.iter().filter(|entity| entity.kind == kind && scope.shows(entity.id));
        shown.map(|entity| entity_card(scope, skills, entity)).collect()
    };

    html! {
        (branch("Subagents", "subagent", cards(EntityKind::Subagent)))
        (branch("Commands", "command", cards(EntityKind::Command)))
        (branch("Shared scripts", "script", script_cards(scope, skills)))
    }
}

fn branch(title: &str, noun: &str, cards: Vec<Markup>) -> Markup {
    html! {
        @if !cards.is_empty() {
            div.branch.box.unrouted {
                div.source { h3 { (title) } small { (counted(cards.len(), noun)) } }
                div.holder { div.leaves data-limit="24" { @for card in &cards { (card) } } }
            }
        }
    }
}

fn entity_card(scope: &Scope, skills: &Skills, entity: &Entity) -> Markup {
    let view = &scope.view;
    let mut callers: Vec<FileId> = view.calls_of(entity.id).into_iter().map(|(file, _)| file).collect();
    callers.dedup();

    let mut used: Vec<FileId> =
        view.referrer(entity.id).skills().into_iter().map(|(_, skill)| skill).collect();
    used.sort_by_key(|&skill| view.path(skill));
    used.dedup();

    let rows = [
        ("Uses", links(scope, skills, &used)),
        ("Referred to by", files(scope, &callers)),
        ("File", files(scope, &view.entities().twins(entity.id))),
    ];
    card(&entities::title(entity), &entities::description(view, entity), &rows)
}

/// Each script in a folder that the skills share, if a skill runs it or nothing does.
fn script_cards(scope: &Scope, skills: &Skills) -> Vec<Markup> {
    let (view, scripts) = (&scope.view, scope.view.scripts());
    let mut users: BTreeMap<&WorkspacePath, (FileId, Vec<FileId>)> = BTreeMap::new();

    let mut homes: Vec<&WorkspacePath> =
        skills.all.iter().flat_map(|entry| entry.catalog.ancestors().skip(1).take(2)).collect();
    homes.sort();
    homes.dedup();
    homes.retain(|home| {
        scripts.shared_files(home).first().is_some_and(|it| scripts.home_of_shared(it).is_some())
    });

    for shared in homes.into_iter().map(|home| scripts.shared(home)) {
        users.extend(
            shared.reached.into_iter().chain(shared.dark).map(|id| (view.path(id), (id, Vec::new()))),
        );
    }
    for entry in &skills.all {
        for script in scripts.shared_by(entry.id) {
            users.entry(view.path(script)).or_insert((script, Vec::new())).1.push(entry.id);
        }
    }

    let card = |(file, (script, users)): (&WorkspacePath, (FileId, Vec<FileId>))| {
        card(
            file.file_name(),
            "",
            &[("Run by", links(scope, skills, &users)), ("File", files(scope, &[script]))],
        )
    };
    users.into_iter().map(card).collect()
}

fn card(name: &str, description: &str, rows: &[(&str, Markup)]) -> Markup {
    html! {
        details.item.skill {
            summary { span.node title=(name) { b { (name) } " " } }
            div.about {
                @if !description.is_empty() { p { (description) " " } }
                dl { @for (title, row) in rows.iter().filter(|(_, row)| !row.0.is_empty()) { dt { (title) } dd { (row) } } }
            }
        }
    }
}

fn links(scope: &Scope, skills: &Skills, ids: &[FileId]) -> Markup {
    html! { @for (place, &id) in ids.iter().enumerate() { @if place > 0 { ", " } (skills.link(&scope.view, id)) } }
}

fn files(scope: &Scope, ids: &[FileId]) -> Markup {
    let paths = ids.iter().map(|&id| scope.view.path(id));
    html! { @for file in paths { (scope.link(file, Span::at(0), chips([file]))) } }
}
