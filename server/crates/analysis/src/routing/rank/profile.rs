//! One skill as the ranker reads it.

use super::terms::Word;
use crate::disk::Disk;
use crate::facts::triggers::{Origin, exclusions};
use crate::index::document::Document;
use syntax::text::lines::lines;
use syntax::text::phrase::normalize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Field {
    Name,
    Triggers,
    Rows,
    Description,
    Body,
    /// The description's "not for" clauses.
    Excluded,
}

pub const FIELDS: [Field; 6] =
    [Field::Name, Field::Triggers, Field::Rows, Field::Description, Field::Body, Field::Excluded];
pub type PerField<T> = [T; FIELDS.len()];

impl Field {
    pub fn name(self) -> &'static str {
        ["name", "triggers", "rows", "description", "body", "not for"][self as usize]
    }

    /// What so many occurrences count for. A long body repeats its common words, so there each adds less.
    pub fn weigh(self, count: f32) -> f32 {
        match self {
            Field::Name => 8.0 * count,
            Field::Triggers | Field::Rows | Field::Description => 4.0 * count,
            Field::Body => count.sqrt(),
            Field::Excluded => 0.0,
        }
    }

    /// How much a field's length counts against it: BM25's `b`.
    pub fn length_penalty(self) -> f32 {
        if self == Field::Body { 0.75 } else { 0.5 }
    }

    /// Whether an agent sees this field before it has picked the skill.
    pub fn is_listed(self) -> bool {
        self < Field::Body
    }
}

#[derive(Default)]
pub struct Profile {
    pub words: PerField<Vec<Word>>,
    /// Without fillers.
    pub lengths: PerField<f32>,
}

impl Profile {
    /// Without a disk, the body is left out.
    pub fn read(document: &Document, rows: &[&str], disk: Option<&Disk>) -> Profile {
        let mut profile = Profile::default();
        let Some(skill) = document.skill() else { return profile };

        document.names().for_each(|name| profile.add(Field::Name, name));
        for trigger in skill.triggers.iter().filter(|trigger| trigger.origin != Origin::Description) {
            profile.add(Field::Triggers, &trigger.text);
        }

        rows.iter().for_each(|row| profile.add(Field::Rows, row));

        // As a list, `when_to_use` has given triggers already.
        let usage = ["when_to_use", "when-to-use"].into_iter().filter_map(|key| skill.frontmatter.text(key));
        usage.chain([skill.description()]).for_each(|text| profile.add_description(text));

        if let Some(text) =
            disk.and_then(|disk| document.text(disk)).filter(|_| document.facts.limit.is_none())
        {
            let body = text.get(skill.frontmatter.body_start..).unwrap_or_default();
            lines(body).for_each(|line| profile.add(Field::Body, line));
        }

        profile.measured()
    }

    pub fn described(name: &str, description: &str) -> Profile {
        let mut profile = Profile::default();
        profile.add(Field::Name, name);
        profile.add_description(description);
        profile.measured()
    }

    pub fn name_length(&self) -> f32 {
        self.lengths[Field::Name as usize].max(1.0)
    }

    fn add(&mut self, field: Field, text: &str) {
        let words = &mut self.words[field as usize];
        words.extend(normalize(text).split_terminator(' ').map(Word::new));
        words.push(Word::BREAK);
    }

    fn add_description(&mut self, text: &str) {
        let mut from = 0;
        for clause in exclusions(text) {
            self.add(Field::Description, &text[from..clause.start()]);
            self.add(Field::Excluded, clause.slice(text));
            from = clause.end();
        }
        self.add(Field::Description, &text[from..]);
    }

    fn measured(mut self) -> Profile {
        self.words.iter_mut().for_each(Vec::shrink_to_fit);
        self.lengths =
            self.words.each_ref().map(|words| words.iter().filter(|word| !word.is_filler()).count() as f32);
        self
    }
}
