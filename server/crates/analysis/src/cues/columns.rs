//! What the header of a table's column says that the column holds.

crate::define_cues! {
    /// The table maps old names to new ones.
    OLD_NAMES = r"\b(?:legacy|old|former|deprecated|removed|replace\w*|superseded|renamed)\b|^(?:before|was)$",
        as in "old name";

    /// Regular expressions, which are no phrases.
    PATTERNS = r"regex|^patterns?$",
        as in "pattern";

    /// Names, but not of where requests go.
    UNRELATED = r"\b(?:anti|negative|don't|never|avoid|skip|exclu\w+|alias(?:es)?|sub-?agents?|requires?|depends|dependenc\w+|prerequisites?|related|lanes?|count|level|not)\b|^(?:agents?|tools?|scripts?|hooks?|packages?|models?|rules?|mcp.*)$",
        as in "depends on";

    /// The skills that the rows lead to.
    SKILLS = r"^(?:(?:primary|target|required|recommended|matching|which|use|load|invoke|read|route to)(?: this| the)? )?(?:skills?|skill\(s\))(?: (?:name|path|file|to \w+|/ ?\w+|\(.*\)))?$|^(?:技能|スキル|스킬|技能名称?)$",
        as in "skill to load";

    /// What leads to a skill.
    TRIGGERS = r"trigger|触发|觸發|トリガー|트리거|意图|意圖|场景|場景|^(?:user )?(?:intents?|actions?|signals?|requests?|tasks?|phrases?|keywords?|situation|scenario|check|need|you say)$|\bcondition|^(?:the )?user (?:says|provides|asks|wants)|^about to|^encountering|^(?:use |invoke |load )?when\b|^if\b",
        as in "user says";

    /// Triggers, even beside another column that looks like them.
    SURELY_TRIGGERS = r"(?i)trigger|phrase|触发|觸發|トリガー",
        as in "Trigger phrases";

    /// Skills or any other files.
    POINTERS = r"^(?:load|invoke|read|read first|load first|start with|shelf|path|url|link|route|routes? to|target|use|delegate to|go to|handler|file|location)$",
        as in "read first";

    /// What each skill is for.
    DESCRIPTIONS = r"^(?:description|purpose|summary|why|what\b.*|用途|说明|說明|描述|説明)$",
        as in "purpose";

    /// What not to do.
    WRONG_WAY = r"(?i)^\W*(?:wrong|bad|don't|avoid|not)\b",
        as in "Avoid";
}
