//! The skill that ships in the binary.

use super::{File, Files};

const SKILLIFY: [(&str, &str); 3] = [
    ("SKILL.md", include_str!("../../plugin/skills/skillify/SKILL.md")),
    ("routing-eval.jsonl", include_str!("../../plugin/skills/skillify/routing-eval.jsonl")),
    ("evals/skillify.yaml", include_str!("../../plugin/skills/skillify/evals/skillify.yaml")),
];

pub(super) fn skillify() -> anyhow::Result<Files> {
    let mut files = Files::default();
    for (name, text) in SKILLIFY {
        files.insert(&format!("skillify/{name}"), File { bytes: text.into(), is_executable: false })?;
    }
    Ok(files)
}
