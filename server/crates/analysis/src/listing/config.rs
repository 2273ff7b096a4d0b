//! A host's settings and records. They may hold keys, so no error quotes them.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::entry::Spot;
use super::skill_file::{Repeats, line_number, parse_yaml};
use crate::disk::{FileSystem, ReadError};

/// A file that is absent or broken has no values.
#[derive(Default)]
pub struct Config {
    pub file: PathBuf,
    pub values: Value,
    text: String,
}

#[derive(Debug, thiserror::Error)]
pub enum ConfigError {
    #[error(transparent)]
    Unreadable(ReadError),
    #[error("it is not valid {0} at line {1}")]
    Invalid(&'static str, usize),
}

impl Config {
    pub fn read(files: &dyn FileSystem, file: &Path, allows_comments: bool) -> Result<Config, ConfigError> {
        let text = match files.read_text(file) {
            Ok((text, _)) => text,
            Err(ReadError::Failed(ErrorKind::NotFound | ErrorKind::NotADirectory)) => {
                return Ok(Config::default());
            }
            Err(cause) => return Err(ConfigError::Unreadable(cause)),
        };

        let invalid = |format, offset| ConfigError::Invalid(format, line_number(&text, offset));
        let values = match file.extension().and_then(|extension| extension.to_str()) {
            Some("toml") => toml::from_str(&text)
                .map_err(|error| invalid("TOML", error.span().map_or(0, |span| span.start)))?,
            Some("yaml") => parse_yaml(&text, Repeats::LastWins).map_err(|offset| invalid("YAML", offset))?,
            _ if !allows_comments && !text.trim().is_empty() => {
                serde_json::from_str(&text).map_err(|error| ConfigError::Invalid("JSON", error.line()))?
            }
            _ => jsonc_parser::parse_to_serde_value(&text, &Default::default())
                .map_err(|error| invalid("JSON", error.range().start))?,
        };

        Ok(Config { file: file.into(), values, text })
    }

    /// By a JSON pointer, such as `/skills/paths`. It is null if absent.
    pub fn get(&self, pointer: &str) -> &Value {
        self.values.pointer(pointer).unwrap_or(&Value::Null)
    }

    /// The first line with this text.
    pub fn spot_of(&self, text: &str) -> Spot {
        let offset = self.text.find(&format!("\"{text}\"")).or_else(|| self.text.find(text));
        Spot { file: self.file.clone(), line: line_number(&self.text, offset.unwrap_or(0)) }
    }
}

/// The value from the last of the layers that has one.
pub fn last<'a>(layers: &'a [Config], pointer: &str) -> &'a Value {
    layers.iter().rev().map(|layer| layer.get(pointer)).find(|value| !value.is_null()).unwrap_or(&Value::Null)
}

/// A list's strings, or a lone one.
pub fn strings(value: &Value) -> impl Iterator<Item = &str> {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().filter_map(Value::as_str)
}

pub fn pairs(value: &Value) -> impl DoubleEndedIterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}
