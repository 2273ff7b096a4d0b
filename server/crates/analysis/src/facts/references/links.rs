//! Markdown links to files and headings.

use percent_encoding::percent_decode_str;

use super::paths::{after_skill_variable, is_in_a_usual_folder, path_into_a_skill};
use super::{Form, Reference};
use syntax::parse::markdown::Link;
use syntax::text::{Span, path, pattern};

pub fn path(text: &str, link: &Link) -> Option<Reference> {
    let destination = Some(&*link.destination).filter(|it| !it.starts_with("https://"))?;
    let written = destination.split(['#', '?']).next().filter(|it| !it.is_empty())?;
    let span_of = |part: &str| {
        let whole = link.destination_span;
        whole.slice(text).find(part).map_or(whole, |at| Span::new(at, at + part.len()).shifted(whole.start()))
    };

    // Such a link may as well be to a page of a website, unless it leads through a catalog.
    if let Some(rooted) = written.strip_prefix("file://").unwrap_or(written).strip_prefix('/') {
        let (path, form) = path_into_a_skill(rooted).filter(|_| rooted.ends_with("/SKILL.md"))?;
        return Some(Reference::at(span_of(path), path, form));
    }

    let local = after_skill_variable(written).unwrap_or(written);
    let decoded = percent_decode_str(local).decode_utf8().ok()?;
    let is_file = decoded.ends_with('/')
        || is_in_a_usual_folder(&decoded)
        || leads_to_a_skills_folder(&decoded, &text[..link.destination_span.start()])
        || path::extension(&decoded).is_some_and(|ext| ext.len() <= 5);

    let is_remote = decoded.contains([':', '@'])
        || pattern!(r"^www\.|^[\w.-]+\.(?:com|org|net|io|dev|ai)(?:/|$)").is_match(&decoded);
    let is_local = is_file && !is_remote && !decoded.starts_with(['/', '~', '\\']);
    (is_local && !path::is_placeholder(&decoded)).then(|| Reference::at(span_of(local), &decoded, Form::Link))
}

/// As in `[tides](skills/tides)`. Under another label it may as well be a page of a website.
fn leads_to_a_skills_folder(path: &str, before: &str) -> bool {
    let is_in_a_catalog = path::file_name(path::parent(path)) == "skills";
    let label = before.trim_end_matches('<').strip_suffix("](").unwrap_or_default();
    is_in_a_catalog && label.trim_end_matches(['`', '*']).ends_with(path::file_name(path))
}

pub fn anchor(text: &str, link: &Link) -> Option<Reference> {
    let (file, part) = link.destination.split_once('#')?;
    let is_local =
        file.is_empty() || (file.ends_with(".md") && !file.contains(':') && !file.starts_with('/'));

    // `#L12` is a line, and `#top` needs no heading.
    if !is_local || path::is_placeholder(part) || pattern!(r"^(?:L\d.*|top|readme|)$").is_match(part) {
        return None;
    }

    let whole = link.destination_span;
    let span = Span::new(whole.start() + whole.slice(text).rfind('#')? + 1, whole.end());
    let [file, part] = [file, part].map(|written| percent_decode_str(written).decode_utf8_lossy());
    Some(Reference::at(span, &part, Form::Anchor).qualified(Some(&*file).filter(|file| !file.is_empty())))
}
