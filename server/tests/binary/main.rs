//! Tests of the built program, from the outside.

mod check;
mod server;
mod support;
