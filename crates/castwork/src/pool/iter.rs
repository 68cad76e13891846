//! Walking a pool's live slots, over any choice of columns.

use super::raw::{Column, RawRef};
use crate::bits::take_lowest;
use crate::block::Marks;
use crate::{Handle, Plain};
use alloc::boxed::Box;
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
    /// The slot that `columns` now start at.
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
        Self { words, bits: 0, position: 0, columns, first_place, generations, kind: PhantomData }
    }

    /// Pairs each item with its actor's handle: `(handle, item)`.
    #[inline(always)]
    pub fn with_handles(self) -> Iter<'a, T, (Handles<'a, T>, C)> {
        let Self { words, bits, position, columns, first_place, generations, kind } = self;
        let handles = Handles {
            place: first_place + position as u32,
            generations: &generations[position..],
            kind,
        };
        Iter { words, bits, position, columns: (handles, columns), first_place, generations, kind }
    }
}

impl<T, C: Columns> Iter<'_, T, C> {
    #[inline(always)]
    fn next_word(&mut self) -> Option<()> {
        self.bits = self.words.next()?;
        self.columns.mark(self.words.first_slot(), self.bits);
        Some(())
    }

    /// The next actor of the current word.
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
        if self.bits == 0 {
            self.next_word()?;
        }
        self.next_in_word()
    }

    #[inline]
    fn fold<A, F: FnMut(A, C::Item) -> A>(mut self, mut folded: A, mut f: F) -> A {
        loop {
            if self.bits == !0 {
                let skip = self.words.first_slot() - self.position;
                self.position = self.words.next_slot;
                folded = self.columns.take_run(skip, 64).fold(folded, &mut f);
            } else {
                while let Some(item) = self.next_in_word() {
                    folded = f(folded, item);
                }
            }
            if self.next_word().is_none() {
                return folded;
            }
        }
    }
}

impl<T, C: Columns> FusedIterator for Iter<'_, T, C> {}

/// Parallel columns that hand out items from the front, which is how mutable ones stay safe.
pub trait Columns {
    type Item;

    /// Marks the slots that are about to be handed out, if they are mutable.
    #[inline(always)]
    fn mark(&self, _first_slot: usize, _bits: u64) {}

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

/// A column that an iterator lends mutably.
pub struct Writes<'a, T> {
    items: &'a mut [T],
    start: usize,
    marks: &'a Marks,
}

impl<'a, T: Plain> Writes<'a, T> {
    #[inline(always)]
    pub(super) fn new(column: &'a mut Column<'_, u8>, capacity: usize, marks: &'a Marks) -> Self {
        Self { items: typed_mut(column.items, capacity), start: column.start, marks }
    }
}

impl<'a, T> Columns for Writes<'a, T> {
    type Item = &'a mut T;

    #[inline(always)]
    fn mark(&self, first_slot: usize, bits: u64) {
        let size = size_of::<T>();
        let start = self.start + first_slot * size;
        if size > 128 {
            // The dead slots between large records are whole chunks that need no copying.
            crate::bits::ones(bits).for_each(|bit| self.marks.mark_item(start + bit * size, size));
        } else {
            let (first, end) = (bits.trailing_zeros() as usize, 64 - bits.leading_zeros() as usize);
            self.marks.mark(start + first * size..start + end * size);
        }
    }

    #[inline(always)]
    fn take_one(&mut self, skip: usize) -> &'a mut T {
        let items = take(&mut self.items);
        assert!(skip < items.len());
        let (taken, rest) = items.split_at_mut(skip + 1);
        self.items = rest;
        &mut taken[skip]
    }

    #[inline(always)]
    fn take_run(&mut self, skip: usize, len: usize) -> impl Iterator<Item = &'a mut T> {
        let (run, rest) = take(&mut self.items)[skip..].split_at_mut(len);
        self.items = rest;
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
    fn mark(&self, first_slot: usize, bits: u64) {
        self.0.mark(first_slot, bits);
        self.1.mark(first_slot, bits);
    }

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
    if size_of::<T>() == 0 { sizeless(capacity) } else { bytemuck::cast_slice(bytes) }
}

#[inline(always)]
pub(super) fn typed_mut<T: Plain>(bytes: &mut [u8], capacity: usize) -> &mut [T] {
    if size_of::<T>() == 0 { sizeless(capacity) } else { bytemuck::cast_slice_mut(bytes) }
}

/// Values of no size cannot be counted from their bytes. Boxing them allocates nothing.
#[inline(always)]
fn sizeless<'a, T: Plain>(len: usize) -> &'a mut [T] {
    Box::leak(bytemuck::zeroed_slice_box(len))
}
