//! The names that are written as a subagent's: `subagent_type: taster`, `agent: taster` and "the taster agent".

use super::calls::is_told;
use super::{Form, Reference};
use syntax::parse::frontmatter::Frontmatter;
use syntax::parse::markdown::Markdown;
use syntax::text::{Span, finder, pattern};

/// No list starts at this offset. A file's subagents count as one list.
pub const LIST: u32 = u32::MAX - 2;

const VERBS: [&str; 7] = ["dispatch", "spawn", "launch", "start", "ask", "delegate to", "hand off to"];

pub fn forked_into(head: &Frontmatter) -> Option<Reference> {
    let node = head.get("agent").filter(|_| head.text("context") == Some("fork"))?;
    let (value, span) = (node.text()?, node.inner());

    // With an escape in it, the value is not where its text says.
    let is_in_place =
        pattern!(r"^(?:[\w-]+:)*\w[\w-]*$").is_match(value) && span.range().len() == value.len();
    let name = is_in_place.then(|| with_prefix(value, value, Form::Fork))?;
    Some(Reference { span: name.span.shifted(span.start()), list: LIST, ..name })
}

pub fn find(text: &str, start: usize, body: &Markdown) -> Vec<Reference> {
    let places = finder!("agent").find_iter(&text.as_bytes()[start..]).map(|at| start + at);
    let name_at = |at: usize| {
        let (before, after) = (&text[..at], &text[at + "agent".len()..]);
        let is_prose = || body.code_block_at(at).is_none();

        if before.ends_with("sub") && after.starts_with("_type") {
            dispatched(&after["_type".len()..]).map(|name| with_prefix(name, text, Form::Dispatch))
        } else if before.ends_with('@') {
            let name = pattern!(r"^-((?:[\w-]+:)*\w+(?:-\w+)*)(?:$|[^\w/<{-])").captures(after)?.get(1)?;
            Some(with_prefix(name.as_str(), text, Form::Delegated))
        } else {
            let is_whole = !after.starts_with(|c: char| c.is_alphanumeric() || "-_/".contains(c));
            described(text, before).filter(|_| is_whole && is_prose())
        }
    };
    places.filter_map(name_at).collect()
}

/// Whether the line so far ends where only a subagent's name can stand. Such a name counts only if it resolves.
pub fn is_expected_after(before: &str, is_markdown: bool) -> bool {
    pattern!(r#"(?:\bsubagent_type\\?["'`*]*\s*[:=]+[\s*]*\\?["'`]?|\b(?:Task|Agent)\()(?:[\w-]+:)*$"#)
        .is_match(before)
        || (is_markdown && pattern!(r#"^agent:\s*["']?(?:[\w-]+:)*$"#).is_match(before))
}

/// The same for settings and hooks: the `agent` that a session runs as, and the `matcher` of a subagent's event.
pub fn is_expected_in_json(above: &str, before: &str) -> bool {
    let event = || pattern!(r#"(?-u)"([A-Z]\w+)"\s*:\s*\["#).captures_iter(above).last();

    pattern!(r#"(?-u)"agent"\s*:\s*"(?:[\w-]+:)*$"#).is_match(before)
        || (pattern!(r#"(?-u)"matcher"\s*:\s*"[\w:|^$()?-]*$"#).is_match(before)
            && event().is_some_and(|event| event[1].starts_with("Subagent")))
}

/// The value after `subagent_type`, unless it is a variable, a pattern or the start of a sentence.
fn dispatched(after: &str) -> Option<&str> {
    let value = pattern!(
        r#"^["'`*]*[ \t]*[:=][ \t*]*(?:["'`]((?:[\w-]+:)*\w[\w-]*)["'`]|((?:[\w-]+:)*\w+(?:-\w+)+)(?:$|[\s`,)"]|\.\s)|((?:[\w-]+:)*[A-Za-z]+)(?:[ \t]*(?:$|[\r\n])|`))"#
    );
    let in_a_sentence = pattern!(r#"^["'`*]* (?:(?:set )?to|of) ["'`]+((?:[\w-]+:)*\w[\w-]*)["'`]"#);
    Some(
        value
            .captures(after)
            .or_else(|| in_a_sentence.captures(after))?
            .iter()
            .skip(1)
            .flatten()
            .next()?
            .as_str(),
    )
}

/// The name before the word "agent" or "subagent", if it is set off or has a hyphen.
fn described(text: &str, before: &str) -> Option<Reference> {
    let marked = [" ", " sub", " sub-"].iter().find_map(|ending| before.strip_suffix(ending))?;
    let bare = marked.trim_end_matches(['`', '*']);
    let lead = bare.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || "-_:".contains(c));
    let name = &bare[lead.len()..];

    let is_name = name.starts_with(|c: char| c.is_ascii_lowercase())
        && name.ends_with(|c: char| c.is_ascii_alphanumeric())
        && match bare.len() < marked.len() {
            true => lead.ends_with(['`', '*']),
            false => name.contains('-') && lead.ends_with([' ', '\n']),
        };
    let form =
        || if is_told(lead, true) || is_delegated(lead) { Form::Delegated } else { Form::DescribedAgent };
    is_name.then(|| with_prefix(name, text, form()))
}

fn is_delegated(before: &str) -> bool {
    let words = before.trim_end_matches(['`', '*', ' ']).trim_end_matches(" the").trim_end_matches(" a");
    let ends_with = |verb: &&str| {
        let Some((lead, last)) = words.split_at_checked(words.len().saturating_sub(verb.len())) else {
            return false;
        };
        last.eq_ignore_ascii_case(verb) && !lead.ends_with(char::is_alphabetic)
    };
    VERBS.iter().any(ends_with)
}

/// Of `deck:crew:taster`, the last part is the name and the rest is its qualifier.
fn with_prefix(written: &str, whole: &str, form: Form) -> Reference {
    let (prefix, name) =
        written.rsplit_once(':').map_or((None, written), |(prefix, name)| (Some(prefix), name));
    Reference::at(Span::of(name, whole), name, form).qualified(prefix)
}
