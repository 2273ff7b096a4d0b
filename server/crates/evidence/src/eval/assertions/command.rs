//! Has a case's own command judge the answer.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, bail};

use crate::calls::Failure;
use syntax::text::excerpt;
use syntax::text::secrets::without_passwords;
use system::process::{self, End, Terms};

const COMMAND_LIMIT: Duration = Duration::from_secs(300);
const SLOTS: [&str; 4] = ["{output_path}", "{expected}", "{task_id}", "{skill_path}"];

pub(super) fn accepts(
    script: &str,
    folder: &Path,
    [output, expected, id, skill]: [&str; 4],
) -> anyhow::Result<bool> {
    let scratch = tempfile::tempdir()?;
    let [output_path, skill_path] = ["output.txt", "SKILL.md"].map(|name| scratch.path().join(name));
    std::fs::write(&output_path, output)?;
    std::fs::write(&skill_path, skill)?;

    let mut command = Command::new("sh");
    command.args(["-c", &with_parameters(script), "scorer"]).arg(output_path).args([expected, id]);
    command.arg(skill_path).current_dir(folder);

    let finished = process::run(command, &Terms::within(COMMAND_LIMIT)).context("cannot start its scorer")?;
    match finished.end {
        // Past 1 with a complaint, the scorer itself is at fault. From 126 up, it could not run or was killed.
        End::Exited(status)
            if status.code().is_some_and(|code| code < if finished.stderr.is_empty() { 126 } else { 2 }) =>
        {
            Ok(status.success())
        }
        End::Exited(status) => {
            bail!("its scorer failed ({status}): {}", excerpt(&without_passwords(&finished.stderr)))
        }
        End::Interrupted => Err(Failure::Interrupted.into()),
        End::TimedOut | End::Flooded => bail!("its scorer ran too long or printed too much"),
    }
}

/// Each slot becomes a positional parameter, quoted to suit its place, so that the shell never parses a value.
fn with_parameters(script: &str) -> String {
    let (mut result, mut rest, mut quote, mut is_escaped) = (String::new(), script, None, false);
    while let Some(next) = rest.chars().next() {
        if let Some(index) = SLOTS.iter().position(|slot| !is_escaped && rest.starts_with(slot)) {
            let parameter = format!("${{{}}}", index + 1);
            result += &match quote {
                None => format!("\"{parameter}\""),
                Some('"') => parameter,
                Some(_) => format!("'\"{parameter}\"'"),
            };

            rest = &rest[SLOTS[index].len()..];
            continue;
        }

        if !is_escaped && matches!(next, '"' | '\'') && quote.is_none_or(|open| open == next) {
            quote = quote.xor(Some(next));
        }

        is_escaped = !is_escaped && next == '\\' && quote != Some('\'');
        result.push(next);
        rest = &rest[next.len_utf8()..];
    }

    result
}
