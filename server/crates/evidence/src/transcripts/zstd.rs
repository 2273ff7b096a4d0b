//! Reads Zstandard streams. Agents append a frame for each batch of records.

use std::io::{self, BufRead, ErrorKind, Read};

use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

/// All frames as one stream. One that is cut off gives what it has, and then `UnexpectedEof`.
pub struct Frames<R> {
    input: R,
    frame: FrameDecoder,
    is_cut_off: bool,
}

impl<R: BufRead> Frames<R> {
    pub fn new(input: R) -> Frames<R> {
        Frames { input, frame: FrameDecoder::new(), is_cut_off: false }
    }

    fn advance(&mut self) -> io::Result<()> {
        let step = match self.frame.is_finished() {
            true => self.frame.reset(&mut self.input),
            false => {
                self.frame.decode_blocks(&mut self.input, BlockDecodingStrategy::UptoBlocks(1)).map(drop)
            }
        };

        match step {
            Ok(()) => Ok(()),
            Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame {
                length, ..
            })) => io::copy(&mut self.input.by_ref().take(length.into()), &mut io::sink()).map(drop),
            Err(_) if self.input.fill_buf()?.is_empty() => self.close_early(),
            Err(_) => Err(io::Error::new(ErrorKind::InvalidData, "its compressed data is damaged")),
        }
    }

    /// The decoder holds its latest output back until it has seen a last block, so it is given an empty one.
    fn close_early(&mut self) -> io::Result<()> {
        const LAST_BLOCK_AND_CHECKSUM: &[u8] = &[1, 0, 0, 0, 0, 0, 0];

        self.is_cut_off = true;
        _ = self.frame.decode_blocks(LAST_BLOCK_AND_CHECKSUM, BlockDecodingStrategy::All);
        Ok(())
    }
}

impl<R: BufRead> Read for Frames<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.frame.can_collect() == 0 {
            if self.is_cut_off {
                return Err(ErrorKind::UnexpectedEof.into());
            }
            if self.frame.is_finished() && self.input.fill_buf()?.is_empty() {
                return Ok(0);
            }
            self.advance()?;
        }
        self.frame.read(buffer)
    }
}

#[cfg(test)]
pub(super) mod tests {
    use ruzstd::encoding::{CompressionLevel, compress_to_vec};

    use super::*;

    pub fn packed(text: &str) -> Vec<u8> {
        compress_to_vec(text.as_bytes(), CompressionLevel::Fastest)
    }

    #[test]
    fn every_frame_is_read() {
        let skippable = b"\x50\x2a\x4d\x18\x02\0\0\0ab".to_vec();
        let stream = [packed("ebb\n"), skippable, packed("flood\n")].concat();

        assert_eq!(io::read_to_string(Frames::new(&stream[..])).unwrap(), "ebb\nflood\n");
    }

    #[test]
    fn a_stream_that_is_cut_off_gives_its_whole_blocks_and_says_so() {
        let text: String = (0..40_000).map(|number| format!("{number}\n")).collect();
        let (stream, mut read) = (packed(&text), Vec::new());

        let error = Frames::new(&stream[..stream.len() - 50]).read_to_end(&mut read).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::UnexpectedEof);
        assert!(read.len() > 100_000 && text.as_bytes().starts_with(&read));
    }
}
