//! Turns listed files into documents, on all cores.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::sharing::share;
use crate::disk::walk::{Found, joined};
use crate::disk::{FileSystem, text_of};
use crate::facts::Kind;
use crate::facts::resolver::Role;
use crate::index::document::{Content, Document, LinkTarget};
use crate::settings::Globs;
use syntax::text::decode::Encoding;

/// Borrows nothing of the index, so that the index can fill while files are still being read.
pub struct Reader<'a> {
    pub files: &'a dyn FileSystem,
    pub root: &'a Path,
    pub resolvers: &'a Globs,
    pub buffers: &'a BTreeMap<PathBuf, Arc<str>>,
}

impl Reader<'_> {
    /// Calls `take` on this thread, in order.
    pub fn read_all(&self, files: &[Found], mut take: impl FnMut(&Found, Option<Box<Document>>)) {
        let (mut ready, mut taken) = (BTreeMap::new(), 0);
        let read = |found: &Found| self.load(found).map(Box::new);

        share(files, 2, read, |batches| {
            for (first, documents) in batches {
                ready.insert(first, documents);

                while let Some(documents) = ready.remove(&taken) {
                    let found = &files[taken..];
                    taken += documents.len();
                    found.iter().zip(documents).for_each(|(found, document)| take(found, document));
                }
            }
        });
    }

    fn load(&self, found: &Found) -> Option<Document> {
        let file = &*found.path;
        let kind = match Kind::of(file) {
            _ if self.resolvers.matches(file) => Kind::Resolver(Role::Dedicated),
            kind => kind?,
        };
        let real = || found.real.clone().unwrap_or_else(|| joined(self.root, file));
        let buffer = if self.buffers.is_empty() { None } else { self.buffers.get::<PathBuf>(&real()) };
        tracing::trace!(%file, ?kind, "reading");
        let full = joined(self.root, file);
        let bytes =
            if found.is_regular { self.files.read_listed_bytes(&full) } else { self.files.read_bytes(&full) };
        let saved = bytes.as_deref().map_err(|cause| *cause).and_then(text_of);

        let content = match (buffer, saved.as_ref()) {
            (Some(text), saved) => {
                Content::Buffer(text.clone(), saved.map_or(Encoding::Utf8, |(_, encoding)| *encoding), None)
            }
            (None, Ok((text, encoding))) => Content::Saved(text, *encoding),
            // It went between the listing and the reading.
            (None, Err(_)) if is_gone(self.files, &real()) => return None,
            (None, Err(cause)) => Content::Unreadable(cause.to_string()),
        };
        let document = Document::new(
            self.root,
            found.path.clone(),
            kind,
            found.real.clone().map(|real| LinkTarget::new(self.root, real)),
            content,
        );
        (kind != Kind::Skill || self.is_a_skill(&document)).then_some(document)
    }

    /// `docs/skill.md` is a page about skills. Other spellings count in a skill's folder, or with a skill's keys.
    fn is_a_skill(&self, document: &Document) -> bool {
        if document.path.file_name() == "SKILL.md" {
            return true;
        }

        let has_keys =
            document.skill().is_some_and(|skill| skill.name().is_some() && !skill.description().is_empty());
        let is_placed = !document.catalog().is_empty() && document.folder().parent() == document.catalog();
        let has_proper_twin = || {
            let entries = self.files.entries(&self.root.join(document.folder())).unwrap_or_default();
            entries.iter().any(|(name, _)| name == "SKILL.md")
        };
        (has_keys || is_placed) && !has_proper_twin()
    }
}

/// A file in a folder that may not be entered is still there.
fn is_gone(files: &dyn FileSystem, file: &Path) -> bool {
    files
        .metadata(file)
        .is_err_and(|error| matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory))
}
