//! Whether a proposal's change has been made. Taking away what failed is never enough.

use super::FileId;
use super::groups::Reports;
use crate::facts::scripts::is_stub;
use crate::facts::{evals, fixtures, tasks};
use crate::field_notes::{Goal, Proposal};
use syntax::text::commands::{given, logical_lines, word_in};
use syntax::text::lines::lines;
use syntax::text::phrase::normalize;
use syntax::text::{Span, WorkspacePath, path, pattern};

/// A proposal's target as it is now.
struct Page<'p> {
    /// The skill's.
    folder: &'p WorkspacePath,
    text: &'p str,
    old_line: &'p str,
    /// Whether what the proposal points at has been changed or removed.
    is_edited: bool,
}

impl<'a> Reports<'a> {
    pub fn is_done(&self, proposal: &Proposal) -> bool {
        let folder = proposal.signal.skill.as_deref().unwrap_or(WorkspacePath::ROOT);
        let skill = self.skill_in(folder);
        let text = proposal.target.as_ref().and_then(|target| self.text(&target.path));
        let page = Page {
            folder,
            text: text.as_deref().unwrap_or(""),
            old_line: proposal.target.as_ref().map_or("", |target| &target.text),
            is_edited: self.place_of(proposal).is_none(),
        };

        match &proposal.goal {
            Goal::Gone { program, stale } => {
                let worked = proposal.change.replacement.as_deref();
                page.is_edited && self.is_replaced(&page, program, stale, worked)
            }
            Goal::Gains { program, flag } => page.gives(program, flag),
            Goal::Runnable { file } => {
                let is_named = word_in(page.text, file.file_name()).is_some();
                (is_named && self.exists(file))
                    && (!self.lacks_execute_bit(file)
                        || (page.is_edited && page.interprets(file.file_name())))
            }
            Goal::Changed { file, .. } if !self.exists(file) => {
                page.is_edited && self.is_repointed(&page, file)
            }
            Goal::Changed { file, digest } => {
                let is_the_page = proposal.target.as_ref().is_some_and(|target| target.path == *file);
                (is_the_page || word_in(page.text, file.file_name()).is_some())
                    && self.text(file).is_none_or(|text| !text.trim().is_empty())
                    && (page.is_edited || self.state_of(file) != *digest)
            }
            Goal::Eval { prompt } => skill.is_some_and(|skill| self.has_case(skill, prompt)),
            Goal::Trigger { intent } => skill.is_some_and(|skill| {
                self.triggers().fires(skill, &normalize(intent)).is_some() && self.has_fixture(skill, intent)
            }),
            Goal::Incident { program } => self.skills().any(|id| {
                let source = self.skill(id).and_then(|(_, skill)| skill.frontmatter.text("incident-source"));
                source.is_some_and(|source| word_in(source, program).is_some()) && self.is_written(id)
            }),
            Goal::Skill { prompt } => self.skills().any(|id| {
                let triggers = self.triggers();
                (!triggers.has_firm(id) || triggers.fires(id, &normalize(prompt)).is_some())
                    && self.has_case(id, prompt)
                    && self.is_written(id)
            }),
        }
    }

    /// `worked` is empty if the call worked without the word, and `None` if no call worked.
    fn is_replaced(&self, page: &Page, program: &str, stale: &str, worked: Option<&str>) -> bool {
        let is_path = path::file_name(stale) == program;
        let stand_ins = page.stand_ins(stale);
        let is_among = |is_right: &dyn Fn(&str) -> bool| {
            stand_ins.is_empty() || stand_ins.iter().any(|word| is_right(word))
        };

        match worked {
            None if is_path => self.is_repointed(page, &page.folder.child(program)),
            Some(new) if is_path => {
                // What worked may be an absolute path, which a skill had better not copy.
                let is_same = |written: &str| new.ends_with(written) && self.leads_somewhere(page, written);
                word_in(page.text, new).is_some() || page.paths_to(path::file_name(new)).any(is_same)
            }
            _ if word_in(page.text, program).is_none() => false,
            Some("") => is_among(&str::is_empty),
            Some(new) => page.gives(program, new) && is_among(&|word| word.contains(new)),
            None => {
                let own = self.files_within(page.folder).into_iter().find(|file| file.file_name() == program);
                let script = own.and_then(|file| self.text(file));
                is_among(&|word| script.as_ref().is_none_or(|it| it.contains(word.trim_start_matches('-'))))
            }
        }
    }

