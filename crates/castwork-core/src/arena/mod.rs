//! The block with its stores: a cast's globals and pools, then the game's own in the spare bytes.

mod attempt;
mod directory;
mod error;
mod key;
mod reserve;
mod rewind;
mod timeline;

pub use error::ArenaError;
pub use key::{Keys, Pool, Spare};
pub use timeline::Timeline;

pub(crate) use attempt::attempt;
pub(crate) use directory::{Entry, Place, TAG_BYTES};
pub(crate) use reserve::PoolPlan;

use crate::block::{Block, Marks};
use crate::history::{Attempts, unique};
use crate::layout::CastLayout;
use crate::pool::{Counters, PoolLayout, RawMut, RawRef};
use crate::{Handle, Plain, StoreName};
use alloc::{boxed::Box, vec};
use core::fmt;
use directory::Directory;
use rewind::OwnHistory;
use timeline::Follower;

/// One zeroed, aligned block of a fixed size that holds a game's whole state.
///
/// Every `Cast` owns one. A bare one holds [`Pool`]s and [carves](Self::carve) that the game
/// reserves itself, and has the same budget, checksum, history and diff.
///
/// A clone has the same state and counts, and no history. `clone_from` an arena of the same size
/// reuses the block and keeps the history, in which it counts as one more change.
pub struct Arena {
    pub(crate) block: Block,
    pub(crate) layout: &'static CastLayout,
    /// One for each of the cast's pools.
    pub(crate) counters: Box<[Counters]>,
    pub(crate) own: Directory,
    history: Option<Box<OwnHistory>>,
    /// For `Reader::History` and `Reader::Timeline`.
    followers: [Follower; 2],
    attempts: Option<Attempts>,
    id: usize,
    rewinds: u64,
}

/// An arena's bytes and counters, to be split among the fields of a view.
pub(crate) struct Parts<'a> {
    /// The globals and the cast's pools.
    pub bytes: &'a mut [u8],
    pub counters: &'a mut [Counters],
    pub marks: &'a Marks,
    pub spare: Spare<'a>,
}

impl Arena {
    /// Allocates `bytes` on the heap. Most systems commit a page only when it is first written.
    ///
    /// # Panics
    /// If that much memory is not to be had.
    pub fn new(bytes: usize) -> Self {
        Self::with_layout(&CastLayout::BARE, bytes)
    }

    /// The zeroed arena of a cast.
    #[doc(hidden)]
    pub fn __of(layout: &'static CastLayout) -> Self {
        Self::with_layout(layout, layout.bytes)
    }

    fn with_layout(layout: &'static CastLayout, bytes: usize) -> Self {
        let id = unique();
        Self {
            block: Block::new(bytes),
            layout,
            counters: vec![Counters::default(); layout.pools.len()].into(),
            own: Directory::new(layout.spare_start..bytes),
            history: None,
            followers: Default::default(),
            attempts: None,
            id,
            rewinds: (id as u64) << 32,
        }
    }

    /// The arena's size.
    pub fn bytes(&self) -> usize {
        self.own.spare.end
    }

    /// A hash of everything that the future depends on, and nothing else: not peaks, counts or
    /// history. It is the same on every platform, however the state was reached, and costs what
    /// changed since it was last asked for. It detects accidents, not tampering.
    pub fn checksum(&self) -> u64 {
        self.block.checksum()
    }

    /// The checksum, from every byte and without trusting the change marks: a check on them.
    pub fn checksum_from_scratch(&self) -> u64 {
        self.block.checksum_from_scratch()
    }

    /// Starts the peaks again from the present populations, and the other counts from 0.
    pub fn reset_peaks(&mut self) {
        let block = self.block.chunks.bytes();
        let kinds = self.layout.pools.iter().copied().map(Some).zip(&mut self.counters);
        let own = self.own.entries.iter_mut();
        let own = own.map(|entry| (entry.place.and_then(|place| place.pool), &mut entry.counters));
        for (layout, counters) in kinds.chain(own) {
            let live = layout.map_or(0, |layout| RawRef::new(&layout, block).len());
            *counters = Counters { peak: live as u32, ..Counters::default() };
        }
    }

    /// The memory that histories and attempts have reserved beside the block.
    pub(crate) fn history_bytes(&self) -> usize {
        let attempts = self.attempts.as_ref().map_or(0, Attempts::bytes);
        self.followers.iter().fold(attempts, |bytes, follower| bytes + follower.bytes)
    }

