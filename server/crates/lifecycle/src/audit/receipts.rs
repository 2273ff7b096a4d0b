//! Receipts of cross-model reviews, in gbrain's format: `<skill>-<hash>[.cycleN].json`.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::{Judgement, Status};
use analysis::facts::skill::Skill;
use analysis::index::document::Document;
use syntax::text::{excerpt, pattern, without_bom};
use system::read_text;

/// From the root.
pub const FOLDER: &str = ".skillsight/receipts";

/// By the skill's name.
pub struct Receipts(FxHashMap<String, Vec<Receipt>>);

struct Receipt {
    hash: String,
    cycle: u32,
    file: PathBuf,
}

pub fn user_folder() -> Option<PathBuf> {
    let home = std::env::var_os("GBRAIN_HOME").filter(|home| !home.is_empty()).map(PathBuf::from);
    Some(home.or_else(std::env::home_dir)?.join(".gbrain/eval-receipts"))
}

/// What binds a receipt to a text.
pub fn hash(text: &str) -> String {
    Sha256::digest(text)[..4].iter().map(|byte| format!("{byte:02x}")).collect()
}

impl Receipts {
    pub fn list(root: &Path, user_folder: Option<PathBuf>) -> Receipts {
        let mut receipts: FxHashMap<String, Vec<Receipt>> = FxHashMap::default();
        let folders = std::iter::once(root.join(FOLDER)).chain(user_folder);
        for entry in folders.filter_map(|folder| folder.read_dir().ok()).flatten().flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            if let Some(parts) = pattern!(r"^(.+)-([0-9a-f]{8})(?:\.cycle(\d+))?\.json$").captures(&name) {
                let cycle = parts.get(3).and_then(|cycle| cycle.as_str().parse().ok()).unwrap_or(1);
                receipts.entry(parts[1].into()).or_default().push(Receipt {
                    hash: parts[2].into(),
                    cycle,
                    file: entry.path(),
                });
            }
        }

        Receipts(receipts)
    }

    pub fn files(&self, slug: &str) -> impl Iterator<Item = &Path> {
        self.0.get(slug).into_iter().flatten().map(|receipt| receipt.file.as_path())
    }

    /// The highest cycle in the names of a text's receipts; 0 without any.
    pub fn last(&self, slug: &str, hash: &str) -> u32 {
        let current = self.0.get(slug).into_iter().flatten().filter(|receipt| receipt.hash == hash);
        current.map(|receipt| receipt.cycle).max().unwrap_or(0)
    }

    pub(super) fn judge(&self, document: &Document, skill: &Skill, text: &str) -> Judgement {
        let judgement = |status, state, evidence: String| Judgement::in_state(status, state, evidence);
        let all: Vec<&Receipt> = document.names().filter_map(|name| self.0.get(name)).flatten().collect();

        // A checkout may have changed the line endings since the review.
        let plain = without_bom(text).replace("\r\n", "\n");
        let hashes = if all.is_empty() {
            Vec::new()
        } else {
            [text, &format!("\u{feff}{text}"), &plain, &plain.replace('\n', "\r\n")].map(hash).into()
        };

        let current = all.iter().filter(|receipt| hashes.contains(&receipt.hash));

        // An outage does not undo a verdict.
        let is_conclusive =
            |receipt: &Receipt| matches!(verdict(&receipt.file).as_deref(), Some("pass" | "fail"));
        let latest = current.max_by_key(|receipt| (is_conclusive(receipt), receipt.cycle, &receipt.file));
        let verdict = latest.map(|receipt| {
            (receipt.file.file_name().unwrap_or_default().to_string_lossy(), verdict(&receipt.file))
        });

        let waiver =
            skill.frontmatter.text("review-waiver").map(str::trim).filter(|reason| !reason.is_empty());
        match (verdict, waiver) {
            (Some((name, Some(verdict))), _) if verdict == "pass" => {
                judgement(Status::Pass, "found", name.into())
            }
            (_, Some(_)) if document.is_outside() => {
                judgement(Status::Pass, "waived", "in its frontmatter".into())
            }
            (_, Some(reason)) => judgement(Status::Pass, "waived", excerpt(reason)),
            (Some((name, Some(verdict))), _) if verdict == "fail" => {
                judgement(Status::Fail, "failed", name.into())
            }
            (Some((name, Some(_))), _) => {
                judgement(Status::Fail, "missing", format!("{name} is inconclusive"))
            }
            (Some((name, None)), _) => {
                judgement(Status::Fail, "missing", format!("{name} has no verdict that can be read"))
            }
            (None, _) if !all.is_empty() => {
                judgement(Status::Fail, "stale", "the text has changed since its review".into())
            }
            (None, _) => judgement(Status::Fail, "missing", "no receipt".into()),
        }
    }
}

fn verdict(file: &Path) -> Option<String> {
    let receipt: Value = serde_json::from_str(without_bom(&read_text(file).ok()?.0)).ok()?;
    Some(receipt["aggregate"]["verdict"].as_str()?.to_lowercase())
}
