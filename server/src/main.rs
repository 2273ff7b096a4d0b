//! skillsight: a language server and checker for trees of agent skills. See `docs/architecture.md`.

mod audit;
mod bundle;
mod cli;
mod disk;
mod facts;
mod fixes;
mod hosts;
mod ide;
mod index;
mod lsp;
mod map;
mod parse;
mod process;
mod routing;
mod rules;
mod scaffold;
mod settings;
mod suite;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;
mod text;
mod workspace;

fn main() -> std::process::ExitCode {
    cli::main()
}
