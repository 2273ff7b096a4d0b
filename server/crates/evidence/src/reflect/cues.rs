//! The patterns that read the wording of a conversation. Those for skills are in `analysis::cues`.

pub mod conversation;
pub mod failures;
