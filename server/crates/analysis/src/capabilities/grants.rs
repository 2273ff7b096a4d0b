//! The tools that may be used without asking.

use syntax::parse::frontmatter::Frontmatter;
use syntax::text::pattern;

/// The rules under a key. Commas and spaces part them, except within brackets.
pub fn rules<'a>(head: &'a Frontmatter, key: &str) -> Vec<&'a str> {
    let lists = head.fields.iter().filter(|field| &*field.key == key).flat_map(|field| field.value.strings());
    let rules = lists.flat_map(|(list, _)| {
        // A bracket that is never closed must not hide the rules after it.
        let (mut depth, is_balanced) = (0_usize, list.matches('(').count() == list.matches(')').count());
        list.split(move |c: char| {
            depth = (depth + usize::from(c == '(')).saturating_sub(usize::from(c == ')'));
            (depth == 0 || !is_balanced) && (c == ',' || c.is_whitespace())
        })
    });

    // Frontmatter that was recovered may still have a list's own marks.
    rules.map(|rule| rule.trim_matches(['[', ']', '"', '\''])).filter(|it| !matches!(*it, "" | "-")).collect()
}

/// A subagent's `tools` only narrows what it may ask for. It is the mode that lets it do without asking.
pub fn of_subagent(head: &Frontmatter) -> Vec<String> {
    let tools = rules(head, "tools");
    let granted = match head.text("permissionMode") {
        Some("bypassPermissions") if tools.is_empty() => vec!["*"],
        Some("bypassPermissions") => tools,
        Some("acceptEdits") => {
            ["Edit", "Write"].into_iter().filter(|it| tools.is_empty() || tools.contains(it)).collect()
        }
        _ => Vec::new(),
    };

    let mode = head.text("permissionMode").unwrap_or("");
    granted.into_iter().map(|tool| format!("{tool} (permissionMode: {mode})")).collect()
}

/// However narrow its pattern is: `Bash(git *)` and `Bash(python3 x.py *)` can each run anything.
pub fn is_shell(rule: &str) -> bool {
    pattern!(r"(?i)^(?:\*|bash|powershell|monitor|shell|run_shell_command)(?:$|[\s(:])").is_match(rule)
}
