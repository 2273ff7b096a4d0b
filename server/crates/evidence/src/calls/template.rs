//! Command templates. They are split before they are filled, so a value is always one argument or part of one.

use std::path::Path;
use std::process::Command;

use anyhow::Context;

use syntax::text::{excerpt, pattern};

pub fn command(template: &str, values: &[(&str, &str)]) -> anyhow::Result<Command> {
    let words = shell_words::split(template)
        .with_context(|| format!("cannot read the command `{}`", excerpt(template)))?;
    let fill = |slot: &regex::Captures| {
        values.iter().find(|(name, _)| **name == slot[1]).map_or(&slot[0], |(_, value)| value).to_owned()
    };
    let mut words = words.iter().map(|word| pattern!(r"\{(\w+)\}").replace_all(word, fill).into_owned());

    let mut command = Command::new(words.next().context("the command is empty")?);
    command.args(words);
    Ok(command)
}

/// With its relative paths made absolute, for a command that will start in another folder.
pub fn anchored(template: &str) -> anyhow::Result<String> {
    let words = shell_words::split(template)
        .with_context(|| format!("cannot read the command `{}`", excerpt(template)))?;
    let anchor = |word: String| match std::path::absolute(&word) {
        Ok(path) if word.contains(['/', '.']) && Path::new(&word).is_file() => {
            path.to_string_lossy().into_owned()
        }
        _ => word,
    };
    Ok(shell_words::join(words.into_iter().map(anchor)))
}
