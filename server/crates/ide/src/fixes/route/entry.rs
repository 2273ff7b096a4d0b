//! What a new route says.

use analysis::cues;
use analysis::facts::resolver::{Dialect, Route};
use analysis::facts::triggers::{Origin, Trigger};
use analysis::index::document::Document;
use analysis::index::{FileId, View};
use syntax::text::phrase::normalize;
use syntax::text::{Pattern, one_line, pattern, stems};

const MAX_TRIGGERS: usize = 6;
/// With more words than this, a phrase is a sentence, which no user would repeat.
const LONGEST_PHRASE: usize = 5;

pub(super) struct Entry<'a> {
    pub skill: &'a Document,
    /// Empty if the skill has none; then `summary` stands in.
    pub triggers: Vec<String>,
    pub summary: String,
}

impl<'a> Entry<'a> {
    pub fn of(view: &View<'a>, id: FileId) -> Option<Entry<'a>> {
        let (document, skill) = view.skill(id)?;
        let mut entry = Entry {
            skill: document,
            triggers: Vec::new(),
            summary: document.folder_name.replace(['-', '_'], " "),
        };
        if document.is_outside() {
            return Some(entry);
        }

        // A hint that another skill has too would become an overlap once it stood in a row.
        let is_free =
            |normal: &str| view.triggers().holders(document.catalog(), normal).all(|(owner, _)| owner == id);
        let usable =
            skill.triggers.iter().filter(|trigger| !trigger.origin.is_loose() || is_free(&trigger.normal));
        let has_firm = skill.triggers.first().is_some_and(|first| !first.origin.is_loose());

        let usable = usable.filter(|trigger| !(has_firm && trigger.origin.is_loose()));
        let requests = usable.filter(|trigger| {
            trigger.origin != Origin::Description || is_quoted_request(skill.description(), trigger)
        });
        entry.triggers = requests.take(MAX_TRIGGERS).map(|trigger| one_line(&trigger.text)).collect();
        entry.triggers.dedup();

        if !skill.description().is_empty() {
            entry.summary = first_sentence(&one_line(skill.description()));
        }

        if !is_free(&normalize(&entry.summary)) {
            entry.summary += &format!(" ({})", document.folder_name);
        }
        Some(entry)
    }

    /// Gives it a phrase from its description, if it has none and its resolver holds phrases. Returns whether it
    /// then has fitting words.
    pub fn find_words(&mut self, view: &View, id: FileId) -> bool {
        let description =
            self.skill.skill().filter(|_| !self.skill.is_outside()).map_or("", |skill| skill.description());
        if !self.triggers.is_empty() || takes_summaries(view, id, description) {
            return true;
        }

        let is_free = |phrase: &&str| {
            view.triggers().holders(self.skill.catalog(), &normalize(phrase)).next().is_none()
        };
        self.triggers
            .extend(occasion(description).filter(|text| is_a_phrase(text)).filter(is_free).map(one_line));
        let says_what_it_does =
            !description.is_empty() && !cues::descriptions::INVITATION.is_match(&self.summary);
        !self.triggers.is_empty() || (says_what_it_does && is_a_phrase(&self.summary))
    }

    pub fn phrases(&self) -> &[String] {
        if self.triggers.is_empty() { std::slice::from_ref(&self.summary) } else { &self.triggers }
    }
}

/// A description also quotes titles, and things that the agent should not say.
fn is_quoted_request(description: &str, trigger: &Trigger) -> bool {
    let is_announced = |at: usize| {
        let sentence = description[..at].rsplit(". ").next().unwrap_or("");
        let last = |cue: &'static Pattern| cue.find_iter(sentence).last().map(|found| found.end());
        last(&cues::descriptions::ANNOUNCES_REQUESTS).max(last(&cues::descriptions::OPENS_A_REQUEST))
            > last(&cues::descriptions::AGENT_SPEAKS)
    };
    trigger.normal.contains(' ') && description.find(&*trigger.text).is_none_or(is_announced)
}

/// The "planning around tides" of "Use when planning around tides".
fn occasion(description: &str) -> Option<&str> {
    Some(cues::descriptions::OCCASION.captures(description)?.get(1)?.as_str().trim())
}

fn is_a_phrase(text: &str) -> bool {
    let words: Vec<String> = text.split_whitespace().map(normalize).collect();
    let is_one_thing = !text.contains([',', '"', '(', '`']) && !text.contains(" or ");

    is_one_thing
        && words.len() <= LONGEST_PHRASE
        && words.iter().filter(|word| !stems::is_filler(word)).count() >= 2
}

/// Whether the resolver's routes are mostly bare names, or else sentences, which a description can stand among.
fn takes_summaries(view: &View, id: FileId, description: &str) -> bool {
    let resolvers = view.routes().resolvers_of(view.catalog_of(id));
    let Some(resolver) = resolvers.first().and_then(|&first| view.document(first)?.facts.resolver()) else {
        return false;
    };

    // A hook's rules take keywords, and the skill's name gives those.
    if resolver.groups.iter().any(|group| group.dialect == Dialect::SkillRules) {
        return true;
    }

    let fits = |route: &&Route| match route.triggers.first() {
        None => true,
        Some(first) => !description.is_empty() && first.normal.split(' ').count() > LONGEST_PHRASE,
    };
    let sample = &resolver.routes[..resolver.routes.len().min(50)];
    sample.iter().filter(fits).count() * 2 > sample.len()
}

pub fn first_sentence(description: &str) -> String {
    // Long enough for nearly any sentence, whose end may hold its conditions.
    const LIMIT: usize = 300;
    let end =
        pattern!(r"(?:\w{2}|\W)[.!?](?: |$)|。").find(description).map_or(description.len(), |end| end.end());
    let sentence = description[..end].trim_end_matches(['.', '。', ' ']);

    match sentence.char_indices().nth(LIMIT) {
        Some((cut, _)) => {
            sentence[..sentence[..cut].rfind(' ').unwrap_or(cut)].trim_end_matches([',', ';']).to_owned()
                + " …"
        }
        None => sentence.to_owned(),
    }
}
