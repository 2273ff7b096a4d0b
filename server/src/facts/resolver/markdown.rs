//! Reads a Markdown resolver: its tables, then its blocks and sections, then what is left as lists and prose.

use super::targets::{self, marks_another_pack};
use super::{Dialect, Group, Resolver, Role, Route, Target, lists, sections, tables};
use crate::parse::markdown::Markdown;
use crate::parse::table;
use crate::text::lines::lines;
use crate::text::phrase::is_unspaced;
use crate::text::{Span, pattern};

/// `prose` is the file's text with its code blocks and comments blanked.
pub fn read(role: Role, prose: &str, body: &Markdown) -> Resolver {
    let mut reader =
        Reader { prose, body, resolver: Resolver { role, ..Resolver::default() }, taken: Vec::new() };
    for table in table::tables(prose) {
        tables::read(&mut reader, &table);
    }
    sections::read_available_skills(&mut reader);
    sections::read_headings(&mut reader);
    let mut taken = std::mem::take(&mut reader.taken);
    taken.sort_unstable();
    let mut from = 0;
    for span in taken.into_iter().chain([Span::at(prose.len())]) {
        lists::read(&mut reader, lines(&prose[from..span.start().max(from)]));
        from = from.max(span.end());
    }
    let mut resolver = reader.resolver;
    for names in [&mut resolver.words, &mut resolver.foreign] {
        names.sort_unstable();
        names.dedup();
    }
    resolver
}

pub(super) struct Reader<'a> {
    pub prose: &'a str,
    pub body: &'a Markdown,
    pub resolver: Resolver,
    /// The text that some dialect has claimed.
    pub taken: Vec<Span>,
}

impl Reader<'_> {
    pub fn span(&self, part: &str) -> Span {
        Span::of(part, self.prose)
    }

    pub fn open_group(&mut self, dialect: Dialect, span: Span, shape: &str, declares_routing: bool) -> usize {
        let titles = || self.body.headings_over(span.start()).map(|heading| heading.title.slice(self.prose));
        let always_on = titles().any(|title| pattern!(r"(?i)\balways[-‑ ]on\b").is_match(title));
        let heading = titles().next().unwrap_or("").into();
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

    /// Whether a heading says that what follows is not, or not yet, in this tree.
    pub fn is_exempt_section(&self, offset: usize) -> bool {
        let cue = pattern!(
            r"(?i)\b(?:planned|roadmap|future|deprecated|retired|removed|archived|legacy|examples?|built-?in|third[- ]party|(?:external|global|optional|plugin|upstream) (?:\w+ )?(?:skills|commands|packs?))\b|^\W*(?:external|global|optional)\W*$|\(from\b"
        );
        let mut sections = self.body.headings_over(offset).filter(|heading| heading.level > 1);
        sections.any(|heading| cue.is_match(heading.title.slice(self.prose)))
    }

    pub fn push(&mut self, route: Route) {
        let group = &mut self.resolver.groups[route.group];
        group.span = Span::new(group.span.start(), group.span.end().max(route.span.end()));
        self.resolver.routes.push(route);
    }

    /// Takes the words of some running text, and notes the names that it gives to another pack.
    pub fn note(&mut self, text: &str) {
        let is_word = |c: char| c.is_alphanumeric() || "-_.".contains(c);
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
        if after.trim_start_matches(['`', '*', ' ']).starts_with(['(', '（']) && marks_another_pack(after) {
            self.resolver.foreign.push(word.into());
        }
        // "Review the diff" does not name `review`, but "Tide-Table" can only be the skill.
        self.resolver.words.push(if word.contains('-') { word.to_lowercase().into() } else { word.into() });
        self.resolver.words.extend(word.rsplit_once("--").map(|(_, nested)| nested.into()));
    }

    /// The paths and tokens in a note, except those that it offers as examples.
    pub fn asides(&self, note: &str) -> Vec<Target> {
        if !note.contains("SKILL.md") && !note.contains("[skill:") || is_illustration(note) {
            return Vec::new();
        }
        targets::explicit(note).map(|mention| Target::aside(&mention, self.prose)).collect()
    }
}

fn is_illustration(text: &str) -> bool {
    pattern!(r"(?i)\b(?:e\.g|examples?|such as|create|creates|add|adding|renamed|formerly|replaces|was|moved|instead of)\b").is_match(text)
}
