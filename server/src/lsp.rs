//! The language server. The transport hands each message, in order, to one thread that owns the
//! workspaces; only this layer knows LSP types.

mod actions;
mod at;
mod audit;
mod buffers;
mod capabilities;
mod commands;
mod convert;
mod diagnostics;
mod framing;
mod history;
mod hosts;
mod idle;
mod links;
mod navigation;
mod new_skill;
mod notifications;
mod overview;
mod peer;
mod pending;
mod projects;
mod refusal;
mod remove;
mod rename;
mod requests;
mod rivals;
mod route;
mod scan;
mod server;
mod structure;
mod transport;

pub use transport::serve;
