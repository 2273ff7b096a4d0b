//! Which skill a request reaches.

pub mod verdict;
