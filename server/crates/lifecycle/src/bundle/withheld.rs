//! The files that never leave a tree, whether in a bundle or in an agent's scratch folder.

use analysis::disk::folders::Search;
use syntax::text::{path, pattern};

/// Something that a tool made, or that lies in a folder of such things.
pub fn is_cache(file: &str) -> bool {
    file.to_ascii_lowercase().split('/').any(|name| Search::Sharing.passes_over(name))
        || pattern!(r"(?i)(?:^|/)\.DS_Store$|\.py[co]$").is_match(file)
}

/// These stay behind even in a tree that has no `.gitignore`.
pub fn is_secret(file: &str) -> bool {
    let name = path::file_name(file);
    pattern!(r"(?i)^\.env(?:rc$|\.|$)|\.env$|^\.(?:netrc|npmrc|pypirc)$|^id_(?:rsa|ecdsa|ed25519)$")
        .is_match(name)
        && !pattern!(r"(?i)example|sample|template").is_match(name)
}
