//! Copies of chunks, shared between checkpoints.

use crate::block::{Block, CHUNK, Chunks, Reader};
use alloc::{boxed::Box, vec::Vec};

/// The index of a copy.
pub(crate) type Page = u32;

/// The page of every chunk that has never been copied. It is never written or freed.
const ZEROES: Page = 0;

/// A shadow of the block, held as one page for each chunk, with spare pages for older copies.
///
/// A chunk that is not marked for `reader` equals its page in the shadow. Moving through the
/// history swaps page numbers, so each changed chunk is copied once, not once into the shadow and
/// again out of it.
pub(crate) struct Pages {
    pub reader: Reader,
    pages: Chunks,
    shadow: Box<[Page]>,
    /// Taken last in, first out, so that memory the game never needs is never touched.
    freed: Vec<Page>,
    /// This page and the later ones have never been used.
    fresh: Page,
    /// Copies that are still to be made.
    pending: Run,
}

/// Consecutive chunks with consecutive pages. One long copy is far quicker than many short ones.
#[derive(Clone, Copy, Default)]
struct Run {
    chunk: usize,
    page: usize,
    len: usize,
}

impl Run {
    /// Adds a chunk, or starts again from it and gives the run that it does not continue.
    #[inline]
    fn extend(&mut self, chunk: usize, page: Page) -> Option<Self> {
        if (self.chunk + self.len, self.page + self.len) == (chunk, page as usize) {
            self.len += 1;
            return None;
        }
        Some(core::mem::replace(self, Self { chunk, page: page as usize, len: 1 }))
    }
}

impl Pages {
    /// What each page costs: itself, and a place in `freed`.
    pub const PAGE_BYTES: usize = CHUNK + size_of::<Page>();

    pub fn new(reader: Reader, chunk_count: usize, spare_pages: usize) -> Option<Self> {
        let count = chunk_count.checked_add(spare_pages)?.checked_add(1)?;
        Page::try_from(count).ok()?;
        let mut freed = Vec::new();
        freed.try_reserve_exact(count).ok()?;
        let shadow = bytemuck::zeroed_slice_box(chunk_count);
        Some(Self {
            reader,
            pages: Chunks::zeroed(count)?,
            shadow,
            freed,
            fresh: ZEROES + 1,
            pending: Run::default(),
        })
    }

    pub fn bytes(&self) -> usize {
        self.pages.all().len() * Self::PAGE_BYTES + size_of_val(&*self.shadow)
    }

    #[inline]
    pub fn differs(&self, index: usize, block: &Block) -> bool {
        block.chunks.all()[index] != self.pages.all()[self.shadow[index] as usize]
    }

    /// Unmarks the chunks that were borrowed but not changed, and counts the rest.
    pub fn count_changes(&self, block: &Block) -> usize {
        let mut changes = 0;
        block.marks.drain(self.reader, |index| {
            if self.differs(index, block) {
                block.marks.mark_for(self.reader, index);
                changes += 1;
            }
        });
        changes
    }

    /// Marks every chunk that can differ from a block that this has not been following.
    pub fn mark_all(&self, block: &Block) {
        let shadowed = (0..self.shadow.len()).filter(|&index| self.shadow[index] != ZEROES);
        for index in shadowed.chain(block.marks.ever_marked()) {
            block.marks.mark_for(self.reader, index);
        }
    }

    /// Shadows a chunk with a new page. The caller keeps the old one, and frees it in time.
    #[inline]
    pub fn replace(&mut self, index: usize, block: &Block) -> Page {
        let page = self.freed.pop().unwrap_or_else(|| {
            self.fresh += 1;
            self.fresh - 1
        });
        if let Some(run) = self.pending.extend(index, page) {
            self.copy_in(run, block);
        }
        self.swap(index, page)
    }

    /// Makes the copies that `replace` has put off.
    #[inline]
    pub fn finish_copies(&mut self, block: &Block) {
        let run = core::mem::take(&mut self.pending);
        self.copy_in(run, block);
    }

    #[inline]
    fn copy_in(&mut self, Run { chunk, page, len }: Run, block: &Block) {
        if len > 0 {
            self.pages.all_mut()[page..page + len]
                .copy_from_slice(&block.chunks.all()[chunk..chunk + len]);
        }
    }

    /// Shadows a chunk, forgetting what it held.
    #[inline]
    pub fn overwrite(&mut self, index: usize, block: &Block) {
        self.free(self.shadow[index]);
        self.replace(index, block);
    }

    /// Makes `page` a chunk's shadow and gives the one that was.
    #[inline]
    pub fn swap(&mut self, index: usize, page: Page) -> Page {
        core::mem::replace(&mut self.shadow[index], page)
    }

    #[inline]
    pub fn free(&mut self, page: Page) {
        if page != ZEROES {
            self.freed.push(page);
        }
    }

    /// Copies the shadow over every marked chunk.
    pub fn revert(&self, block: &mut Block) {
        let chunks = block.chunks.all_mut();
        let mut copy_out = |Run { chunk, page, len }| {
            chunks[chunk..chunk + len].copy_from_slice(&self.pages.all()[page..page + len]);
        };
        let mut run = Run::default();
        block.marks.drain(self.reader, |index| {
            run.extend(index, self.shadow[index]).filter(|run| run.len > 0).map(&mut copy_out);
            block.marks.mark_except_for(self.reader, index);
        });
        copy_out(run);
    }
}
