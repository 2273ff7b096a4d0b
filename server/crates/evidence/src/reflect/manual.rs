//! The commands and paths that a skill's pages give.

use std::sync::Arc;

use analysis::field_notes::Target;
use analysis::index::{FileId, View};
use syntax::parse::markdown;
use syntax::text::commands::{logical_lines, word_in};
use syntax::text::lines::{line_at, lines};
use syntax::text::{Span, WorkspacePath, WorkspacePathBuf};

/// What a skill tells an agent to run or read.
pub(super) struct Manual {
    pages: Vec<(WorkspacePathBuf, Arc<str>)>,
    /// Page and span of each line with code or a link in it.
    commands: Vec<(usize, Span)>,
    /// Those that `SKILL.md` names, from the skill's folder.
    pub scripts: Vec<String>,
}

impl Manual {
    pub fn read(view: &View, skill: FileId) -> Manual {
        let (main, folder) = (view.path(skill), view.path(skill).parent());
        let files = view.files_of(skill);
        let others = files.iter().copied().filter(|file| file.ends_with(".md") && *file != main).take(50);
        let pages: Vec<_> = std::iter::once(main)
            .chain(others)
            .filter_map(|file| Some((file.to_owned(), view.text(file)?)))
            .collect();

        let mut commands = Vec::new();
        for (page, (_, text)) in pages.iter().enumerate() {
            let body = markdown::scan(text, syntax::parse::frontmatter::parse(text).body_start);
            let is_code = |line: &&str| {
                line.contains(['`', '/'])
                    || body.code_block_at(Span::of(line.trim_start(), text).start()).is_some()
            };
            commands.extend(logical_lines(text).filter(is_code).map(|line| (page, Span::of(line, text))));
        }

        let is_script = |file: &&WorkspacePath| {
            view.document_at(file)
                .and_then(|id| view.document(id))
                .is_some_and(|it| it.kind == analysis::facts::Kind::Script)
        };

        let is_named = |file: &&WorkspacePath| {
            pages.first().is_some_and(|(_, text)| word_in(text, file.file_name()).is_some())
        };
        let scripts = files
            .iter()
            .copied()
            .filter(is_script)
            .filter(is_named)
            .map(|file| file.relative_to(folder))
            .collect();
        Manual { pages, commands, scripts }
    }

    pub fn uses_of(&self, program: &str) -> impl Iterator<Item = (usize, &str)> {
        let commands = self.commands.iter().map(|&(page, span)| (page, span.slice(&self.pages[page].1)));
        commands.filter(move |(_, command)| word_in(command, program).is_some())
    }

    /// The line that `part`, a slice of the page, starts on.
    pub fn target(&self, page: usize, part: &str) -> Target {
        let (file, text) = &self.pages[page];
        target_at(file, text, Span::of(part, text).start())
    }
}

pub(super) fn target_at(file: &WorkspacePath, text: &str, offset: usize) -> Target {
    let line = line_at(text, offset);
    Target {
        path: file.into(),
        line: lines(&text[..line.start()]).count() + 1,
        text: line.slice(text).trim().into(),
    }
}
