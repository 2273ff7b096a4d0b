//! A pattern for less than all text. Unicode's large classes make a table huge, and its word boundaries cannot go into
//! one at all.

use std::sync::LazyLock;

use regex_syntax::hir::{Capture, Class, ClassUnicode, Hir, HirKind, Look, Repetition};

/// A class with no more ranges than this, such as `\s`, is small enough as it is.
const FEW_RANGES: usize = 24;

static ASCII: LazyLock<ClassUnicode> = LazyLock::new(|| class("[[:ascii:]]"));
static NOT_ASCII: LazyLock<ClassUnicode> = LazyLock::new(|| class("[[:^ascii:]]"));
/// Plain text has none of these.
static NOT_PLAIN: LazyLock<ClassUnicode> = LazyLock::new(|| class(r"[\w\s--[:ascii:]]"));

/// In plain text, it finds just what the pattern does. `None` if the pattern needs no narrowing.
pub fn for_plain_text(pattern: &Hir) -> Option<Hir> {
    let with_few_ranges = |class: &ClassUnicode| {
        let (mut without, mut with) = (class.clone(), class.clone());
        without.difference(&NOT_PLAIN);
        with.union(&NOT_PLAIN);
        Hir::class(Class::Unicode(std::cmp::min_by_key(without, with, |it| it.ranges().len())))
    };

    let is_small = |class: &ClassUnicode| class.ranges().len() <= FEW_RANGES;
    let without_large = rewritten(pattern, &|class| {
        if is_small(class) { Hir::class(Class::Unicode(class.clone())) } else { Hir::fail() }
    });
    (without_large != *pattern).then(|| rewritten(pattern, &with_few_ranges))
}

/// The same for a match that is all ASCII, in such a text. It is much quicker to compile.
pub fn for_ascii(pattern: &Hir) -> Hir {
    rewritten(pattern, &ascii_part)
}

/// Text is valid UTF-8, so "any other character" need not tell a valid sequence from an invalid one. That saves most
/// of a table's states.
pub fn for_valid_text(pattern: &Hir) -> Hir {
    let mut bytes = regex_syntax::ParserBuilder::new().utf8(false).unicode(false).build();
    let any_other = bytes.parse(r"[\xc0-\xff][\x80-\xbf]*").expect("a valid pattern");

    // Such a match could end inside a character, at a place that is no word boundary.
    if pattern.properties().look_set().contains(Look::WordAsciiNegate) {
        return pattern.clone();
    }

    rewritten(pattern, &|class| {
        let mut lacking = NOT_ASCII.clone();
        lacking.difference(class);

        match lacking.ranges() {
            [] => Hir::alternation(vec![ascii_part(class), any_other.clone()]),
            _ => Hir::class(Class::Unicode(class.clone())),
        }
    })
}

fn ascii_part(class: &ClassUnicode) -> Hir {
    let mut part = class.clone();
    part.intersect(&ASCII);
    Hir::class(Class::Unicode(part))
}

/// With something else in the place of each class, and with ASCII's word boundaries.
fn rewritten(pattern: &Hir, for_class: &dyn Fn(&ClassUnicode) -> Hir) -> Hir {
    let rewritten = |part: &Hir| rewritten(part, for_class);

    match pattern.kind() {
        HirKind::Class(Class::Unicode(class)) => for_class(class),
        HirKind::Look(Look::WordUnicode) => Hir::look(Look::WordAscii),
        HirKind::Repetition(repeated) => {
            Hir::repetition(Repetition { sub: rewritten(&repeated.sub).into(), ..*repeated })
        }
        HirKind::Capture(group) => {
            Hir::capture(Capture { sub: rewritten(&group.sub).into(), name: group.name.clone(), ..*group })
        }
        HirKind::Concat(parts) => Hir::concat(parts.iter().map(rewritten).collect()),
        HirKind::Alternation(choices) => Hir::alternation(choices.iter().map(rewritten).collect()),
        HirKind::Empty | HirKind::Literal(_) | HirKind::Class(_) | HirKind::Look(_) => pattern.clone(),
    }
}

fn class(source: &str) -> ClassUnicode {
    match regex_syntax::parse(source).map(Hir::into_kind) {
        Ok(HirKind::Class(Class::Unicode(class))) => class,
        _ => unreachable!("`{source}` is a class"),
    }
}
