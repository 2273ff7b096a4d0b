//! `--format markdown`, for a pull request or a job's summary. No text from the tree can mention a person, link, embed
//! an image or end its line.

use super::shown::Report;
use super::terminal;
use analysis::rules::Finding;
use analysis::settings::Severity;
use syntax::text::{counted, one_line, pattern};

/// A section longer than this is no longer read, and a comment on a pull request has a limit.
const MAX_ITEMS: usize = 25;
const MAX_ITEM_BYTES: usize = 400;

pub fn render(report: &Report, verbose: bool) -> String {
    let (skills, verdict) = (counted(report.skills, "skill"), terminal::counts(report, verbose));
    let baseline = report.baseline.map_or(String::new(), |effect| format!(" {}", effect.summary()));
    format!(
        "**skillsight** checked {skills}: {verdict}.{baseline}\n{}",
        section("Findings", findings(report, verbose))
    )
}

/// The gravest first.
pub fn findings(report: &Report, verbose: bool) -> Vec<String> {
    let mut shown =
        Vec::from_iter(report.findings.iter().filter(|it| verbose || it.severity > Severity::Info));
    shown.sort_by_key(|finding| std::cmp::Reverse(finding.severity));

    let item = |finding: &&Finding| {
        let at = report.locate(finding.file, finding.span);
        let place = code(&format!("{}:{}", at.path, at.start.0));
        format!("**{}** {place}: {} ({})", finding.severity.name(), prose(&finding.message), finding.rule.id)
    };
    shown.into_iter().map(item).collect()
}

/// Empty if there are no items.
pub fn section(title: &str, items: Vec<String>) -> String {
    let mut page = String::from_iter(items.first().map(|_| format!("\n#### {title}\n\n")));
    page.extend(items.iter().take(MAX_ITEMS).map(|item| format!("- {item}\n")));

    let more = items.len().saturating_sub(MAX_ITEMS);
    page.extend((more > 0).then(|| format!("- and {more} more\n")));
    page
}

/// In a code span nothing becomes a link, a mention or a tag.
pub fn code(text: &str) -> String {
    let line = terminal::harmless(&one_line(text)).replace('`', "'");
    let shown = &line[..line.floor_char_boundary(MAX_ITEM_BYTES)];
    format!(
        "`{}{}`",
        if shown.is_empty() { " " } else { shown },
        if shown.len() < line.len() { "…" } else { "" }
    )
}

/// A message of ours, which may quote a user's words with or without backticks.
pub fn prose(message: &str) -> String {
    // A backslash does not stop GitHub from finding a mention, an issue's number or an address.
    let special =
        pattern!(r"`([^`]+)`|[^\s`]*(?:[@#$:]\w|://|www\.|[Gg][Hh]-\d)[^\s`]*|(?<mark>[\\`*_\[\]<>!&~|$])");

    let mut end_of_code = None;
    let line = terminal::harmless(&one_line(message));
    let escaped = special.rewrite(&line, |found| {
        if let Some(mark) = found.name("mark") {
            return format!("\\{}", mark.as_str());
        }

        // The backticks of two spans must not touch.
        let whole = found.get_match();
        let gap = if end_of_code.replace(whole.end()) == Some(whole.start()) { " " } else { "" };
        format!("{gap}{}", code(found.get(1).unwrap_or(whole).as_str()))
    });
    escaped.into_owned()
}

#[cfg(test)]
mod tests {
    use super::prose;

    #[test]
    fn a_users_words_stay_text() {
        for (message, expected) in [
            ("Ask @all, or `@me`.", "Ask `@all,` or `@me`."),
            ("See #12 at https://a.example/b", "See `#12` at `https://a.example/b`"),
            ("![x](y) <img src=z>\n# Title", r"\!\[x\](y) \<img src=z\> # Title"),
            ("`a`@b `open", r"`a` `@b` \`open"),
            (r"\`a` &#64;c", r"\\`a` `&#64;c`"),
        ] {
            assert_eq!(prose(message), expected);
        }
    }
}
