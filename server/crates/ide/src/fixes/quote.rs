//! Quotes a value that YAML misreads.

use super::proof::changes_only;
use super::{Fix, Safety, Site, yaml};
use analysis::facts::fields::{self, Shape};
use syntax::parse::yaml::Value;
use syntax::text::lines::{line_end, lines, next_line};
use syntax::text::{Span, pattern};

pub(super) fn value(site: &Site, key: &str) -> Option<Fix> {
    let frontmatter = site.document.facts.frontmatter()?;
    let key_span = frontmatter.field(key)?.key_span;
    let first = site.text[key_span.end()..line_end(site.text, key_span.end())].split_once(':')?.1.trim();
    let below = lines(
        &site.text[next_line(site.text, key_span.end()).min(frontmatter.span.end())..frontmatter.span.end()],
    );

    let more: Vec<&str> = below
        .take_while(|line| line.starts_with([' ', '\t']) && !line.trim_start().starts_with('#'))
        .map(str::trim)
        .collect();

    let parts: Vec<&str> =
        std::iter::once(first).chain(more.iter().copied()).filter(|part| !part.is_empty()).collect();
    let (last, earlier) = parts.split_last()?;
    let last = pattern!(r"\s{2,}# .*$|\s# ?skillsight:.*$")
        .find(last)
        .map_or(*last, |comment| &last[..comment.start()]);

    let written = earlier.iter().copied().chain([last]).collect::<Vec<_>>().join(" ");
    let shape = fields::known(key).map(|known| known.shape);
    let is_text = matches!(shape, Some(Shape::Text(_))) || key == "argument-hint";

    // A broken list or map is not repaired by making text of it.
    if first.is_empty() || first.starts_with(['|', '>']) || (!is_text && first.starts_with(['[', '{', '-'])) {
        return None;
    }

    // Quotes that were only left open, or not escaped inside, are not part of the text.
    let opened = ['"', '\''].into_iter().find_map(|quote| Some((quote, written.strip_prefix(quote)?)));
    let inner = opened.filter(|&(quote, rest)| !closes_early(quote, rest)).and_then(|(quote, rest)| {
        rest.strip_suffix(quote).or(Some(rest).filter(|rest| !rest.contains(quote)))
    });
    let may_be_structure = more.iter().any(|line| pattern!(r"^[a-z][\w-]*:(?: |$)|^- ").is_match(line))
        || matches!(shape, Some(Shape::Map | Shape::Boolean))
        || (opened.is_some() && written.contains(" #"));

    let safety = match opened.is_some() || pattern!(r" #(?: |[A-Z]{3})|^&").is_match(&written) {
        _ if may_be_structure => Safety::Manual,
        true => Safety::Unsafe,
        false => Safety::Safe,
    };

    let span = Span::new(Span::of(parts[0], site.text).start(), Span::of(last, site.text).end());
    let edit = site.edit(span, &yaml::quoted(inner.unwrap_or(&written)));
    changes_only(key, site.text, &edit)
        .then(|| Fix::new(format!("Quote the value of `{key}`"), safety, vec![edit]))
}

/// In `"tides" or "currents"` the first quote has its partner, so the outer two are no pair.
fn closes_early(quote: char, rest: &str) -> bool {
    rest.split_once(quote).is_some_and(|(inside, after)| {
        !inside.ends_with([' ', '(', '\\'])
            && after.starts_with(|next: char| !next.is_alphanumeric() && next != quote)
    })
}

/// A list item that a colon turned into a map.
pub(super) fn item(site: &Site) -> Option<Fix> {
    let span = site.finding.span;
    let items = site.skill()?.frontmatter.fields.iter().flat_map(|field| field.value.items());
    let is_map = items.filter(|item| item.span == span).any(|item| matches!(item.value, Value::Map(_)));
    let written = span.slice(site.text);

    // `- regex: x` may be meant as a map; `- tide for:` cannot be.
    let safety = if pattern!(r"^[\w-]+: ").is_match(written) { Safety::Manual } else { Safety::Safe };
    (is_map && !written.contains(['\n', '\r', '{']))
        .then(|| Fix::new("Quote this item", safety, vec![site.edit(span, &yaml::quoted(written))]))
}
