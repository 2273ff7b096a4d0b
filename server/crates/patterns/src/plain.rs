//! A pattern for plain text, in which every letter and digit is ASCII. Unicode's large classes make a table huge, and
//! its word boundaries cannot go into one at all.

use std::sync::LazyLock;

use regex_syntax::hir::{Capture, Class, ClassUnicode, Hir, HirKind, Look, Repetition};

/// A class with no more ranges than this, such as `\s`, is small enough as it is.
const FEW_RANGES: usize = 24;

/// What plain text never holds.
static OTHER_LETTERS: LazyLock<ClassUnicode> =
    LazyLock::new(|| match regex_syntax::parse(r"[\w--[:ascii:]]").map(Hir::into_kind) {
        Ok(HirKind::Class(Class::Unicode(class))) => class,
        _ => unreachable!("it is a class"),
    });

/// In plain text, it finds just what the pattern does.
pub fn narrowed(pattern: &Hir) -> Hir {
    match pattern.kind() {
        HirKind::Class(Class::Unicode(class)) if class.ranges().len() > FEW_RANGES => {
            let (mut without, mut with) = (class.clone(), class.clone());
            without.difference(&OTHER_LETTERS);
            with.union(&OTHER_LETTERS);
            Hir::class(Class::Unicode(std::cmp::min_by_key(without, with, |it| it.ranges().len())))
        }
        HirKind::Look(Look::WordUnicode) => Hir::look(Look::WordAscii),
        HirKind::Repetition(repeated) => {
            Hir::repetition(Repetition { sub: narrowed(&repeated.sub).into(), ..*repeated })
        }
        HirKind::Capture(group) => {
            Hir::capture(Capture { sub: narrowed(&group.sub).into(), name: group.name.clone(), ..*group })
        }
        HirKind::Concat(parts) => Hir::concat(parts.iter().map(narrowed).collect()),
        HirKind::Alternation(choices) => Hir::alternation(choices.iter().map(narrowed).collect()),
        HirKind::Empty | HirKind::Literal(_) | HirKind::Class(_) | HirKind::Look(_) => pattern.clone(),
    }
}
