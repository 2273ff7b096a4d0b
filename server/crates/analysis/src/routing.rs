//! Which skill a request reaches.

pub mod answer;
pub mod cases;
pub mod outcome;
pub mod rank;
pub mod verdict;
