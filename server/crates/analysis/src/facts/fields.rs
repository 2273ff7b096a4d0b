//! The frontmatter keys that some host or tool reads.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use syntax::text::excerpt;
use syntax::text::spelling::near_miss;

pub struct Key {
    pub name: &'static str,
    pub shape: Shape,
    /// One sentence of Markdown.
    pub meaning: &'static str,
    /// Empty unless the key takes one of a few words.
    pub values: &'static [&'static str],
}

/// The widest type that any reader of the key accepts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// A scalar of at most so many characters.
    Text(usize),
    Boolean,
    /// A string, or a list of strings.
    Strings,
    Map,
    /// Readers disagree, or nobody minds.
    Any,
}

const fn key(name: &'static str, shape: Shape, meaning: &'static str) -> Key {
    Key { name, shape, meaning, values: &[] }
}

impl Key {
    const fn one_of(self, values: &'static [&'static str]) -> Key {
        Key { values, ..self }
    }
}

/// Those of a subagent of Claude Code. Its commands take a skill's keys.
#[rustfmt::skip]
pub const SUBAGENT_KEYS: &[Key] = &[
    own("name", "The name by which the subagent is called, whatever its file's name is."),
    own("description", "When to hand work to the subagent, which is what a model picks it by."),
    own("tools", "The only tools that the subagent may use. Without this key it gets them all."),
    own("disallowedTools", "The tools that the subagent may not use."),
    own("model", "The model that runs the subagent, or `inherit`.").one_of(&["inherit", "sonnet", "opus", "haiku"]),
    own("effort", "How hard the model reasons.").one_of(&["low", "medium", "high", "xhigh", "max"]),
    own("skills", "The skills that are loaded whole when the subagent starts."),
    own("permissionMode", "How the subagent asks for permission.")
        .one_of(&["default", "acceptEdits", "dontAsk", "bypassPermissions", "plan"]),
    own("maxTurns", "How many turns the subagent may take."),
    own("mcpServers", "The MCP servers that the subagent may use."),
    own("hooks", "Hooks that run only while the subagent does."),
    own("memory", "Where the subagent keeps notes between conversations.").one_of(&["user", "project", "local"]),
    own("background", "Whether the subagent always runs in the background.").one_of(&["true", "false"]),
    own("isolation", "With `worktree`, the subagent works in a git work tree of its own.").one_of(&["worktree"]),
    own("color", "The colour in which the subagent is shown.")
        .one_of(&["red", "blue", "green", "yellow", "purple", "orange", "pink", "cyan"]),
];

const fn own(name: &'static str, meaning: &'static str) -> Key {
    key(name, Shape::Any, meaning)
}

pub const DESCRIPTION_LIMIT: usize = 1024;

