//! What a skill costs in a model's context, at four bytes to a token.

use std::fmt;

use analysis::index::document::Document;

pub struct Cost {
    /// Its name and description, which are in every conversation.
    pub listed: usize,
    pub loaded: usize,
}

impl Cost {
    pub fn of(document: &Document) -> Cost {
        let listing =
            document.folder_name.len() + document.skill().map_or(0, |skill| skill.description().len());
        Cost { listed: listing.div_ceil(4), loaded: document.text_length.div_ceil(4) }
    }
}

impl fmt::Display for Cost {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} tokens listed, {} loaded", about(self.listed), about(self.loaded))
    }
}

pub fn about(tokens: usize) -> String {
    if tokens < 1000 { format!("~{tokens}") } else { format!("~{:.1}k", tokens as f64 / 1000.0) }
}
