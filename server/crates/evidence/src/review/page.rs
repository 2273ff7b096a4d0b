//! A review as text.

use super::DIMENSIONS;
use super::receipt::Receipt;
use super::scores::{Dimension, Verdict, gist};
use syntax::text::{one_line, pattern};

/// Failed cycles after which the gaps are better written down than chased.
const CYCLES: u32 = 3;

pub fn render(receipt: &Receipt, earlier: &[&Receipt]) -> String {
    let mut page = format!("{}, cycle {}\n", receipt.slug, receipt.cycle);
    for slot in &receipt.slots {
        let error = slot.error.as_deref().map(|error| format!(": {}", one_line(error)));
        page += &format!("  {} {}{}\n", slot.id, slot.model, error.unwrap_or_default());
    }

    if receipt.aggregate.verdict != Verdict::Inconclusive {
        page += &format!("\n{:<18}{:>5}  Change  Scores\n", "", "Mean");
    }

    for (key, dimension) in dimensions(receipt) {
        let change = change(key, dimension, earlier).map_or("-".into(), |change| format!("{change:+.2}"));
        let scores: Vec<String> = dimension.scores.iter().map(f64::to_string).collect();
        let fault = fault(dimension).map(|fault| format!("  ✗ {fault}")).unwrap_or_default();
        page += &format!("{key:<18}{:>5}  {change:>6}  {}{fault}\n", mean(dimension), scores.join(" "));
    }

    if !receipt.aggregate.top_improvements.is_empty() {
        page += "\nImprovements:\n";
    }

    for (number, improvement) in (1..).zip(&receipt.aggregate.top_improvements) {
        page += &format!("{number:>4}. {improvement}\n");
    }

    page += &format!("\n{}\nReceipt: {}\n", receipt.aggregate.verdict_message, receipt.receipt_path);
    if let Some(gaps) = known_gaps(receipt, earlier) {
        let cycles = receipt.cycle;
        page += &format!(
            "\n{cycles} cycles have failed. To ship it as it is, add this with your reasons:\n\n{gaps}"
        );
    }

    page
}

pub fn dimensions(receipt: &Receipt) -> impl Iterator<Item = (&'static str, &Dimension)> {
    DIMENSIONS.iter().filter_map(|&(key, _)| Some((key, receipt.aggregate.dimensions.get(key)?)))
}

pub fn change(key: &str, dimension: &Dimension, earlier: &[&Receipt]) -> Option<f64> {
    Some(dimension.mean - earlier.last()?.aggregate.dimensions.get(key)?.mean)
}

pub fn known_gaps(receipt: &Receipt, earlier: &[&Receipt]) -> Option<String> {
    if receipt.aggregate.verdict != Verdict::Fail || receipt.cycle < CYCLES {
        return None;
    }

    let mut section = String::from("## KNOWN_GAPS\n\n");
    for (key, dimension) in dimensions(receipt) {
        let Some(fault) = fault(dimension) else { continue };
        let scores = receipt.slots.iter().filter_map(|slot| slot.parsed.as_ref()?.scores.get(key));
        let harshest = scores.filter(|it| !it.feedback.is_empty()).min_by(|a, b| a.score.total_cmp(&b.score));
        let why = harshest.map(|it| format!(": {}", literal(&it.feedback))).unwrap_or_default();
        section += &format!("- {key}, {} ({fault}){why}\n", mean(dimension));
    }

    if !receipt.aggregate.top_improvements.is_empty() {
        section += "\nImprovements left undone:\n\n";
    }

    let run = || earlier.iter().rev().take_while(|it| it.aggregate.verdict == Verdict::Fail);
    for improvement in &receipt.aggregate.top_improvements {
        let asks =
            |it: &&&Receipt| it.aggregate.top_improvements.iter().any(|it| gist(it) == gist(improvement));
        let first = run().filter(asks).last().map_or(receipt.cycle, |it| it.cycle);
        section += &format!("- {} (first asked in cycle {first}). Why not: REASON\n", literal(improvement));
    }

    Some(section)
}

/// Cut, not rounded, so that a mean under 7 never reads as 7.
fn mean(dimension: &Dimension) -> String {
    format!("{:.2}", (dimension.mean * 100.0 + 1e-8).floor() / 100.0)
}

fn fault(dimension: &Dimension) -> Option<&'static str> {
    let reason = dimension.fail_reason.as_deref()?;
    Some(if reason == "mean_below_7" { "mean under 7" } else { "a score under 5" })
}

/// The section is pasted into a skill, where markup links to files and can run commands.
fn literal(text: &str) -> String {
    pattern!(r"[\\`*_\[\]<>!#&@$~|]").replace_all(text, r"\$0").into_owned()
}
