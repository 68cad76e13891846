//! Rebuilding a pool's bookkeeping from its generations.

use super::layout::{LAST_GENERATION, is_live};
use super::raw::RawMut;
use crate::bits::word_of;

impl<'a> RawMut<'a> {
    /// Gives a pool that was never used these generations, and this order from oldest to newest.
    /// Returns the records and bodies of those slots for the caller to fill in.
    ///
    /// An error says which invariant the input breaks, and leaves the pool unfit for use.
    pub(crate) fn load(
        mut self,
        generations: &[[u8; 4]],
        by_age: impl ExactSizeIterator<Item = u32>,
    ) -> Result<(&'a mut [u8], &'a mut [u8]), &'static str> {
        let used = generations.len();
        if self.header.used != 0 {
            return Err("it is loaded twice");
        }
        let column = self.generations.items.get_mut(..used).ok_or("it has more slots than fit")?;
        bytemuck::cast_slice_mut(column).copy_from_slice(generations.as_flattened());
        let (lowest, highest) =
            column.iter().fold((u32::MAX, 0), |(lo, hi), &g| (lo.min(g), hi.max(g)));
        // Spawns take the lowest free slot, so no used slot lies past an unused one.
        if used > 0 && (lowest <= self.floor || highest > LAST_GENERATION) {
            return Err("a slot has an impossible generation");
        }
        if highest == LAST_GENERATION {
            self.header.retired = column.iter().filter(|&&g| g == LAST_GENERATION).count() as u32;
        }

        self.mark_header();
        self.header.used = used as u32;
        for word in 0..used.div_ceil(64) {
            let live = word_of(&self.generations.items[word * 64..], is_live);
            self.live.items[word] = live;
            self.header.live += live.count_ones();
            self.note_taken(word, live | self.retired_in(word));
        }
        self.load_order(by_age)?;

        let (records, bodies) = (used * self.sizes.record, used * self.sizes.body);
        self.marks.marks.mark(self.live.start..self.live.start + used.div_ceil(64) * 8);
        self.marks.marks.mark(self.generations.start..self.generations.start + used * 4);
        self.marks.marks.mark(self.records.start..self.records.start + records);
        self.marks.marks.mark(self.bodies.start..self.bodies.start + bodies);
        Ok((&mut self.records.items[..records], &mut self.bodies.items[..bodies]))
    }

    fn load_order(
        &mut self,
        by_age: impl ExactSizeIterator<Item = u32>,
    ) -> Result<(), &'static str> {
        const BAD: &str = "its order of eviction does not list each live actor once";
        let expected = if self.evicts() { self.header.live as usize } else { 0 };
        if by_age.len() != expected {
            return Err(BAD);
        }
        for slot in by_age {
            let live = self.generations.items.get(slot as usize).is_some_and(|&g| is_live(g));
            if !live || self.ages().contains(slot as usize) {
                return Err(BAD);
            }
            self.ages().push_newest(slot as usize);
        }
        Ok(())
    }
}
