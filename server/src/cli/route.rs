//! `skillsight route`.

pub mod against;
mod suggest;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{anyhow, bail, ensure};
use clap::{Args, ValueEnum};
use serde_json::{Value, json};

use super::calls::ModelOptions;
use super::check::{locate, open};
use super::terminal::harmless;
use analysis::facts::fixtures::Case;
use analysis::index::FileId;
use analysis::routing::answer::{self, Answer, Router, SHOWN};
use analysis::routing::cases::{self, Owner};
use analysis::routing::outcome::Outcome;
use analysis::routing::rank::Profiles;
use analysis::why;
use analysis::workspace::{Mode, Workspace};
use syntax::text::{WorkspacePath, WorkspacePathBuf, counted, excerpt, phrase};
use system::{read_text, root};

#[derive(Args)]
pub struct Options {
    /// A request, as a user would put it
    #[arg(required_unless_present = "job", conflicts_with = "job")]
    intent: Vec<String>,
    /// Judge the requests in this file, and fail if any goes astray
    #[arg(long, value_name = "FILE", group = "job")]
    cases: Option<PathBuf>,
    /// Show the known requests that went to another skill at this commit, and fail if one left its own
    #[arg(long, value_name = "GIT_REF", group = "job", conflicts_with_all = ["skill", "agent"])]
    against: Option<String>,
    /// Have a model write fixtures for this skill
    #[arg(long, value_name = "SKILL", group = "job", conflicts_with_all = ["skill", "agent", "format"])]
    suggest: Option<String>,
    /// Add every suggested fixture without asking
    #[arg(long, requires = "suggest", conflicts_with_all = ["intent", "cases", "against"])]
    yes: bool,
    /// The skill that the cases are for, where they do not say
    #[arg(long, value_name = "NAME", conflicts_with = "intent")]
    skill: Option<String>,
    /// Choose among the catalog at this folder, or the catalogs below it
    #[arg(long, value_name = "DIR")]
    root: Option<PathBuf>,
    /// Leave out the skills whose applies-to omits this agent
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
    /// Also say if your personal skills or plugins displace or outrank the winner
    #[arg(long, conflicts_with = "job")]
    personal: bool,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    #[command(flatten)]
    calls: ModelOptions,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Text,
    Json,
    /// With --against, for a pull request
    Markdown,
}

/// A workspace, and the folder in it whose skills compete.
pub struct Place {
    pub workspace: Workspace,
    folder: WorkspacePathBuf,
}

impl Place {
    /// At the folder that the user named, else at `near`, else here.
    pub fn open(named: Option<&Path>, near: Option<&Path>) -> anyhow::Result<Place> {
        let start = named.or(near).unwrap_or(Path::new("."));
        ensure!(start.is_dir(), "`{}` is not a folder", start.display());

        let (root, spellings) = locate(&[start.into()])?;
        let workspace = open(root, Mode::Once)?;

        // Asked from `docs/`, say, the question is about the whole workspace.
        let whole = named.is_none().then(WorkspacePathBuf::default);
        let has_skills = |folder: &WorkspacePathBuf| !answer::scope(&workspace.view(), folder).is_empty();
        let Some(folder) = spellings.into_iter().rev().chain(whole).find(has_skills) else {
            bail!("there are no skills in `{}`", root::resolve(start).display())
        };
        Ok(Place { workspace, folder })
    }

    pub fn skills(&self) -> Vec<FileId> {
        answer::scope(&self.workspace.view(), &self.folder)
    }
}

pub fn run(options: &Options) -> anyhow::Result<ExitCode> {
    let intent = options.intent.join(" ");
    ensure!(
        options.intent.is_empty() || !phrase::normalize(&intent).is_empty(),
        "the request has no words in it"
    );
    ensure!(
        options.against.is_some() || options.format != Format::Markdown,
        "--format markdown needs --against"
    );
    ensure!(
        options.suggest.is_some() || options.calls.model.is_empty(),
        "--model needs --suggest; to ask a model which skill it picks, use `eval --routing`"
    );

    let place = Place::open(options.root.as_deref(), options.cases.as_deref().and_then(home_of).as_deref())?;
    if let Some(commit) = &options.against {
        return against::run(&place, commit, options.format);
    }
    if let Some(skill) = &options.suggest {
        return suggest::run(&place, skill, options);
    }

    let (workspace, view, skills) = (&place.workspace, place.workspace.view(), place.skills());
    if let Some(agent) = &options.agent {
        let known = &view.settings().agents;
        ensure!(
            known.is_empty() || known.iter().any(|known| known.eq_ignore_ascii_case(agent)),
            "`{agent}` is not among the agents in the settings: {}",
            known.join(", ")
        );

        let listed = || skills.iter().filter_map(|&id| view.skill(id)).flat_map(|(_, skill)| skill.agents());
        if listed().next().is_some() && !listed().any(|listed| listed.eq_ignore_ascii_case(agent)) {
            super::note(&format!(
                "warning: no skill's `applies-to` names `{agent}`, so those that have one are left out"
            ));
        }
    }

    let profiles = Profiles::default();
    let router = Router::new(workspace.index(), skills, options.agent.as_deref(), &profiles);
    if let Some(file) = &options.cases {
        return judge(&router, file, &read(workspace, file, options.skill.as_deref())?, options.format);
    }

    let answer = router.answer(&intent);
    let machine = system::machine(workspace.root().into(), options.personal);
    let about_hosts = why::warnings_about(workspace, &machine, answer.winner(), &intent, &profiles);
    let warnings: Vec<_> = answer.warning(&view).into_iter().chain(about_hosts).collect();

    super::print(&match options.format {
        Format::Text | Format::Markdown => {
            let warnings: String =
                warnings.iter().map(|(_, message)| format!("\nwarning: {message}\n")).collect();
            harmless(&(describe(&router, &answer) + &warnings))
        }
        Format::Json => {
            let mut whole = merged(json!({ "version": 1, "intent": intent }), answer.to_json(&view));
            whole["warnings"] =
                warnings.iter().map(|(id, message)| json!({ "id": id, "message": message })).collect();
            format!("{whole:#}\n")
        }
    })?;
    Ok(ExitCode::SUCCESS)
}

