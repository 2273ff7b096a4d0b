//! One pass over a Markdown body: where its code, comments, headings and links are.

mod fences;
mod inline;
mod pieces;
mod plain;

use std::borrow::Cow;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Parser, Tag, TagEnd};

use super::MAX_DEPTH;
use crate::text::lines::{line_end, line_start, lines, next_line};
use crate::text::{Span, finder, without_bom};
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
    read(text, start, true)
}

/// [`scan`] without its short cuts, for the tests to compare it with.
pub fn scan_by_parser(text: &str, start: usize) -> Markdown {
    read(text, start, false)
}

fn read(text: &str, start: usize, is_in_pieces: bool) -> Markdown {
    let start = text.len() - without_bom(&text[start..]).len();

    as_meant(text, |mended| {
        let mut reader = Reader { text, parsed: &with_line_feeds(mended, start), found: Markdown::default() };
        if !is_in_pieces || reader.read_pieces(start).is_none() {
            reader.found = Markdown::default();
            reader.parse(start, text.len());
        }

        reader.found.links.sort_by_key(|link| link.destination_span);
        reader.found.find_comments(text, start);
        reader.found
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

/// The parser does not end a line at a lone carriage return everywhere.
fn with_line_feeds(text: &str, start: usize) -> Cow<'_, str> {
    match text.as_bytes().get(line_end(text, start)..) {
        Some([b'\r', next, ..]) if *next != b'\n' => Cow::Owned(text.replace('\r', "\n")),
        _ => Cow::Borrowed(text),
    }
}

struct Reader<'a> {
    text: &'a str,
    /// The same with its fences and line endings mended, and so with the same offsets.
    parsed: &'a str,
    found: Markdown,
}

/// What a part of a body means for the rest.
enum Ending {
    Closed,
    /// Code or HTML reaches its end.
    MayRunOn,
    DefinesLinks,
}

impl Reader<'_> {
    fn parse(&mut self, start: usize, end: usize) -> Ending {
        let (text, found) = (self.text, &mut self.found);
        let (mut depth, mut ending) = (0, Ending::Closed);
        let mut events = Parser::new(&self.parsed[start..end]).into_offset_iter();

        for (event, range) in &mut events {
            let span = Span::from(range).shifted(start);
            if span.end() == end && matches!(event, Event::Start(Tag::CodeBlock(_) | Tag::HtmlBlock)) {
                ending = Ending::MayRunOn;
            }

            match event {
                Event::Start(Tag::BlockQuote(_) | Tag::List(_)) if depth == MAX_DEPTH => {
                    found.too_deep = Some(span.start());
                    break;
                }
                Event::Start(Tag::BlockQuote(_) | Tag::List(_)) => depth += 1,
                Event::End(TagEnd::BlockQuote(_) | TagEnd::List(_)) => depth -= 1,
                Event::Start(Tag::CodeBlock(kind)) => {
                    let info = if let CodeBlockKind::Fenced(info) = &kind { Some(&**info) } else { None };
                    found.code_blocks.push(CodeBlock::new(span, info));
                }
                Event::Code(_) => found.code_spans.push(span),
                Event::Start(Tag::Heading { level, .. }) => found.push_heading(text, span, level as usize),
                Event::Start(
                    Tag::Link { link_type: LinkType::Inline, dest_url, .. }
                    | Tag::Image { link_type: LinkType::Inline, dest_url, .. },
                ) => found.push_inline_link(text, span, &dest_url),
                _ => {}
            }
        }

        for (_, definition) in events.reference_definitions().iter() {
            ending = Ending::DefinesLinks;

            // `[Note]: remember` is a definition too, but nobody meant it as a link.
            if definition.dest.contains('/') {
                found.push_link(text, Span::from(definition.span.clone()).shifted(start), &definition.dest);
            }
        }
        ending
    }
}

impl CodeBlock {
    /// `info` is what follows its fence, if it has one.
    fn new(span: Span, info: Option<&str>) -> CodeBlock {
        let language = info.and_then(|info| info.split_whitespace().next()).unwrap_or("");
        CodeBlock { span, language: language.to_ascii_lowercase().into(), is_fenced: info.is_some() }
    }
}

impl Markdown {
    #[inline]
    pub fn code_block_at(&self, offset: usize) -> Option<&CodeBlock> {
        covering(&self.code_blocks, offset, |block| block.span)
    }

    pub fn in_code_span(&self, offset: usize) -> bool {
        covering(&self.code_spans, offset, |span| *span).is_some()
    }

    #[inline]
    pub fn in_comment(&self, offset: usize) -> bool {
        covering(&self.comments, offset, |span| *span).is_some()
    }

    /// The lines from `start` on that do not start in a code block.
    pub fn lines_outside_code<'a>(&self, text: &'a str, start: usize) -> impl Iterator<Item = &'a str> {
        // An indented block has its first line's start before it.
        let line_from = |at: usize| if at == line_start(text, at) { at } else { next_line(text, at) };
        let starts = self.code_blocks.iter().map(move |block| line_from(block.span.end()));
        let ends = self.code_blocks.iter().map(move |block| line_from(block.span.start()));

        let gaps = [start].into_iter().chain(starts).zip(ends.chain([text.len()]));
        gaps.flat_map(|(from, to)| lines(text.get(from..to).unwrap_or(&text[..0])))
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

    fn counts(&self) -> [usize; 4] {
        [self.code_blocks.len(), self.code_spans.len(), self.headings.len(), self.links.len()]
    }

    /// Forgets what was found since [`Markdown::counts`].
    fn truncate(&mut self, [code_blocks, code_spans, headings, links]: [usize; 4]) {
        self.code_blocks.truncate(code_blocks);
        self.code_spans.truncate(code_spans);
        self.headings.truncate(headings);
        self.links.truncate(links);
        self.too_deep = None;
    }

    fn push_heading(&mut self, text: &str, whole: Span, level: usize) {
        let line = lines(whole.slice(text)).next().unwrap_or(&text[..0]);
        let title = Span::of(line.trim().trim_matches('#').trim(), text);

        let outer = self.outwards(self.headings.len()).find(|&at| self.headings[at].level < level);
        self.headings.push(Heading { level, title, outer });
    }

    fn push_inline_link(&mut self, text: &str, whole: Span, destination: &str) {
        // `handlers[name](args)` is code that lost its fence.
        if !text[..whole.start()].ends_with(|c: char| c.is_ascii_alphanumeric()) {
            self.push_link(text, whole, destination);
        }
    }

    fn push_link(&mut self, text: &str, whole: Span, destination: &str) {
        let written = whole.slice(text);
        let opening = written.as_bytes().array_windows().rposition(|pair| pair == b"](");
        let from = opening.or_else(|| written.find("]:")).unwrap_or(0);

        let is_usual = written.get(from + 2..).is_some_and(|rest| rest.starts_with(destination))
            && !destination.is_empty();
        let found = if is_usual { Some(2) } else { written[from..].find(destination) }
            .map(|at| whole.start() + from + at);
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
