//! The words beside a name that show it to be a skill's.

crate::define_cues! {
    /// Makes a `/name` after it no slash command.
    URL_OR_FOLDER = r"\b(?:GET|POST|PUT|PATCH|DELETE|cd) `?$",
        as in "GET `";

    /// Follows a skill's name.
    SKILL_AFTER = r"^[`*]* skill\b",
        as in "` skill";

    /// Leads up to a skill's name.
    SKILL_BEFORE = r"(?i)\bskill:? [`*]+$|\(dispatcher for:[^)]*$",
        as in "the skill `";

    /// Leads up to something to turn to.
    POINTER_BEFORE = r"(?i)\b(?:see|use|to|via|with) $",
        as in "hand it to ";
}
