//! A skill's life from scaffold to bundle: auditing, testing, packing, adding and reporting on it.
//!
//! Nothing here prints, and nothing knows the protocol or the command line's flags.

pub mod audit;
pub mod bundle;
pub mod change;
pub mod hook;
pub mod removal;
pub mod report;
pub mod test_run;
#[cfg(test)]
mod tests;
