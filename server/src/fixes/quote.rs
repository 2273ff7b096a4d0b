//! Quotes a value that YAML misreads.

use super::{Fix, Safety, Site, yaml};
use crate::facts::fields::{self, Shape};
use crate::parse::yaml::Value;
use crate::text::lines::{line_end, lines, next_line};
use crate::text::{Span, pattern};

pub(super) fn value(site: &Site, key: &str) -> Option<Fix> {
    let frontmatter = &site.skill()?.frontmatter;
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
    // A broken list or map is not mended by making text of it.
    if first.is_empty() || first.starts_with(['|', '>']) || (!is_text && first.starts_with(['[', '{', '-'])) {
        return None;
    }
    let is_doubtful = written.contains(" # ")
        || first.starts_with(['"', '\''])
        || more.iter().any(|line| pattern!(r"^[a-z][\w-]*:(?: |$)|^- ").is_match(line))
        || matches!(shape, Some(Shape::Map | Shape::Boolean));
    // A quote that was only left open is not part of the text.
    let unclosed = written.strip_prefix('"').filter(|rest| !rest.contains('"'));
    let span = Span::new(Span::of(parts[0], site.text).start(), Span::of(last, site.text).end());
    let edit = site.edit(span, &yaml::quoted(unclosed.unwrap_or(&written)));
    Some(Fix::new(
        format!("Quote the value of `{key}`"),
        if is_doubtful { Safety::Unsafe } else { Safety::Safe },
        vec![edit],
    ))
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
