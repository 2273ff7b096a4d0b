//! Tests that need a real folder.

mod audit;
mod new_skill;
mod suite;
