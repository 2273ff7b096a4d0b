//! Corrects a name, or takes it out of its list.

use super::conflicts::removal;
use super::edit::{Operation, whole_lines, with_separator};
use super::{Fix, Safety, Site};
use analysis::settings::Severity;
use syntax::parse::frontmatter;
use syntax::text::phrase::normalize;
use syntax::text::{Span, excerpt, pattern};

/// Of setting `name` to the folder's. People type a name as a command, so dropping one is their choice.
pub(super) fn safety_of_dropping(site: &Site, name: &str) -> Safety {
    let (view, folder) = (site.view, &*site.document.folder_name);
    let is_typed = pattern!(r"^[\w:.-]+$").is_match(name) && !name.eq_ignore_ascii_case(folder);
    let is_a_title = !is_typed && normalize(name) == normalize(folder);

    // A copy of another skill that was never renamed. The name goes on calling the original.
    let is_borrowed = view.named_in(site.document.catalog(), name).any(|other| {
        view.label(other) == name && view.skill(other).is_some_and(|(_, skill)| skill.name() == Some(name))
    });

    // A prefix, as info reports, is usually there on purpose.
    match site.finding.severity > Severity::Info && (is_a_title || is_borrowed) {
        true => Safety::Unsafe,
        false => Safety::Manual,
    }
}

/// A guess at a key or its value must not hide or rename a skill that works today.
pub(super) fn safety_of_respelling(site: &Site, new: &str) -> Safety {
    let mut fields = site.skill().into_iter().flat_map(|skill| &skill.frontmatter.fields);
    let at = site.finding.span;

    let is_a_choice = fields.any(|field| {
        let (key, value) = match at {
            _ if at == field.key_span => (new, field.value.text()),
            _ if at == field.value.span => (&*field.key, Some(new)),
            _ => return false,
        };

        match key {
            "name" => value != Some(&*site.document.folder_name),
            "disable-model-invocation" => value != Some("false"),
            "user-invocable" => value != Some("true"),
            "paths" | "platforms" => true,
            _ => false,
        }
    });
    if is_a_choice { Safety::Manual } else { Safety::Unsafe }
}

/// The underlined text, and the same text at each of the finding's related places.
pub(super) fn respell(site: &Site, new: &str, safety: Safety) -> Fix {
    let old = site.finding.span.slice(site.text);
    let elsewhere = site.finding.related.iter().filter_map(|related| {
        let file = site.view.path(related.file);
        let text = &site.workspace.source(file)?.text;
        (!old.is_empty() && related.span.slice(text) == old)
            .then(|| Operation::edit(file, text, related.span, new))
    });

    let mut fix = site.replace(new, safety);
    fix.operations.extend(elsewhere);
    fix
}

/// `None` for a name in a sentence, which only its author can reword.
pub(super) fn drop_from_list(site: &Site) -> Option<Fix> {
    let (text, name) = (site.text, site.finding.span);
    let head = frontmatter::parse(text);

    let span = if name.start() < head.body_start {
        head.fields.iter().find_map(|field| removal(text, field.key_span, &field.value, name))?
    } else {
        let lines = whole_lines(text, name);
        let is_entry = !text[lines.start()..name.start()].contains(char::is_alphabetic);
        let marked = Span::new(
            text[..name.start()].trim_end_matches(['`', '*', '/']).len(),
            text.len() - text[name.end()..].trim_start_matches(['`', '*']).len(),
        );
        if is_entry {
            lines
        } else {
            with_separator(text, marked).filter(|item| !item.slice(text).contains(['(', ')']))?
        }
    };

    let title = format!("Remove `{}` from the list", excerpt(name.slice(text)));
    Some(Fix::new(title, Safety::Manual, vec![site.edit(span, "")]))
}
