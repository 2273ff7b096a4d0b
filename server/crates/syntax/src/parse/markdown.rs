//! One pass over a Markdown body: where its code, comments, headings and links are.

mod abridged;
mod fences;
mod plain;

use std::borrow::Cow;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Parser, Tag, TagEnd};

use super::MAX_DEPTH;
use crate::text::lines::{line_end, lines};
use crate::text::{Span, finder, without_bom};
use abridged::Abridged;
pub use fences::FenceFault;
pub use plain::plain_text;

/// Each costs another pass.
const MAX_MENDED_FENCES: usize = 20;

#[derive(Debug, Default)]
pub struct Markdown {
    pub code_blocks: Vec<CodeBlock>,
    pub code_spans: Vec<Span>,
    pub comments: Vec<Span>,
    pub headings: Vec<Heading>,
    pub links: Vec<Link>,
    /// The rest is read as if the nested ones were mended. None is looked for after an open one.
    pub fence_faults: Vec<FenceFault>,
    /// Where nesting passed the limit and reading stopped.
    pub too_deep: Option<usize>,
}

#[derive(Debug)]
pub struct CodeBlock {
    pub span: Span,
    pub language: Box<str>,
    is_fenced: bool,
}

#[derive(Debug)]
pub struct Heading {
    pub level: usize,
    /// Without the `#` marks.
    pub title: Span,
    /// The position of the heading that it stands under.
    outer: Option<usize>,
}

#[derive(Debug)]
pub struct Link {
    pub destination: Box<str>,
    pub destination_span: Span,
}

/// Reads `text` from `start` on. Tables are left to [`super::table`].
pub fn scan(text: &str, start: usize) -> Markdown {
    as_meant(text, |mended| {
        let (base, body) = body_of(mended, start);
        read(text, base, &body, |span| span)
    })
}

/// [`scan`] at a fraction of the cost, but sure to list a code span only if `wants_paths` and it has a slash.
pub fn skim(text: &str, start: usize, wants_paths: bool) -> Markdown {
    as_meant(text, |mended| {
        let (base, body) = body_of(mended, start);
        let abridged = Abridged::new(&body, wants_paths);
        read(text, base, &abridged.text, |span| abridged.locate(span))
    })
}

/// A model pairs nested fences as their author did, so what follows them is not taken for code.
fn as_meant(text: &str, read: impl Fn(&str) -> Markdown) -> Markdown {
    let (mut mended, mut fence_faults) = (Cow::Borrowed(text), Vec::new());
    loop {
        let markdown = read(&mended);
        let fault = fences::first_fault(&mended, &markdown.code_blocks);
        fence_faults.extend(fault);

        match fault {
            Some(FenceFault::Nested { opening, closing, .. }) if fence_faults.len() <= MAX_MENDED_FENCES => {
                fences::mend(mended.to_mut(), opening, closing)
            }
            _ => return Markdown { fence_faults, ..markdown },
        }
    }
}

/// With its offset.
fn body_of(text: &str, start: usize) -> (usize, Cow<'_, str>) {
    let body = without_bom(&text[start..]);
    // The parser does not end a line at a lone carriage return everywhere.
    let parsed = match body.as_bytes().get(line_end(body, 0)..) {
        Some([b'\r', next, ..]) if *next != b'\n' => Cow::Owned(body.replace('\r', "\n")),
        _ => Cow::Borrowed(body),
    };
    (text.len() - body.len(), parsed)
}

