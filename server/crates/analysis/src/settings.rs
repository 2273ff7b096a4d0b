//! `skillsight.toml`. Every key only overrides what would be worked out anyway.

pub mod checklist;
pub mod evals;
mod schema;
pub mod testing;

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::hosts::{self, Host};
use crate::rule_id::RuleId;
use syntax::text::spelling::nearest;
use syntax::text::{Span, WorkspacePath, WorkspacePathBuf, excerpt, path, without_bom};

pub const FILE: &str = "skillsight.toml";
pub const FORMAT_VERSION: &str = "1";
pub const KEYS: [&str; 15] = [
    "version",
    "baseline",
    "hosts",
    "include",
    "exclude",
    "resolvers",
    "external",
    "always-on",
    "agents",
    "allow-overlap",
    "checklist",
    "tests",
    "evals",
    "rules",
    "override",
];
pub const HOSTS: [&str; crate::hosts::ALL.len()] = crate::hosts::IDS;
pub const LEVELS: [&str; 4] = ["off", "info", "warning", "error"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Info,
    Warning,
    Error,
}

impl Severity {
    pub fn name(self) -> &'static str {
        LEVELS[self as usize + 1]
    }
}

/// `None` is "off".
type Levels = Vec<(RuleId, Option<Severity>)>;

// The comments on the fields are what editors show, by way of the schema.
#[derive(Clone, Debug, Default, PartialEq, JsonSchema)]
#[schemars(title = FILE, rename_all = "kebab-case", default, deny_unknown_fields)]
pub struct Settings {
    /// The version of this format.
    #[schemars(schema_with = "schema::version")]
    version: (),
    /// A file of known findings, which `check` and the editor then hide.
    #[schemars(schema_with = "schema::file")]
    pub baseline: Option<WorkspacePathBuf>,
    /// The hosts that must be able to read the skills. Without it, each skill is held to the host whose folder it is in.
    #[schemars(schema_with = "schema::hosts")]
    pub hosts: Option<Vec<String>>,
    #[schemars(flatten)]
    pub scope: Scope,
    /// Skills that live elsewhere, so that routes to them are not dead.
    pub external: Vec<String>,
    /// Skills that fire beside others, and never overlap.
    pub always_on: Vec<String>,
    /// The values that `applies-to` may have.
    pub agents: Vec<String>,
    /// Groups of skills that may share triggers.
    pub allow_overlap: Vec<Vec<String>>,
    /// What `audit` holds a skill to: a preset, or a list of items. Editors show the audit only if this is set.
    #[schemars(schema_with = "schema::checklist")]
    pub checklist: Option<checklist::Checklist>,
    /// Where a skill's tests are, and what runs them. {skill} and {folder} stand for the skill.
    pub tests: testing::Tests,
    /// What eval, review and optimize call, once you have approved it.
    pub evals: evals::Evals,
    /// The level of each rule.
    #[schemars(with = "schema::Levels")]
    rules: Levels,
    /// Levels for some paths. A later override wins.
    #[schemars(rename = "override")]
    overrides: Vec<Override>,
}

// The settings that decide which files are read.
#[derive(Clone, Debug, Default, PartialEq, JsonSchema)]
#[schemars(default)]
pub struct Scope {
    /// Patterns for paths to search despite the defaults.
    pub include: Globs,
    /// Patterns for paths to leave out.
    pub exclude: Globs,
    /// Patterns for further resolver files. These always govern.
    pub resolvers: Globs,
}

#[derive(Clone, Debug, PartialEq, JsonSchema)]
#[schemars(inline, deny_unknown_fields)]
struct Override {
    /// Patterns for the paths that it covers.
    paths: Globs,
    /// The level of each rule there.
    #[schemars(default, with = "schema::Levels")]
    rules: Levels,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{message}")]
pub struct SettingsError {
    pub span: Span,
    pub message: String,
}

type Item<'a> = Spanned<DeValue<'a>>;

impl Settings {
    pub fn parse(text: &str) -> Result<Settings, SettingsError> {
        let content = without_bom(text);
        let shift = |error: SettingsError| SettingsError {
            span: error.span.shifted(text.len() - content.len()),
            ..error
        };
        Self::from_toml(content).map_err(shift)
    }

    /// In the order in which they are written.
    pub fn named_hosts(&self) -> impl Iterator<Item = &'static Host> {
        self.hosts.iter().flatten().filter_map(|id| hosts::with_id(id))
    }

    /// The level that the settings give `rule` in `file`, else `default`. Later overrides win.
    pub fn level(&self, rule: RuleId, file: &WorkspacePath, default: Severity) -> Option<Severity> {
        let matching = self.overrides.iter().rev().filter(|it| it.paths.covers(file));
        let mut levels = matching.map(|it| &it.rules).chain([&self.rules]).flatten();
        levels.find(|(id, _)| *id == rule).map_or(Some(default), |(_, level)| *level)
    }

