//! Finds a page's lists of skills: tables, items, paragraphs, sections, and names on one line.

use super::imitation::commonest;
use analysis::index::FileId;
use syntax::parse::markdown::Markdown;
use syntax::parse::table::{self, Table};
use syntax::text::lines::{line_end, line_start, lines};
use syntax::text::{Span, pattern};

/// Fewer names than this on a line are more likely a sentence.
const LEAST_ON_A_LINE: usize = 3;

pub(super) struct List<'a> {
    pub layout: Layout<'a>,
    pub heading: &'a str,
    /// Never empty.
    pub entries: Vec<Entry>,
}

pub(super) enum Layout<'a> {
    /// With an entry for each row.
    Table(Table<'a>),
    /// Each entry is one or more whole lines.
    Blocks,
    Line,
}

pub(super) struct Entry {
    pub span: Span,
    /// The first that it refers to.
    pub skill: Option<FileId>,
}

/// `prose` is `text` with its code and comments blanked. `mentions` are in the order of the text.
pub(super) fn find<'a>(
    text: &str,
    prose: &'a str,
    start: usize,
    body: &Markdown,
    mentions: &[(Span, FileId)],
) -> Vec<List<'a>> {
    let entry = |span: Span| {
        let first = mentions.get(mentions.partition_point(|(at, _)| at.start() < span.start()));
        Entry { span, skill: first.filter(|(at, _)| at.start() < span.end()).map(|(_, skill)| *skill) }
    };
    let is_a_skill = |span: &Span| entry(*span).skill.is_some();

    let tables = table::tables(prose).into_iter().map(|table| {
        let rows = table.rows.iter().map(|row| Span::of(row.line, prose));
        let rows = Vec::from_iter(
            rows.map(|row| Span::new(line_start(prose, row.start()), line_end(prose, row.end()))),
        );
        (Layout::Table(table), rows)
    });

    // What follows an entry that leaves a `<details>` open is inside that block.
    let leaves_open = |span: &Span| {
        let last = pattern!(r"(?i)</?details\b").find_iter(span.slice(prose)).last();
        last.is_some_and(|tag| !tag.as_str().starts_with("</"))
    };
    let blocks = items(text, prose, start).into_iter().chain(sections(text, start, body));
    let blocks = blocks.filter(|spans| !spans.iter().any(leaves_open));

    let on_one_line = lines(&prose[start..]).map(|line| names_on(prose, line, is_a_skill));
    let all = tables
        .chain(blocks.map(|spans| (Layout::Blocks, spans)))
        .chain(on_one_line.filter(|names| names.len() >= LEAST_ON_A_LINE).map(|names| (Layout::Line, names)));

    let list = |(layout, spans): (Layout<'a>, Vec<Span>)| {
        let over = body.headings_over(spans.first()?.start()).next();
        let heading = over.map_or("", |heading| heading.title.slice(prose));
        Some(List { layout, heading, entries: spans.into_iter().map(entry).collect() })
    };
    all.filter_map(list).filter(|list| 2 * list.members().len() >= list.entries.len()).collect()
}

/// The runs of items at one indent, each item with the lines under it. A line that opens with markup counts as one.
fn items(text: &str, prose: &str, start: usize) -> Vec<Vec<Span>> {
    let (mut closed, mut open) = (Vec::new(), Vec::<((usize, bool), Vec<Span>)>::new());
    let mut is_in_paragraph = false;

    for line in lines(&text[start..]) {
        let (words, span) = (table::without_prefix(line), Span::of(line, text));
        let is_prose = !words.is_empty() && !span.slice(prose).trim().is_empty();
        let follows_text = std::mem::replace(&mut is_in_paragraph, is_prose);
        if words.is_empty() {
            continue;
        }

        let indent = Span::of(words, line).start();
        let has_marker = pattern!(r"^(?:[-*+]|\d{1,9}[.)])[ \t]").is_match(words);
        let is_item = is_prose && (has_marker || (indent == 0 && words.starts_with(['[', '*', '`'])));
        let kind = (indent, has_marker);

        // An item may wrap without an indent.
        let is_next = has_marker || (is_item && open.last().is_some_and(|(it, _)| *it == kind));
        if follows_text && is_prose && !is_next && !open.is_empty() && !stands_alone(words) {
            for item in open.iter_mut().filter_map(|(_, run)| run.last_mut()) {
                *item = Span::new(item.start(), span.end());
            }
            continue;
        }

        while let Some(run) = open.pop_if(|(it, _)| it.0 >= indent && !(is_item && *it == kind)) {
            closed.push(run);
        }
        for item in open.iter_mut().filter(|(it, _)| it.0 < indent).filter_map(|(_, run)| run.last_mut()) {
            *item = Span::new(item.start(), span.end());
        }

        match open.last_mut() {
            Some((it, run)) if *it == kind => run.push(span),
            _ => open.extend(is_item.then(|| (kind, vec![span]))),
        }
    }

    // One paragraph is no list.
    let runs = closed.into_iter().chain(open).filter(|((_, has_marker), run)| *has_marker || run.len() > 1);
    runs.map(|(_, run)| run).collect()
}

