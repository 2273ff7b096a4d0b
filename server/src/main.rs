//! skillsight: a language server and checker for trees of agent skills. See `docs/architecture.md`.

mod audit;
mod bundle;
mod calls;
mod cli;
mod disk;
mod facts;
mod fixes;
mod hosts;
mod ide;
mod index;
mod ledger;
mod lsp;
mod map;
mod optimize;
mod parse;
mod process;
mod reflect;
mod review;
mod routing;
mod rules;
mod scaffold;
mod settings;
mod store;
mod suite;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;
mod text;
mod transcripts;
mod workspace;

/// A scan makes millions of small allocations on several threads.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    cli::main()
}
