//! The game's own pools and carves, which live in the arena's spare bytes.
//!
//! Each starts with a `Tag`, and the next follows it, so the block alone says what exists and a
//! checkpoint or a checksum covers that too. `Directory` is an index of the tags, rebuilt whenever
//! they may have changed, plus what cannot live in the block: types and counters.
#![allow(unsafe_code, reason = "the marker impls of `pod!`")]

use crate::block::{ALIGN, Block};
use crate::pool::{Counters, PoolLayout, Sizes};
use crate::schema::{Shared, Type};
use crate::{Policy, StoreName};
use alloc::{format, string::String, vec::Vec};
use core::ops::Range;

/// The bytes in front of each own pool and carve.
pub(crate) const TAG_BYTES: usize = ALIGN;

crate::pod! {
    pub(super) struct Tag {
        /// The bytes that follow the tag.
        pub bytes: u64,
        /// Of a pool's type. 0 for a carve.
        pub fingerprint: u64,
        /// A pool's slots. 0 for a carve.
        pub capacity: u32,
        /// A pool's floor, or the highest generation that a carve's resets have removed.
        pub floor: u32,
        /// 0 past the last store of a region.
        pub name: u32,
        pub evicts: u32,
    }
}

static_assertions::const_assert!(size_of::<Tag>() <= TAG_BYTES);

/// Something that has had a name. It is kept when the store goes, since a restore can bring it back.
#[derive(Clone)]
pub(crate) struct Entry {
    pub name: StoreName,
    pub fingerprint: u64,
    /// `None` for a carve.
    pub record: Option<Shared<Type>>,
    pub counters: Counters,
    /// Where the store is, while it exists.
    pub place: Option<Place>,
}

#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub carve: Option<StoreName>,
    /// The first byte after the tag.
    pub start: usize,
    pub end: usize,
    pub floor: u32,
    pub pool: Option<PoolLayout>,
}

/// How an error refers to a pool of this type, or to a carve.
pub(super) fn describe(record: Option<&Type>) -> String {
    record.map_or("a carve".into(), |record| format!("a pool of `{record}`"))
}

pub(crate) struct Directory {
    /// Sorted by name. At most one entry of a name has a place.
    pub entries: Vec<Entry>,
    pub spare: Range<usize>,
}

impl Directory {
    /// Stores that can be reserved without allocating.
    const PREPARED: usize = 64;

    pub fn new(spare: Range<usize>) -> Self {
        Self { entries: Vec::with_capacity(Self::PREPARED.min(spare.len() / TAG_BYTES / 2)), spare }
    }

    /// The index and the place of the store that has this name now.
    #[inline]
    pub fn find(&self, name: StoreName) -> Option<(usize, &Place)> {
        let first = self.entries.partition_point(|entry| entry.name < name);
        let mut named =
            (first..).zip(&self.entries[first..]).take_while(|(_, entry)| entry.name == name);
        named.find_map(|(index, entry)| Some((index, entry.place.as_ref()?)))
    }

    /// The stores that exist, in order of name.
    pub fn placed(&self) -> impl Iterator<Item = (&Entry, &Place)> {
        self.entries.iter().filter_map(|entry| Some((entry, entry.place.as_ref()?)))
    }

    fn search(&self, name: StoreName, fingerprint: u64) -> Result<usize, usize> {
        self.entries
            .binary_search_by_key(&(name, fingerprint), |entry| (entry.name, entry.fingerprint))
    }

    /// Learns the type behind a tag.
    pub fn learn(
        &mut self,
        name: StoreName,
        fingerprint: u64,
        record: Option<Shared<Type>>,
    ) -> &mut Entry {
        let index = self.search(name, fingerprint).unwrap_or_else(|index| {
            let entry = Entry {
                name,
                fingerprint,
                record: None,
                counters: Counters::default(),
                place: None,
            };
            self.entries.insert(index, entry);
            index
        });
        self.entries[index].record = record;
        &mut self.entries[index]
    }

    pub fn learn_from(&mut self, source: &Self) {
        for entry in &source.entries {
            self.learn(entry.name, entry.fingerprint, entry.record.clone()).counters =
                entry.counters;
        }
    }

    /// Finds every store again.
    #[inline]
    pub fn refresh(&mut self, block: &Block) {
        if !self.entries.is_empty() {
            self.entries.iter_mut().for_each(|entry| entry.place = None);
            self.read_region(block, None, self.spare.clone());
        }
    }

    fn read_region(&mut self, block: &Block, carve: Option<StoreName>, mut region: Range<usize>) {
        while region.len() >= TAG_BYTES {
            let tag: &Tag =
                bytemuck::from_bytes(&block.chunks.bytes()[region.start..][..size_of::<Tag>()]);
            let Some(name) = StoreName::from_u16(tag.name as u16) else { break };
            let index = self.search(name, tag.fingerprint).expect("a tag's type is learnt first");
            let start = region.start + TAG_BYTES;
            let end = start + tag.bytes as usize;

            let entry = &mut self.entries[index];
            let pool = entry.record.as_ref().map(|record| {
                let policy = if tag.evicts == 0 { Policy::Reject } else { Policy::EvictOldest };
                let sizes = Sizes { record: record.size, body: 0 };
                let mut layout = PoolLayout::new(name, tag.capacity as usize, policy, sizes, start);
                layout.floor = tag.floor;
                layout
            });
            entry.place = Some(Place { carve, start, end, floor: tag.floor, pool });
            if pool.is_none() {
                self.read_region(block, Some(name), start..end);
            }
            region.start = end;
        }
    }
}
