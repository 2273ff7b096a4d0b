//! A pattern's own small alphabet. All the characters that it treats alike are one *symbol*, so a table has a column
//! for "any other letter", and not states for every way to encode one.

use std::sync::LazyLock;

use regex_syntax::hir::{
    Capture, Class, ClassBytes, ClassBytesRange, ClassUnicode, ClassUnicodeRange, Hir, HirKind, Look,
    Repetition,
};
use regex_syntax::is_word_byte;

static WORD: LazyLock<ClassUnicode> = LazyLock::new(|| class(r"\w"));
static ASCII_WORD: LazyLock<ClassUnicode> = LazyLock::new(|| class("[[:word:]]"));

pub struct Alphabet {
    /// The characters of each symbol.
    symbols: Vec<ClassUnicode>,
    /// The byte that stands for each symbol in [`Alphabet::spell`]. That of a letter is an ASCII letter or digit, so
    /// that the boundaries of words stay where they were.
    pub bytes: Vec<u8>,
}

impl Alphabet {
    pub fn of(pattern: &Hir) -> Result<Alphabet, &'static str> {
        let looks = pattern.properties().look_set();
        let word = match (looks.contains_word_unicode(), looks.contains_word_ascii()) {
            (true, true) => return Err("a pattern may have only one kind of word boundary"),
            (true, false) => Some(&*WORD),
            (false, true) => Some(&*ASCII_WORD),
            (false, false) => None,
        };

        let mut classes = Vec::from_iter([only('\n'), only('\r')].into_iter().chain(word.cloned()));
        gather_classes(pattern, &mut classes);
        let symbols = classes.iter().fold(vec![class("(?s).")], split);

        let mut free = Vec::from_iter((0..=u8::MAX).filter(|byte| !b"\n\r".contains(byte)));
        let mut byte_for = |symbol: &ClassUnicode| match first(symbol) {
            ending @ ('\n' | '\r') => Some(ending as u8),
            other => {
                let fits = |&byte: &u8| word.is_none_or(|word| has(word, other) == is_word_byte(byte));
                free.iter().position(fits).map(|at| free.remove(at))
            }
        };

        let bytes = symbols.iter().map(&mut byte_for).collect::<Option<_>>();
        Ok(Alphabet {
            bytes: bytes.ok_or("it tells too many letters apart; make two patterns of it")?,
            symbols,
        })
    }

    /// The same pattern, for a text in which each character is its symbol's byte.
    pub fn spell(&self, pattern: &Hir) -> Hir {
        let inner = |part: &Hir| Box::new(self.spell(part));
        let each = |parts: &[Hir]| parts.iter().map(|part| self.spell(part)).collect();

        match pattern.kind() {
            HirKind::Literal(_) | HirKind::Class(_) => {
                Hir::concat(classes_of(pattern).iter().map(|class| self.any_of(class)).collect())
            }
            HirKind::Look(Look::WordUnicode) => Hir::look(Look::WordAscii),
            HirKind::Look(Look::WordUnicodeNegate) => Hir::look(Look::WordAsciiNegate),
            HirKind::Look(_) | HirKind::Empty => pattern.clone(),
            // The library prints `(?:a+)?` as the lazy `a+?`. It keeps the brackets round a choice.
            HirKind::Repetition(it) if matches!(it.sub.kind(), HirKind::Repetition(_)) => {
                let choice = Hir::alternation(vec![self.spell(&it.sub), Hir::fail()]);
                Hir::repetition(Repetition { sub: choice.into(), ..*it })
            }
            HirKind::Repetition(it) => Hir::repetition(Repetition { sub: inner(&it.sub), ..*it }),
            HirKind::Capture(it) => {
                Hir::capture(Capture { sub: inner(&it.sub), name: it.name.clone(), ..*it })
            }
            HirKind::Concat(parts) => Hir::concat(each(parts)),
            HirKind::Alternation(choices) => Hir::alternation(each(choices)),
        }
    }

    /// The first character of each run that has one symbol, with that symbol, in order.
    pub fn runs(&self) -> Vec<(char, u8)> {
        let symbols = self.symbols.iter().zip(0..=u8::MAX);
        let runs = symbols.flat_map(|(class, symbol)| class.iter().map(move |run| (run.start(), symbol)));

        let mut runs = Vec::from_iter(runs);
        runs.sort_unstable();
        runs
    }

    fn any_of(&self, class: &ClassUnicode) -> Hir {
        let within = self.symbols.iter().zip(&self.bytes).filter(|(symbol, _)| has(class, first(symbol)));
        Hir::class(Class::Bytes(ClassBytes::new(within.map(|(_, &byte)| ClassBytesRange::new(byte, byte)))))
    }
}

fn gather_classes(pattern: &Hir, found: &mut Vec<ClassUnicode>) {
    for class in classes_of(pattern) {
        if !found.contains(&class) {
            found.push(class);
        }
    }
    pattern.kind().subs().iter().for_each(|part| gather_classes(part, found));
}

/// One for each character that a literal or a class takes.
fn classes_of(pattern: &Hir) -> Vec<ClassUnicode> {
    match pattern.kind() {
        HirKind::Literal(literal) => String::from_utf8_lossy(&literal.0).chars().map(only).collect(),
        HirKind::Class(Class::Unicode(class)) => vec![class.clone()],
        HirKind::Class(Class::Bytes(class)) => {
            vec![class.to_unicode_class().expect("the parser allows only ASCII")]
        }
        _ => Vec::new(),
    }
}

/// Parts each symbol into what is in a class and what is not.
fn split(symbols: Vec<ClassUnicode>, class: &ClassUnicode) -> Vec<ClassUnicode> {
    let halves = symbols.into_iter().flat_map(|mut outside| {
        let mut inside = outside.clone();
        inside.intersect(class);
        outside.difference(class);
        [inside, outside]
    });
    halves.filter(|half| !half.ranges().is_empty()).collect()
}

fn has(class: &ClassUnicode, character: char) -> bool {
    let ranges = class.ranges();
    ranges.get(ranges.partition_point(|it| it.end() < character)).is_some_and(|it| it.start() <= character)
}

fn first(class: &ClassUnicode) -> char {
    class.ranges()[0].start()
}

fn only(character: char) -> ClassUnicode {
    ClassUnicode::new([ClassUnicodeRange::new(character, character)])
}

fn class(source: &str) -> ClassUnicode {
    classes_of(&regex_syntax::parse(source).expect("a valid class")).remove(0)
}
