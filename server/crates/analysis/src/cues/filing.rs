//! The sentences that tell an agent where to save a page.

crate::define_cues! {
    /// The groups are what is saved, and where.
    ORDER = r"(?i)\b(?:save|write|create|file|store|put)\b([^.;`|]{0,80}?)\s(?:to|at|in|into|under):?\s+\**`?([\w-]+/[^\s`,;)]*)",
        as in "Save the page to `people/{name}.md`";

    /// Turns such an order into a warning or an example.
    NEGATION = r"(?i)\b(?:never|not|don't|no|avoid|instead of|rather than|wrong|e\.g|example|if you|used to)\b|❌",
        as in "Never save it to";

    /// Something that is no page.
    WORKING_FILE = r"(?i)\b(?:te?mp|temporary|scratch|cache|logs?|state|checkpoints?|scripts?|tests?|fixtures?|config|manifest|skills?|src|docs|evals?|build|dist|out|outputs?|workspace|memory|references|assets|raw)\b",
        as in "the cache";

    /// Makes a "file" after it a noun.
    ARTICLE = r"(?i)\b(?:a|an|the|each|every|this|that|any|one)\s+(?:\w+\s+){0,2}$",
        as in "Read each new ";

    /// A heading over what not to do.
    WARNING_HEADING = r"(?i)anti-?pattern|mistake|don't|do not|never|example",
        as in "Common mistakes";

    /// What is saved merely refers to the folder.
    ONLY_MENTIONED = r"(?i)links?\b|\b(?:of (?:each|every|all|the pages?)|exists?|from|found)\b",
        as in "a link";
}
