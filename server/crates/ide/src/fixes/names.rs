//! Corrects a name, or takes it out of its list.

use super::conflicts::removal;
use super::edit::{Operation, whole_lines, with_separator};
use super::{Fix, Safety, Site};
use syntax::parse::frontmatter;
use syntax::text::{Span, excerpt};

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
