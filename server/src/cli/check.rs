//! `skillsight check`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, bail};
use clap::{Args, ValueEnum};

use super::report::Report;
use super::{json, terminal};
use crate::disk::root;
use crate::settings::{self, Severity};
use crate::text::lines::Unit;
use crate::text::path;
use crate::workspace::{Mode, Workspace};

#[derive(Args)]
pub struct Options {
    /// Show only what is in these files or folders; the whole workspace is analysed either way
    paths: Vec<PathBuf>,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
    /// Show info findings instead of counting them
    #[arg(short, long)]
    verbose: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
}

pub fn run(options: &Options) -> anyhow::Result<ExitCode> {
    let (root, shown) = locate(&options.paths)?;
    let workspace = open(root, Mode::Once)?;
    let report = Report::new(&workspace, &shown);
    super::print(&match options.format {
        Format::Text => terminal::render(&report, options.verbose),
        Format::Json => json::render(&report),
    })?;
    let failed = report.count(Severity::Error) > 0 || (options.strict && report.count(Severity::Warning) > 0);
    // Freeing a large index takes longer than the process has left to live.
    std::mem::forget(workspace);
    Ok(ExitCode::from(u8::from(failed)))
}

/// Reads and checks a whole workspace.
pub fn open(root: PathBuf, mode: Mode) -> anyhow::Result<Workspace> {
    let mut workspace = Workspace::new(root.clone(), mode);
    if let Some((error, source)) = workspace.settings_error() {
        let (line, column) = source.position(error.span.start(), Unit::Chars);
        bail!("{}:{}:{}: {}", root.join(settings::FILE).display(), line + 1, column + 1, error.message);
    }
    workspace.refresh(&root);
    workspace.update();
    Ok(workspace)
}

/// The root that the paths share, and each of them relative to it.
pub fn locate(paths: &[PathBuf]) -> anyhow::Result<(PathBuf, Vec<String>)> {
    let here = [PathBuf::from(".")];
    let mut given = Vec::new();
    for path in if paths.is_empty() { &here } else { paths } {
        path.metadata().with_context(|| format!("cannot check `{}`", path.display()))?;
        let climbs = path.components().any(|part| part == std::path::Component::ParentDir);
        given.push(if climbs { dunce::canonicalize(path)? } else { std::path::absolute(path)? });
    }
    let roots: Vec<PathBuf> = given.iter().map(|path| root::find(path)).collect();
    let is_marked = |root: &Path| root::find_marked(root).is_some();
    let shared = roots[0].ancestors().find(|above| roots.iter().all(|root| root.starts_with(above)));
    let is_one_tree = |shared: &&Path| {
        roots.iter().any(|root| root == shared)
            || !(roots.iter().any(|root| is_marked(root)) || root::is_too_wide(shared))
    };
    let Some(root) = shared.filter(is_one_tree) else {
        bail!("these paths are in different workspaces; check each by itself")
    };
    // A path through a link is also shown under its real name, where its findings are reported.
    let spellings = given.iter().flat_map(|path| {
        let linked = path
            .ancestors()
            .find(|above| root::resolve(above) == root)
            .and_then(|above| path::from_root(above, path));
        [path::from_root(root, &root::resolve(path)), linked]
    });
    Ok((root.to_owned(), spellings.flatten().collect()))
}
