//! Hover text, in Markdown. Whatever comes from a user's file is escaped.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::commands::{Definition, Role};
use super::cost::Cost;
use super::entities;
use super::overview::{self, Part};
use super::roster::Roster;
use super::symbols::{Symbol, owners};
use analysis::capabilities;
use analysis::hosts;
use analysis::index::references::{Followed, Target, Verdict};
use analysis::index::{FileId, View};
use analysis::routing::rivals::Pair;
use analysis::workspace::Workspace;
use syntax::text::lines::line_at;
use syntax::text::{Span, WorkspacePath, counted, excerpt, one_line, pattern};

const MAX_LISTED: usize = 12;

pub fn describe(workspace: &Workspace, symbol: &Symbol) -> Option<String> {
    let view = workspace.view();
    let names = |skills: Vec<FileId>| listed(skills.into_iter().map(|id| code(view.title(id))).collect());
    Some(match symbol {
        Symbol::Skill(id) => skill(workspace, *id)?,
        Symbol::Entity(id) => entity(&view, *id)?,
        Symbol::EntityKey(key) => format!("`{}`\n\n{}", key.name, key.meaning),
        Symbol::File(_) => return None,
        Symbol::CommandWord(definition) => command_word(definition),
        Symbol::Trigger { catalog, normal } => match owners(&view, catalog, normal) {
            none if none.is_empty() => "This trigger leads to no skill here.".into(),
            one if one.len() == 1 => format!("Only {} fires on this trigger.", names(one)),
            several => format!("{} skills fire on this trigger: {}", several.len(), names(several)),
        },
        Symbol::Lane { catalog, normal } => {
            let mut owners: Vec<FileId> =
                view.lanes().claims_on(catalog, normal).map(|claim| claim.owner).collect();
            owners.sort_by_key(|&id| view.path(id));
            owners.dedup();

            if owners.is_empty() {
                "No skill here owns this lane.".into()
            } else {
                format!("A lane, claimed by {}", names(owners))
            }
        }
        Symbol::Agent(name) => {
            let roster = Roster::of(&view);
            let gates = roster.gates(&view, roster.find(name)?).into_iter().map(|gate| gate.skill);
            match gates.collect::<Vec<_>>() {
                none if none.is_empty() => "An agent, to which no gate applies.".into(),
                gates => format!("An agent, whose gates are {}", names(gates)),
            }
        }
        Symbol::Key(key) => {
            let readers = hosts::readers_of(key.name);
            let readers = if readers.is_empty() {
                "No host is known to read it.".into()
            } else {
                format!("Read by {}.", readers.join(", "))
            };
            format!("`{}`\n\n{}\n\n{readers}", key.name, key.meaning)
        }
        Symbol::FilingFolder { catalog, folder } => {
            let (file, rules) = view.filing_rules(catalog)?;
            let may_quote = view.document(file).is_some_and(|document| !document.is_outside());
            match rules.rule_for(folder).filter(|_| may_quote) {
                Some(rule) => format!(
                    "{} in {}\n\n{}",
                    code(&format!("{}/", rule.path)),
                    code(view.path(file)),
                    plain(&rule.purpose)
                ),
                None if rules.allows(folder) => format!("Allowed by {}.", code(view.path(file))),
                None => format!("No rule in {} allows this folder.", code(view.path(file))),
            }
        }
    })
}

/// The verdict on the reference at an offset, as `check --explain` gives it.
pub fn verdict(view: &View, file: &WorkspacePath, text: &Arc<str>, offset: usize) -> Option<(Span, String)> {
    let all = view.referrer_at(file, text.clone()).explained(&[line_at(text, offset)]);
    let Followed { reference, verdict } =
        all.into_iter().find(|it| it.reference.span.touches(Span::at(offset)))?;

    // Its own name needs no verdict.
    let is_own =
        matches!(verdict, Verdict::Found(Target::Skill(id) | Target::Entity(id)) if view.path(id) == file);
    (!is_own).then(|| {
        (
            reference.span,
            format!("**{}**: {}", verdict.name(), plain(&verdict.reason(view, text).replace('`', ""))),
        )
    })
}

fn skill(workspace: &Workspace, id: FileId) -> Option<String> {
    let (document, skill) = workspace.view().skill(id)?;
    let mut page = format!("**{}**", plain(workspace.view().title(id)));
    if !document.is_outside() {
        page += &format!("\n\n{}\n", plain(skill.description()));
    }

    let parts = overview::parts(workspace, id);
    let route = |route: &Part| {
        if route.detail.ends_with(&route.label) {
            code(&route.detail)
        } else {
            format!("{} › {}", code(&route.detail), plain(&route.label))
        }
    };

    let labels = |parts: &[Part]| parts.iter().map(|part| code(&part.label)).collect::<Vec<_>>();
    for (title, items) in [
        ("Triggers", labels(&parts.triggers)),
        ("Lanes", labels(&parts.lanes)),
        ("Routes", parts.routes.iter().map(route).collect()),
    ] {
        if !items.is_empty() {
            page += &format!("\n- {title}: {}", listed(items));
        }
    }

    page += &capability_rows(&workspace.view(), id);

    let folder = workspace.view().path(workspace.view().ranked_copies(id)[0]).parent();
    let all_loads = &workspace.index().field_notes.loads;
    if let Some(loads) = all_loads.get(folder) {
        let last = loads.last_date.as_ref().map(|date| format!(", last on {date}")).unwrap_or_default();
        page += &format!("\n- Loaded: {}{last}", counted(loads.count, "time"));
    } else if !all_loads.is_empty() {
        page += "\n- Loaded: never, in the conversations read";
    }

    Some(format!("{page}\n- Cost: {}", Cost::of(document)))
}

