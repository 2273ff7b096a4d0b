//! Where skills came from, in the words of `skills-lock.json`.

use std::path::{Path, PathBuf};

use super::address::Address;
use syntax::text::{WorkspacePath, pattern};
use system::root;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    Git {
        url: String,
        revision: Option<String>,
    },
    /// A folder or an archive. Once it is recorded, a relative path leads from the workspace's root.
    Local(PathBuf),
    BuiltIn,
}

pub(super) const BUILT_IN: &str = "skillify";

impl Origin {
    /// The lock file gets committed, so a token in the URL is left out.
    pub(super) fn of_git(address: &Address, revision: Option<String>) -> Origin {
        let url = pattern!(r"^(https?://)[^/]*@|^(\w+://[^/:@]*):[^/]*(@)").replace(&address.url, "$1$2$3");
        Origin::Git { url: url.into_owned(), revision }
    }

    /// `None` for a source that only another installer can read.
    pub(super) fn read(kind: &str, source: &str, revision: Option<&str>) -> Option<Origin> {
        let git = |url: String| Origin::Git { url, revision: revision.map(str::to_owned) };
        match kind {
            "local" if source == BUILT_IN => Some(Origin::BuiltIn),
            "local" => Some(Origin::Local(source.into())),
            "github" | "gitlab" | "git" if source.contains(':') => Some(git(source.into())),
            "github" => Some(git(format!("https://github.com/{source}"))),
            _ => None,
        }
    }

    /// Its `sourceType` and `source`.
    pub(super) fn written(&self) -> (&'static str, String) {
        match self {
            Origin::BuiltIn => ("local", BUILT_IN.into()),
            Origin::Local(path) => ("local", path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")),
            Origin::Git { url, .. } => {
                match pattern!(r"^https://github\.com/([^/]+/[^/]+?)(?:\.git)?/?$").captures(url) {
                    Some(found) => ("github", found[1].to_owned()),
                    None => ("git", url.clone()),
                }
            }
        }
    }

    /// A path that was given from the current folder is written from the root, so that it holds in a clone beside it.
    pub fn seen_from(self, root: &Path) -> Origin {
        let Origin::Local(given) = &self else { return self };
        let real = root::resolve(&std::path::absolute(given).unwrap_or_else(|_| given.clone()));

        let mut ways = root.ancestors().enumerate().filter(|_| given.is_relative());
        let way = ways.find_map(|(up, above)| Some((up, WorkspacePath::from_root(above, &real)?)));
        Origin::Local(match way {
            Some((0, rest)) => format!("./{rest}").into(),
            Some((up, rest)) => format!("{}{rest}", "../".repeat(up)).into(),
            None => real,
        })
    }

    /// What `add` must be given for it.
    pub fn argument(&self, root: &Path) -> PathBuf {
        match self {
            Origin::Git { url, .. } => url.into(),
            Origin::Local(path) => root.join(path),
            Origin::BuiltIn => BUILT_IN.into(),
        }
    }

    pub fn revision(&self) -> Option<&str> {
        if let Origin::Git { revision, .. } = self { revision.as_deref() } else { None }
    }

    /// Whether both may have one publisher. Each version of a bundle is another file, so all local ones may.
    pub(super) fn continues(&self, earlier: &Origin) -> bool {
        let repository = |url: &str| {
            let place = pattern!(r"^(?:\w+://)?(?:[^/@]*@)?|(?:\.git)?/*$").replace_all(url, "");
            place.replace(':', "/").to_lowercase()
        };
        match (self, earlier) {
            (Origin::Git { url, .. }, Origin::Git { url: other, .. }) => repository(url) == repository(other),
            _ => std::mem::discriminant(self) == std::mem::discriminant(earlier),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Address, Origin};

    fn origin(url: &str) -> Origin {
        Origin::of_git(&Address::parse(url).unwrap().unwrap(), None)
    }

    #[test]
    fn a_url_is_written_as_other_installers_write_it_and_without_credentials() {
        for (url, kind, source) in [
            ("https://me:word@github.com/o/r.git", "github", "o/r"),
            ("https://word@example.invalid/o/r", "git", "https://example.invalid/o/r"),
            ("ssh://git:word@example.invalid/o/r", "git", "ssh://git@example.invalid/o/r"),
            ("git@github.com:o/r.git", "git", "git@github.com:o/r.git"),
        ] {
            assert_eq!(origin(url).written(), (kind, source.into()));
            assert!(Origin::read(kind, source, None).unwrap().continues(&origin(url)), "{url}");
        }
    }

    #[test]
    fn a_repository_is_the_same_over_any_transport() {
        assert!(origin("git@example.invalid:o/r.git").continues(&origin("https://example.invalid/O/r/")));
        assert!(!origin("https://example.invalid/p/r").continues(&origin("https://example.invalid/o/r")));
    }
}
