//! Fetches one commit of a stranger's repository into a scratch folder, with no hook, filter or submodule.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, ensure};

use super::command;
use syntax::text::pattern;

const MAX_BYTES: u64 = 2 << 30;
const MAX_FILES: usize = 200_000;
const CANNOT_RUN: &str = "cannot run `git`, which a URL needs";

const SETTINGS: [&str; 5] = [
    "protocol.ext.allow=never",
    "submodule.recurse=false",
    "core.sparseCheckout=false",
    // Gives up on a server that has stalled for a minute.
    "http.lowSpeedLimit=1",
    "http.lowSpeedTime=60",
];

/// These outrank the repository's own attributes, so each file has the bytes that were committed.
const ATTRIBUTES: &str = "* -filter -text -ident -working-tree-encoding\n";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    File,
    Link,
    Submodule,
}

pub struct Download<'a> {
    url: &'a str,
    /// Git's own folder.
    store: &'a Path,
    top: &'a Path,
}

impl<'a> Download<'a> {
    /// Makes both folders.
    pub fn new(url: &'a str, store: &'a Path, top: &'a Path) -> anyhow::Result<Download<'a>> {
        let download = Download { url, store, top };
        fs::create_dir_all(top)?;
        download.init("sha1")?;
        Ok(download)
    }

    pub fn branches_and_tags(&self) -> anyhow::Result<Vec<String>> {
        let listing = self.run(&["ls-remote", "--heads", "--tags", "--", self.url])?;
        let refs = pattern!(r"\trefs/(?:heads|tags)/(\S+)").captures_iter(&listing);
        Ok(refs.map(|found| found[1].to_owned()).collect())
    }

    /// Returns the commit's hash.
    pub fn fetch(&self, revision: &str) -> anyhow::Result<String> {
        ensure!(
            pattern!(r"^[^-+\s:*^~][^\s:*^~]*$").is_match(revision),
            "`{revision}` is not a branch, a tag or a commit"
        );
        let fetch = [
            "fetch",
            "--quiet",
            "--depth=1",
            "--no-tags",
            "--no-recurse-submodules",
            "--",
            self.url,
            revision,
        ];

        // Asking first which hash the server uses would cost everybody a second login.
        let mut fetched = self.run(&fetch);
        if fetched.as_ref().is_err_and(|error| pattern!(r"\bsha1\b.*\bsha256\b").is_match(&error.to_string()))
        {
            fs::remove_dir_all(self.store)?;
            self.init("sha256")?;
            fetched = self.run(&fetch);
        }

        fetched?;
        Ok(self.run(&["rev-parse", "--verify", "FETCH_HEAD^{commit}"])?.trim().to_owned())
    }

    /// Writes the commit's files, and returns their paths.
    pub fn check_out(&self, commit: &str) -> anyhow::Result<Vec<(Kind, String)>> {
        let entries = self.entries(commit)?;
        self.run(&["read-tree", "--reset", "-u", commit])?;

        // So that git can be asked what is committed, even after the folder has been renamed.
        self.run(&["config", "--unset", "core.worktree"])?;
        fs::write(self.top.join(".git"), format!("gitdir: {}\n", self.store.display()))?;
        Ok(entries)
    }

    fn init(&self, hash: &str) -> anyhow::Result<()> {
        finish("init", self.command(&["init", "--quiet", "--template="]).env("GIT_DEFAULT_HASH", hash))?;
        fs::create_dir_all(self.store.join("info"))?;
        Ok(fs::write(self.store.join("info/attributes"), ATTRIBUTES)?)
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = command::git(self.top);
        command.env("GIT_DIR", self.store).env("GIT_WORK_TREE", self.top);
        command.args(SETTINGS.iter().flat_map(|setting| ["-c", setting]));
        if cfg!(not(unix)) {
            command.args(["-c", "core.symlinks=false"]);
        }

        command.args(arguments);
        command
    }

    fn run(&self, arguments: &[&str]) -> anyhow::Result<String> {
        finish(arguments[0], &mut self.command(arguments))
    }

    /// A small download can unpack without end, so this stops at the limits.
    fn entries(&self, commit: &str) -> anyhow::Result<Vec<(Kind, String)>> {
        let mut command = self.command(&["ls-tree", "-r", "-l", "-z", commit]);
        let mut child = command.stdout(Stdio::piped()).spawn().context(CANNOT_RUN)?;
        let records = child.stdout.take().into_iter().flat_map(|output| BufReader::new(output).split(0));

        let (mut entries, mut bytes) = (Vec::new(), 0u64);
        for record in records.map_while(Result::ok).take(MAX_FILES + 1) {
            let record = String::from_utf8_lossy(&record);
            if let Some(found) = pattern!(r"(?s)^(\d+) \w+ \w+ +(\S+)\t(.*)").captures(&record) {
                let kind = match &found[1] {
                    "160000" => Kind::Submodule,
                    "120000" => Kind::Link,
                    _ => Kind::File,
                };
                bytes = bytes.saturating_add(found[2].parse().unwrap_or(0));
                entries.push((kind, found[3].to_owned()));
            }
        }

        let status = child.wait()?;
        ensure!(entries.len() <= MAX_FILES, "the repository has more than {MAX_FILES} files");
        ensure!(bytes <= MAX_BYTES, "the repository's files take more than {} GiB", MAX_BYTES >> 30);
        ensure!(status.success(), "git cannot list the files of {commit}");
        Ok(entries)
    }
}

/// Not by `process::run`: outside our process group, git and ssh could not ask for a password.
fn finish(name: &str, command: &mut Command) -> anyhow::Result<String> {
    let output = command.output().context(CANNOT_RUN)?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "`git {name}` failed: {}", complaint.trim());
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
