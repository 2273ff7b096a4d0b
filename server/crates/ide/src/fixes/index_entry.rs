//! Adds the skills that a README or an index leaves out, each to the list that suits it and in that list's style.

mod imitation;
mod lists;
mod rows;

use std::collections::BTreeMap;

use super::edit::{Operation, edited};
use super::route::vocabulary::Vocabulary;
use super::{Fix, Safety, Site};
use analysis::cues;
use analysis::index::document::Document;
use analysis::index::{FileId, View};
use imitation::{Newcomer, commonest};
use lists::{Entry, Layout, List, split_line_break};
use syntax::parse::{frontmatter, markdown};
use syntax::text::lines::lines;
use syntax::text::{Span, pattern, without_bom};

/// In fewer entries, the order of the alphabet may be chance.
const LEAST_SORTED: usize = 3;

pub(super) fn add(site: &Site, page: FileId) -> Option<Fix> {
    let (view, file) = (site.view, site.view.path(page));
    let text = &site.workspace.source(file)?.text;
    let start = frontmatter::parse(text).body_start.max(text.len() - without_bom(text).len());
    let body = markdown::scan(text, start);
    let prose = body.prose(text, start);

    // A heading that is a skill's name is no reference, but opens that skill's entry.
    let referrer = view.referrer(page);
    let headings = body.headings.iter().filter_map(|heading| {
        let name = heading.title.slice(text).trim_matches(['`', '*', '/']);
        Some((heading.title, referrer.skill_called(name)?))
    });

    let mut mentions = Vec::from_iter(referrer.skills().into_iter().chain(headings));
    mentions.retain(|&(_, skill)| view.catalog_of(skill) == site.document.catalog());
    mentions.sort();
    let all = lists::find(text, &prose, start, &body, &mentions);

    let mut skills = site.skills();
    skills.sort_by_key(|(_, skill)| sort_key(skill));

    let mut additions: BTreeMap<usize, Vec<(&Document, String)>> = BTreeMap::new();
    for (id, skill) in skills {
        let newcomer = Newcomer { workspace: site.workspace, page: file, text, skill };
        let written = |(at, list)| Some((at, write(&newcomer, &prose, list)?));
        let (at, entry) = choose(view, id, all.iter().enumerate().filter_map(written).collect(), &all)?;
        additions.entry(at).or_default().push((skill, entry));
    }

    let edits = additions.into_iter().flat_map(|(at, added)| insert(view, text, &all[at], added));
    let edits: Vec<_> = edits.map(|(span, new)| Operation::edit(file, text, span, &new)).collect();

    let title = format!("Add {} to the list in {file}", site.skills_in_words());
    Some(Fix::new(title, Safety::Manual, vec![Operation::rewrite(file, text, &edited(file, text, &edits))]))
}

fn sort_key(skill: &Document) -> String {
    skill.folder_name.to_lowercase()
}

/// Each entry is imitated, and the majority decides, so that one entry's quirk is not copied.
fn write(newcomer: &Newcomer, prose: &str, list: &List) -> Option<String> {
    let like = |entry: &Entry| {
        let old = Vec::from_iter(lines(split_line_break(entry.span.slice(newcomer.text)).0)).join("\n");
        let marker =
            pattern!(r"^[ \t>]*(?:(?:#+|[-*+]|\d{1,9}[.)])[ \t]+)*(?:\[[ xX]\] )?").find(&old)?.as_str();
        let written = newcomer.written_like(&old[marker.len()..], entry.skill?)?;
        Some(pattern!(r"\d+").replace(marker, "1").into_owned() + &written)
    };

    match &list.layout {
        Layout::Table(table) => rows::write(newcomer, prose, table, &list.entries),
        Layout::Blocks | Layout::Line => commonest(list.entries.iter().filter_map(like)),
    }
    .filter(|entry| newcomer.skill.names().any(|name| entry.contains(name)))
}

