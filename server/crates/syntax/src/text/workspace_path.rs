//! A path from the workspace's root, with forward slashes and no `.` or `..`. The root itself is empty.
//!
//! A path as an author wrote it stays a `&str` until [`WorkspacePath::join`] has resolved it.

use std::borrow::Borrow;
use std::fmt;
use std::ops::Deref;
use std::path::Path;
use std::sync::Arc;

use ref_cast::{RefCastCustom, ref_cast_custom};
use serde::{Deserialize, Serialize};

use super::path;

#[derive(PartialEq, Eq, PartialOrd, Ord, Hash, RefCastCustom, Serialize)]
#[repr(transparent)]
pub struct WorkspacePath(str);

/// An owned [`WorkspacePath`]. Clones share their text.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct WorkspacePathBuf(Arc<str>);

impl WorkspacePath {
    pub const ROOT: &WorkspacePath = WorkspacePath::new("");

    /// For text that is known to have this form already.
    #[ref_cast_custom]
    pub const fn new(path: &str) -> &WorkspacePath;

    /// `None` if `path` is not under `root`, or is not Unicode.
    pub fn from_root(root: &Path, path: &Path) -> Option<WorkspacePathBuf> {
        let parts: Option<Vec<&str>> =
            path.strip_prefix(root).ok()?.iter().map(|part| part.to_str()).collect();
        Some(WorkspacePathBuf(parts?.join("/").into()))
    }

    #[inline]
    pub fn as_str(&self) -> &str {
        &self.0
    }

    #[inline]
    pub fn parent(&self) -> &WorkspacePath {
        WorkspacePath::new(path::parent(self))
    }

    #[inline]
    pub fn file_name(&self) -> &str {
        path::file_name(self)
    }

    pub fn extension(&self) -> Option<&str> {
        path::extension(self)
    }

    /// The path itself, then each folder above it, ending with the root.
    pub fn ancestors(&self) -> impl Iterator<Item = &WorkspacePath> + Clone {
        std::iter::successors(Some(self), |folder| (!folder.is_empty()).then(|| folder.parent()))
    }

    /// `name` may have slashes, but no `.` or `..`.
    pub fn child(&self, name: &str) -> WorkspacePathBuf {
        WorkspacePathBuf(path::child(self, name).into())
    }

    /// Resolves `.` and `..`; `None` if the result would leave the root.
    pub fn join(&self, written: &str) -> Option<WorkspacePathBuf> {
        let mut joined = String::with_capacity(self.len() + written.len() + 1);
        joined.push_str(self);

        for part in written.split(['/', '\\']) {
            match part {
                "" | "." => {}
                ".." if joined.is_empty() => return None,
                ".." => joined.truncate(path::parent(&joined).len()),
                _ if joined.is_empty() => joined.push_str(part),
                _ => joined.extend(["/", part]),
            }
        }
        Some(WorkspacePathBuf(joined.into()))
    }

    /// What is left of the path below `folder`; empty for the folder itself.
    #[inline]
    pub fn below(&self, folder: &WorkspacePath) -> Option<&str> {
        path::below(self, folder)
    }

    #[inline]
    pub fn is_within(&self, folder: &WorkspacePath) -> bool {
        self.below(folder).is_some()
    }

    /// How to spell the path from inside `folder`.
    pub fn relative_to(&self, folder: &WorkspacePath) -> String {
        let mut bases = folder.ancestors().enumerate();
        let (ups, rest) = bases.find_map(|(ups, base)| Some((ups, self.below(base)?))).unwrap_or((0, self));
        "../".repeat(ups) + rest
    }
}

impl Deref for WorkspacePath {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        &self.0
    }
}

impl Deref for WorkspacePathBuf {
    type Target = WorkspacePath;

    #[inline]
    fn deref(&self) -> &WorkspacePath {
        WorkspacePath::new(&self.0)
    }
}

impl Default for &WorkspacePath {
    fn default() -> Self {
        WorkspacePath::ROOT
    }
}

impl Borrow<WorkspacePath> for WorkspacePathBuf {
    #[inline]
    fn borrow(&self) -> &WorkspacePath {
        self
    }
}

impl ToOwned for WorkspacePath {
    type Owned = WorkspacePathBuf;

    fn to_owned(&self) -> WorkspacePathBuf {
        self.into()
    }
}

impl From<&WorkspacePath> for WorkspacePathBuf {
    fn from(path: &WorkspacePath) -> WorkspacePathBuf {
        WorkspacePathBuf(path.0.into())
    }
}

macro_rules! reads_as_text {
    ($($path:ty),*) => {$(
        /// On one line, so that a file's name cannot pass for a line of our output.
        impl fmt::Display for $path {
            fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
                super::without_line_breaks(self.as_str()).fmt(out)
            }
        }

        impl fmt::Debug for $path {
            fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
                self.as_str().fmt(out)
            }
        }

        impl AsRef<Path> for $path {
            #[inline]
            fn as_ref(&self) -> &Path {
                self.as_str().as_ref()
            }
        }

        impl AsRef<str> for $path {
            #[inline]
            fn as_ref(&self) -> &str {
                self.as_str()
            }
        }

        impl PartialEq<str> for $path {
            #[inline]
            fn eq(&self, other: &str) -> bool {
                self.as_str() == other
            }
        }
    )*};
}

reads_as_text!(WorkspacePath, WorkspacePathBuf);

impl PartialEq<&str> for WorkspacePathBuf {
    fn eq(&self, other: &&str) -> bool {
        self.as_str() == *other
    }
}

impl PartialEq<WorkspacePath> for WorkspacePathBuf {
    fn eq(&self, other: &WorkspacePath) -> bool {
        **self == *other
    }
}

impl PartialEq<&WorkspacePath> for WorkspacePathBuf {
    fn eq(&self, other: &&WorkspacePath) -> bool {
        **self == **other
    }
}
