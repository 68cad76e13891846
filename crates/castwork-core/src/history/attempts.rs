//! Nested attempts, which leave the timeline alone.
//!
//! Discarding an attempt copies the shadow over the chunks that it marked. So before one starts,
//! the changes that it must keep are moved into the shadow, and the pages that they replace are set
//! aside here. They stay aside while sibling attempts come and go, so a search pays for a move
//! once, however many replies it tries.

use super::pages::{Page, Pages};
use crate::block::{Block, Reader};
use alloc::{boxed::Box, vec::Vec};

struct SetAside {
    chunk: u32,
    page: Page,
    owner: u32,
}

pub(super) struct Attempts {
    aside: Vec<SetAside>,
    max_aside: usize,
    /// For each chunk, 1 + the depth whose changes its shadow holds, or 0 if it is the timeline's.
    owners: Box<[u32]>,
    /// How many attempts are running.
    pub depth: u32,
}

impl Attempts {
    pub fn new(chunk_count: usize, max_aside: usize) -> Option<Self> {
        let mut aside = Vec::new();
        aside.try_reserve_exact(max_aside).ok()?;
        Some(Self { aside, max_aside, owners: bytemuck::zeroed_slice_box(chunk_count), depth: 0 })
    }

    pub fn bytes(&self) -> usize {
        self.max_aside * size_of::<SetAside>() + size_of_val(&*self.owners)
    }

    /// Starts an attempt and gives the height to [`unwind`](Self::unwind) to at its end. `None`,
    /// with the state intact, if there is no room for what must be set aside.
    #[inline]
    pub fn begin(&mut self, pages: &mut Pages, block: &Block) -> Option<usize> {
        let owner = self.depth + 1;
        let mut fits = true;
        pages.take_marked(block, |pages, index| {
            if self.owners[index] == owner {
                pages.overwrite(index, block);
            } else if self.aside.len() < self.max_aside {
                self.aside.push(SetAside {
                    chunk: index as u32,
                    page: pages.replace(index, block),
                    owner: core::mem::replace(&mut self.owners[index], owner),
                });
            } else {
                block.marks.mark_for(Reader::History, index);
                fits = false;
            }
        });
        self.depth += u32::from(fits);
        fits.then_some(self.aside.len())
    }

    /// Whether the block differs from the timeline's current checkpoint.
    pub fn differs(&self, pages: &Pages, block: &Block) -> bool {
        let chunks = block.chunks.all();
        let mut in_shadow =
            block.marks.peek(Reader::History).filter(|&index| self.owners[index] == 0);
        let mut set_aside = self.aside.iter().filter(|aside| aside.owner == 0);
        in_shadow.any(|index| chunks[index] != *pages.shadow(index))
            || set_aside.any(|aside| chunks[aside.chunk as usize] != *pages.page(aside.page))
    }

    /// Puts back the pages set aside above `height`. Their chunks count as changed again.
    #[inline]
    pub fn unwind(&mut self, height: usize, pages: &mut Pages, block: &Block) {
        for SetAside { chunk, page, owner } in self.aside.drain(height..).rev() {
            let newer = pages.swap(chunk as usize, page);
            pages.free(newer);
            self.owners[chunk as usize] = owner;
            block.marks.mark_for(Reader::History, chunk as usize);
        }
    }
}
