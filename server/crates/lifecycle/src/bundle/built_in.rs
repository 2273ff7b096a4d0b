//! The skill that ships in the binary.

use super::{Bundle, File};

const SKILLIFY: [(&str, &str); 3] = [
    ("SKILL.md", include_str!("../../plugin/skills/skillify/SKILL.md")),
    ("routing-eval.jsonl", include_str!("../../plugin/skills/skillify/routing-eval.jsonl")),
    ("evals/skillify.yaml", include_str!("../../plugin/skills/skillify/evals/skillify.yaml")),
];

pub(super) fn skillify() -> anyhow::Result<Bundle> {
    let mut bundle = Bundle::default();
    bundle.skills.insert("skills/skillify".into(), Vec::new());
    for (name, text) in SKILLIFY {
        bundle
            .files
            .insert(&format!("skills/skillify/{name}"), File { bytes: text.into(), is_executable: false })?;
    }
    Ok(bundle)
}
