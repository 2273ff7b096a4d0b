//! The phrases that a skill answers to, from each place where authors put them.

use crate::cues;
use syntax::parse::frontmatter::Frontmatter;
use syntax::parse::yaml::{Node, Value};
use syntax::text::phrase::{self, normalize};
use syntax::text::{Span, one_line, pattern};

#[derive(Clone, Debug, PartialEq)]
pub struct Trigger {
    pub text: Box<str>,
    /// See [`normalize`].
    pub normal: Box<str>,
    pub span: Span,
    pub origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Origin {
    /// The `triggers` key.
    Triggers,
    /// Another key that lists phrases to fire on.
    Carrier,
    Route,
    /// Unquoted, beside the quoted phrases of a route. It may be a phrase, or only say what else fits.
    Beside,
    /// `keywords` and the like: topics more than requests.
    Keyword,
    Description,
}

impl Origin {
    /// A hint to a model, which sharing does not make a fault.
    pub fn is_loose(self) -> bool {
        self >= Origin::Beside
    }
}

impl Trigger {
    /// Says how the skill is started, and is nothing that a user would say.
    pub fn is_mode(&self) -> bool {
        let modes = "manual|manually|n a|none|yes|no|auto|automatic|always|always on|on demand|as needed|explicit|default|tbd|model decision|glob";
        modes.split('|').any(|mode| mode == &*self.normal)
    }

    pub fn new(text: &str, span: Span, origin: Origin) -> Option<Trigger> {
        let normal = normalize(text);
        let text = if text.contains(['\n', '\r']) { one_line(text).into() } else { text.trim().into() };
        (!normal.is_empty()).then(|| Trigger { text, normal: normal.into(), span, origin })
    }
}

/// In order of origin, firmest first.
pub fn of_skill(text: &str, frontmatter: &Frontmatter) -> Vec<Trigger> {
    let top = frontmatter.fields.iter().map(|field| (&*field.key, &field.value));
    let metadata = frontmatter.get("metadata").map_or(&[][..], Node::entries);
    let nested = metadata.iter().filter_map(|(key, value)| Some((key.text()?, value)));
    let mut triggers = Vec::new();

    for (key, node) in top.chain(nested.filter(|(key, _)| *key != "description")) {
        let origin = match key {
            "triggers" => Origin::Triggers,
            "trigger" | "auto_invoke" | "read_when" | "when_to_use" | "when-to-use" => Origin::Carrier,
            "keywords" | "trigger-keywords" | "dispatch_intent" => Origin::Keyword,
            "description" => Origin::Description,
            _ => continue,
        };

        for item in node.items() {
            let Some(value) = item.text() else { continue };
            let (parts, origin) = match origin {
                Origin::Description => ([quoted_requests(value), listed_requests(value)].concat(), origin),
                _ if matches!(node.value, Value::List(_)) || key == "auto_invoke" => (vec![value], origin),
                _ if is_comma_list(value) => (value.split(SEPARATORS).map(unquoted).collect(), origin),
                Origin::Triggers if phrase::quoted(value).is_empty() => (vec![value], origin),
                _ if key.starts_with("trigger") => (quoted_requests(value), origin),
                _ => (quoted_requests(value), Origin::Description),
            };

            let span =
                |part: &str| if part.len() == value.len() { item.inner() } else { item.locate(part, text) };
            let found = parts.into_iter().filter_map(|part| Trigger::new(part, span(part), origin));
            triggers.extend(found.filter(|trigger| key != "trigger" || !trigger.is_mode()));
        }
    }

    triggers.sort_by_key(|trigger| trigger.origin);
    triggers
}

pub const SEPARATORS: [char; 5] = [',', '，', '、', ';', '；'];

pub fn unquoted(text: &str) -> &str {
    text.trim().trim_matches(['"', '“', '”', '「', '」', '`']).trim()
}

/// A list of short phrases, and not a sentence with commas in it.
fn is_comma_list(value: &str) -> bool {
    let sentence = &cues::descriptions::SENTENCE;
    let (parts, words) = (value.split(SEPARATORS).count(), value.split_whitespace().count());
    words <= parts * 5 && !sentence.is_match(value)
}

/// The clauses of a description that say what the skill is not for, or point to another skill.
pub fn exclusions(description: &str) -> Vec<Span> {
    let cue = &cues::descriptions::EXCLUSION;
    let referral = &cues::descriptions::REFERRAL;
    let clause = |sentence: &str| {
        let found = cue.find(sentence).map(|cue| &sentence[cue.start()..]);
        // "For X, see other-skill" excludes X; "Use when X, see notes" does not.
        let leads_away = || !cues::descriptions::INVITATION.is_match(sentence);
        let whole = (referral.is_match(sentence) && leads_away()).then_some(sentence);
        whole.or(found).map(|clause| Span::of(clause, description))
    };
    sentences(description).filter_map(clause).collect()
}

pub fn sentences(text: &str) -> impl Iterator<Item = &str> {
    let ends = pattern!(r#"[.!?]["'”’)]?\s+[A-Z]|。|\n\n"#).find_iter(text);
    let ends =
        ends.filter(|end| !["e.g", "i.e", " vs"].iter().any(|short| text[..end.start()].ends_with(short)));
    let ends =
        ends.map(|end| end.end() - usize::from(end.as_str().ends_with(|c: char| c.is_ascii_uppercase())));
    let mut start = 0;
    ends.chain([text.len()]).map(move |end| &text[std::mem::replace(&mut start, end)..end])
}

fn quoted_requests(description: &str) -> Vec<&str> {
    let mut phrases = phrase::quoted(description);
    if !phrases.is_empty() {
        let excluded = exclusions(description);
        phrases.retain(|phrase| {
            !excluded.iter().any(|clause| clause.contains(Span::of(phrase, description).start()))
        });
    }

    phrases.into_iter().map(|phrase| phrase.trim().trim_end_matches([',', '.'])).collect()
}

/// The phrases after "Triggers on:", where none has quotes.
fn listed_requests(description: &str) -> Vec<&str> {
    // Most descriptions have no such list, and are spared the pattern.
    if !description.contains([':', '：']) {
        return Vec::new();
    }

    let lists = cues::descriptions::TRIGGER_LIST.captures_iter(description);
    let lists = lists.filter_map(|found| Some(found.get(1).or(found.get(2))?.as_str()));
    let is_bare_list = |list: &&str| {
        let at = Span::of(list, description).start();
        list.contains(SEPARATORS)
            && phrase::quoted(list).is_empty()
            && !exclusions(description).iter().any(|clause| clause.contains(at))
    };

    let items = lists.filter(is_bare_list).flat_map(|list| list.split(SEPARATORS));
    items
        .map(|item| unquoted(item.trim().trim_start_matches("or ").trim_start_matches("and ")))
        .filter(|item| item.split_whitespace().count() <= 6 && *item != "etc")
        .collect()
}