    fn from_toml(text: &str) -> Result<Settings, SettingsError> {
        let table = DeTable::parse(text).map_err(|error| SettingsError {
            span: error.span().map_or(Span::at(0), Span::from),
            message: format!("not valid TOML: {}", error.message().trim_end()),
        })?;

        let mut settings = Settings::default();
        for (key, value) in table.get_ref() {
            match one_of(key.get_ref(), key.span().into(), "setting", &KEYS)? {
                "version" if text[value.span()] == *FORMAT_VERSION => {}
                "version" => {
                    return fail(value, format!("this release reads settings of version {FORMAT_VERSION}"));
                }
                "hosts" => {
                    let host =
                        |host| one_of(string(host)?, host.span().into(), "host", &HOSTS).map(String::from);
                    settings.hosts = Some(array(value)?.iter().map(host).collect::<Result<_, _>>()?);
                }
                "baseline" => match WorkspacePath::ROOT
                    .join(string(value)?)
                    .filter(|file| !file.is_empty() && !string(value).is_ok_and(|it| it.starts_with('/')))
                {
                    Some(file) => settings.baseline = Some(file),
                    None => return fail(value, "expected the path of a file in the workspace".into()),
                },
                "include" => settings.scope.include = globs(value)?,
                "exclude" => settings.scope.exclude = globs(value)?,
                "resolvers" => settings.scope.resolvers = globs(value)?,
                "external" => settings.external = strings(value)?,
                "always-on" => settings.always_on = strings(value)?,
                "agents" => settings.agents = strings(value)?,
                "allow-overlap" => {
                    settings.allow_overlap = array(value)?.iter().map(strings).collect::<Result<_, _>>()?
                }
                "checklist" => settings.checklist = Some(checklist::read(value)?),
                "evals" => settings.evals = evals::read(value)?,
                "tests" => settings.tests = testing::read(value)?,
                "rules" => settings.rules = levels(value)?,
                _ => {
                    let each = array(value)?.iter().map(path_override);
                    settings.overrides = each.collect::<Result<_, _>>()?;
                }
            }
        }

        Ok(settings)
    }
}

/// Patterns over root-relative paths. One that matches a folder covers all that is in it.
#[derive(Clone, Debug, Default, JsonSchema)]
#[schemars(inline, with = "Vec<String>")]
pub struct Globs {
    patterns: Vec<String>,
    set: GlobSet,
}

impl PartialEq for Globs {
    fn eq(&self, other: &Self) -> bool {
        self.patterns == other.patterns
    }
}

impl Globs {
    pub fn matches(&self, file: &WorkspacePath) -> bool {
        !self.patterns.is_empty() && self.set.is_match(file)
    }

    pub fn covers(&self, file: &WorkspacePath) -> bool {
        !self.patterns.is_empty() && file.ancestors().any(|above| self.set.is_match(above))
    }

    /// Whether something below `folder` could match.
    pub fn may_match_below(&self, folder: &WorkspacePath) -> bool {
        self.patterns.iter().any(|pattern| {
            let fixed = pattern.split(['*', '?', '[', '{']).next().unwrap_or("");
            path::is_within(fixed, folder) || (fixed.len() < pattern.len() && folder.starts_with(fixed))
        })
    }
}

fn globs(item: &Item) -> Result<Globs, SettingsError> {
    let (mut patterns, mut set) = (Vec::new(), GlobSetBuilder::new());
    for item in array(item)? {
        let pattern = string(item)?.trim_start_matches("./").trim_matches('/');
        match GlobBuilder::new(pattern).literal_separator(true).build() {
            Ok(glob) => set.add(glob),
            Err(error) => return fail(item, format!("not a valid pattern: {}", error.kind())),
        };
        patterns.push(pattern.to_owned());
    }

    set.build().map(|set| Globs { patterns, set }).or_else(|error| fail(item, error.to_string()))
}

fn path_override(item: &Item) -> Result<Override, SettingsError> {
    let (mut paths, mut rules) = (None, Levels::new());
    for (key, value) in table(item)? {
        match one_of(key.get_ref(), key.span().into(), "key", &["paths", "rules"])? {
            "paths" => paths = Some(globs(value)?),
            _ => rules = levels(value)?,
        }
    }

    paths
        .map_or_else(|| fail(item, "an override needs `paths`".into()), |paths| Ok(Override { paths, rules }))
}

fn levels(item: &Item) -> Result<Levels, SettingsError> {
    let mut levels = Levels::new();
    for (rule, level) in table(item)? {
        let rule = one_of(rule.get_ref(), rule.span().into(), "rule", RuleId::NAMES)?;
        let level = one_of(string(level)?, level.span().into(), "level", &LEVELS)?;
        let severities = [Severity::Info, Severity::Warning, Severity::Error];
        let level = severities.into_iter().find(|severity| severity.name() == level);
        levels.extend(RuleId::named(rule).map(|rule| (rule, level)));
    }

    Ok(levels)
}

fn one_of<'a>(word: &str, span: Span, noun: &str, known: &[&'a str]) -> Result<&'a str, SettingsError> {
    known.iter().copied().find(|known| *known == word).ok_or_else(|| {
        // `claude` is nearer to `claude-ai`, but means the host that comes first.
        let longer = known.iter().copied().find(|known| known.starts_with(&format!("{word}-")));
        let closest = longer.or_else(|| nearest(word, known.iter().copied())).unwrap_or("");
        SettingsError {
            span,
            message: format!("unknown {noun} `{}`; the nearest is `{closest}`", excerpt(word)),
        }
    })
}

fn strings(item: &Item) -> Result<Vec<String>, SettingsError> {
    array(item)?.iter().map(|item| string(item).map(String::from)).collect()
}

fn string<'a>(item: &'a Item) -> Result<&'a str, SettingsError> {
    item.get_ref().as_str().map_or_else(|| fail(item, "expected a string".into()), Ok)
}

fn array<'a, 'b>(item: &'a Item<'b>) -> Result<&'a [Item<'b>], SettingsError> {
    item.get_ref()
        .as_array()
        .map_or_else(|| fail(item, "expected a list in [brackets]".into()), |array| Ok(&array[..]))
}

fn table<'a, 'b>(item: &'a Item<'b>) -> Result<&'a DeTable<'b>, SettingsError> {
    item.get_ref().as_table().map_or_else(|| fail(item, "expected a table".into()), Ok)
}

fn fail<T>(item: &Item, message: String) -> Result<T, SettingsError> {
    Err(SettingsError { span: item.span().into(), message })
}
