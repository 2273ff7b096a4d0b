//! The language server. The transport hands each message, in order, to one thread that owns the
//! workspaces; only this layer knows LSP types.

mod actions;
mod at;
mod buffers;
mod commands;
mod navigation;
mod rename;
mod structure;
mod capabilities;
mod convert;
mod diagnostics;
mod framing;
mod notifications;
mod overview;
mod peer;
mod projects;
mod requests;
mod server;
mod transport;

pub use transport::serve;
