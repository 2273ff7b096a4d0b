//! Gives each of the keys that a formatter joined its own line again.

use super::edit::edited;
use super::{Fix, Safety, Site, yaml};
use syntax::parse::frontmatter;
use syntax::text::{Span, one_line, pattern};

pub(super) fn fix(site: &Site, entries: &[Span]) -> Option<Fix> {
    let (mut lines, mut safety) = (Vec::new(), Safety::Unsafe);
    for entry in entries {
        let entry = one_line(entry.slice(site.text));
        let (key, value) = entry.split_once(':')?;

        // The mark of a block means nothing once its lines are one.
        let value = pattern!(r"^[|>][-+]? ").replace(value.trim(), "");
        let items =
            value.strip_prefix("- ").map(|list| list.split(" - ").map(String::from).collect::<Vec<_>>());

        // Only the author knows which keys stood under this one, or where an item ended.
        if value.is_empty() || items.is_some() {
            safety = Safety::Manual;
        }

        let written = match items {
            Some(items) => yaml::flow_list(&items),
            None if reads_whole(&value) => value.into_owned(),
            None => yaml::quoted(&value),
        };
        lines.push(format!("{key}: {written}").trim_end().to_owned());
    }

    let edit = site.edit(Span::new(entries.first()?.start(), entries.last()?.end()), &lines.join("\n"));
    let (before, after) =
        (&site.skill()?.frontmatter, frontmatter::parse(&edited(edit.file(), site.text, [&edit])));
    let is_mended = after.faults.len() < before.faults.len()
        && after.fields.len() + 1 == before.fields.len() + entries.len();
    is_mended.then(|| Fix::new("Put each key on a line of its own", safety, vec![edit]))
}

/// Whether YAML takes the value as it stands, and none of it for a comment.
fn reads_whole(value: &str) -> bool {
    let is_cut = !value.starts_with(['"', '\'']) && (value.starts_with('#') || value.contains(" #"));
    !is_cut && frontmatter::parse(&format!("---\nkey: {value}\n---\n")).faults.is_empty()
}
