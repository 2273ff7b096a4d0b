//! What skillsight knows about a tree of skills, and what is wrong with it.
//!
//! Each file is reduced to [`facts`], the [`index`] joins those, and the [`rules`] read the index. A
//! [`workspace`] drives the three, and after an edit runs again only what that edit can have changed.
//! Files are read through [`disk::FileSystem`] alone. Nothing here writes, prints, starts a process or
//! opens a connection.

pub mod capabilities;
pub mod cues;
pub mod disk;
pub mod facts;
pub mod field_notes;
pub mod hosts;
pub mod index;
pub mod listing;
pub mod personal;
pub mod routing;
mod rule_id;
pub mod rules;
pub mod settings;
mod shared_map;
mod sorted;
pub mod suite;
#[cfg(any(test, feature = "testing"))]
pub mod testing;
#[cfg(test)]
mod tests;
pub mod why;
pub mod workspace;
