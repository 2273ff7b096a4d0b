//! Bytes to text and back, remembering how the file was saved.

use std::borrow::Cow;

use encoding_rs::{UTF_8, UTF_16BE};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Encoding {
    #[default]
    Utf8,
    Utf8Bom,
    /// With a byte order mark.
    Utf16 {
        big_endian: bool,
    },
    /// Some bytes are not valid text. They are read as U+FFFD, so the text must never be written back.
    Invalid,
}

/// The text without its byte order mark, or `None` for a binary file.
pub fn decode(bytes: &[u8]) -> Option<(String, Encoding)> {
    decode_in_place(bytes).map(|(text, encoding)| (text.into_owned(), encoding))
}

/// The same with no copy of what is UTF-8 already.
pub fn decode_in_place(bytes: &[u8]) -> Option<(Cow<'_, str>, Encoding)> {
    if is_binary(bytes) {
        return None;
    }

    let (text, codec, is_lossy) = UTF_8.decode(bytes);

    let encoding = match () {
        _ if is_lossy => Encoding::Invalid,
        _ if codec != UTF_8 => Encoding::Utf16 { big_endian: codec == UTF_16BE },
        _ if text.len() < bytes.len() => Encoding::Utf8Bom,
        _ => Encoding::Utf8,
    };
    Some((text, encoding))
}

/// Whether a file that starts with these bytes holds a NUL character.
pub fn is_binary(bytes: &[u8]) -> bool {
    match bytes {
        [0xff, 0xfe, rest @ ..] | [0xfe, 0xff, rest @ ..] => rest.chunks(2).any(|unit| unit == [0, 0]),
        _ => memchr::memchr(0, bytes).is_some(),
    }
}

/// Whether some of a text was lost in reading, so that it cannot be compared with another.
pub fn is_garbled(text: &str) -> bool {
    !text.is_ascii() && text.contains(char::REPLACEMENT_CHARACTER)
}

/// The bytes that [`decode`] would read as this text; `None` where the reading lost some.
pub fn encode(text: &str, encoding: Encoding) -> Option<Vec<u8>> {
    match encoding {
        Encoding::Utf8 => Some(text.into()),
        Encoding::Utf8Bom => Some(format!("\u{feff}{text}").into()),
        Encoding::Utf16 { big_endian } => {
            let to_bytes = if big_endian { u16::to_be_bytes } else { u16::to_le_bytes };
            Some(std::iter::once(0xfeff).chain(text.encode_utf16()).flat_map(to_bytes).collect())
        }
        Encoding::Invalid => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn valid_text_goes_back_as_it_came() {
        let both_orders = [true, false].map(|big_endian| Encoding::Utf16 { big_endian });
        for encoding in [Encoding::Utf8, Encoding::Utf8Bom].into_iter().chain(both_orders) {
            let bytes = encode("marée 🌊\r\n", encoding).unwrap();
            assert_eq!(decode(&bytes), Some(("marée 🌊\r\n".into(), encoding)));
        }
    }

    #[test]
    fn invalid_text_is_read_but_cannot_be_written() {
        let (text, encoding) = decode(b"mar\xe9e").unwrap();

        assert_eq!(text, "mar\u{fffd}e");
        assert_eq!(encode(&text, encoding), None);
    }
}
