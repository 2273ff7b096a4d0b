//! Asks a model which skill it would pick for each routing fixture.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{anyhow, ensure};
use serde::Serialize;
use serde_json::json;

use super::listing::{self, Listing};
use super::picker::{Picker, pick};
use super::{Options, Report, Status, read, tally};
use crate::calls::{Caller, Failure};
use analysis::facts::fixtures;
use analysis::facts::fixtures::Case;
use analysis::hosts::Host;
use analysis::index::{FileId, catalog};
use analysis::routing::cases::{self, Owner, TRIGGER_SETS};
use analysis::workspace::Workspace;
use syntax::text::{WorkspacePath, counted, excerpt};

struct Fixture<'a> {
    file: &'a WorkspacePath,
    catalog: &'a WorkspacePath,
    case: Case,
}

#[derive(Serialize)]
struct Picks {
    status: Status,
    right: usize,
    /// The readable ones; `None` is no skill.
    picks: Vec<Option<String>>,
    unreadable: Vec<String>,
    errors: Vec<String>,
}

pub fn run(workspace: &Workspace, skills: &[FileId], options: &Options) -> anyhow::Result<Report> {
    let view = workspace.view();
    let host = listing::host(&view, options.host.as_deref())?;

    let fixtures = find(workspace, skills, !options.are_skills_named)?;
    ensure!(!fixtures.is_empty(), "there are no routing fixtures; add a `{}` beside a skill", fixtures::FILE);

    let caller = Caller::new(workspace, &options.calls)?;
    let mut listings = BTreeMap::new();
    for Fixture { file, catalog, .. } in &fixtures {
        if !listings.contains_key(catalog) {
            let members = Vec::from_iter(view.members(catalog));
            let listing = listing::of(workspace, &caller, options.host.as_deref(), &members)?;
            ensure!(
                listing.choices().count() > 0,
                "{} would list none of the skills around `{file}`",
                host.name
            );
            listings.insert(*catalog, listing);
        }
    }

    let picker = Picker::model(&caller)?;
    let repeats = usize::from(options.repeats);
    let asks: Vec<_> =
        fixtures.iter().flat_map(|fixture| (0..repeats).map(move |repeat| (fixture, repeat))).collect();
    let replies = caller.each(&asks, |&(fixture, repeat)| {
        let label = format!("{}:{}", fixture.file, fixture.case.line);
        picker.ask(&caller, &listings[fixture.catalog], &fixture.case.intent, &label, repeat)
    });
    if replies.iter().all(Result::is_ok) {
        caller.finish();
    }
    let judged = fixtures.iter().zip(replies.chunks(repeats));
    let judged: Vec<_> =
        judged.map(|(it, replies)| (it, judge(&it.case, &listings[it.catalog], replies))).collect();
    Ok(report(&judged, &listings, host, &picker.to_string()))
}

fn find<'a>(workspace: &'a Workspace, skills: &[FileId], is_all: bool) -> anyhow::Result<Vec<Fixture<'a>>> {
    let view = workspace.view();
    let mut found = Vec::new();
    for file in workspace.index().files_within(WorkspacePath::ROOT).map(|file| &**file) {
        let is_own_format = file.file_name().eq_ignore_ascii_case(fixtures::FILE);
        if !is_own_format && !TRIGGER_SETS.iter().any(|name| file.ends_with(name)) {
            continue;
        }

        let owner = view.skill_around(file);
        if !owner.map_or(is_own_format, |id| skills.contains(&id)) {
            continue;
        }

        let text = read(workspace, file)?;
        if is_own_format && matches!(fixtures::read(&text), it if it.cases.is_empty() && it.faults.is_empty())
        {
            continue;
        }

        let cases = cases::read(file, &text, Owner { chosen: None, around: owner.map(|id| view.label(id)) })
            .map_err(|fault| anyhow!("{file}:{fault}"))?;
        let catalog = owner.map_or_else(|| catalog::around(file.parent()), |id| view.catalog_of(id));

        for mut case in cases {
            let is_chosen = |name: &String| view.named(name).any(|id| skills.contains(&id));
            if !(is_all || owner.is_some() || case.expected.iter().any(is_chosen)) {
                continue;
            }

            // A fixture may call a skill by its folder, where the host shows its `name`.
            for name in case.expected.iter_mut().chain(&mut case.not).chain(&mut case.ambiguous_with) {
                let declared = view.named_in(catalog, name).find_map(|id| view.skill(id)?.1.name());
                declared.into_iter().for_each(|declared| *name = declared.into());
            }
            found.push(Fixture { file, catalog, case });
        }
    }

    Ok(found)
}

fn is_right(case: &Case, pick: &Option<String>) -> bool {
    match pick {
        None => case.expected.is_empty(),
        Some(name) if case.not.contains(name) => false,
        Some(_) if case.expected.is_empty() && !case.not.is_empty() => true,
        Some(name) => case.expected.contains(name) || case.ambiguous_with.contains(name),
    }
}

