//! What an agent tells its hook. The agents' shapes differ only in their keys, so one reader takes them all.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, ensure};
use serde_json::Value;

use super::command::Command;
use super::{AFTER_FAILURE, Agent};
use analysis::facts::{Kind, task_files};
use analysis::settings::{self, Settings};
use syntax::parse::script::{Language, Script};
use syntax::text::{WorkspacePath, pattern, without_bom};
use system::root;

/// Cursor does not document its key, so the usual spellings are all tried.
const PATH_KEYS: [&str; 4] = ["file_path", "path", "filePath", "target_file"];

/// Where a command was told to run.
const FOLDER_KEYS: [&str; 3] = ["workdir", "dir_path", "working_directory"];

pub struct Conversation {
    pub session: String,
    /// A subagent has its parent's session, but the parent never reads what it is told.
    pub subagent: Option<String>,
}

pub struct Event {
    pub conversation: Conversation,
    /// Who sent it, if the event says. Cursor also runs the hooks that were set up for Claude Code.
    pub sender: Option<Agent>,
    pub has_failed: bool,
    /// `None` after any tool but a shell.
    pub command: Option<Command>,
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

        let has_failed = event["hook_event_name"] == AFTER_FAILURE;

        let (input, command) = (&event["tool_input"], command_in(&event));
        let (folder, files) = match command {
            Some(_) => {
                (folder.join(first_text(FOLDER_KEYS.map(|key| &input[key])).unwrap_or("")), Vec::new())
            }
            None => (folder.clone(), edited_by(input).map(|file| folder.join(file)).collect()),
        };
        Ok(Event { conversation, sender, has_failed, command, folder, files })
    }

    /// The roots that the edit may matter to, each with the real paths of the files edited there. An event that
    /// names no file may have changed anything, unless it is of a command that only reads.
    pub fn roots(&self) -> BTreeMap<PathBuf, Vec<PathBuf>> {
        let mut roots: BTreeMap<PathBuf, Vec<PathBuf>> = BTreeMap::new();
        if self.files.is_empty() && !self.command.as_ref().is_some_and(Command::only_reads) {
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

/// Codex puts a patch under the same key, so the tool's name decides.
fn command_in(event: &Value) -> Option<Command> {
    let tool = event["tool_name"].as_str()?;
    let mut shells = Agent::BY_ID.iter().flat_map(|(_, agent)| agent.shell_tools().split('|'));
    shells.find(|shell| *shell == tool)?;

    let text = match &event["tool_input"]["command"] {
        Value::Array(words) => shell_words::join(words.iter().filter_map(Value::as_str)),
        text => text.as_str()?.into(),
    };
    let milliseconds = event["duration_ms"].as_f64().or(event["duration"].as_f64());
    Some(Command::new(text, milliseconds.and_then(|it| Duration::try_from_secs_f64(it / 1000.0).ok())))
}

fn edited_by(input: &Value) -> impl Iterator<Item = &str> {
    let patch = input["command"].as_str().filter(|text| text.trim_start().starts_with("***"));
    let patched = patch.into_iter().flat_map(|patch| {
        pattern!(r"(?mR)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+?)\s*$")
            .captures_iter(patch)
            .map(|line| line.extract::<1>().1[0])
    });
    first_text(PATH_KEYS.map(|key| &input[key])).into_iter().chain(patched)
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
