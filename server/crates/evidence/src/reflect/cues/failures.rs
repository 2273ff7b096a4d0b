//! What a failed command prints.

analysis::define_cues! {
    /// A file is not there.
    MISSING_FILE = r"(?i)no such file|not found|does not exist|cannot find|can't open",
        as in "No such file or directory";

    /// An argument has a value that the program refuses.
    INVALID_VALUE = r"(?i)invalid (?:\w+ )?(?:choice|value)",
        as in "invalid choice: ebb";

    /// The program was called in a way that it does not know.
    MISUSE = r"(?i)unknown|unrecogni[sz]ed|invalid|unexpected|no such|not (?:found|defined|exist)|illegal|usage|deprecated|removed|renamed|required",
        as in "unrecognized option --tide";

    /// The fault lies outside the skill.
    ENVIRONMENT = r"(?i)timed? ?out|connection|network|rate.?limit|unauthori[sz]ed|\b(?:40[13]|429|5\d\d)\b|no space",
        as in "connection refused";

    /// The script itself is broken.
    CRASH = r"Traceback|\w+Error\b|panic|command not found|syntax error",
        as in "KeyError: port";

    /// A line that comes with any failure, and says nothing of its cause.
    BOILERPLATE_LINE = r"(?i)^\(?(?:command )?exit(?:ed with)? code|^usage:",
        as in "Exit code 2";

    /// A line that likely names the cause.
    CAUSE_LINE = r"(?i)error|unknown|unrecogni|invalid|no such|not found|denied|fatal",
        as in "fatal: not a repository";
}
