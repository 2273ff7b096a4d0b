//! The words around a path that say what is done with it.

crate::define_cues! {
    /// The path of a hook or of a schedule.
    RUNS_BY_ITSELF = r"(?i)hooks?/|\.husky/|cron|\.(?:service|timer|plist)$",
        as in ".githooks/pre-push";

    /// A home folder's name that stands for anybody's, or is the same on every machine of some kind.
    NOBODY = r"(?i)^(?:.{1,2}|\W.*|.*(?:user|name|your|example).*|you|someone|foo|xxx+|alice|bob|john\w*|jane\w*|dev|developer|admin|test|demo|shared|public|default|runner|ubuntu|vscode|node|claude|agent|app|deploy|sandbox|oai|jovyan|linuxbrew|vagrant|site)$",
        as in "username";

    /// Makes it something that the agent opens.
    READING_VERB = r"(?i-u)\b(?:read|see|consult|refer|follow|run|load)\b|\|",
        as in "Then consult ";

    /// Just before a code span, says that it is a command.
    TOLD_TO_RUN = r"(?i-u)\b(?:run|execute|invoke|call):? `+$",
        as in "Then run `";

    /// In a comment near the top, says that a tool writes the whole file.
    GENERATED = r"(?i-u)generated (?:from|by)|auto-?generated|do not edit",
        as in "<!-- Auto-generated. Do not edit. -->";

    /// The start of a command whose paths lead from another folder, or into the past.
    ANOTHER_PLACE = r"(?-u:\b)(?:cd [a-zA-Z0-9_.~/-]+ ?(?:&&|;)|git (?:log|show|blame) )[^`]*$",
        as in "cd ../other && cat ";
}