// The grammar's test finds each name by the text that opens its entry.
#[rustfmt::skip]
pub const KEYS: &[Key] = &[
    key("name", Shape::Text(usize::MAX),
        "The skill's name: lower-case words joined by hyphens, the same as its folder's."),
    key("description", Shape::Text(DESCRIPTION_LIMIT),
        "What the skill does and when to use it, which is what a model picks it by."),
    key("license", Shape::Any, "The name of the skill's licence, or of a bundled licence file."),
    key("compatibility", Shape::Text(500),
        "What the skill needs of its environment, in up to 500 characters."),
    key("metadata", Shape::Map,
        "A map for further data, such as one host's settings under `openclaw` or `hermes`."),
    key("allowed-tools", Shape::Strings,
        "The tools that the agent may use without asking while the skill is active."),
    key("disallowed-tools", Shape::Strings,
        "The tools that the agent may not use while the skill is active."),
    key("when_to_use", Shape::Strings,
        "More on when to use the skill, joined to `description` in the listing."),
    key("argument-hint", Shape::Any,
        "The arguments to show beside the slash command, such as `\"[port] [date]\"`."),
    key("arguments", Shape::Any, "Names for the positional arguments, each substituted as `$name`."),
    key("disable-model-invocation", Shape::Boolean, "If `true`, only the user can start the skill."),
    key("user-invocable", Shape::Boolean, "If `false`, the skill is not offered as a slash command."),
    key("model", Shape::Any, "The model that runs the skill, or `inherit`."),
    key("effort", Shape::Any, "How hard the model reasons while the skill is active.")
        .one_of(&["low", "medium", "high", "xhigh", "max"]),
    key("context", Shape::Any, "With `fork`, the skill runs in a subagent.")
        .one_of(&["fork"]),
    key("agent", Shape::Any, "The type of subagent that runs the skill, with `context: fork`."),
    key("background", Shape::Any, "Whether the subagent runs in the background, with `context: fork`.")
        .one_of(&["true", "false"]),
    key("hooks", Shape::Any, "Hooks that come with the skill."),
    key("paths", Shape::Strings, "Globs for the files that the skill applies to."),
    key("shell", Shape::Any, "The shell that runs the skill's inline commands.")
        .one_of(&["bash", "powershell"]),
    key("version", Shape::Any, "The skill's version."),
    key("author", Shape::Any, "Who wrote the skill."),
    key("homepage", Shape::Any, "The address of the skill's website."),
    key("platforms", Shape::Any, "The operating systems on which the skill is offered.")
        .one_of(&["macos", "linux", "windows"]),
    key("triggers", Shape::Strings, "Phrases that should start the skill, for tools that route by phrase."),
    key("keywords", Shape::Any, "Topics of the skill, taken as looser triggers."),
    key("tools", Shape::Any, "The tools that the skill uses, for gbrain's catalog."),
    key("mutating", Shape::Boolean, "Whether the skill changes anything, for gbrain's catalog."),
    key("writes_pages", Shape::Boolean,
        "Whether the skill saves pages, which holds it to the filing rules."),
    key("writes_to", Shape::Strings, "The folders in which the skill saves pages."),
    key("brain_first", Shape::Any, "With `exempt`, the skill opts out of gbrain's brain-first check.")
        .one_of(&["exempt"]),
    key("blocks", Shape::Strings, "The lanes that this skill owns, which no other may claim."),
    key("lanes", Shape::Strings, "The lanes that this skill owns, the same as `blocks`."),
    key("applies-to", Shape::Strings, "The agents that get this skill."),
    key("routed-by", Shape::Strings,
        "The skills that hand over to this one, so that it needs no route of its own."),
    key("exports", Shape::Any, "For each script's path, the functions that it must define."),
    key("review-waiver", Shape::Any, "Why the skill needs no cross-model review, for `skillsight audit`."),
    key("incident-source", Shape::Any, "The failure that the skill was written to prevent."),
    key("status", Shape::Any,
        "Where the skill is in its life; a `planned` or `deprecated` one needs no route.")
        .one_of(&["active", "planned", "deprecated"]),
];

/// Words and keys in use that stand one slip from a known key.
const OWN_WORDS: &str = "mode modal modes content contest licence licensed lines lands planes panes links locks \
    clocks blacks flocks books looks hoods hocks oaths maths parts pools fools tolls toils shelf shall spell smell \
    states statue agency game same fame date note time named tame names when-to-use triggered trigger_ \
    experts reports authored versioned mutation backgrounds";

pub fn known(name: &str) -> Option<&'static Key> {
    KEYS.iter().find(|key| key.name == name)
}

/// The known key that `written` is a misspelling of.
pub fn intended(written: &str) -> Option<&'static str> {
    if known(written).is_some() || OWN_WORDS.split_whitespace().any(|word| word == written) {
        return None;
    }

    // No slip of the fingers, but a guess at the name.
    if ["argument", "arg-hint", "args-hint"].contains(&written) {
        return Some("argument-hint");
    }

    let meant = near_miss(written, KEYS.iter().map(|key| key.name))?;
    let lower = written.to_lowercase();
    let is_other_number = lower.strip_suffix('s') == Some(meant) || meant.strip_suffix('s') == Some(&lower);
    let is_numbered =
        lower.strip_prefix(meant).is_some_and(|rest| rest.contains(|c: char| !c.is_alphabetic()));

    // A short key is one slip from many words, so it takes the same letters to count.
    let is_far = meant.len() < 5
        && !meant.chars().all(|c| lower.contains(c))
        && !lower.chars().all(|c| meant.contains(c));
    (!is_other_number && !is_numbered && !is_far).then_some(meant)
}

/// How a name breaks the Agent Skills specification, to follow "The name …".
pub fn name_fault(name: &str) -> Option<&'static str> {
    let name: String = if name.is_ascii() { name.into() } else { name.nfkc().collect() };
    if name.is_empty() || name.chars().count() > 64 {
        Some("is not 1 to 64 characters long")
    } else if name.to_lowercase() != name {
        Some("has capital letters")
    } else if !name.chars().all(|c| c.is_alphanumeric() || c == '-' || is_combining_mark(c)) {
        Some("has characters other than letters, digits and hyphens")
    } else if name.split('-').any(str::is_empty) {
        Some("has a hyphen first, last or doubled")
    } else {
        None
    }
}

#[derive(Debug, thiserror::Error)]
#[error("the name `{name}` {fault}")]
pub struct InvalidName {
    name: String,
    fault: &'static str,
}

pub fn require_valid_name(name: &str) -> Result<(), InvalidName> {
    name_fault(name).map_or(Ok(()), |fault| Err(InvalidName { name: excerpt(name), fault }))
}
