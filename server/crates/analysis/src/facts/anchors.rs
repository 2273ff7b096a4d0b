//! The places in a page that a link's `#part` can lead to.

use std::cell::LazyCell;

use rustc_hash::FxHashSet;

use super::references::{Form, References};
use syntax::parse::frontmatter;
use syntax::parse::markdown::{self, Heading, Markdown};
use syntax::text::pattern;

#[derive(Clone, Debug, Default)]
pub struct Anchors {
    pub all: Vec<String>,
    /// Sites differ in what they make of a heading's punctuation, so only letters and digits are compared.
    letters: FxHashSet<String>,
}

impl Anchors {
    pub fn of_headings(text: &str) -> Anchors {
        Anchors::of(&markdown::scan(text, frontmatter::parse(text).body_start).headings, text)
    }

    /// As GitHub makes them.
    fn of(headings: &[Heading], text: &str) -> Anchors {
        let slug = |title: &str| -> String {
            let mut slug = pattern!(r"\]\([^)]*\)").split(title).collect::<String>().to_lowercase();
            slug.retain(|c| c.is_alphanumeric() || matches!(c, '-' | '_' | ' '));
            slug.replace(' ', "-")
        };

        Anchors::default().with(headings.iter().map(|heading| slug(heading.title.slice(text))))
    }

    /// Adds those that the text writes out.
    pub fn with_written(self, text: &str) -> Anchors {
        let written = pattern!(r#"(?-u:\b)(?:id|name)=["']([^"']+)["']|\{\s*#([\w.-]+)"#);
        self.with(written.captures_iter(text).filter_map(|it| Some(it.get(1).or(it.get(2))?.as_str().into())))
    }

    pub fn has(&self, part: &str) -> bool {
        // A repeated heading gets a number.
        let unnumbered = part.trim_end_matches(|c: char| c.is_ascii_digit()).strip_suffix('-');
        [part].into_iter().chain(unnumbered).any(|part| self.letters.contains(&letters(part)))
    }

    fn with(mut self, anchors: impl Iterator<Item = String>) -> Anchors {
        for anchor in anchors {
            self.letters.insert(letters(&anchor));
            self.all.push(anchor);
        }
        self
    }
}

/// Whether each of a page's links into itself, as in a table of contents, leads to a heading.
pub fn are_own_sound(text: &str, body: &Markdown, references: &References) -> bool {
    let headings = LazyCell::new(|| Anchors::of(&body.headings, text));
    let mut links = references.all.iter().filter(|it| it.form == Form::Anchor && it.qualifier.is_none());
    links.all(|link| headings.has(&link.text))
}

fn letters(text: &str) -> String {
    let mut letters = text.to_lowercase();
    letters.retain(char::is_alphanumeric);
    letters
}
