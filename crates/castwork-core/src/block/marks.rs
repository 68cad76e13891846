//! Which chunks of a block have been borrowed for writing.

use super::CHUNK;
use alloc::boxed::Box;
use core::ops::Range;
use core::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

/// Entries in a word. Each has a bit for each reader, `FAN` apart, so that one operation marks a
/// change for all.
const FAN: usize = usize::BITS as usize / 4;
const ALL: usize = 1 | 1 << FAN | 1 << (2 * FAN) | 1 << (3 * FAN);
const ENTRIES: usize = (1 << FAN) - 1;

/// Who consumes the marks. Each clears only its own, so none disturbs another.
#[derive(Clone, Copy)]
pub(crate) enum Reader {
    /// The arena's own history.
    History,
    /// A timeline kept outside the arena.
    Timeline,
    Attempts,
    Checksum,
}

impl Reader {
    #[inline(always)]
    const fn shift(self) -> usize {
        self as usize * FAN
    }
}

/// The change marks of one block, shared by all its pools on whatever threads they are.
///
/// `Relaxed` is enough: marks are set while the block is borrowed mutably and read after that
/// borrow ends, and whatever ended it has synchronised the threads.
pub struct Marks {
    /// An entry for each chunk.
    chunks: Box<[AtomicUsize]>,
    /// An entry for each word of `chunks`, so that finding a few marks does not scan them all.
    groups: Box<[AtomicUsize]>,
    /// An entry for each word of `groups`.
    regions: Box<[AtomicUsize]>,
    /// Like `chunks`, but never cleared. A chunk that is not in it is all zeroes.
    ever: Box<[AtomicUsize]>,
    /// For each chunk, true only if it is marked for every reader. Nearly every write finds its
    /// chunk marked already, and a byte is the cheapest thing to test.
    known: Box<[AtomicBool]>,
}

impl Marks {
    pub(crate) fn new(chunk_count: usize) -> Self {
        let level = |span| (0..chunk_count.div_ceil(span)).map(|_| AtomicUsize::new(0)).collect();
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
        size_of::<usize>() * words + self.known.len()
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
            if !self.chunks[first / FAN].load(Relaxed) & (entries * ALL) != 0 {
                self.insert(first / FAN, entries, ALL);
            }
            first = last_in_word + 1;
        }
    }

    /// Marks a chunk for one reader alone.
    #[inline]
    pub(crate) fn mark_for(&self, reader: Reader, chunk: usize) {
        self.insert(chunk / FAN, 1 << (chunk % FAN), 1 << reader.shift());
    }

    /// Marks a chunk that one reader has itself written.
    #[inline]
    pub(crate) fn mark_except_for(&self, reader: Reader, chunk: usize) {
        self.insert(chunk / FAN, 1 << (chunk % FAN), ALL ^ 1 << reader.shift());
    }

    fn insert(&self, word: usize, entries: usize, readers: usize) {
        // An atomic write costs far more than the read that usually avoids it.
        let set = |word: &AtomicUsize, bits: usize| {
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
        let take = |level: &[AtomicUsize], index: usize| {
            let word = level[index].load(Relaxed);
            let own = word & ENTRIES << reader.shift();
            if own != 0 {
                level[index].store(word ^ own, Relaxed);
            }
            entries(index, own >> reader.shift())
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
        let own = move |level: &[AtomicUsize], index: usize| {
            entries(index, level[index].load(Relaxed) >> reader.shift() & ENTRIES)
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
fn entries(word: usize, bits: usize) -> impl Iterator<Item = usize> {
    crate::bits::ones(bits as u64).map(move |bit| word * FAN + bit)
}
