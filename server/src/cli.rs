//! The command line. Results go to stdout, everything else to stderr.

mod add;
mod against;
mod audit;
mod baseline;
mod calls;
mod check;
mod checkout;
mod eval;
mod explain;
mod fix;
mod github;
mod help;
mod hook;
mod hosts;
mod init;
mod json;
mod list;
mod log;
mod markdown;
mod new;
mod optimize;
mod pack;
mod recover;
mod reflect;
mod remove;
mod rename;
mod report;
mod review;
mod rivals;
mod route;
mod rule;
mod sarif;
mod schema;
mod shown;
mod skills;
mod terminal;
mod test;
mod watch;
mod why;

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand, ValueEnum};
use clap_complete::Shell;

#[derive(Parser)]
#[command(
    version,
    about,
    after_help = "Start with `skillsight check`. `skillsight help COMMAND` lists a command's options.\n\
                  Exit status: 0 fine, 1 findings that fail the check, 2 could not run."
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

// Only the command that is run has its options built.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Find the mistakes in your skills, or with --against, review a change
    Check(check::Options),
    /// List the skills that an agent would be told of in this folder
    List(list::Options),
    /// Say why a skill does not fire, and how to fix that
    Why(why::Options),
    /// Run the language server, for your editor
    Lsp {
        /// Accepted for editors that pass it; there is no other transport
        #[arg(long)]
        stdio: bool,
    },
    /// Tell an agent what its last edit or shell command broke, from its hook
    Hook(hook::Options),
    /// Write settings and a baseline that hides the present findings, or add an agent's hook
    Init(init::Options),
    /// Rename a skill, a subagent or a command, and the links, paths and calls that point to it
    Rename(rename::Options),
    /// Remove a skill, a subagent or a command, or hand its routes and references to another
    Remove(remove::Options),
    /// Finish or undo the changes of a command that was killed
    Recover(recover::Options),
    /// Create a skill with its script, tests and route
    New(new::Options),
    /// Write the routing map and its health as one HTML page
    Report(report::Options),
    /// Say which skill would handle a request, and why
    Route(route::Options),
    /// Find the pairs of skills that compete for the same requests
    Rivals(rivals::Options),
    /// Hold skills to the checklist
    Audit(audit::Options),
    /// Have several models score a skill
    Review(review::Options),
    /// Write skills, with their tests, routes and shared files, as one bundle
    Pack(pack::Options),
    /// Add the skills of a git repository, a plugin, a bundle or a folder to this workspace
    Add(add::Options),
    /// Run the tests of skills
    Test(test::Options),
    /// Run behaviour or routing evals with an agent and a model
    Eval(eval::Options),
    /// Turn agents' transcripts into proposals for the skills' lines
    Reflect(reflect::Options),
    /// Improve a skill, keeping only the edits that score higher
    Optimize(optimize::Options),
    /// List the rules, or explain one
    Rule {
        /// A rule's id, such as orphan-skill
        id: Option<String>,
    },
    /// Print a JSON Schema for skillsight.toml
    Schema,
    /// Print a completion script for a shell
    Completions { shell: Shell },
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Text,
    Json,
}

pub fn main() -> ExitCode {
    prepare_for_faults();
    log::start();

    let matches = help::grouped(Arguments::command()).try_get_matches();
    let arguments = match matches.and_then(|matches| Arguments::from_arg_matches(&matches)) {
        Ok(arguments) => arguments,
        // A mistake in an agent's settings must not cost it the result of each edit.
        Err(error) if std::env::args_os().nth(1).is_some_and(|command| command == "hook") => {
            _ = error.print();
            return ExitCode::SUCCESS;
        }
        Err(error) => error.exit(),
    };

    let outcome = match arguments.command {
        Command::Check(options) => check::run(&options),
        Command::Lsp { stdio: _ } => crate::lsp::serve(),
        Command::List(options) => list::run(&options),
        Command::Why(options) => why::run(&options),
        Command::Hook(options) => Ok(hook::run(&options)),
        Command::Init(options) => init::run(&options),
        Command::Rename(options) => rename::run(&options),
        Command::Remove(options) => remove::run(&options),
        Command::Recover(options) => recover::run(&options),
        Command::New(options) => new::run(&options),
        Command::Report(options) => report::run(&options),
        Command::Route(options) => route::run(&options),
        Command::Rivals(options) => rivals::run(&options),
        Command::Audit(options) => audit::run(&options),
        Command::Review(options) => review::run(&options),
        Command::Pack(options) => pack::run(&options),
        Command::Add(options) => add::run(&options),
        Command::Test(options) => test::run(&options),
        Command::Eval(options) => eval::run(&options),
        Command::Reflect(options) => reflect::run(&options),
        Command::Optimize(options) => optimize::run(&options),
        Command::Rule { id } => rule::run(id.as_deref()),
        Command::Schema => print(&schema::render()).map(|()| ExitCode::SUCCESS),
        Command::Completions { shell } => print(&completions(shell)).map(|()| ExitCode::SUCCESS),
    };
    outcome.unwrap_or_else(|error| {
        note(&format!("error: {error:#}"));
        ExitCode::from(2)
    })
}

fn prepare_for_faults() {
    // A panic's message may quote a skill.
    std::panic::set_hook(Box::new(|panic| {
        let trace = std::backtrace::Backtrace::capture();
        let is_wanted = trace.status() == std::backtrace::BacktraceStatus::Captured;
        note(&if is_wanted { format!("skillsight {panic}\n{trace}") } else { format!("skillsight {panic}") });
    }));

    // A write past the limit on file size then fails and is undone, where the signal would end us halfway.
    #[cfg(unix)]
    let _ = signal_hook::flag::register(
        signal_hook::consts::SIGXFSZ,
        std::sync::Arc::new(std::sync::atomic::AtomicBool::new(false)),
    );
}

/// Parses a flag into a type of another crate, which knows nothing of clap.
fn one_of<T: Copy + Send + Sync + 'static, const N: usize>(
    choices: [(&'static str, T); N],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.map(|(word, _)| word)).try_map(move |given| {
        choices
            .iter()
            .find(|(word, _)| *word == given)
            .map(|(_, value)| *value)
            .ok_or("not one of the choices")
    })
}

/// Built in memory, since the generator panics on a closed pipe.
fn completions(shell: Shell) -> String {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "skillsight", &mut script);
    String::from_utf8_lossy(&script).into_owned()
}

/// Writes results. A reader that has had enough, like `head`, is no failure.
fn print(text: &str) -> anyhow::Result<()> {
    deliver(text).map(drop)
}

/// Returns whether the reader is still there.
fn deliver(text: &str) -> anyhow::Result<bool> {
    use std::io::Write;
    match anstream::stdout().lock().write_all(terminal::escape_for_json(text).as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(anyhow::Error::new(error).context("cannot write the output"))
        }
        written => Ok(written.is_ok()),
    }
}

pub fn note(text: &str) {
    use std::io::Write;
    _ = writeln!(std::io::stderr(), "{}", terminal::harmless(text));
}