/// A heading, a rule, a row, a block of HTML, or a label over the next list.
fn stands_alone(line: &str) -> bool {
    pattern!(r"^(?:#+ |\||:::|\{%|[-*_= ]{3,}$|</|<(?:details|div|p|table|[uo]l|h[1-6r])\b|<[^>]*>$)")
        .is_match(line)
        || pattern!(r"^(?:\*\*[^*]+\*\*:?|\p{Lu}.*:)$").is_match(line)
}

/// The entry, and the `<br>`, backslash or two spaces that end it.
pub(super) fn split_line_break(entry: &str) -> (&str, &str) {
    let found = pattern!(r"(?i)(?:(?: *<br */?>)+ *| *\\| {2,})$").find(entry);
    entry.split_at(found.map_or(entry.len(), |found| found.start()))
}

/// The runs of sections at one level. Only those with `#` marks, whose heading is one line.
fn sections(text: &str, start: usize, body: &Markdown) -> Vec<Vec<Span>> {
    let mut runs = Vec::new();
    for level in 2..=6 {
        let headings = Vec::from_iter(body.headings.iter().filter(|heading| heading.level <= level));
        let start = |at: usize| {
            headings.get(at).map_or(text.len(), |it| line_start(text, it.title.start()).max(start))
        };

        let section = |at: usize| {
            let whole = Span::new(start(at), start(at + 1)).slice(text).trim_end();

            // A rule stands between two sections, or closes them all.
            let whole = whole.strip_suffix("\n---").map_or(whole, str::trim_end);
            (headings[at].level == level && whole.starts_with('#')).then(|| Span::of(whole, text))
        };

        let all = Vec::from_iter((0..headings.len()).map(section));
        runs.extend(all.split(Option::is_none).map(|run| run.iter().flatten().copied().collect()));
    }
    runs
}

/// The links or names on a line that refer to skills, if only a short separator stands between each two.
fn names_on(prose: &str, line: &str, is_a_skill: impl Fn(&Span) -> bool) -> Vec<Span> {
    let marked = pattern!(r"\**(?:\[[^\]]*\]\([^)]*\)|`[^`]+`)\**").find_iter(line);
    let names = Vec::from_iter(marked.map(|found| Span::of(found.as_str(), prose)).filter(is_a_skill));

    let is_joined = |pair: &[Span]| {
        pattern!(r"^(?:[ ,、·•/;]+|,? (?:and|or|&) )$").is_match(&prose[pair[0].end()..pair[1].start()])
    };
    if names.windows(2).all(is_joined) { names } else { Vec::new() }
}

impl List<'_> {
    pub fn members(&self) -> Vec<FileId> {
        let mut members = Vec::from_iter(self.entries.iter().filter_map(|entry| entry.skill));
        members.sort();
        members.dedup();
        members
    }

    /// What goes between two entries.
    pub fn separator(&self, text: &str) -> String {
        match (&self.layout, self.gap_before(text, 1)) {
            (Layout::Line, Some(gap)) => gap.into(),
            (Layout::Blocks, Some(gap)) if gap.trim() == "---" => "\n\n---\n\n".into(),
            (Layout::Blocks, Some(gap)) if lines(gap).count() > 1 && !gap.contains('>') => "\n\n".into(),
            (Layout::Blocks, None) if self.entries[0].span.slice(text).starts_with('#') => "\n\n".into(),
            _ => "\n".into(),
        }
    }

    /// The line break that most entries end with, if any. The last entry needs none, so it has no say.
    pub fn line_break(&self, text: &str) -> String {
        let followed = self.entries.iter().take((self.entries.len() - 1).max(1));
        commonest(followed.map(|entry| split_line_break(entry.span.slice(text)).1.to_owned()))
            .unwrap_or_default()
    }

    /// The last entry that a new one may follow. The one after an "and" stays last, and so does a section on
    /// something else.
    pub fn last_to_follow(&self, text: &str) -> usize {
        let last = self.entries.len() - 1;
        match self.layout {
            Layout::Line if self.gap_before(text, last) != self.gap_before(text, 1) => last - 1,
            Layout::Blocks if self.entries[0].span.slice(text).starts_with('#') => {
                self.entries.iter().rposition(|entry| entry.skill.is_some()).unwrap_or(last)
            }
            _ => last,
        }
    }

    fn gap_before<'t>(&self, text: &'t str, position: usize) -> Option<&'t str> {
        Some(&text[self.entries[position - 1].span.end()..self.entries.get(position)?.span.start()])
    }
}
