//! Markup that the parts share. `page.js` searches each `.item`, and shortens each list with a `data-limit`.

use maud::{Markup, html};

use analysis::settings::Severity;

/// The colour of a verdict, worst first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tone {
    Error,
    Warning,
    Info,
    Neutral,
    Good,
}

impl Tone {
    pub fn class(self) -> &'static str {
        match self {
            Tone::Error => "error",
            Tone::Warning => "warning",
            Tone::Info => "info",
            Tone::Neutral => "neutral",
            Tone::Good => "good",
        }
    }

    pub fn is_fault(self) -> bool {
        self <= Tone::Warning
    }
}

impl From<Severity> for Tone {
    fn from(severity: Severity) -> Tone {
        match severity {
            Severity::Error => Tone::Error,
            Severity::Warning => Tone::Warning,
            Severity::Info => Tone::Info,
        }
    }
}

pub fn badge(tone: Tone, text: &str) -> Markup {
    html! { span.badge.(tone.class()) { (text) } " " }
}

pub fn section(id: &str, title: &str, lead: &str, content: Markup) -> Markup {
    html! { section id=(id) { h2 { (title) } p.lead { (lead) } (content) p.unmatched { "No match here." } } }
}

/// Leaves out empty columns, and is nothing if there are no rows.
pub fn table(headings: &[&str], rows: impl IntoIterator<Item = Vec<Markup>>) -> Markup {
    let rows: Vec<Vec<Markup>> = rows.into_iter().collect();
    let is_used = |column: &usize| rows.iter().any(|row| !row[*column].0.is_empty());
    let columns: Vec<usize> = (0..headings.len()).filter(is_used).collect();
    html! {
        @if !rows.is_empty() {
            div.box.holder {
                table {
                    thead { tr { @for &column in &columns { th scope="col" { (headings[column]) } } } }
                    tbody data-limit="12" {
                        @for row in &rows { tr.item { @for &column in &columns { td { (row[column]) " " } } } }
                    }
                }
            }
        }
    }
}

/// Messages put names in backticks. If a user's own backtick leaves one open, all stay as they are.
pub fn with_code(message: &str) -> Markup {
    if message.matches('`').count() % 2 == 1 {
        return html! { (message) };
    }
    html! {
        @for (place, part) in message.split('`').enumerate() {
            @if place % 2 == 1 { code { (part) } } @else { (part) }
        }
    }
}

pub fn chips(texts: impl IntoIterator<Item = impl AsRef<str>>) -> Markup {
    html! { @for text in texts { span.chip { (text.as_ref()) } " " } }
}

/// `12,345`.
pub fn grouped(number: usize) -> String {
    if number < 1000 {
        number.to_string()
    } else {
        format!("{},{:03}", grouped(number / 1000), number % 1000)
    }
}
