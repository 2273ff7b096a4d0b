//! `skillsight new`.

use std::io::{IsTerminal, Write, stderr, stdin};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, ensure};
use clap::Args;

use super::Format;
use super::check::{locate, open, writer};
use super::terminal::harmless;
use super::{note, print};
use analysis::workspace::{Mode, Workspace};
use ide::fixes::edit::edited;
use ide::fixes::new_skill::{self, Lang, Plan, Request};

use syntax::text::WorkspacePath;
use system::root;

#[derive(Args)]
pub struct Options {
    /// In lower case, with hyphens
    name: String,
    /// What it does and when to use it; without this, a terminal is asked for the details
    #[arg(long, value_name = "TEXT")]
    description: Option<String>,
    /// Phrases that a user would say, separated by commas
    #[arg(long, value_name = "PHRASES", value_delimiter = ',')]
    triggers: Vec<String>,
    /// The lanes that it owns
    #[arg(long, value_name = "LANES", value_delimiter = ',')]
    blocks: Vec<String>,
    /// The agents that it is for
    #[arg(long, value_name = "AGENTS", value_delimiter = ',')]
    applies_to: Vec<String>,
    /// The folders that it files pages in
    #[arg(long, value_name = "FOLDERS", value_delimiter = ',')]
    writes_to: Vec<String>,
    /// The language of its script [default: the one that the repository tests in, else python]
    #[arg(long, value_parser = super::one_of(Lang::ALL))]
    lang: Option<Lang>,
    /// The failure that it answers; adds a regression test
    #[arg(long, value_name = "TEXT")]
    incident: Option<String>,
    /// What a user has asked, for its routing fixtures; repeat it for more. The first is the eval's prompt
    #[arg(long = "request", value_name = "TEXT", allow_hyphen_values = true)]
    requests: Vec<String>,
    /// What a good answer to the first request holds; with it, the eval is ready to run
    #[arg(long, value_name = "TEXT", requires = "requests")]
    rubric: Option<String>,
    /// The folder to make it in [default: the catalog around here, else the main one]
    #[arg(long, value_name = "DIR")]
    root: Option<PathBuf>,
    /// Print what would be written, and write nothing
    #[arg(long)]
    dry_run: bool,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

pub fn run(options: &Options) -> anyhow::Result<ExitCode> {
    let start = options.root.as_deref().unwrap_or(Path::new("."));
    ensure!(start.is_dir(), "`{}` is not a folder", start.display());
    let (root, spellings) = locate(&[start.into()])?;
    let folder =
        spellings.first().with_context(|| format!("`{}` is outside the workspace", start.display()))?;
    ensure!(
        !root::is_too_wide(&root) || root::find_marked(&root).is_some(),
        "{} is too wide to search; run this in a project, or name a skills folder with --root",
        root.display()
    );

    // A person may take minutes to answer, and other writers should not wait for that.
    let is_asking = options.description.is_none();
    let early_writer = (!is_asking && !options.dry_run).then(|| writer(&root)).transpose()?;

    let mut workspace = open(root.clone(), Mode::Live)?;
    let is_named = options.root.is_some() && !folder.is_empty();
    let home = if is_named { folder.clone() } else { new_skill::home(&workspace.view(), folder) };
    new_skill::require_free_name(&workspace, &home, &options.name)?;

    let mut request = options.request();
    if is_asking {
        ensure!(
            stdin().is_terminal() && stderr().is_terminal(),
            "say what the skill does with --description"
        );
        complete(&mut request)?;
    }

    let mut plan = new_skill::plan(&mut workspace, &home, &request)?;
    plan.find_namesakes(&workspace, system::machine(root.clone(), true));
    for namesake in &plan.namesakes {
        note(&format!("same name: {}", namesake.message));
    }
    for near in &plan.near {
        note(&format!("near: {} ({})", near.message, near.path));
    }
    plan.require_no_clash()?;
    for found in &plan.findings {
        note(&format!("{}[{}]: {} ({})", found.severity, found.rule, found.message, found.path));
    }

    if !options.dry_run {
        let has_doubts = !plan.namesakes.is_empty() || !plan.near.is_empty() || !plan.findings.is_empty();
        if is_asking && has_doubts && !ask("Create it anyway? [y/N]")?.to_lowercase().starts_with('y') {
            note("Nothing was written.");
            return Ok(ExitCode::FAILURE);
        }

        let writer = early_writer.map_or_else(|| writer(&root), Ok)?;
        if is_asking {
            workspace = open(root.clone(), Mode::Live)?;
            plan = new_skill::plan(&mut workspace, &home, &request)?;
            plan.find_namesakes(&workspace, system::machine(root, true));
            plan.require_no_clash()?;
        }
        writer.apply(&workspace, &plan.files, &plan.edits)?;
    }

    print(&match options.format {
        Format::Json => format!("{:#}\n", plan.to_json(!options.dry_run)),
        Format::Text if options.dry_run => diff(&workspace, &plan),
        Format::Text => harmless(&summary(&workspace, &plan)),
    })?;
    Ok(ExitCode::SUCCESS)
}

impl Options {
    fn request(&self) -> Request {
        Request {
            name: self.name.clone(),
            description: self.description.clone().unwrap_or_default(),
            triggers: self.triggers.clone(),
            blocks: self.blocks.clone(),
            applies_to: self.applies_to.clone(),
            writes_to: self.writes_to.clone(),
            incident: self.incident.clone(),
            requests: self.requests.clone(),
            rubric: self.rubric.clone(),
            lang: self.lang,
        }
    }
}

/// Asks for whatever no flag gave.
fn complete(request: &mut Request) -> anyhow::Result<()> {
    while request.description.is_empty() {
        request.description = ask("What does it do, and when should it be used?")?;
    }

    for (items, question) in [
        (&mut request.triggers, "Phrases that a user would say"),
        (&mut request.blocks, "Lanes that it owns"),
        (&mut request.applies_to, "Agents that it is limited to"),
        (&mut request.writes_to, "Folders that it files pages in"),
    ] {
        if items.is_empty() {
            *items =
                ask(&format!("{question} (commas between; optional):"))?.split(',').map(Into::into).collect();
        }
    }

    while request.lang.is_none() {
        let answer = ask("Script: python, javascript, typescript, shell or none? [as the repository]")?;
        if answer.is_empty() {
            break;
        }
        request.lang =
            Lang::ALL.into_iter().find(|(word, _)| word.eq_ignore_ascii_case(&answer)).map(|(_, lang)| lang);
    }

    Ok(())
}

fn ask(question: &str) -> anyhow::Result<String> {
    write!(stderr(), "{question} ")?;
    let mut answer = String::new();
    ensure!(stdin().read_line(&mut answer)? > 0, "no answer came; nothing was written");
    Ok(answer.trim().into())
}

fn summary(workspace: &Workspace, plan: &Plan) -> String {
    let created = plan.files.iter().map(|file| format!("created {}\n", file.path));
    let changed = plan.changed().into_iter().map(|file| format!("changed {file}\n"));
    let folder = workspace.root().join(plan.files[0].path.parent());
    let next = format!("Next, replace each SKILLIFY_STUB comment in {}.\n", folder.display());
    created.chain(changed).chain([next]).collect()
}

fn diff(workspace: &Workspace, plan: &Plan) -> String {
    let part = |from: &str, file: &WorkspacePath, before: &str, after: &str| {
        similar::TextDiff::from_lines(before, after)
            .unified_diff()
            .header(from, &format!("b/{file}"))
            .to_string()
    };

    let created = plan
        .files
        .iter()
        .map(|file| part("/dev/null", &file.path, "", &String::from_utf8_lossy(&file.bytes)));

    let changed = plan.changed().into_iter().filter_map(|file| {
        let before = &workspace.source(file)?.text;
        Some(part(&format!("a/{file}"), file, before, &edited(file, before, &plan.edits)))
    });

    let page: String = created.chain(changed).collect();
    page.split("\r\n").map(harmless).collect::<Vec<_>>().join("\r\n")
}
