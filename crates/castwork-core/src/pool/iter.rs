//! Walking a pool's live slots, over any choice of columns.

use super::columns::{Columns, Handles};
use super::raw::RawRef;
use crate::bits::take_lowest;
use core::iter::FusedIterator;
use core::marker::PhantomData;
use core::mem::take;

/// The actors of a pool, in order of slot.
///
/// `for_each` and `fold` run a little faster than a `for` loop.
#[must_use = "iterators do nothing unless they are consumed"]
pub struct Iter<'a, T, C> {
    words: Words<'a>,
    /// The live slots of the current word that are still to come.
    bits: u64,
    /// How many slots at the front of `columns` are live, and not in `bits`.
    run: usize,
    /// The slot that `columns` start at, once the run is over.
    position: usize,
    columns: C,
    first_place: u32,
    generations: &'a [u32],
    kind: PhantomData<fn() -> T>,
}

/// The words of a pool's `live` column, less the slot that is lent out.
#[derive(Clone, Copy)]
pub(super) struct Words<'a> {
    pub live: &'a [u64],
    pub lent: usize,
    /// The first slot of the word after the current one.
    pub next_slot: usize,
}

impl Words<'_> {
    /// The next word with an actor in it.
    #[inline(always)]
    fn next(&mut self) -> Option<u64> {
        loop {
            let mut bits = *self.live.get(self.next_slot / 64)?;
            if self.lent / 64 == self.next_slot / 64 {
                bits &= !(1 << (self.lent % 64));
            }
            self.next_slot += 64;
            if bits != 0 {
                return Some(bits);
            }
        }
    }

    /// Passes over the full words that come next, and counts their slots.
    #[inline(always)]
    fn skip_full(&mut self) -> usize {
        let first = self.next_slot;
        let is_full = |word| self.live.get(word) == Some(&!0) && word != self.lent / 64;
        while is_full(self.next_slot / 64) {
            self.next_slot += 64;
        }
        self.next_slot - first
    }

    #[inline(always)]
    fn first_slot(&self) -> usize {
        self.next_slot.wrapping_sub(64)
    }
}

impl RawRef<'_> {
    /// How many words of `live` may have a bit set.
    #[inline(always)]
    pub(super) fn words_in_use(&self) -> usize {
        if self.header.live == 0 { 0 } else { (self.header.used as usize).div_ceil(64) }
    }
}

impl<'a, T, C> Iter<'a, T, C> {
    #[inline(always)]
    pub(super) fn new(
        words: Words<'a>,
        first_place: u32,
        generations: &'a [u32],
        columns: C,
    ) -> Self {
        Self {
            words,
            bits: 0,
            run: 0,
            position: 0,
            columns,
            first_place,
            generations,
            kind: PhantomData,
        }
    }

    /// Pairs each item with its actor's handle: `(handle, item)`.
    #[inline(always)]
    pub fn with_handles(self) -> Iter<'a, T, (Handles<'a, T>, C)> {
        let Self { words, bits, run, position, columns, first_place, generations, kind } = self;
        let next = position - run;
        let handles =
            Handles { place: first_place + next as u32, generations: &generations[next..], kind };
        Iter {
            words,
            bits,
            run,
            position,
            columns: (handles, columns),
            first_place,
            generations,
            kind,
        }
    }
}

impl<T, C: Columns> Iter<'_, T, C> {
    /// Moves on to the next word with an actor in it, or to a run of full words.
    #[inline(always)]
    fn refill(&mut self) -> Option<()> {
        let bits = self.words.next()?;
        let first = self.words.first_slot();
        if bits & bits.wrapping_add(1) == 0 {
            // Spawns take the lowest slot, so most actors lie in runs that need no bit tests.
            self.columns.take_run(first - self.position, 0).for_each(drop);
            self.run = bits.trailing_ones() as usize;
            if bits == !0 {
                self.run += self.words.skip_full();
            }
            self.position = first + self.run;
        } else {
            self.bits = bits;
        }
        Some(())
    }

    /// The next actor in `bits`.
    #[inline(always)]
    fn next_in_word(&mut self) -> Option<C::Item> {
        let slot = self.words.first_slot().wrapping_add(take_lowest(&mut self.bits)?);
        let skip = slot - self.position;
        self.position = slot + 1;
        Some(self.columns.take_one(skip))
    }
}

impl<T, C: Columns> Iterator for Iter<'_, T, C> {
    type Item = C::Item;

    #[inline(always)]
    fn next(&mut self) -> Option<C::Item> {
        loop {
            if self.run > 0 {
                self.run -= 1;
                return Some(self.columns.take_one(0));
            }
            if self.bits != 0 {
                return self.next_in_word();
            }
            self.refill()?;
        }
    }

    #[inline]
    fn fold<A, F: FnMut(A, C::Item) -> A>(mut self, mut folded: A, mut f: F) -> A {
        loop {
            if self.run > 0 {
                folded = self.columns.take_run(0, take(&mut self.run)).fold(folded, &mut f);
            }
            while let Some(item) = self.next_in_word() {
                folded = f(folded, item);
            }
            if self.refill().is_none() {
                return folded;
            }
        }
    }
}

impl<T, C: Columns> FusedIterator for Iter<'_, T, C> {}
