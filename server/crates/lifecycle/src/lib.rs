//! A skill's life from scaffold to bundle: auditing, testing, packing, adding and reporting on it.
//!
//! This is the lowest crate that touches the machine. [`system`] reads the real disk and starts
//! processes, and [`save`] writes the edits that the `ide` crate plans. Nothing here prints, and nothing
//! knows the protocol or the command line's flags.

pub mod audit;
pub mod bundle;
pub mod change;
pub mod hook;
pub mod removal;
pub mod report;
pub mod save;
pub mod store;
pub mod system;
pub mod test_run;
#[cfg(test)]
mod tests;
