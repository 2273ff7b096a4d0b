//! The command line. Results go to stdout, everything else to stderr.

mod check;
mod json;
mod report;
mod rule;
mod terminal;

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

#[derive(Parser)]
#[command(
    version,
    about,
    after_help = "Exit status: 0 fine, 1 findings that fail the check, 2 could not run."
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Check the skills and resolvers of a workspace
    Check(check::Options),
    /// Run the language server on stdin and stdout
    Lsp {
        /// Accepted for editors that pass it; there is no other transport
        #[arg(long)]
        stdio: bool,
    },
    /// List the rules, or explain one
    Rule {
        /// A rule's id, such as orphan-skill
        id: Option<String>,
    },
}

pub fn main() -> ExitCode {
    let outcome = match Arguments::parse().command {
        Command::Check(options) => check::run(&options),
        Command::Lsp { stdio: _ } => crate::lsp::serve(),
        Command::Rule { id } => rule::run(id.as_deref()),
    };
    outcome.unwrap_or_else(|error| {
        note(&format!("error: {error:#}"));
        ExitCode::from(2)
    })
}

/// Writes results. A reader that has had enough, like `head`, is no failure.
fn print(text: &str) -> anyhow::Result<()> {
    use std::io::Write;
    match anstream::stdout().lock().write_all(text.as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(anyhow::Error::new(error).context("cannot write the output"))
        }
        _ => Ok(()),
    }
}

fn note(text: &str) {
    use std::io::Write;
    _ = writeln!(std::io::stderr(), "{}", terminal::harmless(text));
}
