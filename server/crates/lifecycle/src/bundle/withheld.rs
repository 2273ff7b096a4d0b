//! The files that never leave a tree, whether in a bundle or in an agent's scratch folder.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::MAX_BYTES;
use analysis::disk::folders::Search;
use syntax::text::secrets::{self, names, namesakes};
use syntax::text::{WorkspacePath, path, pattern};

/// What is let through that would otherwise stay behind.
#[derive(Clone, Default)]
pub struct Exceptions {
    /// The paths that the user gave to `--include`.
    included: Vec<String>,
    /// Text that came from an archive or a URL has left its tree already.
    pub(super) is_published: bool,
}

impl Exceptions {
    pub fn including(paths: &[String]) -> Exceptions {
        let tidy =
            |given: &String| given.replace('\\', "/").trim_start_matches("./").trim_end_matches('/').into();
        Exceptions {
            included: paths.iter().map(tidy).filter(|it: &String| !it.is_empty()).collect(),
            is_published: false,
        }
    }

    pub fn paths(&self) -> &[String] {
        &self.included
    }

    /// Whether it was named, or lies in a folder that was.
    pub fn covers(&self, file: &str) -> bool {
        self.included.iter().any(|given| path::is_within(file, given))
    }

    /// Whether something in this folder was named.
    pub(super) fn leads_into(&self, folder: &str) -> bool {
        self.included.iter().any(|given| path::is_within(given, folder))
    }

    /// Why a file stays behind as a secret. Naming its folder is not enough to let it through.
    pub(super) fn secret(
        &self,
        file: &WorkspacePath,
        real: &WorkspacePath,
        root: &Path,
    ) -> io::Result<Option<String>> {
        if self.included.iter().any(|given| given == file.as_str()) {
            return Ok(None);
        }

        let read = || {
            let mut bytes = Vec::new();
            File::open(root.join(real))?.take(MAX_BYTES).read_to_end(&mut bytes).map(|_| bytes)
        };
        let is_named = |it: &WorkspacePath| {
            it.split('/').rev().skip(1).any(names::is_secret_folder)
                || (names::is_secret_file(it)
                    && !read().is_ok_and(|bytes| namesakes::is_harmless(it, &bytes)))
        };
        if is_named(file) || is_named(real) {
            return Ok(Some("it may hold secrets".into()));
        }
        if self.is_published {
            return Ok(None);
        }

        Ok(secrets::held_in(&read()?).map(|secret| format!("it seems to hold {secret}")))
    }
}

/// Names what is left out, and how to have it all the same.
pub(super) fn note(file: &str, cause: &str) -> String {
    format!("Left out {file}: {cause}. To take it anyway, pass --include {}", shell_words::quote(file))
}

/// Something that a tool made, or that lies in a folder of such things.
pub(super) fn is_cache(file: &str) -> bool {
    file.to_ascii_lowercase().split('/').any(|name| Search::Sharing.passes_over(name))
        || pattern!(r"(?i)(?:^|/)\.DS_Store$|\.py[co]$").is_match(file)
}
