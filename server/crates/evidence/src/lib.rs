//! Evidence of how skills work in practice: what agents did with them, and what models make of them.
//!
//! [`transcripts`] and [`reflect`] learn from recorded conversations. [`eval`], [`review`] and
//! [`optimize`] make new ones through [`calls`], the only module in skillsight that opens a connection.
//! Nothing here prints or asks: progress and questions go to the caller's [`calls::User`].

pub mod calls;
pub mod eval;
mod homes;
pub mod ledger;
pub mod optimize;
pub mod reflect;
pub mod review;
pub mod transcripts;
