//! Which chunks of a block have been borrowed for writing.

use super::CHUNK;
use alloc::boxed::Box;
use core::ops::Range;
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// Entries in a word. Each has a bit in the low half for the history, and one in the high half
/// for the checksum, so that one operation marks a change for both.
const FAN: usize = 16;
const BOTH: u32 = 1 | 1 << FAN;

/// Who consumes the marks. Each clears only its own.
#[derive(Clone, Copy)]
pub(crate) enum Reader {
    History = 0,
    Checksum = FAN as isize,
}

/// The change marks of one block, shared by all its pools on whatever threads they are.
///
/// `Relaxed` is enough: marks are set while the block is borrowed mutably and read after that
/// borrow ends, and whatever ended it has synchronised the threads.
pub struct Marks {
    /// An entry for each chunk.
    chunks: Box<[AtomicU32]>,
    /// An entry for each word of `chunks`, so that finding a few marks does not scan them all.
    groups: Box<[AtomicU32]>,
    /// An entry for each word of `groups`.
    regions: Box<[AtomicU32]>,
    /// Like `chunks`, but never cleared. A chunk that is not in it is all zeroes.
    ever: Box<[AtomicU32]>,
}

impl Marks {
    pub(crate) fn new(chunk_count: usize) -> Self {
        let level = |span| (0..chunk_count.div_ceil(span)).map(|_| AtomicU32::new(0)).collect();
        Self {
            chunks: level(FAN),
            groups: level(FAN.pow(2)),
            regions: level(FAN.pow(3)),
            ever: level(FAN),
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        4 * (self.chunks.len() + self.groups.len() + self.regions.len() + self.ever.len())
    }

    /// Marks one item of a column. Columns start on a multiple of 64 bytes.
    #[inline(always)]
    pub(crate) fn mark_item(&self, start: usize, size: usize) {
        if size == 0 {
            return;
        }
        let never_straddles = size <= 64 && size.is_power_of_two();
        let marked = self.is_marked(start / CHUNK)
            && (never_straddles || size <= CHUNK && self.is_marked((start + size - 1) / CHUNK));
        if !marked {
            self.mark_rarely(start, size);
        }
    }

    #[inline(always)]
    fn is_marked(&self, chunk: usize) -> bool {
        let unmarked = |word: &AtomicU32| !word.load(Relaxed) & BOTH << (chunk % FAN);
        self.chunks.get(chunk / FAN).is_some_and(|word| unmarked(word) == 0)
    }

    #[cold]
    #[inline(never)]
    fn mark_rarely(&self, start: usize, size: usize) {
        self.mark(start..start + size);
    }

    /// Marks every chunk that holds one of these bytes.
    #[inline]
    pub(crate) fn mark(&self, bytes: Range<usize>) {
        if bytes.is_empty() {
            return;
        }
        let (mut first, last) = (bytes.start / CHUNK, (bytes.end - 1) / CHUNK);
        while first <= last {
            let last_in_word = last.min(first | (FAN - 1));
            let entries = (2 << (last_in_word % FAN)) - (1 << (first % FAN));
            if !self.chunks[first / FAN].load(Relaxed) & (entries * BOTH) != 0 {
                self.insert(first / FAN, entries, BOTH);
            }
            first = last_in_word + 1;
        }
    }

    /// Marks a chunk for one reader alone.
    #[inline]
    pub(crate) fn mark_for(&self, reader: Reader, chunk: usize) {
        self.insert(chunk / FAN, 1 << (chunk % FAN), 1 << reader as u32);
    }

    fn insert(&self, word: usize, entries: u32, readers: u32) {
        // An atomic write costs far more than the read that usually avoids it.
        let set = |word: &AtomicU32, bits: u32| {
            let missing = !word.load(Relaxed) & bits != 0;
            if missing {
                word.fetch_or(bits, Relaxed);
            }
            missing
        };
        if set(&self.chunks[word], entries * readers) {
            set(&self.ever[word], entries);
            set(&self.groups[word / FAN], readers << (word % FAN));
            set(&self.regions[word / FAN / FAN], readers << (word / FAN % FAN));
        }
    }

    /// Clears a reader's marks, and visits their chunks in order. `visit` may mark its chunk again.
    ///
    /// The caller keeps other threads from changing the marks meanwhile.
    #[inline]
    pub(crate) fn drain(&self, reader: Reader, mut visit: impl FnMut(usize)) {
        let take = |level: &[AtomicU32], index: usize| {
            let word = level[index].load(Relaxed);
            let own = word & 0xffff << reader as u32;
            if own != 0 {
                level[index].store(word ^ own, Relaxed);
            }
            entries(index, own >> reader as u32)
        };
        for region in 0..self.regions.len() {
            for group in take(&self.regions, region) {
                for word in take(&self.groups, group) {
                    take(&self.chunks, word).for_each(&mut visit);
                }
            }
        }
    }

    /// The chunks that may hold anything but zeroes.
    pub(crate) fn ever_marked(&self) -> impl Iterator<Item = usize> {
        self.ever.iter().enumerate().flat_map(|(index, word)| entries(index, word.load(Relaxed)))
    }
}

#[inline]
fn entries(word: usize, bits: u32) -> impl Iterator<Item = usize> {
    crate::bits::ones(bits.into()).map(move |bit| word * FAN + bit)
}
