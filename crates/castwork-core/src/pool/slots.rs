//! Which slot a spawn takes, and what a despawn leaves behind.
//!
//! A spawn takes the lowest free slot. Replays depend on that, and it means that there is no free
//! list to save and that a pool packs itself again after a peak.

use super::ages::Ages;
use super::layout::{Header, LAST_GENERATION, Sizes};
use super::raw::{NOT_LENT, RawMut};
use crate::bits::{ones, word_of};
use core::hint::select_unpredictable;

impl RawMut<'_> {
    /// Makes a slot live. Its record and body are zero.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn claim(&mut self) -> Option<usize> {
        if self.is_full() {
            // `make_room` works on a copy, so its releases would not reach a running `each`.
            self.released = true;
            if !(self.evicts() && self.reborrow().make_room()) {
                self.counters.rejected += 1;
                return None;
            }
        }
        self.mark_header();
        let word = self.first_open_word();
        let taken = self.live.items[word] | self.retired_in(word);
        let bit = !taken & taken.wrapping_add(1);
        let slot = word * 64 + taken.trailing_ones() as usize;

        *self.live.item_mut(word, self.marks) |= bit;
        self.note_taken(word, taken | bit);
        let generation = self.generations.item_mut(slot, self.marks);
        *generation = self.floor.max(*generation) + 1;
        self.header.live += 1;
        if slot as u32 >= self.header.used {
            self.header.used = slot as u32 + 1;
        }
        if self.header.live > self.counters.peak {
            self.counters.peak = self.header.live;
        }
        if self.in_pass {
            self.newborn[word] |= bit;
        }
        if self.evicts() {
            self.ages().push_newest(slot);
        }
        Some(slot)
    }

    /// Ends a live slot's actor and zeroes its bytes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn release(&mut self, slot: usize, sizes: Sizes) {
        self.mark_header();
        self.records.bytes_mut(slot, sizes.record, self.marks).fill(0);
        self.bodies.bytes_mut(slot, sizes.body, self.marks).fill(0);
        let word = slot / 64;
        *self.live.item_mut(word, self.marks) &= !(1 << (slot % 64));
        self.header.live -= 1;

        let generation = self.generations.item_mut(slot, self.marks);
        *generation += 1;
        if *generation == LAST_GENERATION {
            self.header.retired += 1;
        } else {
            let full = &mut self.full.items[word / 64];
            if *full == !0 {
                self.header.regions[word / 64 / 64] &= !(1 << (word / 64 % 64));
            }
            *full &= !(1 << (word % 64));
        }
        self.released = true;
        if slot == self.lent {
            self.lent = NOT_LENT;
        }
        if self.evicts() {
            self.ages().remove(slot);
        }
    }

    /// Releases each live slot that `keep` refuses, apart from the one that is lent out.
    #[inline(always)]
    pub(super) fn retain(&mut self, sizes: Sizes, mut keep: impl FnMut(&mut Self, usize) -> bool) {
        for word in 0..self.as_ref().words_in_use() {
            for slot in ones(self.live.items[word]).map(|bit| word * 64 + bit) {
                if slot != self.lent && !keep(self, slot) {
                    self.release(slot, sizes);
                }
            }
        }
    }

    pub(super) fn clear(&mut self) {
        for word in 0..self.as_ref().words_in_use() {
            for bit in ones(self.live.items[word]) {
                self.release(word * 64 + bit, self.sizes);
            }
        }
    }

    #[inline(always)]
    pub(super) fn mark_header(&mut self) {
        if !self.header_marked {
            let end = self.full.start + size_of_val(self.full.items);
            self.marks.mark_span(self.full.start - size_of::<Header>()..end);
            self.header_marked = true;
        }
    }

    /// The first word of `live` with a free slot. There must be one.
    #[inline(always)]
    fn first_open_word(&self) -> usize {
        let mut region = 0;
        while self.header.regions[region] == !0 {
            region += 1;
        }
        let group = region * 64 + self.header.regions[region].trailing_ones() as usize;
        group * 64 + self.full.items[group].trailing_ones() as usize
    }

    /// Updates the levels above `live`, given a word's live and retired slots.
    #[inline(always)]
    pub(super) fn note_taken(&mut self, word: usize, taken: u64) {
        let full = &mut self.full.items[word / 64];
        // In a churning pool this is a coin toss, which a branch would often lose.
        *full = select_unpredictable(taken == !0, *full | 1 << (word % 64), *full);
        if *full == !0 {
            self.header.regions[word / 64 / 64] |= 1 << (word / 64 % 64);
        }
    }

    /// A word's retired slots, as bits. A slot takes two thousand million spawns to retire.
    #[inline(always)]
    pub(super) fn retired_in(&self, word: usize) -> u64 {
        #[cold]
        fn scan(generations: &[u32]) -> u64 {
            word_of(generations, |generation| generation == LAST_GENERATION)
        }
        if self.header.retired == 0 { 0 } else { scan(&self.generations.items[word * 64..]) }
    }

    #[inline(always)]
    fn is_full(&self) -> bool {
        (self.header.live + self.header.retired) as usize == self.generations.items.len()
    }

    #[inline(always)]
    pub(super) fn evicts(&self) -> bool {
        !self.links.items.is_empty()
    }

    /// Evicts the oldest actor that is not lent out, if there is one.
    #[inline(never)]
    fn make_room(mut self) -> bool {
        // An evicted slot can retire, which frees nothing.
        while self.is_full() {
            let lent = self.lent;
            let Some(oldest) = self.as_ref().by_age().find(|&slot| slot as usize != lent) else {
                return false;
            };
            self.release(oldest as usize, self.sizes);
            self.counters.evicted += 1;
        }
        true
    }

    #[inline(always)]
    pub(super) fn ages(&mut self) -> Ages<'_> {
        Ages { ends: &mut self.header.ends, links: self.links.reborrow(), marks: self.marks }
    }
}
