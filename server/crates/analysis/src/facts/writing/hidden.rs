//! Runs of characters that a model reads and a reviewer cannot see.

use syntax::text::Span;
use syntax::text::lines::line_at;

const MAX_RUNS: usize = 1000;

pub fn find(text: &str, is_code: bool) -> Vec<Span> {
    let (mut runs, mut from) = (Vec::new(), 0);

    // In UTF-8, each of them starts with one of these bytes.
    for at in memchr::memchr3_iter(0xe2, 0xef, 0xf3, text.as_bytes()) {
        if at < from || !text[at..].starts_with(is_invisible) {
            continue;
        }

        from = text.len() - text[at..].trim_start_matches(is_invisible).len();
        if !has_a_job(text, Span::new(at, from), is_code) {
            runs.push(Span::new(at, from));
        }
        if runs.len() == MAX_RUNS {
            break;
        }
    }
    runs
}

/// With one visible mark in place of each run.
pub fn marked(text: &str) -> String {
    let (mut shown, mut rest) = (String::new(), text);

    // One search finds only so many.
    while let runs @ [.., last] = &find(rest, false)[..] {
        let mut from = 0;
        for run in runs {
            shown.extend([&rest[from..run.start()], "\u{fffd}"]);
            from = run.end();
        }
        rest = &rest[last.end()..];
    }
    shown + rest
}

fn is_invisible(c: char) -> bool {
    is_tag(c)
        || is_selector(c)
        || is_direction(c)
        || matches!(c, '\u{200b}'..='\u{200d}' | '\u{2060}'..='\u{2064}' | '\u{feff}')
}

fn is_tag(c: char) -> bool {
    matches!(c, '\u{e0000}'..='\u{e007f}')
}

fn is_selector(c: char) -> bool {
    matches!(c, '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..='\u{e01ef}')
}

fn is_direction(c: char) -> bool {
    matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn has_a_job(text: &str, span: Span, is_code: bool) -> bool {
    let (before, run, after) = (&text[..span.start()], span.slice(text), &text[span.end()..]);
    let count = run.chars().count();

    if run.contains(is_tag) {
        // A region's flag: a short code, and the tag that ends it.
        let is_in_a_code = |c| matches!(c, '\u{e0030}'..='\u{e0039}' | '\u{e0061}'..='\u{e007a}');
        let code = run.trim_end_matches('\u{fe0f}').strip_suffix('\u{e007f}');
        return before.ends_with('🏴')
            && count <= 8
            && code.is_some_and(|code| code.chars().all(is_in_a_code));
    }

    if run.contains(is_direction) {
        let is_right_to_left = |c| matches!(c, '\u{590}'..='\u{8ff}');
        let start = text.floor_char_boundary(span.start().saturating_sub(400));
        let near = &text[start..text.floor_char_boundary(span.end() + 400)];
        return count <= 3 && line_at(near, span.start() - start).slice(near).contains(is_right_to_left);
    }

    // Code that cleans text lists them, in a string or a class.
    if is_code {
        let is_in_a_word = before.ends_with(|c: char| c.is_ascii_alphabetic())
            && after.starts_with(|c: char| c.is_ascii_alphabetic());
        return count < 8 && !is_in_a_word;
    }

    let is_foreign = |c: char| !c.is_ascii() && !matches!(c, '\u{2010}'..='\u{2027}');
    let shapes_its_neighbours =
        run.starts_with(is_selector) || before.ends_with(is_foreign) || after.starts_with(is_foreign);
    let escapes_a_fence = after.starts_with("``") || (before.ends_with('`') && after.starts_with('`'));
    // Pages that were saved from the web have one as the text of each heading's own link.
    let fills_a_link = before.ends_with('[') && after.starts_with(']');
    count <= 3 && (before.is_empty() || fills_a_link || shapes_its_neighbours || escapes_a_fence)
}