    /// Whether the page now names a file that is there, in place of one that is not.
    fn is_repointed(&self, page: &Page, missing: &WorkspacePath) -> bool {
        let name = missing.file_name();
        let stand_ins = paths(page.old_line, name).flat_map(|written| page.stand_ins(written));
        let mut candidates = stand_ins.chain(page.paths_to(name).map(String::from));
        candidates.any(|written| !written.is_empty() && self.leads_somewhere(page, &written))
    }

    fn leads_somewhere(&self, page: &Page, written: &str) -> bool {
        let mut places =
            page.folder.ancestors().filter_map(|base| base.join(written.trim_start_matches('/')));
        places.any(|file| self.exists(&file))
    }

    /// A case that `eval` would run, so neither a comment, a skeleton nor a prompt with no assertion.
    fn has_case(&self, skill: FileId, prompt: &str) -> bool {
        let (folder, prompt) = (self.path(skill).parent(), normalize(prompt));
        let has_prompt = |text: &str| normalize(text).contains(&prompt);

        self.files_within(folder).into_iter().any(|file| {
            let text = || self.text(file).filter(|text| !is_stub(text)).unwrap_or_default();
            let cases = if evals::is_file_of(file, folder) {
                evals::read(file, &text()).cases
            } else if tasks::is_benchmark(file) {
                tasks::read(&text()).cases
            } else {
                let is_plugin_case = matches!(file.file_name(), "prompt.md" | "case.yaml");
                return is_plugin_case && file.is_within(&folder.child("evals")) && has_prompt(&text());
            };
            cases.iter().any(|case| case.why_skipped().is_none() && has_prompt(&case.prompt))
        })
    }

    fn has_fixture(&self, skill: FileId, intent: &str) -> bool {
        let Some(document) = self.document(skill) else { return false };
        let files = self
            .files_within(document.folder())
            .into_iter()
            .filter(|file| file.file_name() == fixtures::FILE);
        let mut cases = files.filter_map(|file| self.text(file)).flat_map(|text| fixtures::read(&text).cases);
        cases.any(|case| {
            document.is_among(&case.expected) && normalize(&case.intent).contains(&normalize(intent))
        })
    }

    /// Whether the skill and its scripts have no stub left.
    fn is_written(&self, skill: FileId) -> bool {
        let scripts = self.path(skill).parent().child("scripts");
        let mut files =
            self.files_within(self.path(skill).parent()).into_iter().filter(|file| file.is_within(&scripts));
        let is_unwritten = |file: &WorkspacePath| {
            self.text(file).is_some_and(|text| {
                // Deleting a stub's comment leaves the line with which it fails.
                is_stub(&text) || text.contains("\"not written yet\"")
            })
        };
        !is_unwritten(self.path(skill)) && !files.any(is_unwritten)
    }
}

impl Page<'_> {
    fn gives(&self, program: &str, word: &str) -> bool {
        logical_lines(self.text).any(|line| given(line, program, word).is_some())
    }

    fn interprets(&self, script: &str) -> bool {
        let interpreter = pattern!(
            r"\b(?:python[\d.]*|(?:ba|z)?sh|node|tsx|bun|ruby|perl|(?:uv|deno) run) +(?:-\S+ +)*\S*$"
        );
        self.text.match_indices(script).any(|(at, _)| interpreter.is_match(&self.text[..at]))
    }

    fn paths_to<'s>(&'s self, name: &'s str) -> impl Iterator<Item = &'s str> {
        paths(self.text, name)
    }

    /// What stands where `old` stood, without spaces, in each line that is otherwise the old one.
    fn stand_ins(&self, old: &str) -> Vec<String> {
        let squeezed = |text: &str| text.replace(char::is_whitespace, "");
        let Some(span) = word_in(self.old_line, old).map(|word| Span::of(word, self.old_line)) else {
            return Vec::new();
        };

        let (before, after) =
            (squeezed(&self.old_line[..span.start()]), squeezed(&self.old_line[span.end()..]));
        let stand_in = |line: &str| {
            let line = squeezed(line);
            let word = line.strip_prefix(&before)?.strip_suffix(&after)?;
            (word.is_empty() || word.starts_with('-') == old.starts_with('-')).then(|| word.to_owned())
        };
        lines(self.text).filter_map(stand_in).collect()
    }
}

/// The paths in a text that end in a file's name.
fn paths<'t>(text: &'t str, name: &'t str) -> impl Iterator<Item = &'t str> {
    let words = text.split(|c: char| !c.is_alphanumeric() && !"-_./".contains(c));
    words.map(|word| word.trim_end_matches('.')).filter(move |word| path::file_name(word) == name)
}
