//! The wording of a skill's description and triggers.

crate::define_cues! {
    /// A sentence with commas in it, and so no list of phrases.
    SENTENCE = r"(?i)^\s*(?:use|when|whenever|if|for|the user|user|apply|invoke)\b.*\s(?:when|asks?|wants?|needs?|says?|is|are)\s|^\s*(?:use when|when|whenever)\b|,\s*(?:or|and)\s|\.\s|[.。]\s*$",
        as in "Use when the user asks for tea, or coffee";

    /// Opens a clause on what the skill is not for.
    EXCLUSION = r"(?i-u)\b(?:not (?:(?:intended|meant|designed|suitable) )?for|not when|not (?:to )?be used|(?:do not|don(?:'|(?u:’))?t|never|not) (?:use|trigger|invoke|activate|fire|load)|does not (?:cover|handle|apply)|instead of|rather than|unlike|except|excludes?|skip (?:for|when|if)|avoid (?:for|when))\b|(?u:不适用|不要用|不用于|不適用)",
        as in "Not for coffee.";

    /// Sends some requests to another skill.
    REFERRAL = r"(?-u)[,;(] ?(?:see|use|prefer) (?:the )?[`/$]?[a-z]|\b[Ss]ee (?:also )?[`/]?[a-z][a-z0-9-]*`?(?:[.,;)]|$| skill| for | instead)|\binstead\b",
        as in "For coffee, see brew-coffee.";

    /// Says that the skill is about making skills, so that its paths and names are illustrations.
    TEACHES_SKILLS = r"(?i)\b(?:creat|writ|author|build|scaffold|develop|design)(?:e|es|s|ing|ment|ion)?(?: (?:an?|new|effective|custom|agent|claude|code|or|and|updat\w+))* (?:skills?|plugins?)\b",
        as in "Guide to creating effective skills";

    /// A trigger that leaves its subject open, as those of a skill that looks things up do.
    OPENS_A_QUESTION = r"^(?:who|what|how|where|when|why|which) \w|\b(?:about|what)$",
        as in "who is";

    /// A word that could stand in the description of any skill.
    GENERIC_WORD = r"^(?:helpers?|helpful|tools?|utility|utilities|utils?|assistants?|assists?|general|generic|purpose|stuff|things?|various|misc|miscellaneous|tasks?|useful|custom|new|simple|skills|description|handles?|something|anything|everything|needed|work|works|agent|claude)$",
        as in "helper";

    /// Says that the quoted phrases after it are what a user would say.
    ANNOUNCES_REQUESTS = r"(?i)\b(?:users?|someone|people|they|asked|asking|mentions?|trigger\w*|requests?|phrases?|prompts?|questions?|keywords?)\b|触发|用户",
        as in "Use when the user says";

    /// The same, in words that lead straight to a quote. As one pattern, the two would be too large for a table.
    OPENS_A_REQUEST = r#"(?i)\b(?:use|invoke|activates?)\b[[:word:] ]{0,20}\b(?:for|on|when|with|to):? *["“'「]"#,
        as in "Use it for 'tea'";

    /// Says that the quoted phrases after it are the agent's own.
    AGENT_SPEAKS = r"(?i)\b(?:report|claim|declar|tell|repl[yi]|print|announc|output|return)\w*|\b(?:you|agent|it|and|never|before) (?:says?|saying)\b",
        as in "before you report";

    /// Captures the end of a sentence on when to pick the skill.
    OCCASION = r"(?i)\buse (?:it |this |this skill )?(?:when|whenever|for|to) (?:(?:the |a )?user (?:asks|wants|needs) (?:to|for|about) |asked (?:to|for|about) |you need to )?((?:[^.;:]|\.\w)+)(?:\.\s|\.?$)",
        as in "Use when planning around tides.";

    /// Captures a list of triggers, which may have no quotes.
    TRIGGER_LIST = r"(?i)\b(?:triggers?(?: on| include| words| phrases| keywords)?|triggered by) ?: *((?:[^.\n]|\.\w)+)|触发词?[:：] *([^。\n]+)",
        as in "Triggers on: tea, kettle, brew.";

    /// All that stands before the request itself, in a sentence on when to pick the skill.
    BEFORE_AN_OCCASION = r"(?i)\b(?:use[ds]?|invoked?|triggers?|activates?|apply|load)\b(?: (?:it|this|skill|also|only|proactively|automatically))* (?:when(?:ever)?|for|to|if|before|after|on|at|during|while)\b:?|\btriggers?: when(?:ever)?\b",
        as in "Also use this skill when";

    /// Who asks, at the start of an occasion.
    ASKER = r"(?i)^(?:\W|(?:and|or|also|when(?:ever)?|if|the|an?|users?|someone|you|they|is|are|asks?|asked|asking|wants?|needs?|requests?|mentions?|says?|help|to|for|about|with)\b)+",
        as in "when the user asks to";

    /// In an eval's expected output, captures the skill that should take the prompt instead.
    DEFERRAL = r"(?i)\b(?:should|must|but|and)(?: instead)? (?:defer|redirect|route|hand off|delegate|refer)(?: \w+){0,2}? to (?:or [\w-]+ )?(?:the )?[`/$]?([a-z0-9][\w:-]*)`? skill",
        as in "Should defer to the brew-coffee skill.";

    /// A word of a name that says what is done. The words of one group mean about the same.
    ACTION = r"^(?:(creat|new|add|init|mak|generat|writ|build|scaffold|setup|author|draft|implement)|(updat|edit|modif[yi]|renam|refresh|sync|revis)|(delet|remov|archiv|uninstall|clean)|(check|audit|review|validat|verif[yi]|lint|assess|inspect|evaluat)|(test)|(plan|design)|(fix|repair|resolv|debug|troubleshoot)|(list|get|read|show|search|find|fetch)|(start|resum|enabl|open|install|deploy)|(stop|paus|disabl|clos|rollback)|(import|restor|pull|download)|(export|sav|push|upload))(?:e|e?s|[a-z]?ing|[eo]r|i?on|ation)?$",
        as in "updating";

    /// A word of a name that says nothing about its subject.
    NAME_FILLER = r"^(?:patterns?|helpers?|guides?|tools?|toolkit|expert|assistant|best|practices|workflow|skill|utils?|pro|master)$",
        as in "patterns";

    /// Opens a sentence on when to pick this very skill.
    INVITATION = r"(?i)^\W*(?:also )?(?:use|trigger|invoke)",
        as in "Use when the kettle boils";
}
