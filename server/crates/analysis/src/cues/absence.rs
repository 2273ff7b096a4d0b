//! The ways in which people say that a route's target is not, or not yet, in this tree.

crate::define_cues! {
    /// Says so wherever it stands in a target cell or a list item.
    IN_NOTE = r"(?i-u)(?:[(\[:-]|(?u:[—–（]))\s*(?:todo|tbd|wip|future|draft|optional|external|deprecated|removed|retired|archived|private|proposed|missing)\b|\b(?:planned|built-?in|coming soon|not (?:yet|implemented|started|built|written)|to be (?:created|written|added|built)|(?:if|when) (?:it is |it's )?(?:present|installed|available|exists|it exists)|global(?:ly)?|user-level)\b|~~|~/\.|(?u:计划中|規劃中|规划中|待建|内置|內建|全局|予定|🚧)",
        as in "`steep` (planned)";

    /// Says so as the whole of another cell, where the same words could be part of a description.
    IN_OTHER_CELL = r"(?i)^\W*(?:planned|todo|tbd|wip|draft|proposed|deprecated|retired|removed|archived|external|global|user|built-?in|optional|coming soon|not (?:yet|started|implemented)|~/\.\S+|\S+ (?:plugin|pack))\W*(?:\(.*\))?$|\((?:planned|todo|if present|if installed)\)|^~~",
        as in "coming soon";

    /// Says so of everything under a heading or a label.
    IN_TITLE = r"(?i)\b(?:planned|roadmap|backlog|coming soon|not yet|deprecated|retired|removed|archived|examples?|built-?in|third[- ]party|changelog|history|(?:external|global|optional|plugin|upstream|future|legacy) (?:\w+ )?(?:skills|commands|packs?|routes|names))\b|^\W*(?:external|global|optional|future|legacy|todo)\W*$|\(from\b",
        as in "Third-party skills";

    /// A note that says only that the skill is yet to be written.
    PLANNED_MARK = r"(?i)[ \t]*(?:[*_]*[(\[（](?:planned|todo|tbd|wip|future|draft|proposed|coming soon|not yet|not (?:implemented|started|built|written)|to be \w+|计划中|規劃中|规划中|待建|予定)[^()\[\]（）|\r\n]*[)\]）][*_]*|[—–:-][ \t]*[*_]*(?:planned|todo|tbd|wip|coming soon)\b[*_]*|🚧)",
        as in "`steep` (planned for spring)";

    /// The same, as the whole of a cell or of a `status` value. Captures what stands `before` and `after` it.
    PLANNED_STATUS = r#"(?imR)(?<before>\|[ \t]*|\bstatus["'*]*:\**[ \t]*["']?)(?:🚧 ?)?[*_]*(?:planned|todo|tbd|wip|draft|proposed|coming soon|not (?:yet|started|implemented))[*_]*(?<after>["']?[ \t]*(?:[|,}]|$))"#,
        as in "| planned |";

    /// The same, for everything under a heading.
    PLANNED_TITLE = r"(?i)\b(?:planned|roadmap|backlog|coming soon|not yet|future|todo)\b",
        as in "Planned skills";

    /// Right after a name, gives it to another pack.
    ANOTHER_PACK = r"(?i)^[`*_]*\s?[*_]*[(（\[](?:(?:from|via) [^()（）]+|[\w@/.-]+|[^()（）]*\b(?:plugin|pack|repo|marketplace))[)）\]]|^[`*]*[\s—–-]+(?:from|via|in) (?:the )?\S+ (?:plugin|pack|repo)",
        as in " (from the tea plugin)";

    /// Right after a name, says so in words that can mean nothing else.
    NAMED_PACK = r"(?i)^\s?[(（](?:from |via |[^()（）]*\b(?:plugin|pack|repo|marketplace)[)）])",
        as in " (tea plugin)";

    /// A sentence that mentions a path as an example, or as something past.
    ILLUSTRATION = r"(?i)\b(?:e\.g|examples?|such as|creates?|add|adding|renamed|formerly|replace[sd]|was|moved|removed|deleted|retired|deprecated|instead of|no longer|(?:do not|don't|never) (?:use|read|load))\b",
        as in "formerly skills/brew/SKILL.md";
}
