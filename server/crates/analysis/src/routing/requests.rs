//! The requests that a tree knows for each skill, from its tests and from the skill's own text.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::cases::{self, Owner, TRIGGER_SETS};
use crate::cues::descriptions::{ASKER, BEFORE_AN_OCCASION};
use crate::facts::fixtures::{self, Case};
use crate::facts::skill::Skill;
use crate::facts::triggers::{self, Origin};
use crate::index::document::Document;
use crate::index::{FileId, Index, View, catalog};
use syntax::text::phrase::{self, normalize};
use syntax::text::{Span, WorkspacePath, WorkspacePathBuf, one_line, pattern, stems};

/// Why a tree may have none, and the cure.
pub const NONE_KNOWN: &str = "No requests are known for these skills. Say \"Use when …\" in a description, add a \
    `routing-eval.jsonl` beside a skill, or have a model write one with `skillsight route --suggest SKILL`.";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Source {
    Fixture,
    Eval,
    Trigger,
    Description,
}

#[derive(Clone, Debug)]
pub struct Request {
    pub intent: String,
    /// The skill that should get it; `None` if no skill should, or if it only says which should not.
    pub skill: Option<FileId>,
    /// The names of others that may get it too.
    pub allowed: Vec<String>,
    /// The names of those that must not.
    pub not: Vec<String>,
    pub source: Source,
    pub file: WorkspacePathBuf,
}

impl Source {
    pub fn name(self) -> &'static str {
        ["fixture", "eval", "trigger", "description"][self as usize]
    }

    /// Whether the ranker reads these very words as part of the skill.
    pub fn is_own_text(self) -> bool {
        self >= Source::Trigger
    }
}

/// Each once for its skill, tests first. Nothing comes from a file outside the root, since requests are quoted.
pub fn of(index: &Index, skills: &[FileId]) -> Vec<Request> {
    let view = View::untracked(index);
    let mut requests = in_tests(index, &skills.iter().copied().collect());
    skills.iter().for_each(|&id| requests.extend(in_own_text(&view, id)));

    let mut seen = FxHashSet::default();
    requests.retain(|request| seen.insert((request.skill, normalize(&request.intent))));
    requests
}

/// A warning for each file of fixtures that has lines which are not read.
pub fn warnings(index: &Index) -> Vec<String> {
    let is_faulty = |document: &&Document| document.facts.fixtures().is_some_and(|it| !it.faults.is_empty());
    let mut files: Vec<_> =
        index.documents().map(|(_, document)| document).filter(is_faulty).map(|it| &it.path).collect();
    files.sort();

    let warning =
        |file| format!("warning: `{file}` has a line that is no fixture; `skillsight check` says why");
    files.into_iter().map(warning).collect()
}

fn in_tests(index: &Index, skills: &FxHashSet<FileId>) -> Vec<Request> {
    let in_file = |(file, source): (&WorkspacePathBuf, Source)| {
        let view = View::untracked(index);
        let chosen = |id: FileId| view.copies(id).into_iter().find(|copy| skills.contains(copy));
        let owner = view.skill_around(file);
        let is_wanted = owner.is_none_or(|id| chosen(id).is_some());
        let home = owner.map_or_else(|| catalog::around(file.parent()), |id| view.catalog_of(id));

        let mut requests = Vec::new();
        for case in cases_in(index, file, owner.map(|id| view.label(id)), is_wanted) {
            let named = |name| view.named_in(home, name).chain(view.named(name)).find_map(chosen);
            let skill = case.skill().and_then(named);
            if skill.is_some() || (case.expected.is_empty() && is_wanted) {
                let allowed = case.expected.into_iter().skip(1).chain(case.ambiguous_with).collect();
                let (intent, not) = (case.intent, case.not);
                requests.push(Request { intent, skill, allowed, not, source, file: file.clone() });
            }
        }
        requests
    };

    let files = index.files_within(WorkspacePath::ROOT).filter_map(|file| Some((file, source_of(file)?)));
    let mut requests: Vec<Request> = Vec::from_iter(files).into_par_iter().flat_map_iter(in_file).collect();
    requests.sort_by_key(|request| request.source);
    requests
}

