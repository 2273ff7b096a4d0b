//! `DIGEST.md`. Whatever comes from a transcript stands in a code span or an indented block, on one line.

use crate::ledger::{Decision, Ledger};
use analysis::field_notes::{Evidence, Proposal, Signal};
use syntax::text::{counted, one_line};

const MAX_QUOTED: usize = 3;

pub fn render(ledger: &Ledger) -> String {
    let digest = &ledger.digest;
    let skipped = digest.unknown_records + digest.malformed_records;
    let read = format!(
        "Read {} ({} of {} skipped)",
        counted(digest.conversations, "conversation"),
        skipped,
        counted(digest.records as usize, "record")
    );

    let decided = |wanted| {
        digest.proposals.iter().filter(move |proposal| ledger.decision(&proposal.id) == Some(wanted))
    };
    if ledger.open().chain(decided(Decision::Accept)).chain(decided(Decision::Defer)).next().is_none() {
        let set_aside = counted(digest.set_aside.len(), "signal");
        return format!("# Skill digest\n{read}, and set {set_aside} aside.\nNothing to propose.\n");
    }

    let mut page = format!("# Skill digest\n\n{read}. Tick a box to decide.\n");
    for proposal in ledger.open() {
        page += &describe(proposal);
        page.extend(Decision::ALL.map(|(_, word)| format!("- [ ] {word} {}\n", proposal.id)));
    }

    for (decision, title) in [(Decision::Accept, "Accepted, still to do"), (Decision::Defer, "Deferred")] {
        let described: String =
            decided(decision).map(|proposal| describe(proposal).replacen("## ", "### ", 1)).collect();
        page += &section(title, described.trim());
    }

    let set_aside = digest.set_aside.iter().map(|item| {
        format!(
            "- {}: {}. {}\n",
            headline(&item.signal),
            item.reason,
            item.signal.evidence.iter().map(quote).collect::<String>()
        )
    });

    page += &section("Set aside", set_aside.collect::<String>().trim_end());
    let unseen: Vec<String> = digest.never_fired.iter().map(|folder| code(folder.file_name())).collect();
    page + &section("Never fired", &unseen.join(", "))
}

fn section(title: &str, body: &str) -> String {
    if body.is_empty() { String::new() } else { format!("\n## {title}\n\n{body}\n") }
}

fn describe(proposal: &Proposal) -> String {
    let evidence = &proposal.signal.evidence;
    let quotes: String =
        evidence.iter().take(MAX_QUOTED).map(|evidence| format!("  - {}\n", quote(evidence))).collect();
    let target = proposal
        .target
        .as_ref()
        .map_or("a new skill".into(), |target| code(&format!("{}:{}", target.path, target.line)));

    let snippet = proposal.change.snippet.iter().flat_map(|snippet| snippet.lines());
    let snippet: String = snippet.map(|line| format!("\n      {line}")).collect();
    format!(
        "\n## {} ({})\n\n- **Signal:** in {}\n{quotes}- **Target:** {target}\n- **Change:** {}\n{}- **Check:** {}\n\n",
        headline(&proposal.signal),
        proposal.id,
        counted(evidence.len(), "conversation"),
        proposal.change.summary,
        if snippet.is_empty() { snippet } else { snippet + "\n\n" },
        code(&proposal.check)
    )
}

fn headline(signal: &Signal) -> String {
    let name = |value: serde_json::Value| value.as_str().unwrap_or("").replace('-', " ");
    let suspect =
        signal.skill.as_ref().map(|skill| format!(" in {}", code(skill.file_name()))).unwrap_or_default();
    format!("{}{suspect}, {}", name(serde_json::json!(signal.kind)), name(serde_json::json!(signal.severity)))
}

fn quote(evidence: &Evidence) -> String {
    format!(
        "{} at {}",
        code(&evidence.excerpt),
        code(&format!("{}:{}", evidence.transcript.display(), evidence.line))
    )
}

fn code(text: &str) -> String {
    format!("`{}`", one_line(text).replace('`', "'"))
}
