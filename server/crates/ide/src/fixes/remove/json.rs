//! Takes items out of JSON, and leaves the layout of the rest.

use syntax::parse::yaml::{Node, Value};
use syntax::text::{Span, pattern};

/// The keys that say what an object in a list stands for.
const OWN_KEYS: [&str; 9] =
    ["name", "id", "slug", "skill", "path", "file", "source", "expected_skill", "expectedSkill"];

/// The item of a list that stands for a reference.
pub struct Item<'a> {
    pub node: &'a Node,
    pub list: &'a Node,
    /// The list's.
    pub key: &'a str,
}

pub fn item_at<'a>(text: &str, node: &'a Node, key: &'a str, reference: Span) -> Option<Item<'a>> {
    let holds = |node: &Node| node.span.contains(reference.start());
    if let Some((key, value)) = node.entries().iter().find(|(_, value)| holds(value)) {
        return item_at(text, value, key.text().unwrap_or(""), reference);
    }

    let Value::List(items) = &node.value else { return None };
    let item = items.iter().find(|item| holds(item))?;
    let mut own = OWN_KEYS.iter().filter_map(|key| item.get(key)).chain([item]);

    match own.any(|value| is_only(text, value, reference)) {
        true => Some(Item { node: item, list: node, key }),
        false => item_at(text, item, key, reference),
    }
}

/// Whether a string holds the reference and no other words, as a command or a sentence would.
pub fn is_only(text: &str, value: &Node, reference: Span) -> bool {
    let inner = value.inner();
    value.text().is_some()
        && inner.start() <= reference.start()
        && reference.end() <= inner.end()
        && pattern!(r"^(?:Skill\(|Agent\(|Task\()?[\w:./@-]*$")
            .is_match(&text[inner.start()..reference.start()])
        && pattern!(r"^(?:/|(?:[ :]\*)?\))?$").is_match(&text[reference.end()..inner.end()])
}

/// What to delete to take members, which start at `dropped`, out of the lists and objects within `node`.
pub fn cuts(node: &Node, dropped: &[usize]) -> Vec<Span> {
    let members: Vec<(Span, &Node)> = match &node.value {
        Value::List(items) => items.iter().map(|item| (item.span, item)).collect(),
        Value::Map(all) => {
            all.iter().map(|(key, it)| (Span::new(key.span.start(), it.span.end()), it)).collect()
        }
        _ => return Vec::new(),
    };

    let goes = |span: Span| dropped.contains(&span.start());
    let Some(first_kept) = members.iter().position(|(span, _)| !goes(*span)) else {
        return Vec::from_iter(
            (!members.is_empty()).then(|| Span::new(node.span.start() + 1, node.span.end() - 1)),
        );
    };

    let of_member = |(at, &(span, value)): (usize, &(Span, &Node))| match goes(span) {
        true if at < first_kept => vec![Span::new(span.start(), members[at + 1].0.start())],
        true => vec![Span::new(members[at - 1].0.end(), span.end())],
        false => cuts(value, dropped),
    };
    members.iter().enumerate().flat_map(of_member).collect()
}
