//! The tests of `main.rs` that `tests/run windows` runs. Wine has no `sh`, Python, Node or git, so a module
//! is run there only once it is listed here.

mod baseline;
mod bundle;
mod calls;
mod check;
mod eval;
mod fix;
mod formats;
mod hosts;
mod new;
mod portable;
mod reflect;
mod rename;
mod report;
mod review;
mod route;
mod scan;
mod server;
#[allow(dead_code, reason = "the modules left out use the rest")]
mod support;
mod test;
mod watch;
#[cfg(windows)]
mod windows;
mod wire;
