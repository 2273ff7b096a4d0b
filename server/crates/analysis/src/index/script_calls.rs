//! The scripts that a document calls, and what each takes. A script is read when first asked about, and kept until it changes.

use std::sync::Arc;

use super::FileId;
use super::groups::Scripts;
use crate::facts::scripts::Need;
use syntax::parse::script::interface::Interface;
use syntax::parse::script::{Language, Script};
use syntax::text::{Span, WorkspacePath, WorkspacePathBuf};

/// A command that gives words to a script of the tree.
pub struct Call<'a> {
    pub script: WorkspacePathBuf,
    /// Of the script's path.
    pub span: Span,
    pub words: &'a [(Box<str>, Span)],
}

impl<'a> Scripts<'a> {
    /// `None` unless the script has one parser, and it is understood.
    pub fn interface(&self, file: &WorkspacePath) -> Option<Arc<Interface>> {
        self.code(file)?.interface()
    }

    pub fn code(&self, file: &WorkspacePath) -> Option<Arc<Script>> {
        self.depend_on_disk(file);
        self.document_at(file).and_then(|id| self.document(id));

        self.index.parsed_scripts.get(file, || {
            let text = self.text(file)?;
            Some(Script::new(Language::from_file_name(file).or(Language::from_shebang(&text))?, text))
        })
    }

    /// Those of a skill, or of one of its pages.
    pub fn calls(&self, id: FileId) -> Vec<Call<'a>> {
        let Some(document) = self.document(id) else { return Vec::new() };
        let of_page = || document.facts.writing.as_ref().map(|writing| &writing.script_uses);
        let uses = document.skill().map(|skill| &skill.script_uses).or_else(of_page);

        let calls = uses.into_iter().flatten().filter_map(|found| {
            let Need::Accepts(words) = &found.need else { return None };
            Some(Call { script: self.called(id, &found.path)?, span: found.span, words })
        });
        calls.collect()
    }

    /// The script that a command in a document means by a path.
    pub fn called(&self, id: FileId, written: &str) -> Option<WorkspacePathBuf> {
        let skill = self.skill(id).map(|_| id).or_else(|| self.owner(id));
        let own = |path: &str| self.own_file(skill?, path);

        // A page may have scripts beside it, and a plugin or a project may share one. A bare name could be any folder's.
        let shared = || {
            let bases = self.path(id).parent().ancestors().filter(|_| written.contains('/'));
            bases.filter_map(|base| base.join(written)).find(|file| self.exists(file))
        };
        own(written).or_else(|| own(&format!("scripts/{written}"))).or_else(shared)
    }
}
