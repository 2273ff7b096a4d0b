//! The words that are the name of a skill, a subagent or a command, in a file of any kind.

use super::{Form, Reference, subagents};
use crate::settings;
use syntax::text::lines::line_at;
use syntax::text::phrase::is_unspaced;
use syntax::text::{Pattern, Span, WorkspacePath, pattern};

/// The keys of settings, fixtures and manifests whose values name skills.
const NAMING_KEYS: &str = "always-on allow-overlap expected_skill expectedSkill expected ambiguous_with \
    ambiguousWith not skill skills skill_name excluded_from_install";

/// A file to search.
pub struct Searched<'a> {
    pub file: &'a WorkspacePath,
    pub text: &'a str,
    /// Its data is about this tree's skills. Anybody's may have a key called `skills`.
    pub is_about_skills: bool,
}

impl Searched<'_> {
    pub fn names(&self, region: Span, is_name: impl Fn(&str) -> bool) -> Vec<Reference> {
        let word =
            pattern!(r"[\p{Alphabetic}0-9_](?:[-.]*[\p{Alphabetic}0-9_]|[\u{300}-\u{36f}\u{3099}\u{309a}])*");

        // Chinese and Japanese put no space around a Latin name.
        let names = word.find_iter(region.slice(self.text)).flat_map(|word| {
            let is_whole = is_name(word.as_str());
            word.as_str().split(move |c| !is_whole && is_unspaced(c)).filter(|part| is_name(part))
        });
        names.filter_map(|name| self.name(name)).collect()
    }

    fn name(&self, name: &str) -> Option<Reference> {
        let (text, span) = (self.text, Span::of(name, self.text));
        let from = text.ceil_char_boundary(span.start().saturating_sub(400));
        let near = &text[from..text.floor_char_boundary(span.end() + 200)];
        let line = line_at(near, span.start() - from).shifted(from);
        let (before, after) =
            (&text[line.start()..span.start()], &text[span.end()..line.end().max(span.end())]);

        let plugin = pattern!(r"([\w-]+):$").captures(before).and_then(|found| found.get(1));
        let is_a_setting = pattern!(r"^(?:settings(?:\.local)?|hooks|plugin)\.json$")
            .is_match(self.file.file_name())
            && subagents::is_expected_in_json(&text[..span.start()], before);
        if (is_a_setting || subagents::is_expected_after(before, self.file.ends_with(".md")))
            && !after.starts_with([':', '.', '='])
        {
            return Some(Reference::new(name, text, Form::Dispatch).qualified(plugin.map(|it| it.as_str())));
        }

        let form =
            if pattern!(r"\bSkill\((?:[\w-]+:)?$").is_match(before) && after.starts_with([')', ' ', ':']) {
                Form::Call
            } else if let Some(plugin) = plugin.filter(|plugin| plugin.as_str() != "skill") {
                return Some(Reference::new(name, text, Form::Prefixed).qualified(Some(plugin.as_str())));
            } else if is_a_label(name, before, after) || self.is_a_value(span, before, after) {
                Form::Value
            } else if is_set_off(name, before, after) {
                Form::Word
            } else {
                return None;
            };
        Some(Reference::new(name, text, form))
    }

    fn is_a_value(&self, span: Span, before: &str, after: &str) -> bool {
        let is_quoted = before.ends_with(['"', '\'']) && after.starts_with(['"', '\'']);
        let above = &self.text[..span.start()];
        let is_under_a_naming_key = |keys: &'static Pattern| {
            let key = keys
                .captures_iter(&above[above.ceil_char_boundary(above.len().saturating_sub(8000))..])
                .last();
            key.is_some_and(|key| NAMING_KEYS.split_whitespace().any(|name| *name == key[1]))
        };

        match self.file.extension().map(str::to_ascii_lowercase).as_deref() {
            Some("toml") if is_quoted && self.file.file_name() == settings::FILE => {
                is_under_a_naming_key(pattern!(r"(?m)^\s*([\w-]+)\s*="))
            }
            Some("json" | "jsonl") if is_quoted && !after[1..].trim_start().starts_with(':') => {
                // In a manifest, `name` is a skill's only inside the `skills` list.
                let is_manifest =
                    pattern!(r"(?i)manifest|skill|plugin|marketplace").is_match(self.file.file_name());
                let is_listed = is_manifest
                    && above.contains("\"skills\"")
                    && pattern!(r#""(?:name|id|slug)"\s*:\s*"$"#).is_match(before);

                is_listed
                    || ((is_manifest || self.is_about_skills)
                        && is_under_a_naming_key(pattern!(r#""([\w-]+)"\s*:"#)))
            }
            Some("yaml" | "yml") => {
                pattern!(r#"\b(?:expected|expected_skill|expectedSkill|skill)\s*:\s*["']?$"#).is_match(before)
            }
            _ => false,
        }
    }
}

/// Markup that holds nothing but a skill's name.
fn is_a_label(name: &str, before: &str, after: &str) -> bool {
    let leads_to_it = pattern!(r"\[[`*/]*$").is_match(before)
        && pattern!(r"^[`*]*\]\(").is_match(after)
        && ["/", ")"].iter().any(|end| after.contains(&format!("{name}{end}")));
    let is_wiki_link = before.ends_with("[[") && after.starts_with([']', '|']);

    leads_to_it
        || is_wiki_link
        || pattern!(r"(?:--skill[ =]|\[skill: ?|\(dispatcher for:[^)]*)$").is_match(before)
}

/// One plain word, such as `query`, is as likely a tool or a verb, so it needs some markup.
fn is_set_off(name: &str, before: &str, after: &str) -> bool {
    let is_in_a_path = before.ends_with(['.', '@'])
        || after.starts_with('/')
        || before
            .strip_suffix('/')
            .is_some_and(|lead| lead.ends_with(|c: char| c.is_ascii_alphanumeric() || "/.".contains(c)));
    let is_marked =
        ["`", "*", "\"", "'"].iter().any(|mark| before.ends_with(mark) && after.starts_with(mark))
            || before.ends_with(['/', '$', '['])
            || before.trim_start() == "- "
            || [" gate", " skill", " agent", " subagent", "]"].iter().any(|end| after.starts_with(end));

    !is_in_a_path && (name.contains(['-', '_']) || is_marked)
}
