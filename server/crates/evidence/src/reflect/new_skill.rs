//! The `skillsight new` command for a failure that no skill covers.

use super::Gap;
use super::blame::Skills;
use super::corrections::subject;
use super::proposals::{gap, rubric};
use crate::ledger::Correction;
use analysis::facts::fields::name_fault;
use analysis::field_notes::Goal;
use ide::fixes::fixtures::telling_words;
use ide::hover::code;
use syntax::text::phrase::normalize;
use syntax::text::secrets::quotable;
use syntax::text::{pattern, stems};

const MAX_REQUESTS: usize = 5;
const NEXT_STEP: &str = "Make one with this command, and write its stubs.";

pub(super) fn for_command(skills: &Skills, program: &str, error: &str) -> Gap {
    let (program, error) = (quotable(program, 60), quotable(error, 120));
    let command = command(
        &free_name(skills, &format!("{program} recovery")),
        [
            ("description", format!("Runs {program} the way that works here.")),
            ("incident", format!("Running {program} fails: {error}")),
        ],
    );

    let summary = format!("{} keeps failing, and no skill covers it. {NEXT_STEP}", code(&program));
    let key = format!("incident {program} {}", error.replace(|c: char| c.is_ascii_digit(), ""));
    Gap {
        must_recur: Some("no loaded skill documents this command"),
        ..gap(key, None, summary, Some(command), Goal::Incident { program })
    }
}

/// The first correction whose request was kept whole becomes the eval case.
pub(super) fn for_corrections(skills: &Skills, corrections: &[Correction]) -> Gap {
    let whole = corrections.iter().find(|correction| !correction.request.ends_with('…'));
    let first = whole.unwrap_or(&corrections[0]);
    let caveat = if whole.is_some() {
        ""
    } else {
        " The requests were cut short, so write a second case with a whole one."
    };

    let mut requests: Vec<&str> = Vec::new();
    for Correction { request, .. } in [first].into_iter().chain(corrections) {
        if requests.len() < MAX_REQUESTS && requests.iter().all(|it| normalize(it) != normalize(request)) {
            requests.push(request);
        }
    }

    let triggers = triggers(skills, &requests);
    let name = free_name(skills, triggers.first().map_or(requests[0], String::as_str));
    let topic = if triggers.is_empty() { name.replace('-', " ") } else { triggers.join(" or ") };

    let mut options = vec![("description", format!("Use when a request mentions {topic}."))];
    options.extend((!triggers.is_empty()).then(|| ("triggers", triggers.join(","))));
    options.extend(requests.iter().map(|&request| ("request", request.into())));
    options.push(("rubric", rubric(&first.complaint)));

    gap(
        format!("skill {}", normalize(&corrections[0].request)),
        None,
        format!(
            "The agent keeps being corrected on {}, and no skill covers it. {NEXT_STEP}{caveat}",
            code(&topic)
        ),
        Some(command(&name, options)),
        Goal::Skill { prompt: visible(&first.request) },
    )
}

/// One phrase that all the requests have, or else one for each, so that the fixtures pass from the start.
fn triggers(skills: &Skills, requests: &[&str]) -> Vec<String> {
    let has = |request: &str, phrase: &str| {
        format!(" {} ", normalize(request)).contains(&format!(" {} ", normalize(phrase)))
    };
    let is_fit = |phrase: &str| {
        pattern!(r"^\w[\w '’-]*$").is_match(phrase)
            && !has(phrase, "masked")
            && !subject(phrase).is_empty()
            && requests.iter().all(|request| normalize(request) != normalize(phrase))
            && skills.asked_for(phrase).is_empty()
    };

    let about = subject(&requests.join(" "));
    let is_common = |phrase: &str| {
        stems::digests(phrase).len() > 1 && is_fit(phrase) && requests.iter().all(|it| has(it, phrase))
    };
    let mut triggers = Vec::from_iter(telling_words(requests[0], &about, is_common));

    for request in requests {
        if !triggers.iter().any(|trigger| has(request, trigger)) {
            triggers.extend(telling_words(request, &about, is_fit));
        }
    }
    triggers
}

fn free_name(skills: &Skills, phrase: &str) -> String {
    let phrase = phrase.to_lowercase().replace(['\'', '’'], "");
    let words = phrase
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty() && !stems::is_grammar(word));
    let name = words.take(5).collect::<Vec<_>>().join("-");
    let name = if name.len() < 60 && name_fault(&name).is_none() { name } else { "new-skill".into() };

    let mut names = std::iter::once(name.clone()).chain((2..100).map(|number| format!("{name}-{number}")));
    names.find(|name| skills.view.named(name).next().is_none()).unwrap_or_else(|| name.clone())
}

fn command(name: &str, options: impl IntoIterator<Item = (&'static str, String)>) -> String {
    let options = options.into_iter().map(|(flag, value)| format!(" --{flag} {}", quoted(&visible(&value))));
    format!("skillsight new {name}{}", options.collect::<String>())
}

/// What is pasted must be what was read. Joiners stay, since some scripts spell with them.
fn visible(text: &str) -> String {
    pattern!(r"[\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff\ufffe\uffff\x{e0000}-\x{e007f}]")
        .replace_all(text, "")
        .into_owned()
}

/// Inside single quotes, fish obeys a backslash and PowerShell ends at a curly quote. The usual `'\''` would
/// let text out in either, so those characters go in double quotes.
fn quoted(text: &str) -> String {
    let inside = text.chars().map(|c| match c {
        '\'' | '‘' | '’' | '‚' | '‛' => format!("'\"{c}\"'"),
        '\\' => r#"'"\\"'"#.into(),
        _ => c.to_string(),
    });
    format!("'{}'", inside.collect::<String>())
}
