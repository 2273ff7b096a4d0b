//! The wording of a resolver's entries and headings.

crate::define_cues! {
    /// A list item that tells the agent to open something.
    ORDER = r"(?i)\b(?:read|see|use|load|follow|invoke)\b",
        as in "Before serving, see the notes";

    /// The order is about the very next path.
    ORDER_JUST_BEFORE = r"(?i)\b(?:read|use|load|follow|invoke):?\s+[`*@]*(?:\[[^\]]*\]\()?$",
        as in "First read `";

    /// The words before a target in its cell.
    LEADING_VERB = r"(?i)^(?:(?:invoke|use|load|read|call|follow|open|run|the|skill:?)\s+)+",
        as in "Use the `steep` skill";

    /// What stands between two targets of one route.
    CONNECTOR = r"^(?:\s*(?:\([^()]*\)|（[^（）]*）))?(?:\s*(?:[+/,&、，→⇒]|->|=>|<br\s*/?>|\b(?:or|and|then)\b))+\s*",
        as in ", then `pour`";

    /// The quotation that opens here is what not to fire on.
    NEGATED_QUOTE = r#"(?i)\b(?:not|never|except)(?: for| on)?:? (?:["“][^"”]*["”][\s,/]*(?:or )?)*["“]$"#,
        as in r#"but not for ""#;

    /// Where a cell's list of triggers ends, and a remark on it begins.
    REMARK = r"(?i)[(（—–]| - |\b(?:not|never|except)\b",
        as in r#""tea", brews (not coffee)"#;

    /// A labelled line under a skill's heading. The group is the label.
    LABEL = r"(?i)^\s*(?:[-*] )?\**(file|path|skill|location|triggers?|trigger phrases)\**[:：]\**\s*",
        as in "**Triggers:** brew tea";

    /// A heading over skills that fire beside whichever other does.
    ALWAYS_ON = r"(?i)\balways[-‑ ]on\b",
        as in "Always-on";

    /// A heading under which any new route may go.
    MISCELLANY = r"(?i)\b(?:uncategori[sz]ed|other|misc\w*|general)\b",
        as in "Other";

    /// A heading over rules about the routes.
    NOT_FOR_NEW_ROUTES = r"(?i)disambiguat|chain|sequence|conventions",
        as in "Disambiguation";

    /// A heading over what applies to all requests.
    FOR_EVERY_REQUEST = r"(?i)\b(?:universal|always|mandatory|every (?:turn|message))\b",
        as in "On every message";

    /// An entry that takes whatever is left, and so must stay last.
    CATCH_ALL = r"(?i)^[\s>|*-]*(?:(?:anything|everything) else|otherwise|default|fallback|no (?:match|row|trigger)|none of)\b",
        as in "| Anything else |";

    /// In a lane matrix, the skill that holds the table.
    THIS_SKILL = r"(?i)\bthis (?:skill|one|gate|file)\b|^\W*(?:this|self)\W*$",
        as in "this gate";

    /// A line of instructions that sends the model on to the file that it names.
    READ_ELSEWHERE = r"(?i)\b(?:read|see|follow|consult|refer|load|open|check|look|use|(?:instructions|rules|guidance|guidelines|skills|routes) (?:are|is|live)|source of truth)\b|阅读|参见|参考|参照",
        as in "Before you start, read AGENTS.md.";

    /// The words before a file's name that keep the model from it.
    READING_FORBIDDEN = r"(?i)\b(?:(?:do not|don['’]t|never) (?:read|follow|consult|load|open|use)|ignore)\W*$",
        as in "Do not read `";
}
