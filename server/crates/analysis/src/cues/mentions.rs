//! The words beside a name that show it to be a skill's.

crate::define_cues! {
    /// Just before a gate's name, says that the agent need not pass it.
    EXEMPTED = r"(?i)\b(?:(?:never|not|n['’]t) (?:run|pass|use|need)|exempt from) (?:the )?\S*$",
        as in "You never run `";

    /// A heading, header or introduction over a list of skills.
    SKILLS_TITLE = r"(?i)\b(?:skills?|slash commands)\b|技能|スキル",
        as in "## Related skills";

    /// The whole header of a table's column that holds skills.
    SKILLS_COLUMN = r"(?i-u)^[\s*]*(?:[a-z]+ )?skills?(?: to [a-z]+)?[\s*]*$",
        as in " Related Skills ";

    /// A title over a list that may as well be of pages or packages.
    RELATED_TITLE = r"(?i)\b(?:related|see also)\b",
        as in "## See also";

    /// The header of a table of something else, though some of it may be named as skills are.
    OTHER_THINGS = r"(?i)^\|[\s*]*(?:modes?|options?|flags?|arguments?|subcommands?|parameters?|fields?|keys?|values?|tools?)\b",
        as in "| Mode | Use for |";

    /// Opens a line that goes on to name some skills.
    SKILLS_LABEL = r"(?i)^[-*>\s]*(?:(?:related|companion|sibling|required) skills?|related|see also)\**:\**\s*",
        as in "**See also:** ";

    /// A host's name, or that of its folder or instructions, which a copy for another host spells differently.
    HOST = r"(?i)\b(?:claude(?: code)?|codex|gemini|cursor|opencode|copilot|openclaw|hermes|agents?)\b",
        as in ".claude/skills";
}
