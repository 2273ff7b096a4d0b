//! What one `SKILL.md` declares.

use super::filing::{self, PageWrite};
use super::gist::Gist;
use super::lanes::{self, Lane, MatrixRow};
use super::portability::Portability;
use super::references::SUCCESSOR_KEYS;
use super::scripts::{self, Use};
use super::triggers::{self, Trigger};
use crate::cues;
use syntax::parse::frontmatter::Frontmatter;
use syntax::parse::markdown::Markdown;
use syntax::parse::yaml::{Style, Value};
use syntax::text::Span;
use syntax::text::lines::line_end;

#[derive(Debug, Default)]
pub struct Skill {
    pub frontmatter: Frontmatter,
    /// Where a finding about the whole skill goes: its name, else its first line.
    pub anchor: Span,
    pub triggers: Vec<Trigger>,
    pub lanes: Vec<Lane>,
    pub matrix: Vec<MatrixRow>,

    pub script_uses: Vec<Use>,
    pub page_writes: Vec<PageWrite>,
    /// The end of a plain description, which YAML reads as a comment.
    pub cut_description: Option<(Span, Box<str>)>,
    pub portability: Portability,
    pub gist: Gist,
    /// A comment near the top says that a tool writes this file.
    pub is_generated: bool,
}

impl Skill {
    pub fn read(folder: &str, text: &str, frontmatter: Frontmatter, body: &Markdown) -> Skill {
        let start = frontmatter.body_start;
        let name = frontmatter.get("name").filter(|name| name.text().is_some());
        Skill {
            anchor: name.map_or(Span::new(0, line_end(text, 0)), |name| name.inner()),
            triggers: triggers::of_skill(text, &frontmatter),
            lanes: lanes::declared(text, &frontmatter),
            matrix: lanes::matrix_rows(text, start, body),

            script_uses: scripts::uses(text, &frontmatter, body),
            page_writes: if files_pages(&frontmatter) {
                filing::page_writes(&body.prose(text, start), body)
            } else {
                Vec::new()
            },
            cut_description: cut_description(text, &frontmatter),
            portability: Portability::read(text, &frontmatter, body),
            gist: Gist::new(folder, frontmatter.text("description").unwrap_or("")),
            is_generated: body
                .comments
                .iter()
                .take(2)
                .any(|comment| cues::paths::GENERATED.is_match(comment.slice(text))),
            frontmatter,
        }
    }

    pub fn name(&self) -> Option<&str> {
        self.frontmatter.text("name")
    }

    /// The `name`, unless broken YAML or a template's slot makes it pointless to judge.
    pub fn checked_name(&self) -> Option<&str> {
        let is_sound =
            self.has_frontmatter() && self.frontmatter.field("name").is_some_and(|field| !field.recovered);
        self.name().filter(|name| is_sound && !is_template_slot(name))
    }

    pub fn files_pages(&self) -> bool {
        files_pages(&self.frontmatter)
    }

    /// The entries of `writes_to`, as [`filing::folder_of`] gives them.
    pub fn filing_folders(&self) -> impl Iterator<Item = (&str, Span)> {
        let entries =
            self.frontmatter.listed("writes_to").map(|(entry, span)| (filing::folder_of(entry), span));
        entries.filter(|(folder, _)| !folder.is_empty())
    }

    pub fn description(&self) -> &str {
        self.frontmatter.text("description").unwrap_or("")
    }

    /// With `when_to_use`, and before any host's cut.
    pub fn description_and_usage(&self) -> String {
        let added = self.frontmatter.get("when_to_use").into_iter().flat_map(|node| node.strings());
        std::iter::once(self.description()).chain(added.map(|(text, _)| text)).collect::<Vec<_>>().join(" ")
    }

    /// Whether a host finds frontmatter at all. If not, that is the file's one frontmatter finding.
    pub fn has_frontmatter(&self) -> bool {
        self.frontmatter.absence.is_none() && self.frontmatter.body_start > 0
    }

