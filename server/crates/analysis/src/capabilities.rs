//! What a skill, a subagent, a command or a plugin may do. These are facts to read, and nothing here judges them.
//!
//! All of it is worked out on request, so a check pays nothing for it.

mod contacts;
mod grants;
mod hooks;
mod plugins;
mod prompts;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use crate::facts::{self, writing::hidden};
use crate::index::{FileId, View};
pub use plugins::name_of as plugin_name;
use syntax::text::{WorkspacePath, WorkspacePathBuf, counted, one_line, path, secrets};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    Tool,
    LoadCommand,
    Hook,
    Script,
    Host,
    HiddenText,
}

impl Kind {
    pub fn name(self) -> &'static str {
        ["tool", "load-command", "hook", "script", "host", "hidden-text"][self as usize]
    }

    /// What stands before a list of them.
    pub fn heading(self) -> &'static str {
        ["Granted unasked", "Runs as it loads", "Hooks", "Scripts", "Contacts", "Hidden text"][self as usize]
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Capability {
    pub kind: Kind,
    /// One line, which stays the same when lines or the holder's folder move.
    pub text: String,
    pub file: WorkspacePathBuf,
}

impl Capability {
    /// Whether it runs something by itself, grants a shell, or hides text.
    pub fn needs_approval(&self) -> bool {
        match self.kind {
            Kind::Tool => grants::is_shell(&self.text),
            Kind::LoadCommand | Kind::Hook | Kind::HiddenText => true,
            Kind::Script | Kind::Host => false,
        }
    }

    /// Wherever each is written.
    pub fn is_same(&self, other: &Capability) -> bool {
        (self.kind, &self.text) == (other.kind, &other.text)
    }
}

/// For a skill, a subagent, a command, a manifest or a file of hooks. Sorted, each once. A file outside the root has
/// none, since it may not be quoted.
pub fn of(view: &View, id: FileId) -> Vec<Capability> {
    let mut found = Found::new(view);
    found.add_holder(id);
    found.finish()
}

/// Of a skill's folder as a whole: the skill, any skill or plugin within it, and `files` that a scan may pass over.
pub fn of_folder(view: &View, folder: &WorkspacePath, files: &[&WorkspacePath]) -> Vec<Capability> {
    let mut found = Found::new(view);
    let is_nested = |id| view.skill(id).is_some() || plugins::name_of(view, id).is_some();
    let is_shipped = |id| view.entities().of(id).is_some_and(|entity| entity.owner.is_within(folder));

    let documents = view.files_within(folder).into_iter().filter_map(|file| view.document_at(file));
    documents.filter(|&id| is_nested(id) || is_shipped(id)).for_each(|id| found.add_holder(id));
    files.iter().for_each(|file| found.add_hidden_text(file, folder));
    found.finish()
}

/// Of files that belong to no holder.
pub fn of_files(view: &View, files: &[&WorkspacePath]) -> Vec<Capability> {
    let mut found = Found::new(view);
    files.iter().for_each(|file| found.add_hidden_text(file, WorkspacePath::ROOT));
    found.finish()
}

/// All that can have capabilities, in order of path and with the name to show. Of a set of copies, one is given.
pub fn holders(view: &View) -> Vec<(FileId, String)> {
    let skills = view.skills().filter(|&id| view.copies(id).first() == Some(&id));
    let mut holders = Vec::from_iter(skills.map(|id| (id, view.title(id).to_owned())));

    let is_a_link = |id| view.document(id).and_then(|it| view.document_at(it.real_inside()?)) != Some(id);
    let is_repeated = |id| is_a_link(id) && view.entities().twins(id).into_iter().any(|it| !is_a_link(it));
    let entities = view.entities().each().filter(|entity| !is_repeated(entity.id));
    holders.extend(entities.map(|entity| (entity.id, entity.called())));

    holders.extend(view.documents().filter_map(|id| Some((id, plugins::name_of(view, id)?))));
    holders.sort_by_key(|&(id, _)| view.path(id));
    holders
}

