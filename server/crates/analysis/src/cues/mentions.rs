//! The words beside a name that show it to be a skill's.

crate::define_cues! {
    /// Just before a gate's name, says that the agent need not pass it.
    EXEMPTED = r"(?i)\b(?:(?:never|not|n['’]t) (?:run|pass|use|need)|exempt from) (?:the )?\S*$",
        as in "You never run `";

    /// Makes a `/name` after it no slash command.
    URL_OR_FOLDER = r"\b(?:GET|POST|PUT|PATCH|DELETE|cd) `?$",
        as in "GET `";

    /// A heading, header or introduction over a list of skills.
    SKILLS_TITLE = r"(?i)\b(?:skills?|slash commands)\b|技能|スキル",
        as in "## Related skills";

    /// The same, over a list that may as well be of pages or packages.
    LOOSE_TITLE = r"(?i)\b(?:related|see also)\b",
        as in "## See also";

    /// The header of a table of something else, though some of it may be named as skills are.
    OTHER_THINGS = r"(?i)^\|[\s*]*(?:modes?|options?|flags?|arguments?|subcommands?|parameters?|fields?|keys?|values?|tools?)\b",
        as in "| Mode | Use for |";

    /// Opens a line that goes on to name some skills.
    SKILLS_LABEL = r"(?i)^[-*>\s]*(?:(?:related|companion|sibling|required) skills?|related|see also)\**:\**\s*",
        as in "**See also:** ";

    /// Says that some names are not of this tree, or no longer.
    NOT_OURS = r"(?i)\b(?:external|separately|marketplace|bundled|upstream|third[- ]party|(?:other|another) (?:plugins?|packs?|repos?)|if (?:installed|available|you have)|e\.g|for example|removed|renamed|merged|legacy|future)\b",
        as in "installed separately";

    /// A host's name, or that of its folder or instructions, which a copy for another host spells differently.
    HOST = r"(?i)\b(?:claude(?: code)?|codex|gemini|cursor|opencode|copilot|openclaw|hermes|agents?)\b",
        as in ".claude/skills";

    /// Says not to make the call that follows.
    NOT_CALLED = r"(?i)\b(?:no|future|planned) [`*/]*[\w:-]*$|\b(?:never|not|don['’]t|cannot|can['’]t|deny|allow|permissions?|allowed-tools)\b|❌",
        as in "Never call ";

    /// Leads up to a `$name` that is a skill, and no variable.
    CALLING_VERB = r"(?i)\b(?:use|using|invoke|run|call|via|try|load)(?: the)?(?: skill)? [`*]*$",
        as in "Then use `";

    /// Follows a word that is something other than a skill, whatever else has its name.
    OTHER_KIND_AFTER = r"(?i)^[`*]* (?:api |http |npm |pip |python )?(?:endpoint|route|page|url|package|library|crate|gem|module|table|column|branch|channel|bucket|queue|database)\b",
        as in "` endpoint";

    /// Leads up to such a word.
    OTHER_KIND_BEFORE = r"(?i)\b(?:endpoint|url|package|library|crate|gem|module|table|column|branch|channel|bucket|queue|database):? [`*]+/?$",
        as in "the npm package `";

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