    /// The key is absent or blank, and neither a typo nor broken YAML explains that.
    pub fn omits(&self, key: &str) -> bool {
        let fields = &self.frontmatter;
        let is_blank = match fields.field(key) {
            Some(field) => {
                let value = &field.value;
                matches!(value.value, Value::Null) || value.text().is_some_and(|text| text.trim().is_empty())
            }
            None => {
                !fields.fields.iter().any(|field| super::fields::intended(&field.key) == Some(key))
                    && !fields.faults.iter().any(|fault| fault.key.is_none() || fault.hides_keys())
            }
        };
        self.has_frontmatter() && is_blank
    }

    /// The `applies-to` list, if there is one.
    pub fn agents(&self) -> impl Iterator<Item = &str> {
        self.frontmatter.listed("applies-to").map(|(agent, _)| agent)
    }

    pub fn serves(&self, agent: &str) -> bool {
        self.agents().next().is_none()
            || self.agents().any(|listed| listed.eq_ignore_ascii_case(agent) || is_every_agent(listed))
    }

    pub fn shares_an_agent_with(&self, other: &Skill) -> bool {
        self.agents().next().is_none()
            || self.agents().any(|agent| is_every_agent(agent) || other.serves(agent))
    }

    /// It holds an action back until the lanes under `blocks` are clear.
    pub fn is_gate(&self) -> bool {
        !self.lanes.is_empty() && self.frontmatter.field("blocks").is_some()
    }

    /// The author has said that no agent should pick this skill.
    pub fn is_unlisted(&self) -> bool {
        self.has_status("planned") || self.is_deprecated() || self.is_for_people_only()
    }

    pub fn is_deprecated(&self) -> bool {
        self.has_status("deprecated") || self.frontmatter.is_true("deprecated")
    }

    pub fn is_for_people_only(&self) -> bool {
        self.frontmatter.is_true("disable-model-invocation")
    }

    /// The skill that has taken its place.
    pub fn successor(&self) -> Option<&str> {
        SUCCESSOR_KEYS.iter().find_map(|key| self.frontmatter.text(key))
    }

    pub fn has_status(&self, wanted: &str) -> bool {
        let fields = &self.frontmatter;
        let status = fields.text("status").or_else(|| fields.get("metadata")?.get("status")?.text());
        status.is_some_and(|status| status.eq_ignore_ascii_case(wanted))
    }
}

pub fn is_template_slot(value: &str) -> bool {
    value.contains(['{', '<'])
}

pub fn is_every_agent(agent: &str) -> bool {
    agent == "*" || agent.eq_ignore_ascii_case("all")
}

pub fn cut_description(text: &str, frontmatter: &Frontmatter) -> Option<(Span, Box<str>)> {
    let field = frontmatter.field("description").filter(|field| !field.recovered)?;
    let Value::Scalar(kept, Style::Plain) = &field.value.value else { return None };

    let after = text.get(field.value.span.end()..line_end(text, field.value.span.end()))?;
    let lost = after.trim();
    let comment = lost.strip_prefix('#')?;

    // Set off by two spaces, or after a full stop, `# like this` is a comment on purpose.
    let is_deliberate = comment.trim_start().starts_with("skillsight:")
        || (comment.is_empty() || comment.starts_with(' '))
            && (after.starts_with("  ") || kept.ends_with(['.', '!', '?', '。']));
    (!is_deliberate).then(|| (Span::of(lost, text), lost.into()))
}

/// `writes_to` says so too, unless `writes_pages` denies it.
fn files_pages(frontmatter: &Frontmatter) -> bool {
    let said = frontmatter.get("writes_pages").and_then(|flag| flag.boolean());
    frontmatter.is_true("writes_pages")
        || (said.is_none() && frontmatter.listed("writes_to").next().is_some())
}
