//! What a command line says, and how its output reports an exit status.

use super::json::Json;

/// The command of a string or an argument list, without a `bash -lc` around it.
pub fn command_line(value: Json) -> Option<String> {
    let line = if value.0.starts_with('[') {
        shell_words::join(value.items().into_iter().map(Json::string))
    } else {
        value.string().into_owned()
    };

    if matches!(line.split_whitespace().next().map(file_name)?, "bash" | "sh" | "zsh" | "dash")
        && let Ok([_, flag, script]) = shell_words::split(&line).as_deref()
        && matches!(flag.as_str(), "-c" | "-lc")
    {
        return Some(script.clone());
    }

    Some(line)
}

fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// NAME, for `…/NAME/SKILL.md`.
pub fn skill_of(path: &str) -> Option<&str> {
    let mut parts = path.rsplit(['/', '\\']);
    let (file, name) = (parts.next()?, parts.next()?);
    (file.eq_ignore_ascii_case("SKILL.md")
        && !matches!(name, "" | "." | "..")
        && !name.contains(['*', '$', '?', '{']))
    .then_some(name)
}

/// The skills that a command prints, and whether it does nothing else.
pub fn skills_read(command: &str) -> (Vec<&str>, bool) {
    let (mut skills, mut only_reads) = (Vec::new(), true);

    // What follows a here-document's marker is data.
    let script = command.split("<<").next().unwrap_or(command);
    for stage in script.split(['&', '|', ';', '\n']) {
        let mut words = stage.split_whitespace().map(|word| word.trim_matches(['"', '\'']));
        match words.next().map(file_name) {
            None | Some("cd" | "1") => {}
            Some("cat" | "sed" | "head" | "tail" | "nl" | "bat" | "less" | "Get-Content")
                if !words
                    .clone()
                    .any(|word| word.starts_with('>') || word.starts_with("-i") || word == "--in-place") =>
            {
                skills.extend(words.filter_map(skill_of))
            }
            _ => only_reads = false,
        }
    }

    (skills, only_reads && script.len() == command.len())
}

/// N, for a line that starts with the prefix and N.
pub fn code_after(line: &str, prefix: &str) -> Option<i32> {
    line.trim().strip_prefix(prefix)?.split_whitespace().next()?.trim_end_matches(')').parse().ok()
}