fn judge(case: &Case, listing: &Listing, replies: &[Result<String, Failure>]) -> Picks {
    let (mut picks, mut unreadable, mut errors) = (Vec::new(), Vec::new(), Vec::new());
    for reply in replies {
        match reply.as_ref().map(|reply| pick(reply, listing).ok_or_else(|| excerpt(reply))) {
            Ok(Ok(pick)) => picks.push(pick),
            Ok(Err(reply)) => unreadable.push(reply),
            Err(failure) => errors.push(failure.to_string()),
        }
    }

    let right = picks.iter().filter(|pick| is_right(case, pick)).count();
    let status = match () {
        _ if !errors.is_empty() => Status::Error,
        _ if unreadable.len() >= picks.len() => Status::Inconclusive,
        _ if right * 2 > picks.len() => Status::Passed,
        _ => Status::Failed,
    };
    Picks { status, right, picks, unreadable, errors }
}

fn report(
    judged: &[(&Fixture, Picks)],
    listings: &BTreeMap<&WorkspacePath, Listing>,
    host: &Host,
    model: &str,
) -> Report {
    let mut text = format!("{model}, picking from the listing of {}.\n", host.name);
    let files = BTreeSet::from_iter(listings.values().flat_map(|it| &it.instructions).map(|it| it.as_str()));
    if !files.is_empty() {
        text += &format!("It was also shown {}.\n", Vec::from_iter(files).join(", "));
    }

    for name in BTreeSet::from_iter(listings.values().flat_map(|listing| &listing.ignored)) {
        text +=
            &format!("Left out `{name}`: git ignores it. To show it anyway, pass its folder to --include.\n");
    }

    for listing in listings.values() {
        for (names, fate) in [
            (&listing.shortened, "the whole description of"),
            (&listing.without_description, "the description of"),
            (&listing.left_out, "even the name of"),
        ] {
            if !names.is_empty() {
                text += &format!("warning: the listing has no room for {fate}: {}\n", names.join(", "));
            }
        }
    }

    let (mut cases, mut thefts) = (Vec::new(), BTreeMap::<_, usize>::new());
    for (Fixture { file, catalog, case }, result) in judged {
        for pick in result.picks.iter().filter(|pick| !is_right(case, pick)) {
            *thefts.entry((pick.as_deref(), case.expected.first())).or_default() += 1;
        }

        if result.status != Status::Passed {
            let Picks { status, right, picks, unreadable, errors } = result;
            text += &format!("{file}:{}: {}: \"{}\": ", case.line, status.name(), excerpt(&case.intent));
            text +=
                &format!("{right} right, {} wrong, {} unreadable\n", picks.len() - right, unreadable.len());
            text.extend(errors.first().map(|error| format!("  {error}\n")));
            text.extend(unreadable.first().map(|reply| format!("  a reply was: {reply}\n")));

            let unlisted = case.expected.iter().filter(|name| !listings[catalog].offers(name));
            text.extend(unlisted.map(|name| format!("  `{name}` is not in the listing\n")));
        }

        cases.push(json!({
            "file": file, "line": case.line, "intent": case.intent, "expected": case.expected, "not": case.not,
            "result": result,
        }));
    }

    let mut thefts: Vec<_> = thefts.into_iter().collect();
    thefts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    for &((picked, expected), count) in &thefts {
        let picks = counted(count, "pick");
        text += &match (picked, expected) {
            (Some(thief), Some(owner)) => format!("`{thief}` stole {picks} from `{owner}`\n"),
            (Some(thief), None) => format!("`{thief}` took {picks} where it should not fire\n"),
            (None, owner) => format!("`{}` lost {picks} to no skill\n", owner.map_or("", String::as_str)),
        };
    }

    let statuses = || judged.iter().map(|(_, result)| result.status);
    let unreadable: usize = judged.iter().map(|(_, result)| result.unreadable.len()).sum();
    let replies = unreadable + judged.iter().map(|(_, result)| result.picks.len()).sum::<usize>();
    text += &format!("{}: {}. ", counted(judged.len(), "case"), tally(statuses()));
    text += &format!("Unreadable replies: {unreadable} of {replies}.\n");

    let mut status = statuses().max().unwrap_or(Status::Skipped);
    if status != Status::Error && unreadable * 2 >= replies {
        status = Status::Inconclusive;
        text += "Inconclusive: too few replies were readable to say anything about the skills.\n";
    }

    let thefts: Vec<_> = thefts
        .iter()
        .map(|((picked, expected), count)| json!({ "picked": picked, "expected": expected, "count": count }))
        .collect();

    let json = json!({
        "version": 1, "status": status, "host": host.id, "model": model, "replies": replies,
        "unreadable": unreadable, "listings": listings, "thefts": thefts, "cases": cases,
    });
    Report { status, text, json }
}
