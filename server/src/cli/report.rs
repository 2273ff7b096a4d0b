//! `skillsight report`.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, ensure};
use clap::Args;

use super::check;
use analysis::workspace::Mode;
use lifecycle::report;
use syntax::text::without_bom;
use system::{atomic, root};

const DEFAULT_FILE: &str = "skillsight-report.html";

#[derive(Args)]
pub struct Options {
    /// Show only what is in this folder; the whole workspace is analysed either way
    path: Option<PathBuf>,
    /// Write to this file, or to stdout for `-` [default: skillsight-report.html]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(options: &Options) -> anyhow::Result<ExitCode> {
    let (root, shown) = check::locate(options.path.as_slice())?;
    let file = options.output.as_deref().unwrap_or(Path::new(DEFAULT_FILE));
    ensure!(
        options.output.is_some() || may_replace(file),
        "`{DEFAULT_FILE}` exists and is not an earlier report; move it, or name a file with --output"
    );

    let workspace = check::open(root, Mode::Once)?;
    let is_printed = file == Path::new("-");
    let to_root = if is_printed { PathBuf::new() } else { way_to(workspace.root(), file)? };
    let page = report::page(&workspace, &|file| shown.iter().any(|folder| file.is_within(folder)), &to_root);
    if is_printed {
        super::print(&super::terminal::harmless(&page))?;
    } else {
        atomic::replace_named(file, page.as_bytes())
            .with_context(|| format!("cannot write `{}`", file.display()))?;
        super::note(&format!("Wrote {}", file.display()));
    }

    Ok(ExitCode::SUCCESS)
}

/// The relative path to the root from the folder of `file`.
fn way_to(root: &Path, file: &Path) -> std::io::Result<PathBuf> {
    let mut folder = std::path::absolute(file)?;
    folder.pop();

    let folder = root::resolve(&folder);
    let shared = folder.iter().zip(root).take_while(|(ours, theirs)| ours == theirs).count();
    Ok(folder.iter().skip(shared).map(|_| "..".as_ref()).chain(root.iter().skip(shared)).collect())
}

/// A link is never followed: a repository could ship one that leads anywhere.
fn may_replace(file: &Path) -> bool {
    let Ok(metadata) = file.symlink_metadata() else { return true };
    let mut head = Vec::new();
    metadata.is_file()
        && File::open(file).and_then(|file| file.take(256).read_to_end(&mut head)).is_ok()
        && without_bom(&String::from_utf8_lossy(&head)).starts_with(report::OPENING)
}
