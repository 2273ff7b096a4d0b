//! Holds `reflect`'s proposals to the files as they are now, to tell where each points.

use xxhash_rust::xxh3::xxh3_64;

use super::groups::Reports;
use super::key::Topic;
use super::{FileId, Index};
use crate::facts::patterns::Fit;
use crate::field_notes::{FieldNotes, Goal, Proposal};
use syntax::text::commands::{given, logical_lines};
use syntax::text::lines::lines;
use syntax::text::{Span, WorkspacePath};

impl Index {
    pub fn set_field_notes(&mut self, notes: FieldNotes) {
        let proposals = self.field_notes.proposals.iter().chain(&notes.proposals);
        self.changed.extend(
            proposals.filter_map(|proposal| {
                Some(self.keys.key(Topic::Reports, proposal.signal.skill.as_deref()?))
            }),
        );
        self.field_notes = notes;
    }
}

impl<'a> Reports<'a> {
    /// The undecided proposals about a skill that are still to do.
    pub fn about(&self, folder: &WorkspacePath) -> Vec<&'a Proposal> {
        self.read(Topic::Reports, folder);
        let about = self
            .index
            .field_notes
            .proposals
            .iter()
            .filter(|proposal| proposal.signal.skill.as_deref() == Some(folder));
        about.filter(|proposal| !self.is_done(proposal)).collect()
    }

    /// The stale word or the target's line, wherever that has moved to in its file.
    pub fn place_of(&self, proposal: &Proposal) -> Option<Span> {
        let target = proposal.target.as_ref()?;
        let text = self.text(&target.path)?;
        let same = (1..).zip(lines(&text).map(str::trim)).filter(|(_, line)| *line == target.text);
        let line = same.min_by_key(|(number, _)| target.line.abs_diff(*number)).map(|(_, line)| line);
        let found = match &proposal.goal {
            Goal::Gone { program, stale } => {
                let uses = logical_lines(&text).filter_map(|command| given(command, program, stale));
                uses.min_by_key(|found| {
                    line.is_none_or(|line| !Span::of(line, &text).contains(Span::of(found, &text).start()))
                })
            }
            _ => line,
        };
        Some(Span::of(found?, &text))
    }

    /// Differs once a file is edited, created or made executable. Line endings do not count.
    pub fn state_of(&self, file: &WorkspacePath) -> String {
        let text = self
            .text(file)
            .map(|text| lines(syntax::text::without_bom(&text)).collect::<Vec<_>>().join("\n"));
        format!("{:016x}", xxh3_64(format!("{text:?} {}", self.lacks_execute_bit(file)).as_bytes()))
    }

    /// The skills of any catalog with a firm trigger in a request, each once.
    pub fn asked_for(&self, catalogs: &[&WorkspacePath], request: &str) -> Vec<FileId> {
        let firing = catalogs.iter().flat_map(|catalog| self.triggers().firing(catalog, request));
        let firm =
            firing.filter(|firing| firing.fit == Fit::Firm && !self.routes().is_always_on(firing.skill));
        let mut skills: Vec<FileId> = firm.map(|firing| self.ranked_copies(firing.skill)[0]).collect();
        skills.sort_unstable();
        skills.dedup();
        skills
    }
}
