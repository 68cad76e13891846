//! Walking a pool's live slots, over any choice of columns.

use super::raw::{Column, RawMut, RawRef};
use crate::bits::{ones, take_lowest};
use crate::block::CHUNK;
use crate::{Handle, Plain};
use alloc::boxed::Box;
use core::iter::FusedIterator;
use core::marker::PhantomData;
use core::mem::take;
use core::ops::Range;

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

impl RawMut<'_> {
    /// Marks every live actor's item of a column, for a loop that may change them.
    #[inline]
    pub(super) fn mark_live(&self, column: &Column<'_, u8>, size: usize) {
        let mark = |slots: Range<usize>| {
            self.marks
                .marks
                .mark(column.start + slots.start * size..column.start + slots.end * size);
        };
        let (live, used) = (self.header.live as usize, self.header.used as usize);
        if size == 0 || 4 * live >= 3 * used {
            mark(0..used);
        } else {
            for_each_cluster(&self.live.items[..self.as_ref().words_in_use()], size, &mark);
        }
    }
}

/// Covers the live slots with ranges that leave out the larger gaps, which need no copying.
fn for_each_cluster(live: &[u64], size: usize, visit: &dyn Fn(Range<usize>)) {
    let (mut cluster, gap) = (0..0, CHUNK / size);
    let mut add = |slots: Range<usize>| {
        if cluster.is_empty() || slots.start > cluster.end + gap {
            visit(core::mem::replace(&mut cluster, slots));
        } else {
            cluster.end = slots.end;
        }
    };
    for (first, &bits) in (0..).step_by(64).zip(live).filter(|(_, bits)| **bits != 0) {
        if gap >= 16 {
            add(first + bits.trailing_zeros() as usize..first + 64 - bits.leading_zeros() as usize);
        } else {
            ones(bits).for_each(|bit| add(first + bit..first + bit + 1));
        }
    }
    visit(cluster);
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

/// Parallel columns that hand out items from the front, which is how mutable ones stay safe.
pub trait Columns {
    type Item;

    /// Skips some items and takes the next.
    fn take_one(&mut self, skip: usize) -> Self::Item;

    /// Skips some items and takes the next `len`.
    fn take_run(&mut self, skip: usize, len: usize) -> impl Iterator<Item = Self::Item>;
}

impl<'a, T> Columns for &'a [T] {
    type Item = &'a T;

    #[inline(always)]
    fn take_one(&mut self, skip: usize) -> &'a T {
        let item = &self[skip];
        *self = &self[skip + 1..];
        item
    }

    #[inline(always)]
    fn take_run(&mut self, skip: usize, len: usize) -> impl Iterator<Item = &'a T> {
        let (run, rest) = self[skip..].split_at(len);
        *self = rest;
        run.iter()
    }
}

impl<'a, T> Columns for &'a mut [T] {
    type Item = &'a mut T;

    #[inline(always)]
    fn take_one(&mut self, skip: usize) -> &'a mut T {
        let items = take(self);
        assert!(skip < items.len());
        let (taken, rest) = items.split_at_mut(skip + 1);
        *self = rest;
        &mut taken[skip]
    }

    #[inline(always)]
    fn take_run(&mut self, skip: usize, len: usize) -> impl Iterator<Item = &'a mut T> {
        let (run, rest) = take(self)[skip..].split_at_mut(len);
        *self = rest;
        run.iter_mut()
    }
}

/// The handles of a pool's slots, as a column.
pub struct Handles<'a, T> {
    place: u32,
    generations: &'a [u32],
    kind: PhantomData<fn() -> T>,
}

impl<T> Columns for Handles<'_, T> {
    type Item = Handle<T>;

    #[inline(always)]
    fn take_one(&mut self, skip: usize) -> Handle<T> {
        self.place += skip as u32 + 1;
        Handle::new(self.place - 1, *self.generations.take_one(skip))
    }

    #[inline(always)]
    fn take_run(&mut self, skip: usize, len: usize) -> impl Iterator<Item = Handle<T>> {
        let first = self.place + skip as u32;
        self.place = first + len as u32;
        let generations = self.generations.take_run(skip, len).enumerate();
        generations.map(move |(index, &generation)| Handle::new(first + index as u32, generation))
    }
}

impl<A: Columns, B: Columns> Columns for (A, B) {
    type Item = (A::Item, B::Item);

    #[inline(always)]
    fn take_one(&mut self, skip: usize) -> Self::Item {
        (self.0.take_one(skip), self.1.take_one(skip))
    }

    #[inline(always)]
    fn take_run(&mut self, skip: usize, len: usize) -> impl Iterator<Item = Self::Item> {
        self.0.take_run(skip, len).zip(self.1.take_run(skip, len))
    }
}

/// A column's bytes as `capacity` values.
#[inline(always)]
pub(super) fn typed<T: Plain>(bytes: &[u8], capacity: usize) -> &[T] {
    if size_of::<T>() == 0 { sizeless(capacity) } else { &bytemuck::cast_slice(bytes)[..capacity] }
}

#[inline(always)]
pub(super) fn typed_mut<T: Plain>(bytes: &mut [u8], capacity: usize) -> &mut [T] {
    if size_of::<T>() == 0 {
        sizeless(capacity)
    } else {
        &mut bytemuck::cast_slice_mut(bytes)[..capacity]
    }
}

/// Values of no size cannot be counted from their bytes. Boxing them allocates nothing.
#[inline(always)]
fn sizeless<'a, T: Plain>(len: usize) -> &'a mut [T] {
    Box::leak(bytemuck::zeroed_slice_box(len))
}
