//! Holds a reference to the project round it: to what git says has gone, and to the tasks that it defines.

use std::rc::Rc;
use std::sync::Arc;

use super::{Doubt, Evidence, Followed, Location, Referrer, Target, Verdict};
use crate::disk::Presence;
use crate::disk::history::Question;
use crate::facts::references::wording::{Excuse, Ground};
use crate::facts::references::{Form, Reference, References, project};
use crate::facts::task_files::{self, Defined, Task};
use crate::index::catalog;
use crate::index::key::Topic;
use syntax::text::spelling::{near_miss, nearest};
use syntax::text::{WorkspacePath, WorkspacePathBuf};

const MAX_INCLUDES: usize = 20;
/// How many other packages or Makefiles are asked for a task.
const MAX_OTHERS: usize = 200;
/// Folders that discovery passes over, and that often have tasks of their own.
const UNDISCOVERED: [&str; 3] = ["tests", "test", "build"];
/// Make needs no rule for a file that is there, or that it can build from one of these.
const MADE_FROM: [&str; 6] = ["", ".c", ".cc", ".cpp", ".o", ".sh"];

impl<'a> Referrer<'_, 'a> {
    pub(super) fn in_the_project(&self, written: &str) -> Location {
        match self.look_from(self.file.parent().ancestors(), written) {
            Location::Absent | Location::OtherCase(_) => Location::Unknown(Doubt::Project),
            location => location,
        }
    }

    /// The verdict on a path or a name that the tree alone could not call missing, once git has been heard.
    pub(super) fn with_history(&self, reference: &Reference, verdict: Verdict) -> Verdict {
        let is_open = match &verdict {
            Verdict::Unknown(Doubt::Project | Doubt::TeachesSkills) => reference.form.is_path(),
            Verdict::Unknown(Doubt::OnlyAWord | Doubt::OtherList) => reference.text.contains('-'),
            Verdict::Excused(excuse) => reference.form.is_path() && !outweighs_history(excuse),
            _ => false,
        };
        let Some(path) = self.former_place(reference).filter(|_| is_open) else { return verdict };
        if self.view.probe(&path) != Presence::Absent || !self.is_checked() {
            return verdict;
        }

        let question = Question { file: self.file.into(), text: reference.plain().into(), path };
        match (self.view.ask(&question), verdict) {
            (None, Verdict::Unknown(_)) if self.view.index.lacks_history => {
                Verdict::Unknown(Doubt::NoHistory)
            }
            (None, verdict) => verdict,
            _ if self.is_ignored_as_file_or_folder(&question.path) => Verdict::Unknown(Doubt::Ignored),
            (Some(gone), verdict) if gone.to.is_none() && self.is_in_a_subproject(reference) => verdict,
            (Some(gone), _) => {
                match self.excuse(reference).filter(|it| reference.form.is_name() || outweighs_history(it)) {
                    Some(excuse) => Verdict::Excused(excuse),
                    None => Verdict::Missing(Evidence::Gone(Box::new(gone.clone()))),
                }
            }
        }
    }

    fn former_place(&self, reference: &Reference) -> Option<WorkspacePathBuf> {
        let project = project::around(self.file);
        if reference.form.is_path() {
            return project?.join(&reference.text).filter(|_| reference.plain().contains('/'));
        }

        // A subagent or a command has its skills in the folder next to its own.
        let own = Some(catalog::around(self.file.parent())).filter(|catalog| !catalog.is_empty());
        let home = self.file.ancestors().find(|folder| ["agents", "commands"].contains(&folder.file_name()));
        let catalog = own.map(WorkspacePathBuf::from).or_else(|| Some(home?.parent().child("skills")))?;
        Some(catalog.child(&reference.text).child("SKILL.md"))
    }

    /// Some rules are for folders alone, and what is missing may have been one.
    fn is_ignored_as_file_or_folder(&self, path: &WorkspacePath) -> bool {
        self.view.is_ignored(path) || self.view.index.disk.ignores().is_ignored(path, true)
    }

    /// In a repository of several projects, a path may lead from one of those.
    fn is_in_a_subproject(&self, reference: &Reference) -> bool {
        let end = format!("/{}", reference.plain().trim_end_matches('/'));
        let has_it = |file: &WorkspacePathBuf| {
            file.match_indices(&end)
                .any(|(at, _)| matches!(file.as_bytes().get(at + end.len()), None | Some(b'/')))
        };

        self.view.read(Topic::Listing, WorkspacePath::ROOT);
        end.matches('/').count() > 1 && self.view.index.files_within(WorkspacePath::ROOT).any(has_it)
    }

    fn files_named(&self, names: &[&str]) -> Vec<&'a WorkspacePath> {
        self.view.read(Topic::Listing, WorkspacePath::ROOT);
        let all = self.view.index.files_within(WorkspacePath::ROOT).map(|file| &**file);
        all.filter(|file| names.contains(&file.file_name())).take(MAX_OTHERS).collect()
    }

    pub fn followed_tasks(&self) -> Vec<Followed<'a>> {
        self.stored().map_or(Vec::new(), |references| self.follow_tasks(references))
    }

    pub(super) fn follow_tasks<'r>(&self, references: &'r References) -> Vec<Followed<'r>> {
        let calls = references.all.iter().filter(|it| it.form.is_task());
        calls
            .map(|call| Followed::new(call, self.follow_task(call).unwrap_or(Verdict::Unknown(Doubt::Tasks))))
            .collect()
    }

    fn follow_task(&self, call: &Reference) -> Option<Verdict> {
        let (view, name, file_names) = (self.view, &*call.text, task_files::names_for(call.form));
        let (folder, file) = self.task_file(call)?;

        let known = self.tasks_in(&file, call.form)?;
        if known.iter().any(|task| task == name) {
            return Some(Verdict::Found(Target::Task(file)));
        }

        // The prose may have sent the agent to another package.
        let has_it = |other: &WorkspacePath| {
            self.tasks_in(other, call.form).is_none_or(|all| all.iter().any(|it| it == name))
        };
        let undiscovered = UNDISCOVERED
            .iter()
            .flat_map(|it| file_names.iter().map(|name| file.parent().child(it).child(name)));
        let mut others =
            self.files_named(file_names).into_iter().map(WorkspacePathBuf::from).chain(undiscovered);

        if others.any(|other| view.exists(&other) && has_it(&other))
            || (call.form == Form::MakeTarget
                && MADE_FROM.iter().any(|ending| view.exists(&folder.child(&format!("{name}{ending}")))))
        {
            return None;
        }

        // The file may tell the agent to define it.
        let definitions = [format!("\"{name}\":"), format!("\n{name}:"), format!("scripts.{name}=")];
        if definitions.iter().any(|it| self.text().is_none_or(|text| text.contains(it))) {
            return Some(Verdict::Unknown(Doubt::MadeInUse));
        }

        let names = || known.iter().map(String::as_str).filter(|it| !it.starts_with('.'));
        let slip = near_miss(name, names());
        let guess =
            slip.or_else(|| nearest(name, names()).filter(|it| strsim::jaro_winkler(it, name) > 0.85));

        Some(match self.excuse(call) {
            Some(excuse)
                if outweighs_history(&excuse) || (excuse.ground == Ground::Example && slip.is_none()) =>
            {
                Verdict::Excused(excuse)
            }
            _ => Verdict::Missing(Evidence::NoSuchTask(file, guess.map(Box::from))),
        })
    }

    /// The tasks that a call could name, each with the file that defines it. There may be more.
    pub fn tasks_for(&self, call: &Reference) -> Vec<(WorkspacePathBuf, Task)> {
        self.task_file(call).map_or(Vec::new(), |(_, file)| self.read_tasks(&file, call.form).0)
    }

    /// The folder that a call is made in, and the file that its runner reads.
    fn task_file(&self, call: &Reference) -> Option<(WorkspacePathBuf, WorkspacePathBuf)> {
        let (view, file_names) = (self.view, task_files::names_for(call.form));
        let folder = project::around(self.file)?.join(call.qualifier.as_deref().unwrap_or("."))?;

        // Only make does not look in the folders above.
        let reach = if call.form == Form::MakeTarget { 1 } else { usize::MAX };
        let file = folder
            .ancestors()
            .take(reach)
            .flat_map(|above| file_names.iter().map(|it| above.child(it)))
            .find(|file| view.exists(file))?;
        (folder.is_empty() || view.exists(&folder)).then_some((folder, file))
    }

    /// Their names. `None` where they cannot all be known.
    fn tasks_in(&self, file: &WorkspacePath, form: Form) -> Option<Rc<[String]>> {
        let read = || {
            let (tasks, is_whole) = self.read_tasks(file, form);
            let implied = task_files::IMPLIED_SCRIPTS.into_iter().filter(|_| form == Form::PackageScript);
            is_whole.then(|| {
                tasks.into_iter().map(|(_, task)| task.name).chain(implied.map(String::from)).collect()
            })
        };
        self.tasks.borrow_mut().entry(file.into()).or_insert_with(read).clone()
    }

    /// With those of the files that it includes, and whether that is all of them.
    fn read_tasks(&self, file: &WorkspacePath, form: Form) -> (Vec<(WorkspacePathBuf, Task)>, bool) {
        let (mut tasks, mut unread, mut is_whole) = (Vec::new(), vec![Some(file.to_owned())], true);

        for _ in 0..MAX_INCLUDES {
            let Some(next) = unread.pop() else { return (tasks, is_whole) };
            let read = |next: WorkspacePathBuf| Some((self.defined_in(&next, form)?, next));
            let Some((defined, next)) = next.and_then(read) else {
                is_whole = false;
                continue;
            };

            let base = if form == Form::MakeTarget { file.parent() } else { next.parent() };
            unread.extend(defined.includes.iter().map(|it| base.join(it)));
            tasks.extend(defined.tasks.iter().map(|task| (next.clone(), task.clone())));
            is_whole &= !defined.is_open;
        }
        (tasks, false)
    }

    /// Most skills of a project ask about the same file.
    fn defined_in(&self, file: &WorkspacePath, form: Form) -> Option<Arc<Defined>> {
        let (view, read) = (self.view, || task_files::read(form, &self.view.text(file)?));

        // An included file may be of either kind, and a file is known to be plain only where nothing will change.
        match task_files::names_for(form).contains(&file.file_name()) && view.index.disk.is_plain(file) {
            true => view.index.parsed_tasks.get(file, read),
            false => read().map(Arc::new),
        }
    }
}

/// Such words are about the reference itself. That it is "the project's", or an example, is no excuse here.
fn outweighs_history(excuse: &Excuse) -> bool {
    !matches!(excuse.ground, Ground::Elsewhere | Ground::Example | Ground::Shown)
}
