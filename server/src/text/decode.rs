//! Bytes to text, remembering how the file was saved.

use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Encoding {
    #[default]
    Utf8,
    Utf8Bom,
    Utf16 {
        big_endian: bool,
        bom: bool,
    },
    /// Not valid UTF-8. Read as Windows-1252, which gives every byte a character.
    Legacy,
}

/// The text without its byte order mark, or `None` for a binary file.
pub fn decode(bytes: Vec<u8>) -> Option<(String, Encoding)> {
    let (text, encoding) = match bytes.as_slice() {
        [0xff, 0xfe, rest @ ..] => utf16(rest, false, true),
        [0xfe, 0xff, rest @ ..] => utf16(rest, true, true),
        [1..=127, 0, 1..=127, 0, ..] => utf16(&bytes, false, false),
        [0, 1..=127, 0, 1..=127, ..] => utf16(&bytes, true, false),
        [0xef, 0xbb, 0xbf, rest @ ..] => single_byte(rest.to_vec(), Encoding::Utf8Bom),
        _ => single_byte(bytes, Encoding::Utf8),
    };
    memchr::memchr(0, text.as_bytes()).is_none().then_some((text, encoding))
}

fn single_byte(bytes: Vec<u8>, if_valid: Encoding) -> (String, Encoding) {
    match String::from_utf8(bytes) {
        Ok(text) => (text, if_valid),
        Err(error) => (WINDOWS_1252.decode_without_bom_handling(error.as_bytes()).0.into(), Encoding::Legacy),
    }
}

fn utf16(bytes: &[u8], big_endian: bool, bom: bool) -> (String, Encoding) {
    let codec = if big_endian { UTF_16BE } else { UTF_16LE };
    (codec.decode_without_bom_handling(bytes).0.into(), Encoding::Utf16 { big_endian, bom })
}

/// The bytes that [`decode`] would read as this text, or `None` if the encoding lacks one of its characters.
pub fn encode(text: &str, encoding: Encoding) -> Option<Vec<u8>> {
    match encoding {
        Encoding::Utf8 => Some(text.into()),
        Encoding::Utf8Bom => Some(format!("\u{feff}{text}").into()),
        Encoding::Utf16 { big_endian, bom } => {
            let units = bom.then_some(0xfeff).into_iter().chain(text.encode_utf16());
            Some(
                units
                    .flat_map(|unit| if big_endian { unit.to_be_bytes() } else { unit.to_le_bytes() })
                    .collect(),
            )
        }
        Encoding::Legacy => {
            let (bytes, _, is_lossy) = WINDOWS_1252.encode(text);
            (!is_lossy).then(|| bytes.into())
        }
    }
}
