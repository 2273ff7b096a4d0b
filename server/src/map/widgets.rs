//! Markup that the parts share. `page.js` searches each `.item`, and shortens each list with a `data-limit`.

use maud::{Markup, html};

use crate::settings::Severity;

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

/// Nothing, if there are no rows.
pub fn table(headings: &[&str], rows: impl IntoIterator<Item = Vec<Markup>>) -> Markup {
    let mut rows = rows.into_iter().peekable();
    html! {
        @if rows.peek().is_some() {
            div.box.holder {
                table {
                    thead { tr { @for heading in headings { th scope="col" { (heading) } } } }
                    tbody data-limit="12" { @for row in rows { tr.item { @for cell in row { td { (cell) " " } } } } }
                }
            }
        }
    }
}

pub fn chips(texts: impl IntoIterator<Item = impl AsRef<str>>) -> Markup {
    html! { @for text in texts { span.chip { (text.as_ref()) } " " } }
}

/// `12,345`.
pub fn grouped(number: usize) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", grouped(number / 1000), number % 1000) }
}
