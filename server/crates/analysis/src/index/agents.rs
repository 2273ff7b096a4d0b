//! The agents that share a tree, and which skills their directives name.

use std::collections::{BTreeMap, BTreeSet};

use super::FileId;
use super::document::Document;
use super::groups::Agents;
use super::key::Topic;
use super::references::{Followed, Target, Verdict};
use crate::cues;
use crate::facts::references::sources;
use crate::facts::skill::is_every_agent;
use syntax::text::lines::line_start;
use syntax::text::phrase::normalize;
use syntax::text::spelling::near_miss;
use syntax::text::{Span, WorkspacePath, WorkspacePathBuf};

/// The standing instructions in an agent's own folder.
const DIRECTIVES: [&str; 7] =
    ["DIRECTIVES.md", "AGENTS.md", "CLAUDE.md", "GEMINI.md", "SOUL.md", "TOOLS.md", "HEARTBEAT.md"];
const MAX_FOLLOWED: usize = 20;

pub struct Agent<'a> {
    pub name: &'a str,
    /// Its directives or its subagent file. None, if only the settings name it.
    pub files: Vec<FileId>,
    /// Its own folder, if it has one.
    pub folder: Option<&'a WorkspacePath>,
}

/// A skill's name in a file.
#[derive(Clone, Copy)]
pub struct Naming {
    pub skill: FileId,
    pub file: FileId,
    pub span: Span,
}

/// The agent that a file may define, going by the file alone.
pub(super) fn name_in(document: &Document) -> Option<&str> {
    let folder = document.folder().file_name();
    match (document.path.file_name(), document.facts.page()) {
        ("DIRECTIVES.md" | "AGENTS.md", _) => {
            Some(folder.trim_start_matches("workspace-")).filter(|it| !it.is_empty())
        }
        (_, Some(head)) if sources::is_subagent(&document.path) && sources::is_prompt(&document.path) => {
            head.text("description").and(head.text("name"))
        }
        _ => None,
    }
}

/// The agent that a name under `applies-to` is a slip for.
pub fn misspelt_as<'a>(name: &str, agents: &[Agent<'a>]) -> Option<&'a str> {
    let names = || agents.iter().map(|agent| agent.name);
    let is_known = is_every_agent(name) || names().any(|known| known.eq_ignore_ascii_case(name));
    let is_a_host = crate::hosts::IDS.iter().any(|id| id.split('-').next() == Some(name) || *id == name);

    // `qa` and `qe`, or `worker-1` and `worker-2`, are different on purpose.
    let may_be_a_slip = name.len() > 3 && !name.ends_with(|c: char| c.is_ascii_digit());
    (may_be_a_slip && !is_known && !is_a_host).then(|| near_miss(name, names())).flatten()
}

impl<'a> Agents<'a> {
    /// In order of name. Capitals make no difference.
    pub fn all(&self) -> Vec<Agent<'a>> {
        let mut agents: BTreeMap<String, Agent> = BTreeMap::new();
        let blank = |name| Agent { name, files: Vec::new(), folder: None };
        agents.extend(self.settings().agents.iter().map(|name| (name.to_lowercase(), blank(&**name))));

