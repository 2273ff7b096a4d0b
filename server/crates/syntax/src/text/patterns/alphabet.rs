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

    #[inline(always)]
    pub(super) fn symbol(&self, character: char) -> usize {
        self.ascii.get(character as usize).copied().unwrap_or_else(|| self.other_symbol(character)).into()
    }

    /// The same for what lies beside a match. The text's edge has a symbol too.
    pub(super) fn symbol_beside(&self, character: Option<char>) -> usize {
        character.map_or(self.bytes.len(), |character| self.symbol(character))
    }

    /// One byte for each character.
    pub(super) fn spell(&self, text: &str) -> Vec<u8> {
        text.chars().map(|character| self.bytes[self.symbol(character)]).collect()
    }

    #[inline(never)]
    fn other_symbol(&self, character: char) -> u8 {
        let after = self.others.partition_point(|&run| u32::from_le_bytes(run) >> 8 <= character.into());
        self.others[after - 1][0]
    }
}
