//! What a skill costs in a model's context, at four bytes to a token.

use std::fmt;

use analysis::index::document::Document;

pub struct Cost {
    /// Its name and description, which are in every conversation. Zero if only people may start it.
    pub listed: usize,
    pub loaded: usize,
}

impl Cost {
    pub fn of(document: &Document) -> Cost {
        let listing =
            document.folder_name.len() + document.skill().map_or(0, |skill| skill.description().len());
        let is_hidden = document.skill().is_some_and(|skill| skill.is_for_people_only());
        Cost {
            listed: if is_hidden { 0 } else { listing.div_ceil(4) },
            loaded: document.text_length.div_ceil(4),
        }
    }
}

impl fmt::Display for Cost {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.listed {
            0 => write!(out, "not listed, {} tokens loaded", about(self.loaded)),
            listed => write!(out, "{} tokens listed, {} loaded", about(listed), about(self.loaded)),
        }
    }
}

pub fn about(tokens: usize) -> String {
    if tokens < 1000 { format!("~{tokens}") } else { format!("~{:.1}k", tokens as f64 / 1000.0) }
}
