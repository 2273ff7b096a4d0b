//! Where transcripts are kept.

use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use crate::homes::{self, children, folder as home};
use analysis::disk::folders::Search;

/// Claude Code cuts a project's folder name here and adds a hash.
const PROJECT_NAME_LENGTH: usize = 200;

pub fn files_under(path: &Path) -> Vec<PathBuf> {
    if !path.is_dir() {
        return vec![path.into()];
    }

    let entries = ignore::WalkBuilder::new(path)
        .standard_filters(false)
        .filter_entry(|entry| !Search::Transcripts.passes_over(&entry.file_name().to_string_lossy()))
        .build();

    let mut files: Vec<_> = entries
        .flatten()
        .map(ignore::DirEntry::into_path)
        .filter(|file| is_candidate(file) && file.is_file())
        .collect();

    files.sort();
    files
}

fn is_candidate(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    [".jsonl", ".ndjson", ".json", ".zst", ".db", ".sqlite"].iter().any(|end| name.ends_with(end))
        && !name.contains(".checkpoint.")
        && !name.ends_with(".meta.json")
}

pub fn usual_files(root: &Path) -> Vec<PathBuf> {
    let mut places = vec![root.join(".crush/crush.db")];
    if let Some(claude) = home(homes::CLAUDE_CODE) {
        let project: String = root
            .to_string_lossy()
            .chars()
            .map(|c| if c.is_ascii_alphanumeric() { c } else { '-' })
            .take(PROJECT_NAME_LENGTH)
            .collect();
        places.extend(children(&claude.join("projects")).filter(|folder| {
            folder.file_name().is_some_and(|name| name.to_string_lossy().starts_with(&project))
        }));
    }

    if let Some(codex) = home(homes::CODEX) {
        places.extend([codex.join("sessions"), codex.join("archived_sessions")]);
    }

    places.extend(gemini_chats(root));
    places.extend(opencode_databases());

    if let Some(openclaw) = home(homes::OPENCLAW) {
        places.extend(
            children(&openclaw.join("agents"))
                .flat_map(|agent| [agent.join("agent/openclaw-agent.sqlite"), agent.join("sessions")]),
        );
    }

    if let Some(hermes) = homes::hermes() {
        for profile in children(&hermes.join("profiles")).chain([hermes.clone()]) {
            // Where both exist, the older files repeat the database.
            let database = profile.join("state.db");
            places.push(if database.exists() { database } else { profile.join("sessions") });
        }
    }

    if let Some(data) = home(homes::DATA)
        && let Ok((text, _)) = system::read_text(&data.join("crush/projects.json"))
    {
        for project in super::json::Json(syntax::text::without_bom(&text)).object().get("projects").items() {
            let project = project.object();
            let path = PathBuf::from(&*project.string("path"));
            if path.starts_with(root) {
                places.push(path.join(&*project.string("data_dir")).join("crush.db"));
            }
        }
    }

    let mut files: Vec<_> =
        places.iter().filter(|place| place.exists()).flat_map(|place| files_under(place)).collect();
    files.sort();
    files.dedup();
    files
}

fn gemini_chats(root: &Path) -> Vec<PathBuf> {
    let Some(gemini) = homes::gemini() else { return Vec::new() };
    // Older releases named the folder by this hash.
    let hash: String =
        Sha256::digest(&*root.to_string_lossy()).iter().map(|byte| format!("{byte:02x}")).collect();

    let is_ours = |folder: &PathBuf| match super::gemini::project_of(folder) {
        Some(project) => system::root::resolve(&project).starts_with(root),
        None => folder.ends_with(&hash),
    };
    children(&gemini.join("tmp")).filter(is_ours).map(|folder| folder.join("chats")).collect()
}

/// Each release channel has its own.
fn opencode_databases() -> Vec<PathBuf> {
    let Some(data) = home(homes::DATA).map(|data| data.join("opencode")) else {
        return Vec::new();
    };

    let named = std::env::var_os("OPENCODE_DB").filter(|name| !name.is_empty()).map(|name| data.join(name));
    children(&data).filter(|file| file.extension().is_some_and(|end| end == "db")).chain(named).collect()
}
