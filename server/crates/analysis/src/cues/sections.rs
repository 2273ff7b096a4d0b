//! The headings of the sections that the checklist asks for.

crate::define_cues! {
    /// What the skill promises.
    CONTRACT = r"(?i)\b(?:contract|guarantees?)\b",
        as in "Guarantees";

    /// What it does, in order.
    STEPS = r"(?i)\b(?:phases?|steps?|workflows?|procedure|process|pipeline|protocol|instructions|how it works|how to use|what (?:it|this) does|usage|invocation)\b|^\d+\. ",
        as in "How it works";

    /// What its answer looks like.
    OUTPUT = r"(?i)\b(?:outputs?|(?:report|response) (?:format|template))\b",
        as in "Report format";
}
