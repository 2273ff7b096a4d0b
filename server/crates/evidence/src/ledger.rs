//! What `reflect` keeps: proposals, the decisions on them, and how often each skill was loaded.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use analysis::field_notes::{Evidence, FieldNotes, Loads, Proposal, Signal};
use syntax::text::lines::lines;
use syntax::text::{WorkspacePathBuf, pattern};
use system::store;

pub const VERSION: u64 = 1;
pub const DIGEST: &str = "digest.json";
pub const PAGE: &str = "DIGEST.md";
const DECISIONS: &str = "decisions.json";
const DEFERRAL_SECONDS: i64 = 7 * 24 * 3600;

#[derive(Default)]
pub struct Ledger {
    pub digest: Digest,
    decisions: Decisions,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Digest {
    pub version: u64,
    pub conversations: usize,
    pub records: u64,
    pub unknown_records: u64,
    pub malformed_records: u64,
    /// Highest rank first.
    pub proposals: Vec<Proposal>,
    /// Those whose change was made, kept so that their checks still run.
    pub done: Vec<Proposal>,
    pub set_aside: Vec<SetAside>,
    /// By the skill's folder, over all runs.
    pub usage: BTreeMap<WorkspacePathBuf, Usage>,
    pub never_fired: Vec<WorkspacePathBuf>,
    /// Kept over all runs, since a failure may take weeks to recur.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub corrections: Vec<Correction>,
}

/// The user set the agent right while no skill was at work. Both texts are short, and have keys masked.
#[derive(Serialize, Deserialize)]
pub struct Correction {
    pub request: String,
    pub complaint: String,
    pub time: Option<i64>,
    pub evidence: Evidence,
}

#[derive(Serialize, Deserialize)]
pub struct SetAside {
    pub signal: Signal,
    pub reason: String,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Usage {
    /// By conversation, so that reading one twice counts it once.
    pub loads: BTreeMap<String, usize>,
    pub last: Option<i64>,
}

#[derive(Default, Serialize, Deserialize)]
struct Decisions {
    version: u64,
    decisions: BTreeMap<String, Decided>,
}

#[derive(Serialize, Deserialize)]
struct Decided {
    decision: Decision,
    at: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Decision {
    Accept,
    Defer,
    Drop,
}

impl Decision {
    pub const ALL: [(Decision, &str); 3] =
        [(Decision::Accept, "Accept"), (Decision::Defer, "Defer"), (Decision::Drop, "Drop")];
}

pub fn now() -> i64 {
    jiff::Timestamp::now().as_second()
}

pub fn date(time: i64) -> String {
    jiff::Timestamp::from_second(time).map(|time| time.strftime("%Y-%m-%d").to_string()).unwrap_or_default()
}

/// What the analysis is given. `reflect` says what is wrong with a broken ledger; checking goes on without it.
pub fn field_notes(root: &Path) -> FieldNotes {
    let ledger = Ledger::load(root).unwrap_or_default();
    let loads = ledger.digest.usage.iter().map(|(folder, usage)| {
        (folder.clone(), Loads { count: usage.loads.values().sum(), last_date: usage.last.map(date) })
    });

    FieldNotes { proposals: ledger.open().cloned().collect(), loads: loads.collect() }
}

impl Ledger {
    /// A box ticked in the page counts as a decision at once.
    pub fn load(root: &Path) -> anyhow::Result<Ledger> {
        let mut ledger = Ledger {
            digest: store::load(root, DIGEST, VERSION)?,
            decisions: store::load(root, DECISIONS, VERSION)?,
        };

        for line in lines(&store::text(root, PAGE)?.unwrap_or_default()) {
            let Some(tick) =
                pattern!(r"(?i)^\s*[-*+] +\[ *x *\] +(accept|defer|drop) +`?([0-9a-f]{8})").captures(line)
            else {
                continue;
            };
            for (decision, _) in
                Decision::ALL.into_iter().filter(|(_, word)| word.eq_ignore_ascii_case(&tick[1]))
            {
                ledger.decide(&tick[2].to_lowercase(), decision);
            }
        }

        Ok(ledger)
    }

    /// `None` while the proposal is open, as a deferred one is again after a week.
    pub fn decision(&self, id: &str) -> Option<Decision> {
        let decided = self.decisions.decisions.get(id)?;
        (decided.decision != Decision::Defer || now() < decided.at.saturating_add(DEFERRAL_SECONDS))
            .then_some(decided.decision)
    }

    pub fn decide(&mut self, id: &str, decision: Decision) {
        self.decisions.decisions.insert(id.into(), Decided { decision, at: now() });
    }

    pub fn open(&self) -> impl Iterator<Item = &Proposal> {
        self.digest.proposals.iter().filter(|proposal| self.decision(&proposal.id).is_none())
    }

    /// Decisions go first, since the new page no longer holds the ticks.
    pub fn save(&mut self, root: &Path, page: &str) -> anyhow::Result<()> {
        (self.digest.version, self.decisions.version) = (VERSION, VERSION);
        if !self.decisions.decisions.is_empty() {
            store::save(root, DECISIONS, &(serde_json::to_string_pretty(&self.decisions)? + "\n"))?;
        }
        store::save_private(root, DIGEST, &(serde_json::to_string_pretty(&self.digest)? + "\n"))?;
        store::save_private(root, PAGE, page)
    }
}
