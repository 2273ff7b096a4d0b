//! Fetches one commit of a git repository into a scratch folder, with no hook, filter or submodule.

use std::ffi::OsString;
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, ensure};

use super::address::Address;
use crate::system::{git, root};
use syntax::text::{WorkspacePath, path, pattern};

const MAX_BYTES: u64 = 2 << 30;
const MAX_FILES: usize = 200_000;
const CANNOT_RUN: &str = "cannot run `git`, which a URL needs";

const SETTINGS: [&str; 7] = [
    "protocol.ext.allow=never",
    "submodule.recurse=false",
    "core.sparseCheckout=false",
    "gc.auto=0",
    "maintenance.auto=false",
    // Gives up on a server that has stalled for a minute.
    "http.lowSpeedLimit=1",
    "http.lowSpeedTime=60",
];

/// Inside a git hook, these would lead our commands to the user's own repository.
const REPOSITORY_VARIABLES: [&str; 6] = [
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_COMMON_DIR",
    "GIT_SHALLOW_FILE",
    "GIT_QUARANTINE_PATH",
];

/// These outrank the repository's own attributes, so each file has the bytes that were committed.
const ATTRIBUTES: &str = "* -filter -text -ident -working-tree-encoding\n";

pub(super) struct Checkout {
    pub top: PathBuf,
    /// The folder that a link to a page names.
    pub folder: Option<String>,
    pub notes: Vec<String>,
}

/// `scratch` must be empty and canonical.
pub(super) fn fetch(address: &Address, revision: Option<&str>, scratch: &Path) -> anyhow::Result<Checkout> {
    let is_named_twice = revision.is_some() && (address.revision.is_some() || address.page.is_some());
    ensure!(!is_named_twice, "the URL names a ref already, so leave out --ref");

    let clone = Repository { scratch, top: scratch.join("files").join(address.name()) };
    fs::create_dir_all(&clone.top)?;
    clone.run(&["init", "--quiet", "--template="])?;
    fs::create_dir_all(scratch.join("git/info"))?;
    fs::write(scratch.join("git/info/attributes"), ATTRIBUTES)?;

    let (revision, folder) = match &address.page {
        Some(page) => split_page(page, &clone.run(&["ls-remote", "--heads", "--tags", "--", &address.url])?),
        None => (revision.or(address.revision.as_deref()).unwrap_or("HEAD"), None),
    };
    ensure!(
        pattern!(r"^[^-+\s:*^~][^\s:*^~]*$").is_match(revision),
        "`{revision}` is not a branch, a tag or a commit"
    );

    let url = &address.url;
    clone.run(&[
        "fetch",
        "--quiet",
        "--depth=1",
        "--no-tags",
        "--no-recurse-submodules",
        "--",
        url,
        revision,
    ])?;
    let commit = clone.run(&["rev-parse", "--verify", "FETCH_HEAD^{commit}"])?;
    let commit = commit.trim();

    let entries = clone.entries(commit)?;
    clone.run(&["read-tree", "--reset", "-u", commit])?;

    let mut notes = vec![format!("Read commit {commit}.")];
    for (mode, file) in &entries {
        notes.extend(clone.settle(mode, file).with_context(|| format!("cannot check out `{file}`"))?);
    }

    // So that git can be asked what is committed, even after the folder has been renamed.
    clone.run(&["config", "--unset", "core.worktree"])?;
    fs::write(clone.top.join(".git"), "gitdir: ../../git\n")?;

    Ok(Checkout { top: clone.top, folder: folder.map(str::to_owned), notes })
}

/// A ref may hold slashes, so the longest that the repository has wins. Without one, a commit comes first.
fn split_page<'a>(page: &'a str, listing: &str) -> (&'a str, Option<&'a str>) {
    let refs = pattern!(r"\trefs/(?:heads|tags)/(\S+)").captures_iter(listing);
    let longest = refs.filter(|found| path::is_within(page, &found[1])).map(|found| found[1].len()).max();
    let (revision, folder) = page.split_at(longest.or_else(|| page.find('/')).unwrap_or(page.len()));
    (revision, folder.strip_prefix('/'))
}

