//! Reading one file, whatever it turns out to be.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use crate::text::decode::{Encoding, decode};

pub const MAX_FILE_BYTES: usize = 8 << 20;
pub const TOO_LARGE: &str = "it is larger than 8 MiB";

/// The error completes "cannot be checked: …".
pub fn read_text(file: &Path) -> Result<(String, Encoding), String> {
    as_text(read_bytes(file)?)
}

pub fn read_bytes(file: &Path) -> Result<Vec<u8>, String> {
    // Merely opening a device can set it going.
    require_regular(fs::metadata(file))?;
    read_listed_bytes(file)
}

/// [`read_text`] for what a listing has just shown to be a regular file.
pub fn read_listed_text(file: &Path) -> Result<(String, Encoding), String> {
    as_text(read_listed_bytes(file)?)
}

fn read_listed_bytes(file: &Path) -> Result<Vec<u8>, String> {
    let mut options = File::options();
    // If it has become a FIFO since, opening it would wait for ever.
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(&mut options, rustix::fs::OFlags::NONBLOCK.bits() as i32);
    let opened = options.read(true).open(file).map_err(unreadable)?;
    let length = require_regular(opened.metadata())?.len();
    let mut bytes = vec![0; (length as usize).min(MAX_FILE_BYTES) + 1];
    let mut capped = opened.take(MAX_FILE_BYTES as u64 + 1);
    // Asking for one byte too many shows the end without a second call.
    let count = capped.read(&mut bytes).map_err(unreadable)?;
    bytes.truncate(count);
    if count as u64 != length {
        capped.read_to_end(&mut bytes).map_err(unreadable)?;
    }
    if bytes.len() > MAX_FILE_BYTES { Err(TOO_LARGE.into()) } else { Ok(bytes) }
}

fn as_text(bytes: Vec<u8>) -> Result<(String, Encoding), String> {
    decode(bytes).ok_or_else(|| "it is not text".to_owned())
}

fn require_regular(found: std::io::Result<fs::Metadata>) -> Result<fs::Metadata, String> {
    Some(found.map_err(unreadable)?)
        .filter(fs::Metadata::is_file)
        .ok_or_else(|| "it is not a regular file".into())
}

fn unreadable(error: std::io::Error) -> String {
    format!("it cannot be read ({})", error.kind())
}

#[cfg(all(test, unix))]
mod tests {
    #[test]
    fn a_listed_file_that_has_become_a_fifo_is_not_waited_for() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("SKILL.md");
        assert!(std::process::Command::new("mkfifo").arg(&file).status().unwrap().success());
        assert_eq!(super::read_listed_text(&file).unwrap_err(), "it is not a regular file");
    }
}
