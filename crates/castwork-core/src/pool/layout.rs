//! Where a pool's columns lie in the block. Changing this changes `CHECKSUM_VERSION`.
#![allow(unsafe_code, reason = "the marker impls of `pod!`")]

use crate::block::ALIGN;
use crate::{MAX_CAPACITY, Plain, Policy, StoreName};

/// The words of the top level of the search for a free slot.
pub(super) const REGIONS: usize = MAX_CAPACITY.div_ceil(64 * 64 * 64);

/// A slot that reaches this generation is retired, since counting on would revive old handles.
pub(crate) const LAST_GENERATION: u32 = u32::MAX - 1;

#[inline(always)]
pub(crate) const fn is_live(generation: u32) -> bool {
    generation & 1 == 1
}

crate::pod! {
    /// The start of a pool. All zeroes is an empty pool.
    ///
    /// Every field follows from the generations and the order of spawning, so a loaded pool has the
    /// same bytes as the saved one.
    pub(super) struct Header {
        /// A bit for each word of the `full` column: set when that word is all ones.
        pub regions: [u64; REGIONS],
        pub live: u32,
        /// One more than the highest slot ever used. Everything past it is zero.
        pub used: u32,
        /// Slots that are out of generations.
        pub retired: u32,
        /// The ends of the list of `Link`s.
        pub ends: Link,
        unused: u32,
    }

    /// An actor's neighbours in age, under `EvictOldest`: each a slot plus 1, or 0 for none.
    pub(super) struct Link {
        pub older: u32,
        pub newer: u32,
    }
}

/// The sizes of a record and a body. Typed callers pass constants, which fold the arithmetic.
#[derive(Clone, Copy, Debug)]
pub struct Sizes {
    pub(crate) record: usize,
    pub(crate) body: usize,
}

impl Sizes {
    #[inline(always)]
    pub(crate) const fn of<T: Plain, B: Plain>() -> Self {
        Self { record: size_of::<T>(), body: size_of::<B>() }
    }
}

/// A pool's place in the block. The offsets are in bytes from the start of the block, in order.
#[derive(Clone, Copy, Debug)]
pub struct PoolLayout {
    pub(crate) name: StoreName,
    pub(crate) capacity: usize,
    pub(crate) policy: Policy,
    pub(crate) sizes: Sizes,
    /// A new slot's generations start above this, so that handles into a pool that a carve's reset
    /// removed stay dead.
    pub(crate) floor: u32,
    /// The `Header`, and straight after it `full`: a bit for each word of `live` with no free slot.
    pub(crate) start: usize,
    /// A bit for each slot that holds an actor.
    pub(super) live: usize,
    /// A bit for each actor spawned during the running `each`. Zero at any other time.
    pub(super) newborn: usize,
    /// A `u32` for each slot: odd while it is live, and raised by each spawn and despawn.
    pub(super) generations: usize,
    /// A `Link` for each slot, under `EvictOldest`.
    pub(super) links: usize,
    /// The records. A dead slot's is zero, and so is its body.
    pub(super) records: usize,
    pub(super) bodies: usize,
    pub(crate) end: usize,
}

impl PoolLayout {
    /// Lays out a pool from `start`, a multiple of `ALIGN`. Offsets too large to count saturate.
    pub(crate) const fn new(
        name: StoreName,
        capacity: usize,
        policy: Policy,
        sizes: Sizes,
        start: usize,
    ) -> Self {
        let words = capacity.div_ceil(64);
        let live = start.saturating_add(size_of::<Header>() + words.div_ceil(64) * 8);
        let newborn = live.saturating_add(words * 8);
        let generations = after(newborn, words, 8);
        let links = after(generations, capacity, 4);
        let records = after(links, link_count(capacity, policy), size_of::<Link>());
        let bodies = after(records, capacity, sizes.record);
        let end = after(bodies, capacity, sizes.body);
        let floor = 0;
        Self {
            name,
            capacity,
            policy,
            sizes,
            floor,
            start,
            live,
            newborn,
            generations,
            links,
            records,
            bodies,
            end,
        }
    }

    /// The bytes that the pool takes.
    pub(crate) const fn bytes(&self) -> usize {
        self.end - self.start
    }
}

#[inline(always)]
pub(super) const fn link_count(capacity: usize, policy: Policy) -> usize {
    match policy {
        Policy::Reject => 0,
        Policy::EvictOldest => capacity,
    }
}

/// The first aligned offset past a column.
pub(crate) const fn after(start: usize, count: usize, size: usize) -> usize {
    start.saturating_add(count.saturating_mul(size)).saturating_add(ALIGN - 1) / ALIGN * ALIGN
}
