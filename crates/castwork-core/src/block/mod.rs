//! The bytes of an arena, with their change marks and checksum. Nothing here knows about stores.

mod checksum;
mod marks;

pub use checksum::CHECKSUM_VERSION;
pub(crate) use marks::{Marker, Marks, Reader};

use alloc::boxed::Box;
use core::ops::Range;

/// The unit in which changes are marked, copied and hashed.
pub(crate) const CHUNK: usize = 1024;
pub(crate) type Chunk = [u8; CHUNK];

/// The alignment of a block and of every column in it: a cache line.
pub(crate) const ALIGN: usize = 64;

/// Zeroed, aligned chunks on the heap.
pub(crate) struct Chunks {
    /// Over-allocated instead of over-aligned. The system allocator can then hand out untouched
    /// zero pages, where it would have to write every byte of an aligned request.
    memory: Box<[u8]>,
    /// The bytes in front of the first chunk: less than `ALIGN`, so no whole chunk follows the last.
    skipped: usize,
}

impl Chunks {
    /// `None` if that much memory is not to be had.
    pub fn zeroed(count: usize) -> Option<Self> {
        let bytes = count.checked_mul(CHUNK)?;
        let memory = bytemuck::try_zeroed_slice_box::<u8>(bytes.checked_add(ALIGN)?).ok()?;
        let skipped = memory.as_ptr().addr().wrapping_neg() % ALIGN;
        Some(Self { memory, skipped })
    }

    #[inline(always)]
    pub fn bytes(&self) -> &[u8] {
        &self.memory[self.skipped..]
    }

    #[inline(always)]
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        &mut self.memory[self.skipped..]
    }

    #[inline]
    pub fn all(&self) -> &[Chunk] {
        self.bytes().as_chunks().0
    }

    #[inline]
    pub fn all_mut(&mut self) -> &mut [Chunk] {
        self.bytes_mut().as_chunks_mut().0
    }
}

/// Whoever writes to `chunks` marks what they wrote.
pub(crate) struct Block {
    pub chunks: Chunks,
    pub marks: Marks,
    terms: checksum::Terms,
}

impl Block {
    pub fn new(bytes: usize) -> Self {
        let count = bytes.div_ceil(CHUNK);
        let Some(chunks) = Chunks::zeroed(count) else {
            panic!("there is not enough memory for an arena of {bytes} bytes");
        };
        Self { chunks, marks: Marks::new(count), terms: checksum::Terms::new(count) }
    }

    /// The memory that the marks and the checksum take beside the block.
    pub fn tracking_bytes(&self) -> usize {
        self.marks.bytes() + self.terms.bytes()
    }

    /// Borrows some bytes for writing.
    pub fn write(&mut self, bytes: Range<usize>) -> &mut [u8] {
        self.marks.mark(bytes.clone());
        &mut self.chunks.bytes_mut()[bytes]
    }

    /// Zeroes some bytes, without touching memory that was never used.
    pub fn zero(&mut self, bytes: Range<usize>) {
        for index in self.marks.ever_marked() {
            let part = bytes.start.max(index * CHUNK)..bytes.end.min((index + 1) * CHUNK);
            if !part.is_empty() {
                self.marks.mark(part.clone());
                self.chunks.bytes_mut()[part].fill(0);
            }
        }
    }

    /// Takes on the bytes of a block of the same size.
    pub fn copy_from(&mut self, source: &Self) {
        let (from, to) = (source.chunks.all(), self.chunks.all_mut());
        let mark = |index| self.marks.mark(index * CHUNK..(index + 1) * CHUNK);
        source.marks.ever_marked().for_each(mark);
        for index in self.marks.ever_marked() {
            mark(index);
            to[index] = from[index];
        }
    }

    /// Takes on the chunks that hash differently in a block of the same size.
    pub fn catch_up(&mut self, source: &Self) {
        _ = (source.checksum(), self.checksum());
        let (from, to) = (source.chunks.all(), self.chunks.all_mut());
        self.terms.catch_up(&source.terms, |index| {
            self.marks.mark_except_for(Reader::Checksum, index);
            to[index] = from[index];
        });
    }

    pub fn checksum(&self) -> u64 {
        self.terms.checksum(self.chunks.all(), &self.marks)
    }

    pub fn checksum_from_scratch(&self) -> u64 {
        checksum::sum_of(self.chunks.all(), 0..self.chunks.all().len())
    }
}
