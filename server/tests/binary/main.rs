//! Tests of the built program, from the outside.

mod baseline;
mod check;
mod fix;
mod formats;
mod report;
mod route;
mod server;
mod support;
mod test;
mod watch;
