//! The text of `routing-eval.jsonl`: requests that should reach the skill, and one that should not.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::Subject;
use super::templates::string_literal;
use analysis::facts::test_files::words;

/// A published gbrain pack needs five intents for each skill.
const POSITIVE_CASES: usize = 5;
const CLAUSE_CHARS: usize = 140;

/// What goes before and after a phrase. It must read well around a command, a question or a noun.
const FILLERS: [(&str, &str); 5] = [
    ("Quick request: ", ", please"),
    ("When you have a moment: ", ""),
    ("One more thing: ", ", thanks"),
    ("Before I forget: ", ""),
    ("Hello again, ", ", if you can"),
];
const CHINESE_FILLERS: [(&str, &str); 3] =
    [("麻烦你，", "，谢谢"), ("有空的时候，", ""), ("还有一件事：", "")];
const JAPANESE_FILLERS: [(&str, &str); 2] = [("すみません、", "、お願いします"), ("時間があるときに、", "")];
const KOREAN_FILLERS: [(&str, &str); 2] = [("혹시 ", " 부탁해요"), ("시간 될 때 ", "")];

const UNRELATED: [&str; 5] = [
    "How many legs does a centipede have?",
    "My neighbour's parrot whistles at dawn",
    "Penguins waddle rather slowly",
    "Seventeen purple umbrellas",
    "Marmalade",
];

static SLOT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\[([^\[\]]+)\]|<([^<>]+)>|\{+([^{}]+)\}+|\b(X)\b").unwrap());
static CLAUSE_END: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"[.!?;](?:\s|$)|[。！？；]").unwrap());
/// Words that speak to the agent about the user, and that no user would say.
static LEAD_IN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(concat!(
        r"(?i)^(?:(?:this skill should be )?(?:use|used|trigger|triggers)(?: this skill| this| it)? )?",
        r"(?:(?:when|whenever|if) )(?:(?:the |a )?users? (?:asks?|wants?|needs?|mentions?)(?: to| for| about)? )?",
        r"|^(?:use this skill (?:to|for)|this skill) ",
    ))
    .unwrap()
});
static EXCLUSION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?i)\b(?:not|never|don't|instead|see)\b|不要|不适用").unwrap());

pub(super) fn cases(subject: &Subject) -> String {
    let intents = if subject.requests.is_empty() { made_up(subject) } else { subject.requests.to_vec() };

    let mut text = String::new();
    for intent in intents {
        let others: Vec<_> =
            (subject.fires_another_skill)(&intent).iter().map(|it| string_literal(it)).collect();
        let ambiguous = if others.is_empty() {
            String::new()
        } else {
            format!(", \"ambiguous_with\": [{}]", others.join(", "))
        };

        let (intent, skill) = (string_literal(&intent), string_literal(subject.name));
        text += &format!("{{\"intent\": {intent}, \"expected_skill\": {skill}{ambiguous}}}\n");
    }
    if let Some(intent) = UNRELATED.into_iter().find(|intent| !(subject.fires_any_skill)(intent)) {
        text += &format!("{{\"intent\": {}, \"expected_skill\": null}}\n", string_literal(intent));
    }
    text
}

fn made_up(subject: &Subject) -> Vec<String> {
    let mut phrases: Vec<_> = subject.triggers.iter().filter(|it| !words(it).is_empty()).cloned().collect();
    if phrases.is_empty() {
        phrases = requests(subject);
    }
    let mut intents = Vec::new();
    // Each phrase once, and a lone one twice, in different words.
    for (turn, phrase) in phrases.iter().cycle().take(phrases.len().clamp(2, POSITIVE_CASES)).enumerate() {
        intents.extend(intent(subject, phrase, turn).filter(|intent| !intents.contains(intent)));
    }

    intents
}

/// The phrase inside the filler that wakes the fewest other skills.
fn intent(subject: &Subject, phrase: &str, turn: usize) -> Option<String> {
    let phrase = spoken(subject, phrase);
    let fillers = fillers(&phrase);
    (turn..turn + fillers.len())
        .map(|at| fillers[at % fillers.len()])
        .map(|(before, after)| format!("{before}{phrase}{after}"))
        .filter(|intent| subject.triggers.iter().all(|trigger| words(trigger) != words(intent)))
        .min_by_key(|intent| (subject.fires_another_skill)(intent).len())
}

/// The trigger as someone would say it, as far as it then still matches.
fn spoken(subject: &Subject, trigger: &str) -> String {
    let written = trigger.split_whitespace().collect::<Vec<_>>().join(" ");
    let plain = written.replace(['"', '“', '”', '「', '」', '`'], "").replace(" + ", " ");
    let plain = plain.trim_end_matches(['.', '?', '!', '…', ' ']);
    let filled = SLOT.replace_all(plain, |slot: &Captures| match slot.extract::<1>().1[0].trim() {
        "name" | "person" => "Alex".to_owned(),
        "X" => "the project".to_owned(),
        other => format!("the {other}"),
    });

    let fires_only_this =
        |text: &&str| (subject.fires_any_skill)(text) && (subject.fires_another_skill)(text).is_empty();
    [&filled, plain].into_iter().find(fires_only_this).unwrap_or(&written).to_owned()
}

fn fillers(phrase: &str) -> &'static [(&'static str, &'static str)] {
    let has = |first: char, last: char| phrase.contains(|c| (first..=last).contains(&c));
    // Chinese and Japanese fillers end in punctuation, so a Latin word at the phrase's edge stays whole.
    if has('\u{3040}', '\u{30ff}') {
        &JAPANESE_FILLERS
    } else if has('\u{ac00}', '\u{d7a3}') {
        &KOREAN_FILLERS
    } else if has('\u{4e00}', '\u{9fff}') {
        &CHINESE_FILLERS
    } else {
        &FILLERS
    }
}

/// Stand-ins for triggers: the sentences that say what the skill is for, or else its name.
fn requests(subject: &Subject) -> Vec<String> {
    let description = subject.description.split_whitespace().collect::<Vec<_>>().join(" ");
    let mut requests: Vec<_> = CLAUSE_END
        .split(&description)
        .filter(|clause| !EXCLUSION.is_match(clause))
        .map(|clause| shorten(&LEAD_IN.replace(clause.trim(), "")))
        .filter(|clause| !words(clause).is_empty())
        .take(3)
        .collect();

    if requests.is_empty() {
        requests.push(format!("help with {}", subject.name.replace(['-', '_'], " ")));
    }
    requests
}

fn shorten(clause: &str) -> String {
    let Some((limit, _)) = clause.char_indices().nth(CLAUSE_CHARS) else { return clause.to_owned() };
    let start = &clause[..limit];
    start[..start.rfind([',', '，']).or(start.rfind(' ')).unwrap_or(limit)].to_owned()
}
