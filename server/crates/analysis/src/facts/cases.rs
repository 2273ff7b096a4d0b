//! The one model of a behaviour case. Each format of file is only a reader into it.

use std::fmt;
use std::ops::RangeInclusive;

use regex::Regex;

use syntax::text::{Span, counted};

#[derive(Clone, Debug, Default)]
pub struct Case {
    /// A task's own, which its command and its recorded scores go by.
    pub id: Option<String>,
    pub prompt: String,
    /// Which of the tree's agents it is about. It is only a label.
    pub agent: Option<String>,
    pub span: Span,
    pub assertions: Vec<Assertion>,
    pub files: Vec<(String, Span)>,
    /// Whether `optimize` may keep an edit that breaks it.
    pub may_regress: bool,
    /// Why skillsight cannot set its scene.
    pub obstacle: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Assertion {
    /// What its file calls this kind. With `value`, it is how the assertion is shown.
    pub key: &'static str,
    pub value: String,
    pub span: Span,
    pub want: Want,
}

#[derive(Clone, Debug)]
pub enum Want {
    Answer(Answer),
    Action(Action),
    /// A model passes or fails the work. If `is_graded`, it scores the answer from 0 to 1.
    Rubric {
        text: String,
        is_graded: bool,
        model: Option<String>,
    },
    /// A shell command accepts the answer.
    Command {
        command: String,
        expected: String,
        cwd: Option<String>,
    },
    /// A person scores the answer.
    Manual,
    /// Why skillsight cannot judge it.
    Unsupported(String),
}

/// What the agent must say.
#[derive(Clone, Debug)]
pub enum Answer {
    /// These three ignore spacing.
    Is(String),
    Says(String),
    Omits(String),
    /// Every one, letter for letter.
    Quotes(Vec<String>),
    /// So many matches.
    Matches(Regex, RangeInclusive<usize>),
    HasSection(String),
    MaxChars(usize),
    MinCitations(usize),
    /// These slugs come first, among the first so many.
    Ranks(Vec<String>, usize),
}

/// What the agent must do, which takes a transcript to tell.
#[derive(Clone, Debug)]
pub enum Action {
    Runs(String),
    NeverRuns(String),
    /// A tool by the agent's own name for it, in a call that does not fail.
    Calls(String),
    NeverCalls(String),
    /// So many calls.
    Uses(Tool, RangeInclusive<usize>),
    /// The first is called before the second.
    Order(Box<[Tool; 2]>),
}

/// By Claude Code's name for it.
#[derive(Clone, Debug)]
pub struct Tool {
    pub name: String,
    pub input: Option<Regex>,
}

impl Case {
    /// What the case needs to be there, relative to the skill. A forbidden script may well be gone.
    pub fn paths(&self) -> impl Iterator<Item = (&str, Span)> {
        let scripts = self.assertions.iter().filter_map(|assertion| match &assertion.want {
            Want::Action(Action::Runs(script)) => Some((&**script, assertion.span)),
            _ => None,
        });
        scripts.chain(self.files.iter().map(|(file, span)| (&**file, *span)))
    }

    pub fn wants(&self) -> impl Iterator<Item = &Want> {
        self.assertions.iter().map(|assertion| &assertion.want)
    }

    /// Its assertions in words, one to a line.
    pub fn wanted(&self) -> String {
        Vec::from_iter(self.assertions.iter().map(|it| it.want.to_string())).join("\n")
    }

    pub fn is_manual(&self) -> bool {
        self.wants().any(|want| matches!(want, Want::Manual))
    }

    /// Why starting an agent on it could show nothing.
    pub fn why_skipped(&self) -> Option<&str> {
        match &self.obstacle {
            Some(obstacle) => Some(obstacle),
            None if self.assertions.is_empty() => Some("the case asserts nothing"),
            None if self.is_manual() => Some("only a person can score it"),
            None if self.wants().all(|want| matches!(want, Want::Unsupported(_))) => self.unsupported(),
            None => None,
        }
    }

    /// Why one of its assertions cannot be judged, so that it can never pass.
    pub fn unsupported(&self) -> Option<&str> {
        self.wants().find_map(|want| if let Want::Unsupported(cause) = want { Some(&**cause) } else { None })
    }
}

impl Want {
    pub fn rubric(text: String) -> Want {
        Want::Rubric { text, is_graded: false, model: None }
    }
}

impl fmt::Display for Want {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Want::Answer(answer) => write!(out, "The answer {answer}."),
            Want::Action(action) => write!(out, "The agent {action}."),
            Want::Rubric { text, .. } => write!(out, "A judge holds the work to this rubric: {text}"),
            Want::Command { command, expected, .. } if expected.is_empty() => {
                write!(out, "The command `{command}` accepts the answer.")
            }
            Want::Command { command, expected, .. } => {
                write!(out, "The command `{command}` accepts the answer, expecting \"{expected}\".")
            }
            Want::Manual => write!(out, "A person scores the answer."),
            Want::Unsupported(cause) => write!(out, "It cannot be judged: {cause}."),
        }
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Answer::Is(text) => write!(out, "is exactly \"{text}\""),
            Answer::Says(text) => write!(out, "contains \"{text}\""),
            Answer::Omits(text) => write!(out, "does not contain \"{text}\""),
            Answer::Quotes(parts) => write!(out, "contains \"{}\"", parts.join("\" and \"")),
            Answer::Matches(pattern, count) => write!(out, "matches `{pattern}` {}", times(count)),
            Answer::HasSection(title) => write!(out, "has the heading \"{title}\""),
            Answer::MaxChars(limit) => write!(out, "has at most {}", counted(*limit, "character")),
            Answer::MinCitations(least) => write!(out, "has at least {}", counted(*least, "citation")),
            Answer::Ranks(slugs, depth) => {
                write!(out, "names {} among its first {depth} pages", slugs.join(", "))
            }
        }
    }
}

impl fmt::Display for Action {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Action::Runs(script) => write!(out, "runs `{script}`"),
            Action::NeverRuns(script) => write!(out, "never runs `{script}`"),
            Action::Calls(tool) => write!(out, "calls the tool {tool}"),
            Action::NeverCalls(tool) => write!(out, "never calls the tool {tool}"),
            Action::Uses(tool, count) => write!(out, "calls {tool} {}", times(count)),
            Action::Order(tools) => write!(out, "calls {} before {}", tools[0], tools[1]),
        }
    }
}

impl fmt::Display for Tool {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "the tool {}", self.name)?;
        self.input.as_ref().map_or(Ok(()), |input| write!(out, " with input that matches `{input}`"))
    }
}

fn times(count: &RangeInclusive<usize>) -> String {
    match (*count.start(), *count.end()) {
        (least, usize::MAX) => format!("at least {}", counted(least, "time")),
        (least, most) if least == most => counted(most, "time"),
        (least, most) => format!("{least} to {most} times"),
    }
}
