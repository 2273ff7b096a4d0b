//! The form in which triggers and lanes are compared.

use caseless::Caseless;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Case-folded NFKC words joined by single spaces. In scripts written without spaces each character is
/// a word, so that whole-word matching needs no second path for them.
pub fn normalize(text: &str) -> String {
    if text.is_ascii() && memchr::memchr3(b'+', b'#', b'\'', text.as_bytes()).is_none() {
        return join_plain_words(text);
    }

    join_words(text.len(), folded(text).chars())
}

/// The Unicode algorithms are slow, and most characters need only their case changed. So they get just the runs of
/// other characters, each with the one before it, to which an accent may belong.
fn folded(text: &str) -> String {
    let (mut folded, mut rest) = (String::with_capacity(text.len()), text);

    while let Some(odd) = rest.find(|c| !is_settled(c)) {
        let start = rest.floor_char_boundary(odd.saturating_sub(1));
        let end = rest[odd..].find(is_settled).map_or(rest.len(), |length| odd + length);

        folded.extend(rest[..start].chars().map(lower_case));
        folded.extend(folded_in_full(&rest[start..end]));
        rest = &rest[end..];
    }

    folded.extend(rest.chars().map(lower_case));
    folded
}

/// NFKC would turn an acute accent typed as an apostrophe into a space and a mark.
fn folded_in_full(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|&c| c != '´').nfkc().default_case_fold().nfkc()
}

/// It joins nothing before it, and by itself it folds to its lower case.
fn is_settled(c: char) -> bool {
    c.is_ascii() || is_usual_letter(c)
}

/// Most letters of Europe, kana, Han and Hangul. Unicode's tables take far longer to ask.
fn is_usual_letter(c: char) -> bool {
    matches!(c, 'À'..='Ö' | 'Ø'..='Þ' | 'à'..='ö' | 'ø'..='į' | 'Ĵ'..='ľ' | 'Ł'..='ň' | 'Ŋ'..='ž' | 'Ѐ'..='џ'
        | 'ぁ'..='ゖ' | 'ァ'..='ヺ' | '一'..='\u{9fff}' | '가'..='힣')
}

fn lower_case(c: char) -> char {
    if c.is_ascii() || is_unspaced(c) { c.to_ascii_lowercase() } else { c.to_lowercase().next().unwrap_or(c) }
}

/// For ASCII in which only letters and digits belong to words.
fn join_plain_words(text: &str) -> String {
    let mut bytes = text.as_bytes().to_vec();
    bytes
        .iter_mut()
        .for_each(|byte| *byte = if byte.is_ascii_alphanumeric() { byte.to_ascii_lowercase() } else { b' ' });

    let (mut length, mut is_in_word) = (0, false);
    for at in 0..bytes.len() {
        bytes[length] = bytes[at];
        let was_in_word = std::mem::replace(&mut is_in_word, bytes[at] != b' ');
        length += usize::from(was_in_word | is_in_word);
    }

    bytes.truncate(bytes[..length].trim_ascii_end().len());
    String::from_utf8(bytes).unwrap_or_default()
}

fn join_words(capacity: usize, chars: impl Iterator<Item = char>) -> String {
    let mut joined = String::with_capacity(capacity);
    let mut in_word = false;
    let mut chars = chars.peekable();

    while let Some(c) = chars.next() {
        // Most characters go on with a word.
        if in_word && c.is_ascii_lowercase() {
            joined.push(c);
            continue;
        }

        let is_suffix =
            matches!(c, '+' | '#') && in_word && !chars.peek().is_some_and(|next| next.is_alphabetic());
        if is_usual_letter(c) || c.is_alphanumeric() || is_suffix || (!c.is_ascii() && is_mark(c)) {
            let alone = is_unspaced(c);
            if (alone || !in_word) && !joined.is_empty() {
                joined.push(' ');
            }
            joined.push(c);
            in_word = !alone;
        } else if !matches!(c, '\'' | '’') {
            in_word = false;
        }
    }

    joined
}

fn is_mark(c: char) -> bool {
    is_combining_mark(c) && !('\u{fe00}'..='\u{fe0f}').contains(&c)
}

