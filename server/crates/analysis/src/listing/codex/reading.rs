//! How Codex reads one file, and the policy beside it.

use serde_json::Value;

use crate::disk::FileSystem;
use crate::facts::fields::DESCRIPTION_LIMIT;
use crate::listing::config::{Config, strings};
use crate::listing::entry::Entry;
use crate::listing::obstacle::{Cause, Obstacle, Stage};
use crate::listing::skill_file::{Repeats, SkillFile, parse_yaml, quoted, rewrite_lines, scalar_text};
use syntax::parse::frontmatter::FaultKind;
use syntax::text::decode::Encoding;
use syntax::text::{one_line, pattern};

const LONGEST_NAME: usize = 64;

pub fn skill(files: &dyn FileSystem, file: &SkillFile, entry: &mut Entry) -> Result<(), Obstacle> {
    read(file, entry)?;

    // Codex passes over a broken policy too.
    let policy = Config::read(files, &file.path.with_file_name("agents").join("openai.yaml"), true);
    check_policy(&policy.unwrap_or_default())
}

pub fn read(file: &SkillFile, entry: &mut Entry) -> Result<(), Obstacle> {
    // Only the keys that Codex reads may not be repeated.
    let repeats_a_key = file.meant.faults.iter().any(|fault| {
        matches!(fault.kind, FaultKind::Repeated(_))
            && matches!(fault.key.as_deref(), Some("name" | "description" | "metadata"))
    });
    if matches!(file.encoding, Encoding::Utf16 { .. } | Encoding::Invalid) || repeats_a_key {
        return Err(file.unparsed());
    }

    let keys = file.parse(file.fenced()?, Repeats::LastWins, repair)?;
    let text = |key: &'static str| match &keys[key] {
        Value::Null => Ok(String::new()),
        value => scalar_text(value).map(|text| one_line(&text)).ok_or_else(|| file.lacks(key)),
    };
    let refuse = |key, reason: &str, fix| {
        Err(file.blame(file.span_of(key), Cause::Value(key), Obstacle::new(Stage::Parsed, reason, fix)))
    };

    let (name, description) = (text("name")?, text("description")?);
    if description.is_empty() {
        return Err(file.lacks("description"));
    } else if name.chars().count() > LONGEST_NAME {
        return refuse("name", &format!("Its name is longer than {LONGEST_NAME} characters."), "Shorten it.");
    } else if !keys["metadata"].is_null() && !keys["metadata"].is_object() {
        return refuse("metadata", "Its `metadata` is not a map.", "Give it keys and values, or remove it.");
    }

    if !name.is_empty() {
        entry.name = name;
    }
    entry.description = description;

    if entry.description.chars().count() > DESCRIPTION_LIMIT {
        let kept: String = entry.description.chars().take(DESCRIPTION_LIMIT - 3).collect();
        let reason = format!("Codex shows only {DESCRIPTION_LIMIT} characters of a description.");
        entry.cut_to(kept + "...", reason, "Shorten it.");
    }
    Ok(())
}

fn check_policy(policy: &Config) -> Result<(), Obstacle> {
    let products: Vec<&str> = strings(policy.get("/policy/products")).collect();

    let (key, effect) = if policy.get("/policy/allow_implicit_invocation") == false {
        ("allow_implicit_invocation", "only a person can start it")
    } else if !products.is_empty() && !products.iter().any(|product| product.eq_ignore_ascii_case("codex")) {
        ("products", "it is for other products only")
    } else {
        return Ok(());
    };

    let reason = format!("Its `agents/openai.yaml` sets `policy.{key}`, so {effect}.");
    Err(Obstacle::new(Stage::NotHidden, reason, "Change or remove that key, if it is not meant.")
        .of(Cause::Chosen(key))
        .at(policy.spot_of(key)))
}

/// Quotes each value, at any depth, that holds a colon or opens with a character that breaks it.
fn repair(yaml: &str) -> String {
    let mut block_indent = None;

    rewrite_lines(yaml, |line| {
        let indent = line.len() - line.trim_start().len();
        block_indent = block_indent.filter(|&outer| line.trim().is_empty() || indent > outer);

        let found = pattern!(r"^(\s*[^\s:][^:]*):\s+(.+?)(?:\s+#.*)?$")
            .captures(line)
            .filter(|_| block_indent.is_none())?;
        let (_, [key, value]) = found.extract();
        if value.starts_with(['|', '>']) {
            block_indent = Some(indent);
        }

        let is_broken = pattern!(r":\s").is_match(value)
            || (value.starts_with(['[', '{', '@', '`']) && parse_yaml(value, Repeats::LastWins).is_err());
        (is_broken && !value.starts_with(['"', '\'', '|', '>']))
            .then(|| format!("{key}: {}", quoted(value.trim_end())))
    })
}
