//! A map that several threads may fill.

use std::hash::Hash;

use dashmap::DashMap;
use rustc_hash::FxBuildHasher;

pub type SharedMap<Key, Value> = DashMap<Key, Value, FxBuildHasher>;

/// Left to choose its own number of shards, a map reads several of the system's files to count the cores.
pub fn shared_map<Key: Eq + Hash, Value>() -> SharedMap<Key, Value> {
    DashMap::with_hasher_and_shard_amount(FxBuildHasher, 32)
}
