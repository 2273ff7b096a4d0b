//! The findings that a conversation has met so far, kept as a baseline. Losing the file only means comparing with
//! the last commit again.

use std::path::{Path, PathBuf};

use anyhow::Context;

use super::event::Conversation;
use super::scratch;
use analysis::workspace::baseline;
use analysis::workspace::known::Known;
use system::read_text;

pub struct Memory {
    file: PathBuf,
    saved: Option<String>,
    /// A subagent starts with what its parent has met.
    inherited: Option<String>,
}

impl Memory {
    pub fn of(root: &Path, conversation: &Conversation) -> Memory {
        Memory::open(root, conversation, "")
    }

    /// The findings that were there at the first call, with no commit to say whether they were new. Each waits
    /// for an edit to its file.
    pub fn of_doubts(root: &Path, conversation: &Conversation) -> Memory {
        Memory::open(root, conversation, "\0doubts")
    }

    /// Where git's log of `HEAD` stood at the last check.
    pub fn of_mark(root: &Path, conversation: &Conversation) -> Memory {
        Memory::open(root, conversation, "\0mark")
    }

    fn open(root: &Path, conversation: &Conversation, topic: &str) -> Memory {
        let file_of = |listener: &str| scratch::file(root, &format!("{listener}{topic}"), "json");
        let read = |file: &Path| read_text(file).ok().map(|(text, _)| text);

        let Conversation { session, subagent } = conversation;
        let (file, inherited) = match subagent {
            Some(subagent) => (file_of(&format!("{session}\0subagent {subagent}")), read(&file_of(session))),
            None => (file_of(session), None),
        };
        Memory { saved: read(&file), inherited, file }
    }

    /// Whether the conversation has yet to hear this notice of a killed command. From now on it has heard it.
    pub fn is_news(root: &Path, conversation: &Conversation, notice: &str) -> bool {
        let heard = Memory::open(root, conversation, &format!("\0{notice}"));
        heard.saved.is_none() && {
            // At worst it is told again.
            _ = scratch::write(&heard.file, b"");
            true
        }
    }

    /// `None` on a conversation's first call.
    pub fn known(&self) -> Option<Known> {
        baseline::parse(self.text()?).ok()
    }

    pub fn text(&self) -> Option<&str> {
        self.saved.as_deref().or(self.inherited.as_deref())
    }

    /// The text of its own file.
    pub fn saved(&self) -> Option<&str> {
        self.saved.as_deref()
    }

    /// Returns the text that is now saved.
    pub fn keep(&mut self, known: &Known) -> anyhow::Result<&str> {
        self.keep_text(baseline::render(known))
    }

    pub fn keep_text(&mut self, text: String) -> anyhow::Result<&str> {
        if self.saved.as_ref() != Some(&text) {
            scratch::write(&self.file, text.as_bytes())
                .with_context(|| format!("cannot write `{}`", self.file.display()))?;
        }
        Ok(self.saved.insert(text))
    }
}
