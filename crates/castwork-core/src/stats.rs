//! How much of one store a game has needed.

use crate::StoreName;
use crate::schema::Name;
use alloc::{format, string::String, vec::Vec};

/// One store's figures. The peak and the counts are not state: no checksum or restore touches them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Stats {
    /// The store's number.
    pub name: StoreName,
    /// The kind's name, or the name of the type that the store holds.
    pub label: Name,
    /// How many slots it has.
    pub capacity: usize,
    /// How many actors are alive.
    pub live: usize,
    /// The most that have been alive at once, since the peaks were last reset.
    pub peak: usize,
    /// Spawns that failed because the pool was full.
    pub rejected: u64,
    /// Actors despawned to make room, under `EvictOldest`.
    pub evicted: u64,
    /// Slots lost for good because they ran out of generations.
    pub retired: usize,
    /// What the store takes of the arena, bookkeeping included.
    pub bytes: usize,
}

impl Stats {
    /// Whether the pool has had no free slot at some time. The globals never count as full.
    fn has_filled(&self) -> bool {
        self.name.is_game() && self.peak + self.retired >= self.capacity
    }

    /// Whether the pool has 64 slots or more and has never needed a quarter of them.
    fn is_oversized(&self) -> bool {
        self.capacity >= 64 && self.peak < self.capacity.div_ceil(4)
    }

    /// What deserves a look, as the table words it: `full, rejecting`. Empty if nothing does.
    pub fn notes(&self) -> String {
        let notes = [
            self.has_filled().then(|| "full".into()),
            (self.rejected > 0).then(|| "rejecting".into()),
            (self.evicted > 0).then(|| format!("{} evicted", self.evicted)),
            (self.retired > 0).then(|| format!("{} retired", self.retired)),
            self.is_oversized().then(|| "oversized".into()),
        ];
        notes.into_iter().flatten().collect::<Vec<String>>().join(", ")
    }
}
