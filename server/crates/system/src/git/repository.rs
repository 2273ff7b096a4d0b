//! Where a repository begins, how it is set up, and what it tracks. A plain check seldom has to start git for this.

use std::collections::BTreeMap;
use std::env;
use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use gix_hash::{Kind, ObjectId};

use super::command::Reader;
use super::index;
use crate::RealFiles;
use analysis::disk::FileSystem;
use analysis::disk::git::{Git, Settings, Tracked};
use analysis::disk::history::{self, Question};
use syntax::text::{WorkspacePath, WorkspacePathBuf, pattern};

pub struct RealGit;

impl Git for RealGit {
    fn history(&self, root: &Path, questions: &mut dyn Iterator<Item = Question>) -> history::Answers {
        let folders = Folders::around(root)?;
        if folders.common.join("shallow").exists() {
            return None;
        }

        // A damaged repository must cost no more than its history.
        catch_unwind(AssertUnwindSafe(|| super::history::answer(root, questions))).ok()?.ok()
    }

    fn is_top(&self, folder: &Path) -> bool {
        Folders::of(folder).is_some()
    }

    fn main_checkout(&self, top: &Path) -> Option<PathBuf> {
        let Folders { own, common } = Folders::of(top)?;
        common.parent().filter(|_| own != common && common.ends_with(".git")).map(PathBuf::from)
    }

    fn settings(&self, top: &Path) -> Settings {
        static KNOWN: Answers<Vec<Stamp>, Settings> = Answers::new();
        let Some(folders) = Folders::of(top) else { return Settings::default() };

        // Only git reads its settings rightly. But most people set neither of ours, which a glance shows.
        let files = folders.config_files();
        let is_set = env::vars_os().any(|(name, _)| name.as_encoded_bytes().starts_with(b"GIT_CONFIG"))
            || files.iter().filter_map(|file| RealFiles.read_bytes(file).ok()).any(|bytes| {
                let text = String::from_utf8_lossy(&bytes).to_ascii_lowercase();
                ["excludesfile", "ignorecase", "[include"].iter().any(|word| text.contains(word))
            });

        let mut settings = match is_set {
            true => KNOWN.get(top, files.iter().map(|file| stamp(file)).collect(), || configured(top)),
            false => defaults(),
        };
        settings.ignore_files.push(folders.common.join("info/exclude"));
        settings
    }

    fn tracked(&self, top: &Path) -> Arc<Tracked> {
        static KNOWN: Answers<Stamp, Arc<Tracked>> = Answers::new();
        let Some(folders) = Folders::of(top) else { return Arc::default() };

        let file = folders.own.join("index");
        KNOWN.get(top, stamp(&file), || Arc::new(index::tracked(top, &file, folders.hash())))
    }
}

/// The files, there or not, of which one changes whenever the index, the last commit or its history does.
pub fn state_files(folder: &Path) -> Option<Vec<PathBuf>> {
    let folders = Folders::around(folder)?;
    let shared = ["packed-refs", "reftable", "shallow"].map(|name| folders.common.join(name));
    Some(
        folders
            .head_files()
            .chain(shared)
            .chain(["index", "reftable"].map(|name| folders.own.join(name)))
            .collect(),
    )
}

/// The last commit of the repository that a folder is in; `None` before the first.
pub(super) fn head(folder: &Path) -> anyhow::Result<Option<ObjectId>> {
    let parse = |text: &str| ObjectId::from_hex(text.trim().as_bytes()).ok();

    // A branch that is in use nearly always has a file of its own. Git knows the other places.
    let file = Folders::around(folder).and_then(|folders| folders.head_files().last());
    if let Some(commit) = file.and_then(|file| parse(&RealFiles.read_text(&file).ok()?.0)) {
        return Ok(Some(commit));
    }
    Ok(parse(&Reader::of_objects(folder).text(&["rev-parse", "--revs-only", "HEAD"])?))
}

/// A folder's path from the top of its repository.
pub(super) fn from_top(folder: &Path) -> Option<WorkspacePathBuf> {
    WorkspacePath::from_root(folder.ancestors().find(|above| RealGit.is_top(above))?, folder)
}

pub(super) fn objects_folder(folder: &Path) -> Option<PathBuf> {
    Some(Folders::around(folder)?.common.join("objects"))
}