fn command_word(Definition { name, role, place, about }: &Definition) -> String {
    let about = if matches!(role, Role::Task(_)) { block(about) } else { plain(about) };
    format!("{}, a {} of {}\n\n{about}", code(name), role.noun(), code(&place.file)).trim_end().into()
}

fn entity(view: &View, id: FileId) -> Option<String> {
    let entity = view.entities().of(id)?;
    let (title, description) =
        (plain(&entities::title(&entity)), plain(&entities::description(view, &entity)));
    let mut page =
        format!("**{title}**, a {} of {}\n\n{description}\n", entity.kind.noun(), entity.host.name);

    let may_quote = view.document(id).is_some_and(|document| !document.is_outside());
    let values = |key: &str| {
        let node = entity.frontmatter.get(key).filter(|_| may_quote);
        Vec::from_iter(node.into_iter().flat_map(|node| node.comma_separated()).map(|(value, _)| code(value)))
    };
    let callers = view.calls_of(id).into_iter().map(|(file, _)| code(view.path(file))).collect();

    for (title, items) in [("Tools", values("tools")), ("Skills", values("skills")), ("Called from", callers)]
    {
        if !items.is_empty() {
            page += &format!("\n- {title}: {}", listed(items));
        }
    }
    Some(page + &capability_rows(view, id))
}

/// What a plugin or a file of hooks may do, on the line of its `name`, its `hooks` or its servers.
pub fn plugin(view: &View, file: &WorkspacePath, text: &str, offset: usize) -> Option<(Span, String)> {
    let line = line_at(text, offset).slice(text);
    let key = pattern!(r#""(?:name|hooks|mcpServers|lspServers)"\s*:"#).find(line)?;

    let id = view.document_at(file)?;
    let (name, rows) = (capabilities::plugin_name(view, id)?, capability_rows(view, id));
    let span = Span::of(line[key.start()..].trim_end(), text);
    (!rows.is_empty()).then(|| (span, format!("**{}**\n{rows}", plain(&name))))
}

fn capability_rows(view: &View, id: FileId) -> String {
    let all = capabilities::of(view, id);
    let rows = capabilities::by_kind(&all).map(|(kind, run)| {
        format!("\n- {}: {}", kind.heading(), listed(run.iter().map(|it| code(&it.text)).collect()))
    });
    rows.collect()
}

/// `None` if it has none.
pub fn rivals(workspace: &Workspace, id: FileId, pairs: &[Pair]) -> Option<String> {
    let view = workspace.view();
    let line = |pair: &Pair| {
        let closest = pair.evidence.first()?;
        let verb = closest.verb();
        Some(format!(
            "- **{}**{}{} {}, by {}\n",
            plain(view.title(pair.other_than(id))),
            if pair.is_weak() { " (weak)" } else { "" },
            if closest.rival == id { format!(": this skill {verb} its request") } else { format!(" {verb}") },
            code(&closest.request.intent),
            plain(&closest.words.join(", "))
        ))
    };

    let lines: String = pairs.iter().take(MAX_LISTED).filter_map(line).collect();
    (!lines.is_empty()).then(|| format!("Competes for requests with:\n\n{lines}"))
}

fn listed(mut items: Vec<String>) -> String {
    // Several routes under one heading read alike.
    let mut seen = FxHashSet::default();
    items.retain(|item| seen.insert(item.clone()));

    let more = items.len().saturating_sub(MAX_LISTED);
    items.truncate(MAX_LISTED);
    items.join(", ") + &if more > 0 { format!(" and {more} more") } else { String::new() }
}

pub fn code(text: &str) -> String {
    format!("`{}`", excerpt(text).replace('`', "'"))
}

/// Its fence is longer than any in the text.
fn block(text: &str) -> String {
    let text = text[..text.floor_char_boundary(2000)].trim_end();
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}sh\n{text}\n{fence}")
}

/// Escapes only what could become a link, an image, a tag or a block: terminal editors show the backslashes.
pub fn plain(text: &str) -> String {
    let line = one_line(&text[..text.floor_char_boundary(2000)]);
    let escape = |(at, c): (usize, char)| {
        let is_markup = "\\[<`*".contains(c) || (at == 0 && "#>-+~|".contains(c));
        is_markup.then_some('\\').into_iter().chain([c])
    };
    line.char_indices().flat_map(escape).collect()
}
