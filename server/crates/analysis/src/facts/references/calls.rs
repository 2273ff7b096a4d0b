//! The explicit ways to call a skill: `Skill(steep)`, `kitchen:steep` and `$steep`.

use super::context::{sentence_around, under_absent_heading, under_sample_heading};
use super::{NameForm, NameReference};
use crate::cues;
use syntax::parse::markdown::Markdown;
use syntax::text::{Span, finder, path, pattern};

/// No list starts here, so the calls of one file count as one list.
const CALLS: u32 = u32::MAX;

pub fn find(text: &str, start: usize, body: &Markdown) -> Vec<NameReference> {
    let prose = &text[start..];
    let mut found: Vec<(NameForm, Option<&str>, &str)> = Vec::new();

    if finder!("Skill(").find(prose.as_bytes()).is_some() {
        let call = pattern!(
            r#"(?-u)\bSkill\(\s*\{?\s*(?:"?(?:skill|name|command)"?\s*[:=]\s*)?["'`]?/?(?:([\w-]+):)?([a-z0-9][\w-]*)["'`), ]"#
        );
        let parts = call.captures_iter(prose).filter_map(|call| Some((call.get(1), call.get(2)?)));
        found.extend(
            parts.map(|(plugin, name)| (NameForm::Call, plugin.map(|it| it.as_str()), name.as_str())),
        );
    }

    for at in memchr::memchr2_iter(b':', b'$', prose.as_bytes()) {
        let (before, after) = (&prose[..at], &prose[at + 1..]);
        let Some(name) = opening_name(after) else { continue };

        if prose[at..].starts_with(':') {
            found.extend(plugin_before(before).map(|plugin| (NameForm::Prefixed, Some(plugin), name)));
        } else if body.code_block_at(start + at).is_none() && is_told_to_call(before) {
            found.push((NameForm::Dollar, None, name));
        }
    }

    // `Skill(kitchen:steep)` is one call.
    found.sort_by_key(|(_, _, name)| Span::of(name, text));
    found.dedup_by_key(|(_, _, name)| Span::of(name, text));
    found
        .retain(|(_, _, name)| !body.in_comment(Span::of(name, text).start()) && !path::is_placeholder(name));

    let reference = |(form, plugin, name): (NameForm, Option<&str>, &str)| {
        let span = Span::of(name, text);
        let is_optional = is_only_talked_about(text, span, body);
        NameReference {
            name: name.into(),
            span,
            namespace: plugin.map(Box::from),
            form,
            list: CALLS,
            is_optional,
        }
    };
    found.into_iter().map(reference).collect()
}

pub fn in_prompt(text: &str) -> Vec<NameReference> {
    let names = text.match_indices('$').filter_map(|(at, _)| opening_name(&text[at + 1..]));
    let reference = |name: &str| NameReference {
        name: name.into(),
        span: Span::of(name, text),
        namespace: None,
        form: NameForm::OwnPrompt,
        list: CALLS,
        is_optional: false,
    };
    names.map(reference).collect()
}

fn is_name_part(c: char) -> bool {
    c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-' || c == '_'
}

/// The name that a text opens with, unless it is only the start of a longer word, a path or a pattern.
fn opening_name(text: &str) -> Option<&str> {
    let rest = text.trim_start_matches(is_name_part);
    let name = &text[..text.len() - rest.len()];

    let goes_on = rest.starts_with(|c: char| c.is_alphabetic() || "/<{=@(".contains(c))
        || rest
            .strip_prefix(['.', ':'])
            .is_some_and(|rest| rest.starts_with(|c: char| c.is_alphanumeric() || "*<{".contains(c)));
    (name.starts_with(|c: char| c.is_ascii_lowercase()) && !name.ends_with(['-', '_']) && !goes_on)
        .then_some(name)
}

/// The word before a colon, if it is set off as a name or a slash command is.
fn plugin_before(before: &str) -> Option<&str> {
    let lead = before.trim_end_matches(is_name_part);
    let is_command = lead
        .strip_suffix(['/', '$'])
        .is_some_and(|lead| !lead.ends_with(|c: char| c.is_alphanumeric() || "/.:".contains(c)));

    Some(&before[lead.len()..])
        .filter(|plugin| !plugin.is_empty() && (is_command || lead.ends_with(['`', '*', '"'])))
}

fn is_told_to_call(before: &str) -> bool {
    cues::mentions::CALLING_VERB
        .is_match(&before[before.ceil_char_boundary(before.len().saturating_sub(30))..])
}

fn is_only_talked_about(text: &str, span: Span, body: &Markdown) -> bool {
    let (before, after) = sentence_around(text, span);

    [&cues::paths::EXAMPLE_BEFORE, &cues::paths::PAST_BEFORE, &cues::mentions::NOT_CALLED]
        .iter()
        .any(|cue| cue.is_match(before))
        || [&cues::paths::PAST_AFTER, &cues::absence::IN_NOTE].iter().any(|cue| cue.is_match(after))
        || under_absent_heading(text, span, body)
        || under_sample_heading(text, span, body)
}
