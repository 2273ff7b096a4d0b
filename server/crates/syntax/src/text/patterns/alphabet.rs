//! Gives each character its symbol: one number for all the characters that a pattern treats alike.

/// Only the `patterns` crate makes one.
pub struct Alphabet {
    ascii: &'static [u8; 128],
    /// In order, the first character of each run that has one symbol. The symbol is in its lowest byte.
    others: &'static [[u8; 4]],
    /// What stands for each symbol in a pattern that is spelled in them.
    bytes: &'static [u8],
}

impl Alphabet {
    pub const fn new(ascii: &'static [u8; 128], others: &'static [u8], bytes: &'static [u8]) -> Alphabet {
        Alphabet { ascii, others: others.as_chunks().0, bytes }
    }

    /// The text's edge, which is `None`, has a symbol too.
    #[inline]
    pub(super) fn symbol(&self, character: Option<char>) -> usize {
        let Some(character) = character else { return self.bytes.len() };

        u8::try_from(character).ok().and_then(|byte| self.ascii_symbol(byte)).unwrap_or_else(|| {
            let after = self.others.partition_point(|&run| u32::from_le_bytes(run) >> 8 <= character.into());
            self.others[after - 1][0].into()
        })
    }

    #[inline(always)]
    pub(super) fn ascii_symbol(&self, byte: u8) -> Option<usize> {
        self.ascii.get(usize::from(byte)).map(|&symbol| symbol.into())
    }

    /// One byte for each character.
    pub(super) fn spell(&self, text: &str) -> Vec<u8> {
        text.chars().map(|character| self.bytes[self.symbol(Some(character))]).collect()
    }
}
