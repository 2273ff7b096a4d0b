//! How Claude Code reads one file. It skips almost nothing, and makes do with the body instead.

use serde_json::Value;

use crate::hosts::entities::EntityKind;
use crate::listing::budget::first_units;
use crate::listing::config::strings;
use crate::listing::entry::Entry;
use crate::listing::obstacle::{Cause, Obstacle, Stage};
use crate::listing::skill_file::{Repeats, SkillFile, parse_yaml, quoted, rewrite_lines, scalar_text};
use syntax::parse::frontmatter::Absence;
use syntax::text::{Span, pattern};

pub fn skill(file: &SkillFile, entry: &mut Entry) -> Result<(), Obstacle> {
    let keys = describe(file, entry, Some("Skill"))?;
    note_other_name(&keys, entry);

    let mut patterns = strings(&keys["paths"]).flat_map(|paths| paths.split(',')).map(str::trim);
    if patterns.any(|pattern| !["", "**"].contains(&pattern)) {
        return Err(file.hidden_by("paths", "it is listed only once the agent touches a matching file"));
    }
    Ok(())
}

pub fn command(file: &SkillFile, entry: &mut Entry) -> Result<(), Obstacle> {
    entry.kind = Some(EntityKind::Command);
    describe(file, entry, Some("Custom command")).map(drop)
}

pub fn plugin_skill(file: &SkillFile, entry: &mut Entry) -> Result<(), Obstacle> {
    describe(file, entry, None).map(|keys| note_other_name(&keys, entry))
}

pub fn plugin_command(file: &SkillFile, entry: &mut Entry) -> Result<(), Obstacle> {
    entry.kind = Some(EntityKind::Command);
    describe(file, entry, None).map(drop)
}

fn note_other_name(keys: &Value, entry: &mut Entry) {
    let is_alias = |name: &String| *name != entry.name && pattern!(r"^[A-Za-z0-9_:-]+$").is_match(name);
    entry.aside = scalar_text(&keys["name"]).filter(is_alias).map(|name| alias(&name)).unwrap_or_default();
}

pub fn other_name(entry: &Entry) -> Option<&str> {
    entry.aside.strip_prefix(" (")?.strip_suffix(')')
}

/// How a `name` that differs from the folder's is shown after it.
pub fn alias(name: &str) -> String {
    format!(" ({name})")
}

/// The frontmatter and the body. The first ends at the next `---`, even in the middle of a line.
fn split<'a>(file: &'a SkillFile) -> Option<(&'a str, &'a str)> {
    file.text[pattern!(r"^---\s*\n").find(&file.text)?.end()..].split_once("---")
}

pub fn keys(file: &SkillFile) -> Result<Value, Obstacle> {
    split(file).map_or_else(|| Err(file.unparsed()), |(yaml, _)| file.parse(yaml, Repeats::LastWins, repair))
}

/// With no `last_resort`, a file that has no description of its own is not listed.
fn describe(file: &SkillFile, entry: &mut Entry, last_resort: Option<&str>) -> Result<Value, Obstacle> {
    let (found, parsed) = (split(file), keys(file));
    let body = found.map_or(&*file.text, |(_, body)| body);
    let (keys, fault) = parsed.map_or_else(|fault| (Value::Null, Some(fault)), |keys| (keys, None));

    let own =
        scalar_text(&keys["description"]).map(|text| text.trim().to_owned()).filter(|text| !text.is_empty());
    let usage = scalar_text(&keys["when_to_use"])
        .unwrap_or_else(|| Vec::from_iter(strings(&keys["when_to_use"])).join(","));

    let mut description =
        own.clone().unwrap_or_else(|| first_line(body).or(last_resort.map(String::from)).unwrap_or_default());
    if !usage.is_empty() {
        description += &format!(" - {usage}");
    }
    entry.description = pattern!(r"[\p{Cc}\p{Cf}]+").replace_all(&description, " ").into();

    if own.is_none() {
        let mut fault = fault.unwrap_or_else(|| file.lacks("description"));
        let needs_none = entry.kind == Some(EntityKind::Command)
            && matches!(
                (fault.cause, file.meant.absence),
                (Cause::Lacks(_), _) | (Cause::Syntax, Some(Absence::None(_)))
            );

        if last_resort.is_none() && usage.is_empty() {
            return Err(if needs_none { only_for_people(file) } else { fault });
        }
        if !needs_none {
            fault.reason += " The model gets the first line of the body as its description.";
            entry.flaws.push(fault);
        }
    } else if found.is_some_and(|(yaml, _)| !yaml.ends_with('\n')) {
        let reason =
            "Claude Code ends the frontmatter at a `---` in the middle of a line, and loses what follows.";
        let flaw = Obstacle::new(Stage::DescriptionWhole, reason, "Use another kind of dash.");
        let at = file.meant.span.start() + file.decoded[file.meant.span.range()].find("---").unwrap_or(0);
        entry.flaws.push(file.blame(Span::new(at, at + 3), Cause::Fence, flaw));
    }

    let switch = scalar_text(&keys["disable-model-invocation"]).unwrap_or_default().to_ascii_lowercase();
    if ["true", "yes", "on", "1"].contains(&switch.as_str()) {
        return Err(file.hidden_by("disable-model-invocation", "only a person can start it"));
    }
    Ok(keys)
}

fn only_for_people(file: &SkillFile) -> Obstacle {
    let reason = "It is a plugin's command with no `description`, so only a person can start it.";
    let obstacle =
        Obstacle::new(Stage::NotHidden, reason, "Add a `description`, if the model should call it too.");
    file.blame(Span::at(0), Cause::Lacks("description"), obstacle)
}

fn first_line(body: &str) -> Option<String> {
    let line = body.split('\n').map(str::trim).find(|line| !line.is_empty())?;
    let line = pattern!(r"^#+\s+").replace(line, "");
    Some(if line.encode_utf16().count() > 100 {
        format!("{}...", first_units(&line, 97))
    } else {
        line.into()
    })
}

/// Quotes each top-level value that holds a special character, and turns indenting tabs into spaces.
fn repair(yaml: &str) -> String {
    rewrite_lines(yaml, |line| {
        let tabs = line.len() - line.trim_start_matches('\t').len();
        if tabs > 0 {
            return Some("  ".repeat(tabs) + &line[tabs..]);
        }

        let (_, [key, value]) = pattern!(r"^([a-zA-Z_-]+):\s+(.+)$").captures(line)?.extract();
        let is_sound = ['"', '\''].iter().any(|&quote| value.starts_with(quote) && value.ends_with(quote))
            || (value.starts_with('[') && parse_yaml(value, Repeats::LastWins).is_ok());
        (!is_sound && pattern!(r"[{}\[\]*&#!|>%@`]|: ").is_match(value))
            .then(|| format!("{key}: {}", quoted(value)))
    })
}
