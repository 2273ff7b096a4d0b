//! Which resolvers a host's model gets to see: those among its instructions, and those that it is sent on to.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use crate::cues::routes::{READ_ELSEWHERE, READING_FORBIDDEN};
use crate::facts::resolver::Role;
use crate::index::FileId;
use crate::listing::{Listing, Machine};
use crate::workspace::Workspace;
use syntax::text::pattern;

/// A model may go from its instructions to an index, and from there to a resolver or two, but not much further.
pub const MAX_STEPS: usize = 4;

pub struct Resolvers {
    /// In the order of their paths.
    all: Vec<Resolver>,
}

/// A file that another sends the model on to.
pub struct Lead {
    pub file: PathBuf,
    pub is_import: bool,
}

struct Resolver {
    id: FileId,
    real_file: PathBuf,
    /// It is no host's file of instructions, and is there only to route.
    is_for_any_host: bool,
    is_read: bool,
}

impl Resolvers {
    pub fn new(workspace: &Workspace, machine: &Machine, listing: &Listing) -> Resolvers {
        let found = workspace.index().documents().filter_map(|(id, document)| {
            let is_for_any_host = document.facts.resolver()?.role != Role::Instructions;
            Some(Resolver {
                id,
                real_file: workspace.disk().resolve(&document.path),
                is_for_any_host,
                is_read: false,
            })
        });
        let mut resolvers = Resolvers { all: found.collect() };
        resolvers.all.sort_by_key(|resolver| workspace.index().path(resolver.id));

        // A skill that the model can load may send it on too.
        let skills = listing.entries.iter().filter(|entry| entry.is_listed() && entry.refusal.is_none());
        let starts = listing.instructions.iter().chain(skills.filter_map(|entry| entry.file.as_ref()));
        let mut queue: VecDeque<(PathBuf, usize)> = starts.map(|file| (file.clone(), 0)).collect();
        let mut seen = FxHashSet::default();

        while let Some((file, steps)) = queue.pop_front().filter(|_| resolvers.unread().next().is_some()) {
            let real = machine.files.resolve(&file);
            resolvers.all.iter_mut().for_each(|resolver| resolver.is_read |= resolver.real_file == real);

            if steps < MAX_STEPS && seen.insert(real) {
                let next = resolvers.leads_from(&file, workspace.root(), machine);
                queue.extend(next.into_iter().map(|next| (next.file, steps + 1)));
            }
        }
        resolvers
    }

    pub fn is_read(&self, id: FileId) -> bool {
        self.all.iter().any(|resolver| resolver.id == id && resolver.is_read)
    }

    pub fn is_resolver(&self, real_file: &Path) -> bool {
        self.all.iter().any(|resolver| resolver.real_file == real_file)
    }

    pub fn unread(&self) -> impl Iterator<Item = FileId> {
        self.all.iter().filter(|resolver| !resolver.is_read).map(|resolver| resolver.id)
    }

    /// Takes it that the agent is told of each resolver that belongs to no one host, and gives those.
    pub fn assume_told(&mut self) -> Vec<FileId> {
        let untold = self.all.iter_mut().filter(|resolver| resolver.is_for_any_host && !resolver.is_read);
        let assume = |resolver: &mut Resolver| {
            resolver.is_read = true;
            resolver.id
        };
        untold.map(assume).collect()
    }

    /// Naming a file that only routes is enough. Any other must be imported, or the model told to read it.
    pub fn leads_from(&self, file: &Path, root: &Path, machine: &Machine) -> Vec<Lead> {
        let Ok((text, _)) = machine.files.read_text(file) else { return Vec::new() };
        let text = pattern!(r"(?s)<!--.*?-->").replace_all(&text, "");
        let bases = [file.parent().unwrap_or(root), &machine.folder, root];
        let mut leads = Vec::new();

        for line in text.lines() {
            for found in pattern!(r"(@?)([\w.~/-]+\.(?:mdc?|ya?ml|json))\b").captures_iter(line) {
                let (_, [import, written]) = found.extract();
                if READING_FORBIDDEN.is_match(&line[..found.get(0).map_or(0, |whole| whole.start())]) {
                    continue;
                }

                let mut places = bases.iter().filter_map(|base| machine.expand(written, base));
                let exact = places.find(|place| machine.files.is_file(place));
                let real = exact.as_ref().map(|exact| machine.files.resolve(exact));

                let named = self.all.iter().filter(|resolver| {
                    let file = &resolver.real_file;
                    resolver.is_for_any_host
                        && real.as_ref().map_or(file.ends_with(written), |real| real == file)
                });
                let lead = |file: PathBuf| Lead { file, is_import: !import.is_empty() };
                leads.extend(named.map(|resolver| lead(resolver.real_file.clone())));

                let is_order = !import.is_empty() || READ_ELSEWHERE.is_match(line) || text.trim() == written;
                leads.extend(exact.filter(|_| is_order && written.ends_with(".md")).map(lead));
            }
        }
        leads
    }
}
