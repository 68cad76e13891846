//! Nested attempts, over a shadow of the block that no timeline shares.
//!
//! Discarding an attempt copies the shadow over the chunks that it marked. So before one starts,
//! the changes that it must keep go into the shadow, and what an enclosing attempt needs of the
//! shadow is set aside. That stays aside while sibling attempts come and go, so a search pays for
//! a move once, however many replies it tries.

use crate::block::{Block, CHUNK, Chunk, Chunks, Reader};
use alloc::{boxed::Box, vec::Vec};

/// The chunks that nested attempts can set aside before they allocate.
const RESERVED: usize = 256;

struct SetAside {
    index: u32,
    owner: u32,
    bytes: Chunk,
}

pub(crate) struct Attempts {
    /// Equals the block wherever that is not marked for `Reader::Attempts`.
    shadow: Chunks,
    aside: Vec<SetAside>,
    /// For each chunk, the depth of the attempt whose changes its shadow holds.
    owners: Box<[u32]>,
    /// How many attempts are running.
    pub depth: u32,
}

impl Attempts {
    pub fn new(block: &Block) -> Option<Self> {
        let count = block.chunks.all().len();
        let (aside, owners) = (Vec::with_capacity(RESERVED), bytemuck::zeroed_slice_box(count));
        Some(Self { shadow: Chunks::zeroed(count)?, aside, owners, depth: 0 })
    }

    pub fn bytes(&self) -> usize {
        self.owners.len() * (CHUNK + 4) + self.aside.capacity() * size_of::<SetAside>()
    }

    /// Starts an attempt, and gives the height to pass to [`end`](Self::end).
    #[inline]
    pub fn begin(&mut self, block: &Block) -> usize {
        let shadow = self.shadow.all_mut();
        block.marks.drain(Reader::Attempts, |index| {
            let owner = core::mem::replace(&mut self.owners[index], self.depth);
            if owner != self.depth {
                self.aside.push(SetAside { index: index as u32, owner, bytes: shadow[index] });
            }
            shadow[index] = block.chunks.all()[index];
        });
        self.depth += 1;
        self.aside.len()
    }

    #[inline]
    pub fn end(&mut self, height: usize, keep: bool, block: &mut Block) {
        let (shadow, chunks) = (self.shadow.all_mut(), block.chunks.all_mut());
        for aside in &self.aside[height..] {
            let index = aside.index as usize;
            (shadow[index], self.owners[index]) = (aside.bytes, aside.owner);
            block.marks.mark_for(Reader::Attempts, index);
        }
        self.aside.truncate(height);
        self.depth -= 1;
        if !keep {
            block.marks.drain(Reader::Attempts, |index| {
                chunks[index] = shadow[index];
                block.marks.mark_except_for(Reader::Attempts, index);
            });
        }
    }
}