/// The catalog that a file of cases lies in, if it lies in one.
fn home_of(file: &Path) -> Option<PathBuf> {
    let file = root::resolve(&std::path::absolute(file).ok()?);
    let top = root::find_marked(&file);
    let mut above =
        file.ancestors().skip(1).take_while(|folder| top.is_none_or(|top| folder.starts_with(top)));
    above.find(|folder| folder.ends_with("skills")).map(Path::to_owned)
}

fn read(workspace: &Workspace, file: &Path, chosen: Option<&str>) -> anyhow::Result<Vec<Case>> {
    let (text, _) = read_text(file).map_err(|cause| anyhow!("cannot read `{}`: {cause}", file.display()))?;
    let view = workspace.view();
    let inside = WorkspacePath::from_root(workspace.root(), &root::resolve(&std::path::absolute(file)?));
    let around = inside.and_then(|file| view.skill_around(&file)).map(|id| view.label(id));
    cases::read(&file.to_string_lossy(), &text, Owner { chosen, around })
        .map_err(|fault| anyhow!("{}:{fault}", file.display()))
}

fn describe(router: &Router, answer: &Answer) -> String {
    let view = &router.view;
    let mut page = String::from(if answer.matched.is_empty() {
        "No trigger matches.\n"
    } else {
        "Triggers that match:\n"
    });

    for firing in &answer.matched {
        page += &format!("  {}: {}\n", view.title(firing.skill), answer::why_matched(view, firing));
    }

    if !answer.ranked.is_empty() {
        page += &format!("\nRanked by shared words, of {}:\n", counted(router.skills.len(), "skill"));
    }

    for (place, ranked) in (1..).zip(answer.ranked.iter().take(SHOWN)) {
        let (name, file) = (view.label(ranked.skill), view.path(ranked.skill));
        page +=
            &format!("  {place}. {name}  {:.2}  {file}\n     {}\n", ranked.score, answer::why_ranked(ranked));
    }
    page
}

fn judge(router: &Router, file: &Path, cases: &[Case], format: Format) -> anyhow::Result<ExitCode> {
    let (mut page, mut entries, mut places) = (String::new(), Vec::new(), Vec::new());
    let (mut passed, mut failed, mut skipped) = (0, 0, 0);
    for (case, answer) in cases.iter().zip(router.answer_all(&Vec::from_iter(cases))) {
        let (count, status, reason) = match router.outcome(case, &answer) {
            Outcome::Passed => (&mut passed, "passed", None),
            Outcome::Skipped(reason) => (&mut skipped, "skipped", Some(reason)),
            Outcome::Failed(reason) => (&mut failed, "failed", Some(reason)),
        };

        *count += 1;
        if !case.expected.is_empty() && status != "skipped" {
            places.push(answer.expected_place);
        }

        if let Some(reason) = &reason {
            page += &format!(
                "{}:{}: {status}: \"{}\": {reason}\n",
                file.display(),
                case.line,
                excerpt(&case.intent)
            );
        }

        if matches!(format, Format::Text) {
            continue;
        }

        let head = json!({
            "intent": case.intent,
            "expected_skill": case.expected.first(),
            "not": case.not,
            "line": case.line,
            "status": status,
            "reason": reason,
        });
        entries.push(merged(head, answer.to_json(&router.view)));
    }

    page +=
        &format!("{}: {passed} passed, {failed} failed, {skipped} skipped.\n", counted(cases.len(), "case"));
    if !places.is_empty() {
        let [first, three] = [1, 3].map(|top| places.iter().flatten().filter(|&&place| place <= top).count());
        let all = places.len();
        page += &format!(
            "By rank, the expected skill is first in {first} of {all}, and in the first three in {three}.\n"
        );
    }

    let summary = json!({ "passed": passed, "failed": failed, "skipped": skipped });
    super::print(&match format {
        Format::Text | Format::Markdown => harmless(&page),
        Format::Json => format!("{:#}\n", json!({ "version": 1, "summary": summary, "cases": entries })),
    })?;
    ensure!(skipped < cases.len(), "every case in `{}` was skipped", file.display());

    Ok(ExitCode::from(u8::from(failed > 0)))
}

fn merged(mut head: Value, rest: Value) -> Value {
    if let (Value::Object(head), Value::Object(rest)) = (&mut head, rest) {
        head.extend(rest);
    }
    head
}