        for id in self.subjects(Topic::Agents, ()).filter(|&id| self.defines_an_agent(id)) {
            let Some(name) = self.index.document(id).and_then(name_in) else { continue };
            let (agent, file) = (agents.entry(name.to_lowercase()).or_insert(blank(name)), self.path(id));

            if !DIRECTIVES.contains(&file.file_name()) {
                agent.files.push(id);
            } else if agent.folder != Some(file.parent()) {
                agent.folder = Some(file.parent());
                agent.files.extend(
                    DIRECTIVES.iter().filter_map(|name| self.document_at(&file.parent().child(name))),
                );
            }
        }
        agents.into_values().collect()
    }

    /// Any package may have an `AGENTS.md`, so that takes a sign that the folder is one agent's.
    fn defines_an_agent(&self, id: FileId) -> bool {
        let (file, folder) = (self.path(id), self.path(id).parent());
        let is_own = || {
            folder.parent().file_name() == "agents"
                || ["SOUL.md", "IDENTITY.md"].iter().any(|mark| self.exists(&folder.child(mark)))
        };
        (file.file_name() != "AGENTS.md" || is_own())
            && self.owner(id).is_none()
            && self.standing(id).is_live()
    }

    /// Whether the agent gets the skill: its `applies-to` allows that, and it is not in another agent's folder.
    pub fn is_given(&self, id: FileId, agent: &Agent, all: &[Agent]) -> bool {
        let is_in = |agent: &Agent| agent.folder.is_some_and(|folder| self.path(id).is_within(folder));
        self.skill(id).is_some_and(|(_, skill)| skill.serves(agent.name) && !skill.is_unlisted())
            && (is_in(agent) || !all.iter().any(is_in))
    }

    /// The skills that an agent's directives name, there or in a page that they point to.
    pub fn named_by(&self, agent: &Agent) -> Vec<Naming> {
        let pages = self.pages_of(agent).into_iter().filter_map(|page| self.document_at(&page));
        let pages = pages.filter(|&id| self.document(id).is_some_and(|it| it.facts.resolver().is_none()));
        agent.files.iter().copied().chain(pages).flat_map(|file| self.namings_in(file)).collect()
    }

    /// Whether the directives name other gates, and nothing that the agent is sent to read speaks of this one.
    pub fn is_unwired(&self, gate: FileId, agent: &Agent, named: &[Naming]) -> bool {
        let is_gate = |id: FileId| self.skill(id).is_some_and(|(_, skill)| skill.is_gate());
        if !named.iter().any(|it| is_gate(it.skill))
            || named.iter().any(|it| it.skill == gate)
            || self.routes().is_always_on(gate)
        {
            return false;
        }

        // A gate names its fellows only to say what it leaves to them.
        let skills = named.iter().map(|it| it.skill).filter(|&id| !is_gate(id));
        let mut read: BTreeSet<WorkspacePathBuf> =
            agent.files.iter().copied().chain(skills).map(|id| self.path(id).into()).collect();

        // A route says where a request goes, and not that the gate must be passed.
        let routes = self.routes().distinct_to(gate);
        let for_all = ["AGENTS.md", "CLAUDE.md"].map(|name| WorkspacePath::ROOT.child(name));
        let pages = self.pages_of(agent).into_iter().chain(for_all);
        read.extend(pages.filter(|page| routes.iter().all(|to| *self.path(to.resolver) != **page)));

        let name = format!(" {} ", normalize(self.label(gate)));
        !read
            .iter()
            .filter_map(|file| self.text(file))
            .any(|text| format!(" {} ", normalize(&text)).contains(&name))
    }

    fn namings_in(&self, file: FileId) -> Vec<Naming> {
        let Some(text) = self.text(self.path(file)) else { return Vec::new() };
        let is_denied = |at: usize| cues::mentions::EXEMPTED.is_match(&text[line_start(&text, at)..at]);

        let naming = |found: Followed| {
            let skill = found.skill(self).or_else(|| self.skill_around(path_of(&found)?))?;
            Some(Naming { skill, file, span: found.reference.span })
        };
        self.found_in(file)
            .into_iter()
            .filter(|it| !is_denied(it.reference.span.start()))
            .filter_map(naming)
            .collect()
    }

    /// The Markdown files that an agent's directives point to, other than skills.
    fn pages_of(&self, agent: &Agent) -> Vec<WorkspacePathBuf> {
        let is_page = |file: &&WorkspacePath| file.ends_with(".md") && !file.ends_with("SKILL.md");
        let pages_in = |&file: &FileId| -> Vec<WorkspacePathBuf> {
            self.found_in(file)
                .iter()
                .filter_map(path_of)
                .filter(is_page)
                .take(MAX_FOLLOWED)
                .map(Into::into)
                .collect()
        };
        agent.files.iter().flat_map(pages_in).collect()
    }

    fn found_in(&self, file: FileId) -> Vec<Followed<'static>> {
        let length = self.document(file).map_or(0, |document| document.text_length);
        self.referrer(file).found_in(&[Span::new(0, length)])
    }
}

fn path_of<'a>(found: &'a Followed) -> Option<&'a WorkspacePath> {
    match &found.verdict {
        Verdict::Found(Target::Path { file, .. }) => Some(file),
        _ => None,
    }
}
