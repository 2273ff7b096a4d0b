//! Command templates. They are split before they are filled, so a value is always one argument or part of one.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Context;

use syntax::text::{Captures, excerpt, pattern};
use system::process;

pub fn command(template: &str, values: &[(&str, &str)]) -> anyhow::Result<Command> {
    let words = split(template)?;
    let fill = |slot: &Captures| {
        values.iter().find(|(name, _)| **name == slot[1]).map_or(&slot[0], |(_, value)| value).to_owned()
    };
    let mut words = words.iter().map(|word| pattern!(r"\{(\w+)\}").rewrite(word, fill).into_owned());

    let mut command = process::command(&words.next().context("the command is empty")?);
    command.args(words);
    Ok(command)
}

/// The program, and each other file that the command names.
pub(super) fn files(template: &str) -> anyhow::Result<Vec<PathBuf>> {
    let words = split(template)?;
    let program = words.first().and_then(|program| process::find(program));
    Ok(words
        .into_iter()
        .map(PathBuf::from)
        .filter(|word| word.is_absolute() && word.is_file())
        .chain(program)
        .collect())
}

/// With its relative paths made absolute, for a command that will start in another folder.
pub fn anchored(template: &str) -> anyhow::Result<String> {
    let words = split(template)?;
    let anchor = |word: String| match std::path::absolute(&word) {
        Ok(path) if word.contains(['/', '.']) && Path::new(&word).is_file() => {
            path.to_string_lossy().into_owned()
        }
        _ => word,
    };
    Ok(shell_words::join(words.into_iter().map(anchor)))
}

/// As a shell would, except that on Windows a backslash parts folders and escapes nothing.
fn split(template: &str) -> anyhow::Result<Vec<String>> {
    // No argument can hold a NUL, so it can stand in for the backslash.
    let shielded = if cfg!(windows) { template.replace('\\', "\0") } else { template.to_owned() };

    let words = shell_words::split(&shielded)
        .with_context(|| format!("cannot read the command `{}`", excerpt(template)))?;
    Ok(words.iter().map(|word| word.replace('\0', "\\")).collect())
}