/// `locate` turns a place in `parsed` into one that counts from `base`.
fn read(text: &str, base: usize, parsed: &str, locate: impl Fn(Span) -> Span) -> Markdown {
    let place = |range: std::ops::Range<usize>| locate(range.into()).shifted(base);
    let mut markdown = Markdown::default();
    let mut depth = 0;
    let mut events = Parser::new(parsed).into_offset_iter();

    for (event, range) in &mut events {
        if matches!(event, Event::Text(_) | Event::SoftBreak) {
            continue;
        }

        let span = place(range);
        match event {
            Event::Start(Tag::BlockQuote(_) | Tag::List(_)) if depth == MAX_DEPTH => {
                markdown.too_deep = Some(span.start());
                break;
            }
            Event::Start(Tag::BlockQuote(_) | Tag::List(_)) => depth += 1,
            Event::End(TagEnd::BlockQuote(_) | TagEnd::List(_)) => depth -= 1,
            Event::Start(Tag::CodeBlock(kind)) => {
                let info = if let CodeBlockKind::Fenced(info) = &kind { info } else { "" };
                let language = info.split_whitespace().next().unwrap_or("").to_ascii_lowercase().into();
                markdown.code_blocks.push(CodeBlock { span, language, is_fenced: kind.is_fenced() });
            }
            Event::Code(_) => markdown.code_spans.push(span),
            Event::Start(Tag::Heading { level, .. }) => {
                let line = lines(span.slice(text)).next().unwrap_or(&text[..0]);
                let title = Span::of(line.trim().trim_matches('#').trim(), text);
                let (level, count) = (level as usize, markdown.headings.len());
                let outer = markdown.outwards(count).find(|&at| markdown.headings[at].level < level);
                markdown.headings.push(Heading { level, title, outer });
            }
            Event::Start(Tag::Link { link_type, dest_url, .. } | Tag::Image { link_type, dest_url, .. })
                // `handlers[name](args)` is code that lost its fence.
                if link_type == LinkType::Inline && !text[..span.start()].ends_with(|c: char| c.is_ascii_alphanumeric()) =>
            {
                markdown.push_link(text, span, &dest_url);
            }
            _ => {}
        }
    }

    // `[Note]: remember` is a definition too, but nobody meant it as a link.
    for (_, definition) in events.reference_definitions().iter().filter(|(_, link)| link.dest.contains('/')) {
        markdown.push_link(text, place(definition.span.clone()), &definition.dest);
    }

    markdown.links.sort_by_key(|link| link.destination_span);
    markdown.find_comments(text, base);
    markdown
}

impl Markdown {
    pub fn code_block_at(&self, offset: usize) -> Option<&CodeBlock> {
        covering(&self.code_blocks, offset, |block| block.span)
    }

    pub fn in_code_span(&self, offset: usize) -> bool {
        covering(&self.code_spans, offset, |span| *span).is_some()
    }

    pub fn in_comment(&self, offset: usize) -> bool {
        covering(&self.comments, offset, |span| *span).is_some()
    }

    /// The headings that `offset` stands under, innermost first.
    pub fn headings_over(&self, offset: usize) -> impl Iterator<Item = &Heading> {
        let count = self.headings.partition_point(|heading| heading.title.start() <= offset);
        // A title so far up no longer speaks for what is under it.
        self.outwards(count).take_while(move |&at| count - at <= 400).map(|at| &self.headings[at])
    }

    /// The position of the last of the first `count` headings, then of those that it stands under.
    fn outwards(&self, count: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(count.checked_sub(1), |&at| self.headings[at].outer)
    }

    /// `text` with the frontmatter, code blocks and comments turned to spaces. Offsets stay valid.
    pub fn prose<'a>(&self, text: &'a str, start: usize) -> Cow<'a, str> {
        let start = start.max(text.len() - without_bom(text).len());
        if start == 0 && self.code_blocks.is_empty() && self.comments.is_empty() {
            return Cow::Borrowed(text);
        }

        let mut bytes = text.as_bytes().to_vec();
        let blocks = self.code_blocks.iter().map(|block| block.span);
        for span in blocks.chain(self.comments.iter().copied()).chain([Span::new(0, start)]) {
            bytes[span.range()]
                .iter_mut()
                .filter(|byte| !b"\r\n".contains(byte))
                .for_each(|byte| *byte = b' ');
        }

        String::from_utf8(bytes).map_or(Cow::Borrowed(text), Cow::Owned)
    }

    fn push_link(&mut self, text: &str, whole: Span, destination: &str) {
        let written = whole.slice(text);
        let from = written.rfind("](").or_else(|| written.find("]:")).unwrap_or(0);
        let found = written[from..].find(destination).map(|at| whole.start() + from + at);
        let destination_span = found.map_or(whole, |at| Span::new(at, at + destination.len()));
        self.links.push(Link { destination: destination.into(), destination_span });
    }

    fn find_comments(&mut self, text: &str, mut from: usize) {
        while let Some(start) = finder!("<!--").find(&text.as_bytes()[from..]).map(|at| from + at) {
            from = start + 4;
            if self.code_block_at(start).is_none()
                && !self.in_code_span(start)
                && !text[..start].ends_with('\\')
            {
                let Some(length) = text[from..].find("-->") else { return };
                from += length + 3;
                self.comments.push(Span::new(start, from));
            }
        }
    }
}

/// The item, among some sorted and disjoint ones, whose span holds `offset`.
fn covering<T>(items: &[T], offset: usize, span: impl Fn(&T) -> Span) -> Option<&T> {
    items
        .get(items.partition_point(|item| span(item).end() <= offset))
        .filter(|item| span(item).contains(offset))
}
