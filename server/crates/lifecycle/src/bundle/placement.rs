//! Where `add` may write a file that is in no skill's folder. A source names such files by a link or in its
//! manifest, so it could otherwise put hooks or code wherever the receiving tree's tools would load them.

use syntax::text::{WorkspacePath, pattern};

/// Why a file is not written. Both paths are real ones.
pub(super) fn objection(
    file: &WorkspacePath,
    catalog: &WorkspacePath,
    is_test: bool,
) -> Option<&'static str> {
    let lower = file.to_lowercase();
    let loads_by_name = pattern!(
        r"(?x)(?:^|/)(?: skill\.md | (?:claude|agents|gemini)\.[\w.]*md | (?:hooks|plugin|package)\.json
        | (?:conftest|sitecustomize|usercustomize)\.py | [^/]*\.pth | (?:jest|vitest|vite)\.[^/]* )$"
    );
    if loads_by_name.is_match(&lower) {
        return Some("a tool here would load it by its name");
    }

    if !catalog.is_empty() && file.is_within(catalog) {
        return None;
    }

    let is_expected = if is_test {
        pattern!(r"(?:^|/)(?:tests?|__tests__|specs?|e2e|evals?)/").is_match(&lower)
    } else {
        pattern!(r"/[^/]+\.(?:md|markdown|rst|csv|tsv|pdf|png|jpe?g|gif|webp|svg)$").is_match(&lower)
            || pattern!(r"^(?:docs?|references?|assets|data|templates|examples|schemas|tests?)/.*\.(?:txt|jsonl?|ya?ml)$")
                .is_match(&lower)
    };

    if lower.split('/').rev().skip(1).any(is_loaded_folder) {
        Some("an agent would load it from that folder")
    } else {
        (!is_expected).then_some("only documents and a skill's tests go in folders beside the skills")
    }
}

/// One that an agent reads by itself, at the root of a project or of a plugin.
pub(super) fn is_loaded_folder(name: &str) -> bool {
    let folders = ["agents", "bin", "commands", "hooks", "monitors", "output-styles", "policies", "rules"];
    name.starts_with('.') || folders.contains(&&*name.to_lowercase())
}
