//! Bytes to text and back, and offsets to lines and columns and back.
#![no_main]

use syntax::text::decode::{Encoding, decode, encode};
use syntax::text::lines::{Source, Unit, line_at, lines};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((text, encoding)) = decode(bytes) else { return };
    // Broken UTF-16 is mended, and a mark before text that is not UTF-8 is dropped.
    assert!(encoding == Encoding::Invalid || encode(&text, encoding).as_deref() == Some(bytes));

    // Each column is counted from the start of its line, so a long text would only be slow.
    let text = &text[..text.floor_char_boundary(256)];
    let source = Source::new(text.into());
    let all_lines: Vec<&str> = lines(text).collect();
    for unit in [Unit::Bytes, Unit::Utf16, Unit::Chars] {
        let (mut line, mut column) = (0, 0);
        for (offset, c) in text.char_indices().chain([(text.len(), ' ')]) {
            assert_eq!(source.position(offset, unit), (line, column));
            assert_eq!(source.position(offset + c.len_utf8() - 1, unit), (line, column));
            if c == '\n' && text[..offset].ends_with('\r') {
                assert_eq!(source.offset(line, column, unit), offset - 1);
            } else {
                assert_eq!(source.offset(line, column, unit), offset);
                assert_eq!(line_at(text, offset).slice(text), *all_lines.get(line).unwrap_or(&""));
                assert_eq!(source.offset(line, usize::MAX, unit), line_at(text, offset).end());
            }
            assert!(text.is_char_boundary(source.offset(line, column + 1, unit)));
            if c == '\n' || (c == '\r' && !text[offset..].starts_with("\r\n")) {
                (line, column) = (line + 1, 0);
            } else {
                column += match unit {
                    Unit::Bytes => c.len_utf8(),
                    Unit::Utf16 => c.len_utf16(),
                    Unit::Chars => 1,
                };
            }
        }
        assert_eq!(source.offset(line + 1, 0, unit), text.len());
    }
});
