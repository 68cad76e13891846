//! Which slot a spawn takes, and what a despawn leaves behind.
//!
//! A spawn takes the lowest free slot. Replays depend on that, and it means that there is no free
//! list to save and that a pool packs itself again after a peak.

use super::ages::Ages;
use super::layout::{Header, Sizes};
use super::raw::{NOT_LENT, RawMut};
use crate::bits::ones;
use core::hint::select_unpredictable;

/// A slot that reaches this generation is retired, since counting on would revive old handles.
pub(crate) const LAST_GENERATION: u32 = u32::MAX - 1;

#[inline(always)]
pub(crate) const fn is_live(generation: u32) -> bool {
    generation & 1 == 1
}

impl<'a> RawMut<'a> {
    /// Makes a slot live. Its record and body are zero.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn claim(&mut self) -> Option<usize> {
        if self.is_full() {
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

    pub(super) fn clear(&mut self) {
        for word in 0..self.as_ref().words_in_use() {
            for bit in ones(self.live.items[word]) {
                self.release(word * 64 + bit, self.sizes);
            }
        }
    }

    #[inline(always)]
    fn mark_header(&mut self) {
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
    fn note_taken(&mut self, word: usize, taken: u64) {
        let full = &mut self.full.items[word / 64];
        // In a churning pool this is a coin toss, which a branch would often lose.
        *full = select_unpredictable(taken == !0, *full | 1 << (word % 64), *full);
        if *full == !0 {
            self.header.regions[word / 64 / 64] |= 1 << (word / 64 % 64);
        }
    }

    /// A word's retired slots, as bits. A slot takes two thousand million spawns to retire.
    #[inline(always)]
    fn retired_in(&self, word: usize) -> u64 {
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
    fn evicts(&self) -> bool {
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
    fn ages(&mut self) -> Ages<'_> {
        Ages { ends: &mut self.header.ends, links: self.links.reborrow(), marks: self.marks }
    }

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

/// A bit for each of the first 64 generations that passes `test`.
#[inline(always)]
pub(crate) fn word_of<G: Copy>(generations: &[G], test: impl Fn(G) -> bool) -> u64 {
    // Bytes first and a multiplication after, since shifting each bit into place does not vectorise.
    let mut flags = [0u8; 64];
    flags
        .iter_mut()
        .zip(generations)
        .for_each(|(flag, &generation)| *flag = test(generation).into());
    let gather = |eight: &[u8; 8]| {
        (u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
    };
    u64::from_le_bytes(core::array::from_fn(|index| gather(&flags.as_chunks().0[index])))
}
