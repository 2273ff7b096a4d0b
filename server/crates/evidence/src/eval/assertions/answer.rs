//! Judges what the agent said.

use std::collections::HashSet;

use super::Verdict;
use analysis::facts::cases::Answer;
use syntax::text::{counted, one_line, pattern};

pub(super) fn judge(wanted: &Answer, output: &str) -> Verdict {
    let spaced = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let says = |words: &str| spaced(output).contains(&spaced(words));

    match wanted {
        Answer::Is(expected) => Verdict::of(one_line(output) == one_line(expected), "the answer differs"),
        Answer::Says(words) => Verdict::of(says(words), "it is not in the answer"),
        Answer::Omits(words) => Verdict::of(!says(words), "it is in the answer"),
        Answer::Quotes(parts) => {
            Verdict::of(parts.iter().all(|part| output.contains(part)), "it is not in the answer")
        }
        Answer::Matches(pattern, wanted) => {
            let count = pattern.find_iter(output).count();
            Verdict::of(wanted.contains(&count), format!("the pattern matches {}", counted(count, "time")))
        }
        Answer::HasSection(name) => {
            let title = |line: &str| one_line(line.trim().trim_matches('#')).to_lowercase();
            let is_there = output.lines().any(|line| line.starts_with('#') && title(line) == title(name));
            Verdict::of(is_there, "the answer has no such heading")
        }
        Answer::MaxChars(limit) => {
            let count = output.trim_end().chars().count();
            Verdict::of(count <= *limit, format!("the answer has {}", counted(count, "character")))
        }
        Answer::MinCitations(least) => {
            let citation = pattern!(
                r"\[[^\]\n]+\]\([^)\s]+\)|\[\[[^\]\n]+\]\]|\[(?:\^?\d+|Source:[^\]]+)\]|https?://\S+"
            );
            let count = citation.find_iter(output).count();
            Verdict::of(count >= *least, format!("the answer has {}", counted(count, "citation")))
        }
        Answer::Ranks(slugs, depth) => Verdict::graded(ndcg(output, slugs, *depth)),
    }
}

/// The answer's ranking is the order in which it first names each slug.
fn ndcg(output: &str, slugs: &[String], depth: usize) -> f64 {
    let (wanted, mut seen) = (slugs.iter().map(String::as_str).collect::<HashSet<_>>(), HashSet::new());
    let words = pattern!(r"[\w-]+(?:/[\w-]+)*").find_iter(output).map(|word| word.as_str());
    let ranked = words.filter(|word| (word.contains('/') || wanted.contains(word)) && seen.insert(*word));
    let gain = |rank: usize| 1.0 / (rank as f64 + 2.0).log2();
    let hits = ranked.take(depth).enumerate().filter(|(_, slug)| wanted.contains(slug));
    hits.fold(0.0, |sum, (rank, _)| sum + gain(rank)) / (0..wanted.len().min(depth)).map(gain).sum::<f64>()
}
