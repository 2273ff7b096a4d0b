//! The fate of a reference in Markdown or its frontmatter.

use super::{Fate, Referrer};
use crate::fixes::conflicts;
use crate::fixes::edit::whole_lines;
use crate::fixes::remove::entries;
use crate::mentions::Mention;
use analysis::facts::references::Form;
use syntax::parse::frontmatter::Frontmatter;
use syntax::parse::markdown::Markdown;
use syntax::text::Span;
use syntax::text::lines::line_at;

impl Referrer<'_> {
    pub(super) fn in_page(&self, head: &Frontmatter, body: &Markdown, mention: &Mention) -> Fate {
        let (span, form) = (mention.found.reference.span, mention.found.reference.form);
        if span.start() < head.body_start {
            return self.in_frontmatter(head, mention);
        }

        let names_both = self.has_heir_in(line_at(self.text, span.start()));
        let is_shown = body.code_block_at(span.start()).is_some() || body.in_comment(span.start());
        let Some(entry) = entries::around(self.text, span, form).filter(|_| !is_shown) else {
            // A sentence about both would no longer make sense.
            return if names_both { Fate::Left } else { self.respelled(mention) };
        };

        let lists_heir = |it: &&Mention| {
            let reference = &it.found.reference;
            entries::around(self.text, reference.span, reference.form).is_some_and(|entry| entry.is_listing)
        };
        let is_listed = (names_both && entry.cut != whole_lines(self.text, span))
            || (entry.is_listing && self.theirs.iter().any(lists_heir));
        self.handed_on(mention, is_listed, Some(Fate::Cut(entry.cut)))
    }

    fn in_frontmatter(&self, head: &Frontmatter, mention: &Mention) -> Fate {
        let reference = &mention.found.reference;
        let field = head.fields.iter().find(|field| field.value.span.contains(reference.span.start()));
        if field.is_some_and(|field| field.key.ends_with("allowed-tools")) {
            return Fate::Left;
        }

        let is_a_list =
            matches!(reference.form, Form::Key | Form::Related | Form::Preload) || reference.list > 0;
        let Some(field) = field.filter(|_| is_a_list) else { return self.respelled(mention) };

        let lead = self.text[..reference.span.start()]
            .trim_end_matches(|c: char| c.is_alphanumeric() || "-_:/$".contains(c));
        let cut = conflicts::removal(
            self.text,
            field.key_span,
            &field.value,
            Span::new(lead.len(), reference.span.end()),
        );

        let is_listed = self.theirs.iter().any(|it| it.found.reference.list == reference.list);
        self.handed_on(mention, is_listed, cut.map(Fate::Cut))
    }
}