    /// Any pool, by name alone.
    pub(crate) fn raw_named(&mut self, name: StoreName) -> Result<RawMut<'_>, ArenaError> {
        if let Some(index) = self.layout.index_of(name.to_u16()) {
            return Ok(self.raw_mut(&self.layout.pools[index], index));
        }
        let own = self.own.find(name).and_then(|(index, place)| Some((index, place.pool?)));
        let (index, layout) = own.ok_or(ArenaError::NoSuchPool(name))?;
        let bytes = &mut self.block.chunks.bytes_mut()[layout.start..layout.end];
        Ok(RawMut::new(&layout, bytes, &self.block.marks, &mut self.own.entries[index].counters))
    }

    #[inline(always)]
    pub(crate) fn raw(&self, layout: &PoolLayout) -> RawRef<'_> {
        RawRef::new(layout, self.block.chunks.bytes())
    }

    /// The cast's pool number `index`.
    #[inline(always)]
    pub(crate) fn raw_mut(&mut self, layout: &PoolLayout, index: usize) -> RawMut<'_> {
        let bytes = &mut self.block.chunks.bytes_mut()[layout.start..layout.end];
        RawMut::new(layout, bytes, &self.block.marks, &mut self.counters[index])
    }

    #[inline(always)]
    pub(crate) fn body_at<T>(&self, layout: &PoolLayout, handle: Handle<T>) -> Option<usize> {
        layout.body_at(self.block.chunks.bytes(), handle)
    }

    #[inline(always)]
    pub(crate) fn record_at<T>(&self, layout: &PoolLayout, handle: Handle<T>) -> Option<usize> {
        layout.record_at(self.block.chunks.bytes(), handle)
    }

    /// Borrows some bytes for writing, which unlike a whole value can lie across two chunks.
    #[inline(always)]
    pub(crate) fn bytes_at(&mut self, at: usize, size: usize) -> &mut [u8] {
        self.block.marks.marker(at + size).mark_span(at..at + size);
        &mut self.block.chunks.bytes_mut()[at..at + size]
    }

    pub(crate) fn grid_bytes(&self) -> &[u8] {
        &self.block.chunks.bytes()[self.layout.grid()]
    }

    pub(crate) fn grid_bytes_mut(&mut self) -> &mut [u8] {
        self.block.write(self.layout.grid())
    }

    /// The globals or a body, by its offset.
    #[inline(always)]
    pub(crate) fn value<T: Plain>(&self, at: usize) -> &T {
        bytemuck::from_bytes(&self.block.chunks.bytes()[at..at + size_of::<T>()])
    }

    #[inline(always)]
    pub(crate) fn value_mut<T: Plain>(&mut self, at: usize) -> &mut T {
        self.block.marks.marker(at + size_of::<T>()).mark(at, size_of::<T>());
        bytemuck::from_bytes_mut(&mut self.block.chunks.bytes_mut()[at..at + size_of::<T>()])
    }

    #[inline]
    pub(crate) fn globals_mut(&mut self) -> &mut [u8] {
        self.block.write(0..self.layout.schema.globals.size)
    }

    #[inline(always)]
    pub(crate) fn parts(&mut self, spare_start: usize) -> Parts<'_> {
        let (bytes, spare) = self.block.chunks.bytes_mut().split_at_mut(spare_start);
        let marks = &self.block.marks;
        let spare = Spare { bytes: spare, directory: &mut self.own, marks };
        Parts { bytes, counters: &mut self.counters, marks, spare }
    }

    /// What its cast declares.
    #[doc(hidden)]
    pub fn __schema(&self) -> &'static crate::schema::CastSchema {
        self.layout.schema
    }

    /// Like `clone_from` for an earlier copy of `source`, but copies only the chunks whose hashes
    /// differ.
    #[doc(hidden)]
    pub fn __catch_up(&mut self, source: &Self) {
        self.block.catch_up(&source.block);
        self.copy_beside_block(source);
    }

    fn copy_from(&mut self, source: &Self) {
        self.block.copy_from(&source.block);
        self.copy_beside_block(source);
    }

    fn copy_beside_block(&mut self, source: &Self) {
        self.layout = source.layout;
        self.counters.copy_from_slice(&source.counters);
        self.own.learn_from(&source.own);
        self.own.refresh(&self.block);
    }
}

impl Clone for Arena {
    fn clone(&self) -> Self {
        let mut clone = Self::with_layout(self.layout, self.bytes());
        clone.copy_from(self);
        clone
    }

    fn clone_from(&mut self, source: &Self) {
        if self.own.spare == source.own.spare && self.counters.len() == source.counters.len() {
            self.copy_from(source);
            self.rewinds += 1;
        } else {
            *self = source.clone();
        }
    }
}

impl fmt::Debug for Arena {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (bytes, checksum) = (self.bytes(), self.checksum());
        write!(f, "Arena {{ bytes: {bytes}, checksum: {checksum:#018x} }}")
    }
}

static_assertions::assert_impl_all!(Arena: Send, Sync);