/// Of the lists that could be imitated: one that holds most skills, else the category that is most like the skill.
fn choose(view: &View, id: FileId, mut fit: Vec<(usize, String)>, all: &[List]) -> Option<(usize, String)> {
    let members: Vec<Vec<FileId>> = all.iter().map(List::members).collect();

    // Lists of one skill each are more likely the insides of entries, in a layout that is not known here.
    if fit.iter().all(|(at, _)| members[*at].len() < 2) {
        return None;
    }

    let mut prefer = |is_better: &dyn Fn(usize) -> bool| {
        if fit.iter().any(|(at, _)| is_better(*at)) {
            fit.retain(|(at, _)| is_better(*at));
        }
    };

    let mut listed = members.concat();
    listed.sort();
    listed.dedup();
    let group_of = |skill: FileId| view.path(skill).parent().parent();

    prefer(&|at| members[at].len() == listed.len());
    prefer(&|at| !cues::absence::IN_TITLE.is_match(all[at].heading));
    prefer(&|at| members[at].iter().any(|&member| group_of(member) == group_of(id)));
    prefer(&|at| !matches!(all[at].layout, Layout::Line));

    let groups = fit.iter().map(|(at, _)| (all[*at].heading, &members[*at][..]));
    let scores = Vocabulary::new(view, groups).similarity(view, id);
    let best = fit.into_iter().zip(scores).rev().max_by(|((a, _), one), ((b, _), other)| {
        one.total_cmp(other).then(members[*a].len().cmp(&members[*b].len()))
    });
    best.map(|(chosen, _)| chosen)
}

/// The edits that keep a sorted list sorted, and a numbered one numbered. `added` is sorted.
fn insert(view: &View, text: &str, list: &List, added: Vec<(&Document, String)>) -> Vec<(Span, String)> {
    let key = |entry: &Entry| view.document(entry.skill?).map(sort_key);
    let keys: Vec<String> = list.entries.iter().filter_map(key).collect();
    let is_sorted = keys.len() >= LEAST_SORTED && keys.is_sorted();

    let numbers: Option<Vec<u64>> =
        list.entries.iter().map(|entry| number_in(entry.span.slice(text))?.parse().ok()).collect();
    let step = u64::from(numbers.as_ref().is_some_and(|all| all.len() == 1 || all[0] != all[1]));
    let numbered = |entry: &str, position: usize, shift: u64| match &numbers {
        Some(numbers) if number_in(entry).is_some() => {
            pattern!(r"\d+").replace(entry, (numbers[position] + shift).to_string()).into_owned()
        }
        _ => entry.to_owned(),
    };

    let (separator, last) = (list.separator(text), list.last_to_follow(text));
    let line_break = list.line_break(text);
    let (mut edits, mut shift, mut added) = (Vec::new(), 0, added.into_iter().peekable());

    for (position, entry) in list.entries[..=last].iter().enumerate() {
        let goes_before = |(skill, _): &(&Document, String)| {
            is_sorted && key(entry).is_some_and(|key| sort_key(skill) < key)
        };
        while let Some((_, new)) = added.next_if(goes_before) {
            edits.push((
                Span::at(entry.span.start()),
                numbered(&new, position, shift) + &line_break + &separator,
            ));
            shift += step;
        }

        if let Some((numbers, old)) = numbers.as_ref().zip(number_in(entry.span.slice(text)))
            && shift > 0
        {
            edits.push((Span::of(old, text), (numbers[position] + shift).to_string()));
        }
    }

    let (before, after) = match split_line_break(list.entries[last].span.slice(text)) {
        (_, "") => (format!("{line_break}{separator}"), ""),
        _ => (separator, line_break.as_str()),
    };
    for (_, new) in added {
        shift += step;
        edits.push((
            Span::at(list.entries[last].span.end()),
            before.clone() + &numbered(&new, last, shift) + after,
        ));
    }
    edits
}

/// The number that opens an item, a heading or a row.
fn number_in(entry: &str) -> Option<&str> {
    Some(pattern!(r"^[ \t>#|]*(\d{1,9})(?:[.)]\s|\s*\|)").captures(entry)?.get(1)?.as_str())
}
