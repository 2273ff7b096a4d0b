//! `skillsight pack`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Context;
use clap::Args;

use super::{check, note, print, skills, terminal};
use analysis::workspace::Mode;
use lifecycle::bundle::collect::collect;
use lifecycle::bundle::folder::Escapes;
use lifecycle::bundle::withheld::Exceptions;
use lifecycle::bundle::{archive, skillpack};
use syntax::text::counted;

#[derive(Args)]
pub struct Options {
    /// Skills, by name or folder
    #[arg(required = true, value_name = "SKILL")]
    skills: Vec<String>,
    /// The file to write, which must not exist [default: NAME.tar.gz]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The bundle's name [default: that of its first skill]
    #[arg(long)]
    name: Option<String>,
    /// Pack this path from the root, though git ignores it or it seems to hold a secret
    #[arg(long, value_name = "PATH")]
    include: Vec<String>,
}

pub fn run(options: &Options) -> anyhow::Result<ExitCode> {
    let workspace = check::open(check::locate(&[])?.0, Mode::Once)?;
    let view = workspace.view();
    let mut chosen = skills::choose(&workspace, &options.skills)?;
    chosen.sort_by_key(|&id| view.path(id));

    let (document, lead) =
        chosen.first().and_then(|&id| view.skill(id)).context("there is no skill to pack")?;
    let name = skillpack::pack_name(options.name.as_deref().unwrap_or(&document.folder_name));
    let bundle = collect(&workspace, &chosen, Escapes::LeaveOut, &Exceptions::including(&options.include))?;
    bundle.notes.iter().for_each(|text| note(text));

    let mut page: String = bundle.files.iter().map(|(file, _)| format!("  {file}\n")).collect();
    let output = options.output.clone().unwrap_or_else(|| format!("{name}.tar.gz").into());
    page += &format!(
        "Packed {} ({}) into {}\n",
        counted(bundle.skills.len(), "skill"),
        counted(bundle.files.iter().len(), "file"),
        output.display()
    );

    let bytes = archive::write(&name, &skillpack::described(bundle, &name, lead)?)?;
    save(&output, &bytes).with_context(|| format!("cannot write `{}`", output.display()))?;
    print(&terminal::harmless(&page))?;
    Ok(ExitCode::SUCCESS)
}

fn save(file: &Path, bytes: &[u8]) -> std::io::Result<()> {
    let written = std::fs::File::create_new(file)?.write_all(bytes);
    written.inspect_err(|_| _ = std::fs::remove_file(file))
}