/// Where git keeps a work tree's own state, and what all work trees of the repository share.
struct Folders {
    own: PathBuf,
    common: PathBuf,
}

impl Folders {
    fn around(folder: &Path) -> Option<Folders> {
        folder.ancestors().find_map(Folders::of)
    }

    fn of(top: &Path) -> Option<Folders> {
        let text = |file: &Path| Some(RealFiles.read_text(file).ok()?.0.trim_end().to_owned());

        let mut own = top.join(".git");
        if !fs::metadata(&own).ok()?.is_dir() {
            own = RealFiles.resolve(&top.join(text(&own)?.strip_prefix("gitdir: ")?));
        }
        let common =
            text(&own.join("commondir")).map_or_else(|| own.clone(), |way| RealFiles.resolve(&own.join(way)));

        let has_head = RealFiles.kind_at(&own.join("HEAD")).is_some();
        (has_head && common.join("objects").is_dir() && common.join("refs").is_dir())
            .then_some(Folders { own, common })
    }

    /// Git writes this setting itself, and takes it from no other file.
    fn hash(&self) -> Kind {
        let settings = RealFiles.read_text(&self.common.join("config")).unwrap_or_default().0;
        match pattern!(r"(?im-u)^\s*objectformat\s*=\s*sha256").is_match(&settings) {
            true => Kind::Sha256,
            false => Kind::Sha1,
        }
    }

    /// `HEAD`, and each file that the one before names.
    fn head_files(&self) -> impl Iterator<Item = PathBuf> {
        const MAX_SYMBOLIC_REFS: usize = 5;

        let named_by = |file: &PathBuf| {
            Some(self.common.join(RealFiles.read_text(file).ok()?.0.strip_prefix("ref:")?.trim()))
        };
        std::iter::successors(Some(self.own.join("HEAD")), named_by).take(MAX_SYMBOLIC_REFS + 1)
    }

    /// Git for macOS or Windows has its system file elsewhere, but `ignorecase` in every repository.
    fn config_files(&self) -> Vec<PathBuf> {
        let personal = [home().map(|home| home.join(".gitconfig")), personal_file("config")];
        let others = ["/etc/gitconfig".into(), self.common.join("config"), self.own.join("config.worktree")];
        personal.into_iter().flatten().chain(others).collect()
    }
}

fn defaults() -> Settings {
    Settings { ignore_files: personal_file("ignore").into_iter().collect(), ignores_case: false }
}

fn configured(top: &Path) -> Settings {
    let git = Reader::of_objects(top);
    let get = |kind: &str, key: &str| git.records(&["config", "-z", kind, "--get", key]).ok()?.pop();

    Settings {
        ignore_files: get("--path", "core.excludesFile")
            .map_or(defaults().ignore_files, |it| vec![top.join(it)]),
        ignores_case: get("--bool", "core.ignoreCase").is_some_and(|value| value == "true"),
    }
}

/// Git prefers `HOME` on Windows too.
fn home() -> Option<PathBuf> {
    env::var_os("HOME").map(PathBuf::from).or_else(env::home_dir)
}

fn personal_file(name: &str) -> Option<PathBuf> {
    let chosen = env::var_os("XDG_CONFIG_HOME").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    Some(chosen.or_else(|| Some(home()?.join(".config")))?.join("git").join(name))
}

/// Changes when its file does.
type Stamp = Option<(SystemTime, u64)>;

fn stamp(file: &Path) -> Stamp {
    let found = fs::metadata(file).ok()?;
    Some((found.modified().ok()?, found.len()))
}

/// Git's last answer for each repository, so that the server does not ask again with each saved file.
struct Answers<Key, Answer>(Mutex<BTreeMap<PathBuf, (Key, Answer)>>);

impl<Key: PartialEq, Answer: Clone> Answers<Key, Answer> {
    const fn new() -> Self {
        Answers(Mutex::new(BTreeMap::new()))
    }

    fn get(&self, top: &Path, key: Key, ask: impl FnOnce() -> Answer) -> Answer {
        let all = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, answer)) = all().get(top).filter(|(known, _)| *known == key) {
            return answer.clone();
        }

        let answer = ask();
        all().insert(top.into(), (key, answer.clone()));
        answer
    }
}