/// Thai, Lao, Myanmar, Khmer, kana and Han; and Hangul, whose particles join the word before them.
#[inline]
pub fn is_unspaced(c: char) -> bool {
    c >= '\u{e00}'
        && matches!(c as u32, 0xe00..=0xeff | 0x1000..=0x109f | 0x1780..=0x17ff | 0x3005..=0x3007
            | 0x3040..=0x30ff | 0x3400..=0x9fff | 0xac00..=0xd7a3 | 0xf900..=0xfaff | 0x20000..=0x323af)
}

/// The insides of each "…", “…”, 「…」 and «…». Single quotes count where they cannot be apostrophes.
pub fn quoted(text: &str) -> Vec<&str> {
    let mut found = Vec::new();
    let mut unclosed = Vec::new();
    let mut from = 0;

    let is_ascii = text.is_ascii();
    let next_opening = |rest: &str| match is_ascii {
        true => memchr::memchr2(b'"', b'\'', rest.as_bytes()).map(|at| (at, char::from(rest.as_bytes()[at]))),
        false => rest.char_indices().find(|(_, c)| closer(*c).is_some()),
    };

    while let Some((at, open)) = next_opening(&text[from..]) {
        let (at, start) = (from + at, from + at + open.len_utf8());
        from = start;
        let single = matches!(open, '\'' | '‘');
        let before = text[..at].chars().next_back();
        if unclosed.contains(&open) || (single && before.is_some_and(|c| c.is_alphanumeric() || c == '`')) {
            continue;
        }

        let close = closer(open).unwrap_or(open);
        let end = text[start..].match_indices(close).map(|(end, _)| start + end).find(|&end| {
            let is_apostrophe = single && text[end + close.len_utf8()..].starts_with(char::is_alphanumeric);
            !is_apostrophe && !text[..end].ends_with('\\')
        });

        match end {
            Some(end) => {
                found.push(&text[start..end]);
                from = end + close.len_utf8();
            }
            None => unclosed.push(open),
        }
    }

    found
}

pub fn closer(open: char) -> Option<char> {
    match open {
        '"' | '\'' => Some(open),
        '“' => Some('”'),
        '‘' => Some('’'),
        '「' => Some('」'),
        '『' => Some('』'),
        '«' => Some('»'),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_phrase_agree() {
        assert_eq!(normalize("Sea  state?"), normalize("ＳＥＡ-state"));
        assert_eq!(normalize("STRASSE"), normalize("Straße"));
        assert_eq!(normalize("mare\u{301}e"), normalize("MARÉE"));
        assert_eq!(normalize("what’s up"), normalize("whats up"));
        assert_ne!(normalize("c++"), normalize("c#"));
    }

    #[test]
    fn ascii_is_joined_as_any_other_text_is() {
        for sign in '\0'..='\x7f' {
            let text = format!("{sign} Ab{sign}c{sign}{sign}7 {sign}");
            assert_eq!(normalize(&text) + " ω", normalize(&format!("{text} ω")), "{sign:?}");
        }
    }

    #[test]
    fn a_usual_letter_is_folded_as_any_other_is() {
        for letter in ('\0'..=char::MAX).filter(|&c| is_usual_letter(c)) {
            assert!(letter.is_alphanumeric(), "{letter}");

            // Beside accents, a voicing mark, the parts of a Hangul syllable and a letter that folds to two.
            for odd in ["", "\u{301}", "´\u{323}\u{30c}", "\u{3099}", "\u{1100}", "\u{11a8}", "ß"] {
                let text = format!("{odd}{letter}{odd}A{letter}{odd}");
                assert_eq!(folded(&text), String::from_iter(folded_in_full(&text)), "{text}");
            }
        }
    }

    #[test]
    fn each_character_of_an_unspaced_script_is_a_word() {
        assert_eq!(normalize("今日のagenda"), "今 日 の agenda");
    }

    #[test]
    fn apostrophes_are_not_quotes() {
        assert_eq!(quoted(r#"the user's "a b", 'what's up' or 「茶」"#), ["a b", "what's up", "茶"]);
    }
}
