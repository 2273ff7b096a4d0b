//! Tells whether two calls have the same inputs, so that a saved answer may stand for the second.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs;
use std::path::Path;

use xxhash_rust::xxh3::Xxh3;

use syntax::text::pattern;

#[derive(Default)]
pub(super) struct Identity(Xxh3);

impl Identity {
    pub fn add_text(&mut self, text: impl AsRef<OsStr>) {
        self.0.update(text.as_ref().as_encoded_bytes());
        self.0.update(&[0]);
    }

    /// Its real path, its mode and its content. One too large to read, such as a program, is told by its time.
    pub fn add_file(&mut self, file: &Path) {
        self.add_text(system::root::resolve(file));
        let Ok(found) = fs::metadata(file) else { return };
        self.add_text(format!("{:?} {}", found.permissions(), found.len()));

        match system::read_bytes(file) {
            Ok(bytes) => self.0.update(&bytes),
            Err(_) => self.add_text(format!("{:?}", found.modified().ok())),
        }
    }

    /// Each agent has its own variables for these, and a saved answer from another model would mislead.
    pub fn add_choice_of_model(&mut self) {
        let chooses = |name: &OsStr| {
            pattern!("MODEL|PROVIDER|BASE_URL|ENDPOINT|BEDROCK|VERTEX|OPENCODE_CONFIG")
                .is_match(&name.to_string_lossy())
        };

        for (name, value) in BTreeMap::from_iter(std::env::vars_os().filter(|(name, _)| chooses(name))) {
            self.add_text(name);
            self.add_text(value);
        }
    }

    pub fn digest(&self) -> u128 {
        self.0.digest128()
    }
}
