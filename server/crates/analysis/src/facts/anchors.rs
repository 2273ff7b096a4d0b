//! The places in a page that a link's `#part` can lead to.

use rustc_hash::FxHashSet;

use syntax::parse::markdown;
use syntax::text::pattern;

#[derive(Clone, Debug, Default)]
pub struct Anchors {
    pub all: Vec<String>,
    /// Sites differ in what they make of a heading's punctuation, so only letters and digits are compared.
    letters: FxHashSet<String>,
}

impl Anchors {
    /// As GitHub makes them.
    pub fn of_headings(text: &str) -> Anchors {
        let slug = |title: &str| -> String {
            let title = pattern!(r"\]\([^)]*\)").split(title).collect::<String>().to_lowercase();
            title
                .replace(' ', "-")
                .chars()
                .filter(|c| c.is_alphanumeric() || matches!(c, '-' | '_'))
                .collect()
        };

        let headings = markdown::scan(text, 0).headings;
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

fn letters(text: &str) -> String {
    text.to_lowercase().chars().filter(|c| c.is_alphanumeric()).collect()
}
