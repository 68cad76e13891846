//! Copies of chunks, shared between checkpoints.

use crate::block::{Block, CHUNK, Chunk, Chunks, Reader};
use alloc::{boxed::Box, vec::Vec};

/// The index of a copy.
pub(super) type Page = u32;

/// The page of every chunk that has never been copied. It is never written or freed.
const ZEROES: Page = 0;

/// A shadow of the block, held as one page for each chunk, with spare pages for older copies.
///
/// A chunk that is not marked for the history equals its page in the shadow. Moving through the
/// history swaps page numbers, so each changed chunk is copied once, not once into the shadow and
/// again out of it.
pub(super) struct Pages {
    pages: Chunks,
    shadow: Box<[Page]>,
    /// Taken last in, first out, so that memory the game never needs is never touched.
    freed: Vec<Page>,
    /// This page and the later ones have never been used.
    fresh: Page,
}

impl Pages {
    /// What each page costs: itself, and a place in `freed`.
    pub const PAGE_BYTES: usize = CHUNK + size_of::<Page>();

    pub fn new(chunk_count: usize, spare_pages: usize) -> Option<Self> {
        let count = chunk_count.checked_add(spare_pages)?.checked_add(1)?;
        Page::try_from(count).ok()?;
        let mut freed = Vec::new();
        freed.try_reserve_exact(count).ok()?;
        let shadow = bytemuck::zeroed_slice_box(chunk_count);
        Some(Self { pages: Chunks::zeroed(count)?, shadow, freed, fresh: ZEROES + 1 })
    }

    pub fn bytes(&self) -> usize {
        self.pages.all().len() * Self::PAGE_BYTES + size_of_val(&*self.shadow)
    }

    #[inline]
    pub fn shadow(&self, index: usize) -> &Chunk {
        &self.pages.all()[self.shadow[index] as usize]
    }

    /// Shadows a chunk with a new page. The caller keeps the old one, and frees it in time.
    #[inline]
    pub fn replace(&mut self, index: usize, chunk: &Chunk) -> Page {
        let page = self.freed.pop().unwrap_or_else(|| {
            self.fresh += 1;
            self.fresh - 1
        });
        self.pages.all_mut()[page as usize] = *chunk;
        self.swap(index, page)
    }

    /// Shadows a chunk, forgetting what it held.
    #[inline]
    pub fn overwrite(&mut self, index: usize, chunk: &Chunk) {
        self.free(self.shadow[index]);
        self.replace(index, chunk);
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
        block.marks.drain(Reader::History, |index| {
            chunks[index] = *self.shadow(index);
            block.marks.mark_for(Reader::Checksum, index);
        });
    }
}
