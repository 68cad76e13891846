//! The block with its stores: a cast's globals and pools, then the game's own in the spare bytes.

mod directory;
mod error;
mod key;
mod report;
mod reserve;
mod rewind;

pub use error::ArenaError;
pub use key::{Keys, Pool, Spare};

pub(crate) use directory::TAG_BYTES;
pub(crate) use reserve::PoolPlan;
pub(crate) use rewind::attempt;

use crate::block::{Block, Marks};
use crate::cast::CastLayout;
use crate::history::Recorder;
use crate::pool::{Counters, PoolLayout, RawMut, RawRef};
use crate::{Handle, Plain};
use alloc::{boxed::Box, vec};
use core::fmt;
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use directory::Directory;

/// One zeroed, aligned block of a fixed size that holds a game's whole state.
///
/// Every `Cast` owns one. A bare one holds [`Pool`]s and [carves](Self::carve) that the game
/// reserves itself, and has the same budget, checksum, history and diff.
///
/// A clone has the same state and counts, and no history. `clone_from` an arena of the same size
/// reuses the block and keeps the history, in which it counts as one more change.
pub struct Arena {
    block: Block,
    layout: &'static CastLayout,
    /// One for each of the cast's pools.
    counters: Box<[Counters]>,
    own: Directory,
    history: Option<Recorder>,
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

    pub(crate) fn with_layout(layout: &'static CastLayout, bytes: usize) -> Self {
        static ARENAS: AtomicUsize = AtomicUsize::new(0);
        Self {
            block: Block::new(bytes),
            layout,
            counters: vec![Counters::default(); layout.pools.len()].into(),
            own: Directory::new(layout.spare_start..bytes),
            history: None,
            rewinds: (ARENAS.fetch_add(1, Relaxed) as u64) << 32,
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

    fn copy_from(&mut self, source: &Self) {
        self.block.copy_from(&source.block);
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
