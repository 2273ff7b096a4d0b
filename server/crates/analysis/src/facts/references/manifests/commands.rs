//! The scripts that a hook's command line runs.

use syntax::text::pattern;

/// Whose files a hook can be known to mean. A plugin's hook runs in a project that is not this tree.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Home {
    Plugin,
    Project,
}

pub struct Script<'a> {
    pub path: &'a str,
    pub home: Home,
    /// No interpreter stands before it.
    pub is_direct: bool,
}

pub fn scripts(line: &str) -> Vec<Script<'_>> {
    // Such a line provides for the script's absence, or holds text that is no command.
    if pattern!(r"(?-u)\|\||\[ |<<|\b(?:if|test|chmod) ").is_match(line) {
        return Vec::new();
    }
    run_from(line, Some(Home::Project))
}

/// `folder` is where the shell stands, if that is known.
fn run_from(line: &str, mut folder: Option<Home>) -> Vec<Script<'_>> {
    let token = pattern!(r#"(?s)(?:"(?:\\.|[^"\\])*"|'[^']*'|\\.|>&|[^ \t\r\n;|&"'\\])+|[;|&\n]"#);
    let tokens = Vec::from_iter(token.find_iter(line).map(|token| token.as_str()));
    let mut found = Vec::new();

    for words in tokens.split(|token| matches!(*token, ";" | "|" | "&" | "\n")) {
        if words.iter().any(|word| pattern!(r"(?:^|[(`])(?:cd|pushd)$").is_match(word)) {
            let root = pattern!(r#"(?-u)^[\\"']*\$\{?(\w+)\}?/?[\\"']*$"#);
            folder = words.get(1).and_then(|word| home_in(&root.captures(word)?[1]));
            continue;
        }

        let is_a_setting = |word: &&&str| pattern!(r"(?-u)^\w+=[\w.-]*$").is_match(word);
        let words = &words[words.iter().take_while(is_a_setting).count()..];
        let lead = words.iter().take_while(|word| leads_to_a_script(word)).count();

        match words[lead..] {
            ["-c" | "-lc", inner, ..] if lead > 0 && words[0].ends_with("sh") => {
                let unquoted = |quote: char| inner.strip_prefix(quote)?.strip_suffix(quote);
                let inner = unquoted('"').or(unquoted('\''));
                found.extend(inner.into_iter().flat_map(|inner| run_from(inner, folder)));
            }
            // What `npx` is given is a package.
            [_, ..] if lead > 0 && matches!(words[lead - 1], "npx" | "bunx" | "-y") => {}
            [word, ..] => found.extend(script(word, folder, lead == 0)),
            [] => {}
        }
    }
    found
}

/// An interpreter, or a flag that is known to take no value. After any other flag, a path may be anything.
fn leads_to_a_script(word: &str) -> bool {
    pattern!(
        r"(?x-u) ^(?:
            (?:/[\w/.-]*/)? (?:bash|sh|zsh|node|bun|deno|tsx|ts-node|python[\d.]*|ruby|perl|php|pwsh|uv|npx|bunx|env)
            | source | run | -[uBxqyA]+ | -File | -NoProfile
            | --(?:script|quiet|no-project|no-warnings|frozen|allow-[a-z]+)
        )$"
    )
    .is_match(word)
}

fn script(word: &str, folder: Option<Home>, is_direct: bool) -> Option<Script<'_>> {
    let found = pattern!(
        r#"(?x-u) ^[\\"']* (?: \$\{? (?<variable>\w+) \}? [\\"']* / )? (?<path> [\w.-]+ (?:/[\w.-]+)* ) [\\"']*$"#
    )
    .captures(word)?;

    let path = found.name("path")?.as_str();
    let home = match found.name("variable") {
        Some(variable) => home_in(variable.as_str()),
        None => folder.filter(|_| path.contains('/')),
    };
    Some(Script { path, home: home?, is_direct })
}

fn home_in(variable: &str) -> Option<Home> {
    match variable {
        "CLAUDE_PLUGIN_ROOT" | "CURSOR_PLUGIN_ROOT" | "PLUGIN_ROOT" | "extensionPath" => Some(Home::Plugin),
        "CLAUDE_PROJECT_DIR" | "GEMINI_PROJECT_DIR" => Some(Home::Project),
        _ => None,
    }
}
