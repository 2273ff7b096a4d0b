//! Why a host skips, hides, cuts or misreads something that it loads. `list`, `why` and `check` tell the same ones.

use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::hosts::Skip;
use syntax::text::Span;

#[derive(Clone, Debug)]
pub struct Obstacle {
    pub stage: Stage,
    pub cause: Cause,
    /// These two are whole sentences.
    pub reason: String,
    pub fix: String,
    pub spot: Option<Spot>,
    pub blamed: Box<Blamed>,
    /// It does harm only in a use that nothing in the file suggests.
    pub is_minor: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Blamed {
    /// The text at fault, then other places in the file with the same cause.
    pub spans: Vec<Span>,
    /// What to write in its place.
    pub spelling: Option<String>,
}

/// What must hold for a skill to work, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Stage {
    Marketplace,
    Manifest,
    Found,
    Parsed,
    NotShadowed,
    NotHidden,
    DescriptionWhole,
    Routed,
    WinsRequest,
    LoadsAsWritten,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// A setting, the machine or another skill, and nothing in the file or its place.
    Surroundings,
    /// The author asks for it with this key.
    Chosen(&'static str),
    TooDeep,
    Skip(Skip),
    Encoding,
    /// The frontmatter is absent or is not YAML.
    Syntax,
    /// The host ends the frontmatter elsewhere than its author does.
    Fence,
    Lacks(&'static str),
    /// The host refuses this key's value.
    Value(&'static str),
    /// The description is longer than the host shows.
    Cut,
    /// YAML takes the end of the description for a comment.
    Comment,
    RefusedCommand,
    /// Another host's variable for the skill's folder.
    ForeignVariable,
    /// With a name for the kind, which baselines keep.
    Misread(&'static str),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Spot {
    pub file: PathBuf,
    /// From 1.
    pub line: usize,
}

impl Spot {
    pub fn start_of(file: &Path) -> Spot {
        Spot { file: file.into(), line: 1 }
    }
}

impl Obstacle {
    pub fn new(stage: Stage, reason: impl Into<String>, fix: impl Into<String>) -> Obstacle {
        let (reason, fix, cause) = (reason.into(), fix.into(), Cause::Surroundings);
        Obstacle { stage, cause, reason, fix, spot: None, blamed: Box::default(), is_minor: false }
    }

    pub fn of(self, cause: Cause) -> Obstacle {
        Obstacle { cause, ..self }
    }

    pub fn at(self, spot: impl Into<Option<Spot>>) -> Obstacle {
        Obstacle { spot: spot.into(), ..self }
    }

    pub fn blaming(mut self, spans: impl IntoIterator<Item = Span>) -> Obstacle {
        self.blamed.spans.extend(spans);
        self
    }

    pub fn respelled(mut self, spelling: Option<&str>) -> Obstacle {
        self.blamed.spelling = spelling.map(String::from);
        self
    }

    /// Whether it comes of this key's value, or keeps the host from reading the key.
    pub fn concerns(&self, key: &str) -> bool {
        match self.cause {
            Cause::Lacks(own) | Cause::Value(own) => own == key,
            Cause::Cut => key == "description",
            cause => cause == Cause::Syntax,
        }
    }
}
