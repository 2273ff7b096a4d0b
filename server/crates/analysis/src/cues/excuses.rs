//! The words beside a reference that let its target be absent.
//!
//! Prefer new evidence from the tree to a new pattern here, since evidence works in any language.

crate::define_cues! {
    OPTIONAL_BEFORE = r"(?i-u)\b(?:(?:if|when|where) (?:it |one |they |the file )?(?:is |are |'s )?(?:exists?|present|available|installed)|if (?:you have|there is (?:a|one)|the (?:repo|repository|project|user) (?:has|contains))|optionally|(?:falls|wenn) vorhanden)\b|\boptional[)*:\]]|\boptional (?:[\w-]+ )?[`*\[]*$|(?u:如果存在|若存在|如有)",
        as in "If present, open ";

    OPTIONAL_AFTER = r"(?i-u)\b(?:if|when|where) (?:it |one |that |they |the file )?(?:is |are )?(?:exists?\b|(?:present|available|any|missing)(?:$|(?u:[^ a-z])| (?:and|or|in|for|to|on)\b))|\bif (?:you have|the user has|there is)\b|^(?u:[^a-z0-9])*(?:is |are )?(?:optional|planned|not yet|to be (?:written|added|created)|exists|missing|absent|present|does not exist|doesn't exist)\b|\((?:optional|coming|planned|todo|tbd|future)\b|\b(?:vorhanden|existiert|existe|existir|esiste)\b|(?u:^[` ]*存在|如果存在|若存在|可选|存在する場合|があれば)",
        as in "` if it exists";

    /// Gives it to the user's project, or to somebody else.
    THEIRS_BEFORE = r"(?i-u)\b(?:upstream|(?:project|repo|repository|user)'s) (?:[\w-]+ )?[`*\[/]*$|\b(?:your|target|their|user's) (?:own )?(?:project|repo|repository)\b",
        as in "the project's ";

    THEIRS_AFTER = r"(?i-u)^(?u:[^a-z0-9])*(?:in|of|from) (?:the|your) (?:(?:(?u:[^ ])+ )?(?:project|repo|repository)|(?u:[^ ])*[`*-](?u:[^ ])* skill)\b",
        as in "` in your project";

    FORBIDDEN = r"(?i-u)\b(?:do not|don't|never) (?:read|use|run|load|create|add)(?: [\w./-]+){0,3} [`*\[/]*$",
        as in "Never run ";

    /// Says not to make the call that follows.
    NOT_CALLED = r"(?i)\b(?:(?:no|future|planned) [`*/]*[\w:-]*|(?:never|not|don['’]t|cannot|can['’]t)(?: \S+){0,3} \S*)$",
        as in "Never call ";

    /// Makes a call a matter of permissions, or an example of what not to do.
    RULED_ON = r"(?i)\b(?:deny|allow|permissions?|allowed-tools)\b|❌",
        as in "Deny ";

    /// Beside a command, says that it is not one to run.
    SHOWN_AS_WRONG = r"(?i-u)\b(?:wrong|bad|incorrect|never|don't|do not|does not|doesn't|no longer|fails|deprecated|removed|planned|future)\b|(?u:[❌✗])",
        as in "# Wrong: it has no such flag";

    PAST_BEFORE = r"(?i-u)\b(?:shipped|used to|formerly|previously|no longer|originally|(?:removed|deleted|dropped|replaces|replaced|renamed|moved|migrated|ported|adapted|extracted|copied)(?: from)?|the (?:old|former|legacy)|there is no|instead of)\b",
        as in "Version 1 shipped `";

    /// An arrow to another path says so in any language.
    PAST_AFTER = r"(?i-u)^(?u:[^a-z]{0,5})(?:\w+ ){0,2}(?:(?:was|were|been|is|are) (?:now )?(?:removed|deleted|retired|renamed|replaced|moved|gone|deprecated)|no longer)\b|^[`*\s]*(?:(?u:→)|->|=>)[`*\s]*[\w.-]+/",
        as in "` was removed";

    /// After a word about the past, leads to what is there now.
    SUCCEEDS = r"(?i-u)\b(?:to|into|with|by|now|in)\b|,",
        as in " to ";

    /// A verb, and no noun that looks like one, by which the agent produces the file.
    WRITTEN_BEFORE = r"(?im-u)(?:^|[,:(]|\b(?:and|then|or|to|will|should|must|can|may|it|that|which|also|always|first|script|agent|skill|you)\b)[\s*`_]*(?:create|write|save|generate|produce|append|add|put|move|copy|record|store|log|output|export|emit|keep|maintain)s?\b|\b(?:created|written|saved|generated|stored|logged|recorded|appended|writing|saving) (?:to|in|into|as|at|under)\b|\b(?:creat|generat)(?:es|ing)\b|\b(?:speicher|schreib|erstell|enregistre|guarda|escribe)\w*|(?u:生成|创建|写入|保存)",
        as in "Save the notes to ";

    WRITTEN_AFTER = r"(?i-u)^(?u:[^a-z0-9])*(?:is|are|will be|gets) (?:auto-?|then )?(?:generated|created|written|saved)\b|^(?u:[^a-z0-9])*\((?:auto-)?(?:generated|created)\b|^(?u:[^a-z])*which (?:\w+ ){1,3}(?:creat|writ|generat)e[sd]?\b",
        as in "` is generated";

    /// Takes the path from an earlier verb, and makes it something that the agent opens.
    POINTS = r"(?i-u)\b(?:read|see|consult|refer|follow(?:ing)?|run(?:ning)?|load|us(?:e|ing)|per|from|via|with|by|based on|according to|described|defined|documented|listed|shown|template|format|schema)\b|(?u:参考|参见|按照|根据)",
        as in " using ";

    /// An order, at the start of its clause.
    TOLD_TO_READ = r"(?i-u)(?:^|[,:(]|\b(?:and|then))[\s*_]*(?:read|follow|load|use|see|consult|refer)\b",
        as in "Then consult ";

    /// Ends such an order if it sends the reader elsewhere for more.
    POINTER = r"(?i-u)(?:see|consult|refer)$",
        as in "Then consult";

    EXAMPLE = r"(?i-u)\b(?:for example\b|examples?[* ]{0,3}:|e\.g|such as|like|candidate|embed|syntax)|(?u:例如|示例|比如)",
        as in "For example, open ";

    /// After such words, shows that the example has ended before the reference.
    EXAMPLE_ENDS = r"(?i-u)\)|\b(?:see|consult|refer)\b|\w(?u:.*)[,:] (?:then )?(?:read|run|use|load|follow|open)\b",
        as in " Dover, read ";

    /// One of these is in each match of [`CONDITION`], which is slow to search for.
    CONDITION_WORD = r"(?i-u)exist|present|available|optional",
        as in "if it exists";

    /// Introduces a list of files that may not all be there.
    CONDITION = r"(?i-u)\b(?:if|when|whichever)\b(?u:.{0,60})\b(?:exists?|present|available)\b|\boptional\b",
        as in "If a guide exists, load it:";

    /// A heading under which paths are illustrations.
    EXAMPLE_TITLE = r"(?i-u)\b(?:examples?|samples?|if (?:available|present|it exists))\b",
        as in "Worked example";

    OUTPUT_TITLE = r"(?i-u)^(?u:[^a-z])*(?:\w+ )?(?:outputs?|templates?)\b",
        as in "3. Report template";

    SAMPLE_COLUMN = r"(?i-u)^[\s*]*(?:examples?|outputs?)\b",
        as in " Example ";

    PAST_COLUMN = r"(?i-u)^[\s*]*(?:before|old|former|previous|from|was|legacy)\b",
        as in " Old path ";

    /// Says that some names are not of this tree, or no longer.
    NOT_OURS = r"(?i)\b(?:external|separately|marketplace|bundled|upstream|third[- ]party|(?:other|another) (?:plugins?|packs?|repos?)|if (?:installed|available|you have)|e\.g|for example|removed|renamed|merged|legacy|future)\b",
        as in "installed separately";

    /// In code, before a path.
    TESTED = r"(?:\s-[defrsx]|Test-Path|exists\w*\()[ =]*\S*$",
        as in "if [ -f ";

    REDIRECTED = r"(?:(?:^|[\s\d>])>|\s-o|--out\w*|\btee|\btouch)[ =]*\S*$",
        as in "date > ";

    /// A command that stages what the agent has just changed, whichever files those are.
    STAGED = r"(?-u)^\s*git add ",
        as in "git add ";

    /// In code, the path stands in a comment or a drawing of folders.
    DRAWN = r"[├└│]|^\s*#",
        as in "├── ";

    /// A command that makes, moves or removes the paths that it is given.
    MAKES_FILES = r"\b(?:mkdir|cp|mv|rm|ln|rsync|clone|unzip|tar|install|add|curl|wget|nano|vim?|init\w*|create\w*|Copy-Item|New-Item)\b",
        as in "mkdir -p ";
}
