//! The checkpoints that are held, and what changed between them.

use super::pages::{Page, Pages};
use crate::block::{Block, Reader};
use alloc::collections::VecDeque;

/// A chunk that differs across a step, and its page on the side of the step that the shadow is not.
struct Edit {
    chunk: u32,
    page: Page,
}

/// The way from one checkpoint to the next.
struct Step {
    /// The serial number of the checkpoint that it leads to.
    serial: u64,
    edits: usize,
}

pub(super) struct Timeline {
    /// The serial number of the oldest checkpoint. They rise from there and are never reused.
    oldest: u64,
    newest: u64,
    steps: VecDeque<Step>,
    /// The edits of every step, in order.
    edits: VecDeque<Edit>,
    /// How many steps lead to the checkpoint that the shadow holds. The rest can be redone.
    steps_done: usize,
    edits_done: usize,
    max_steps: usize,
    max_edits: usize,
}

impl Timeline {
    /// What an edit costs, with room for a step of its own. The same on every platform, so that a
    /// bound in bytes holds the same steps everywhere.
    pub const EDIT_BYTES: usize = Pages::PAGE_BYTES + size_of::<Edit>() + 16;

    pub fn new(max_steps: usize, max_edits: usize) -> Option<Self> {
        let (mut steps, mut edits) = (VecDeque::new(), VecDeque::new());
        steps.try_reserve_exact(max_steps).ok()?;
        edits.try_reserve_exact(max_edits).ok()?;
        let (steps_done, edits_done) = (0, 0);
        Some(Self {
            oldest: 0,
            newest: 0,
            steps,
            edits,
            steps_done,
            edits_done,
            max_steps,
            max_edits,
        })
    }

    pub fn bytes(&self) -> usize {
        self.max_steps * size_of::<Step>() + self.max_edits * size_of::<Edit>()
    }

    pub fn undo_depth(&self) -> usize {
        self.steps_done
    }

    pub fn redo_depth(&self) -> usize {
        self.steps.len() - self.steps_done
    }

    /// The serial number of the checkpoint that the shadow holds.
    pub fn current(&self) -> u64 {
        self.steps_done.checked_sub(1).map_or(self.oldest, |step| self.steps[step].serial)
    }

    /// How many steps lead to a checkpoint, if it is held.
    pub fn position(&self, serial: u64) -> Option<usize> {
        if serial == self.oldest {
            return Some(0);
        }
        if serial == self.current() {
            return Some(self.steps_done);
        }
        self.steps.binary_search_by_key(&serial, |step| step.serial).ok().map(|step| step + 1)
    }

    /// Whether a step of this many edits is within the bound.
    pub fn can_hold(&self, edits: usize) -> bool {
        self.max_steps > 0 && edits <= self.max_edits
    }

    /// Adds a step from the shadow to the block as it is now, dropping old steps to make room.
    pub fn commit(&mut self, pages: &mut Pages, block: &Block) {
        self.drop_redo(pages);
        let mut fits = self.steps.len() < self.max_steps || self.drop_oldest(pages);
        pages.take_marked(block, |pages, index| {
            while fits && self.edits.len() == self.max_edits {
                fits = self.drop_oldest(pages);
            }
            if fits {
                let page = pages.replace(index, block);
                self.edits.push_back(Edit { chunk: index as u32, page });
            } else {
                pages.overwrite(index, block);
            }
        });
        self.newest += 1;
        if fits {
            let edits = self.edits.len() - self.edits_done;
            self.steps.push_back(Step { serial: self.newest, edits });
            self.steps_done += 1;
            self.edits_done += edits;
        } else {
            // This step alone is past the bound, so the history starts again from its end.
            self.edits.drain(..).rev().for_each(|edit| pages.free(edit.page));
            self.oldest = self.newest;
        }
    }

    /// Moves the shadow to the checkpoint after `position` steps, marking the chunks that differ.
    pub fn seek(&mut self, position: usize, pages: &mut Pages, block: &Block) {
        while self.steps_done != position {
            let crossed = if self.steps_done < position {
                let start = self.edits_done;
                self.edits_done += self.steps[self.steps_done].edits;
                self.steps_done += 1;
                start..self.edits_done
            } else {
                let end = self.edits_done;
                self.steps_done -= 1;
                self.edits_done -= self.steps[self.steps_done].edits;
                self.edits_done..end
            };
            for edit in self.edits.range_mut(crossed) {
                edit.page = pages.swap(edit.chunk as usize, edit.page);
                block.marks.mark_for(Reader::History, edit.chunk as usize);
            }
        }
    }

    /// Drops every checkpoint but the current one.
    pub fn forget(&mut self, pages: &mut Pages) {
        self.drop_redo(pages);
        while self.drop_oldest(pages) {}
    }

    // Pages are freed last first, so that they are taken again in order and copies stay long.
    fn drop_redo(&mut self, pages: &mut Pages) {
        self.steps.truncate(self.steps_done);
        self.edits.drain(self.edits_done..).rev().for_each(|edit| pages.free(edit.page));
    }

    /// False if there was no step to drop. There must be nothing to redo.
    fn drop_oldest(&mut self, pages: &mut Pages) -> bool {
        let Some(step) = self.steps.pop_front() else { return false };
        self.edits.drain(..step.edits).rev().for_each(|edit| pages.free(edit.page));
        self.oldest = step.serial;
        self.steps_done -= 1;
        self.edits_done -= step.edits;
        true
    }
}
