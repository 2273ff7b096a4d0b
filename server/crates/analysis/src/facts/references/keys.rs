//! The skills that frontmatter names.

use super::{Form, Reference};
use crate::facts::resolver::targets::is_name;
use syntax::parse::frontmatter::Frontmatter;
use syntax::parse::yaml::Node;
use syntax::text::Span;

/// Keys whose values name skills. Hyphens, underscores and capitals make no difference.
const SKILL_KEYS: [&str; 9] = [
    "routed-by",
    "depends_on",
    "related_skills",
    "distinct_from",
    "skills",
    "requires_skills",
    "required_skills",
    "complements",
    "pairs_with",
];

/// Keys that take packages and pages too.
const RELATED_KEYS: [&str; 3] = ["related", "see_also", "dependencies"];

/// Keys that name the skill which has taken this one's place.
pub const SUCCESSOR_KEYS: [&str; 3] = ["redirect_to", "superseded_by", "replaced_by"];

pub fn find(head: &Frontmatter, is_subagent: bool) -> Vec<Reference> {
    let mut found = Vec::new();
    for field in &head.fields {
        let form = if is_subagent && &*field.key == "skills" { Form::Preload } else { Form::Key };
        visit(&field.key, &field.value, form, &mut found);
    }
    found
}

fn visit(key: &str, node: &Node, form: Form, found: &mut Vec<Reference>) {
    if !takes_skills(key) {
        for (key, value) in node.entries() {
            visit(key.text().unwrap_or(""), value, Form::Key, found);
        }
        return;
    }

    let form = if is_among(key, &RELATED_KEYS) { Form::Related } else { form };

    // An item may be a map, with the skill under `name` and a reason beside it.
    let described = node.items().iter().filter_map(|item| item.get("name").or_else(|| item.get("skill")));
    let values = node.comma_separated().chain(described.flat_map(Node::strings));
    found.extend(values.filter_map(|(value, span)| reference(value, span, form, node.span.start() as u32)));
}

pub fn takes_skills(key: &str) -> bool {
    [&SKILL_KEYS[..], &RELATED_KEYS, &SUCCESSOR_KEYS].iter().any(|keys| is_among(key, keys))
}

fn is_among(key: &str, keys: &[&str]) -> bool {
    fn letters(key: &str) -> impl Iterator<Item = u8> {
        key.bytes().filter(u8::is_ascii_alphanumeric).map(|byte| byte.to_ascii_lowercase())
    }
    let first = letters(key).next();
    keys.iter().any(|known| known.bytes().next() == first && letters(known).eq(letters(key)))
}

fn reference(value: &str, span: Span, form: Form, list: u32) -> Option<Reference> {
    let (namespace, path) = value.split_once(':').map_or((None, value), |(space, rest)| (Some(space), rest));
    let name = path.trim_start_matches(['/', '$']).rsplit('/').next()?;

    // With an escape in it, the value is not where its text says.
    let is_in_place = is_name(name) && span.range().len() == value.len();

    // `owner/repo` is as likely as `category/skill`.
    let form = if path.trim_start_matches('/').contains('/') { Form::Value } else { form };
    let span = Span::of(name, value).shifted(span.start());
    is_in_place.then(|| Reference { list, ..Reference::at(span, name, form).qualified(namespace) })
}
