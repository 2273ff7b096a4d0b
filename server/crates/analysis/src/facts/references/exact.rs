//! Every word that could be a path, in a file of any kind.

use percent_encoding::percent_decode_str;

use super::paths::{after_skill_variable, word_around};
use super::words::Searched;
use super::{Form, Reference, project};
use syntax::text::lines::line_start;
use syntax::text::phrase::is_unspaced;
use syntax::text::{Span, path, pattern};

const MAX_PATH_BYTES: usize = 1024;

/// Whether a path that starts at an offset is a Markdown link's destination.
pub fn opens_link(text: &str, at: usize) -> bool {
    ["](", "](<"].iter().any(|opening| text[..at].ends_with(opening))
}

impl Searched<'_> {
    pub fn paths(&self, region: Span) -> Vec<Reference> {
        let (text, mut found, mut from) = (&self.text[..region.end()], Vec::new(), region.start());

        while let Some(sign) = pattern!(r"/|\]\(").find_at(text, from) {
            let word =
                word_around(text, from.max(sign.end() * usize::from(sign.as_str().len() == 2)), sign.end());
            from = word.end().max(sign.end());

            let word = trimmed(word.slice(text));
            found.extend(self.path(word));
            found.extend(self.installed_folders(word));

            // Chinese and Japanese put no space around a Latin path.
            let parts = word.split(is_unspaced).filter(|part| part.contains('/') && part.len() < word.len());
            found.extend(parts.filter_map(|part| self.path(part)));

            // A link's label may be a path too, with its destination right behind it.
            from -= usize::from(
                text[..from].ends_with(']') && text[from..].starts_with('(') && from > sign.end(),
            );
        }

        let pages = pattern!(r"(?:^|[\s`*(])([\w.-]+\.md)\b").captures_iter(region.slice(text));
        found.extend(
            pages.filter_map(|page| Some(Reference::new(page.get(1)?.as_str(), text, Form::FileName))),
        );

        if project::around(self.file).is_some() {
            found.extend(self.at_the_projects_top(region));
        }
        found
    }

    /// These have no slash. A command shows that one is a path, but a name alone could be any folder's file.
    fn at_the_projects_top(&self, region: Span) -> Vec<Reference> {
        let in_a_command = pattern!(
            r"(?m)(?:^|[`(;&$])[ \t]*(?:cd|python3?|node|bash|sh|source|uv run) +(\w[\w.-]*)(?:[\s`;)]|$)"
        );
        let alone = pattern!(r"`([\w.-]*\.[a-zA-Z]\w*|\w+file)`");

        let found =
            [(in_a_command, Form::Project), (alone, Form::FileName)].into_iter().flat_map(|(shape, form)| {
                let names = shape.captures_iter(region.slice(self.text)).filter_map(|found| found.get(1));
                names.map(move |name| Reference::new(name.as_str(), self.text, form))
            });
        found.collect()
    }

    fn path(&self, word: &str) -> Option<Reference> {
        let start = Span::of(word, self.text).start();

        // In `.gitignore` and its kin, a slash at the start of a line anchors the pattern.
        let opens_pattern = self.file.extension().is_none_or(|_| self.file.file_name().starts_with('.'))
            && line_start(self.text, start) + 1 >= start;
        let is_link = opens_link(self.text, start);

        let (word, root) = match word.split_once('/') {
            Some(("", rest)) if is_link => (rest, Some("/")),
            Some(("", rest)) if opens_pattern => (rest, None),
            // What a script puts before `/../` is its own folder.
            Some((own, rest)) if rest.starts_with("../") && (own.is_empty() || own.starts_with('$')) => {
                (rest, None)
            }
            _ => (after_skill_variable(word).unwrap_or(word.trim_start_matches('<')), None),
        };

        let fixed = fixed_part(word.trim_start_matches("${CLAUDE_PLUGIN_ROOT}/"));
        let is_relative =
            fixed.contains(char::is_alphanumeric) && !fixed.starts_with(['/', '~']) && !fixed.contains(':');
        if !is_relative || fixed.len() > MAX_PATH_BYTES {
            return None;
        }

        let meant = if is_link { percent_decode_str(fixed).decode_utf8().ok()? } else { fixed.into() };
        Some(Reference::at(Span::of(fixed, self.text), &meant, Form::Exact).qualified(root))
    }

    /// What may be the skill's name in `~/.claude/skills/steep/…`, where a pack or a category can come first.
    fn installed_folders(&self, word: &str) -> Vec<Reference> {
        let Some((prefix, below)) = word.split_once("/skills/") else { return Vec::new() };
        let is_installed =
            prefix.starts_with(['~', '$', '/', '%', '{']) || path::file_name(prefix).starts_with('.');

        // `/srv/app/skills/steep/list` may be anybody's, unless the skill has that file.
        let needs_file = prefix.starts_with('/') && !prefix.contains("/.");
        let folder = |name: &str| {
            let rest = below[Span::of(name, below).end()..].trim_matches('/');
            Reference::new(name, self.text, Form::Folder).qualified(needs_file.then_some(rest))
        };
        below.split('/').take(2).filter(|_| is_installed && !prefix.contains("://")).map(folder).collect()
    }
}

/// Without markup, an anchor or a line's number.
fn trimmed(word: &str) -> &str {
    let word = word.split(['#', '?', ']']).next().unwrap_or(word);
    let word = word.trim_start_matches(['*', '[', '@', '!']).trim_end_matches(['.', ':', '\\']);
    pattern!(r"(?::\d+(?:-\d+)?)+$").find(word).map_or(word, |line| &word[..line.start()])
}

/// Of `skills/steep/**` or `skills/steep/<file>`, the folders before the slot.
fn fixed_part(word: &str) -> &str {
    let unmarked = word.trim_end_matches(['*', '>']);
    match word.find(['*', '<', '>', '{', '$']) {
        Some(slot) if slot < unmarked.len() || unmarked.ends_with('/') => {
            &word[..word[..slot].rfind('/').map_or(0, |at| at + 1)]
        }
        _ => unmarked,
    }
}
