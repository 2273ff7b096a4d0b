//! Writes receipts in gbrain's format, and counts cycles from the earlier ones.
//!
//! Further reviews of one text are saved as `<skill>-<hash>.cycle2.json` and so on, because gbrain names them so. That
//! number counts reviews of one text, while the `cycle` field counts edits. A review of a `--subject` is filed under
//! `<skill>-<hash of the task>`, and has its own cycles.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::DIMENSIONS;
use super::scores::{Aggregate, Slot, Verdict, aggregate};
use lifecycle::audit::receipts::{self, Receipts};
use system::store;

#[derive(Clone, Serialize, Deserialize)]
pub struct Receipt {
    version: u32,
    schema_version: u32,
    /// Counts the reviews under this slug, since clocks differ between machines.
    sequence: u32,
    /// Counts the texts scored since the last pass.
    pub cycle: u32,
    pub task: String,
    pub output_sha8: String,
    pub slug: String,
    timestamp: String,
    dimensions: Vec<String>,
    pub slots: Vec<Slot>,
    pub aggregate: Aggregate,
    pub receipt_path: String,
}

/// The receipts under one slug, oldest first.
pub struct History {
    slug: String,
    listed: Receipts,
    receipts: Vec<Receipt>,
}

impl History {
    pub fn load(root: &Path, slug: &str) -> History {
        let listed = Receipts::list(root, receipts::user_folder());

        // gbrain's own receipts, and broken ones, hold no cycle to go on from.
        let read = |file: &Path| {
            let name = file.strip_prefix(root.join(store::FOLDER)).ok()?.to_str()?;
            store::load::<Option<Receipt>>(root, name, 1).ok()?
        };

        let mut receipts: Vec<Receipt> = listed.files(slug).filter_map(read).collect();
        receipts.sort_by_key(|receipt| receipt.sequence);
        History { slug: slug.into(), listed, receipts }
    }

    /// The last review of this text, if it is ours and reached a verdict.
    pub fn standing(&self, hash: &str) -> Option<&Receipt> {
        let path = format!("{}/{}", receipts::FOLDER, self.name(hash, self.listed.last(&self.slug, hash)));
        self.conclusive().find(|receipt| receipt.receipt_path == path)
    }

    /// The cycles that led to a receipt, oldest first.
    pub fn before(&self, receipt: &Receipt) -> Vec<&Receipt> {
        let earlier = self.conclusive().filter(|it| it.sequence < receipt.sequence);
        earlier.filter(|it| it.output_sha8 != receipt.output_sha8).collect()
    }

    pub fn record(&self, root: &Path, hash: &str, task: &str, slots: Vec<Slot>) -> anyhow::Result<Receipt> {
        let cycle = match self.conclusive().last() {
            Some(last) if last.output_sha8 == hash => last.cycle,
            Some(last) if last.aggregate.verdict == Verdict::Fail => last.cycle.saturating_add(1),
            _ => 1,
        };

        // The audit takes the highest number for a text, in either folder.
        let name = self.name(hash, self.listed.last(&self.slug, hash).saturating_add(1));
        let receipt = Receipt {
            version: 1,
            schema_version: 1,
            sequence: self.receipts.last().map_or(1, |last| last.sequence.saturating_add(1)),
            cycle,
            task: task.into(),
            output_sha8: hash.into(),
            slug: self.slug.clone(),
            timestamp: jiff::Timestamp::now().to_string(),
            dimensions: DIMENSIONS.map(|(key, _)| key.into()).into(),
            aggregate: aggregate(&slots),
            slots,
            receipt_path: format!("{}/{name}", receipts::FOLDER),
        };

        store::save(root, &format!("receipts/{name}"), &(serde_json::to_string_pretty(&receipt)? + "\n"))?;
        Ok(receipt)
    }

    fn conclusive(&self) -> impl Iterator<Item = &Receipt> {
        self.receipts.iter().filter(|receipt| receipt.aggregate.verdict != Verdict::Inconclusive)
    }

    fn name(&self, hash: &str, number: u32) -> String {
        let suffix = if number > 1 { format!(".cycle{number}") } else { String::new() };
        format!("{}-{hash}{suffix}.json", self.slug)
    }
}
