//! Markdown for a reader who would otherwise see its markup.

use pulldown_cmark::{Event, Parser, Tag, TagEnd};

/// Keeps the words, the lines and the lists.
pub fn plain_text(markdown: &str) -> String {
    let (mut page, mut depth) = (String::new(), 0);
    for event in Parser::new(markdown) {
        match event {
            Event::Text(text) | Event::Code(text) | Event::Html(text) | Event::InlineHtml(text) => {
                page += &text
            }
            Event::SoftBreak | Event::HardBreak => page.push('\n'),
            Event::Start(Tag::List(_)) => depth += 1,
            Event::Start(Tag::Item) => {
                if !page.is_empty() && !page.ends_with('\n') {
                    page.push('\n');
                }
                page += &format!("{}- ", "  ".repeat(depth - 1));
            }
            Event::End(TagEnd::List(_)) if depth > 1 => depth -= 1,
            Event::End(
                end @ (TagEnd::List(_) | TagEnd::Paragraph | TagEnd::Heading(_) | TagEnd::CodeBlock),
            ) => {
                depth -= usize::from(matches!(end, TagEnd::List(_)));
                page.truncate(page.trim_end().len());
                page += "\n\n";
            }
            _ => {}
        }
    }
    page.trim_end().to_owned()
}

#[cfg(test)]
mod tests {
    #[test]
    fn markup_goes_and_lists_stay() {
        let page = super::plain_text("**tides** in `a/b`\n\n- One \\*star\n  - [Inner](x.md)\n- Two\n\nEnd.");
        assert_eq!(page, "tides in a/b\n\n- One *star\n  - Inner\n- Two\n\nEnd.");
    }
}