fn source_of(file: &WorkspacePath) -> Option<Source> {
    let name = file.file_name();
    let is_a_list = name.eq_ignore_ascii_case(fixtures::FILE)
        || cases::SHARED_LISTS.contains(&name)
        || TRIGGER_SETS.iter().any(|set| file.ends_with(set));

    let is_an_eval = crate::facts::evals::is_file(file)
        || (name.ends_with(".json") && file.parent().file_name() == "evaluations");
    is_a_list.then_some(Source::Fixture).or(is_an_eval.then_some(Source::Eval))
}

/// A file that is malformed gives what it can; `check` and `route --cases` say what is wrong with it.
fn cases_in(index: &Index, file: &WorkspacePath, around: Option<&str>, may_read: bool) -> Vec<Case> {
    let document = index.id(file).and_then(|id| index.document(id));
    if document.is_some_and(|document| document.is_outside()) {
        return Vec::new();
    }

    let fixtures = document.and_then(|document| document.facts.fixtures());
    if let Some(fixtures) = fixtures.filter(|fixtures| !fixtures.cases.is_empty()) {
        return fixtures.cases.clone();
    }

    let text = may_read.then(|| index.disk.text_inside(file)).flatten();
    text.and_then(|text| cases::read(file, &text, Owner { chosen: None, around }).ok()).unwrap_or_default()
}

fn in_own_text(view: &View, id: FileId) -> Vec<Request> {
    let may_quote = |file: FileId| view.document(file).is_some_and(|document| !document.is_outside());
    let request = |intent: &str, source: Source, file: FileId| Request {
        intent: one_line(intent),
        skill: Some(id),
        allowed: Vec::new(),
        not: Vec::new(),
        source,
        file: view.path(file).to_owned(),
    };

    let triggers = view.copies(id).into_iter().flat_map(|copy| view.triggers().of(copy));
    let triggers = triggers.filter(|(file, trigger)| may_quote(*file) && trigger.origin != Origin::Keyword);
    let mut requests = Vec::from_iter(triggers.map(|(file, trigger)| {
        let source =
            if trigger.origin == Origin::Description { Source::Description } else { Source::Trigger };
        request(&trigger.text, source, file)
    }));

    let skill = view.skill(id).filter(|_| may_quote(id));
    let clauses = skill.into_iter().flat_map(|(_, skill)| clauses(skill));
    requests.extend(clauses.map(|clause| request(clause, Source::Description, id)));
    requests
}

/// What a description says that the skill does, and each occasion that it names. Quoted examples are triggers.
fn clauses(skill: &Skill) -> Vec<&str> {
    let usage = ["when_to_use", "when-to-use"].into_iter().filter_map(|key| skill.frontmatter.text(key));
    let mut clauses = Vec::new();

    for text in std::iter::once(skill.description()).chain(usage) {
        let excluded = triggers::exclusions(text);
        let mut has_summary = false;

        for sentence in triggers::sentences(text) {
            let whole = Span::of(sentence, text);
            let cut = excluded.iter().map(|clause| clause.start()).find(|&start| whole.contains(start));
            let sentence = &text[whole.start()..cut.unwrap_or(whole.end())];

            let (lead, occasions) = match BEFORE_AN_OCCASION.find(sentence) {
                Some(cue) => (&sentence[..cue.start()], &sentence[cue.end()..]),
                None => (sentence, ""),
            };

            // Later sentences tell how the skill works, which nobody asks for.
            if !has_summary && stems::digests(lead).len() > 1 {
                clauses.push(lead);
                has_summary = true;
            }

            let occasions = pattern!(r"[;；]|,\s+(?:or |and )?|\sor (?:when|if)\s|\(\d\)").split(occasions);
            clauses.extend(occasions.map(|part| &part[ASKER.find(part).map_or(0, |asker| asker.end())..]));
        }
    }

    let tidy = clauses.into_iter().map(|clause| clause.trim().trim_end_matches(['.', ',', ':', '。']));
    tidy.filter(|clause| phrase::quoted(clause).is_empty() && stems::digests(clause).len() > 1).collect()
}
