//! Reads a Markdown resolver: its tables, then its blocks and sections, then what is left as lists and prose.

use super::reuse::EarlierRoutes;
use super::targets;
use super::{Dialect, Group, Resolver, Role, Route, Target, Word, lists, sections, tables};
use crate::cues;
use syntax::parse::markdown::Markdown;
use syntax::parse::table;
use syntax::text::Span;
use syntax::text::lines::{line_start, lines};
use syntax::text::phrase::is_unspaced;

/// `prose` is the file's text with its code blocks and comments blanked. `earlier` are its routes before an edit.
pub fn read(role: Role, prose: &str, body: &Markdown, earlier: Vec<Route>) -> Resolver {
    let mut reader = Reader {
        prose,
        body,
        resolver: Resolver { role, routes: Vec::with_capacity(earlier.len()), ..Resolver::default() },
        earlier: EarlierRoutes::new(earlier),
        taken: Vec::new(),
    };

    for table in table::tables(prose) {
        tables::read(&mut reader, &table);
    }

    sections::read_available_skills(&mut reader);
    sections::read_headings(&mut reader);
    let mut taken = std::mem::take(&mut reader.taken);
    taken.sort();

    let mut from = 0;
    for span in taken.into_iter().chain([Span::at(prose.len())]) {
        lists::read(&mut reader, lines(&prose[from..span.start().max(from)]));
        from = from.max(span.end());
    }

    let mut resolver = reader.resolver;
    resolver.words.sort_unstable();
    resolver.words.shrink_to_fit();
    resolver.foreign.sort_unstable();
    resolver.foreign.dedup();
    resolver
}

pub(super) struct Reader<'a> {
    pub prose: &'a str,
    pub body: &'a Markdown,
    pub resolver: Resolver,
    /// The text that some dialect has claimed.
    pub taken: Vec<Span>,
    pub earlier: EarlierRoutes,
}

impl Reader<'_> {
    pub fn span(&self, part: &str) -> Span {
        Span::of(part, self.prose)
    }

    pub fn open_group(&mut self, dialect: Dialect, span: Span, shape: &str, declares_routing: bool) -> usize {
        let titles = || self.body.headings_over(span.start()).map(|heading| heading.title.slice(self.prose));
        let always_on = titles().any(|title| cues::routes::ALWAYS_ON.is_match(title));
        let heading: Box<str> = titles().next().unwrap_or("").into();

        // "Thinking (otherpack)" may set its rows apart, so others do not vouch for them.
        let shape = if heading.ends_with(')') { format!("{shape}{heading}") } else { shape.to_owned() };
        self.resolver.groups.push(Group {
            dialect,
            span,
            heading,
            declares_routing,
            always_on,
            prose_items: 0,
            shape: shape.into(),
        });
        self.resolver.groups.len() - 1
    }

    /// Whether a heading, or a short label just above, says that what follows is not in this tree.
    pub fn is_exempt_section(&self, offset: usize) -> bool {
        let above = self.prose[..line_start(self.prose, offset)].trim_end();
        let label = Some(&above[line_start(above, above.len())..])
            .filter(|label| label.len() < 60 && label.ends_with([':', '*']));
        let sections = self.body.headings_over(offset).filter(|heading| heading.level > 1);
        sections
            .map(|heading| heading.title.slice(self.prose))
            .chain(label)
            .any(|line| cues::absence::IN_TITLE.is_match(line))
    }

    pub fn push(&mut self, route: Route) {
        let group = &mut self.resolver.groups[route.group];
        group.span = Span::new(group.span.start(), group.span.end().max(route.span.end()));
        self.resolver.routes.push(route);
    }

    /// Takes the words of some running text, and notes the names that it gives to another pack.
    pub fn note(&mut self, text: &str) {
        let is_word = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_' | '.');
        for run in text.split(|c| !is_word(c)).filter(|run| !run.is_empty()) {
            self.take_word(run, text);
            if !run.is_ascii() {
                run.split(is_unspaced).for_each(|part| self.take_word(part, text));
            }
        }
    }

    fn take_word(&mut self, run: &str, text: &str) {
        let word = run.trim_matches(['-', '_', '.']);
        if word.is_empty() || word.len() > 128 {
            return;
        }

        let after = &text[Span::of(word, text).end()..];
        // In a sentence, `steep (quickly)` is only a remark. After a name in markup, one word may name a pack.
        let is_marked = || after.starts_with(['`', '*']) || cues::absence::NAMED_PACK.is_match(after);
        if after.trim_start_matches(['`', '*', ' ']).starts_with(['(', '（'])
            && is_marked()
            && cues::absence::ANOTHER_PACK.is_match(after)
        {
            self.resolver.foreign.push(word.into());
        }

        // "Review the diff" does not name `review`, but "Tide-Table" can only be the skill.
        if word.bytes().any(|byte| byte == b'-') {
            self.resolver.words.push(Word::new(&word.to_lowercase()));
            self.resolver.words.extend(word.rsplit_once("--").map(|(_, nested)| Word::new(nested)));
        } else {
            self.resolver.words.push(Word::new(word));
        }
    }

    /// The paths and tokens in a note, except those that it offers as examples.
    pub fn asides(&self, note: &str) -> Vec<Target> {
        if !note.contains("SKILL.md") && !note.contains("[skill:")
            || cues::absence::ILLUSTRATION.is_match(note)
        {
            return Vec::new();
        }
        targets::explicit(note).map(|mention| Target::aside(&mention, self.prose)).collect()
    }
}
