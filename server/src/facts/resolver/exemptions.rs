//! The ways people say that a route's target is not, or not yet, in this tree.

use crate::text::pattern;

/// Says so wherever it stands in a target cell or a list item.
pub fn in_note(text: &str) -> bool {
    pattern!(
        r"(?i-u)(?:[(\[:-]|(?u:[—–（]))\s*(?:todo|tbd|wip|future|draft|optional|external|deprecated|removed|retired|archived|private|proposed|missing)\b|\b(?:planned|built-?in|coming soon|not (?:yet|implemented|started|built|written)|to be (?:created|written|added|built)|(?:if|when) (?:it is |it's )?(?:present|installed|available|exists|it exists)|global(?:ly)?|user-level)\b|~~|~/\.|(?u:计划中|規劃中|规划中|待建|内置|內建|全局|予定|🚧)"
    )
    .is_match(text)
}

/// Says so in any other cell, where the same words could as well be part of a description.
pub fn in_other_cell(cell: &str) -> bool {
    pattern!(
        r"(?i)^\W*(?:planned|todo|tbd|wip|draft|proposed|deprecated|retired|removed|archived|external|global|user|built-?in|optional|coming soon|not (?:yet|started|implemented)|~/\.\S+|\S+ (?:plugin|pack))\W*(?:\(.*\))?$|\((?:planned|todo|if present|if installed)\)|^~~"
    )
    .is_match(cell)
}

/// Says so of everything under a heading or label.
pub fn in_title(title: &str) -> bool {
    pattern!(
        r"(?i)\b(?:planned|roadmap|backlog|coming soon|not yet|deprecated|retired|removed|archived|examples?|built-?in|third[- ]party|changelog|history|(?:external|global|optional|plugin|upstream|future|legacy) (?:\w+ )?(?:skills|commands|packs?|routes|names))\b|^\W*(?:external|global|optional|future|legacy|todo)\W*$|\(from\b"
    )
    .is_match(title)
}

/// `(otherpack)`, `[otherpack]` or "from the other plugin", right after a name.
pub fn marks_another_pack(after: &str) -> bool {
    !after.is_empty()
        && pattern!(
            r"(?i)^[`*_]*\s?[*_]*[(（\[](?:(?:from|via) [^()（）]+|[\w@/.-]+|[^()（）]*\b(?:plugin|pack|repo|marketplace))[)）\]]|^[`*]*[\s—–-]+(?:from|via|in) (?:the )?\S+ (?:plugin|pack|repo)"
        )
        .is_match(after)
}

/// A sentence that mentions a path as an example, or as something past.
pub fn is_illustration(text: &str) -> bool {
    pattern!(
        r"(?i)\b(?:e\.g|examples?|such as|creates?|add|adding|renamed|formerly|replace[sd]|was|moved|removed|deleted|retired|deprecated|instead of|no longer|(?:do not|don't|never) (?:use|read|load))\b"
    )
    .is_match(text)
}
