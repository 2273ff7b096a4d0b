//! `skills-lock.json`, which other installers write too. What only we need is under each entry's `skillsight` key.

use std::collections::BTreeMap;

use anyhow::Context;
use serde::{Deserialize, Serialize};
use serde_json::ser::{PrettyFormatter, Serializer};
use serde_json::{Map, Value, json};

use super::install::Plan;
use super::origin::Origin;
use super::{Bundle, digest};
use analysis::workspace::Workspace;
use ide::fixes::edit::NewFile;
use syntax::text::decode::{Encoding, decode, encode};
use syntax::text::lines::line_ending;
use syntax::text::{WorkspacePath, WorkspacePathBuf, path, pattern, without_bom};
use system::save::Swap;

pub const FILE: &WorkspacePath = WorkspacePath::new("skills-lock.json");
const VERSION: u64 = 1;
const OURS: &str = "skillsight";
/// These describe an earlier source, unless they are written anew.
const SOURCE_KEYS: [&str; 3] = ["sourceUrl", "ref", "skillPath"];

pub struct Lock {
    /// `None` if there is no file yet.
    saved: Option<Vec<u8>>,
    root: Value,
}

/// What is recorded of one skill.
pub struct Entry<'a> {
    pub origin: Option<Origin>,
    /// Its folder in the source.
    pub folder_there: Option<&'a str>,
    pub(super) folder_hash: Option<&'a str>,
    pub(super) receipt: Option<Receipt>,
}

/// What `add` took. Each file has its digest.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Receipt {
    version: u64,
    pub folder: WorkspacePathBuf,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    commit: Option<String>,
    /// By their paths from the skill's folder.
    pub files: BTreeMap<String, String>,
    /// The files outside any skill that came along, by their paths from the root.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub shared: BTreeMap<WorkspacePathBuf, String>,
}

impl Lock {
    pub fn read(workspace: &Workspace) -> anyhow::Result<Lock> {
        let empty = json!({ "version": VERSION, "skills": {} });
        if !workspace.is_taken(FILE) {
            return Ok(Lock { saved: None, root: empty });
        }

        let saved = system::read_bytes(&workspace.root().join(FILE));
        let saved = saved.with_context(|| format!("cannot read `{FILE}`"))?;
        let (text, _) = decode(&saved).with_context(|| format!("`{FILE}` is not text"))?;
        let root = match without_bom(&text).trim() {
            "" => empty,
            _ => serde_json::from_str(without_bom(&text)).with_context(|| format!("`{FILE}` is not JSON"))?,
        };
        Ok(Lock { saved: Some(saved), root })
    }

    /// `None` if the file is in a format that we do not know.
    fn skills(&self) -> Option<&Map<String, Value>> {
        self.root["skills"].as_object().filter(|_| self.root["version"] == VERSION)
    }

    pub fn entries(&self) -> impl Iterator<Item = (&str, Entry<'_>)> {
        self.skills().into_iter().flatten().map(|(name, entry)| (name.as_str(), Entry::of(entry)))
    }

