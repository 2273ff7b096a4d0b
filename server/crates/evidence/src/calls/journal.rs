//! The answers of a run that has not finished, one to a file, so that running it again resumes it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::ledger;
use system::store;

const VERSION: u64 = 1;
const FOLDER: &str = "calls";
/// An older answer may be from another release of the model.
const KEPT_SECONDS: i64 = 7 * 24 * 3600;

pub(super) struct Journal {
    root: PathBuf,
    /// Names the run, since an answer serves no other.
    run: String,
    is_fresh: bool,
    used: Mutex<BTreeSet<String>>,
}

pub(super) fn digest(text: &str) -> String {
    Sha256::digest(text).iter().map(|byte| format!("{byte:02x}")).collect()
}

impl Journal {
    pub fn open(root: &Path, run: &str, is_fresh: bool) -> Journal {
        Journal { root: root.to_owned(), run: run.into(), is_fresh, used: Mutex::default() }
    }

    pub fn recall<T: DeserializeOwned>(&self, request: &str) -> Option<T> {
        let name = self.name_of(request);
        // Within one run, the same request again is meant to be asked again.
        let is_first = self.used.lock().ok()?.insert(name.clone());
        let mut entry: Value =
            store::load(&self.root, &name, VERSION).ok().filter(|_| is_first && !self.is_fresh)?;
        entry["at"].as_i64().filter(|at| ledger::now().saturating_sub(*at) < KEPT_SECONDS)?;
        serde_json::from_value(entry["answer"].take()).ok()
    }

    pub fn record(&self, request: &str, answer: &impl Serialize) -> anyhow::Result<()> {
        store::save(&self.root, &format!("{FOLDER}/.gitignore"), "*\n")?;
        store::save(
            &self.root,
            &self.name_of(request),
            &json!({ "version": VERSION, "at": ledger::now(), "answer": answer }).to_string(),
        )
    }

    pub fn forget_used(&self) -> anyhow::Result<()> {
        for name in self.used.lock().map(|mut used| std::mem::take(&mut *used)).unwrap_or_default() {
            if store::text(&self.root, &name).is_ok_and(|text| text.is_some()) {
                std::fs::remove_file(self.root.join(store::FOLDER).join(name))?;
            }
        }
        Ok(())
    }

    fn name_of(&self, request: &str) -> String {
        format!("{FOLDER}/{}.json", &digest(&format!("{}\0{request}", self.run))[..32])
    }
}
