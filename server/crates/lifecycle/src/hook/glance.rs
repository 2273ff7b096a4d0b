//! Whether a root has anything to check. A plugin's hook runs after each command in every project, and most have not.

use std::path::Path;

use analysis::disk::folders::is_agents_own;
use analysis::settings;
use system::git;

const AT_THE_TOP: [&str; 5] =
    ["SKILL.md", "skills", settings::FILE, ".claude-plugin", "gemini-extension.json"];
const IN_AN_AGENTS_FOLDER: [&str; 5] = ["skills", "skill", "agents", "commands", "prompts"];
const ANYWHERE: [&str; 5] =
    [":(icase)*skill.md", "*-plugin/*.json", "*agents/*.md", "*commands/*.md", "*gemini-extension.json"];

pub fn has_skills(root: &Path) -> bool {
    let holds_some = |entry: std::fs::DirEntry| {
        let (name, folder) = (entry.file_name(), entry.path());
        folder.join("SKILL.md").exists()
            || (name.to_str().is_some_and(is_agents_own)
                && IN_AN_AGENTS_FOLDER.iter().any(|inner| folder.join(inner).exists()))
    };

    AT_THE_TOP.iter().any(|name| root.join(name).exists())
        || root.read_dir().is_ok_and(|entries| entries.flatten().any(holds_some))
        || git::has_any(root, &ANYWHERE)
}