    pub fn entry(&self, name: &str) -> Option<Entry<'_>> {
        self.skills()?.get(name).map(Entry::of)
    }

    /// Adds this file's change to a plan. `workspace` is the tree without the plan.
    pub fn record(
        mut self,
        workspace: &Workspace,
        bundle: &Bundle,
        (origin, commit): (&Origin, Option<&str>),
        plan: &mut Plan,
    ) -> anyhow::Result<()> {
        let Some(mut skills) = self.skills().cloned() else {
            plan.notes.push(format!("`{FILE}` is in another format, so the source is not recorded."));
            return Ok(());
        };

        let mut shared = std::mem::take(&mut plan.shared);
        for (name, folder) in &plan.skills {
            let key = folder.file_name();
            let is_anothers = skills.contains_key(key)
                && !workspace.is_taken(folder)
                && (workspace.view().named(key).next().is_some() || self.entry(key).is_none());
            if is_anothers {
                plan.notes
                    .push(format!("`{FILE}` has another skill called {key}, so this one is not recorded."));
                continue;
            }

            let files = || bundle.files_of(name);
            let mut receipt = self.entry(key).and_then(|entry| entry.receipt).unwrap_or_default();
            receipt.shared.append(&mut shared);
            let receipt = Receipt {
                version: VERSION,
                folder: folder.clone(),
                commit: commit.map(str::to_owned),
                files: files().map(|(name, file)| (name.into(), digest::of_file(&file.bytes))).collect(),
                ..receipt
            };

            let hash = digest::of_folder(files().map(|(name, file)| (name, file.bytes.as_slice().into())));
            let fields = fields(origin, bundle.folders_there.get(name), &hash, &receipt)?;
            put(&mut skills, key, fields);
        }

        if self.skills() != Some(&skills) {
            self.root["skills"] = skills.into();
            let after = NewFile { path: FILE.into(), bytes: self.written()?, is_executable: false };
            plan.lock = Some(Swap { path: FILE.into(), before: self.saved, after: Some(after) });
        }
        Ok(())
    }

    /// With the indentation, line endings and encoding that it had.
    fn written(&self) -> anyhow::Result<Vec<u8>> {
        let (old, encoding) =
            self.saved.as_deref().and_then(decode).unwrap_or((String::new(), Encoding::Utf8));
        let indent = pattern!(r"(?m)^[ \t]+").find(&old).map_or("  ", |indent| indent.as_str());

        let mut bytes = Vec::new();
        let formatter = PrettyFormatter::with_indent(indent.as_bytes());
        self.root.serialize(&mut Serializer::with_formatter(&mut bytes, formatter))?;

        let bom = &old[..old.len() - without_bom(&old).len()];
        let text = format!("{bom}{}\n", String::from_utf8(bytes)?).replace('\n', line_ending(&old));
        encode(&text, encoding).with_context(|| format!("some bytes of `{FILE}` are not valid text"))
    }
}

impl Entry<'_> {
    fn of(entry: &Value) -> Entry<'_> {
        let text = |key: &str| entry[key].as_str();
        let source = text("sourceType").zip(text("sourceUrl").or(text("source")));
        Entry {
            origin: source.and_then(|(kind, source)| Origin::read(kind, source, text("ref"))),
            folder_there: text("skillPath").map(path::parent),
            folder_hash: text("computedHash"),
            receipt: Receipt::deserialize(&entry[OURS]).ok().filter(|receipt| receipt.version == VERSION),
        }
    }
}

fn fields(
    origin: &Origin,
    folder_there: Option<&WorkspacePathBuf>,
    hash: &str,
    receipt: &Receipt,
) -> anyhow::Result<Map<String, Value>> {
    let (kind, source) = origin.written();
    let texts = [
        ("source", Some(source.clone())),
        ("sourceUrl", (kind == "git").then_some(source)),
        ("ref", origin.revision().map(str::to_owned)),
        ("sourceType", Some(kind.into())),
        ("skillPath", folder_there.map(|folder| folder.child("SKILL.md").to_string())),
        ("computedHash", Some(hash.into())),
    ];

    let texts = texts.into_iter().filter_map(|(key, text)| Some((key.to_owned(), Value::from(text?))));
    Ok(texts.chain([(OURS.to_owned(), serde_json::to_value(receipt)?)]).collect())
}

/// A new entry goes where the other installers would sort it, so that branches merge. An old one keeps its other keys.
fn put(skills: &mut Map<String, Value>, name: &str, fields: Map<String, Value>) {
    if let Some(entry) = skills.get_mut(name).and_then(Value::as_object_mut) {
        entry.retain(|key, _| fields.contains_key(key) || !SOURCE_KEYS.contains(&key.as_str()));
        entry.extend(fields);
    } else {
        let place = skills.keys().take_while(|other| other.as_str() < name).count();
        skills.shift_insert(place, name.to_owned(), fields.into());
    }
}
