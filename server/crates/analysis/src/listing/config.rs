//! A host's settings and records. They may hold keys, so no error quotes them.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::obstacle::Spot;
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

/// The last of the layers that has a value.
pub fn deciding<'a>(layers: &'a [Config], pointer: &str) -> Option<&'a Config> {
    layers.iter().rev().find(|layer| !layer.get(pointer).is_null())
}

pub fn last<'a>(layers: &'a [Config], pointer: &str) -> &'a Value {
    deciding(layers, pointer).map_or(&Value::Null, |layer| layer.get(pointer))
}

/// Whether a name fits a pattern in which `*` stands for any text.
pub fn fits(pattern: &str, name: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == name };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));

    let between = name.strip_prefix(start).and_then(|name| name.strip_suffix(end));
    between
        .and_then(|name| middle.split('*').try_fold(name, |name, part| Some(name.split_once(part)?.1)))
        .is_some()
}

/// A list's strings, or a lone one.
pub fn strings(value: &Value) -> impl Iterator<Item = &str> {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().filter_map(Value::as_str)
}

pub fn pairs(value: &Value) -> impl DoubleEndedIterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}
