//! The names in running text: `Skill(steep)`, `kitchen:steep`, `$steep`, `/steep` and "the steep skill".

use super::{Form, Reference, subagents};
use syntax::parse::markdown::Markdown;
use syntax::text::places::{is, is_between, places};
use syntax::text::{Captures, Span, finder, path, pattern};

/// No list starts at these offsets. A file's explicit calls count as one list, and its other names as another.
const CALLS: u32 = u32::MAX;
const PROSE: u32 = u32::MAX - 1;

/// These make a call of any name, and the vaguer ones only of a name that is no ordinary word.
const SURE_VERBS: [&str; 3] = ["run", "invoke", "type"];
const VAGUER_VERBS: [&str; 8] = ["use", "using", "call", "via", "try", "load", "trigger", "activate"];

pub fn find(text: &str, start: usize, body: &Markdown) -> Vec<Reference> {
    let mut found = skill_calls(text, start);
    found.append(&mut subagents::find(text, start, body));

    let signs = places(&text[start..], |[sign, letter]| {
        (is(sign, b':') | is(sign, b'$') | is(sign, b'/')) & is_between(letter, b'a', b'z')
    });
    for at in signs.map(|at| start + at) {
        found.extend(after_sign(text, at, body));
    }
    for at in finder!(" skill").find_iter(&text.as_bytes()[start..]).map(|at| start + at) {
        found.extend(before_the_word_skill(text, at).filter(|_| body.code_block_at(at).is_none()));
    }

    // `Skill(kitchen:steep)` is one call.
    found.sort_by_key(|name| (name.span, !name.form.is_for_a_subagent(), name.form));
    found.dedup_by_key(|name| name.span);
    found.retain(|name| !body.in_comment(name.span.start()) && !path::is_placeholder(&name.text));

    for name in &mut found {
        name.list = match name.form {
            form if form.is_for_a_subagent() => subagents::LIST,
            form if form < Form::Told => CALLS,
            _ => PROSE,
        };
    }
    found.sort_by_key(|name| name.list);
    found
}

pub fn in_prompt(text: &str) -> Vec<Reference> {
    let names = text.match_indices('$').filter_map(|(at, _)| opening_name(&text[at + 1..]));
    names.map(|name| Reference::new(name, text, Form::OwnPrompt)).collect()
}

fn skill_calls(text: &str, start: usize) -> Vec<Reference> {
    if finder!("Skill(").find(&text.as_bytes()[start..]).is_none() {
        return Vec::new();
    }

    let call = pattern!(
        r#"(?-u)\bSkill\(\s*\{?\s*(?:"?(?:skill|name|command)"?\s*[:=]\s*)?["'`]?/?(?:([\w-]+):)?([a-z0-9][\w-]*)["'`), ]"#
    );
    let reference = |call: Captures| {
        let name = Reference::new(call.get(2)?.as_str(), text, Form::Call);
        Some(name.qualified(call.get(1).map(|plugin| plugin.as_str())))
    };
    call.captures_iter(&text[start..]).filter_map(reference).collect()
}

/// The name after the `:`, `$` or `/` at an offset.
fn after_sign(text: &str, at: usize, body: &Markdown) -> Option<Reference> {
    let (before, sign) = (&text[..at], text.as_bytes()[at]);
    let name = (sign != b'/' || may_open_a_command(before)).then(|| opening_name(&text[at + 1..]))??;

    let is_prose = || body.code_block_at(at).is_none();
    let form = match sign {
        b':' => {
            return Some(Reference::new(name, text, Form::Prefixed).qualified(Some(plugin_before(before)?)));
        }
        b'$' if is_prose() && is_told(before, true) => Form::Dollar,
        b'$' => return None,
        _ if is_prose() && is_told(before, name.contains('-')) => Form::Told,
        _ if is_prose() || before.trim_end_matches([' ', '>']).ends_with(['\n', '\r']) => Form::Slash,
        _ => return None,
    };
    Some(Reference::new(name, text, form))
}

/// Inside a longer piece of code, a slash starts an argument.
fn may_open_a_command(before: &str) -> bool {
    let is_an_argument = || {
        let near = &before[before.ceil_char_boundary(before.len().saturating_sub(200))..];
        near.rsplit('\n').next().is_some_and(|line| line.matches('`').count() % 2 == 1)
    };

    let follows_a_method = || {
        let lead = before.trim_end_matches([' ', '`']);
        ["GET", "POST", "PUT", "PATCH", "DELETE"].iter().any(|method| lead.ends_with(method))
    };

    let is_set_off = match before.chars().next_back() {
        // After a closing backtick, it only separates two words.
        Some('`') => is_an_argument(),
        Some(last) => {
            (last.is_whitespace() || matches!(last, '"' | '\'' | '(' | '*' | '|') || last > '\u{dff}')
                && !is_an_argument()
        }
        None => true,
    };
    is_set_off && !follows_a_method()
}

/// The name before the ` skill` at an offset, if it is set off or has a hyphen.
fn before_the_word_skill(text: &str, at: usize) -> Option<Reference> {
    let bare = text[..at].trim_end_matches(['`', '*']);
    let lead = bare.trim_end_matches(is_name_part);
    let name = opening_name(&bare[lead.len()..])?;

    let is_alone = lead.ends_with([' ', '`', '*', '\n'])
        && !text[at + " skill".len()..].starts_with(|c: char| c.is_alphanumeric() || c == '-');
    let form = if is_told(lead, true) { Form::Told } else { Form::Described };
    (is_alone && (name.contains('-') || bare.len() < at)).then(|| Reference::new(name, text, form))
}

fn is_name_part(c: char) -> bool {
    c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-' || c == '_'
}

/// The name that a text opens with, unless it is only the start of a longer word, a path or a pattern.
fn opening_name(text: &str) -> Option<&str> {
    let rest = text.trim_start_matches(is_name_part);
    let name = &text[..text.len() - rest.len()];

    let goes_on = rest.starts_with(|c: char| (c.is_alphabetic() && c <= '\u{dff}') || "/<{=@(".contains(c))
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

/// Whether the text ends by telling the agent to call what comes next.
pub(super) fn is_told(before: &str, is_distinct: bool) -> bool {
    let Some(words) = before.trim_end_matches(['`', '*']).strip_suffix(' ') else { return false };
    let words =
        [" skill", " the"].iter().fold(words, |words, filler| words.strip_suffix(filler).unwrap_or(words));
    let verb = Span::new(words.trim_end_matches(|c: char| c.is_ascii_alphabetic()).len(), words.len());

    let is_among = |verbs: &[&str]| verbs.iter().any(|known| known.eq_ignore_ascii_case(verb.slice(words)));
    is_among(&SURE_VERBS) || (is_distinct && is_among(&VAGUER_VERBS))
}