struct Repository<'a> {
    scratch: &'a Path,
    top: PathBuf,
}

impl Repository<'_> {
    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = git::command(&self.top);
        command.env("GIT_DIR", self.scratch.join("git")).env("GIT_WORK_TREE", &self.top);
        for variable in REPOSITORY_VARIABLES {
            command.env_remove(variable);
        }

        let mut no_hooks = OsString::from("core.hooksPath=");
        no_hooks.push(self.scratch.join("no-hooks"));
        command.arg("-c").arg(no_hooks).args(SETTINGS.iter().flat_map(|setting| ["-c", setting]));
        if cfg!(not(unix)) {
            command.args(["-c", "core.symlinks=false"]);
        }

        command.args(arguments).stdin(Stdio::null());
        command
    }

    /// Not by `process::run`: outside our process group, git and ssh could not ask for a password.
    fn run(&self, arguments: &[&str]) -> anyhow::Result<String> {
        let output = self.command(arguments).stderr(Stdio::piped()).output().context(CANNOT_RUN)?;
        let complaint = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "`git {}` failed: {}", arguments[0], complaint.trim());
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }

    /// Each file's mode and path. A small download can unpack without end, so this stops at the limits.
    fn entries(&self, commit: &str) -> anyhow::Result<Vec<(String, String)>> {
        let mut command = self.command(&["ls-tree", "-r", "-l", "-z", commit]);
        let mut child = command.stdout(Stdio::piped()).spawn().context(CANNOT_RUN)?;
        let records = child.stdout.take().into_iter().flat_map(|output| BufReader::new(output).split(0));

        let (mut entries, mut bytes) = (Vec::new(), 0u64);
        for record in records.map_while(Result::ok).take(MAX_FILES + 1) {
            let record = String::from_utf8_lossy(&record);
            if let Some(found) = pattern!(r"(?s)^(\d+) \w+ \w+ +(\S+)\t(.*)").captures(&record) {
                bytes = bytes.saturating_add(found[2].parse().unwrap_or(0));
                entries.push((found[1].to_owned(), found[3].to_owned()));
            }
        }

        let status = child.wait()?;
        ensure!(entries.len() <= MAX_FILES, "the repository has more than {MAX_FILES} files");
        ensure!(bytes <= MAX_BYTES, "the repository's files take more than {} GiB", MAX_BYTES >> 30);
        ensure!(status.success(), "git cannot list the files of {commit}");
        Ok(entries)
    }

    /// Makes one entry fit to be read as part of a folder. Returns a note if it is left out.
    fn settle(&self, mode: &str, file: &str) -> std::io::Result<Option<String>> {
        let saved = self.top.join(file);
        let is_in_a_skill = || {
            WorkspacePath::new(file)
                .ancestors()
                .any(|folder| self.top.join(folder).join("SKILL.md").is_file())
        };

        match mode {
            "160000" => return Ok(Some(format!("Left out {file}: it is a submodule."))),
            // Where names differ only in case, a file's way may lead through another entry's link.
            _ if saved.parent().is_none_or(|folder| !root::resolve(folder).starts_with(&self.top)) => {}
            "120000" if !saved.is_symlink() && saved.is_file() => {
                fs::remove_file(&saved)?;
                return Ok(Some(format!("Left out {file}: it is a link, and git makes none here.")));
            }
            // The scan follows links. This one still leaves, and is refused, but shows none of the user's files.
            #[cfg(unix)]
            "120000" if !root::resolve(&saved).starts_with(&self.top) => {
                let outside = self.scratch.join("outside");
                fs::write(&outside, "")?;
                fs::remove_file(&saved)?;
                std::os::unix::fs::symlink(outside, &saved)?;
            }
            // What was committed is meant to be shared, whatever the repository ignores.
            _ if path::file_name(file) == ".gitignore" && !is_in_a_skill() => _ = fs::remove_file(&saved),
            _ => {}
        }
        Ok(None)
    }
}
