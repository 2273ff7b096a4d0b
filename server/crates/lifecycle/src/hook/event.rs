//! What an agent tells its hook. The agents' shapes differ only in their keys, so one reader takes them all.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use serde_json::Value;

use super::Agent;
use crate::system::{self, root};
use analysis::facts::{Kind, task_files};
use analysis::settings::{self, Settings};
use syntax::parse::script::{Language, Script};
use syntax::text::{WorkspacePath, pattern, without_bom};

/// Cursor does not document its key, so the usual spellings are all tried.
const PATH_KEYS: [&str; 4] = ["file_path", "path", "filePath", "target_file"];

pub struct Conversation {
    pub session: String,
    /// A subagent has its parent's session, but the parent never reads what it is told.
    pub subagent: Option<String>,
}

pub struct Event {
    pub conversation: Conversation,
    /// Who sent it, if the event says. Cursor also runs the hooks that were set up for Claude Code.
    pub sender: Option<Agent>,
    folder: PathBuf,
    files: Vec<PathBuf>,
}

impl Event {
    pub fn parse(text: &str) -> anyhow::Result<Event> {
        let event: Value =
            serde_json::from_str(without_bom(text)).context("the event on stdin is not JSON")?;
        ensure!(event.is_object(), "the event on stdin is not a JSON object");

        let folder = first_text([&event["cwd"], &event["workspace_roots"][0]]).unwrap_or(".");
        let folder = std::path::absolute(folder)?;
        let conversation = Conversation {
            session: first_text([&event["session_id"], &event["conversation_id"]]).unwrap_or("").into(),
            subagent: first_text([&event["agent_id"]]).map(String::from),
        };
        let sender = event["cursor_version"].is_string().then_some(Agent::Cursor);

        let input = &event["tool_input"];
        let patched = pattern!(r"(?mR)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+?)\s*$")
            .captures_iter(input["command"].as_str().unwrap_or(""))
            .map(|line| line.extract::<1>().1[0]);
        let named = first_text(PATH_KEYS.map(|key| &input[key]));
        let files = named.into_iter().chain(patched).map(|file| folder.join(file)).collect();

        Ok(Event { conversation, sender, folder, files })
    }

    /// The roots that the edit may matter to, each with the real paths of the files edited there. An event that
    /// names no file may have changed anything.
    pub fn roots(&self) -> BTreeMap<PathBuf, Vec<PathBuf>> {
        let mut roots: BTreeMap<PathBuf, Vec<PathBuf>> = BTreeMap::new();
        if self.files.is_empty() {
            roots.entry(root::find(&self.folder)).or_default();
        }

        for file in &self.files {
            let (root, real) = (root::find(file), root::resolve(file));
            if may_matter(&root, &real) {
                roots.entry(root).or_default().push(real);
            }
        }

        roots.retain(|root, _| !root::is_too_wide(root));
        roots
    }
}

fn first_text<const N: usize>(values: [&Value; N]) -> Option<&str> {
    values.into_iter().filter_map(Value::as_str).find(|text| !text.is_empty())
}

/// Most edits are to ordinary code, and this spares them the scan.
fn may_matter(root: &Path, file: &Path) -> bool {
    // A link out of the root can only be in a skill, for us to have been led there.
    let Some(path) = WorkspacePath::from_root(root, file) else { return true };

    let is_in_a_skill = || path.ancestors().any(|above| root.join(above).join("SKILL.md").exists());
    let is_a_named_resolver = || {
        let settings = system::read_text(&root.join(settings::FILE)).ok();
        let settings = settings.and_then(|(text, _)| Settings::parse(&text).ok());
        settings.is_some_and(|settings| settings.scope.resolvers.matches(&path))
    };

    let takes_flags = || {
        let read = |language| Script::new(language, system::read_text(file).ok()?.0.into()).interface();
        Language::from_file_name(&path).and_then(read).is_some()
    };

    // A skill may have pointed at any file that is now gone.
    Kind::of(&path).is_some()
        || [settings::FILE, ".gitignore"].contains(&path.file_name())
        || task_files::is_one(path.file_name())
        || !file.exists()
        || is_in_a_skill()
        || is_a_named_resolver()
        || takes_flags()
}