/// Sorted capabilities, one run for each kind.
pub fn by_kind(all: &[Capability]) -> impl Iterator<Item = (Kind, &[Capability])> {
    all.chunk_by(|a, b| a.kind == b.kind).map(|run| (run[0].kind, run))
}

/// The capabilities of one holder, as they are gathered.
struct Found<'v, 'a> {
    view: &'v View<'a>,
    all: Vec<Capability>,
    /// These are read for hosts together, since one may hold the addresses that another calls.
    scripts: BTreeSet<WorkspacePathBuf>,
}

impl<'v, 'a> Found<'v, 'a> {
    fn new(view: &'v View<'a>) -> Self {
        Found { view, all: Vec::new(), scripts: BTreeSet::new() }
    }

    fn add_holder(&mut self, id: FileId) {
        match self.view.document(id).filter(|document| !document.is_outside()).map(|document| document.kind) {
            Some(facts::Kind::Skill) => prompts::of_skill(self, id),
            Some(facts::Kind::Manifest) => plugins::of_manifest(self, id),
            Some(facts::Kind::Hooks) => plugins::of_hooks_file(self, id),
            Some(_) => prompts::of_entity(self, id),
            None => {}
        }
    }

    fn add(&mut self, kind: Kind, text: &str, file: &WorkspacePath) {
        let text = one_line(&hidden::marked(&secrets::without_keys(text)));
        self.all.push(Capability { kind, text, file: file.into() });
    }

    /// Something that runs by itself, and the hosts that it names.
    fn add_command(&mut self, kind: Kind, label: &str, command: &str, file: &WorkspacePath) {
        let lines = Vec::from_iter(command.lines().map(str::trim).filter(|line| !line.is_empty()));
        self.add(kind, &format!("{label}{}", lines.join(" ⏎ ")), file);
        self.add_hosts(contacts::in_command(command), file);
    }

    fn add_hosts(&mut self, hosts: Vec<String>, file: &WorkspacePath) {
        self.all.extend(hosts.into_iter().map(|text| Capability {
            kind: Kind::Host,
            text,
            file: file.into(),
        }));
    }

    /// `home` is the folder that its path is given from, if it lies there.
    fn add_script(&mut self, file: &WorkspacePath, home: &WorkspacePath) {
        self.add(Kind::Script, file.below(home).unwrap_or(file), file);
        self.add_hidden_text(file, home);
        self.scripts.insert(file.into());
    }

    /// It never repeats what is hidden, since an agent may read it.
    fn add_hidden_text(&mut self, file: &WorkspacePath, home: &WorkspacePath) {
        let document = self.view.document_at(file).and_then(|id| self.view.document(id));
        let is_known_to_have_none = document.is_some_and(|it| {
            matches!(it.kind, facts::Kind::Skill | facts::Kind::Script)
                && it.facts.limit.is_none()
                && it.facts.writing.as_ref().is_none_or(|writing| writing.hidden.is_empty())
        });
        if is_known_to_have_none || path::is_media(file) {
            return;
        }

        let Some(text) = self.view.text(file) else { return };
        let runs = hidden::find(&text, !matches!(file.extension(), Some("md" | "mdx" | "txt")));
        let mut characters = runs.iter().flat_map(|run| run.slice(&text).chars());
        let Some(first) = characters.next().map(u32::from) else { return };

        let (count, name) = (counted(characters.count() + 1, "character"), file.below(home).unwrap_or(file));
        self.add(Kind::HiddenText, &format!("{count} in {name}, starting with U+{first:04X}"), file);
    }

    fn finish(mut self) -> Vec<Capability> {
        let scripts = std::mem::take(&mut self.scripts);
        let texts = Vec::from_iter(scripts.iter().filter_map(|file| Some((file, self.view.text(file)?))));
        if texts.iter().any(|(_, text)| contacts::can_connect(text)) {
            texts.iter().for_each(|(file, text)| self.add_hosts(contacts::in_script(text), file));
        }

        self.all.sort();
        self.all.dedup_by(|a, b| a.is_same(b));
        self.all
    }
}
