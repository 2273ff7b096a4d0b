//! What following a reference comes to, and the words for why.

use crate::disk::history::Gone;
use crate::facts::references::wording::{Excuse, Ground};
use crate::index::{FileId, View};
use syntax::text::{WorkspacePathBuf, excerpt, one_line};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    Found(Target),
    /// Only these become findings.
    Missing(Evidence),
    /// It is absent, and the text says that it may be.
    Excused(Excuse),
    Unknown(Doubt),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    Skill(FileId),
    /// A subagent or a command.
    Entity(FileId),
    /// A plugin, a group of skills, or a prompt that no host would find where it lies.
    Other,
    /// With the folder that the path is written from.
    Path {
        base: WorkspacePathBuf,
        file: WorkspacePathBuf,
    },
    Heading,
    /// With the file that defines it.
    Task(WorkspacePathBuf),
}

/// Why an absent target was meant to be there.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Evidence {
    /// The way that it is written is enough.
    Form,
    /// Only this file is there, which differs in the case of its letters.
    OtherCase(WorkspacePathBuf),
    NearFile(WorkspacePathBuf),
    NearName(FileId),
    /// A subagent or a command has nearly this name, or has it only as its file's.
    NearEntity(FileId),
    /// It is dispatched as a subagent, and only this skill has the name.
    OnlyASkill(FileId),
    /// The project or plugin keeps its own subagents, and this is not among them.
    OwnSubagents,
    /// The nearest heading's anchor, and whether it is only a slip away.
    NearHeading(Box<str>, bool),
    /// Others of its list lead somewhere.
    Neighbours,
    /// It stands in a catalog's own list of its skills, which leaves out some that are there.
    StaleIndex,
    Archived(FileId),
    /// Git shows that it was there while this file named it.
    Gone(Box<Gone>),
    /// The file that would define it, and the nearest name there.
    NoSuchTask(WorkspacePathBuf, Option<Box<str>>),
    /// It is here, but not in the plugin that the prefix names.
    OtherPlugin(FileId),
}

/// Why nobody can tell from this tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    Outside,
    Project,
    Installed,
    Ignored,
    Built,
    /// Another mention in the file shows that it appears when the skill is used.
    MadeInUse,
    TeachesSkills,
    CopiedPage,
    External,
    BuiltIn,
    OtherPlugin,
    OtherList,
    OnlyAWord,
    Changing,
    NoHistory,
    Tasks,
}

impl Verdict {
    pub fn name(&self) -> &'static str {
        match self {
            Verdict::Found(_) => "found",
            Verdict::Missing(_) => "missing",
            Verdict::Excused(_) => "excused",
            Verdict::Unknown(_) => "unknown",
        }
    }

    /// One sentence. `text` is that of the file with the reference.
    pub fn reason(&self, view: &View, text: &str) -> String {
        match self {
            Verdict::Found(Target::Skill(skill)) => format!("It is the skill in `{}`.", view.path(*skill)),
            Verdict::Found(Target::Entity(id)) => {
                let noun = view.entities().of(*id).map_or("file", |entity| entity.kind.noun());
                format!("It is the {noun} in `{}`.", view.path(*id))
            }
            Verdict::Found(Target::Other) => "It is a plugin, a prompt or a folder of skills here.".into(),
            Verdict::Found(Target::Path { file, .. }) => format!("It leads to `{file}`."),
            Verdict::Found(Target::Heading) => "The page has that heading.".into(),
            Verdict::Found(Target::Task(file)) => format!("`{file}` defines it."),
            Verdict::Missing(evidence) => evidence.reason(view),
            Verdict::Excused(excuse) => {
                let words = one_line(excuse.words.slice(text));
                let words = excerpt(words.trim_matches([' ', '*', ',', ':', '(', ')']));
                format!("It is not there, but \"{words}\" {}.", meaning(excuse.ground))
            }
            Verdict::Unknown(doubt) => doubt.reason().into(),
        }
    }
}

fn meaning(ground: Ground) -> &'static str {
    match ground {
        Ground::Optional => "says that it need not be",
        Ground::Written => "says that the agent makes it",
        Ground::Tested => "tests whether it is",
        Ground::Past => "puts it in the past",
        Ground::Forbidden => "says not to use it",
        Ground::Elsewhere => "says that it is not, or not yet, in this tree",
        Ground::Example => "makes it an example",
        Ground::Shown => "marks code that does not open it",
    }
}

impl Evidence {
    fn reason(&self, view: &View) -> String {
        let cause = match self {
            Evidence::Form => "nothing beside it says that it may be absent".into(),
            Evidence::OtherCase(file) => format!("`{file}` differs only in letter case"),
            Evidence::NearFile(file) => format!("`{file}` is nearly the same"),
            Evidence::NearName(skill) => format!("`{}` is nearly the same", view.label(*skill)),
            Evidence::NearEntity(id) => format!("`{}` is nearly the same", view.entities().word(*id)),
            Evidence::OnlyASkill(skill) => format!("`{}` is a skill, not a subagent", view.path(*skill)),
            Evidence::OwnSubagents => "this project or plugin keeps its own subagents".into(),
            Evidence::NearHeading(anchor, _) => format!("the nearest heading is `#{}`", excerpt(anchor)),
            Evidence::Neighbours => "others in its list are".into(),
            Evidence::StaleIndex => "this list of the catalog leaves out skills that are".into(),
            Evidence::Gone(gone) => match &gone.to {
                Some(to) => format!("it moved to `{to}` {}", gone.when()),
                None => format!("it was deleted {}", gone.when()),
            },
            Evidence::NoSuchTask(file, _) => format!("all that `{file}` defines is known"),
            Evidence::Archived(skill) => format!("`{}` is in an archive", view.path(*skill)),
            Evidence::OtherPlugin(skill) => format!("`{}` is not in that plugin", view.path(*skill)),
        };
        format!("It is not there, and {cause}.")
    }
}

impl Doubt {
    fn reason(self) -> &'static str {
        match self {
            Doubt::Outside => "It leads out of the tree, into a submodule or through a dangling link.",
            Doubt::Project => "It is not here, and may be a path of the project that the skill is used in.",
            Doubt::Installed => "It is not here, and may be on the machine where the agent runs.",
            Doubt::Ignored => "Git ignores that path, so each user may have their own.",
            Doubt::Built => "It is in a folder that a build or a run fills.",
            Doubt::MadeInUse => "Another line of this file writes it, or tests whether it is there.",
            Doubt::TeachesSkills => {
                "This skill is about writing skills or subagents, so this may be an illustration."
            }
            Doubt::CopiedPage => {
                "Most such links on this page lead nowhere, as in a page copied from elsewhere."
            }
            Doubt::External => "The settings list it under `external`.",
            Doubt::BuiltIn => "It is one of a host's own commands or subagents.",
            Doubt::OtherPlugin => "Its prefix names no plugin of this tree.",
            Doubt::OtherList => "Too little of its list resolves for it to be a list of this tree's skills.",
            Doubt::OnlyAWord => "Nothing in the tree shows that one of its own is meant.",
            Doubt::NoHistory => {
                "It is not here, and git has no history, or only a shallow one, to show whether it once was."
            }
            Doubt::Tasks => "It may be another package's, or the project's tasks cannot all be known.",
            Doubt::Changing => "The file has changed since it was read.",
        }
    }
}
