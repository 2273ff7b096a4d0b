//! Which skill a request reaches.

pub mod answer;
pub mod cases;
pub mod moves;
pub mod outcome;
pub mod rank;
pub mod requests;
pub mod rivals;
pub mod verdict;
