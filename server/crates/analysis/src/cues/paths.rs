//! The words around a path that say whether the file has to be there.

crate::define_cues! {
    /// The path of a hook or of a schedule.
    RUNS_BY_ITSELF = r"(?i)hooks?/|\.husky/|cron|\.(?:service|timer|plist)$",
        as in ".githooks/pre-push";

    /// Anywhere before it, makes it an example, an option or somebody else's.
    EXAMPLE_BEFORE = r"(?i-u)\b(?:for example|examples?[* ]{0,3}:|e\.g|such as|candidate|optional(?:ly)?|upstream|(?:do not|don't|never) (?:read|use|run|load)|if (?:it|there|present|available|the (?:repo|project))|(?:project|repo|repository|user)'s|(?:your|target|their) (?:own )?(?:project|repo))|(?u:例如|示例|比如)",
        as in "For example, open ";

    /// Before it, says that it used to be there.
    PAST_BEFORE = r"(?i-u)\b(?:shipped|used to|formerly|previously|no longer|originally|(?:removed|deleted|dropped|replaces|replaced|renamed|moved|migrated|ported|adapted|extracted|copied)(?: from)?|the (?:old|former|legacy)|there is no|instead of)\b(?u:[^.;]{0,40})$",
        as in "Version 1 shipped `";

    /// After it, says the same.
    PAST_AFTER = r"(?i-u)^(?u:[^.;]{0,30})\b(?:(?:was|were|been|is|are) (?:now )?(?:removed|deleted|retired|renamed|replaced|moved|gone|deprecated)|no longer)\b",
        as in "` was removed";

    /// Introduces a list of files that may not all be there.
    CONDITION = r"(?i-u)\b(?:if|when|whichever)\b(?u:.{0,60})\b(?:exists?|present|available)\b",
        as in "If a guide exists, load it:";

    /// In code, the path is tested for or written to, or stands in a comment or a drawing of folders.
    NOT_READ = r"(?:>|\s-o|--out\w*|\btee|\btouch|\s-[defrsx]|Test-Path|exists\w*\()[ =]*\S*$|[├└│]|^\s*#",
        as in "if [ -f ";

    /// A command that makes, moves or removes the paths that it is given.
    MAKES_FILES = r"\b(?:mkdir|cp|mv|rm|ln|rsync|clone|unzip|tar|install|add|curl|wget|init\w*|create\w*|Copy-Item|New-Item)\b",
        as in "mkdir -p ";

    /// A home folder's name that stands for anybody's, or is the same on every machine of some kind.
    NOBODY = r"(?i)^(?:.{1,2}|\W.*|.*(?:user|name|your|example).*|you|someone|foo|xxx+|alice|bob|john\w*|jane\w*|dev|developer|admin|test|demo|shared|public|default|runner|ubuntu|vscode|node|claude|agent|app|deploy|sandbox|oai|jovyan|linuxbrew|vagrant|site)$",
        as in "username";

    /// Makes it something that the agent produces.
    WRITING_VERB = r"(?i-u)\b(?:like|creat(?:e|es|ed|ing)|writ(?:e|es|ten|ing)|sav(?:e|es|ed|ing)|generat(?:e|es|ed|ing)|outputs?|produces?|append|add|put|move|copy|record|store|log)\b|(?u:生成|创建|写入|保存)",
        as in "Save the notes to ";

    /// Makes it something that the agent opens.
    READING_VERB = r"(?i-u)\b(?:read|see|consult|refer|follow|run|load)\b|\|",
        as in "Then consult ";

    /// After it, says that it may be absent.
    OPTIONAL_AFTER = r"(?i-u)\b(?:(?:if|when|where) (?:it |one |that |they )?(?:is |are )?(?:exists?|present|available|any)|optional|planned|not yet|to be (?:written|added|created)|will be|is (?:generated|created|written)|(?:in|of|from) (?:the|your) (?:[\w`-]+ )?(?:project|repo|repository|skill))\b|^[`*]* (?:exists|is (?:missing|absent|present)|does not exist|doesn't exist)|(?u:如果存在|若存在)",
        as in "` if it exists";

    /// Before a link, says that the link shows how to write one.
    SHOWS_SYNTAX = r"(?i-u)\b(?:embed|format|syntax|as !?\[)",
        as in "Embed images as ";

    /// A heading under which paths are illustrations.
    SAMPLE_HEADING = r"(?i-u)\b(?:examples?|samples?|outputs?|templates?|if (?:available|present|it exists))\b",
        as in "Example output";

    /// Just before a code span, says that it is a command.
    TOLD_TO_RUN = r"(?i-u)\b(?:run|execute|invoke|call):? `+$",
        as in "Then run `";

    /// In a comment near the top, says that a tool writes the whole file.
    GENERATED = r"(?i-u)generated (?:from|by)|auto-?generated|do not edit",
        as in "<!-- Auto-generated. Do not edit. -->";
}
