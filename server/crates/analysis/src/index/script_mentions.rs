//! Whether a text names a script, or has a pattern that stands for it.

use std::cell::OnceCell;

use memchr::memmem;

use crate::facts::scripts::PATTERN_MARKS;
use syntax::text::places::{is, places, u8x16};
use syntax::text::{finder, path, pattern};

/// Searches for the text's patterns once, however many scripts it is asked about.
pub(super) struct Mentions<'a> {
    text: &'a str,
    patterns: OnceCell<Patterns<'a>>,
}

struct Patterns<'a> {
    /// What stands before the open part of `scripts/check_*.py` or `scripts/<name>.sh`, from below `scripts/`.
    leads: Vec<&'a str>,
    /// The text up to each `/*`.
    swept: Vec<&'a str>,
}

impl<'a> Mentions<'a> {
    pub fn of(text: &'a str) -> Self {
        Mentions { text, patterns: OnceCell::new() }
    }

    pub fn include(&self, script: &str, is_code: bool) -> bool {
        let (name, holder) = (path::file_name(script), path::file_name(path::parent(script)));
        let stem = name.split('.').next().unwrap_or(name);

        // A package's name stands for its `index.js`.
        if self.names(name, stem, is_code) || (stem == "index" && self.text.contains(holder)) {
            return true;
        }

        let Patterns { leads, swept } = self.patterns.get_or_init(|| Patterns::of(self.text));
        let inside = script.strip_prefix("scripts/").unwrap_or(script);
        leads.iter().any(|lead| inside.starts_with(lead) || name.starts_with(lead))
            || (!holder.is_empty() && swept.iter().any(|before| before.ends_with(holder)))
    }

    fn names(&self, name: &str, stem: &str, is_code: bool) -> bool {
        let is_part = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
        let places = memmem::find_iter(self.text.as_bytes(), stem);

        places.filter_map(|at| self.text.split_at_checked(at)).any(|(before, rest)| {
            // In prose, a plain word such as `run` is the script only with its extension or its folder.
            let is_marked = rest.starts_with(name) && name != stem
                || before.ends_with(['/', '.', '`'])
                || before.ends_with("import ")
                || before.ends_with("from ");

            !before.ends_with(is_part)
                && !rest[stem.len()..].starts_with(is_part)
                && (is_code || is_marked || stem.contains(['_', '-']))
        })
    }
}

impl<'a> Patterns<'a> {
    fn of(text: &'a str) -> Self {
        let bytes = text.as_bytes();
        let is_mark =
            |byte| PATTERN_MARKS.iter().fold(u8x16::splat(0), |any, &mark| any | is(byte, mark as u8));
        let after_a_joint = places(text, |[joint, next]| (is(joint, b'_') | is(joint, b'-')) & is_mark(next));

        let mut marks = Vec::from_iter(after_a_joint.map(|at| at + 1).chain(marks_below_scripts(text)));
        marks.sort_unstable();

        // A pattern is slow to match, so only the words that may hold one are tried.
        let (mut leads, mut end) = (Vec::new(), 0);
        for at in marks {
            if at < end {
                continue;
            }

            let start = bytes[..at].iter().rposition(u8::is_ascii_whitespace).map_or(0, |space| space + 1);
            end =
                bytes[at..].iter().position(u8::is_ascii_whitespace).map_or(text.len(), |length| at + length);
            let found =
                pattern!(r"(?:scripts/[\w/-]*|[a-z][\w-]*[_-])(?:\*|<\w|\{|\$)[\w<>{}$*-]*(?:\.\w|\s|`|$)")
                    .find_iter(&text[start..end]);
            let found = found.filter_map(|it| it.as_str().split(PATTERN_MARKS).next());
            leads.extend(found.map(|lead| lead.rsplit_once("scripts/").map_or(lead, |(_, lead)| lead)));
        }

        Patterns { leads, swept: finder!("/*").find_iter(bytes).map(|at| &text[..at]).collect() }
    }
}

/// Where a path through `scripts/` runs into one of [`PATTERN_MARKS`].
fn marks_below_scripts(text: &str) -> impl Iterator<Item = usize> {
    let is_in_a_path = |byte: &&u8| !byte.is_ascii() || byte.is_ascii_alphanumeric() || b"_/-".contains(byte);
    let (bytes, mut end) = (text.as_bytes(), 0);

    finder!("scripts/").find_iter(bytes).filter_map(move |at| {
        (at >= end).then_some(())?;
        end = at + bytes[at..].iter().take_while(is_in_a_path).count();
        text[end..].starts_with(PATTERN_MARKS).then_some(end)
    })
}

#[cfg(test)]
mod tests {
    use super::Mentions;

    #[test]
    fn a_script_is_mentioned_by_its_name_or_by_a_pattern() {
        for (text, expected) in [
            ("Run check_tide.", true),
            ("Run check_tides.", false),
            ("Run `check_*.py`.", true),
            ("Run é/scripts/sea/ch{a,b} or scripts/<name>\r\nnext", true),
            ("Run scripts/sea/$NAME", true),
            ("Run each of sea/*", true),
            ("Run scripts/land/*.py, sort_*.py and **check_** *it*.", true),
            ("Run scripts/land/*.py, sort_*.py and check_ *it*.", false),
        ] {
            assert_eq!(Mentions::of(text).include("scripts/sea/check_tide.py", false), expected, "{text}");
        }
    }
}
