//! What a conversation has yet to hear about one root.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::command::Command;
use super::committed::{Checker, Committed};
use super::event::Conversation;
use super::glance;
use super::memory::Memory;
use super::seen::{Seen, Witness};
use analysis::disk::Disk;
use analysis::field_notes::FieldNotes;
use analysis::index::FileId;
use analysis::rules::Finding;
use analysis::settings::{self, Severity};
use analysis::workspace::known::Known;
use analysis::workspace::{Mode, Workspace};
use system::git::Revision;
use system::save;
use system::{RealFiles, require_settings};

/// One call of the hook, for one canonical root.
pub struct Call<'a> {
    pub root: &'a Path,
    /// The real paths of the files that the event names.
    pub edited: &'a [PathBuf],
    pub command: Option<&'a Command>,
    pub conversation: &'a Conversation,
    pub field_notes: fn(&Path) -> FieldNotes,
}

pub enum News {
    /// Nothing that the last check saw has changed, or there is nothing to check.
    Unchanged,
    /// This edit broke them.
    BrokenSettings(anyhow::Error),
    Checked(Box<Checked>),
}

pub struct Checked {
    pub workspace: Workspace,
    pub new: Vec<Finding>,
    memory: Memory,
    doubts: Memory,
    /// With the text that it is to have.
    mark: (Memory, String),
    seen: Seen,
    witness: Arc<Witness>,
    still_doubtful: Known,
}

impl Call<'_> {
    /// Of a command that was killed, once for each conversation.
    pub fn notice(&self) -> Option<String> {
        save::notice(self.root, || ()).filter(|notice| Memory::is_news(self.root, self.conversation, notice))
    }

    pub fn news(&self) -> anyhow::Result<News> {
        let Call { root, edited, command, conversation, field_notes } = *self;
        let (memory, doubts) = (Memory::of(root, conversation), Memory::of_doubts(root, conversation));
        if command.is_some() && memory.text().is_none() && !glance::has_skills(root) {
            return Ok(News::Unchanged);
        }
        let seen = Seen::of(root, &field_notes(root));

        // Naming a file settles the doubts about it, even if the edit left it as it was.
        let may_settle_doubts =
            !edited.is_empty() && doubts.known().is_some_and(|known| known.counts().next().is_some());
        let heard = memory.saved().zip(doubts.saved()).filter(|_| !may_settle_doubts);
        if heard.is_some_and(|heard| seen.still_holds(heard, edited)) {
            tracing::debug!(?root, "unchanged since the last check");
            return Ok(News::Unchanged);
        }

        let mark = Memory::of_mark(root, conversation);
        let ask_git = || Committed::since(root, mark.text(), command);
        let written = edited.iter().filter(|file| file.starts_with(root)).cloned().collect();
        let checker = Checker { root, written, field_notes };

        let heard = memory.known();
        let ((workspace, witness, at_base), committed) = if heard.is_none() {
            let committed = ask_git();
            (self.scan(checker.open(committed.base())), committed)
        } else {
            // Starting git takes a good part of a small check, and this scan does not need its answer.
            std::thread::scope(|scope| {
                let asked = scope.spawn(ask_git);
                (self.scan(None), asked.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            })
        };
        if let Err(error) = require_settings(&workspace) {
            let is_its_doing = edited.contains(&root.join(settings::FILE))
                || command.is_some_and(|command| command.mentions(settings::FILE) && !command.restores());
            return if is_its_doing { Ok(News::BrokenSettings(error)) } else { Err(error) };
        }

        let (mut new, mut doubtful) = (Vec::new(), serious(workspace.new_findings()));
        let has_news = |known: &Known| !known.new_among(&workspace, doubtful.clone()).is_empty();

        // Each other commit costs a check, so it is asked only about what would be told.
        let known = match (heard, at_base) {
            (Some(heard), _) if committed.has_arrived() && has_news(&heard) => {
                let at_base = checker.known_at(committed.base()).unwrap_or_default();
                Some(heard.with(committed.known(at_base, &checker, has_news)))
            }
            (None, Some(at_base)) => Some(committed.known(at_base, &checker, has_news)),
            (heard, _) => heard,
        };

        if let Some(mut known) = known {
            let sifted = known.sift(&workspace, doubtful);
            new.extend(sifted.new.iter().map(|news| news.shown(&workspace.view())));
            doubtful = doubts.known().unwrap_or_default().sift(&workspace, sifted.old).old;
        }
        new.extend(doubtful.extract_if(.., |finding| concerns(&workspace, finding, edited)).cloned());

        let still_doubtful = Known::among(&workspace, &doubtful);
        let mark = (mark, committed.mark());
        Ok(News::Checked(Box::new(Checked {
            workspace,
            new,
            memory,
            doubts,
            mark,
            seen,
            witness,
            still_doubtful,
        })))
    }

    /// The workspace as it is, and the findings of a commit if one is given. One scan and an update give both.
    fn scan(&self, head: Option<Arc<Revision>>) -> (Workspace, Arc<Witness>, Option<Known>) {
        let scanned = |witness: &Arc<Witness>, mode| {
            let disk = Disk::new(witness.clone(), self.root.into());
            Workspace::new(disk, mode).with_field_notes(self.field_notes).scanned()
        };

        let Some(head) = head else {
            let witness = Witness::over(Arc::new(RealFiles));
            return (scanned(&witness, Mode::Once), witness, None);
        };

        let witness = Witness::over(head.clone());
        let mut workspace = scanned(&witness, Mode::Live);
        let known = Known::among(&workspace, &serious(workspace.findings()));

        workspace.refresh_all(&head.catch_up());
        workspace.update();
        (workspace, witness, head.require_complete().is_ok().then_some(known))
    }
}

impl Checked {
    /// From now on the conversation has heard all of it.
    pub fn remember(&mut self) -> anyhow::Result<()> {
        let known = Known::among(&self.workspace, &serious(self.workspace.findings()));
        self.mark.0.keep_text(std::mem::take(&mut self.mark.1))?;
        let heard = (self.memory.keep(&known)?, self.doubts.keep(&self.still_doubtful)?);
        self.seen.keep(heard, &self.witness);
        Ok(())
    }
}

pub(super) fn serious(mut findings: Vec<&Finding>) -> Vec<&Finding> {
    findings.retain(|finding| finding.severity > Severity::Info);
    findings
}

/// With nothing to compare with, a finding counts as new if it points at an edited file.
fn concerns(workspace: &Workspace, finding: &Finding, edited: &[PathBuf]) -> bool {
    let is_edited = |id: FileId| edited.contains(&workspace.disk().resolve(workspace.index().path(id)));
    let related = finding.related.iter().map(|related| related.file);
    !edited.is_empty() && related.chain(finding.files()).chain(finding.skill).any(is_edited)
}
