//! Which chunks of a block have been borrowed for writing.

use super::CHUNK;
use alloc::boxed::Box;
use core::ops::Range;
use core::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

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
    /// For each chunk, true only if it is marked for both readers. Nearly every write finds its
    /// chunk marked already, and a byte is the cheapest thing to test.
    known: Box<[AtomicBool]>,
}

impl Marks {
    pub(crate) fn new(chunk_count: usize) -> Self {
        let level = |span| (0..chunk_count.div_ceil(span)).map(|_| AtomicU32::new(0)).collect();
        Self {
            chunks: level(FAN),
            groups: level(FAN.pow(2)),
            regions: level(FAN.pow(3)),
            ever: level(FAN),
            known: bytemuck::zeroed_slice_box(chunk_count),
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        let words = self.chunks.len() + self.groups.len() + self.regions.len() + self.ever.len();
        4 * words + self.known.len()
    }

    /// For marking items that lie before `end`. Given a constant, it needs no bounds checks.
    #[inline(always)]
    pub(crate) fn marker(&self, end: usize) -> Marker<'_> {
        Marker { known: &self.known[..end.div_ceil(CHUNK)], marks: self }
    }

    #[cold]
    #[inline(never)]
    fn mark_and_remember(&self, start: usize, size: usize) {
        self.mark(start..start + size);
        self.known[start / CHUNK].store(true, Relaxed);
        self.known[(start + size - 1) / CHUNK].store(true, Relaxed);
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
                    for chunk in take(&self.chunks, word) {
                        self.known[chunk].store(false, Relaxed);
                        visit(chunk);
                    }
                }
            }
        }
    }

    /// The chunks that are marked for a reader, which stay so.
    pub(crate) fn peek(&self, reader: Reader) -> impl Iterator<Item = usize> {
        let own = move |level: &[AtomicU32], index: usize| {
            entries(index, level[index].load(Relaxed) >> reader as u32 & 0xffff)
        };
        let groups = (0..self.regions.len()).flat_map(move |region| own(&self.regions, region));
        let words = groups.flat_map(move |group| own(&self.groups, group));
        words.flat_map(move |word| own(&self.chunks, word))
    }

    /// The chunks that may hold anything but zeroes.
    pub(crate) fn ever_marked(&self) -> impl Iterator<Item = usize> {
        self.ever.iter().enumerate().flat_map(|(index, word)| entries(index, word.load(Relaxed)))
    }
}

/// The quick way to mark single items.
#[derive(Clone, Copy)]
pub(crate) struct Marker<'a> {
    known: &'a [AtomicBool],
    pub marks: &'a Marks,
}

impl Marker<'_> {
    /// Marks one item of a column. Columns start on a multiple of 64 bytes.
    #[inline(always)]
    pub fn mark(self, start: usize, size: usize) {
        let never_straddles = size <= 64 && size.is_power_of_two();
        if !never_straddles {
            self.mark_span(start..start + size);
        } else if !self.knows(start) {
            self.marks.mark_and_remember(start, size);
        }
    }

    /// Marks any bytes, quickly if they are no more than a chunk.
    #[inline(always)]
    pub fn mark_span(self, Range { start, end }: Range<usize>) {
        if start != end && !(end - start <= CHUNK && self.knows(start) && self.knows(end - 1)) {
            self.marks.mark_and_remember(start, end - start);
        }
    }

    #[inline(always)]
    fn knows(self, byte: usize) -> bool {
        self.known.get(byte / CHUNK).is_some_and(|known| known.load(Relaxed))
    }
}

#[inline]
fn entries(word: usize, bits: u32) -> impl Iterator<Item = usize> {
    crate::bits::ones(bits.into()).map(move |bit| word * FAN + bit)
}
